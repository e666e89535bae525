/* Drift in what the compiler made: registers, spills and warnings. */
#include "base/each.h"
#include "base/text.h"
#include "drift/rules.h"

enum { MOST_BUILD_FINDINGS = 8 };
/* A thread is given its registers in groups of this many. */
enum { REGISTER_GROUP = 8, REGISTER_BYTES = 4 };

/* Name -> KernelUsage. The trace has the last word on registers, since the driver may have
 * compiled the kernel again from PTX. */
static GHashTable *usage_by_name(const Result *result, bool with_trace) {
    GHashTable *usage = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    if (result->build)
        EACH (KernelUsage, used, result->build->usage)
            g_hash_table_insert(usage, used->name, g_memdup2(used, sizeof *used));
    if (!with_trace)
        return usage;
    EACH (const Kernel, kernel, result_trace(result)->kernels) {
        const KernelUsage *built = g_hash_table_lookup(usage, kernel->name);
        KernelUsage used = {kernel->name, kernel->registers, built ? built->spill_bytes : UNKNOWN};
        if (kernel->registers != UNKNOWN)
            g_hash_table_insert(usage, kernel->name, g_memdup2(&used, sizeof used));
    }
    return usage;
}

/* Whether both figures have one source: the traces, or ptxas. */
static bool traces_agree_on(const Result *before, const Result *after, const char *name) {
    bool traced[2] = {false, false};
    const Result *results[2] = {before, after};
    for (int side = 0; side < 2; side++)
        EACH (const Kernel, kernel, result_trace(results[side])->kernels)
            traced[side] |= kernel->registers != UNKNOWN && g_str_equal(kernel->name, name);
    return traced[0] == traced[1];
}

static int compare_names(const void *a, const void *b) {
    return g_strcmp0(a, b);
}

/* UNKNOWN where ptxas did not see the kernel. */
static int built_registers(const Result *result, const char *name) {
    if (result->build)
        EACH (const KernelUsage, used, result->build->usage)
            if (g_str_equal(used->name, name))
                return used->registers;
    return UNKNOWN;
}

/* nvcc is not reproducible: the same sources and flags can give slightly other code. A larger
 * change may come from what a build's key leaves out, such as a header outside the course. */
static bool may_be_chance(const ResultPair *pair, int registers_more) {
    return ABS(registers_more) < REGISTER_GROUP && !edit_is_unproven(pair) &&
           !result_has_other_packages(pair->tonight, pair->baseline);
}

static bool are_registers_by_chance(const ResultPair *pair, const KernelUsage *old,
                                    const KernelUsage *new) {
    const Result *before = pair->baseline, *after = pair->tonight;
    if (!may_be_chance(pair, new->registers - old->registers))
        return false;
    if (built_registers(before, new->name) != built_registers(after, new->name))
        return true;
    /* Another driver may compile PTX differently, and a script may start a program that its build
     * doesn't cover. */
    return !g_strcmp0(before->run->environment.driver, after->run->environment.driver) &&
           after->recipe && (after->recipe->cuda || after->recipe->python);
}

typedef struct {
    GPtrArray *drift, *notes; /* char *: summaries */
} Changes;

static void add_count(const Changes *changes, const char *symbol, int old, int new,
                      const char *unit, bool by_chance) {
    g_autofree char *full_name = text_kernel_name(symbol);
    g_autofree char *name = text_excerpt(full_name, 70);
    g_ptr_array_add(by_chance ? changes->notes : changes->drift,
                    g_strdup_printf("%s: %d -> %d %s%s", name, old, new, unit,
                                    by_chance ? ", which is within nvcc's own variation" : ""));
}

static void judge_usage(const ResultPair *pair, const Changes *changes) {
    bool traced = result_trace(pair->baseline) && result_trace(pair->tonight);
    g_autoptr(GHashTable) before = usage_by_name(pair->baseline, traced);
    g_autoptr(GHashTable) after = usage_by_name(pair->tonight, traced);
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(after), compare_names);
    for (GList *each = names; each; each = each->next) {
        const KernelUsage *old = g_hash_table_lookup(before, each->data);
        const KernelUsage *new = g_hash_table_lookup(after, each->data);
        if (!old)
            continue;
        if (old->registers != new->registers &&
            (!traced || traces_agree_on(pair->baseline, pair->tonight, new->name)))
            add_count(changes, new->name, old->registers, new->registers, "registers",
                      are_registers_by_chance(pair, old, new));
        if (old->spill_bytes != new->spill_bytes && MIN(old->spill_bytes, new->spill_bytes) >= 0)
            add_count(changes, new->name, old->spill_bytes, new->spill_bytes, "bytes spilled",
                      may_be_chance(pair, (new->spill_bytes - old->spill_bytes) / REGISTER_BYTES));
    }
}

static void add_warnings(GPtrArray *changes, const Build *in, const Build *not_in,
                         const char *words) {
    g_autoptr(GHashTable) others = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (char, warning, not_in->warnings)
        g_hash_table_add(others, warning);
    EACH (const char, warning, in->warnings)
        if (!g_hash_table_contains(others, warning))
            g_ptr_array_add(changes, g_strconcat(words, warning, NULL));
}

static void add_findings(const ResultPair *pair, const GPtrArray *summaries, Level level) {
    for (guint i = 0; i < MIN(summaries->len, MOST_BUILD_FINDINGS); i++)
        findings_add(pair->findings, KIND_BUILD, level, "%s", (char *)summaries->pdata[i]);
    if (summaries->len > MOST_BUILD_FINDINGS)
        findings_add(pair->findings, KIND_BUILD, level, "and %u more",
                     summaries->len - MOST_BUILD_FINDINGS);
}

void judge_build(const ResultPair *pair) {
    g_autoptr(GPtrArray) drift = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    judge_usage(pair, &(Changes){drift, notes});
    const Build *before = pair->baseline->build, *after = pair->tonight->build;
    if (before && after) {
        add_warnings(drift, after, before, "new: ");
        add_warnings(drift, before, after, "gone: ");
    }
    add_findings(pair, drift, LEVEL_DRIFT);
    add_findings(pair, notes, LEVEL_NOTE);
}
