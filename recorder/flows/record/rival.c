#include "flows/record/rival.h"

#include "flows/checkout/stand_in.h"
#include "flows/record/duel.h"
#include "flows/record/origins.h"

bool rival_exists(const Result *result, const Result *baseline) {
    return baseline && baseline->build_key && result->build_key &&
           result_is_rebuilt(result, baseline);
}

/* Old packages are gone. */
static bool can_run_again(const Device *device, const Result *baseline, const Result *tonight) {
    return !result_has_other_packages(tonight, baseline) &&
           (!baseline->recipe->python || device->python);
}

/* `product` stays empty where the toolkit is no longer the baseline's, or the build fails. */
static bool build_again(const Device *device, Recipe *recipe, const Result *baseline,
                        const Result *tonight, Product *product, GError **error) {
    const Environment *then = &baseline->run->environment, *now = &tonight->run->environment;
    if (recipe->build->len &&
        (g_strcmp0(then->toolkit, now->toolkit) || !json_equal(then->variables, now->variables)))
        return true;
    if (!builder_build(&device->builder, recipe, product, error))
        return false;
    if (product->status != STATUS_BUILT)
        product_clear(product);
    return true;
}

/* The baseline's own build: from the cache, or else from its stored sources. `product` stays empty
 * where it can't be had. */
static bool revive_build(const Device *device, Store *store, const Result *baseline,
                         const Result *tonight, Product *product, GError **error) {
    return !can_run_again(device, baseline, tonight) ||
           !store_load_sources(store, baseline->recipe, NULL) ||
           builder_recall(&device->builder, baseline->build_key, product) ||
           build_again(device, baseline->recipe, baseline, tonight, product, error);
}

static bool rerun(Device *device, const Program *rival, Precedents *precedents, GError **error) {
    Sample *sample = device_sample(device, rival, (RunMode){.traced = true}, error);
    if (!sample)
        return false;
    if (!precedents->reruns)
        precedents->reruns = samples_new();
    g_ptr_array_add(precedents->reruns, sample);
    return true;
}

static bool lacks_origins(Result *result, const Precedents *precedents) {
    return origins_are_due(result) && !origins_recall(result, precedents->previous);
}

static Program program_of(const Result *result, const Product *product) {
    return (Program){result->recipe, product, result->rules, result->unpinned};
}

static bool settle_times(Device *device, Result *result, const Program *own, Precedents *precedents,
                         const Product *built, GError **error) {
    Precedent view = precedents_view(precedents);
    const Result *timed = drift_timing_baseline(&view);
    if (!drift_duel_is_due(result, timed, precedents->duel))
        return true;
    g_auto(Product) revived = {0};
    g_autoptr(Recipe) stand_in =
        !built && can_run_again(device, timed, result) &&
                !store_load_sources(precedents->store, timed->recipe, NULL)
            ? stand_in_find(precedents->checkout, precedents->baseline, timed)
            : NULL;
    if (stand_in
            ? !build_again(device, stand_in, timed, result, &revived, error)
            : !built && !revive_build(device, precedents->store, timed, result, &revived, error))
        return false;
    Program rival = program_of(timed, built ? built : &revived);
    if (stand_in) {
        product_settle_run(&revived, stand_in);
        rival.recipe = stand_in;
    }
    return !rival.product->key || duel_run(device, result, own, timed, &rival, error);
}

static bool explain_values(Device *device, Result *result, const Program *own,
                           Precedents *precedents, const Product *built, GError **error) {
    const Result *baseline = precedents->baseline;
    bool reruns = !device->machine->options.no_trace && !judge_measure(result, precedents);
    if (!reruns && !lacks_origins(result, precedents))
        return true;
    g_auto(Product) revived = {0};
    if (!built && !revive_build(device, precedents->store, baseline, result, &revived, error))
        return false;
    Program rival = program_of(baseline, built ? built : &revived);
    if (!rival.product->key)
        return true;
    if (reruns) {
        if (!rerun(device, &rival, precedents, error))
            return false;
        judge_provisionally(result, precedents);
    }
    return !lacks_origins(result, precedents) ||
           origins_find(device, result, own, baseline, &rival, error);
}

bool rival_consult(Device *device, Result *result, const Program *own, Precedents *precedents,
                   const Product *built, GError **error) {
    if (!settle_times(device, result, own, precedents, built, error))
        return false;
    judge_provisionally(result, precedents);
    if ((built || rival_exists(result, precedents->baseline)) &&
        !explain_values(device, result, own, precedents, built, error))
        return false;
    if (origins_are_due(result))
        judge_provisionally(result, precedents);
    return true;
}
