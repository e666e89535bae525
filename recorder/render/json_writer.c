#include "render/json_writer.h"

static void start_line(const JsonWriter *writer) {
    putc_unlocked('\n', writer->stream);
    for (int i = 0; i < 2 * writer->depth; i++)
        putc_unlocked(' ', writer->stream);
}

static void start_item(JsonWriter *writer, const char *key) {
    if (writer->has_items)
        putc_unlocked(',', writer->stream);
    if (writer->depth)
        start_line(writer);
    if (key) {
        putc_unlocked('"', writer->stream);
        fputs_unlocked(key, writer->stream);
        fputs_unlocked("\": ", writer->stream);
    }
    writer->has_items = true;
}

void json_begin(JsonWriter *writer, const char *key, char bracket) {
    start_item(writer, key);
    putc_unlocked(bracket, writer->stream);
    writer->depth++;
    writer->has_items = false;
}

void json_end(JsonWriter *writer, char bracket) {
    writer->depth--;
    if (writer->has_items)
        start_line(writer);
    putc_unlocked(bracket, writer->stream);
    if (!writer->depth)
        putc_unlocked('\n', writer->stream);
    writer->has_items = true;
}

static int write_indented(const char *text, size_t length, void *data) {
    const JsonWriter *writer = data;
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '\n')
            start_line(writer);
        else
            putc_unlocked(text[i], writer->stream);
    }
    return 0;
}

void json_write(JsonWriter *writer, const char *key, json_t *value) {
    start_item(writer, key);
    json_dump_callback(value, write_indented, writer,
                       JSON_INDENT(2) | JSON_REAL_PRECISION(10) | JSON_ENCODE_ANY);
    json_decref(value);
}

void json_write_members(JsonWriter *writer, json_t *object) {
    const char *key;
    json_t *value;
    json_object_foreach (object, key, value)
        json_write(writer, key, json_incref(value));
    json_decref(object);
}

void json_write_count(JsonWriter *writer, const char *key, unsigned count) {
    start_item(writer, key);
    fprintf(writer->stream, "%u", count);
}

void json_write_text(JsonWriter *writer, const char *key, const char *text, size_t length) {
    start_item(writer, key);
    putc_unlocked('"', writer->stream);
    for (const char *at = text; at < text + length; at++) {
        if (*at == '"' || *at == '\\' || *at == '\t')
            putc_unlocked('\\', writer->stream);
        putc_unlocked(*at == '\t' ? 't' : *at, writer->stream);
    }
    putc_unlocked('"', writer->stream);
}
