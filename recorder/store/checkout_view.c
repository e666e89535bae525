#include "store/checkout_view.h"

#include "base/each.h"
#include "store/contents.h"
#include "store/record_json.h"
#include "store/rows.h"

bool view_begin(Store *store, bool afresh, GError **error) {
    bool begun = store->read_only ? db_execute_named(store, "for_writing", error) &&
                                        store_begin_reading(store, error)
                                  : store_begin(store, error);
    return begun && db_execute_named(store, "clear_view", error) &&
           (!afresh || db_execute_named(store, "clear_set_aside", error));
}

bool view_name_lesson(Store *store, const char *lesson_id, const char *name, GError **error) {
    return query_run(db_query(store, "name_lesson", "tt", lesson_id, name), NULL, error);
}

bool view_hide_cell(Store *store, const char *lesson_id, const char *model, GError **error) {
    return query_run(db_query(store, "hide_cell", "tt", lesson_id, model), NULL, error);
}

static char *list_for_sql(const GPtrArray *decisions) {
    json_t *list = json_array();
    EACH (const Decision, decision, decisions)
        json_array_append_new(
            list, json_sprintf("%" G_GINT64_FORMAT " %s", decision->order, decision->run));
    return record_json_text(list);
}

bool view_set_aside(Store *store, const char *lesson_id, const char *model, const GPtrArray *kept,
                    const GPtrArray *dropped, GError **error) {
    g_autofree char *in = list_for_sql(kept), *out = list_for_sql(dropped);
    return query_run(db_query(store, "set_aside", "tttt", lesson_id, model, in, out), NULL, error);
}

bool view_end(Store *store, GError **error) {
    if (store->read_only)
        return store_commit(store, error) && db_execute_named(store, "for_reading", error);
    return db_execute_named(store, "save_view", error) && store_commit(store, error);
}

bool store_is_read_only(const Store *store) {
    return store->read_only;
}

static Query about(Store *store, const char *name, const Decision *decision) {
    return db_query(store, name, "ttit", decision->lesson_id, decision->model, decision->order,
                    decision->run);
}

static bool ask(Query query, bool *answer, GError **error) {
    gint64 number = 0;
    bool succeeded = query_run(query, &number, error);
    *answer = number;
    return succeeded;
}

bool store_has_decision(Store *store, const Decision *decision, bool *has, GError **error) {
    return ask(about(store, "has_decision", decision), has, error);
}

bool store_file_decision(Store *store, const Decision *decision, GError **error) {
    return query_run(about(store, "file_decision", decision), NULL, error);
}

GPtrArray *store_unfiled_decisions(Store *store, const char *lesson_id, const char *model,
                                   GError **error) {
    return decisions_read(db_query(store, "unfiled_decisions", "tt", lesson_id, model), error);
}

bool store_is_branch_lesson(Store *store, const char *lesson_id) {
    bool is = false;
    ask(db_query(store, "is_branch_lesson", "t", lesson_id), &is, NULL);
    return is;
}

bool store_add_branch_lesson(Store *store, const char *lesson_id, GError **error) {
    return query_run(db_query(store, "add_branch_lesson", "t", lesson_id), NULL, error);
}

bool store_fill_omissions(Store *store, const GPtrArray *files, GError **error) {
    EACH (const SourceFile, file, files)
        if (contents_is_omitted(store, file->hash, NULL) &&
            !contents_add_hashed(store, file->hash, file->content, error))
            return false;
    return true;
}
