#include "flows/values/keep.h"

#include "base/each.h"
#include "drift/values/files.h"
#include "drift/values/slots.h"
#include "drift/values/summary.h"
#include "flows/values/finder.h"

enum { WHOLE_BYTES = 1 << 20, MOST_WHOLE = 256, MOST_SUMMARIES = 64 };

typedef struct {
    Result *result;
    ValueFinder *finder;
    GHashTable *done; /* digests */
    gint64 room;
} Keeping;

static gint64 count_nonfinite(const Copy *copy, GBytes *content, bool is_summary) {
    if (!value_type_epsilon(copy->type))
        return 0;
    ValueSource source = value_source_of(content);
    g_autoptr(GBytes) summary =
        is_summary ? g_bytes_ref(content) : summary_make(&source, copy->type);
    return summary_count_nonfinite(summary);
}

/* Takes `content`, unless it is NULL. */
static bool add_kept(Keeping *keeping, const Copy *copy, GBytes *content, bool is_summary) {
    if (!content)
        return false;
    gint64 nonfinite = count_nonfinite(copy, content, is_summary);
    KeptValues kept = {g_strdup(copy->digest),
                       g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, content), is_summary,
                       content, nonfinite ? nonfinite : UNKNOWN};
    g_ptr_array_add(keeping->result->kept, g_memdup2(&kept, sizeof kept));
    g_hash_table_add(keeping->done, copy->digest);
    return true;
}

static void keep_whole(Keeping *keeping, const Copy *copy) {
    if (copy && copy->bytes <= keeping->room && keeping->result->kept->len < MOST_WHOLE &&
        !g_hash_table_contains(keeping->done, copy->digest) &&
        add_kept(keeping, copy, value_finder_read(keeping->finder, copy), false))
        keeping->room -= copy->bytes;
}

static bool keep_summary(Keeping *keeping, const Copy *copy) {
    g_auto(OpenValues) values = {0};
    return !g_hash_table_contains(keeping->done, copy->digest) &&
           value_finder_open(keeping->finder, copy, &values) &&
           add_kept(keeping, copy, summary_make(&values.source, copy->type), true);
}

/* A text is judged by what varies between all its versions, and a summary is of no use there. */
static void keep_varying_text(Keeping *keeping, const Slot *slot) {
    const Copy *first = versions_first(slot->before);
    if (slot->kind != SLOT_FILE || first->bytes > keeping->room || !versions_vary(slot->before))
        return;
    g_autoptr(GBytes) content = value_finder_read(keeping->finder, first);
    for (guint run = 0; content && file_is_text(content) && run < slot->before->len; run++)
        keep_whole(keeping, slot->before->pdata[run]);
}

static int smallest_first(const void *left, const void *right) {
    const Copy *a = *(Copy *const *)left, *b = *(Copy *const *)right;
    return (a->bytes > b->bytes) - (a->bytes < b->bytes);
}

void keep_values(Result *result) {
    g_autoptr(GPtrArray) slots = slots_line_up(result, NULL, NULL);
    g_autoptr(ValueFinder) finder = value_finder_new(NULL, NULL);
    g_autoptr(GHashTable) done = g_hash_table_new(g_str_hash, g_str_equal);
    Keeping keeping = {result, finder, done, WHOLE_BYTES};
    /* From the last, since a program's last results have been through all its work. */
    g_autoptr(GPtrArray) copies = g_ptr_array_new();
    for (guint i = slots->len; i-- > 0;) {
        const Slot *slot = slots->pdata[i];
        keep_varying_text(&keeping, slot);
        g_ptr_array_add(copies, (void *)versions_first(slot->before));
    }
    g_autoptr(GPtrArray) by_size = g_ptr_array_copy(copies, NULL, NULL);
    g_ptr_array_sort(by_size, smallest_first);
    EACH (const Copy, copy, by_size)
        keep_whole(&keeping, copy);
    guint summaries = 0;
    EACH (const Copy, copy, copies)
        summaries += summaries < MOST_SUMMARIES && keep_summary(&keeping, copy);
}

void keep_known_values(Result *result, const Result *baseline) {
    g_autoptr(GPtrArray) slots = slots_line_up(result, NULL, NULL);
    g_autoptr(GHashTable) digests = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (const Slot, slot, slots)
        g_hash_table_add(digests, versions_first(slot->before)->digest);
    EACH (const KeptValues, known, baseline->kept) {
        if (!g_hash_table_contains(digests, known->digest))
            continue;
        KeptValues kept = {g_strdup(known->digest), g_strdup(known->sha256), known->is_summary,
                           NULL, known->nonfinite};
        g_ptr_array_add(result->kept, g_memdup2(&kept, sizeof kept));
    }
}
