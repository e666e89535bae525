#include "model/doubt.h"

#include "base/each.h"
#include "base/text.h"

enum { SUMMARY_WIDTH = 400, KEY_DIGITS = 16 };

const char *const doubt_kind_names[] = {"line",       "nonfinite", "repeats",   "race",
                                        "uncompared", "untraced",  "sanitizer", NULL};

static void doubt_free(void *data) {
    Doubt *doubt = data;
    g_free(doubt->summary);
    g_free(doubt->key);
    g_free(doubt);
}

GPtrArray *doubts_new(void) {
    return g_ptr_array_new_with_free_func(doubt_free);
}

static bool has_key(const GPtrArray *doubts, const char *key) {
    EACH (const Doubt, doubt, doubts)
        if (g_str_equal(doubt->key, key))
            return true;
    return false;
}

void doubts_add(GPtrArray *doubts, DoubtKind kind, const char *evidence, const char *format, ...) {
    g_autofree char *both = g_strjoin("\n", doubt_kind_names[kind], evidence, NULL);
    g_autofree char *key = g_compute_checksum_for_string(G_CHECKSUM_SHA256, both, -1);
    key[KEY_DIGITS] = '\0';
    if (has_key(doubts, key))
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *summary = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    Doubt doubt = {kind, text_excerpt(summary, SUMMARY_WIDTH), g_strdup(key)};
    g_ptr_array_add(doubts, g_memdup2(&doubt, sizeof doubt));
}

void doubts_add_copy(GPtrArray *doubts, const Doubt *doubt) {
    if (has_key(doubts, doubt->key))
        return;
    Doubt copy = {doubt->kind, g_strdup(doubt->summary), g_strdup(doubt->key)};
    g_ptr_array_add(doubts, g_memdup2(&copy, sizeof copy));
}

void doubts_remove(GPtrArray *doubts, char **keys) {
    for (guint i = doubts->len; keys && i-- > 0;)
        if (g_strv_contains((const char *const *)keys, ((Doubt *)doubts->pdata[i])->key))
            g_ptr_array_remove_index(doubts, i);
}
