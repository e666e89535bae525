#include "drift/text/line_cache.h"

#include "drift/text/measures.h"

#include <string.h>
#include <xxhash.h>

enum { SLOTS = 4096, MOST_BYTES = 24 * 1024 * 1024, COSTLY_LINE_BYTES = 16 * 1024 };

/* A line can be in one slot only, by its hash, and displaces the one that was there. */
struct LineCache {
    GPtrArray *ignore; /* Pattern */
    gsize bytes;
    Line *slots[SLOTS];
};

LineCache *line_cache_new(char **ignore) {
    LineCache *cache = g_new0(LineCache, 1);
    cache->ignore = patterns_new(ignore);
    return cache;
}

static void evict(LineCache *cache, Line **slot) {
    if (*slot)
        cache->bytes -= line_footprint(*slot);
    g_clear_pointer(slot, line_unref);
}

static void evict_all(LineCache *cache) {
    for (guint i = 0; i < SLOTS && cache->bytes; i++)
        evict(cache, &cache->slots[i]);
}

void line_cache_free(LineCache *cache) {
    evict_all(cache);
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

static void keep(LineCache *cache, Line **slot, Line *line) {
    if (cache->bytes > MOST_BYTES)
        evict_all(cache);
    if (*slot && (*slot)->text.size > MAX(line->text.size, COSTLY_LINE_BYTES))
        return;
    evict(cache, slot);
    *slot = line_ref(line);
    cache->bytes += line_footprint(line);
}

Line *line_cache_get(LineCache *cache, GBytes *output, guint start, guint end) {
    const char *bytes = (const char *)g_bytes_get_data(output, NULL) + start;
    guint size = end - start;
    Line **slot = &cache->slots[XXH3_64bits(bytes, size) % SLOTS];
    if (*slot && (*slot)->text.size == size && !memcmp((*slot)->text.bytes, bytes, size))
        return line_ref(*slot);
    Line *line = line_new(output, start, end, cache->ignore);
    hash_tokens(line);
    keep(cache, slot, line);
    return line;
}
