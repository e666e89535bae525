/* Writing a JSON document as it is made, laid out as jansson does with an indent of 2.
 *
 *     JsonWriter writer = {.stream = stdout};
 *     json_begin(&writer, NULL, '{');
 *     json_write(&writer, "ready", json_true());
 *     json_end(&writer, '}');
 *
 * A `key` names a member of an object, and needs no escapes; elsewhere it is NULL. */
#ifndef GPUREC_RENDER_JSON_WRITER_H
#define GPUREC_RENDER_JSON_WRITER_H

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct {
    FILE *stream;
    int depth;
    bool has_items; /* the innermost object or array has */
} JsonWriter;

void json_begin(JsonWriter *writer, const char *key, char bracket);
/* A newline follows the outermost one. */
void json_end(JsonWriter *writer, char bracket);

/* These two take the reference. */
void json_write(JsonWriter *writer, const char *key, json_t *value);
void json_write_members(JsonWriter *writer, json_t *object);

void json_write_count(JsonWriter *writer, const char *key, unsigned count);
/* A string of any length, from one line of printable text. */
void json_write_text(JsonWriter *writer, const char *key, const char *text, size_t length);

#endif
