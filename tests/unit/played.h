/* Results made of outputs that a test gives, for the rules to judge. */
#ifndef GPUREC_TESTS_PLAYED_H
#define GPUREC_TESTS_PLAYED_H

#include "drift/drift.h"

/* A passing result with no samples, in a run of its own. Results of one `build` are of one build.
 */
Result *played_result(const char *build);

/* Adds an assessed sample that exited 0. With `events` (JSON Lines) it is a traced one. */
Sample *play(GPtrArray *samples, const char *output, const char *events);

/* The same for each of the outputs, which "\f" separates. */
Result *played_outputs(const char *build, const char *outputs);

/* Judges `tonight`, and returns its verdict. */
Verdict judged(const Result *baseline, Result *tonight);

#endif
