#include "flows/review/timeline.h"

#include "base/each.h"

#include <string.h>

enum { IDENTITY_DIGITS = 8 };

static void entry_free(void *data) {
    HistoryEntry *entry = data;
    g_free(entry->changes);
    g_free(entry);
}

/* `*last` is the latest value that was known: a night that lacks one is no change. */
static void note_change(HistoryEntry *entry, const char *what, const char **last, const char *now,
                        int width) {
    if (*last && now && !g_str_equal(*last, now)) {
        entry->marks[strlen(entry->marks)] = g_ascii_toupper(*what);
        g_autofree char *earlier = entry->changes;
        entry->changes = g_strdup_printf("%s%s%s %.*s -> %.*s", earlier ? earlier : "",
                                         earlier ? ", " : "", what, width, *last, width, now);
    }
    if (now)
        *last = now;
}

Timeline *timeline_load(Store *store, const Cell *cell, int limit, GError **error) {
    g_autoptr(GPtrArray) summaries =
        store_history(store, cell->lesson_id, cell->model, limit, error);
    GPtrArray *decisions =
        summaries ? store_decisions(store, cell->lesson_id, cell->model, error) : NULL;
    if (!decisions)
        return NULL;
    Timeline *timeline = g_new(Timeline, 1);
    *timeline = (Timeline){g_strdup(cell->lesson),
                           g_strdup(cell->model),
                           g_ptr_array_new_with_free_func(entry_free),
                           decisions,
                           g_ptr_array_new_with_free_func((GDestroyNotify)retraction_free),
                           g_steal_pointer(&summaries)};

    const char *source = NULL, *toolkit = NULL, *driver = NULL;
    EACH (const ResultSummary, summary, timeline->summaries) {
        HistoryEntry *entry = g_new(HistoryEntry, 1);
        *entry =
            (HistoryEntry){.run = summary->run,
                           .identity = summary->identity,
                           .timings = summary->timings,
                           .status = summary->status,
                           .verdict = summary->verdict,
                           .state = state_of(summary->status, summary->verdict, summary->known),
                           .is_baseline = g_strcmp0(summary->run->id, cell->baseline_run) == 0};
        g_ptr_array_add(timeline->entries, entry);
        GPtrArray *retractions = store_retractions(store, summary->run->id, NULL);
        entry->retracted = retractions && retractions->len;
        if (retractions)
            g_ptr_array_extend_and_steal(timeline->retractions, retractions);
        if (entry->retracted)
            continue;
        note_change(entry, "source", &source, summary->identity, IDENTITY_DIGITS);
        note_change(entry, "toolkit", &toolkit, summary->run->environment.toolkit, -1);
        note_change(entry, "driver", &driver, summary->run->environment.driver, -1);
    }
    return timeline;
}

void timeline_free(Timeline *timeline) {
    g_free(timeline->lesson);
    g_free(timeline->model);
    g_ptr_array_unref(timeline->entries);
    g_ptr_array_unref(timeline->decisions);
    g_ptr_array_unref(timeline->retractions);
    g_ptr_array_unref(timeline->summaries);
    g_free(timeline);
}
