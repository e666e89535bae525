/* Changed source lines, for the terminal, JSON and HTML. `diff` is NULL where no file differs. */
#ifndef GPUREC_RENDER_SOURCES_H
#define GPUREC_RENDER_SOURCES_H

#include "model/source_diff.h"

#include <jansson.h>

/* Unless `whole` is set, a very long line loses its middle. */
void print_sources(const SourceDiff *diff, bool whole);

/* A new reference. */
json_t *sources_json(const SourceDiff *diff, bool whole);

/* Appends a section to a page of the report. */
void html_sources(GString *out, const SourceDiff *diff);

#endif
