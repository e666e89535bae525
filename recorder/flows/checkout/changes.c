#include "flows/checkout/changes.h"

#include "base/each.h"
#include "flows/checkout/snapshot.h"
#include "flows/checkout/state.h"
#include "flows/sections.h"
#include "lesson/lesson.h"

/* With the rules that come from gpurec.json. */
static char *revision_on_any_model(const Lesson *lesson) {
    g_autoptr(Rules) rules = lesson_rules_for(lesson, NULL);
    return revision_of(lesson->recipe->identity, rules);
}

static bool has_same_plan(const Lesson *old, const Lesson *new) {
    if (!old->recipe || !new->recipe)
        return false;
    const json_t *before = old->settings->document, *after = new->settings->document;
    g_autofree char *then = revision_on_any_model(old), *now = revision_on_any_model(new);
    return g_str_equal(then, now) && (before == after || json_equal(before, after));
}

static const BaselineFile *file_for(const GPtrArray *files, const char *model) {
    EACH (const BaselineFile, file, files)
        if (g_str_equal(file->model, model))
            return file;
    return NULL;
}

static bool holds_the_same(const BaselineFile *old, const BaselineFile *new) {
    return baseline_file_holds(old, decisions_holder(new->log), decisions_retiming(new->log));
}

static bool was_recorded_from(const char *root, const Lesson *lesson, const BaselineFile *file) {
    g_autoptr(GPtrArray) sections = sections_read(root, lesson->evidence, file->night);
    EACH (const Section, section, sections)
        if (g_str_equal(section->run->id, decisions_holder(file->log)->run))
            return !g_strcmp0(section->identity, lesson->recipe->identity);
    return false;
}

/* A first baseline is no change if it was recorded from these very sources. */
static bool has_same_baselines(const Course *then, const Lesson *old, const Course *now,
                               const Lesson *new) {
    g_autoptr(GPtrArray) before = found_in_folder(then->root, old->evidence),
                         after = found_in_folder(now->root, new->evidence);
    EACH (const BaselineFile, file, before)
        if (!file_for(after, file->model))
            return false;
    EACH (const BaselineFile, file, after) {
        const BaselineFile *earlier = file_for(before, file->model);
        if (!(earlier ? holds_the_same(earlier, file) : was_recorded_from(now->root, new, file)))
            return false;
    }
    return true;
}

static void add_removed_lessons(const Course *then, const Course *now, GHashTable *changed) {
    g_autofree char *whole = g_build_filename(now->root, REMOVED_LESSONS, NULL);
    g_autoptr(GDir) listing = g_dir_open(whole, 0, NULL);
    for (const char *id; listing && (id = g_dir_read_name(listing));) {
        g_autofree char *folder = g_build_filename(REMOVED_LESSONS, id, NULL);
        g_autoptr(GPtrArray) before = found_in_folder(then->root, folder),
                             after = found_in_folder(now->root, folder);
        EACH (const BaselineFile, file, after) {
            const BaselineFile *earlier = file_for(before, file->model);
            if (!earlier || !holds_the_same(earlier, file))
                g_hash_table_insert(changed, g_strdup(file->lesson), NULL);
        }
    }
}

GHashTable *changed_lessons(const Course *course, const GPtrArray *lessons, const char *commit,
                            GError **error) {
    g_autoptr(Snapshot) snapshot = snapshot_take(course, commit, NULL, error);
    if (!snapshot)
        return NULL;
    GHashTable *changed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    EACH (Lesson, old, snapshot->lessons)
        g_hash_table_insert(changed, g_strdup(old->name), old);
    EACH (const Lesson, lesson, lessons) {
        const Lesson *old = g_hash_table_lookup(changed, lesson->name);
        if (old && has_same_plan(old, lesson) &&
            has_same_baselines(snapshot->course, old, course, lesson))
            g_hash_table_remove(changed, lesson->name);
        else
            g_hash_table_insert(changed, g_strdup(lesson->name), NULL);
    }
    if (snapshot->course)
        add_removed_lessons(snapshot->course, course, changed);
    return changed;
}
