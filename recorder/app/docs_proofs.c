/* Which results may stand behind a page, and the stamps that they earn. */
#include "app/docs_page.h"

#include "base/each.h"
#include "base/text.h"
#include "drift/drift.h"
#include "lesson/header.h"

#include <string.h>

enum { NIGHTS_SEARCHED = 10000, FACT_WIDTH = 200 };

static void proof_free(gpointer data) {
    Proof *proof = data;
    g_clear_pointer(&proof->latest, result_free);
    g_clear_pointer(&proof->baseline, result_free);
    g_free(proof);
}

static bool is_current(const Lesson *lesson, const char *identity) {
    return identity && g_str_equal(identity, lesson->recipe->identity);
}

/* An edit may have been recorded and then undone. */
static bool load_latest_current(const Lesson *lesson, const char *model, Store *store,
                                Result **result, GError **error) {
    if (!store_latest(store, lesson->name, model, result, error))
        return false;
    if (!*result || ((*result)->recipe && is_current(lesson, (*result)->recipe->identity)))
        return true;
    g_clear_pointer(result, result_free);
    g_autoptr(GPtrArray) history =
        store_history(store, lesson->name, model, NIGHTS_SEARCHED, error);
    for (guint i = history ? history->len : 0; i-- > 0;) {
        const Glimpse *glimpse = history->pdata[i];
        if (is_current(lesson, glimpse->identity))
            return store_result(store, glimpse->run->id, lesson->name, result, error);
    }
    return history;
}

static bool holds(Proof *proof) {
    if (!proof->latest || proof->latest->status != STATUS_PASSED)
        return false;
    /* An acceptance or a merge may have moved the baseline since that night. */
    if (proof->baseline && g_strcmp0(proof->latest->baseline_run, proof->baseline->run->id) != 0)
        drift_judge(proof->latest, &(Precedent){.baseline = proof->baseline});
    return proof->latest->verdict != VERDICT_DRIFT;
}

Subject *subject_load(const Lesson *lesson, const GPtrArray *cells, Store *store, GError **error) {
    Subject *subject = g_new(Subject, 1);
    *subject = (Subject){lesson, g_ptr_array_new_with_free_func(proof_free)};
    EACH (Cell, cell, cells) {
        if (!lesson->recipe || cell->kind != RUN_GPU || !g_str_equal(cell->lesson, lesson->name))
            continue;
        Proof *proof = g_new0(Proof, 1);
        g_ptr_array_add(subject->proofs, proof);
        if (!load_latest_current(lesson, cell->model, store, &proof->latest, error) ||
            !store_baseline(store, lesson->name, cell->model, &proof->baseline, error)) {
            subject_free(subject);
            return NULL;
        }
        if (!holds(proof))
            g_ptr_array_remove(subject->proofs, proof);
    }
    return subject;
}

void subject_free(Subject *subject) {
    g_ptr_array_unref(subject->proofs);
    g_free(subject);
}

/* Facts may come from an imported bundle, and must not be able to leave their comment. */
static char *harmless(const char *fact) {
    static GRegex *risky;
    g_autofree char *line = text_excerpt(fact, FACT_WIDTH);
    return g_strstrip(
        g_regex_replace_literal(text_regex(&risky, "[ *\\\\<>`:]+"), line, -1, 0, " ", 0, NULL));
}

char *model_with_article(const char *model) {
    g_autofree char *name = harmless(model);
    bool spelt_out = *name && !g_ascii_islower(name[1]);
    bool vowel = *name && strchr(spelt_out ? "AEFHILMNORSX" : "AEIOU", *name);
    return g_strconcat(vowel ? "an " : "a ", name, NULL);
}

static void append_fact(GString *stamp, const char *before, const char *fact, const char *after) {
    g_autofree char *text = fact ? harmless(fact) : NULL;
    if (text && *text)
        g_string_append_printf(stamp, "%s%s%s", before, text, after);
}

static char *stamp_for(const Lesson *lesson, const Run *run) {
    const Environment *facts = &run->environment;
    g_autofree char *card = model_with_article(facts->model);
    GString *stamp = g_string_new(NULL);
    append_fact(stamp, "Verified ", run->night, " on ");
    g_string_append(stamp, card);
    append_fact(stamp, " (compute capability ", facts->compute_capability, ")");
    append_fact(stamp, ", driver ", facts->driver, "");
    const char *patch = facts->toolkit ? strrchr(facts->toolkit, '.') : NULL;
    g_autofree char *release =
        patch ? g_strndup(facts->toolkit, (gsize)(patch - facts->toolkit)) : NULL;
    append_fact(stamp, ", CUDA ", release, "");
    append_fact(stamp, " (V", facts->toolkit, ")");
    size_t folder = g_str_equal(lesson->folder, ".") ? 0 : strlen(lesson->folder) + 1;
    append_fact(stamp, ". Transcript: ", lesson->evidence + folder, "/");
    append_fact(stamp, "run-", run->night, ".txt");
    return g_string_free(stamp, FALSE);
}

static bool take_stamp(GPtrArray *present, const char *stamp) {
    guint index = 0;
    return g_ptr_array_find_with_equal_func(present, stamp, g_str_equal, &index) &&
           g_ptr_array_remove_index(present, index);
}

/* Moves the stamp of a passing night from `present` to `*kept`, if there is one. */
static bool keep_true_stamp(Page *page, const Lesson *lesson, const Run *latest, GPtrArray *present,
                            char **kept, GError **error) {
    g_autofree char *newest = stamp_for(lesson, latest);
    if (take_stamp(present, newest))
        *kept = g_steal_pointer(&newest);
    if (*kept || page->refresh || !present->len)
        return true;
    g_autoptr(GPtrArray) history =
        store_history(page->store, lesson->name, latest->environment.model, NIGHTS_SEARCHED, error);
    for (guint i = 0; history && !*kept && i < history->len; i++) {
        const Glimpse *night = history->pdata[i];
        if (night->status != STATUS_PASSED || !is_current(lesson, night->identity))
            continue;
        g_autofree char *stamp = stamp_for(lesson, night->run);
        if (take_stamp(present, stamp))
            *kept = g_steal_pointer(&stamp);
    }
    return history;
}

GBytes *page_with_stamps(Page *page, const Subject *subject, GError **error) {
    g_autoptr(Header) header = header_read(page->content);
    page->marked = header->build || header->stamps->len;
    int line = header->stamp_after_line + 1 + (header->stamp_after_line > 0);
    guint places_before = page->places->len;

    g_autoptr(GPtrArray) wanted = g_ptr_array_new_with_free_func(g_free);
    EACH (Proof, proof, subject->proofs) {
        const Run *run = proof->latest->run;
        char *kept = NULL;
        if (!keep_true_stamp(page, subject->lesson, run, header->stamps, &kept, error))
            return NULL;
        if (!kept)
            page_note(page, line, "stamp", true, "no stamp for its pass on %s on %s",
                      run->environment.model, run->night);
        g_ptr_array_add(wanted, kept ? kept : stamp_for(subject->lesson, run));
    }
    EACH (char, stamp, header->stamps) {
        stamp[strcspn(stamp, "(,")] = '\0';
        page_note(page, line, "stamp", true,
                  page->refresh
                      ? "\"%s\" is not from the latest passing night"
                      : "no passing run of this source with no open drift stands behind \"%s\"",
                  g_strchomp(stamp));
    }
    return page->places->len == places_before ? g_bytes_ref(page->content)
                                              : header_restamp(page->content, wanted);
}
