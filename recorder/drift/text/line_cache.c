#include "drift/text/line_cache.h"

#include "drift/text/measures.h"

#include <string.h>
#include <xxhash.h>

enum { MOST_BYTES = 16 * 1024 * 1024 };

struct LineCache {
    GPtrArray *ignore; /* Pattern */
    GHashTable *lines; /* a set of Lines */
    gsize bytes;
};

static guint hash_bytes(const void *line) {
    const LineText *text = &((const Line *)line)->text;
    return (guint)XXH3_64bits(text->bytes, text->size);
}

static gboolean same_bytes(const void *a, const void *b) {
    const LineText *left = &((const Line *)a)->text, *right = &((const Line *)b)->text;
    return left->size == right->size && !memcmp(left->bytes, right->bytes, left->size);
}

LineCache *line_cache_new(char **ignore) {
    LineCache *cache = g_new(LineCache, 1);
    *cache = (LineCache){
        .ignore = patterns_new(ignore),
        .lines = g_hash_table_new_full(hash_bytes, same_bytes, (GDestroyNotify)line_unref, NULL)};
    return cache;
}

void line_cache_free(LineCache *cache) {
    g_hash_table_unref(cache->lines);
    g_ptr_array_unref(cache->ignore);
    g_free(cache);
}

bool line_cache_ignores(const LineCache *cache) {
    return cache->ignore->len;
}

/* Not XXH3: the stored keys of printed series are made from this hash, so it can never change. */
static guint64 extend_format(guint64 hash, const char *bytes, size_t length) {
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (guchar)bytes[i]) * 0x100000001b3;
    return hash * 0x100000001b3 + 1;
}

/* A time's unit changes with its size, so it counts as a part of the number. */
static void hash_tokens(Line *line) {
    g_autofree Reading *readings = line_may_have_time_unit(line) ? measures_read(line, NULL) : NULL;
    for (guint i = 0; i < line->count; i++) {
        const Token *token = line_token(line, i);
        bool is_word =
            token->kind == TOKEN_WORD && !(readings && readings[i].measure == MEASURE_TIME_UNIT);
        line->format = extend_format(line->format, token->text,
                                     is_word ? token->length : token->kind == TOKEN_MARK);
        if (is_word)
            line->wording = XXH3_64bits_withSeed(token->text, token->length, line->wording);
    }
}

Line *line_cache_get(LineCache *cache, GBytes *output, guint start, guint end) {
    Line wanted;
    wanted.text.bytes = (const char *)g_bytes_get_data(output, NULL) + start;
    wanted.text.size = end - start;
    Line *line = g_hash_table_lookup(cache->lines, &wanted);
    if (line)
        return line_ref(line);
    if (cache->bytes > MOST_BYTES) {
        g_hash_table_remove_all(cache->lines);
        cache->bytes = 0;
    }
    line = line_new(output, start, end, cache->ignore);
    hash_tokens(line);
    cache->bytes += line_footprint(line);
    g_hash_table_add(cache->lines, line_ref(line));
    return line;
}
