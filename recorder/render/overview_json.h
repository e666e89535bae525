/* The overview's parts as JSON; schemas/ describes each. What is returned is a new reference. */
#ifndef GPUREC_RENDER_OVERVIEW_JSON_H
#define GPUREC_RENDER_OVERVIEW_JSON_H

#include "model/overview.h"

/* Names, status and verdict only. */
json_t *standing_brief_json(const Standing *standing);

/* The documents of `diff`, with causes, masks and the changed lines (with `whole`, all lines). They
 * can be too large to hold, so they go straight to stdout. `unpaired` holds lessons' names. */
void print_standings_json(const GPtrArray *standings, const GPtrArray *unpaired, bool whole);
void print_comparisons_json(const GPtrArray *comparisons, bool whole);

json_t *gate_json(const Gate *gate);
json_t *overview_json(const Overview *overview, const char *index_path);
json_t *timelines_json(const GPtrArray *timelines);

/* An array of strings, from one of char *. */
json_t *names_json(const GPtrArray *names);

#endif
