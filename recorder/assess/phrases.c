#include "assess/phrases.h"

#include <string.h>

typedef struct {
    const char *text;
    size_t length;
    guint row;
} Cue;

enum { CUE_BUCKETS = 4096 };

static guint bucket_of(const char *text) {
    /* One bit tells a capital from its small letter. */
    return (((guchar)text[0] | 0x20u) * 67u + ((guchar)text[1] | 0x20u)) % CUE_BUCKETS;
}

/* The cues of all rows, by their first two bytes. */
static GSList *const *cue_index(void) {
    static GSList *buckets[CUE_BUCKETS], **ready;
    if (g_once_init_enter(&ready)) {
        for (guint row = 0; row < phrase_count; row++) {
            for (const char *at = phrase_table[row].cues; *at; at += *at == '|') {
                Cue cue = {at, strcspn(at, "|"), row};
                GSList **bucket = &buckets[bucket_of(at)];
                *bucket = g_slist_prepend(*bucket, g_memdup2(&cue, sizeof cue));
                at += cue.length;
            }
        }
        g_once_init_leave(&ready, &buckets[0]);
    }
    return ready;
}

static bool starts_with_cue(const char *text, const Cue *cue) {
    size_t same = 0;
    while (same < cue->length && (text[same] | 0x20) == (cue->text[same] | 0x20) && text[same])
        same++;
    return same == cue->length;
}

static bool find_cues(const char *line, bool *cued) {
    GSList *const *buckets = cue_index();
    bool any = false;
    for (const char *at = line; *at; at++) {
        for (const GSList *link = buckets[bucket_of(at)]; link; link = link->next) {
            const Cue *cue = link->data;
            if (starts_with_cue(at, cue))
                any = cued[cue->row] = true;
        }
    }
    return any;
}

GRegex *phrase_regex(GRegex **slot, const char *pattern) {
    if (g_once_init_enter(slot)) {
        g_autoptr(GError) error = NULL;
        GRegex *regex =
            g_regex_new(pattern, G_REGEX_RAW | G_REGEX_CASELESS | G_REGEX_OPTIMIZE, 0, &error);
        g_assert_no_error(error);
        g_once_init_leave(slot, regex);
    }
    return *slot;
}

static bool apply_row(guint row, char *line) {
    static GRegex *compiled[MOST_PHRASES];
    const Phrase *phrase = &phrase_table[row];
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(phrase_regex(&compiled[row], phrase->pattern), line, 0, &match))
        return false;
    for (bool more = phrase->meaning <= MEANS_HARMLESS; more;
         more = g_match_info_next(match, NULL)) {
        int start = 0, end = 0;
        g_match_info_fetch_pos(match, 0, &start, &end);
        memset(line + start, '~', (size_t)(end - start));
    }
    return true;
}

Meanings phrases_read(char *line, bool *matched) {
    bool cued[MOST_PHRASES] = {false};
    if (!find_cues(line, cued))
        return 0;
    Meanings meanings = 0;
    for (guint row = 0; row < phrase_count; row++) {
        if (!cued[row] || !apply_row(row, line))
            continue;
        meanings |= 1u << phrase_table[row].meaning;
        if (matched)
            matched[row] = true;
    }
    return meanings;
}
