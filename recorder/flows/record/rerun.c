#include "flows/record/rerun.h"

#include "flows/record/rival.h"
#include "render/progress.h"

Trial *rerun_recipe(Device *device, const char *title, const Recipe *recipe, Rules *rules,
                    Product *product, const Result *pinned_like, GError **error) {
    progress_show("running %s", title);
    g_autoptr(Rules) taken = rules;
    g_auto(Product) built = {0};
    if (!product && !builder_build(&device->builder, recipe, &built, error))
        return NULL;
    g_autoptr(Trial) trial = trial_new(device->run, title, recipe_copy(recipe),
                                       g_steal_pointer(&taken), product ? product : &built);
    if (pinned_like && recipe->python)
        trial_pin_like(trial, pinned_like);
    while (!trial->finished) {
        g_usleep((gulong)trial_wait(trial));
        if (!trial_step(trial, device, error))
            return NULL;
    }
    return g_steal_pointer(&trial);
}

bool rerun_judge(Device *device, Store *store, const Result *before, const Product *rival,
                 Trial *after, GError **error) {
    Result *result = after->result;
    Precedents precedents = {.baseline = (Result *)before, .store = store};
    Program own = trial_program(after);
    g_clear_pointer(&result->duel_key, g_free);
    bool consulted = !rival || !result->samples->len || !before->samples->len ||
                     rival_consult(device, result, &own, &precedents, rival, error);
    if (consulted)
        judge(result, &precedents);
    g_clear_pointer(&precedents.reruns, g_ptr_array_unref);
    return consulted;
}
