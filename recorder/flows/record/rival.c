#include "flows/record/rival.h"

#include "flows/record/duel.h"
#include "flows/record/origins.h"

bool rival_exists(const Result *result, const Result *baseline) {
    return baseline && baseline->build_key && result->build_key &&
           result_is_rebuilt(result, baseline);
}

/* The baseline's own build: from the cache, or else from its stored sources where the toolkit is
 * still the same. `product` stays empty where it can't be had. */
static bool revive_build(const Device *device, Store *store, const Result *baseline,
                         const Run *tonight, Product *product, GError **error) {
    const Environment *then = &baseline->run->environment, *now = &tonight->environment;
    if (!store_load_sources(store, baseline->recipe, error))
        return false;
    if (builder_recall(&device->builder, baseline->build_key, product))
        return true;
    if (baseline->recipe->build->len &&
        (g_strcmp0(then->toolkit, now->toolkit) || !json_equal(then->variables, now->variables)))
        return true;
    if (!builder_build(&device->builder, baseline->recipe, product, error))
        return false;
    if (product->status != STATUS_BUILT)
        product_clear(product);
    return true;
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

bool rival_consult(Device *device, Result *result, const Program *own, Precedents *precedents,
                   const Product *built, GError **error) {
    const Result *baseline = precedents->baseline;
    bool duels = duel_is_due(result, baseline, precedents->duel);
    bool traces = !device->machine->options.no_trace;
    bool reruns = traces && !judge_measure(result, precedents);
    judge(result, precedents);
    g_auto(Product) revived = {0};
    if (!built && (duels || reruns || lacks_origins(result, precedents)) &&
        !revive_build(device, precedents->store, baseline, result->run, &revived, error))
        return false;
    Program rival = {baseline->recipe, built ? built : &revived, baseline->rules,
                     baseline->unpinned};
    if (rival.product->key) {
        if ((duels && !duel_run(device, result, own, baseline, &rival, error)) ||
            (reruns && !judge_measure(result, precedents) &&
             !rerun(device, &rival, precedents, error)))
            return false;
        if (duels || reruns)
            judge(result, precedents);
        if (lacks_origins(result, precedents) &&
            !origins_find(device, result, own, baseline, &rival, error))
            return false;
    }
    if (origins_are_due(result))
        judge(result, precedents);
    return true;
}
