/* What `docs` says of its StalePlaces. The caller frees what is returned. */
#ifndef GPUREC_RENDER_DOCS_H
#define GPUREC_RENDER_DOCS_H

#include "model/stale_place.h"

#include <glib.h>
#include <jansson.h>

/* "PATH:LINE: what is wrong" */
char *stale_place_text(const StalePlace *place);
json_t *places_json(const GPtrArray *places);
/* `stale` counts those that are not mended. */
void print_places(const GPtrArray *places, guint stale);

#endif
