/* One line of `gpurec doctor`. It owns `detail` and `remedy`. */
#ifndef GPUREC_MODEL_CHECKUP_H
#define GPUREC_MODEL_CHECKUP_H

#include "base/error.h"

typedef enum { HEALTH_OK, HEALTH_WARNING, HEALTH_FAULT, HEALTH_UNCHECKED } Health;

typedef struct {
    const char *part; /* "driver", "gpu", "toolkit", ... */
    Health health;
    char *detail;
    char *remedy;  /* NULL unless it is a warning or a fault */
    ExitCode code; /* what a night would exit with because of it */
} Checkup;

#endif
