/* The JSON form of a struct, as layout.h describes it. Bytes that are not UTF-8 text become
 * {"base64": "..."}, and so does very long text that is mostly escapes. */
#ifndef GPUREC_STORE_RECORD_JSON_H
#define GPUREC_STORE_RECORD_JSON_H

#include "store/layout.h"

/* A new reference. */
json_t *record_to_json(const Layout *layout, const void *value);

/* Fills `value`, which is fresh from its constructor and is safe to free after a failure.
 * Whatever the layout does not allow is an input error that names the field, or a NEWER_ERROR. */
bool record_from_json(const Layout *layout, json_t *json, void *value, GError **error);

/* On one line, with exact reals. Releases `json`; the caller frees the text. */
char *record_json_text(json_t *json);

/* Whether the two have the same JSON form. */
bool records_equal(const Layout *layout, const void *a, const void *b);

#endif
