/* Drift in what traces show: the data copied back, and the kernels launched. */
#include "base/each.h"
#include "base/text.h"
#include "drift/rules.h"

#include <string.h>
#include <xxhash.h>

/* The complete Traces among samples; the array is the caller's. */
static GPtrArray *complete_traces(const GPtrArray *samples) {
    GPtrArray *traces = g_ptr_array_new();
    EACH (const Sample, sample, samples)
        if (sample->trace && sample->trace->state == TRACE_COMPLETE)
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

static const Copy *copy_at(const Trace *trace, const void *index) {
    guint at = GPOINTER_TO_UINT(index);
    return at < trace->copies->len ? trace->copies->pdata[at] : NULL;
}

static guint64 copy_count(const Trace *trace, G_GNUC_UNUSED const void *about) {
    return trace->copies->len;
}

static guint64 copy_size(const Trace *trace, const void *index) {
    return (guint64)copy_at(trace, index)->bytes;
}

static guint64 copy_digest(const Trace *trace, const void *index) {
    const char *digest = copy_at(trace, index)->digest;
    return XXH3_64bits(digest, strlen(digest));
}

static guint64 copy_legacy_digest(const Trace *trace, const void *index) {
    const char *digest = copy_at(trace, index)->legacy_digest;
    return digest ? XXH3_64bits(digest, strlen(digest)) : copy_digest(trace, index);
}

/* The best digest that both sides have of a copy. */
static Fact shared_digest(const Traces *traces, const void *index) {
    bool both = copy_at(traces->before->pdata[0], index)->legacy_digest &&
                copy_at(traces->after->pdata[0], index)->legacy_digest;
    return both ? copy_digest : copy_legacy_digest;
}

static guint fewest_copies(const GPtrArray *traces, guint fewest) {
    EACH (const Trace, trace, traces)
        fewest = MIN(fewest, trace->copies->len);
    return fewest;
}

bool results_vary(const Result *result) {
    g_autoptr(GPtrArray) traces = complete_traces(result->samples);
    guint shared = traces->len ? fewest_copies(traces, G_MAXUINT) : 0;
    for (guint i = 0; i < shared; i++)
        if (varies(traces, copy_digest, GUINT_TO_POINTER(i)))
            return true;
    return false;
}

static char *describe_copy(const Trace *trace, guint index) {
    const Copy *copy = trace->copies->pdata[index];
    g_autofree char *name = copy->after ? text_kernel_name(copy->after) : NULL;
    g_autofree char *kernel = name ? text_excerpt(name, 70) : NULL;
    return g_strdup_printf("copy %u of %u (%" G_GINT64_FORMAT " bytes%s%s)", index + 1,
                           trace->copies->len, copy->bytes, kernel ? ", after " : "",
                           kernel ? kernel : "");
}

static void judge_copy(Traces *traces, guint index) {
    const ResultPair *pair = traces->pair;
    const void *about = GUINT_TO_POINTER(index);
    Level level = LEVEL_NOTE;
    const Trace *resized = find_change(traces, copy_size, about, &level);
    const Trace *changed =
        resized ? resized : find_change(traces, shared_digest(traces, about), about, &level);
    /* A digest can't say by how much. */
    bool tolerated = !resized && pair->tonight->rules->tolerance > 0;
    if (tolerated)
        level = MIN(level, LEVEL_UNSURE);
    if (!changed || !has_room(traces, level))
        return;
    g_autofree char *copy = describe_copy(changed, index);
    if (resized)
        findings_add(pair->findings, KIND_RESULT, level, "%s had %" G_GINT64_FORMAT " bytes", copy,
                     copy_at(traces->before->pdata[0], about)->bytes);
    else
        findings_add(pair->findings, KIND_RESULT, level, "%s %s%s", copy,
                     varies(traces->after, copy_digest, about) ? "now varies from run to run"
                                                               : "holds other data",
                     tolerated ? ", perhaps within the tolerance" : "");
}

void judge_copies(const ResultPair *pair) {
    g_auto(Traces) traces = traces_of(pair);
    if (!traces.before->len || !traces.after->len)
        return;
    const Trace *first = traces.before->pdata[0];
    Level level = LEVEL_NOTE;
    const Trace *recounted = find_change(&traces, copy_count, NULL, &level);
    if (recounted)
        findings_add(pair->findings, KIND_RESULT, level, "copies back to the host: %u -> %u",
                     first->copies->len, recounted->copies->len);
    guint shared = fewest_copies(traces.before, fewest_copies(traces.after, G_MAXUINT));
    if (fewest_copies(traces.old_build, shared) < shared)
        g_ptr_array_set_size(traces.old_build, 0);
    guint natural = 0, first_natural = 0;
    for (guint i = 0; i < shared; i++) {
        judge_copy(&traces, i);
        if (varies(traces.before, copy_digest, GUINT_TO_POINTER(i)) && !natural++)
            first_natural = i;
    }
    tell_rest(&traces, KIND_RESULT);
    if (natural) {
        g_autofree char *copy = describe_copy(first, first_natural);
        g_autofree char *more =
            natural > 1 ? g_strdup_printf(" and %u more vary", natural - 1) : g_strdup(" varies");
        findings_add(pair->findings, KIND_RESULT, LEVEL_NOTE, "%s%s by nature: not compared", copy,
                     more);
    }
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
