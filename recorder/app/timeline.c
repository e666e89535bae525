#include "app/timeline.h"

#include "base/each.h"

#include <string.h>

enum { IDENTITY_DIGITS = 8 };

static void moment_free(void *data) {
    Moment *moment = data;
    g_free(moment->changes);
    g_free(moment);
}

/* `*last` is the latest value that was known: a night that lacks one is no change. */
static void note_change(Moment *moment, const char *what, const char **last, const char *now,
                        int width) {
    if (*last && now && !g_str_equal(*last, now)) {
        moment->marks[strlen(moment->marks)] = g_ascii_toupper(*what);
        g_autofree char *earlier = moment->changes;
        moment->changes = g_strdup_printf("%s%s%s %.*s -> %.*s", earlier ? earlier : "",
                                          earlier ? ", " : "", what, width, *last, width, now);
    }
    if (now)
        *last = now;
}

Timeline *timeline_load(Store *store, const Cell *cell, int limit, GError **error) {
    g_autoptr(GPtrArray) glimpses = store_history(store, cell->lesson, cell->model, limit, error);
    GPtrArray *decisions =
        glimpses ? store_decisions(store, cell->lesson, cell->model, error) : NULL;
    if (!decisions)
        return NULL;
    Timeline *timeline = g_new(Timeline, 1);
    *timeline = (Timeline){g_strdup(cell->model), g_ptr_array_new_with_free_func(moment_free),
                           decisions, g_steal_pointer(&glimpses)};

    const char *source = NULL, *toolkit = NULL, *driver = NULL;
    EACH (const Glimpse, glimpse, timeline->glimpses) {
        Moment *moment = g_new(Moment, 1);
        *moment = (Moment){.run = glimpse->run,
                           .identity = glimpse->identity,
                           .timings = glimpse->timings,
                           .status = glimpse->status,
                           .verdict = glimpse->verdict,
                           .state = state_of(glimpse->status, glimpse->verdict, glimpse->known),
                           .is_baseline = g_strcmp0(glimpse->run->id, cell->baseline_run) == 0};
        note_change(moment, "source", &source, glimpse->identity, IDENTITY_DIGITS);
        note_change(moment, "toolkit", &toolkit, glimpse->run->environment.toolkit, -1);
        note_change(moment, "driver", &driver, glimpse->run->environment.driver, -1);
        g_ptr_array_add(timeline->moments, moment);
    }
    return timeline;
}

void timeline_free(Timeline *timeline) {
    g_free(timeline->model);
    g_ptr_array_unref(timeline->moments);
    g_ptr_array_unref(timeline->decisions);
    g_ptr_array_unref(timeline->glimpses);
    g_free(timeline);
}
