#include "drift/text/line_text.h"

#include "base/text.h"
#include "drift/text/dates.h"
#include "drift/text/token.h"

#include <string.h>
#include <xxhash.h>

enum { SHORT_LINE_BYTES = 2048, PIECE_BYTES = 512, COMPARED_AT_ONCE = 8192 };

typedef struct {
    guint byte, offset; /* the same place in the bytes and in the text */
} Checkpoint;

static void place_checkpoints(LineText *text) {
    text->checkpoints = g_array_new(FALSE, FALSE, sizeof(Checkpoint));
    char piece[PIECE_BYTES];
    for (size_t at = 0; at < text->size;) {
        g_array_append_vals(text->checkpoints, &(Checkpoint){(guint)at, text->length}, 1);
        size_t length = text_decode(text->bytes, text->size, &at, piece, sizeof piece);
        text->length += (guint)length - (length && piece[length - 1] == '\n');
    }
}

static Checkpoint checkpoint_before(const LineText *text, guint offset) {
    if (!text->checkpoints)
        return (Checkpoint){0};
    const Checkpoint *all = (const Checkpoint *)(void *)text->checkpoints->data;
    guint low = 0, high = text->checkpoints->len;
    while (high - low > 1) {
        guint middle = low + (high - low) / 2;
        *(all[middle].offset <= offset ? &low : &high) = middle;
    }
    return all[low];
}

char *line_text_shown(const LineText *text, guint start, guint end) {
    Checkpoint from = checkpoint_before(text, start);
    size_t room = end - from.offset + TEXT_WIDEST_CHARACTER;
    char *shown = g_malloc(room);
    text_decode(text->bytes, text->size, &(size_t){from.byte}, shown, room);
    memmove(shown, shown + (start - from.offset), end - start);
    shown[end - start] = '\0';
    return shown;
}

/* NULL where the text has no such byte. */
static Bitset *offsets_of(const char *text, guint length, char byte) {
    if (!memchr(text, byte, length))
        return NULL;
    Bitset *offsets = bitset_new(length);
    for (guint at = 0; at < length; at++)
        if (text[at] == byte)
            bitset_add(offsets, at);
    return offsets;
}

/* Returns the text, from what is shown. */
static char *hide(LineText *text, const char *shown, const GPtrArray *ignore) {
    char *whole = g_memdup2(shown, text->length + 1);
    patterns_overwrite(ignore, whole, text->length);
    hide_dates(shown, whole);
    text->has_dates = memchr(whole, HIDDEN_DATE, text->length);
    text->has_ignored = memchr(whole, HIDDEN_IGNORED, text->length);
    text->hash = XXH3_64bits(whole, text->length);
    return whole;
}

static char *init_long(LineText *text, const GPtrArray *ignore) {
    place_checkpoints(text);
    g_autofree char *shown = line_text_shown(text, 0, text->length);
    char *whole = hide(text, shown, ignore);
    text->dates = offsets_of(whole, text->length, HIDDEN_DATE);
    text->ignored = offsets_of(whole, text->length, HIDDEN_IGNORED);
    return whole;
}

char *line_text_init(LineText *text, GBytes *output, guint start, guint end,
                     const GPtrArray *ignore) {
    *text = (LineText){.output = g_bytes_ref(output),
                       .bytes = (const char *)g_bytes_get_data(output, NULL) + start,
                       .size = end - start};
    char shown[SHORT_LINE_BYTES + 1];
    size_t read = 0, length = text_decode(text->bytes, text->size, &read, shown, SHORT_LINE_BYTES);
    if (read < text->size)
        return init_long(text, ignore);
    text->length = (guint)length - (length && shown[length - 1] == '\n');
    shown[text->length] = '\0';
    text->whole = hide(text, shown, ignore);
    return NULL;
}

void line_text_clear(LineText *text) {
    g_bytes_unref(text->output);
    g_free(text->whole);
    g_clear_pointer(&text->checkpoints, g_array_unref);
    g_free(text->dates);
    g_free(text->ignored);
}

char line_text_hidden_at(const LineText *text, guint at) {
    if (text->whole) {
        char byte = text->whole[at];
        return byte == HIDDEN_DATE || byte == HIDDEN_IGNORED ? byte : 0;
    }
    if (text->dates && bitset_has(text->dates, at))
        return HIDDEN_DATE;
    return text->ignored && bitset_has(text->ignored, at) ? HIDDEN_IGNORED : 0;
}

char *line_text_slice(const LineText *text, guint start, guint end) {
    char *slice = line_text_shown(text, start, end);
    for (guint at = start; at < end && (text->has_dates || text->has_ignored); at++) {
        char hidden = line_text_hidden_at(text, at);
        if (hidden)
            slice[at - start] = hidden;
    }
    return slice;
}

int line_text_compare(const LineText *a, const LineText *b) {
    if (a == b)
        return 0;
    if (a->whole && b->whole)
        return strcmp(a->whole, b->whole);
    int order = 0;
    for (guint at = 0; !order && at <= MIN(a->length, b->length); at += COMPARED_AT_ONCE) {
        g_autofree char *left = line_text_slice(a, at, MIN(at + COMPARED_AT_ONCE, a->length));
        g_autofree char *right = line_text_slice(b, at, MIN(at + COMPARED_AT_ONCE, b->length));
        order = strcmp(left, right);
    }
    return order;
}

bool line_text_equal(const LineText *a, const LineText *b) {
    return a->hash == b->hash && line_text_compare(a, b) == 0;
}

gsize line_text_footprint(const LineText *text) {
    if (text->whole)
        return text->length;
    return text->checkpoints->len * sizeof(Checkpoint) +
           (text->has_dates + text->has_ignored) * (text->length / 8);
}
