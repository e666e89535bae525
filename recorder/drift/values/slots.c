#include "drift/values/slots.h"

#include "base/each.h"
#include "base/text.h"

enum { LEAST_MAJORITY = 3 };

static void slot_free(void *data) {
    Slot *slot = data;
    g_ptr_array_unref(slot->before);
    g_ptr_array_unref(slot->after);
    g_ptr_array_unref(slot->old_build);
    g_free(slot);
}

bool copies_equal(const Copy *a, const Copy *b) {
    if (!a || !b || a->bytes != b->bytes)
        return a == b;
    if (!a->legacy_digest == !b->legacy_digest)
        return g_str_equal(a->digest, b->digest);
    return g_str_equal(a->legacy_digest ? a->legacy_digest : a->digest,
                       b->legacy_digest ? b->legacy_digest : b->digest);
}

const Copy *versions_first(const GPtrArray *versions) {
    for (guint i = 0; i < versions->len; i++)
        if (versions->pdata[i])
            return versions->pdata[i];
    return NULL;
}

bool versions_vary(const GPtrArray *versions) {
    for (guint i = 1; i < versions->len; i++)
        if (!copies_equal(versions->pdata[0], versions->pdata[i]))
            return true;
    return false;
}

bool versions_hold(const GPtrArray *versions, const Copy *copy) {
    for (guint i = 0; i < versions->len; i++)
        if (copies_equal(versions->pdata[i], copy))
            return true;
    return false;
}

/* For each sample that knows this kind of data, its array of Copy. Files are compared between
 * pinned runs, or else between unpinned ones. */
static GPtrArray *lists_of(const GPtrArray *samples, SlotKind kind, bool pinned) {
    GPtrArray *lists = g_ptr_array_new();
    for (guint i = 0; samples && i < samples->len; i++) {
        const Sample *sample = samples->pdata[i];
        const Trace *trace = trace_is_whole(sample->trace) ? sample->trace : NULL;
        if (kind == SLOT_COPY && trace)
            g_ptr_array_add(lists, trace->copies);
        else if (kind == SLOT_MEMORY && trace && trace->watched)
            g_ptr_array_add(lists, trace->memory);
        else if (kind == SLOT_FILE && sample->lists_files && sample->pinned == pinned)
            g_ptr_array_add(lists, sample->files);
    }
    return lists;
}

/* A date or a process id in a name would make it a new file every night. */
static char *timeless_path(const Copy *file) {
    static GRegex *number;
    return g_regex_replace_literal(text_regex(&number, "\\d[\\d_:.T-]{2,}\\d"),
                                   file->path ? file->path : "", -1, 0, "#", 0, NULL);
}

/* Copies that give the same key are one slot. Each kind tries its keys in turn. */
static char *key_of(const Copy *copy, SlotKind kind, int attempt) {
    if (kind == SLOT_FILE)
        return attempt == 0 ? g_strdup(copy->path ? copy->path : "") : timeless_path(copy);
    char *parameter = g_strdup_printf("%d %s", copy->parameter, copy->after ? copy->after : "");
    /* An array goes by its name first, since a result and its reference often hold the same. */
    if (attempt == (copy->path ? 1 : 2))
        return parameter;
    g_autofree char *where = parameter;
    return attempt == 0 ? g_strconcat(where, copy->digest, NULL) : g_strdup(copy->digest);
}

static void pair_by_key(const GPtrArray *firsts, const GPtrArray *list, SlotKind kind, int attempt,
                        int *slot_of, bool *taken) {
    g_autoptr(GHashTable) waiting =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_queue_free);
    for (guint slot = 0; slot < firsts->len; slot++) {
        g_autofree char *key = taken[slot] ? NULL : key_of(firsts->pdata[slot], kind, attempt);
        if (key && !g_hash_table_contains(waiting, key))
            g_hash_table_insert(waiting, g_strdup(key), g_queue_new());
        if (key)
            g_queue_push_tail(g_hash_table_lookup(waiting, key), GUINT_TO_POINTER(slot));
    }
    /* Where waits came or went, a buffer's last readings are those that belong together. */
    bool backwards = kind == SLOT_MEMORY && attempt == 2;
    for (guint step = 0; step < list->len; step++) {
        guint i = backwards ? list->len - 1 - step : step;
        g_autofree char *key = slot_of[i] < 0 ? key_of(list->pdata[i], kind, attempt) : NULL;
        GQueue *slots = key ? g_hash_table_lookup(waiting, key) : NULL;
        if (slots && slots->length)
            taken[slot_of[i] = GPOINTER_TO_INT(backwards ? g_queue_pop_tail(slots)
                                                         : g_queue_pop_head(slots))] = true;
    }
}

/* For each Copy of `list`, the index of its slot among those whose first versions are `firsts`, or
 * -1. The caller frees it. */
static int *pair_up(const GPtrArray *firsts, const GPtrArray *list, SlotKind kind) {
    static const int attempts[] = {[SLOT_COPY] = 0, [SLOT_MEMORY] = 3, [SLOT_FILE] = 2};
    int *slot_of = g_new(int, list->len + 1);
    g_autofree bool *taken = g_new0(bool, firsts->len + 1);
    for (guint i = 0; i < list->len; i++)
        slot_of[i] = -1;
    for (int attempt = 0; attempt < attempts[kind]; attempt++)
        pair_by_key(firsts, list, kind, attempt, slot_of, taken);
    for (guint i = 0, slot = 0; kind != SLOT_FILE && i < list->len; i++) {
        while (slot < firsts->len && (taken[slot] || ((Copy *)firsts->pdata[slot])->path))
            slot++;
        if (slot_of[i] < 0 && !((Copy *)list->pdata[i])->path && slot < firsts->len)
            slot_of[i] = (int)slot++;
    }
    return slot_of;
}

static GPtrArray *absent_versions(const GPtrArray *lists) {
    GPtrArray *versions = g_ptr_array_new();
    g_ptr_array_set_size(versions, (int)lists->len);
    return versions;
}

/* `sides` holds the lists of the baseline, of tonight and of the old build. */
static void add_slots(GPtrArray *slots, SlotKind kind, GPtrArray *const sides[3]) {
    guint start = slots->len;
    g_autoptr(GPtrArray) firsts = g_ptr_array_new();
    for (int side = 0; side < 3; side++) {
        for (guint run = 0; run < sides[side]->len; run++) {
            const GPtrArray *list = sides[side]->pdata[run];
            g_autofree int *slot_of = pair_up(firsts, list, kind);
            for (guint i = 0; i < list->len; i++) {
                if (slot_of[i] < 0) {
                    Slot slot = {kind,
                                 i,
                                 list->len,
                                 absent_versions(sides[0]),
                                 absent_versions(sides[1]),
                                 absent_versions(sides[2]),
                                 false};
                    slot_of[i] = (int)firsts->len;
                    g_ptr_array_add(firsts, list->pdata[i]);
                    g_ptr_array_add(slots, g_memdup2(&slot, sizeof slot));
                }
                Slot *slot = slots->pdata[start + (guint)slot_of[i]];
                (GPtrArray *[]){slot->before, slot->after, slot->old_build}[side]->pdata[run] =
                    list->pdata[i];
            }
        }
    }
}

/* The first version is the one that is kept and measured from, so it must not be the odd one. */
static void put_odd_run_last(Slot *slot) {
    GPtrArray *versions = slot->before;
    if (versions->len <= LEAST_MAJORITY || slot->kind == SLOT_FILE || versions_hold(versions, NULL))
        return;
    const Copy *usual =
        versions->pdata[copies_equal(versions->pdata[0], versions->pdata[1]) ? 0 : 2];
    guint odd = 0, odd_count = 0;
    for (guint run = 0; run < versions->len; run++) {
        if (copies_equal(usual, versions->pdata[run]))
            continue;
        odd = run;
        odd_count++;
    }
    slot->has_odd_run = odd_count == 1;
    if (slot->has_odd_run)
        g_ptr_array_add(versions, g_ptr_array_steal_index(versions, odd));
}

GPtrArray *slots_line_up(const Result *baseline, const Result *tonight,
                         const GPtrArray *old_build) {
    GPtrArray *slots = g_ptr_array_new_with_free_func(slot_free);
    bool pinned = result_is_pinned(baseline) && (!tonight || result_is_pinned(tonight));
    for (SlotKind kind = SLOT_COPY; kind <= SLOT_FILE; kind++) {
        g_autoptr(GPtrArray) before = lists_of(baseline->samples, kind, pinned);
        g_autoptr(GPtrArray) after = lists_of(tonight ? tonight->samples : NULL, kind, pinned);
        g_autoptr(GPtrArray) old = lists_of(old_build, kind, pinned);
        if (before->len && (after->len || !tonight))
            add_slots(slots, kind, (GPtrArray *[]){before, after, old});
    }
    EACH (Slot, slot, slots)
        put_odd_run_last(slot);
    return slots;
}

bool slot_is_read_elsewhere(const Slot *slot, const GPtrArray *slots) {
    const Copy *before = versions_first(slot->before), *after = versions_first(slot->after);
    if (slot->kind != SLOT_MEMORY || !before == !after)
        return false;
    const Copy *own = before ? before : after;
    EACH (const Slot, other, slots) {
        const Copy *copy = versions_first(before ? other->after : other->before);
        if (copy && *own->digest && copy->bytes == own->bytes &&
            (other->kind == SLOT_COPY || own->path
                 ? g_str_equal(copy->digest, own->digest)
                 : other->kind == SLOT_MEMORY && copy->parameter == own->parameter &&
                       !g_strcmp0(copy->after, own->after)))
            return true;
    }
    return false;
}

bool results_vary(const Result *result) {
    g_autoptr(GPtrArray) slots = slots_line_up(result, NULL, NULL);
    EACH (const Slot, slot, slots)
        if (slot->kind != SLOT_FILE && versions_vary(slot->before))
            return true;
    return false;
}
