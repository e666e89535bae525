#include "store/format1.h"

#include "store/rows.h"

void format1_convert_result(Result *result) {
    result->lesson_id = lesson_id_for(result->lesson);
    if (!result->samples->len)
        result_halt(result, result->status, g_strdup(result->reason));
}

void format1_convert_decision(Decision *decision, const Result *named) {
    bool accepted = decision->failure;
    decision->kind = accepted ? DECISION_ACCEPT : DECISION_ADOPT;
    decision->lesson_id = lesson_id_for(decision->lesson);
    decision->failure = accepted && named && status_is_failure(named->status);
}

static bool copy_result(const Query *row, Store *store, GError **error) {
    Store *old = row->store;
    g_autoptr(Result) result = results_unpack(row, &format1_result_layout, error);
    if (!result || (result->recipe && !store_load_sources(old, result->recipe, error)))
        return false;
    format1_convert_result(result);
    return store_add_result(store, result, error);
}

static bool copy_decision(const Query *row, Store *store, GError **error) {
    g_autoptr(Decision) decision = g_new(Decision, 1);
    *decision = (Decision){.lesson = g_strdup(query_text(row, 0)),
                           .model = g_strdup(query_text(row, 1)),
                           .run = g_strdup(query_text(row, 2)),
                           .failure = query_int(row, 3),
                           .at = query_int(row, 4),
                           .order = query_int(row, 5),
                           .by = g_strdup(query_text(row, 6)),
                           .reason = g_strdup(query_text(row, 7))};
    g_autofree char *id = lesson_id_for(decision->lesson);
    g_autoptr(Result) named = store_get_result(store, decision->run, id, error);
    format1_convert_decision(decision, named);
    return named && store_add_decision(store, decision, error);
}

static bool copy_rows(Store *old, const char *name, Store *store,
                      bool (*copy)(const Query *row, Store *store, GError **error),
                      GError **error) {
    g_auto(Query) query = db_query(old, name, "");
    while (query_row(&query)) {
        if (process_interrupt())
            return fail_machine(error, "interrupted; %s is unchanged", store->path);
        if (!copy(&query, store, error))
            return false;
    }
    return query_end(&query, error);
}

bool format1_copy(Store *old, Store *store, GError **error) {
    return copy_rows(old, "format1_results", store, copy_result, error) &&
           copy_rows(old, "format1_decisions", store, copy_decision, error);
}
