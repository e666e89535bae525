#include "flows/record/duel.h"

#include "base/each.h"
#include "drift/drift.h"

enum { MOST_PAIRS = 10, DUEL_OUTPUT_BYTES = 24 << 20, CUT_OUTPUT_BYTES = 256 << 10 };
enum { DUEL_COPIES = 45000 }; /* room for the largest trace, so the old build's first one stays */

static gsize count_copies(const GPtrArray *samples) {
    gsize count = 0;
    EACH (const Sample, sample, samples)
        if (sample->trace)
            count += sample->trace->copies->len + sample->trace->memory->len;
    return count;
}

/* Each of twenty traces could be at its own limit, and a result must fit in memory as JSON too.
 * Past the budget, a trace keeps only its kernels and their times. */
static void limit_copies(const Result *result, Sample *sample) {
    Trace *trace = sample->trace;
    if (!trace || count_copies(result->duel_old) + count_copies(result->duel_new) <= DUEL_COPIES)
        return;
    g_ptr_array_set_size(trace->copies, 0);
    g_ptr_array_set_size(trace->memory, 0);
    if (trace->state != TRACE_COMPLETE)
        return;
    trace->state = TRACE_INCOMPLETE;
    trace->reason = g_strdup_printf("a duel keeps only %d copies", DUEL_COPIES);
}

/* A duel has up to forty runs, so past a budget it keeps only the start of each new output. */
static void add_duel_sample(Result *result, GPtrArray *side, Sample *sample) {
    samples_add(side, sample);
    limit_copies(result, sample);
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

/* On a card that others use, more runs would decide nothing. */
static bool is_crowded_out(const Result *result) {
    g_autoptr(GPtrArray) all = result_all_samples(result);
    EACH (const Sample, sample, all)
        if (sample->before.other_processes <= 0 && sample->after.other_processes <= 0)
            return false;
    return true;
}

/* In the order old, new, new, old, so that a card that warms up favours neither. */
static bool run_pairs(Device *device, Result *result, const Program *own, const Program *rival,
                      bool traced, GError **error) {
    for (int turn = 0; turn < 2 * MOST_PAIRS; turn++) {
        if (turn && turn % 4 == 0 &&
            (drift_duel_is_decided(result, traced) || is_crowded_out(result)))
            break;
        bool is_own = turn % 4 == 1 || turn % 4 == 2;
        Sample *sample =
            device_sample(device, is_own ? own : rival, (RunMode){.traced = traced}, error);
        if (!sample)
            return false;
        bool passed = sample->status == STATUS_PASSED;
        if (is_own && !passed)
            samples_add(result->samples, sample);
        else
            add_duel_sample(result, is_own ? result->duel_new : result->duel_old, sample);
        if (!passed)
            break;
    }
    return true;
}

bool duel_run(Device *device, Result *result, const Program *own, const Result *against,
              const Program *rival, GError **error) {
    DuelNeed need = drift_duel_need(result, against);
    g_ptr_array_set_size(result->duel_old, 0);
    g_ptr_array_set_size(result->duel_new, 0);
    g_free(result->duel_key);
    result->duel_key = need.traced || need.plain ? g_strdup(against->build_key) : NULL;
    return (!need.traced || run_pairs(device, result, own, rival, true, error)) &&
           (!need.plain || run_pairs(device, result, own, rival, false, error));
}
