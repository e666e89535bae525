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

/* Runs have "|" between them, and "*N" after one repeats it. They are plain and traced by turns,
 * and the traced ones are pinned. In `format`, "@" is the run's text and "~" a number of its own.
 */
Result *played_rounds(const char *build, const char *format, const char *runs);

/* Its first doubt of this kind, borrowed; or NULL. */
const Doubt *doubt_of(const Result *result, DoubtKind kind);

/* Judges `tonight`, and returns its verdict. */
Verdict judged(const Result *baseline, Result *tonight);

#endif
