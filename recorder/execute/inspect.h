/* A sanitizer pass: compute-sanitizer on a GPU, AddressSanitizer on the host back end. */
#ifndef GPUREC_EXECUTE_INSPECT_H
#define GPUREC_EXECUTE_INSPECT_H

#include "execute/runner.h"

typedef struct {
    const char *sanitizer; /* compute-sanitizer's path; NULL for a build with AddressSanitizer */
    double seconds;        /* for each tool */
    bool routine;          /* as in Inspection */
    bool side_by_side;     /* as in RunMode */
} SanitizerPass;

/* Adds an Inspection for each tool, which the array then owns. A second call tries again only the
 * tools that could not finish. */
bool inspect(const Runner *runner, const Program *program, SanitizerPass pass,
             GPtrArray *inspections, GError **error);
/* Runs one tool. The caller frees the Inspection. */
Inspection *inspect_with(const Runner *runner, const Program *program, SanitizerPass pass,
                         const char *tool, GError **error);

/* What one tool's printable output says. The caller frees it. */
Inspection *inspection_read(const char *tool, const char *output);

#endif
