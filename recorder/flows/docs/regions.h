/* The marked regions of a Markdown page. A marker inside a code fence is text. */
#ifndef GPUREC_FLOWS_DOCS_REGIONS_H
#define GPUREC_FLOWS_DOCS_REGIONS_H

#include <glib.h>
#include <stdbool.h>

/* Owns its fields. */
typedef struct {
    guint opener, closer;  /* indices of the marker lines */
    char *kind, *argument; /* "snippet" and "kernel"; the argument may be empty */
    char *indent;
    char *text;        /* what lies between the markers, with LF and without the indent */
    const char *fault; /* what is wrong with its markers, or NULL */
    char *replacement; /* for the caller to set, in the form of `text` */
} Region;

/* The caller frees the array of Region. */
GPtrArray *regions_read(GBytes *page);

/* The page with each replacement in place, and every other byte as it was. The caller frees it. */
GBytes *regions_write(GBytes *page, const GPtrArray *regions);

/* `text` in a fence that nothing in it can close. The caller frees it. */
char *fenced(const char *language, const char *text);

/* What is inside the first fence of backticks, or NULL. The caller frees it. */
char *unfenced(const char *text);

#endif
