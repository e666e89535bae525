/* Findings and sizes as text and as JSON, so that every command gives them in the same words. */
#ifndef GPUREC_RENDER_FINDINGS_H
#define GPUREC_RENDER_FINDINGS_H

#include "model/overview.h"

/* "large", "rounding" or "size unknown". Never freed. */
const char *size_words(Size size);

/* What follows the word "drift", or a lesson's name: " (large)", " (rounding)", " (size unknown)"
 * or " (build only)". It is "" for a result that is not in the state `drift`. Never freed. */
const char *result_size_note(const Result *result);
const char *standing_size_note(const Standing *standing);

/* The size of a standing in the state `drift`, else null. A new reference. */
json_t *standing_size_json(const Standing *standing);

/* "output (large): line 4: 208 -> 0", "timing (unsure): ...". The caller frees it. */
char *finding_text(const Finding *finding);

/* An array of the Findings of one level, the largest first; a new reference. */
json_t *findings_json(const GPtrArray *findings, Level level);

/* "doubt: line 3 may report a failure: ...". The caller frees it. */
char *doubt_text(const Doubt *doubt);
/* An array of Doubts; a new reference. */
json_t *doubts_json(const GPtrArray *doubts);

#endif
