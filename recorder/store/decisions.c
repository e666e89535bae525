#include "store/record_json.h"
#include "store/rows.h"

bool store_add_decision(Store *store, const Decision *decision, GError **error) {
    g_autofree char *facts = record_json_text(record_to_json(&decision_layout, decision));
    return db_is_writing(store, error) &&
           query_run(db_query(store, "add_decision", "ttttit", decision_kind_names[decision->kind],
                              decision->lesson_id, decision->model, decision->run, decision->order,
                              facts),
                     NULL, error);
}

GPtrArray *decisions_read(Query finder, GError **error) {
    g_autoptr(GPtrArray) decisions = g_ptr_array_new_with_free_func((GDestroyNotify)decision_free);
    g_auto(Query) query = finder;
    while (query_row(&query)) {
        Decision *decision = g_new0(Decision, 1);
        g_ptr_array_add(decisions, decision);
        if (!db_read_json(query.store, &decision_layout, query_text(&query, 0), decision, error))
            return NULL;
    }
    return query_end(&query, error) ? g_steal_pointer(&decisions) : NULL;
}

GPtrArray *store_decisions(Store *store, const char *lesson, const char *model, GError **error) {
    return decisions_read(
        db_query(store, "decisions_of_cell", "ttti", lesson, model, NULL, (gint64) true), error);
}

GPtrArray *store_checkout_decisions(Store *store, const char *lesson, const char *model,
                                    GError **error) {
    return decisions_read(
        db_query(store, "decisions_of_cell", "ttti", lesson, model, NULL, (gint64) false), error);
}

GPtrArray *decisions_about(Store *store, const Result *result, bool with_set_aside,
                           GError **error) {
    return decisions_read(db_query(store, "decisions_of_cell", "ttti", result->lesson_id,
                                   result->run->environment.model, result->run->id,
                                   (gint64)with_set_aside),
                          error);
}

static bool read_first(Query finder, Decision **decision, GError **error) {
    g_autoptr(GPtrArray) found = decisions_read(finder, error);
    *decision = found && found->len ? g_ptr_array_steal_index(found, 0) : NULL;
    return found;
}

bool store_holding_decision(Store *store, const char *lesson, const char *model,
                            Decision **decision, GError **error) {
    return read_first(db_query(store, "holding_decision", "tt", lesson, model), decision, error);
}

bool store_retiming(Store *store, const char *lesson, const char *model, gint64 order,
                    Decision **decision, GError **error) {
    return read_first(db_query(store, "retiming", "tti", lesson, model, order), decision, error);
}
