#include "drift/text/line_sort.h"

#include "base/each.h"

enum { BATCH_BYTES = 128 * 1024 }; /* of output */

typedef struct {
    Line *line;
    guint at;
} Item;

/* A sorted batch, and the next of its lines. */
typedef struct {
    LineList *lines;
    guint taken;
    Item next;
} Batch;

static int compare_items(const void *a, const void *b, void *order) {
    const Item *left = a, *right = b;
    int result = left->line == right->line ? 0 : (*(LineOrder **)order)(left->line, right->line);
    return result ? result : (left->at > right->at) - (left->at < right->at);
}

static Item item_at(const LineList *lines, guint index) {
    Place place = line_list_place(lines, index);
    return (Item){place_line(place), place.at};
}

static guint end_of_batch(const LineList *lines, guint start, guint end) {
    for (guint bytes = 0; start < end && bytes < BATCH_BYTES; start++) {
        guint at = line_list_place(lines, start).at;
        bytes += output_next(lines->output, at) - at;
    }
    return start;
}

static void sort_batch(const LineList *lines, guint start, guint end, LineOrder *order,
                       LineList *sorted) {
    g_autoptr(GArray) items = g_array_sized_new(FALSE, FALSE, sizeof(Item), end - start);
    for (guint i = start; i < end; i++) {
        Item item = item_at(lines, i);
        g_array_append_val(items, item);
    }
    g_array_sort_with_data(items, compare_items, &order);
    EACH_VALUE (Item, item, items) {
        line_list_add(sorted, item->at);
        line_unref(item->line);
    }
}

/* Puts the batch where it belongs among the others, which descend by their next lines. */
static void enqueue(GArray *queue, Batch batch, LineOrder *order) {
    batch.next = item_at(batch.lines, batch.taken++);
    guint low = 0, high = queue->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (compare_items(&g_array_index(queue, Batch, middle).next, &batch.next, &order) > 0)
            low = middle + 1;
        else
            high = middle;
    }
    g_array_insert_val(queue, low, batch);
}

static void merge(GArray *queue, LineOrder *order, LineList *sorted) {
    while (queue->len) {
        Batch batch = g_array_index(queue, Batch, queue->len - 1);
        g_array_set_size(queue, queue->len - 1);
        line_list_add(sorted, batch.next.at);
        line_unref(batch.next.line);
        if (batch.taken < batch.lines->count)
            enqueue(queue, batch, order);
        else
            line_list_free(batch.lines);
    }
}

void lines_sort(const LineList *lines, guint start, guint end, LineOrder *order, LineList *sorted) {
    if (end_of_batch(lines, start, end) == end) {
        sort_batch(lines, start, end, order, sorted);
        return;
    }
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(Batch));
    for (guint stop; start < end; start = stop) {
        Batch batch = {.lines = line_list_new(lines->output)};
        stop = end_of_batch(lines, start, end);
        sort_batch(lines, start, stop, order, batch.lines);
        enqueue(queue, batch, order);
    }
    merge(queue, order, sorted);
}
