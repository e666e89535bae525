#include "flows/record/trial.h"

#include "assess/assess.h"
#include "base/each.h"
#include "drift/drift.h"
#include "execute/diagnosis.h"
#include "flows/record/duel_copies.h"

enum { FULL_ROUNDS = 4, DUEL_PAIRS = 10 };
enum { DUEL_OUTPUT_BYTES = 24 << 20, CUT_OUTPUT_BYTES = 256 << 10 };
enum { COARSE_CLOCK_LAG_US = 20 * 1000 }; /* time() is a tick behind the fine clock */

Trial *trial_new(Run *run, const char *lesson, Recipe *recipe, Rules *rules, Product *product) {
    Trial *trial = g_new0(Trial, 1);
    Result *result = trial->result = result_new(run, lesson);
    trial->product = *product;
    *product = (Product){0};
    rules_free(result->rules);
    result->rules = rules;
    result->recipe = recipe;
    result->build_key = g_strdup(trial->product.key);
    result->build = g_steal_pointer(&trial->product.build);
    return trial;
}

void trial_free(Trial *trial) {
    g_clear_pointer(&trial->result, result_free);
    precedents_clear(&trial->precedents);
    g_clear_pointer(&trial->inspected, recipe_free);
    product_clear(&trial->product);
    g_free(trial);
}

/* Whether there are two builds that a duel could run. */
static bool has_rival(const Trial *trial) {
    const Result *baseline = trial->precedents.baseline, *result = trial->result;
    return baseline && baseline->build_key && result->build_key &&
           result_is_rebuilt(result, baseline);
}

bool trial_load_precedent(Trial *trial, const Device *device, Store *store, GError **error) {
    const Result *result = trial->result;
    Precedents *precedents = &trial->precedents;
    if (!baseline_load(store, result->lesson_id, result->run->environment.model,
                       &precedents->baseline, error))
        return false;
    if (has_rival(trial))
        builder_recall(&device->builder, precedents->baseline->build_key, NULL);
    return precedents_load(store, result, precedents, error);
}

void trial_end(Trial *trial, Status status, char *reason) {
    result_halt(trial->result, status, reason);
    trial->finished = true;
    judge(trial->result, &trial->precedents);
}

/* A run that had to be stopped is not repeated. Where only a traced one was, the plain runs go on:
 * their output is compared, so a baseline must learn what varies in it. */
static bool was_stopped(const Result *result, bool counting_traced) {
    EACH (const Sample, sample, result->samples)
        if ((counting_traced || !sample->trace) && sample->outcome.ending != ENDING_EXITED &&
            sample->outcome.ending != ENDING_SIGNALED)
            return true;
    return false;
}

static bool wants_round(const Trial *trial) {
    const Result *result = trial->result;
    if (!trial->rounds)
        return true;
    const Result *previous = trial->precedents.previous;
    bool new_build = has_rival(trial) && (!previous || result_is_rebuilt(result, previous));
    /* A skip is repeated only to confirm that it is drift. */
    bool settled_skip = result->status == STATUS_SKIPPED && result->verdict != VERDICT_DRIFT;
    return trial->rounds < FULL_ROUNDS && !was_stopped(result, false) && !settled_skip &&
           (result->verdict != VERDICT_SAME || new_build);
}

static gint64 coarse_time(void) {
    return g_get_real_time() - COARSE_CLOCK_LAG_US;
}

gint64 trial_wait(const Trial *trial) {
    gint64 now = coarse_time();
    if (!trial->rounds || now / G_USEC_PER_SEC != trial->last_second || !wants_round(trial) ||
        g_getenv("GPUREC_REPEAT_AT_ONCE"))
        return 0;
    return G_USEC_PER_SEC - now % G_USEC_PER_SEC;
}

static Program program_of(const Trial *trial) {
    return (Program){trial->result->recipe, &trial->product, trial->result->rules};
}

static void add_sample(GPtrArray *samples, Sample *sample) {
    EACH (const Sample, earlier, samples) {
        if (g_bytes_equal(earlier->outcome.output, sample->outcome.output)) {
            g_bytes_unref(sample->outcome.output);
            sample->outcome.output = g_bytes_ref(earlier->outcome.output);
            break;
        }
    }
    g_ptr_array_add(samples, sample);
}

static bool run_round(Trial *trial, Device *device, GError **error) {
    Result *result = trial->result;
    Program program = program_of(trial);
    result->single_queue = runner_uses_single_queue(&device->runner, result->recipe);
    for (int traced = 0;
         traced <= !device->machine->options.no_trace && !was_stopped(result, traced); traced++) {
        /* A seed is taken near the start; the plain run's is the one that must differ. */
        Sample *sample = device_sample(device, &program, traced, error);
        if (!sample)
            return false;
        add_sample(result->samples, sample);
        if (!traced)
            trial->last_second = coarse_time() / G_USEC_PER_SEC;
    }
    trial->rounds++;
    return true;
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

/* A duel has up to forty runs, so past a budget it keeps only the start of each new output. */
static void add_duel_sample(Result *result, GPtrArray *side, Sample *sample) {
    add_sample(side, sample);
    duel_limit_copies(result, sample);
    g_autoptr(GHashTable) outputs = g_hash_table_new(NULL, NULL);
    gsize kept = 0;
    for (int own = 0; own < 2; own++)
        EACH (const Sample, each, (own ? result->duel_new : result->duel_old))
            if (g_hash_table_add(outputs, each->outcome.output))
                kept += g_bytes_get_size(each->outcome.output);
    if (kept <= DUEL_OUTPUT_BYTES || g_bytes_get_size(sample->outcome.output) <= CUT_OUTPUT_BYTES)
        return;
    GString *start = g_string_new_len(outcome_text(&sample->outcome), CUT_OUTPUT_BYTES);
    g_bytes_unref(sample->outcome.output);
    sample->outcome.output = g_string_free_to_bytes(start);
    sample->output_cut = true;
}

/* In the order old, new, new, old, so that a card that warms up favours neither. */
static bool run_pairs(Trial *trial, Device *device, const Program *rival, bool traced,
                      GError **error) {
    Result *result = trial->result;
    Program own = program_of(trial);
    for (int turn = 0; turn < 2 * DUEL_PAIRS; turn++) {
        bool is_own = turn % 4 == 1 || turn % 4 == 2;
        Sample *sample = device_sample(device, is_own ? &own : rival, traced, error);
        if (!sample)
            return false;
        bool passed = sample->status == STATUS_PASSED;
        if (is_own && !passed)
            add_sample(result->samples, sample);
        else
            add_duel_sample(result, is_own ? result->duel_new : result->duel_old, sample);
        if (!passed)
            break;
    }
    return true;
}

bool trial_duel(Trial *trial, Device *device, const Result *against, const Product *rival,
                GError **error) {
    Result *result = trial->result;
    DuelNeed need = drift_duel_need(result, against);
    Program program = {against->recipe, rival, against->rules};
    g_ptr_array_set_size(result->duel_old, 0);
    g_ptr_array_set_size(result->duel_new, 0);
    g_free(result->duel_key);
    result->duel_key = need.traced || need.plain ? g_strdup(against->build_key) : NULL;
    return (!need.traced || run_pairs(trial, device, &program, true, error)) &&
           (!need.plain || run_pairs(trial, device, &program, false, error));
}

/* Whether an earlier duel has enough undisturbed runs of each kind that is needed now. */
static bool is_settled(const Result *duel, DuelNeed need) {
    int plain = 0, traced = 0;
    if (duel)
        EACH (const Sample, sample, duel->duel_new)
            *(sample->trace ? &traced : &plain) += !sample_is_disturbed(sample);
    return (!need.traced || traced >= LEAST_DUEL_VALUES) &&
           (!need.plain || plain >= LEAST_DUEL_VALUES);
}

static bool duel_baseline(Trial *trial, Device *device, Store *store, GError **error) {
    trial->dueled = true;
    if (!has_rival(trial) || is_settled(trial->precedents.duel,
                                        drift_duel_need(trial->result, trial->precedents.baseline)))
        return true;
    g_auto(Product) rival = {0};
    return revive_build(device, store, trial->precedents.baseline, trial->result->run, &rival,
                        error) &&
           (!rival.key || trial_duel(trial, device, trial->precedents.baseline, &rival, error));
}

static char *build_failure_reason(const Trial *trial) {
    if (trial->product.reason)
        return g_strdup(trial->product.reason);
    g_autoptr(Diagnosis) diagnosis = diagnose_build(trial->result->build->log);
    return g_strdup(diagnosis->cause);
}

bool trial_step(Trial *trial, Device *device, Store *store, GError **error) {
    Result *result = trial->result;
    Status built = trial->product.status;
    if (built != STATUS_BUILT || device->machine->kind == RUN_BUILD) {
        trial_end(trial, built, built == STATUS_BUILT ? NULL : build_failure_reason(trial));
        return true;
    }
    guint samples = result->samples->len + result->duel_old->len;
    if (wants_round(trial)) {
        if (!run_round(trial, device, error))
            return false;
    } else if (!trial->dueled) {
        bool inspects =
            trial->inspected && !was_stopped(result, true) && result->status != STATUS_SKIPPED;
        if (!duel_baseline(trial, device, store, error) ||
            (inspects &&
             !device_inspect(device, trial->inspected, result->rules, result->inspections, error)))
            return false;
    }
    if (samples != result->samples->len + result->duel_old->len || result->inspections->len) {
        assess_result(result);
        /* Drift gets all its rounds whatever they show, and a large output is costly to judge. */
        if (result->verdict != VERDICT_DRIFT || !wants_round(trial))
            judge(trial->result, &trial->precedents);
    }
    trial->finished = trial->dueled && !wants_round(trial);
    if (trial->finished)
        drift_summarize_times(result);
    return true;
}
