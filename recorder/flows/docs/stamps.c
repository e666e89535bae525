/* Which results may stand behind a page, and the stamps that they earn. */
#include "flows/docs/page.h"

#include "base/each.h"
#include "base/text.h"
#include "drift/drift.h"
#include "flows/standing.h"
#include "flows/unanswered.h"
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
        const ResultSummary *summary = history->pdata[i];
        if (is_current(lesson, summary->identity))
            return store_result(store, summary->run->id, lesson->name, result, error);
    }
    return history;
}

static bool holds(Result *result, const Result *baseline) {
    if (!result || result->status != STATUS_PASSED)
        return false;
    /* An acceptance or a merge may have moved the baseline since that night. */
    if (baseline && g_strcmp0(result->baseline_run, baseline->run->id) != 0)
        drift_judge(result, &(Precedent){.baseline = baseline});
    return result->verdict != VERDICT_DRIFT;
}

/* What the latest result leaves unanswered must hold as well. */
static bool check_proof(Proof *proof, const Cell *cell, Store *store, bool *sound, GError **error) {
    *sound = holds(proof->latest, proof->baseline);
    if (!*sound || !g_str_equal(proof->latest->run->id, cell->latest_run))
        return true;
    g_autoptr(GPtrArray) runs = unanswered_runs(store, proof->latest, error);
    for (guint i = 0; runs && *sound && i < runs->len; i++) {
        g_autoptr(Result) earlier = stored_result(store, runs->pdata[i], cell->lesson, error);
        if (!earlier)
            return false;
        *sound = holds(earlier, proof->baseline);
    }
    return runs;
}

Subject *subject_load(const Lesson *lesson, const GPtrArray *cells, Store *store, GError **error) {
    Subject *subject = g_new(Subject, 1);
    *subject = (Subject){lesson, g_ptr_array_new_with_free_func(proof_free)};
    EACH (Cell, cell, cells) {
        if (!lesson->recipe || cell->kind != RUN_GPU || !g_str_equal(cell->lesson, lesson->name))
            continue;
        Proof *proof = g_new0(Proof, 1);
        g_ptr_array_add(subject->proofs, proof);
        bool sound = false;
        if (!load_latest_current(lesson, cell->model, store, &proof->latest, error) ||
            !store_baseline(store, lesson->name, cell->model, &proof->baseline, error) ||
            !check_proof(proof, cell, store, &sound, error)) {
            subject_free(subject);
            return NULL;
        }
        if (!sound)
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

static bool has_transcript(const Page *page, const Lesson *lesson, const Run *run) {
    g_autofree char *path =
        g_strdup_printf("%s/%s/run-%s.txt", page->course->root, lesson->evidence, run->night);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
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
        const ResultSummary *night = history->pdata[i];
        if (night->status != STATUS_PASSED || !is_current(lesson, night->identity))
            continue;
        g_autofree char *stamp = stamp_for(lesson, night->run);
        if (has_transcript(page, lesson, night->run) && take_stamp(present, stamp))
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
    const Run *untold = NULL; /* a stamped night whose transcript isn't there */
    EACH (Proof, proof, subject->proofs) {
        const Run *run = proof->latest->run;
        char *kept = NULL;
        if (!keep_true_stamp(page, subject->lesson, run, header->stamps, &kept, error))
            return NULL;
        if (!kept)
            page_note(page, line, "stamp", true, "no stamp for its pass on %s on %s",
                      run->environment.model, run->night);
        g_autofree char *newest = stamp_for(subject->lesson, run);
        if ((!kept || g_str_equal(kept, newest)) && !has_transcript(page, subject->lesson, run))
            untold = run;
        g_ptr_array_add(wanted, kept ? kept : g_steal_pointer(&newest));
    }
    EACH (char, stamp, header->stamps) {
        stamp[strcspn(stamp, "(,")] = '\0';
        page_note(page, line, "stamp", true,
                  page->refresh
                      ? "\"%s\" is not from the latest passing night"
                      : "no passing run of this source with no open drift stands behind \"%s\"",
                  g_strchomp(stamp));
    }
    bool restamps = page->places->len > places_before;
    if (untold)
        page_note(page, line, "stamp", false,
                  "its transcript run-%s.txt is not in the course; export that night and import it",
                  untold->night);
    return restamps ? header_restamp(page->content, wanted) : g_bytes_ref(page->content);
}
