/* Doubts that a result's own data raises, with no baseline: nan or inf, and runs that disagree. */
#include "base/each.h"
#include "base/text.h"
#include "drift/drift.h"
#include "drift/values/compare.h"
#include "drift/values/describe.h"
#include "drift/values/wobble.h"

enum { MOST_NONFINITE_KERNELS = 5 };

/* Sizes and counts are left out, so that a lesson isn't doubted anew for another size of input. */
static char *place_of(const Slot *slot) {
    const Copy *copy = versions_first(slot->before);
    return g_strdup_printf("%d %d %s", slot->kind, copy->parameter, copy->after ? copy->after : "");
}

/* Once for each kernel, so that an -inf that is meant doesn't hide a later nan. */
static void doubt_nonfinite(Result *result, const Slot *slot, GHashTable *nonfinite,
                            GHashTable *kernels) {
    const Copy *copy = versions_first(slot->before);
    const KeptValues *kept = g_hash_table_lookup(nonfinite, copy->digest);
    if (!kept || g_hash_table_size(kernels) == MOST_NONFINITE_KERNELS ||
        !g_hash_table_add(kernels, g_strdup(copy->after ? copy->after : "")))
        return;
    g_autofree char *place = place_of(slot), *name = slot_name(slot, copy);
    doubts_add(result->doubts, DOUBT_NONFINITE, place,
               "%s holds nan or inf in %" G_GINT64_FORMAT " of %" G_GINT64_FORMAT " %s values",
               name, kept->nonfinite, copy->bytes / (gint64)value_type_bytes(copy->type),
               value_type_names[copy->type]);
}

static char *suspect_of(const Result *result, const Difference *difference) {
    const Trace *trace = result_trace(result);
    const char *kernel = difference->began_in ? difference->began_in : trace_only_kernel(trace);
    if (difference->inputs_differ)
        return g_strdup(", since the host gives the kernels other data");
    if (!kernel)
        return g_strdup(", which suggests a race");
    g_autofree char *name = text_kernel_name(kernel);
    return g_strconcat(", which suggests a race in ", name, NULL);
}

/* The size alone, since the doubt names the kernel itself. */
static char *figures_of(const Difference *difference) {
    Difference plain = *difference;
    plain.began_in = plain.grew_in = NULL;
    plain.inputs_differ = false;
    return difference_text(&plain);
}

static bool is_suspect(const Result *result, const Slot *slot, const Wobble *wobble) {
    if (!slot->has_odd_run)
        return wobble_is_wide(wobble) && result_is_pinned(result);
    /* Atomics may keep one order in most runs, and take another now and then. */
    if (wobble->tolerated || (wobble->widest && difference_size(wobble->widest) == SIZE_ROUNDING))
        return false;
    /* Where the verdict is "same", the baseline's wobble has allowed it. */
    return !wobble_is_bounded(wobble) || result->verdict != VERDICT_SAME;
}

static bool doubt_wobble(Result *result, const Slot *slot, const Wobble *wobble) {
    if (!is_suspect(result, slot, wobble))
        return false;
    g_autofree char *place = place_of(slot), *name = slot_name(slot, versions_first(slot->before));
    if (!wobble->widest) {
        doubts_add(result->doubts, DOUBT_REPEATS, place,
                   "%s holds other data in 1 of %u runs, and the difference could not be measured",
                   name, slot->before->len);
        return true;
    }
    g_autofree char *suspect = suspect_of(result, wobble->widest);
    g_autofree char *figures = figures_of(wobble->widest);
    if (slot->has_odd_run)
        doubts_add(result->doubts, DOUBT_REPEATS, place,
                   "%s holds other data in 1 of %u runs%s: %s", name, slot->before->len, suspect,
                   figures);
    else
        doubts_add(result->doubts, DOUBT_RACE, place,
                   "%s varies widely with its seeds pinned%s: %s", name, suspect, figures);
    return true;
}

char *drift_describe_race(const Result *result) {
    g_autoptr(GPtrArray) slots = slots_line_up(result, NULL, NULL);
    g_autoptr(GHashTable) differences = differences_index(result->differences);
    EACH (const Slot, slot, slots) {
        Wobble wobble = wobble_learn(slot, differences);
        if (slot->kind == SLOT_FILE || !wobble_is_wide(&wobble) || wobble.tolerated ||
            !is_suspect(result, slot, &wobble))
            continue;
        g_autofree char *name = slot_name(slot, versions_first(slot->before));
        g_autofree char *figures = figures_of(wobble.widest);
        g_autofree char *text = g_strconcat(name, ": ", figures, NULL);
        return text_line(text);
    }
    return NULL;
}

/* A race in one result spreads to those after it, so only the first is named. A small
 * difference is named too, but must not hide a wide one. */
void drift_doubt_values(Result *result) {
    g_autoptr(GHashTable) nonfinite = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (KeptValues, kept, result->kept)
        if (kept->nonfinite > 0)
            g_hash_table_insert(nonfinite, kept->digest, kept);
    g_autoptr(GPtrArray) slots = slots_line_up(result, NULL, NULL);
    g_autoptr(GHashTable) differences = differences_index(result->differences);
    g_autoptr(GHashTable) kernels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool named_small = false, named_wide = false;
    EACH (const Slot, slot, slots) {
        if (slot->kind == SLOT_FILE)
            continue;
        doubt_nonfinite(result, slot, nonfinite, kernels);
        Wobble wobble = wobble_learn(slot, differences);
        bool *named = wobble_is_bounded(&wobble) ? &named_small : &named_wide;
        if (!named_wide && !*named)
            *named = doubt_wobble(result, slot, &wobble);
    }
}
