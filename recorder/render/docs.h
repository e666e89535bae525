/* What `gpurec docs` prints. flows/docs/ finds the places in a course's pages and sources that
 * disagree with the evidence, and may mend them. The command then passes that array of StalePlace
 * to print_places, or with --json to places_json. Arguments are borrowed. */
#ifndef GPUREC_RENDER_DOCS_H
#define GPUREC_RENDER_DOCS_H

#include "model/stale_place.h"

#include <glib.h>
#include <jansson.h>

/* A line for each place, and a total. `stale` is how many of them are not mended. */
void print_places(const GPtrArray *places, guint stale);

/* The document of schemas/docs.schema.json, as a new reference. */
json_t *places_json(const GPtrArray *places);

/* "PATH:LINE: what is wrong", which the gate shows too. The caller frees it. */
char *stale_place_text(const StalePlace *place);

#endif
