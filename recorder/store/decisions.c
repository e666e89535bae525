#include "store/rows.h"

bool store_add_decision(Store *store, const Decision *decision, GError **error) {
    return db_is_writing(store, error) &&
           query_run(db_query(store, "add_decision", "tttiiitt", decision->lesson, decision->model,
                              decision->run, (gint64)decision->accepted, decision->at,
                              decision->order, decision->by, decision->reason),
                     NULL, error);
}

static GPtrArray *read_decisions(Query finder, GError **error) {
    g_autoptr(GPtrArray) decisions = g_ptr_array_new_with_free_func((GDestroyNotify)decision_free);
    g_auto(Query) query = finder;
    while (query_row(&query)) {
        Decision *decision = g_new(Decision, 1);
        *decision = (Decision){.lesson = g_strdup(query_text(&query, 0)),
                               .model = g_strdup(query_text(&query, 1)),
                               .run = g_strdup(query_text(&query, 2)),
                               .accepted = query_int(&query, 3),
                               .at = query_int(&query, 4),
                               .order = query_int(&query, 5),
                               .by = g_strdup(query_text(&query, 6)),
                               .reason = g_strdup(query_text(&query, 7))};
        g_ptr_array_add(decisions, decision);
    }
    return query_end(&query, error) ? g_steal_pointer(&decisions) : NULL;
}

GPtrArray *store_decisions(Store *store, const char *lesson, const char *model, GError **error) {
    return read_decisions(
        db_query(store, lesson ? "decisions_of_lesson" : "decisions", "ttt", lesson, model, NULL),
        error);
}

GPtrArray *decisions_about(Store *store, const Result *result, GError **error) {
    return read_decisions(db_query(store, "decisions_of_lesson", "ttt", result->lesson,
                                   result->run->environment.model, result->run->id),
                          error);
}
