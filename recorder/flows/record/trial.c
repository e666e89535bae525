#include "flows/record/trial.h"

#include "assess/assess.h"
#include "base/each.h"
#include "base/text.h"
#include "drift/drift.h"
#include "drift/values/wobble.h"
#include "execute/diagnosis.h"
#include "flows/doubts.h"
#include "flows/record/origins.h"
#include "flows/record/python_needs.h"
#include "flows/record/rival.h"
#include "flows/values/exhibits.h"
#include "flows/values/keep.h"
#include "flows/values/measure.h"

#include <string.h>

enum {
    FULL_ROUNDS = 4,
    PYTHON_ROUNDS = 2,
    SECOND_NS = 1000 * 1000 * 1000,
    SLOW_RUN_NS = 250 * 1000 * 1000
};
enum { COARSE_CLOCK_LAG_US = 20 * 1000 }; /* time() is a tick behind the fine clock */

Trial *trial_new(Run *run, const char *lesson, Recipe *recipe, Rules *rules, Product *product) {
    Trial *trial = g_new0(Trial, 1);
    Result *result = trial->result = result_new(run, lesson);
    trial->product = *product;
    *product = (Product){0};
    rules_free(result->rules);
    result->rules = rules;
    result->recipe = recipe;
    if (recipe)
        product_settle_run(&trial->product, recipe);
    result->build_key = g_strdup(trial->product.key);
    result->packages = g_strdupv(trial->product.inventory.versions);
    result->build = g_steal_pointer(&trial->product.build);
    trial->shared.samples = samples_new();
    return trial;
}

void trial_free(Trial *trial) {
    g_strfreev(trial->wrong_in_company);
    g_clear_pointer(&trial->result, result_free);
    precedents_clear(&trial->precedents);
    sanitizing_clear(&trial->sanitizing);
    product_clear(&trial->product);
    g_clear_pointer(&trial->repeats, result_free);
    g_ptr_array_unref(trial->shared.samples);
    g_free(trial);
}

/* A failure that only the tracer sees is in no plain run. */
static bool fails_in_every_round(const Result *result) {
    guint plain = 0, traced = 0;
    EACH (const Sample, sample, result->samples)
        *(sample->trace ? &traced : &plain) += status_is_failure(sample->status);
    return MAX(plain, traced) >= (result->recipe->python ? PYTHON_ROUNDS : FULL_ROUNDS);
}

static bool load_repeats(Trial *trial, Store *store, GError **error) {
    const Result *previous = trial->precedents.previous, *result = trial->result;
    if (!previous || !status_is_failure(previous->status) || previous->known ||
        !previous->samples->len || result_is_rebuilt(result, previous) ||
        store_is_retracted(store, previous->repeats_run))
        return true;
    g_autoptr(Result) repeats = NULL;
    if (!store_result(store, previous->repeats_run ? previous->repeats_run : previous->run->id,
                      result->lesson_id, &repeats, error) ||
        (repeats && !judge_reopen(store, repeats, error)))
        return false;
    if (repeats && repeats->edition && fails_in_every_round(repeats))
        trial->repeats = g_steal_pointer(&repeats);
    return true;
}

void trial_pin_like(Trial *trial, const Result *baseline) {
    const Recipe *recipe = trial->result->recipe;
    bool predates = recipe && recipe->python && baseline->recipe && !baseline->recipe->python &&
                    !baseline->recipe->cuda;
    trial->result->unpinned =
        g_strdup(predates ? "its baseline's were not; accept a night with --repeat to pin them"
                          : baseline->unpinned);
}

bool trial_load_precedent(Trial *trial, const Device *device, Store *store, GError **error) {
    const Result *result = trial->result;
    Precedents *precedents = &trial->precedents;
    trial->all_rounds = device->machine->options.repeat;
    if (!baseline_load(store, result->lesson_id, result->run->environment.model,
                       &precedents->baseline, error))
        return false;
    if (rival_exists(result, precedents->baseline))
        builder_recall(&device->builder, precedents->baseline->build_key, NULL);
    if (precedents->baseline && !trial->all_rounds)
        trial_pin_like(trial, precedents->baseline);
    if (!result->unpinned && inventory_is_of_old_python(&trial->product.inventory))
        trial->result->unpinned = g_strdup("that, and reading arrays, needs Python 3.10 or later");
    if (!precedents_load(store, result, precedents, error))
        return false;
    if (rival_exists(result, precedents->timing_baseline))
        builder_recall(&device->builder, precedents->timing_baseline->build_key, NULL);
    return trial->all_rounds || load_repeats(trial, store, error);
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

static bool has_rival(const Trial *trial) {
    return rival_exists(trial->result, trial->precedents.baseline) ||
           rival_exists(trial->result, trial->precedents.timing_baseline);
}

static bool is_new_build(const Trial *trial) {
    const Result *previous = trial->precedents.previous;
    return has_rival(trial) && (!previous || result_is_rebuilt(trial->result, previous));
}

/* Whether it has the status of the first run of its kind, plain or traced, in `like`. */
static bool ends_like(const Sample *sample, const Result *like) {
    EACH (const Sample, other, like->samples)
        if (!other->trace == !sample->trace)
            return other->status == sample->status;
    return false;
}

static bool all_end_like(const Result *result, const Result *like) {
    EACH (const Sample, sample, result->samples)
        if (!ends_like(sample, like))
            return false;
    return true;
}

static bool has_no_findings(const Result *result) {
    return result->verdict == VERDICT_SAME || result->verdict == VERDICT_NEW;
}

/* Python takes seconds to start. Two rounds that agree will do, unless something has changed that
 * no edit explains. */
static bool has_seen_enough(const Trial *trial) {
    const Result *result = trial->result;
    return result->recipe->python && trial->rounds >= PYTHON_ROUNDS &&
           all_end_like(result, result) && (has_no_findings(result) || has_rival(trial)) &&
           (result->status != STATUS_PASSED ||
            (!results_vary(result) && drift_output_is_steady(result)));
}

static bool wants_round(const Trial *trial) {
    const Result *result = trial->result;
    if (!trial->rounds)
        return true;
    /* A skip is repeated only to confirm that it is drift. */
    bool settled_skip = result->status == STATUS_SKIPPED && result->verdict != VERDICT_DRIFT;
    return trial->rounds < FULL_ROUNDS && !was_stopped(result, false) && !settled_skip &&
           !result->repeats_run &&
           (result->verdict != VERDICT_SAME || trial->all_rounds || is_new_build(trial)) &&
           !has_seen_enough(trial);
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

Program trial_program(const Trial *trial) {
    const Result *result = trial->result;
    return (Program){result->recipe, &trial->product, result->rules, result->unpinned};
}

/* A made-up clock can break a healthy program, such as one that checks its own speed. That is so
 * where it fails twice with its seeds pinned, and passes without. Takes `pinned`. */
static Sample *try_unpinned(Trial *trial, Device *device, Sample *pinned, GError **error) {
    g_autoptr(Sample) first = pinned;
    Program program = trial_program(trial);
    RunMode mode = {.traced = true};
    if (first->status != STATUS_TIMEOUT) {
        g_autoptr(Sample) second = device_sample(device, &program, mode, error);
        if (!second || second->status == STATUS_PASSED)
            return second ? g_steal_pointer(&first) : NULL;
    }
    program.unpinned = true;
    g_autoptr(Sample) unpinned = device_sample(device, &program, mode, error);
    if (!unpinned || unpinned->status != STATUS_PASSED)
        return unpinned ? g_steal_pointer(&first) : NULL;
    g_autofree char *reason = g_strdup_printf("pinned runs don't pass (%s)", first->reason);
    trial->result->unpinned = text_line(reason);
    return g_steal_pointer(&unpinned);
}

static bool run_traced(Trial *trial, Device *device, GError **error) {
    Result *result = trial->result;
    const Result *baseline = trial->precedents.baseline;
    Program program = trial_program(trial);
    Sample *sample = device_sample(device, &program, (RunMode){.traced = true}, error);
    /* A failed CUDA call is no fault of the clock: the plain run just could not show it. */
    if (sample && sample->pinned && sample->status != STATUS_PASSED && !trial->rounds &&
        !sample->trace->errors->len && result_shown_sample(result)->status == STATUS_PASSED &&
        !(baseline && result_is_pinned(baseline)))
        sample = try_unpinned(trial, device, sample, error);
    if (sample)
        samples_add(result->samples, sample);
    return sample;
}

static bool run_plain(Trial *trial, Device *device, GError **error) {
    Program program = trial_program(trial);
    trial->result->single_queue = runner_uses_single_queue(&device->runner, program.recipe);
    bool cold =
        program.recipe->python && !python_cache_is_warm(device->python, program.product->key);
    Sample *sample = device_sample(device, &program, (RunMode){.repeat = trial->rounds}, error);
    /* That run's output and times may be a compiler's. */
    if (sample && cold && sample->status == STATUS_PASSED &&
        python_cache_is_warm(device->python, program.product->key)) {
        sample_free(sample);
        sample = device_sample(device, &program, (RunMode){.repeat = trial->rounds}, error);
    }
    if (!sample)
        return false;
    char *need = trial->rounds ? NULL : python_unmet_need(&program, sample, !device->runner.card);
    if (need) {
        sample_free(sample);
        trial_end(trial, STATUS_SKIPPED, need);
        return true;
    }
    samples_add(trial->result->samples, sample);
    bool starts_slowly = program.recipe->python && sample->outcome.wall_ns > SECOND_NS;
    trial->last_second = starts_slowly || runner_moves_clock(&device->runner, &program)
                             ? 0
                             : coarse_time() / G_USEC_PER_SEC;
    return true;
}

static void plan_shared(Trial *trial, const Result *like, const char *kinds) {
    trial->shared.program = trial_program(trial);
    trial->shared.like = like;
    trial->shared.kinds = kinds;
}

/* Rounds two to four. Where pinning changes nothing that is printed, traced runs teach as much as
 * plain ones, so a slow lesson is spared two of those. */
static const char all_repeats[] = "ptptpt", few_plain_repeats[] = "pttt", one_repeat[] = "pt";

static const char *choose_repeats(const Result *result) {
    if (result->recipe->python &&
        (result->status != STATUS_PASSED || drift_output_is_steady(result)))
        return one_repeat;
    return result->status == STATUS_PASSED &&
                   result_shown_sample(result)->outcome.wall_ns > SLOW_RUN_NS &&
                   drift_output_is_steady(result)
               ? few_plain_repeats
               : all_repeats;
}

/* Only a run that is made alone can replace poor times. */
static bool awaits_good_times(const Trial *trial) {
    Precedent view = precedents_view(&trial->precedents);
    return view.baseline && drift_times_are_poor(drift_timing_baseline(&view));
}

/* Whether tonight is likely to need one round, as the night before did. */
static bool expects_one_round(const Trial *trial) {
    const Result *previous = trial->precedents.previous, *result = trial->result;
    return previous && !trial->all_rounds && !result_is_rebuilt(result, previous) &&
           (trial->repeats || (trial->precedents.baseline && has_no_findings(previous))) &&
           all_end_like(result, previous);
}

/* An open failure that is just as it was needs no new repeats: accepting takes the earlier ones. */
static void match_repeats(Trial *trial) {
    Result *result = trial->result;
    judge_provisionally(
        result, &(Precedents){.baseline = trial->repeats, .store = trial->precedents.store});
    if (result->verdict == VERDICT_SAME && all_end_like(result, trial->repeats))
        result->repeats_run = g_strdup(trial->repeats->run->id);
    g_ptr_array_set_size(result->differences, 0);
    result->verdict = VERDICT_NEW;
}

static bool run_round(Trial *trial, Device *device, GError **error) {
    Result *result = trial->result;
    const Result *previous = trial->precedents.previous;
    bool traces = !device->machine->options.no_trace;
    if (!trial->in_round && !run_plain(trial, device, error))
        return false;
    if (trial->finished)
        return true;
    trial->in_round = trial->may_share && traces && !trial->rounds && expects_one_round(trial) &&
                      side_by_side_suits(device, previous, true) && !awaits_good_times(trial);
    if (trial->in_round) {
        plan_shared(trial, previous, "t");
        return true;
    }
    if (traces && !was_stopped(result, true) && !run_traced(trial, device, error))
        return false;
    if (++trial->rounds == 1 && trial->repeats)
        match_repeats(trial);
    assess_result(result);
    /* Drift gets all its rounds whatever they show, and a large output is costly to judge. */
    if (result->verdict != VERDICT_DRIFT || !wants_round(trial))
        judge_provisionally(result, &trial->precedents);
    if (trial->may_share && trial->rounds == 1 && wants_round(trial) && !trial->last_second &&
        has_no_findings(result) && side_by_side_suits(device, result, false))
        plan_shared(trial, result, choose_repeats(result));
    return true;
}

/* The summaries of the findings about results that are far from the baseline's. */
static GStrv wrong_values(const Result *result) {
    g_autoptr(GStrvBuilder) summaries = g_strv_builder_new();
    EACH (const Finding, finding, result->findings)
        if (finding->kind == KIND_RESULT && finding->level > LEVEL_NOTE &&
            finding->size == SIZE_LARGE)
            g_strv_builder_add(summaries, finding->summary);
    return g_strv_builder_end(summaries);
}

/* A failure or a wrong value may be a race that company brought out, so it is not forgotten. A
 * time-out is just what company does. */
static char *describe_trouble(Trial *trial, const Result *like) {
    EACH (const Sample, sample, trial->result->samples)
        if (status_is_failure(sample->status) && !ends_like(sample, like))
            return sample->status == STATUS_TIMEOUT ? NULL : text_line(sample->reason);
    trial->wrong_in_company = wrong_values(trial->result);
    if (trial->precedents.baseline)
        return g_strdup(*trial->wrong_in_company);
    /* On a first night, a run can be wrong only beside the other runs. */
    char *race = drift_describe_race(trial->result);
    trial->raced_in_company = race;
    return race;
}

/* A race that shows alone too has a doubt of its own. */
static void confirm_race(Trial *trial) {
    Result *result = trial->result;
    if (!trial->raced_in_company)
        return;
    measure_wobble(NULL, result);
    g_autofree char *alone = drift_describe_race(result);
    if (!alone)
        return;
    g_clear_pointer(&result->unconfirmed, g_free);
    judge_provisionally(result, &trial->precedents);
}

/* Company is not to blame for a wrong value that the runs alone give too. */
static void confirm_trouble(Trial *trial) {
    Result *result = trial->result;
    g_auto(GStrv) in_company = g_steal_pointer(&trial->wrong_in_company);
    if (!in_company || !*in_company)
        return;
    g_auto(GStrv) alone = wrong_values(result);
    char **only = in_company;
    while (*only && g_strv_contains((const char *const *)alone, *only))
        only++;
    g_free(result->unconfirmed);
    result->unconfirmed = g_strdup(*only);
    judge_provisionally(result, &trial->precedents);
}

/* Keeps the runs that were made side by side, unless anything in them is odd. */
static void take_shared(Trial *trial) {
    Result *result = trial->result;
    SharedRuns *shared = &trial->shared;
    const char *kinds = g_steal_pointer(&shared->kinds);
    bool whole = shared->samples->len == strlen(kinds), ran = shared->samples->len;
    guint made_alone = result->samples->len;
    trial->may_share = false;
    shared->inspections = NULL;
    if (!ran)
        return;
    while (shared->samples->len) {
        Sample *sample = g_ptr_array_steal_index(shared->samples, 0);
        whole &= !sample->trace || trace_is_whole(sample->trace);
        samples_add(result->samples, sample);
    }
    if (whole && !trial->rounds && trial->repeats)
        match_repeats(trial);
    measure_wobble(NULL, result);
    judge_provisionally(result, &trial->precedents);
    if (whole && all_end_like(result, shared->like) && !results_vary_widely(result) &&
        (result->repeats_run || has_no_findings(result)) &&
        (kinds != few_plain_repeats || drift_output_is_steady(result))) {
        trial->rounds = !trial->rounds ? 1 : kinds == one_repeat ? PYTHON_ROUNDS : FULL_ROUNDS;
        trial->in_round = false;
        return;
    }
    result->unconfirmed = describe_trouble(trial, shared->like);
    trial->all_rounds |= result->unconfirmed != NULL;
    g_clear_pointer(&result->repeats_run, g_free);
    g_ptr_array_set_size(result->samples, (int)made_alone);
    g_ptr_array_set_size(result->differences, 0);
    judge_provisionally(result, &trial->precedents);
}

/* A quiet night adds no values to the record. */
static void keep_evidence(Trial *trial, const Device *device) {
    Result *result = trial->result;
    bool quiet =
        result->verdict == VERDICT_SAME && !is_new_build(trial) && !device->machine->options.repeat;

    if (result_can_be_baseline(result) && !result->repeats_run) {
        measure_wobble(NULL, result);
        if (quiet)
            keep_known_values(result, trial->precedents.baseline);
        else
            keep_values(result);
    }
    if (quiet)
        EACH (Difference, difference, result->differences)
            difference_forget_examples(difference);
    drift_summarize_times(result);
    Precedent view = precedents_view(&trial->precedents);
    result->speed_up = drift_retiming(result, &view) * MAX(trial->precedents.speed_up, 1);
}

static bool sanitize(Trial *trial, Device *device, GError **error) {
    Result *result = trial->result;
    Sanitizing *plan = &trial->sanitizing;
    if (plan->routine && trial->may_share_pass && side_by_side_suits(device, result, false)) {
        trial->may_share_pass = false;
        plan_shared(trial, result, "");
        trial->shared.program.recipe = plan->recipe;
        trial->shared.inspections = result->inspections;
        trial->shared.pass = sanitizing_pass(plan, device, result);
        return true;
    }
    if (!sanitizing_run(plan, device, &trial->product, result, error))
        return false;
    sanitizing_clear(plan);
    judge_provisionally(result, &trial->precedents);
    return true;
}

static bool finish(Trial *trial, Device *device, GError **error) {
    Result *result = trial->result;
    Program program = trial_program(trial);
    if (sanitizing_is_due(&trial->sanitizing, result) && !was_stopped(result, false))
        return sanitize(trial, device, error);
    if (has_rival(trial) &&
        !rival_consult(device, result, &program, &trial->precedents, NULL, error))
        return false;
    /* The duel may have found a failure in what was to be a single round. */
    trial->finished = !wants_round(trial);
    if (!trial->finished)
        return true;
    confirm_trouble(trial);
    confirm_race(trial);
    keep_evidence(trial, device);
    if (origins_of_race_are_due(result, &trial->precedents) &&
        !origins_find_race(device, result, &program, error))
        return false;
    doubts_update(result, &trial->precedents);
    exhibits_keep(trial->precedents.store, result, trial->precedents.baseline);
    return true;
}

static char *halt_reason(const Trial *trial) {
    if (trial->product.status == STATUS_BUILT)
        return trial->result->recipe->python && !trial->result->build
                   ? g_strdup("only its syntax and imports were checked")
                   : NULL;
    if (trial->product.reason)
        return g_strdup(trial->product.reason);
    g_autoptr(Diagnosis) diagnosis = diagnose_build(trial->result->build->log);
    return g_strdup(diagnosis->cause);
}

bool trial_step(Trial *trial, Device *device, GError **error) {
    Status built = trial->product.status;
    if (built != STATUS_BUILT || device->machine->kind == RUN_BUILD || !*trial->result->recipe->run)
        trial_end(trial, built, halt_reason(trial));
    else if (trial->shared.kinds)
        take_shared(trial);
    else
        return wants_round(trial) ? run_round(trial, device, error) : finish(trial, device, error);
    return true;
}
