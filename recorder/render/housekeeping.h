/* What `prune` and `resolve` print. Arguments are borrowed, and documents are new references. */
#ifndef GPUREC_RENDER_HOUSEKEEPING_H
#define GPUREC_RENDER_HOUSEKEEPING_H

#include "model/conflict.h"

#include <glib.h>
#include <jansson.h>

/* `paths` are the transcripts (char *) that can go. */
void print_prunable(const GPtrArray *paths, int days);
void print_pruned(const GPtrArray *paths, bool removed);
json_t *prune_json(const GPtrArray *paths, bool removed);

void print_conflicts(const GPtrArray *conflicts);
json_t *conflicts_json(const GPtrArray *conflicts);

#endif
