#include "flows/values/exhibits.h"

#include "base/each.h"
#include "drift/values/compare.h"
#include "drift/values/describe.h"
#include "drift/values/previews.h"
#include "flows/values/finder.h"

static void exhibit_free(void *data) {
    Exhibit *exhibit = data;
    g_free(exhibit->name);
    for (int i = 0; i < PREVIEWS; i++)
        g_clear_pointer(&exhibit->previews[i], g_bytes_unref);
    g_free(exhibit);
}

/* A preview is kept like values, under a digest that no data has. */
#define PREVIEW_PREFIX "preview "

bool exhibits_is_preview(const KeptValues *kept) {
    return g_str_has_prefix(kept->digest, PREVIEW_PREFIX);
}

static char *preview_digest(const Finding *finding, int which) {
    return g_strdup_printf(PREVIEW_PREFIX "%d of %s and %s", which, finding->before,
                           finding->after);
}

static GBytes *kept_preview(Store *store, const Result *result, const Finding *finding, int which) {
    g_autofree char *digest = preview_digest(finding, which);
    EACH (const KeptValues, kept, result->kept)
        if (g_str_equal(kept->digest, digest) && (store || kept->content))
            return store_kept_values(store, kept, NULL);
    return NULL;
}

static void make_previews(const ValueFinder *finder, const Copy *old, const Copy *new,
                          Exhibit *exhibit) {
    g_autoptr(GBytes) before = value_finder_read(finder, old);
    g_autoptr(GBytes) after = before ? value_finder_read(finder, new) : NULL;
    if (after)
        previews_make(before, after, exhibit->previews);
}

static void make_profile(const ValueFinder *finder, const Copy *old, const Copy *new,
                         const Rules *rules, Difference *difference) {
    g_auto(OpenValues) before = {0}, after = {0};
    if (!value_finder_open(finder, old, &before) || !value_finder_open(finder, new, &after))
        return;
    g_autoptr(Difference) again =
        values_compare(&before.source, &after.source, old->type ? old->type : new->type, rules);
    difference->profile = again ? g_steal_pointer(&again->profile) : NULL;
}

/* Tonight's version in the slot, if the finding is about that. */
static const Copy *subject_in(const Slot *slot, const Finding *finding) {
    const Copy *first = versions_first(slot->before);
    for (guint run = 0;
         first && g_str_equal(first->digest, finding->before) && run < slot->after->len; run++) {
        const Copy *copy = slot->after->pdata[run];
        if (copy && !g_strcmp0(copy->digest, finding->after) &&
            (slot->kind == SLOT_FILE) == (finding->kind == KIND_FILE))
            return copy;
    }
    return NULL;
}

/* Takes the slot out of `slots`, since two buffers may have changed alike. */
static Exhibit *exhibit_for(Store *store, const ValueFinder *finder, Result *result,
                            GPtrArray *slots, const Finding *finding, Difference *difference) {
    for (guint i = 0; i < slots->len; i++) {
        const Slot *slot = slots->pdata[i];
        const Copy *old = versions_first(slot->before), *new = subject_in(slot, finding);
        if (!new)
            continue;
        Exhibit *exhibit = g_new(Exhibit, 1);
        *exhibit = (Exhibit){finding, difference, slot_name(slot, new), {0}};
        for (int which = 0; difference->basis == BASIS_PIXELS && which < PREVIEWS; which++)
            exhibit->previews[which] = kept_preview(store, result, finding, which);
        if (difference->basis == BASIS_PIXELS && !exhibit->previews[PREVIEW_OLD] &&
            !exhibit->previews[PREVIEW_NEW] && !exhibit->previews[PREVIEW_DIFFERENCE])
            make_previews(finder, old, new, exhibit);
        if (difference->basis == BASIS_VALUES && !difference->profile)
            make_profile(finder, old, new, result->rules, difference);
        g_ptr_array_remove_index(slots, i);
        return exhibit;
    }
    return NULL;
}

static bool has_exhibit(const Finding *finding) {
    return finding->before && finding->after && finding->level > LEVEL_NOTE;
}

GPtrArray *exhibits_load(Store *store, Result *result, const Result *baseline) {
    GPtrArray *exhibits = g_ptr_array_new_with_free_func(exhibit_free);
    if (!baseline || !result->differences->len || !result->findings->len)
        return exhibits;
    g_autoptr(GPtrArray) findings = findings_by_size(result->findings),
                         slots = slots_line_up(baseline, result, NULL);
    g_autoptr(GHashTable) differences = differences_index(result->differences);
    g_autoptr(ValueFinder) finder = value_finder_new(store, NULL);
    value_finder_add_kept(finder, baseline);
    value_finder_add_kept(finder, result);
    EACH (const Finding, finding, findings) {
        Difference *difference =
            has_exhibit(finding) ? differences_look_up(differences, finding->before, finding->after)
                                 : NULL;
        Exhibit *exhibit = difference && difference->basis != BASIS_TEXT
                               ? exhibit_for(store, finder, result, slots, finding, difference)
                               : NULL;
        if (exhibit)
            g_ptr_array_add(exhibits, exhibit);
    }
    return exhibits;
}

static void keep_previews(Result *result, const Exhibit *exhibit) {
    for (int which = 0; which < PREVIEWS; which++) {
        GBytes *png = exhibit->previews[which];
        g_autoptr(GBytes) known = png ? kept_preview(NULL, result, exhibit->finding, which) : NULL;
        if (!png || known)
            continue;
        KeptValues kept = {preview_digest(exhibit->finding, which),
                           g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, png), false,
                           g_bytes_ref(png), UNKNOWN};
        g_ptr_array_add(result->kept, g_memdup2(&kept, sizeof kept));
    }
}

void exhibits_keep(Store *store, Result *result, const Result *baseline) {
    g_autoptr(GPtrArray) exhibits = exhibits_load(store, result, baseline);
    g_autoptr(GHashTable) shown = g_hash_table_new(NULL, NULL);
    EACH (const Exhibit, exhibit, exhibits) {
        g_hash_table_add(shown, (void *)exhibit->difference);
        keep_previews(result, exhibit);
    }
    EACH (Difference, difference, result->differences)
        if (!g_hash_table_contains(shown, difference))
            g_clear_pointer(&difference->profile, profile_free);
}
