/* The overview's parts as JSON; schemas/ describes each. Every function returns a new reference. */
#ifndef GPUREC_RENDER_OVERVIEW_JSON_H
#define GPUREC_RENDER_OVERVIEW_JSON_H

#include "model/overview.h"

/* Names, status and verdict only. */
json_t *standing_brief_json(const Standing *standing);
/* With causes, masks and the changed lines (with `whole`, all lines). */
json_t *standing_json(const Standing *standing, bool whole);

json_t *comparison_json(const Comparison *comparison, bool whole);
json_t *gate_json(const Gate *gate);
json_t *overview_json(const Overview *overview, const char *index_path);
json_t *timelines_json(const GPtrArray *timelines);

/* An array of the Findings of one level. */
json_t *findings_json(const GPtrArray *findings, Level level);

/* An array of strings, from one of char *. */
json_t *names_json(const GPtrArray *names);

#endif
