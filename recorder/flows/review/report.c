#include "flows/review/report.h"

#include "base/each.h"
#include "base/files.h"
#include "base/index.h"
#include "flows/review/lesson_view.h"
#include "render/report.h"
#include "store/bundle.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const char *folder;
    GHashTable *written; /* paths from `folder` */
} Site;

/* Takes `path` and `text`. */
static bool write_page(const Site *site, char *path, char *text, GError **error) {
    g_autoptr(GBytes) bytes = g_bytes_new_take(text, strlen(text));
    g_autofree char *whole = g_build_filename(site->folder, path, NULL);
    g_hash_table_add(site->written, path);
    return files_write(whole, bytes, false, error);
}

static bool write_lesson(const Site *site, const Overview *overview, const LessonView *lesson,
                         GError **error) {
    EACH (const CellView, cell, lesson->cells)
        if (!write_page(site, report_cell_path(cell->standing),
                        report_cell_html(overview, lesson, cell), error) ||
            (cell->transcript && !write_page(site, report_transcript_path(cell->standing),
                                             report_transcript(cell), error)))
            return false;
    return write_page(site, report_lesson_path(lesson->name), report_lesson_html(overview, lesson),
                      error);
}

static bool write_lessons(const Site *site, const Workspace *workspace, const GPtrArray *cells,
                          const Overview *overview, GError **error) {
    g_autoptr(Index) by_lesson = index_new();
    EACH (Cell, cell, cells)
        index_add(by_lesson, cell->lesson, cell);
    for (guint row = 0; row < overview->lessons->len; row++) {
        /* Lesson by lesson, so that a night can save its results in between. */
        g_autoptr(LessonView) lesson =
            store_begin_reading(workspace->store, error)
                ? lesson_view_load(workspace, overview, row,
                                   index_find(by_lesson, overview->lessons->pdata[row]), error)
                : NULL;
        bool written = lesson && write_lesson(site, overview, lesson, error);
        store_rollback(workspace->store);
        if (!written)
            return false;
    }
    return true;
}

static bool remove_file(const char *path, GError **error) {
    return unlink(path) == 0 || errno == ENOENT ||
           fail_machine(error, "cannot remove %s: %s", path, g_strerror(errno));
}

/* A page goes only where both its name and its content say that a report wrote it. */
static bool remove_stale_pages(const Site *site, const char *subfolder, GError **error) {
    g_autofree char *folder = g_build_filename(site->folder, subfolder, NULL);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(subfolder, name, NULL),
                        *whole = g_build_filename(folder, name, NULL);
        g_autoptr(GBytes) page =
            !g_hash_table_contains(site->written, path) && report_is_page_name(name)
                ? files_read(whole, NULL)
                : NULL;
        if (page && report_is_page(page) && !remove_file(whole, error))
            return false;
    }
    return true;
}

/* With this, a checkout that did not record the night can accept its results. */
static bool write_open_results(const Site *site, Store *store, const Overview *overview,
                               GError **error) {
    g_autofree char *path = g_build_filename(site->folder, REPORT_OPEN_RESULTS, NULL);
    g_autoptr(GHashTable) runs = g_hash_table_new(g_str_hash, g_str_equal),
                          lessons = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (const Group, group, overview->groups)
        EACH (const Standing, standing, group->standings) {
            g_hash_table_add(lessons, standing->result->lesson_id);
            g_hash_table_add(runs, standing->result->run->id);
            if (standing->baseline)
                g_hash_table_add(runs, standing->baseline->run->id);
        }
    g_autofree void **ids = g_hash_table_get_keys_as_array(runs, NULL);
    return *ids ? bundle_export(store,
                                &(Selection){.runs = (const char *const *)ids, .lessons = lessons},
                                path, NULL, error)
                : remove_file(path, error);
}

bool report_write(const Workspace *workspace, const GPtrArray *cells, const Overview *overview,
                  const char *folder, GError **error) {
    static const struct {
        const char *name;
        char *(*render)(const Overview *overview);
    } files[] = {{"index.html", report_index_html},
                 {"summary.md", report_markdown},
                 {"junit.xml", report_junit}};

    g_autoptr(GHashTable) written = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Site site = {folder, written};
    if (!files_make_folder(folder, error) ||
        !write_lessons(&site, workspace, cells, overview, error) ||
        !write_open_results(&site, workspace->store, overview, error))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *path = g_build_filename(folder, files[i].name, NULL);
        g_autofree char *content = files[i].render(overview);
        if (!files_replace(path, content, -1, error))
            return false;
    }
    return remove_stale_pages(&site, REPORT_CELLS, error) &&
           remove_stale_pages(&site, REPORT_LESSONS, error) &&
           remove_stale_pages(&site, REPORT_TRANSCRIPTS, error);
}
