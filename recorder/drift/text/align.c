#include "drift/text/align.h"

enum { MOST_EDITS = 1000, STEPS_PER_ITEM = 16, SPARE_STEPS = 1000 * 1000 };

typedef struct {
    int offset, befores, afters;
    AlignFits fits;
    const void *context;
} Middle;

/* Row d holds the furthest x on each diagonal k = x - y from -d to d, and starts at d squared. */
static int *furthest(const GArray *rows, int d, int k) {
    return &g_array_index(rows, int, d *d + d + k);
}

static bool comes_from_above(const GArray *rows, int d, int k) {
    return k == -d || (k != d && *furthest(rows, d - 1, k - 1) < *furthest(rows, d - 1, k + 1));
}

static int start_of_snake(const GArray *rows, int d, int k) {
    if (d == 0)
        return 0;
    return comes_from_above(rows, d, k) ? *furthest(rows, d - 1, k + 1)
                                        : *furthest(rows, d - 1, k - 1) + 1;
}

static void trace_back(const GArray *rows, int d, int k, int offset, GArray *matches) {
    for (; d >= 0; d--) {
        int x = start_of_snake(rows, d, k), length = *furthest(rows, d, k) - x;
        if (length > 0)
            g_array_prepend_vals(
                matches, &(Match){(guint)(offset + x), (guint)(offset + x - k), (guint)length}, 1);
        if (d > 0)
            k += comes_from_above(rows, d, k) ? 1 : -1;
    }
}

static void align_middle(const Middle *middle, GArray *matches) {
    g_autoptr(GArray) rows = g_array_new(FALSE, TRUE, sizeof(int));
    gint64 steps = (gint64)STEPS_PER_ITEM * (middle->befores + middle->afters) + SPARE_STEPS;
    for (int d = 0; d <= MOST_EDITS && steps > 0; d++) {
        g_array_set_size(rows, (guint)((d + 1) * (d + 1)));
        for (int k = -d; k <= d && steps > 0; k += 2) {
            int x = start_of_snake(rows, d, k);
            for (; x < middle->befores && x - k < middle->afters &&
                   middle->fits((guint)(middle->offset + x), (guint)(middle->offset + x - k),
                                middle->context);
                 x++)
                steps--;
            *furthest(rows, d, k) = x;
            if (x >= middle->befores && x - k >= middle->afters) {
                trace_back(rows, d, k, middle->offset, matches);
                return;
            }
        }
    }
}

GArray *align(guint befores, guint afters, AlignFits fits, const void *context) {
    Match head = {0}, tail = {befores, afters, 0};
    while (head.length < MIN(befores, afters) && fits(head.length, head.length, context))
        head.length++;
    while (head.length < MIN(tail.before, tail.after) &&
           fits(tail.before - 1, tail.after - 1, context))
        tail = (Match){tail.before - 1, tail.after - 1, tail.length + 1};
    GArray *matches = g_array_new(FALSE, FALSE, sizeof(Match));
    Middle middle = {(int)head.length, (int)(tail.before - head.length),
                     (int)(tail.after - head.length), fits, context};
    if (middle.befores && middle.afters)
        align_middle(&middle, matches);
    g_array_prepend_val(matches, head);
    g_array_append_val(matches, tail);
    return matches;
}
