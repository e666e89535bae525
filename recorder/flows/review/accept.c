#include "flows/review/accept.h"

#include "base/each.h"
#include "base/text.h"
#include "render/findings.h"

enum { MOST_CHANGES = 6 };

/* Where in the acceptance a standing belongs, or NULL. */
static GPtrArray *place_for(const Acceptance *acceptance, const Standing *standing, bool named,
                            bool rounding) {
    if (standing_waits(standing))
        return !rounding || (standing_is_rounding(standing) && standing->acceptable)
                   ? acceptance->taken
                   : acceptance->left_open;
    if (!named)
        return NULL;
    if (!standing->promoted)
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
    acceptance->clears_doubts = !rounding;
    EACH (Standing, standing, standings) {
        bool is_named = g_hash_table_contains(named, standing->result->lesson_id);
        standing->promoted = is_named && standing->acceptable && !standing->is_baseline;
        GPtrArray *place = place_for(acceptance, standing, is_named, rounding);
        if (place)
            g_ptr_array_add(place, standing);
    }
    standings_sort(acceptance->left_open);
    return acceptance;
}

bool accept_check_run(const Acceptance *acceptance, const char *run, GError **error) {
    EACH (const Standing, standing, acceptance->standings)
        if (!g_str_equal(standing->result->run->id, run))
            return fail_input(
                error,
                "the latest result of %s on %s is from run %s, and not from %s. Import that run if it is newer, or else read a newer report",
                standing->result->lesson, model_label(standing_model(standing)),
                standing->result->run->id, run);
    return true;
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

static GStrv keys_to_clear(const Decision *holding, const GPtrArray *doubts) {
    g_autoptr(GStrvBuilder) keys = g_strv_builder_new();
    if (holding && holding->cleared)
        g_strv_builder_addv(keys, (const char **)holding->cleared);
    for (guint i = 0; doubts && i < doubts->len; i++)
        g_strv_builder_add(keys, ((const Doubt *)doubts->pdata[i])->key);
    g_auto(GStrv) all = g_strv_builder_end(keys);
    return *all ? g_steal_pointer(&all) : NULL;
}

static GStrv describe_changes(const Result *result, bool clears_doubts) {
    GPtrArray *changes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) findings = findings_by_size(result->findings);
    if (result_reason_is_untold(result))
        g_ptr_array_add(changes,
                        g_strdup_printf("%s: %s", status_names[result->status], result->reason));
    EACH (const Finding, finding, findings)
        if (finding->level > LEVEL_NOTE)
            g_ptr_array_add(changes, finding_text(finding));
    for (guint i = 0; clears_doubts && i < result->doubts->len; i++)
        g_ptr_array_add(changes, doubt_text(result->doubts->pdata[i]));
    if (changes->len > MOST_CHANGES) {
        guint more = changes->len - MOST_CHANGES;
        g_ptr_array_set_size(changes, MOST_CHANGES);
        g_ptr_array_add(changes, g_strdup_printf("and %u more", more));
    }
    g_ptr_array_add(changes, NULL);
    return (GStrv)g_ptr_array_free(changes, FALSE);
}

/* `decision` has who, when and why. Where only doubts are cleared, the baseline stays. */
static bool decide(Store *store, const Standing *standing, Decision decision, bool clears_doubts,
                   GError **error) {
    const Result *result = standing->result;
    g_autoptr(Decision) holding = NULL;
    if (!store_holding_decision(store, result->lesson_id, standing_model(standing), &holding,
                                error))
        return false;
    bool stays = holding && standing_is_doubted(standing) && !standing->promoted;
    g_auto(GStrv) cleared = keys_to_clear(holding, clears_doubts ? result->doubts : NULL);
    decision.lesson = result->lesson;
    decision.lesson_id = result->lesson_id;
    decision.model = result->run->environment.model;
    decision.run = stays                 ? holding->run
                   : result->repeats_run ? result->repeats_run
                                         : result->run->id;
    decision.failure = stays ? holding->failure : status_is_failure(result->status);
    decision.settles = standing->obsoletes;
    decision.cleared = cleared;
    g_auto(GStrv) changes = describe_changes(result, clears_doubts);
    decision.changes = changes;
    decision.size = standing->state == STATE_DRIFT ? standing_size(standing) : SIZE_UNKNOWN;
    return store_add_decision(store, &decision, error);
}

bool accept_standings(const Workspace *workspace, const GPtrArray *standings, const char *by,
                      const char *reason, bool clears_doubts, GError **error) {
    EACH (const Standing, standing, standings)
        if (!standing->acceptable && !standing_is_doubted(standing))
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
    EACH (const Standing, standing, standings)
        if (!decide(workspace->store, standing, decision, clears_doubts, error))
            return false;
    return store_commit(workspace->store, error) && checkout_save(workspace->checkout, error);
}
