/* The words in which programs say that they failed, worked or declined to run.
 * Each function returns the start of the first such line in `text`, or NULL. */
#ifndef GPUREC_ASSESS_PHRASES_H
#define GPUREC_ASSESS_PHRASES_H

#include "model/recipe.h"

/* Passes over text that the rules ignore, and lines that they expect. */
const char *find_failure(const char *text, const Rules *rules);

const char *find_waiver(const char *text);
const char *find_usage(const char *text);
const char *find_hardware_need(const char *text);
const char *find_success(const char *text);

#endif
