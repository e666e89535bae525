#include "flows/record/peers.h"

#include "base/each.h"
#include "flows/record/rerun.h"
#include "flows/values/measure.h"
#include "render/findings.h"

#include <string.h>

/* Owns its fields. */
typedef struct {
    Agreement agreement;
    GPtrArray *findings; /* Finding: those that count, the largest first */
    bool rounded;
} Contrast;

static void contrast_clear(Contrast *contrast) {
    g_clear_pointer(&contrast->findings, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Contrast, contrast_clear)

static Agreement agreement_of(const Finding *finding) {
    if (finding->level == LEVEL_NOTE || finding->kind == KIND_TIMING ||
        finding->kind == KIND_BUILD || finding->kind == KIND_LAUNCH)
        return AGREEMENT_NONE;
    if (finding->size == SIZE_ROUNDING)
        return AGREEMENT_AGREES;
    bool unmeasured = (finding->kind == KIND_RESULT || finding->kind == KIND_FILE) &&
                      finding->size == SIZE_UNKNOWN;
    return finding->level == LEVEL_UNSURE || unmeasured ? AGREEMENT_UNKNOWN : AGREEMENT_DIFFERS;
}

static GStrv ignoring_names(const Result *result, const Result *peer) {
    g_autoptr(GStrvBuilder) patterns = g_strv_builder_new();
    if (result->rules->ignore)
        g_strv_builder_addv(patterns, (const char **)result->rules->ignore);
    g_autofree char *own = g_regex_escape_string(model_label(result->run->environment.model), -1);
    g_autofree char *other = g_regex_escape_string(model_label(peer->run->environment.model), -1);
    g_autofree char *names = g_strconcat(own, "|", other, NULL);
    g_strv_builder_add(patterns, names);
    return g_strv_builder_end(patterns);
}

/* With `same_build`, what reads like a time or a reading of the machine may differ, as on a quiet
 * night. */
static Contrast contrast(Store *store, Result *result, const Result *peer, bool same_build) {
    g_autoptr(GPtrArray) none = g_ptr_array_new(), findings = findings_new(), doubts = doubts_new();
    g_auto(GStrv) ignore = ignoring_names(result, peer);
    measure_changes(store, result, peer, none);
    Rules rules = *result->rules;
    rules.ignore = ignore;
    Result view = *result;
    view.rules = &rules;
    view.findings = findings;
    view.doubts = doubts;
    view.build_key = same_build ? peer->build_key : result->build_key;
    view.baseline_run = view.timing_run = NULL;
    drift_judge(&view, &(Precedent){.baseline = peer});
    g_free(view.baseline_run);

    Contrast found = {AGREEMENT_AGREES, findings_new(), false};
    g_autoptr(GPtrArray) sorted = findings_by_size(findings);
    EACH (const Finding, finding, sorted) {
        Agreement own = agreement_of(finding);
        found.rounded |= own == AGREEMENT_AGREES;
        if (own == AGREEMENT_DIFFERS || own == AGREEMENT_UNKNOWN)
            g_ptr_array_add(found.findings, finding_copy(finding));
        if (own == AGREEMENT_DIFFERS ||
            (own == AGREEMENT_UNKNOWN && found.agreement == AGREEMENT_AGREES))
            found.agreement = own;
    }
    return found;
}

static bool asks_about_the_device(const Recipe *recipe) {
    static const char *const calls[] = {
        "cudaGetDeviceProperties", "cudaDeviceGetAttribute", "cudaMemGetInfo",
        "cudaOccupancy",           "cudaFuncGetAttributes",  "cudaDriverGetVersion",
        "cudaRuntimeGetVersion",   "cudaGetDeviceCount",     "cuDeviceGet",
        "get_device_properties"};
    g_autofree char *own = g_strconcat(recipe->folder, "/", NULL);
    EACH (const SourceFile, file, recipe->files) {
        gsize size = 0;
        const char *text = g_bytes_get_data(file->content, &size);
        for (size_t i = 0; size && i < G_N_ELEMENTS(calls); i++)
            if ((g_str_has_prefix(file->path, own) || g_str_equal(own, "./")) &&
                memmem(text, size, calls[i], strlen(calls[i])))
                return true;
    }
    return false;
}

/* Why the recorded sources may rightly give something else here, or NULL. */
static const char *excuse_for(const Result *result, const Result *peer) {
    if (asks_about_the_device(result->recipe))
        return "it asks about the device";
    if (result_is_emulated(result) || result_is_emulated(peer))
        return "the host back end is no GPU";
    return result_has_other_packages(result, peer) ? "its packages have other versions" : NULL;
}

/* Whether an edited lesson does here just what the peer's sources do here. */
static bool is_like_unedited(Device *device, Store *store, const Lesson *lesson, Result *result,
                             const Result *peer, bool *like, GError **error) {
    if (!store_load_sources(store, peer->recipe, NULL))
        return true;
    g_autoptr(Trial) control =
        rerun_recipe(device, "the recorded sources", peer->recipe,
                     lesson_rules_for(lesson, device->run->environment.model), NULL, peer, error);
    if (!control)
        return false;
    g_auto(Contrast) here = contrast(store, result, control->result, false);
    *like = here.agreement == AGREEMENT_AGREES;
    return true;
}

/* Why the two can't be compared at all, or NULL. The caller frees it. */
static char *obstacle_between(const Result *result, const Result *peer) {
    if (!result->samples->len || result->status == STATUS_SKIPPED)
        return g_strdup("it did not run here");
    if (!peer->samples->len || peer->status == STATUS_SKIPPED)
        return g_strdup("it did not run there");
    g_autofree char *here = recipe_run_text(result->recipe), *there = recipe_run_text(peer->recipe);
    return g_str_equal(here, there)
               ? NULL
               : g_strdup_printf("it runs as `%s` here, and as `%s` there", here, there);
}

/* Sets `*found`, and `*remark` where there is more to say. */
static bool compare_with(Device *device, Store *store, const Lesson *lesson, Result *result,
                         const Result *peer, Contrast *found, char **remark, GError **error) {
    found->agreement = AGREEMENT_UNKNOWN;
    if ((*remark = obstacle_between(result, peer)))
        return true;
    bool unedited = recipes_have_same_files(result->recipe, peer->recipe);
    *found = contrast(store, result, peer, unedited);
    if (found->agreement != AGREEMENT_AGREES && !unedited) {
        if (!is_like_unedited(device, store, lesson, result, peer, &unedited, error))
            return false;
        if (unedited) {
            contrast_clear(found);
            *found = contrast(store, result, peer, true);
        }
    }
    const char *excuse =
        unedited && result->status == STATUS_PASSED ? excuse_for(result, peer) : NULL;
    g_autofree char *first = found->findings->len ? finding_text(found->findings->pdata[0]) : NULL;
    if (found->agreement == AGREEMENT_DIFFERS && excuse) {
        found->agreement = AGREEMENT_UNKNOWN;
        *remark = g_strdup_printf("%s, and the recorded sources give other results here; %s",
                                  excuse, first);
    } else if (found->agreement == AGREEMENT_UNKNOWN) {
        *remark = g_steal_pointer(&first);
    } else if (found->agreement == AGREEMENT_AGREES) {
        bool untraced = result_has_complete_trace(peer) && !result_has_complete_trace(result);
        *remark = g_strdup(untraced         ? "in its output; its results were not traced"
                           : found->rounded ? "within rounding"
                                            : NULL);
    }
    return true;
}

static void settle(Result *result, Contrast *found) {
    result->agreement = found->agreement;
    if (found->agreement == AGREEMENT_AGREES) {
        result->verdict = VERDICT_SAME;
        result->known = status_is_failure(result->status);
    } else if (found->agreement == AGREEMENT_DIFFERS) {
        result->verdict = VERDICT_DRIFT;
        g_ptr_array_extend_and_steal(result->findings, g_steal_pointer(&found->findings));
    }
}

/* The host's baselines count only where no GPU has one. */
static GPtrArray *peers_of(const GPtrArray *cells, const Result *result) {
    GPtrArray *peers = g_ptr_array_new();
    for (RunKind kind = RUN_GPU; kind <= RUN_HOST && !peers->len; kind++)
        EACH (Cell, cell, cells)
            if (cell->kind == kind && cell->baseline_run &&
                g_str_equal(cell->lesson_id, result->lesson_id))
                g_ptr_array_add(peers, cell);
    return peers;
}

/* To agree with one model is enough, since models may differ among themselves. */
bool peers_compare(Device *device, Store *store, const GPtrArray *cells, const Lesson *lesson,
                   Trial *trial, GError **error) {
    Result *result = trial->result;
    g_autoptr(GPtrArray) peers = peers_of(cells, result);
    g_auto(Contrast) best = {0};
    for (guint i = 0; i < peers->len && best.agreement != AGREEMENT_AGREES; i++) {
        const Cell *cell = peers->pdata[i];
        g_autoptr(Result) peer = NULL;
        g_auto(Contrast) found = {0};
        g_autofree char *remark = NULL;
        if (!baseline_load(store, cell->lesson_id, cell->model, &peer, error) ||
            !compare_with(device, store, lesson, result, peer, &found, &remark, error))
            return false;
        if (best.agreement && found.agreement >= best.agreement)
            continue;
        contrast_clear(&best);
        best = found;
        found.findings = NULL;
        g_free(result->peer_model);
        g_free(result->peer_remark);
        result->peer_model = g_strdup(cell->model);
        result->peer_remark = g_steal_pointer(&remark);
    }
    settle(result, &best);
    return true;
}
