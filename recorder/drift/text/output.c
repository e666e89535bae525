#include "drift/text/output.h"

#include "base/text.h"

#include <string.h>

enum { NUMBERING_STEP = 256 };

/* An escape sequence that is cut short takes the newline with it. */
static size_t end_of_line(const char *data, size_t size, size_t at) {
    while ((at = text_skip_colours(data, size, at)) < size) {
        while (at + 1 < size && data[at] != '\n' && data[at + 1] != '\x1b')
            at++;
        if (data[at++] == '\n')
            break;
    }
    return text_skip_colours(data, size, at);
}

static void find_lines(Output *output) {
    output->starts = bitset_new(output->size);
    for (size_t at = 0; at < output->size; at = end_of_line(output->data, output->size, at))
        bitset_add(output->starts, (guint)at);
    output->lines_before = g_new(guint, output->size / NUMBERING_STEP + 1);
    for (guint at = 0; at < output->size; at += NUMBERING_STEP) {
        output->lines_before[at / NUMBERING_STEP] = output->count;
        output->count += bitset_count(output->starts, at, MIN(at + NUMBERING_STEP, output->size));
    }
}

Output *output_new(GBytes *bytes, LineCache *cache) {
    gsize size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    Output *output = g_new(Output, 1);
    *output = (Output){.size = text_skip_colours(data, size, 0) < size ? (guint)size : 0,
                       .cache = cache,
                       .bytes = g_bytes_ref(bytes),
                       .data = data,
                       .tables.bounds = packed_list_new()};
    find_lines(output);
    return output;
}

void output_free(Output *output) {
    g_clear_pointer(&output->tables.header, table_header_free);
    packed_list_free(output->tables.bounds);
    g_free(output->lines_before);
    g_free(output->starts);
    g_bytes_unref(output->bytes);
    g_free(output);
}

guint output_next(const Output *output, guint at) {
    return bitset_next(output->starts, at + 1);
}

guint output_line_number(const Output *output, guint at) {
    return output->lines_before[at / NUMBERING_STEP] +
           bitset_count(output->starts, at - at % NUMBERING_STEP, at + 1);
}

Line *output_line(const Output *output, guint at) {
    return line_cache_get(output->cache, output->bytes, at, output_next(output, at));
}

/* A table runs from its header to the next header or blank line. */
static void find_tables_through(Output *output, guint last) {
    for (guint at; (at = output->tables.searched) <= last;) {
        g_autoptr(Line) line = output_line(output, at);
        if (line->count ? line_is_table_header(line) : output->tables.is_open) {
            packed_list_add(output->tables.bounds, at);
            output->tables.is_open = line->count;
        }
        output->tables.searched = output_next(output, at);
    }
}

const TableHeader *output_table_header(Output *output, guint at) {
    find_tables_through(output, at);
    guint rank = packed_list_rank(output->tables.bounds, at);
    guint bound = rank ? packed_list_get(output->tables.bounds, rank - 1) : at;
    if (bound == at)
        return NULL;
    if (!output->tables.header || output->tables.header_at != bound) {
        /* A blank line makes a header of no columns. */
        g_autoptr(Line) line = output_line(output, bound);
        g_clear_pointer(&output->tables.header, table_header_free);
        output->tables.header = table_header_new(line);
        output->tables.header_at = bound;
    }
    return output->tables.header;
}

Line *place_line(Place place) {
    return place.output ? output_line(place.output, place.at) : NULL;
}

bool places_have_same_bytes(Place a, Place b) {
    guint size = output_next(a.output, a.at) - a.at;
    return size == output_next(b.output, b.at) - b.at &&
           !memcmp(a.output->data + a.at, b.output->data + b.at, size);
}
