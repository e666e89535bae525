#include "flows/checkout/snapshot.h"

#include "base/each.h"
#include "base/git.h"
#include "flows/checkout/state.h"

void snapshot_free(Snapshot *snapshot) {
    g_clear_pointer(&snapshot->lessons, g_ptr_array_unref);
    g_clear_pointer(&snapshot->course, course_free);
    g_clear_pointer(&snapshot->folder, temp_folder_free);
    g_free(snapshot);
}

static bool copy_untracked(const Course *course, const char *root, const GPtrArray *paths,
                           GError **error) {
    EACH (const char, path, paths) {
        g_autofree char *from = g_build_filename(course->root, path, NULL),
                        *to = g_build_filename(root, path, NULL);
        g_autofree char *folder = g_path_get_dirname(to);
        if (!g_file_test(to, G_FILE_TEST_EXISTS) &&
            !(files_make_folder(folder, error) && files_copy_entry(from, to, error)))
            return false;
    }
    return true;
}

Snapshot *snapshot_take(const Course *course, const char *commit, const GPtrArray *untracked,
                        GError **error) {
    g_autoptr(Snapshot) snapshot = g_new0(Snapshot, 1);
    if (!(snapshot->folder = temp_folder_new(g_get_tmp_dir(), error)))
        return NULL;
    /* A lesson at the root is named after it. */
    g_autofree char *name = g_path_get_basename(course->root),
                    *root = g_build_filename(snapshot->folder, name, NULL);
    if (!git_export(course->root, commit, root, error) ||
        (untracked && !copy_untracked(course, root, untracked, error)))
        return NULL;
    snapshot->course = course_open(root, NULL);
    snapshot->lessons = snapshot->course ? course_lessons(snapshot->course, NULL, NULL) : NULL;
    if (!snapshot->lessons)
        snapshot->lessons = g_ptr_array_new();
    return g_steal_pointer(&snapshot);
}

/* NULL where it has no baseline file. */
static char *filed_id(const Snapshot *snapshot, const Lesson *lesson) {
    g_autoptr(GPtrArray) files = found_in_folder(snapshot->course->root, lesson->evidence);
    return files->len ? g_strdup(((BaselineFile *)files->pdata[0])->lesson_id) : NULL;
}

const Lesson *snapshot_lesson(const Snapshot *snapshot, const char *lesson_id, const char *name) {
    const Lesson *by_id = NULL, *by_name = NULL;
    EACH (const Lesson, lesson, snapshot->lessons) {
        g_autofree char *id = filed_id(snapshot, lesson);
        bool named = g_str_equal(lesson->name, name);
        if (id && g_str_equal(id, lesson_id) && (named || !by_id))
            by_id = lesson;
        else if (named)
            by_name = lesson;
    }
    return by_id ? by_id : by_name;
}
