/* Findings about data in words. The caller frees what is returned. */
#ifndef GPUREC_DRIFT_VALUES_DESCRIBE_H
#define GPUREC_DRIFT_VALUES_DESCRIBE_H

#include "drift/values/slots.h"

/* "copy 1 of 2 (4000 bytes, after add)", "ramp.pgm" */
char *slot_name(const Slot *slot, const Copy *copy);
/* "160 of 100000 f32 values differ; the first, ...; it began in shift" */
char *difference_text(const Difference *difference);

#endif
