/* Which results may stand behind a page, and the stamps that they earn. */
#include "flows/docs/page.h"

#include "base/each.h"
#include "base/text.h"
#include "flows/later_nights.h"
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
        if (!is_current(lesson, summary->identity) || store_is_retracted(store, summary->run->id))
            continue;
        g_autoptr(Result) result =
            store_get_result(store, summary->run->id, cell->lesson_id, error);
        g_autofree char *revision = result ? result_revision(result) : NULL;
        return result && standing_at(store, cell, revision, LOAD_EVERY, standing, error);
    }
    return history;
}

static bool add_proof(Subject *subject, const Cell *cell, const LaterNights *later, Store *store,
                      GError **error) {
    g_autofree char *revision = lesson_revision(subject->lesson, cell->model);
    g_autoptr(Standing) standing = NULL;
    if (!standing_at(store, cell, revision, LOAD_EVERY, &standing, error) ||
        (!standing && !load_under_other_rules(subject->lesson, cell, store, &standing, error)))
        return false;
    Run *night = standing ? standing->result->run : later->quiet ? later->quiet->run : NULL;
    if (!standing && night && later->quiet->status == STATUS_PASSED &&
        !(standing = standing_in_run(store, cell, cell->baseline_run, LOAD_EVERY, error)))
        return false;
    if ((later->open && state_is_open(later->open->state)) ||
        (standing &&
         (standing->result->status != STATUS_PASSED || state_is_open(standing->state)))) {
        g_ptr_array_add(subject->refuted, g_strdup(cell->model));
    } else if (standing) {
        g_ptr_array_add(subject->nights, run_ref(night));
        g_ptr_array_add(subject->proofs, g_steal_pointer(&standing));
    }
    return true;
}

static bool has_own_nights(Store *store, const Checkout *checkout, const Cell *cell) {
    const BaselineFile *file = checkout_file(checkout, cell->lesson_id, cell->model);
    for (guint i = 0; file && i < file->log->len; i++)
        if (g_str_equal(((Decision *)file->log->pdata[i])->run, cell->latest_run)) {
            g_autoptr(Run) run = store_find_run(store, cell->latest_run, NULL);
            return run && store_recorded_here(store, run);
        }
    return true;
}

Subject *subject_load(const Course *course, const Checkout *checkout, const Lesson *lesson,
                      const GPtrArray *cells, Store *store, GError **error) {
    Subject *subject = g_new(Subject, 1);
    *subject = (Subject){lesson, standings_new(),
                         g_ptr_array_new_with_free_func((GDestroyNotify)run_unref),
                         g_ptr_array_new_with_free_func(g_free), false};
    EACH (Cell, cell, cells) {
        if (!lesson->recipe || cell->kind != RUN_GPU)
            continue;
        g_auto(LaterNights) later = later_nights(checkout, course, store, cell);
        subject->recorded |= has_own_nights(store, checkout, cell);
        if (!add_proof(subject, cell, &later, store, error)) {
            subject_free(subject);
            return NULL;
        }
    }
    return subject;
}

void subject_free(Subject *subject) {
    g_ptr_array_unref(subject->proofs);
    g_ptr_array_unref(subject->nights);
    g_ptr_array_unref(subject->refuted);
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

typedef enum { TOLD_NOTHING, TOLD_OTHERWISE, TOLD_TRUE } Told;

/* What the transcript that a stamp names says of it. For TOLD_TRUE, `*model` is the caller's. */
static Told ask_transcript(const Page *page, const Lesson *lesson, const char *stamp,
                           char **model) {
    static GRegex *date;
    g_autofree char *night = text_capture(&date, "^Verified (\\d{4}-\\d\\d-\\d\\d)", stamp);
    g_autoptr(GPtrArray) sections =
        night ? sections_read(page->course->root, lesson->evidence, night) : NULL;
    for (guint i = 0; sections && i < sections->len; i++) {
        const Section *section = sections->pdata[i];
        g_autofree char *earned = stamp_for(lesson, section->run);
        if (section->run->kind == RUN_GPU && section->status == STATUS_PASSED &&
            is_current(lesson, section->identity) && g_str_equal(earned, stamp) &&
            !section->retracted && !store_is_retracted(page->store, section->run->id)) {
            *model = g_strdup(section->run->environment.model);
            return TOLD_TRUE;
        }
    }
    return sections && sections->len ? TOLD_OTHERWISE : TOLD_NOTHING;
}

/* Takes the stamp of a passing night on that model out of `present`, or returns NULL. */
static char *keep_true_stamp(Page *page, const Lesson *lesson, const Run *latest,
                             GPtrArray *present) {
    g_autofree char *newest = stamp_for(lesson, latest);
    if (take_stamp(present, newest))
        return g_steal_pointer(&newest);
    for (guint i = 0; i < present->len; i++) {
        g_autofree char *model = NULL;
        const char *stamp = present->pdata[i];
        bool is_later = strncmp(stamp, newest, strlen("Verified YYYY-MM-DD")) > 0;
        if ((!page->refresh || is_later) &&
            ask_transcript(page, lesson, stamp, &model) == TOLD_TRUE &&
            g_str_equal(model, latest->environment.model))
            return g_ptr_array_steal_index(present, i);
    }
    return NULL;
}

static bool has_word_on(const Subject *subject, const char *model) {
    EACH (const Run, night, subject->nights)
        if (g_str_equal(night->environment.model, model))
            return true;
    return g_ptr_array_find_with_equal_func(subject->refuted, model, g_str_equal, NULL);
}

/* For a stamp that no result in the database has earned. Returns whether it stays: a database that
 * was not there on that night knows nothing against it. */
static bool review_unearned(Page *page, const Subject *subject, int line, const char *stamp) {
    g_autofree char *model = NULL;
    Told told = ask_transcript(page, subject->lesson, stamp, &model);
    g_autofree char *start = g_strchomp(g_strndup(stamp, strcspn(stamp, "(,")));
    if (told == TOLD_TRUE && !has_word_on(subject, model))
        return true;
    bool unknown = told == TOLD_NOTHING && !subject->recorded;
    page_note(
        page, line, "stamp", !unknown,
        unknown
            ? "\"%s\" can't be checked, since neither the database nor a transcript has that night; import it, or record the lesson"
        : page->refresh ? "\"%s\" is not from the latest passing night"
                        : "no passing run of this source with no open drift stands behind \"%s\"",
        start);
    return unknown;
}

GBytes *page_with_stamps(Page *page, const Subject *subject) {
    g_autoptr(Header) header = header_read(page->content);
    page->marked = header->build || header->stamps->len;
    int line = header->stamp_after_line + 1 + (header->stamp_after_line > 0);
    bool restamps = false;

    g_autoptr(GPtrArray) wanted = g_ptr_array_new_with_free_func(g_free);
    const Run *untold = NULL; /* a stamped night whose transcript isn't there */
    EACH (const Run, run, subject->nights) {
        char *kept = keep_true_stamp(page, subject->lesson, run, header->stamps);
        if (!kept)
            page_note(page, line, "stamp", true, "no stamp for its pass on %s on %s",
                      run->environment.model, run->night);
        restamps |= !kept;
        g_autofree char *newest = stamp_for(subject->lesson, run);
        if ((!kept || g_str_equal(kept, newest)) && !has_transcript(page, subject->lesson, run))
            untold = run;
        g_ptr_array_add(wanted, kept ? kept : g_steal_pointer(&newest));
    }
    EACH (const char, stamp, header->stamps)
        if (review_unearned(page, subject, line, stamp))
            g_ptr_array_add(wanted, g_strdup(stamp));
        else
            restamps = true;
    if (untold)
        page_note(page, line, "stamp", false,
                  "its transcript run-%s.txt is not in the course; export that night and import it",
                  untold->night);
    return restamps ? header_restamp(page->content, wanted) : g_bytes_ref(page->content);
}
