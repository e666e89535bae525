#include "flows/record/why.h"

#include "base/each.h"
#include "drift/drift.h"
#include "flows/record/rerun.h"
#include "flows/sources.h"
#include "render/progress.h"

typedef struct {
    Device *device;
    Store *store;
    const Result *baseline, *timing_baseline; /* the second may be NULL */
    Inquiry *inquiry;
    const Lesson *lesson;
} Setup;

static void experiment_free(void *data) {
    g_ptr_array_unref(((Experiment *)data)->findings);
    g_free(data);
}

void inquiry_free(Inquiry *inquiry) {
    g_free(inquiry->baseline_run);
    g_clear_pointer(&inquiry->changes, g_ptr_array_unref);
    g_clear_pointer(&inquiry->sources, source_diff_free);
    g_ptr_array_unref(inquiry->experiments);
    g_free(inquiry);
}

static Trial *measure(Setup *setup, const char *title, const Recipe *recipe, Product *product,
                      GError **error) {
    Rules *rules = lesson_rules_for(setup->lesson, setup->device->run->environment.model);
    return rerun_recipe(setup->device, title, recipe, rules, product, setup->baseline, error);
}

/* Judges `after` against `before`. History can't do more than suspect a time, so with no `rival`
 * to run beside it a suspect time counts as a difference. */
static Experiment *contrast(Setup *setup, const Result *before, const Product *rival, Trial *after,
                            const char *blames, const char *compared, GError **error) {
    Result *result = after->result;
    progress_show("comparing %s", compared);
    if (!rerun_judge(setup->device, setup->store, before, rival, after, error))
        return NULL;
    Experiment *experiment = g_new(Experiment, 1);
    *experiment = (Experiment){blames, compared, findings_new()};
    EACH (const Finding, finding, result->findings) {
        bool suspect = !rival && finding->kind == KIND_TIMING && finding->level == LEVEL_UNSURE;
        if (finding->level != LEVEL_DRIFT && !suspect && !finding->excused)
            continue;
        Finding *copy = finding_copy(finding);
        copy->level = LEVEL_DRIFT;
        g_ptr_array_add(experiment->findings, copy);
    }
    g_ptr_array_add(setup->inquiry->experiments, experiment);
    return experiment;
}

static bool has_change(const Inquiry *inquiry, const char *what) {
    EACH (const Cause, cause, inquiry->changes)
        if (g_str_equal(cause->what, what))
            return true;
    return false;
}

static bool weigh_lesson(Setup *setup, Trial *old, Trial *today, GError **error) {
    bool source = has_change(setup->inquiry, "source"), flags = has_change(setup->inquiry, "flags");
    g_autoptr(Trial) mixed = NULL;
    if (source && flags) {
        g_autoptr(Recipe) recipe = recipe_copy(setup->baseline->recipe);
        g_autoptr(Recipe) current = recipe_copy(today->result->recipe);
        g_ptr_array_unref(recipe->files);
        recipe->files = g_ptr_array_ref(current->files);
        g_free(recipe->identity);
        recipe->identity = g_strconcat(current->identity, " with the old commands", NULL);
        if (!(mixed = measure(setup, "today's sources with the baseline's commands", recipe, NULL,
                              error)))
            return false;
    }
    if (mixed && mixed->product.status == STATUS_BUILT)
        return contrast(setup, old->result, &old->product, mixed, "source",
                        "the baseline's sources and today's, both with the baseline's commands",
                        error) &&
               contrast(setup, mixed->result, &mixed->product, today, "flags",
                        "the baseline's commands and today's, both on today's sources", error);
    if (mixed)
        return contrast(setup, old->result, &old->product, today, "unknown",
                        "the baseline's sources and commands and today's, which don't build apart",
                        error);
    return contrast(setup, old->result, &old->product, today, flags ? "flags" : "source",
                    flags ? "the baseline's commands and today's"
                          : "the baseline's sources and today's",
                    error);
}

static bool only_build_differs(const Experiment *experiment) {
    EACH (const Finding, finding, experiment->findings)
        if (finding->kind != KIND_BUILD)
            return false;
    return true;
}

/* `old` is the baseline's recipe, built today. */
static bool weigh_surroundings(Setup *setup, Trial *old, GError **error) {
    const Result *baseline = setup->baseline;
    if (!g_strcmp0(old->result->build_key, baseline->build_key))
        return contrast(setup, baseline, NULL, old, "machine",
                        "the baseline's record and the same build run here", error);
    if (has_change(setup->inquiry, "package"))
        return contrast(setup, baseline, NULL, old,
                        has_change(setup->inquiry, "driver") ? "unknown" : "package",
                        "the baseline's record and its sources run with today's packages", error);
    if (old->result->recipe->python && !old->result->recipe->build->len)
        return contrast(setup, baseline, NULL, old, "machine",
                        "the baseline's record and its sources run here", error);
    g_auto(Product) kept = {0};
    if (!builder_recall(&setup->device->builder, baseline->build_key, &kept)) {
        Experiment *experiment = contrast(
            setup, baseline, NULL, old, "unknown",
            "the baseline's record and its sources built with today's toolkit; its own build "
            "is not at hand to tell the toolkit from the machine",
            error);
        if (experiment && only_build_differs(experiment) && !has_change(setup->inquiry, "driver"))
            experiment->blames = "toolkit";
        return experiment;
    }
    g_autoptr(Trial) original =
        measure(setup, "the baseline's own build", baseline->recipe, &kept, error);
    if (!original)
        return false;
    original->result->build = baseline->build; /* lent, for the compiler's figures */
    bool done =
        contrast(setup, original->result, &original->product, old, "toolkit",
                 "the baseline's own build and its sources built with today's toolkit", error) &&
        contrast(setup, baseline, NULL, original, "machine",
                 "the baseline's record and its own build run here", error);
    original->result->build = NULL;
    return done;
}

static const char *cause_of_rebuild(const Result *before, const Result *after) {
    g_autoptr(GPtrArray) causes = drift_causes(before, after);
    bool source = false, flags = false;
    EACH (const Cause, cause, causes) {
        source |= g_str_equal(cause->what, "source");
        flags |= g_str_equal(cause->what, "flags");
    }
    return source == flags ? (source ? "unknown" : NULL) : source ? "source" : "flags";
}

/* Since a speed-up, times are held against a build that is not the baseline's. */
static bool weigh_speed_up(Setup *setup, Trial *today, GError **error) {
    const Result *timed = setup->timing_baseline;
    const char *blames = timed && result_is_rebuilt(timed, setup->baseline)
                             ? cause_of_rebuild(timed, today->result)
                             : NULL;
    if (!blames)
        return true;
    g_autoptr(Trial) fast =
        store_load_sources(setup->store, timed->recipe, error)
            ? measure(setup, "the timing baseline's sources", timed->recipe, NULL, error)
            : NULL;
    Experiment *experiment = fast ? contrast(setup, fast->result, &fast->product, today, blames,
                                             "the timing baseline's times and today's", error)
                                  : NULL;
    for (guint i = experiment ? experiment->findings->len : 0; i-- > 0;)
        if (((Finding *)experiment->findings->pdata[i])->kind != KIND_TIMING)
            g_ptr_array_remove_index(experiment->findings, i);
    return experiment;
}

static bool run_experiments(Setup *setup, GError **error) {
    g_autoptr(Recipe) recipe =
        lesson_recipe_for(setup->lesson, setup->device->run->environment.model);
    g_autoptr(Trial) today = measure(setup, "today's sources", recipe, NULL, error);
    if (!today)
        return false;
    setup->inquiry->changes = drift_causes(setup->baseline, today->result);
    if (!has_change(setup->inquiry, "source") && !has_change(setup->inquiry, "flags"))
        return weigh_surroundings(setup, today, error) && weigh_speed_up(setup, today, error);
    g_autoptr(Trial) old =
        measure(setup, "the baseline's sources", setup->baseline->recipe, NULL, error);
    return old && weigh_lesson(setup, old, today, error) && weigh_surroundings(setup, old, error) &&
           weigh_speed_up(setup, today, error);
}

Inquiry *why_inquire(Device *device, Store *store, const Lesson *lesson, GError **error) {
    Run *run = device->run;
    const char *model = run->environment.model;
    g_autoptr(Result) baseline = NULL;
    g_autofree char *id = store_lesson_id(store, lesson->name, error);
    if (!id || !baseline_load(store, id, model, &baseline, error))
        return NULL;
    if (!baseline || !baseline->recipe || !lesson->recipe) {
        if (lesson->recipe)
            fail_input(error, "%s has no baseline on %s to compare with", lesson->name,
                       model_label(model));
        else
            fail_input(error, "%s can't be built: %s", lesson->name, lesson->problem);
        return NULL;
    }
    g_autoptr(Decision) retiming = NULL;
    g_autoptr(Result) timed = NULL;
    if (!store_retiming(store, id, model, G_MAXINT64, &retiming, error) ||
        (retiming && !(timed = store_get_result(store, retiming->run, id, error))))
        return NULL;
    g_autoptr(Inquiry) inquiry = g_new0(Inquiry, 1);
    inquiry->baseline_run = g_strdup(baseline->run->id);
    inquiry->experiments = g_ptr_array_new_with_free_func(experiment_free);
    inquiry->sources = sources_compare(store, NULL, baseline->recipe, lesson->recipe, false);
    Setup setup = {.device = device,
                   .store = store,
                   .baseline = baseline,
                   .timing_baseline = timed,
                   .inquiry = inquiry,
                   .lesson = lesson};
    bool done =
        store_load_sources(store, baseline->recipe, error) && run_experiments(&setup, error);
    progress_clear();
    return done ? g_steal_pointer(&inquiry) : NULL;
}
