/* Drift in what the compiler made: registers, spills and warnings. */
#include "base/each.h"
#include "base/text.h"
#include "drift/rules.h"

enum { MOST_BUILD_FINDINGS = 8 };
/* A thread is given its registers in groups of this many. */
enum { REGISTER_GRANULARITY = 8 };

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

/* One driver can give the same PTX another number of registers each time that it compiles it. */
static bool is_drivers_choice(const ResultPair *pair, const KernelUsage *old,
                              const KernelUsage *new) {
    const Result *before = pair->baseline, *after = pair->tonight;
    int built = built_registers(after, new->name);
    if (built != built_registers(before, new->name) ||
        g_strcmp0(before->run->environment.driver, after->run->environment.driver))
        return false;
    if (pair->rebuilt)
        return built != UNKNOWN && ABS(new->registers - old->registers) < REGISTER_GRANULARITY;
    /* A script may start a program that its build doesn't cover. */
    return after->recipe && (after->recipe->cuda || after->recipe->python) &&
           !result_has_other_packages(after, before);
}

static void judge_usage(const ResultPair *pair, GPtrArray *changes, GPtrArray *notes) {
    bool traced = result_trace(pair->baseline) && result_trace(pair->tonight);
    g_autoptr(GHashTable) before = usage_by_name(pair->baseline, traced);
    g_autoptr(GHashTable) after = usage_by_name(pair->tonight, traced);
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(after), compare_names);
    for (GList *each = names; each; each = each->next) {
        const KernelUsage *old = g_hash_table_lookup(before, each->data);
        const KernelUsage *new = g_hash_table_lookup(after, each->data);
        if (!old || (old->registers == new->registers && old->spill_bytes == new->spill_bytes))
            continue;
        g_autofree char *full_name = text_kernel_name(new->name);
        g_autofree char *name = text_excerpt(full_name, 70);
        if (old->registers != new->registers &&
            (!traced || traces_agree_on(pair->baseline, pair->tonight, new->name))) {
            bool by_driver = is_drivers_choice(pair, old, new);
            g_ptr_array_add(
                by_driver ? notes : changes,
                g_strdup_printf("%s: %d -> %d registers%s", name, old->registers, new->registers,
                                by_driver ? ", as the driver compiled it from PTX" : ""));
        }
        if (old->spill_bytes != new->spill_bytes && MIN(old->spill_bytes, new->spill_bytes) >= 0)
            g_ptr_array_add(changes, g_strdup_printf("%s: %d -> %d bytes spilled", name,
                                                     old->spill_bytes, new->spill_bytes));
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
    g_autoptr(GPtrArray) changes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    judge_usage(pair, changes, notes);
    const Build *before = pair->baseline->build, *after = pair->tonight->build;
    if (before && after) {
        add_warnings(changes, after, before, "new: ");
        add_warnings(changes, before, after, "gone: ");
    }
    add_findings(pair, changes, LEVEL_DRIFT);
    add_findings(pair, notes, LEVEL_NOTE);
}
