/* What one run printed, as lines. A line is known by the offset of its first byte, and is split
 * into tokens only when it is asked for:
 *
 *     g_autoptr(Output) output = output_new(bytes, cache);
 *     for (guint at = 0; at < output->size; at = output_next(output, at)) {
 *         g_autoptr(Line) line = output_line(output, at);
 *         ...
 *     }
 *
 * An Output holds a reference to the bytes, and borrows the cache. */
#ifndef GPUREC_DRIFT_TEXT_OUTPUT_H
#define GPUREC_DRIFT_TEXT_OUTPUT_H

#include "base/packed_list.h"
#include "drift/text/line_cache.h"
#include "drift/text/measures.h"

typedef struct {
    guint size;  /* every line starts below it */
    guint count; /* of lines */
    LineCache *cache;
    GBytes *bytes;

    /* The rest is private. */
    const char *data;
    Bitset *starts;
    guint *lines_before; /* at even steps through the bytes */
    struct {
        PackedList *bounds; /* the lines that start or end a table, below `searched` */
        guint searched;
        bool is_open;        /* there */
        TableHeader *header; /* the last that was asked for, and its line */
        guint header_at;
    } tables;
} Output;

Output *output_new(GBytes *bytes, LineCache *cache);
void output_free(Output *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Output, output_free)

guint output_next(const Output *output, guint at);
/* From 1. */
guint output_line_number(const Output *output, guint at);
/* A new reference. */
Line *output_line(const Output *output, guint at);

/* The header of the table that the line stands in, or NULL. It lasts until the next call. */
const TableHeader *output_table_header(Output *output, guint at);

/* Where a line is. With no `output` it is no line. */
typedef struct {
    Output *output;
    guint at;
} Place;

/* A new reference, or NULL. */
Line *place_line(Place place);
/* Quicker than reading them. Lines of other bytes may still have the same text. */
bool places_have_same_bytes(Place a, Place b);

#endif
