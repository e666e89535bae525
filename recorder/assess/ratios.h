/* Reads how many of a number of checks passed: "7/10 passed", "Passed 7 of 10", "pass rate: 70%".
 */
#ifndef GPUREC_ASSESS_RATIOS_H
#define GPUREC_ASSESS_RATIOS_H

#include "assess/phrases.h"

/* A failure or a doubt where fewer than all passed. `line` is in the spelling of records.h and in
 * lower case. */
Meanings ratio_read(const char *line);

#endif
