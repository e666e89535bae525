#include "flows/checkout/stand_in.h"

#include "base/each.h"
#include "base/git.h"
#include "flows/checkout/snapshot.h"
#include "flows/checkout/state.h"
#include "flows/sections.h"
#include "flows/transcript_index.h"

/* Each version that is tried takes up to two snapshots of the course. */
enum { MOST_VERSIONS = 4 };

typedef struct {
    const Checkout *checkout;
    const Lesson *lesson;
    const Result *baseline, *timed;
    GHashTable *tried; /* identities */
} Search;

static bool vouches(const Search *search, const Section *section) {
    return section_is_quiet(section) && section->state == STATE_SAME && section->traced &&
           section->identity && g_str_equal(section->baseline_run, search->baseline->run->id) &&
           !store_is_retracted(search->checkout->store, section->run->id);
}

static Recipe *recipe_at(const Search *search, const char *commit, const Section *section) {
    const Course *course = search->checkout->course;
    g_autofree char *known = commit ? git_commit(course->root, commit, NULL) : NULL;
    g_autoptr(Snapshot) snapshot = known ? snapshot_take(course, known, NULL, NULL) : NULL;
    const Lesson *lesson =
        snapshot ? snapshot_lesson(snapshot, search->timed->lesson_id, section->lesson) : NULL;
    return lesson && lesson->recipe && g_str_equal(lesson->recipe->identity, section->identity)
               ? lesson_recipe_for(lesson, search->timed->run->environment.model)
               : NULL;
}

/* Sources are committed before their night, or else along with its transcript. */
static Recipe *recipe_of(const Search *search, const Section *section) {
    Recipe *recipe = recipe_at(search, section->run->commit, section);
    if (recipe)
        return recipe;
    g_autofree char *text = g_strconcat("-S", section->run->id, NULL),
                    *files = g_strdup_printf(":(glob)**/run-%s.txt", section->run->night);
    g_autofree char *commit = git_line(search->checkout->course->root,
                                       GIT("log", "--reverse", "--format=%H", text, "--", files));
    return recipe_at(search, commit, section);
}

static Recipe *try_run(const Search *search, const IndexEntry *entry) {
    g_autoptr(GPtrArray) sections =
        sections_read(search->checkout->course->root, search->lesson->evidence, entry->night);
    EACH (const Section, section, sections)
        if (g_str_equal(section->run->id, entry->run) && vouches(search, section) &&
            section->run->started / G_USEC_PER_SEC >=
                search->timed->run->started / G_USEC_PER_SEC &&
            g_hash_table_add(search->tried, g_strdup(section->identity)))
            return recipe_of(search, section);
    return NULL;
}

/* The earliest, since small slowdowns add up. */
Recipe *stand_in_find(const Checkout *checkout, const Result *baseline, const Result *timed) {
    const Lesson *lesson = checkout_lesson(checkout, timed->lesson_id);
    if (!lesson || !checkout->in_git)
        return NULL;
    g_autoptr(GHashTable) tried = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) index = transcript_index(checkout->course->root, lesson->evidence);
    Search search = {checkout, lesson, baseline, timed, tried};
    Recipe *recipe = NULL;
    for (guint i = index->len; !recipe && g_hash_table_size(tried) < MOST_VERSIONS && i-- > 0;) {
        const IndexEntry *entry = index->pdata[i];
        if (!g_strcmp0(entry->gpu, timed->run->environment.model))
            recipe = try_run(&search, entry);
    }
    return recipe;
}
