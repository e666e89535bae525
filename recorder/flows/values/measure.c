#include "flows/values/measure.h"

#include "base/each.h"
#include "drift/values/compare.h"
#include "drift/values/files.h"
#include "drift/values/slots.h"
#include "drift/values/summary.h"
#include "flows/values/finder.h"

typedef struct {
    Result *result;
    ValueFinder *finder;
    GHashTable *known; /* the result's Differences, by differences_index */
    bool lacks_old_values;
} Measuring;

static Measuring measuring_new(Store *store, Result *result) {
    Measuring measuring = {result, value_finder_new(store, NULL),
                           differences_index(result->differences), false};
    value_finder_add_kept(measuring.finder, result);
    return measuring;
}

static void measuring_clear(Measuring *measuring) {
    value_finder_free(measuring->finder);
    g_hash_table_unref(measuring->known);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Measuring, measuring_clear)

/* The old build's version stands in where it is the same data under a newer kind of digest, or
 * where the result wobbles and the summary shows nothing more than that. */
static bool open_old_values(const Measuring *measuring, const Slot *slot, GBytes *summary,
                            OpenValues *values) {
    const Copy *first = versions_first(slot->before);
    if (value_finder_open(measuring->finder, first, values))
        return true;
    for (guint run = 0; run < slot->old_build->len; run++) {
        const Copy *copy = slot->old_build->pdata[run];
        bool same = copies_equal(first, copy);
        if (!(same || (copy && summary && versions_vary(slot->before))) ||
            !value_finder_open(measuring->finder, copy, values))
            continue;
        g_autoptr(Difference) gap = same ? NULL : summary_compare(summary, &values->source);
        if (same || (gap && difference_size(gap) != SIZE_LARGE))
            return true;
        open_values_clear(values);
    }
    return false;
}

/* NULL where one of them is gone: the rest would teach too little of what varies. */
static GPtrArray *read_versions(const Measuring *measuring, const Slot *slot, GBytes *first) {
    g_autoptr(GPtrArray) contents = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    for (guint run = 0; run < slot->before->len; run++) {
        const Copy *copy = slot->before->pdata[run];
        if (!copy)
            continue;
        GBytes *content = copies_equal(copy, versions_first(slot->before)) ? g_bytes_ref(first)
                          : copy->bytes <= LARGEST_TEXT_FILE
                              ? value_finder_read(measuring->finder, copy)
                              : NULL;
        if (!content)
            return NULL;
        g_ptr_array_add(contents, content);
    }
    return g_steal_pointer(&contents);
}

/* Returns whether the file is a picture or a text. `*difference` may be NULL even so. */
static bool compare_as_document(const Measuring *measuring, const Slot *slot, const Copy *after,
                                Difference **difference) {
    const Copy *first = versions_first(slot->before);
    if (slot->kind != SLOT_FILE || MAX(first->bytes, after->bytes) > LARGEST_PICTURE_FILE)
        return false;
    g_autoptr(GBytes) old = value_finder_read(measuring->finder, first);
    g_autoptr(GBytes) new = old ? value_finder_read(measuring->finder, after) : NULL;
    const Rules *rules = measuring->result->rules;
    if (!new)
        return false;
    if (!file_is_text(old) || !file_is_text(new))
        return (*difference = pictures_compare(old, new, rules));
    g_autoptr(GPtrArray) versions = read_versions(measuring, slot, old);
    *difference = versions ? texts_compare(versions, new, rules) : NULL;
    return true;
}

static Difference *compare_version(Measuring *measuring, const Slot *slot, const Copy *after,
                                   bool has_summary_already) {
    const Copy *first = versions_first(slot->before);
    Difference *difference = NULL;
    if (compare_as_document(measuring, slot, after, &difference))
        return difference;
    g_auto(OpenValues) old = {0}, new = {0};
    g_autoptr(GBytes) summary = value_finder_summary(measuring->finder, first);
    bool has_old = open_old_values(measuring, slot, summary, &old);
    measuring->lacks_old_values |= !has_old;
    /* A summary can't tell a text's times from its results. */
    bool may_be_text = slot->kind == SLOT_FILE && versions_vary(slot->before);
    if ((!has_old && (!summary || has_summary_already || may_be_text)) ||
        !value_finder_open(measuring->finder, after, &new))
        return NULL;
    return has_old
               ? values_compare(&old.source, &new.source, first->type ? first->type : after->type,
                                measuring->result->rules)
               : summary_compare(summary, &new.source);
}

static void measure_version(Measuring *measuring, const Slot *slot, const Copy *after) {
    const Copy *first = versions_first(slot->before);
    if (!first || !after || !*first->digest || !*after->digest || copies_equal(first, after))
        return;
    Difference *known = differences_look_up(measuring->known, first->digest, after->digest);
    Difference *difference = !known || known->basis == BASIS_SUMMARY
                                 ? compare_version(measuring, slot, after, known)
                                 : NULL;
    if (!difference)
        return;
    difference->before = g_strdup(first->digest);
    difference->after = g_strdup(after->digest);
    g_hash_table_add(measuring->known, difference);
    if (known)
        g_ptr_array_remove(measuring->result->differences, known);
    g_ptr_array_add(measuring->result->differences, difference);
}

void measure_wobble(Store *store, Result *result) {
    g_auto(Measuring) measuring = measuring_new(store, result);
    g_autoptr(GPtrArray) slots = slots_line_up(result, NULL, NULL);
    EACH (const Slot, slot, slots)
        for (guint run = 0; run < slot->before->len; run++)
            measure_version(&measuring, slot, slot->before->pdata[run]);
}

bool measure_changes(Store *store, Result *result, const Result *baseline,
                     const GPtrArray *old_build) {
    g_auto(Measuring) measuring = measuring_new(store, result);
    value_finder_add_kept(measuring.finder, baseline);
    g_autoptr(GPtrArray) slots = slots_line_up(baseline, result, old_build);
    EACH (const Slot, slot, slots) {
        bool departs = false;
        for (guint run = 0; run < slot->after->len; run++) {
            if (versions_hold(slot->before, slot->after->pdata[run]))
                continue;
            departs = true;
            measure_version(&measuring, slot, slot->after->pdata[run]);
        }
        /* The rules ask whether the old build departs as far. */
        for (guint run = 0; departs && run < slot->old_build->len; run++)
            if (!versions_hold(slot->before, slot->old_build->pdata[run]))
                measure_version(&measuring, slot, slot->old_build->pdata[run]);
    }
    return !measuring.lacks_old_values;
}
