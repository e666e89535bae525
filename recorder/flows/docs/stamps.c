/* Which results may stand behind a page, and the stamps that they earn. */
#include "flows/docs/page.h"

#include "base/each.h"
#include "base/text.h"
#include "lesson/header.h"

#include <string.h>

enum { NIGHTS_SEARCHED = 10000, FACT_WIDTH = 200 };

static bool is_current(const Lesson *lesson, const char *identity) {
    return identity && g_str_equal(identity, lesson->recipe->identity);
}

/* A stamp speaks of the sources alone, so it outlives a change of the rules in lesson.json. */
static bool load_under_other_rules(const Lesson *lesson, const Cell *cell, Store *store,
                                   Standing **standing, GError **error) {
    g_autoptr(GPtrArray) history =
        store_history(store, cell->lesson_id, cell->model, NIGHTS_SEARCHED, error);
    for (guint i = history ? history->len : 0; i-- > 0;) {
        const ResultSummary *summary = history->pdata[i];
        if (!is_current(lesson, summary->identity))
            continue;
        g_autoptr(Result) result =
            store_get_result(store, summary->run->id, cell->lesson_id, error);
        g_autofree char *revision = result ? result_revision(result) : NULL;
        return result && standing_at(store, cell, revision, LOAD_EVERY, standing, error);
    }
    return history;
}

static bool add_proof(Subject *subject, const Cell *cell, Store *store, GError **error) {
    g_autofree char *revision = lesson_revision(subject->lesson, cell->model);
    g_autoptr(Standing) standing = NULL;
    if (!standing_at(store, cell, revision, LOAD_EVERY, &standing, error) ||
        (!standing && !load_under_other_rules(subject->lesson, cell, store, &standing, error)))
        return false;
    if (standing && standing->result->status == STATUS_PASSED && !state_is_open(standing->state))
        g_ptr_array_add(subject->proofs, g_steal_pointer(&standing));
    return true;
}

Subject *subject_load(const Lesson *lesson, const GPtrArray *cells, Store *store, GError **error) {
    Subject *subject = g_new(Subject, 1);
    *subject = (Subject){lesson, standings_new()};
    EACH (Cell, cell, cells) {
        if (lesson->recipe && cell->kind == RUN_GPU && g_str_equal(cell->lesson, lesson->name) &&
            !add_proof(subject, cell, store, error)) {
            subject_free(subject);
            return NULL;
        }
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
static bool keep_true_stamp(Page *page, const Lesson *lesson, const Result *proof,
                            GPtrArray *present, char **kept, GError **error) {
    const Run *latest = proof->run;
    g_autofree char *newest = stamp_for(lesson, latest);
    if (take_stamp(present, newest))
        *kept = g_steal_pointer(&newest);
    if (*kept || page->refresh || !present->len)
        return true;
    g_autoptr(GPtrArray) history = store_history(page->store, proof->lesson_id,
                                                 latest->environment.model, NIGHTS_SEARCHED, error);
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
    EACH (Standing, proof, subject->proofs) {
        const Run *run = proof->result->run;
        char *kept = NULL;
        if (!keep_true_stamp(page, subject->lesson, proof->result, header->stamps, &kept, error))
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
