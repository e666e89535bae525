#include "flows/unanswered.h"

#include "base/each.h"
#include "flows/standing.h"

static bool was_open(const ResultSummary *summary) {
    return state_is_open(state_of(summary->status, summary->verdict, summary->known));
}

static void add_other_cards(GPtrArray *runs, const GPtrArray *history, const Result *latest) {
    g_autoptr(GHashTable) heard = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = history->len; i-- > 0;) {
        const ResultSummary *summary = history->pdata[i];
        char *card = summary->run->environment.card;
        if (!g_str_equal(summary->run->night, latest->run->night) ||
            g_strcmp0(summary->identity, latest->recipe->identity) != 0)
            return;
        if (card && g_hash_table_add(heard, card) && i + 1 < history->len && was_open(summary))
            g_ptr_array_add(runs, g_strdup(summary->run->id));
    }
}

static bool fails_only_when_traced(const Result *result) {
    bool traced = false, plain = false;
    EACH (const Sample, sample, result->samples)
        *(sample->trace ? &traced : &plain) |= status_is_failure(sample->status);
    return traced && !plain;
}

static bool add_traced_failure(GPtrArray *runs, Store *store, const GPtrArray *history,
                               const Result *latest, GError **error) {
    guint oldest = history->len; /* no result is read where none has failed */
    for (guint i = history->len; i-- > 0;) {
        const ResultSummary *summary = history->pdata[i];
        if (g_strcmp0(summary->identity, latest->recipe->identity) != 0)
            break;
        oldest = status_is_failure(summary->status) ? i : oldest;
    }
    for (guint i = history->len; i-- > oldest;) {
        const char *run = ((const ResultSummary *)history->pdata[i])->run->id;
        g_autoptr(Result) result = stored_result(store, run, latest->lesson, error);
        if (!result)
            return false;
        if (fails_only_when_traced(result))
            g_ptr_array_add(runs, g_strdup(run));
        if (result_trace(result))
            break;
    }
    return true;
}

GPtrArray *unanswered_runs(Store *store, const Result *latest, GError **error) {
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func(g_free);
    if (latest->status != STATUS_PASSED || !latest->recipe)
        return g_steal_pointer(&runs);
    const char *model = latest->run->environment.model;
    bool traced = result_trace(latest);
    g_autoptr(GPtrArray) history =
        store_history(store, latest->lesson, model, traced ? 2 : RECENT_NIGHTS, error);
    if (traced && history && history->len == 2 &&
        g_str_equal(((const ResultSummary *)history->pdata[0])->run->night, latest->run->night)) {
        g_ptr_array_unref(history);
        history = store_history(store, latest->lesson, model, RECENT_NIGHTS, error);
    }
    if (!history)
        return NULL;
    add_other_cards(runs, history, latest);
    return traced || add_traced_failure(runs, store, history, latest, error)
               ? g_steal_pointer(&runs)
               : NULL;
}
