/* What taking a decision or a run back did to the baselines. Structs own their fields. */
#ifndef GPUREC_MODEL_REVERSAL_H
#define GPUREC_MODEL_REVERSAL_H

#include "model/run.h"

typedef struct {
    char *lesson;     /* its name today */
    Decision *before; /* the decision that held */
    Decision *after;  /* the one that holds now; NULL where there is no baseline any more */
} Reversal;

#endif
