/* Which of tonight's drift the night before had too. */
#include "base/each.h"
#include "drift/drift.h"

#include <string.h>

/* Where it is, which stands before the colon, and the words of the rest. */
static char *without_figures(const char *summary) {
    GString *kept = g_string_new_len(summary, (gssize)strcspn(summary, ":"));
    for (const char *at = summary + kept->len; *at; at++)
        if (g_ascii_isalpha(*at))
            g_string_append_c(kept, *at);
    return g_string_free(kept, FALSE);
}

/* What a finding is known by from night to night. With no edit in between, a figure that moves is
 * the same drift. Other rules may have used other words, so then only its kind tells. */
static char *identity_of(const Finding *finding, bool edited, bool reworded) {
    g_autofree char *words = finding->subject ? g_strdup(finding->subject)
                             : edited         ? g_strdup(finding->summary)
                             : reworded       ? g_strdup("")
                                              : without_figures(finding->summary);
    return g_strdup_printf("%d %d %s", finding->kind, finding->size, words);
}

void drift_mark_old_findings(Result *tonight, const Result *previous) {
    if (!previous || g_strcmp0(previous->baseline_run, tonight->baseline_run))
        return;
    bool edited = result_is_rebuilt(tonight, previous);
    bool reworded = g_strcmp0(previous->edition, tonight->edition) != 0;
    g_autoptr(GHashTable) earlier = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    EACH (const Finding, finding, previous->findings)
        if (finding->level == LEVEL_DRIFT)
            g_hash_table_add(earlier, identity_of(finding, edited, reworded));
    EACH (Finding, finding, tonight->findings) {
        g_autofree char *identity = identity_of(finding, edited, reworded);
        finding->was_there = g_hash_table_contains(earlier, identity);
    }
}
