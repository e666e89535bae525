/* Drift in the kernels that were launched: their shapes and their counts. */
#include "base/each.h"
#include "base/text.h"
#include "drift/rules.h"

/* The complete Traces among samples; the array is the caller's. */
static GPtrArray *complete_traces(const GPtrArray *samples) {
    GPtrArray *traces = g_ptr_array_new();
    EACH (const Sample, sample, samples)
        if (trace_is_whole(sample->trace))
            g_ptr_array_add(traces, sample->trace);
    return traces;
}

/* One fact as each trace has it, to be compared across traces. */
typedef guint64 (*Fact)(const Trace *trace, const void *about);

static guint count_departures(const GPtrArray *traces, Fact fact, const void *about,
                              guint64 expected, const Trace **example) {
    guint count = 0;
    EACH (const Trace, trace, traces)
        if (fact(trace, about) != expected && !count++ && example)
            *example = trace;
    return count;
}

static bool varies(const GPtrArray *traces, Fact fact, const void *about) {
    return traces->len &&
           count_departures(traces, fact, about, fact(traces->pdata[0], about), NULL);
}

typedef struct {
    const ResultPair *pair;
    GPtrArray *before, *after, *old_build; /* Trace */
    guint told, untold;
    Level untold_level;
} Traces;

static Traces traces_of(const ResultPair *pair) {
    return (Traces){pair, complete_traces(pair->baseline->samples),
                    complete_traces(pair->tonight->samples),
                    pair->duel ? complete_traces(pair->duel->duel_old) : g_ptr_array_new(),
                    .untold_level = LEVEL_NOTE};
}

static void traces_clear(Traces *traces) {
    g_ptr_array_unref(traces->before);
    g_ptr_array_unref(traces->after);
    g_ptr_array_unref(traces->old_build);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Traces, traces_clear)

/* Returns tonight's trace in which a fact that was steady has changed, or NULL. */
static const Trace *find_change(const Traces *traces, Fact fact, const void *about, Level *level) {
    const Trace *example = NULL;
    guint64 expected = fact(traces->before->pdata[0], about);
    guint departures = count_departures(traces->after, fact, about, expected, &example);
    if (!departures || varies(traces->before, fact, about))
        return NULL;
    *level = departures == traces->after->len && !varies(traces->after, fact, about)
                 ? LEVEL_DRIFT
                 : level_of_wavering(traces->pair, varies(traces->old_build, fact, about));
    return example;
}

/* Whether there is room for one more finding; if not it is counted for tell_rest. */
static bool has_room(Traces *traces, Level level) {
    if (traces->told++ < MOST_FINDINGS_OF_A_KIND)
        return true;
    traces->untold++;
    traces->untold_level = MAX(traces->untold_level, level);
    return false;
}

static void tell_rest(const Traces *traces, Kind kind) {
    if (traces->untold)
        findings_add(traces->pair->findings, kind, traces->untold_level, "and %u more",
                     traces->untold);
}

/* One kernel in one shape, as each trace has it. */
typedef struct {
    const Kernel *kernel;
    GHashTable *launches; /* Trace -> Kernel */
} Launches;

static void launches_free(void *data) {
    g_hash_table_unref(((Launches *)data)->launches);
    g_free(data);
}

static guint64 launch_count(const Trace *trace, const void *about) {
    const Kernel *kernel = g_hash_table_lookup(((const Launches *)about)->launches, trace);
    return kernel ? (guint64)kernel->launches : 0;
}

static guint64 was_launched(const Trace *trace, const void *about) {
    return launch_count(trace, about) > 0;
}

static void gather_launches(GHashTable *by_key, GPtrArray *in_order, const GPtrArray *traces) {
    EACH (Trace, trace, traces) {
        EACH (Kernel, kernel, trace->kernels) {
            g_autofree char *key = kernel_key(kernel);
            Launches *launches = g_hash_table_lookup(by_key, key);
            if (!launches) {
                launches = g_new(Launches, 1);
                *launches = (Launches){kernel, g_hash_table_new(NULL, NULL)};
                g_hash_table_insert(by_key, g_steal_pointer(&key), launches);
                g_ptr_array_add(in_order, launches);
            }
            g_hash_table_insert(launches->launches, trace, kernel);
        }
    }
}

void judge_launches(const ResultPair *pair) {
    g_auto(Traces) traces = traces_of(pair);
    if (!traces.before->len || !traces.after->len)
        return;
    const char *excuse = pair->tonight->recipe && pair->tonight->recipe->tunes
                             ? "it tunes its kernels by timing them"
                         : result_has_other_packages(pair->tonight, pair->baseline)
                             ? "a package has changed, and its kernels with it"
                             : NULL;
    if (excuse) {
        if (((const Trace *)traces.after->pdata[0])->kernels->len)
            findings_add(pair->findings, KIND_LAUNCH, LEVEL_NOTE, "launches are not compared: %s",
                         excuse);
        return;
    }
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(launches_free);
    gather_launches(by_key, all, traces.before);
    gather_launches(by_key, all, traces.after);
    gather_launches(by_key, all, traces.old_build);
    /* Where a kernel's shape follows from data that varies, no shape of it proves anything. */
    g_autoptr(GHashTable) shapeless = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (const Launches, launches, all)
        if (varies(traces.before, was_launched, launches))
            g_hash_table_add(shapeless, launches->kernel->name);

    EACH (const Launches, launches, all) {
        if (g_hash_table_contains(shapeless, launches->kernel->name))
            continue;
        Level level = LEVEL_NOTE;
        const Trace *changed = find_change(&traces, was_launched, launches, &level);
        if (!changed)
            changed = find_change(&traces, launch_count, launches, &level);
        if (!changed || !has_room(&traces, level))
            continue;
        g_autofree char *label = kernel_label(launches->kernel);
        guint64 before = launch_count(traces.before->pdata[0], launches);
        guint64 after = launch_count(changed, launches);
        if (before && after)
            findings_add(pair->findings, KIND_LAUNCH, level,
                         "%s: %" G_GUINT64_FORMAT " -> %" G_GUINT64_FORMAT " launches", label,
                         before, after);
        else
            findings_add(pair->findings, KIND_LAUNCH, level, "%s %s", label,
                         after ? "is new" : "is no longer launched");
    }
    tell_rest(&traces, KIND_LAUNCH);
}
