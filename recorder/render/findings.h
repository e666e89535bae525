/* Findings as text and as JSON, so that every command gives their sizes in the same words. */
#ifndef GPUREC_RENDER_FINDINGS_H
#define GPUREC_RENDER_FINDINGS_H

#include "model/result.h"

/* "output: line 4: 208 -> 0", "timing (unsure): ...". The caller frees it. */
char *finding_text(const Finding *finding);

/* An array of the Findings of one level; a new reference. */
json_t *findings_json(const GPtrArray *findings, Level level);

#endif
