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

static void trace_back(const GArray *rows, int d, int k, int offset, int *partners) {
    for (; d >= 0; d--) {
        for (int x = start_of_snake(rows, d, k); x < *furthest(rows, d, k); x++)
            partners[offset + x] = offset + x - k;
        if (d > 0)
            k += comes_from_above(rows, d, k) ? 1 : -1;
    }
}

static void align_middle(const Middle *middle, int *partners) {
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
                trace_back(rows, d, k, middle->offset, partners);
                return;
            }
        }
    }
}

int *align(guint befores, guint afters, AlignFits fits, const void *context) {
    int *partners = g_new(int, befores + 1);
    for (guint i = 0; i < befores; i++)
        partners[i] = -1;
    guint start = 0;
    for (; start < MIN(befores, afters) && fits(start, start, context); start++)
        partners[start] = (int)start;
    while (start < MIN(befores, afters) && fits(befores - 1, afters - 1, context))
        partners[--befores] = (int)--afters;
    Middle middle = {(int)start, (int)(befores - start), (int)(afters - start), fits, context};
    if (middle.befores && middle.afters)
        align_middle(&middle, partners);
    return partners;
}
