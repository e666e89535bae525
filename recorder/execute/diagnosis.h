/* Why a build failed, in words that many lessons share, so that a report can group them. */
#ifndef GPUREC_EXECUTE_DIAGNOSIS_H
#define GPUREC_EXECUTE_DIAGNOSIS_H

#include <glib.h>

typedef struct {
    char *cause; /* equal for failures of one cause; else the compiler's first error */
    char *fix;   /* NULL where none is known */
} Diagnosis;

/* `log` is what the compiler printed. The caller frees the Diagnosis, which owns its fields. */
Diagnosis *diagnose_build(const char *log);
void diagnosis_free(Diagnosis *diagnosis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Diagnosis, diagnosis_free)

#endif
