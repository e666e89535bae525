#include "lesson/course.h"

#include "lesson/settings.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { DEFAULT_WAIT_MINUTES = 120, DEFAULT_TIME_MINUTES = 120 };

/* The rest of `path` after `folder`: "" for the folder itself, NULL for a path outside it. */
static const char *path_below(const char *path, const char *folder) {
    size_t length = g_str_equal(folder, "/") ? 0 : strlen(folder);
    if (strncmp(path, folder, length) != 0 || (path[length] && path[length] != '/'))
        return NULL;
    return path + length + (path[length] == '/');
}

static bool has_entry(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* Shortens the path to its parent's. */
static bool step_up(char *path) {
    char *slash = strrchr(path, '/');
    if (!slash[1])
        return false;
    slash[slash == path] = '\0';
    return true;
}

static void fleet_job_free(gpointer data) {
    FleetJob *job = data;
    g_free(job->model);
    g_free(job->gres);
    g_strfreev(job->sbatch_args);
    g_free(job);
}

static const char *text_or(const json_t *object, const char *key, const char *fallback) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : fallback;
}

static int count_or(const json_t *object, const char *key, int fallback) {
    const json_t *count = json_object_get(object, key);
    return count ? (int)json_number_value(count) : fallback;
}

static Course *course_new(const char *root, const json_t *settings) {
    const json_t *release = json_object_get(settings, "release");
    const json_t *fleet = json_object_get(settings, "fleet");
    Course *course = g_new(Course, 1);
    *course = (Course){
        .root = g_strdup(root),
        .folder = g_canonicalize_filename(text_or(settings, "lessons", "."), root),
        .database =
            g_canonicalize_filename(text_or(settings, "database", ".gpurec/evidence.db"), root),
        .settings = json_deep_copy(settings),
        .build_flags = settings_strings(json_object_get(settings, "build_flags")),
        .release_models = settings_strings(json_object_get(release, "models")),
        .max_age_days = count_or(release, "max_age_days", 0),
        .fleet = g_ptr_array_new_with_free_func(fleet_job_free),
        .fleet_wait_minutes = count_or(fleet, "wait_minutes", DEFAULT_WAIT_MINUTES),
        .fleet_time_minutes = count_or(fleet, "time_minutes", DEFAULT_TIME_MINUTES),
    };
    size_t index;
    const json_t *entry;
    json_array_foreach (json_object_get(fleet, "jobs"), index, entry) {
        FleetJob *job = g_new(FleetJob, 1);
        *job = (FleetJob){g_strdup(text_or(entry, "model", NULL)),
                          g_strdup(text_or(entry, "gres", NULL)),
                          settings_strings(json_object_get(entry, "sbatch"))};
        g_ptr_array_add(course->fleet, job);
    }
    return course;
}

void course_free(Course *course) {
    g_free(course->root);
    g_free(course->folder);
    g_free(course->scope);
    g_free(course->database);
    json_decref(course->settings);
    g_strfreev(course->build_flags);
    g_strfreev(course->release_models);
    g_ptr_array_unref(course->fleet);
    g_free(course);
}

/* The course of the nearest gpurec.json, where `path` is its root or among its lessons. */
static bool find_configured(const char *path, Course **found, GError **error) {
    g_autofree char *root = g_strdup(path);
    while (!has_entry(root, "gpurec.json"))
        if (!step_up(root))
            return true;
    g_autofree char *file = g_build_filename(root, "gpurec.json", NULL);
    g_autoptr(json_t) settings = settings_read(SETTINGS_COURSE, file, error);
    if (!settings)
        return false;
    g_autoptr(Course) course = course_new(root, settings);
    if (!g_str_equal(path, root) && !path_below(path, course->folder))
        return true;
    if (!path_below(course->folder, root) || !g_file_test(course->folder, G_FILE_TEST_IS_DIR))
        return fail_input(error,
                          "%s: \"lessons\" must name a folder in the course, and \"%s\" is not one",
                          file, text_or(settings, "lessons", "."));
    *found = g_steal_pointer(&course);
    return true;
}

/* The nearest folder that has been recorded. One that many projects share is no course. */
static char *find_recorded(const char *path) {
    g_autofree char *root = g_strdup(path);
    struct stat entry;
    while (!has_entry(root, ".gpurec"))
        if (has_entry(root, ".git") || !step_up(root) || g_str_equal(root, g_get_home_dir()) ||
            stat(root, &entry) != 0 || entry.st_mode & S_ISVTX)
            return g_strdup(path);
    return g_steal_pointer(&root);
}

Course *course_open(const char *path, GError **error) {
    g_autofree char *real = realpath(path ? path : ".", NULL);
    if (!real) {
        fail_input(error, "cannot open %s: %s", path ? path : ".", g_strerror(errno));
        return NULL;
    }
    if (!g_file_test(real, G_FILE_TEST_IS_DIR)) {
        fail_input(error, "%s is not a folder; name its folder, and choose lessons with --only",
                   path);
        return NULL;
    }
    Course *course = NULL;
    if (!find_configured(real, &course, error))
        return NULL;
    if (!course) {
        g_autofree char *root = path ? g_strdup(real) : find_recorded(real);
        course = course_new(root, NULL);
    }
    const char *scope = path_below(real, course->folder);
    course->scope = scope && *scope ? g_strdup(scope) : NULL;
    return course;
}

bool course_covers(const Course *course, char **only, const char *name) {
    if (course->scope && !path_below(name, course->scope))
        return false;
    for (char **each = only; each && *each; each++) {
        /* A shell completes a folder's name with a slash. */
        g_autofree char *glob = g_strndup(*each, strlen(*each) - g_str_has_suffix(*each, "/"));
        if (path_below(name, glob) || fnmatch(glob, name, FNM_LEADING_DIR) == 0)
            return true;
    }
    return !only;
}
