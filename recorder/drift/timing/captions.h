/* Names for printed times and rates that a person can read without the output at hand. A series'
 * label is only its line, as in "0 1 # us". Its caption is "time, where stride is 0 and ways is 1".
 */
#ifndef GPUREC_DRIFT_TIMING_CAPTIONS_H
#define GPUREC_DRIFT_TIMING_CAPTIONS_H

#include "model/result.h"

/* A table from the key of each series that the result printed to its caption. Its outputs must be
 * loaded. The caller frees the table. */
GHashTable *captions_of(const Result *result);

/* The best that can be made of a label alone. The caller frees it. */
char *caption_of_label(const char *label);

#endif
