#include "flows/docs/page.h"

#include "base/each.h"
#include "base/files.h"
#include "base/index.h"
#include "base/text.h"

#include <stdlib.h>

typedef struct {
    const Course *course;
    Store *store;
    const Checkout *checkout;
    DocsMode mode;
    Index *cells; /* by their lessons' names */
    GPtrArray *places;
    bool marked;
} Review;

static void stale_place_free(gpointer data) {
    StalePlace *place = data;
    g_free(place->path);
    g_free(place->reason);
    g_free(place);
}

/* A source if it has a `subject`; else the README of `subjects`. */
static bool review_page(Review *review, const char *path, const Subject *subject,
                        const GPtrArray *subjects, GError **error) {
    g_autofree char *spelt = g_build_filename(review->course->root, path, NULL);
    g_autofree char *file = realpath(spelt, NULL); /* so that a link stays a link */
    g_autoptr(GBytes) content = files_read(file ? file : spelt, error);
    if (!content)
        return false;
    Page page = {.course = review->course,
                 .store = review->store,
                 .refresh = review->mode == DOCS_REFRESH,
                 .path = path,
                 .content = content,
                 .places = review->places};
    g_autoptr(GBytes) wanted =
        subject ? page_with_stamps(&page, subject) : page_with_regions(&page, subjects, error);
    review->marked |= page.marked;
    if (!wanted || review->mode == DOCS_CHECK || g_bytes_equal(wanted, content))
        return wanted;
    return files_replace(file, g_bytes_get_data(wanted, NULL), (gssize)g_bytes_get_size(wanted),
                         error);
}

static char *find_readme(const Course *course, const char *folder) {
    g_autofree char *path = g_build_filename(course->root, folder, NULL);
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (g_ascii_strcasecmp(name, "README.md") == 0)
            return g_str_equal(folder, ".") ? g_strdup(name) : g_build_filename(folder, name, NULL);
    return NULL;
}

static bool review_folder(Review *review, const char *folder, const GPtrArray *lessons,
                          GError **error) {
    g_autoptr(GPtrArray) subjects = g_ptr_array_new_with_free_func((GDestroyNotify)subject_free);
    EACH (Lesson, lesson, lessons) {
        Subject *subject =
            subject_load(review->course, review->checkout, lesson,
                         index_find(review->cells, lesson->name), review->store, error);
        if (!subject)
            return false;
        g_ptr_array_add(subjects, subject);
        if (lesson->main_source && lesson->recipe &&
            !review_page(review, lesson->main_source, subject, NULL, error))
            return false;
    }
    g_autofree char *readme = find_readme(review->course, folder);
    return !readme || review_page(review, readme, NULL, subjects, error);
}

GPtrArray *docs_update(const Course *course, const GPtrArray *lessons, Store *store,
                       const Checkout *checkout, DocsMode mode, GError **error) {
    g_autoptr(GPtrArray) cells = store_cells(store, NULL, error);
    if (!cells)
        return NULL;
    g_autoptr(GPtrArray) places = g_ptr_array_new_with_free_func(stale_place_free);
    g_autoptr(GHashTable) folders = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(Index) by_lesson = index_new(), by_folder = index_new();
    EACH (Cell, cell, cells)
        index_add(by_lesson, cell->lesson, cell);
    EACH (Lesson, lesson, lessons)
        index_add(by_folder, lesson->folder, lesson);
    Review review = {course, store, checkout, mode, by_lesson, places, false};
    EACH (Lesson, lesson, lessons)
        if (g_hash_table_add(folders, lesson->folder) &&
            !review_folder(&review, lesson->folder, index_find(by_folder, lesson->folder), error))
            return NULL;
    EACH (StalePlace, place, places)
        place->mended = place->mendable && mode != DOCS_CHECK;
    if (mode == DOCS_CHECK && !review.marked)
        g_ptr_array_set_size(places, 0);
    return g_steal_pointer(&places);
}
