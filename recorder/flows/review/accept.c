#include "flows/review/accept.h"

#include "base/each.h"
#include "base/text.h"

/* Where in the acceptance a standing belongs, or NULL. */
static GPtrArray *place_for(const Acceptance *acceptance, const Standing *standing, bool named,
                            bool rounding) {
    if (state_is_open(standing->state))
        return !rounding || (standing_is_rounding(standing) && standing->acceptable)
                   ? acceptance->taken
                   : acceptance->left_open;
    if (!named)
        return NULL;
    if (!standing->acceptable || standing->is_baseline)
        return acceptance->settled;
    return rounding ? NULL : acceptance->taken;
}

Acceptance *accept_select(const Workspace *workspace, char **names, const char *model,
                          bool rounding, GError **error) {
    g_autoptr(GHashTable) named = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) cells = workspace_choose(workspace, names, model, named, error);
    GPtrArray *standings = cells ? standings_load(workspace, cells, NULL, LOAD_OPEN, error) : NULL;
    if (!standings)
        return NULL;
    Acceptance *acceptance = acceptance_new(standings);
    EACH (Standing, standing, standings) {
        GPtrArray *place =
            place_for(acceptance, standing,
                      g_hash_table_contains(named, standing->result->lesson_id), rounding);
        if (place)
            g_ptr_array_add(place, standing);
    }
    standings_sort(acceptance->left_open);
    return acceptance;
}

char *accept_author(const Workspace *workspace, const char *given) {
    g_autofree char *name = given
                                ? g_strdup(given)
                                : process_ask((const char *[]){"git", "config", "user.name", NULL},
                                              workspace->course->root);
    return text_line(accept_is_blank(name) ? g_get_user_name() : g_strstrip(name));
}

bool accept_is_blank(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    for (const char *c = valid; *c; c = g_utf8_next_char(c))
        if (!g_unichar_isspace(g_utf8_get_char(c)))
            return false;
    return true;
}

bool accept_standings(const Workspace *workspace, const GPtrArray *standings, const char *by,
                      const char *reason, GError **error) {
    EACH (const Standing, standing, standings)
        if (!standing->acceptable)
            return fail_input(error,
                              "there is nothing to accept for %s on %s: its latest result lacks "
                              "the repeats that a baseline needs. Record it again there: %s",
                              standing->result->lesson, model_label(standing_model(standing)),
                              standing->command);

    g_autofree char *why = g_strstrip(text_printable(reason, -1));
    Decision decision = {
        .kind = DECISION_ACCEPT, .at = g_get_real_time(), .by = (char *)by, .reason = why};
    if (!store_begin(workspace->store, error) ||
        !store_next_order(workspace->store, decision.at, &decision.order, error))
        return false;
    EACH (const Standing, standing, standings) {
        decision.lesson = standing->result->lesson;
        decision.lesson_id = standing->result->lesson_id;
        decision.failure = status_is_failure(standing->result->status);
        decision.settles = standing->obsoletes;
        decision.model = standing->result->run->environment.model;
        decision.run = standing->result->repeats_run ? standing->result->repeats_run
                                                     : standing->result->run->id;
        if (!store_add_decision(workspace->store, &decision, error))
            return false;
    }
    return store_commit(workspace->store, error);
}
