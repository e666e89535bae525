#include "flows/record/origins.h"

#include "base/each.h"
#include "drift/values/compare.h"
#include "drift/values/divergence.h"
#include "drift/values/wobble.h"
#include "execute/cache.h"
#include "flows/values/finder.h"

/* Reading every buffer at every launch is slow, but must not hold up a night. */
enum { LEAST_SECONDS = 60, SLOWDOWN = 20 };
/* A race is looked for on a first night, and shows early if at all. */
static const double share_for_race = 0.05;

bool origins_are_due(const Result *result) {
    const Trace *trace = result_trace(result);
    bool changed = false;
    EACH (const Finding, finding, result->findings)
        changed |= finding->level > LEVEL_NOTE &&
                   (finding->kind == KIND_RESULT || finding->kind == KIND_FILE);
    return changed && !result->recipe->python && result->differences->len && trace &&
           trace->watched && trace->state == TRACE_COMPLETE;
}

static void set_origin(Difference *difference, const Origin *origin) {
    g_free(difference->began_in);
    g_free(difference->grew_in);
    difference->began_in = g_strdup(origin->began_in);
    difference->grew_in = g_strdup(origin->grew_in);
    difference->inputs_differ = origin->inputs_differ;
}

bool origins_recall(Result *result, const Result *earlier) {
    if (!earlier || result_is_rebuilt(result, earlier) ||
        g_strcmp0(result->baseline_run, earlier->baseline_run))
        return false;
    g_autoptr(GHashTable) known = differences_index(earlier->differences);
    bool all = true;
    EACH (Difference, difference, result->differences) {
        const Difference *twin = differences_look_up(known, difference->before, difference->after);
        all &= twin != NULL;
        if (twin)
            set_origin(difference, &(Origin){.began_in = twin->began_in,
                                             .grew_in = twin->grew_in,
                                             .inputs_differ = twin->inputs_differ});
    }
    return all;
}

static Size size_of_step(const Copy *before, const Copy *after, void *finder) {
    g_auto(OpenValues) old = {0}, new = {0};
    if (!value_finder_open(finder, before, &old) || !value_finder_open(finder, after, &new))
        return SIZE_UNKNOWN;
    g_autoptr(Difference) difference =
        values_compare(&old.source, &new.source, before->type, &(Rules){0});
    return difference ? difference_size(difference) : SIZE_UNKNOWN;
}

static bool run_in_steps(Device *device, const Program *program, double seconds, const char *folder,
                         GPtrArray *samples, GError **error) {
    Rules rules = *program->rules;
    rules.timeout_seconds = seconds;
    Program patient = *program;
    patient.rules = &rules;
    Sample *sample =
        device_sample(device, &patient, (RunMode){.traced = true, .steps = folder}, error);
    if (sample)
        g_ptr_array_add(samples, sample);
    return sample;
}

/* `stepped` holds the one Sample of the new build. */
static void assign(Result *result, const Result *baseline, const GPtrArray *stepped,
                   const Divergence *divergence) {
    g_autoptr(GHashTable) measured = differences_index(result->differences);
    g_autoptr(GPtrArray) slots = slots_line_up(baseline, result, stepped);
    EACH (const Slot, slot, slots) {
        const Copy *first = versions_first(slot->before);
        const Origin *origin = divergence_origin(
            divergence, slot->kind == SLOT_FILE ? NULL : versions_first(slot->old_build));
        for (guint run = 0; first && origin && run < slot->after->len; run++) {
            const Copy *copy = slot->after->pdata[run];
            Difference *difference =
                copy ? differences_look_up(measured, first->digest, copy->digest) : NULL;
            /* Inputs that vary by themselves differ between any two runs. */
            if (difference && !difference->began_in &&
                (baseline == result || !(origin->inputs_differ && versions_vary(slot->before))))
                set_origin(difference, origin);
        }
    }
}

static double allowed_seconds(const Result *result) {
    return LEAST_SECONDS + SLOWDOWN * (double)result_shown_sample(result)->outcome.wall_ns / 1e9;
}

static bool follow(Device *device, Result *result, const Program *own, const Result *baseline,
                   const Program *rival, double seconds, GError **error) {
    /* Among the builds, since scratch space may be small or held in memory. */
    g_autofree char *builds = cache_entry(device->machine->cache, NULL);
    g_autoptr(TempFolder) folder = temp_folder_new(builds, error);
    g_autoptr(GPtrArray) old = samples_new(), new = samples_new();
    if (!folder || !run_in_steps(device, rival, seconds, folder, old, error) ||
        !run_in_steps(device, own, seconds, folder, new, error))
        return false;
    g_autoptr(ValueFinder) finder = value_finder_new(NULL, folder);
    g_autoptr(Divergence) divergence =
        divergence_trace(((Sample *)old->pdata[0])->trace, ((Sample *)new->pdata[0])->trace,
                         results_vary(baseline), size_of_step, finder);
    assign(result, baseline, new, divergence);
    return true;
}

bool origins_find(Device *device, Result *result, const Program *own, const Result *baseline,
                  const Program *rival, GError **error) {
    return follow(device, result, own, baseline, rival, allowed_seconds(result), error);
}

bool origins_of_race_are_due(const Result *result, const Precedents *precedents) {
    const Trace *trace = result_trace(result);
    const Result *previous = precedents->previous;
    return result->status == STATUS_PASSED && !result->recipe->python && trace && trace->watched &&
           trace->state == TRACE_COMPLETE && trace->kernels->len && !trace_only_kernel(trace) &&
           result_is_pinned(result) && (!previous || result_is_rebuilt(result, previous)) &&
           results_vary_widely(result);
}

bool origins_find_race(Device *device, Result *result, const Program *own, GError **error) {
    return follow(device, result, own, result, own, share_for_race * allowed_seconds(result),
                  error);
}
