#include "model/baseline_file.h"

#include "base/each.h"

BaselineFile *baseline_file_new(void) {
    BaselineFile *file = g_new0(BaselineFile, 1);
    file->log = g_ptr_array_new_with_free_func((GDestroyNotify)decision_free);
    return file;
}

void baseline_file_free(BaselineFile *file) {
    g_free(file->lesson);
    g_free(file->lesson_id);
    g_free(file->model);
    g_free(file->night);
    g_free(file->status);
    g_strfreev(file->output);
    g_ptr_array_unref(file->log);
    g_clear_pointer(&file->record, g_bytes_unref);
    g_free(file);
}

void baseline_file_log(BaselineFile *file, const Decision *decision) {
    if (decisions_find(file->log, decision))
        return;
    Decision entry = {.kind = decision->kind,
                      .lesson_id = g_strdup(file->lesson_id),
                      .model = g_strdup(file->model),
                      .run = g_strdup(decision->run),
                      .at = decision->at,
                      .order = decision->order,
                      .by = g_strdup(decision->by),
                      .reason = g_strdup(decision->reason),
                      .speed_up = decision->speed_up,
                      .changes = g_strdupv(decision->changes),
                      .size = decision->size,
                      .undoes = decision->undoes};
    guint place = file->log->len;
    while (place && ((Decision *)file->log->pdata[place - 1])->order > entry.order)
        place--;
    g_ptr_array_insert(file->log, (int)place, g_memdup2(&entry, sizeof entry));
}

const Decision *decisions_find(const GPtrArray *decisions, const Decision *like) {
    EACH (const Decision, decision, decisions)
        if (like && decision->order == like->order && g_str_equal(decision->run, like->run))
            return decision;
    return NULL;
}

const Decision *decisions_undoing(const GPtrArray *decisions, const Decision *acceptance) {
    EACH (const Decision, decision, decisions)
        if (decision->kind == DECISION_UNDO && decision->undoes == acceptance->order &&
            g_str_equal(decision->run, acceptance->run))
            return decision;
    return NULL;
}

const Decision *decisions_holder(const GPtrArray *decisions) {
    const Decision *holder = NULL;
    EACH (const Decision, decision, decisions)
        if (decision->kind == DECISION_ACCEPT ? !decisions_undoing(decisions, decision)
                                              : decision->kind == DECISION_ADOPT && !holder)
            holder = decision;
    return holder;
}

const Decision *decisions_retiming(const GPtrArray *decisions) {
    const Decision *fastest = NULL;
    EACH (const Decision, decision, decisions)
        if (decision->kind == DECISION_RETIME &&
            (!fastest || decision->speed_up >= fastest->speed_up))
            fastest = decision;
    return fastest;
}

bool baseline_file_holds(const BaselineFile *file, const Decision *holder,
                         const Decision *retiming) {
    return decisions_find(file->log, holder) == decisions_holder(file->log) &&
           (retiming ? decisions_find(file->log, retiming) != NULL
                     : !decisions_retiming(file->log));
}

char *baseline_file_name(const char *model) {
    GString *name = g_string_new("baseline-");
    for (const char *c = model; *c; c++)
        if (g_ascii_isalnum(*c))
            g_string_append_c(name, g_ascii_tolower(*c));
        else if (name->str[name->len - 1] != '-')
            g_string_append_c(name, '-');
    return g_string_free(g_string_append(g_string_truncate(name, MIN(name->len, 200)), ".json"),
                         FALSE);
}

bool is_baseline_file_name(const char *name) {
    return g_pattern_match_simple("baseline-*.json", name);
}
