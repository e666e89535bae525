#include "flows/review/report.h"

#include "base/each.h"
#include "base/files.h"
#include "flows/review/standings.h"
#include "flows/review/timeline.h"
#include "render/report.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static bool write_cell(const Workspace *workspace, const Overview *overview, const Cell *cell,
                       const char *folder, GHashTable *written, GError **error) {
    guint row = 0;
    if (!g_ptr_array_find_with_equal_func(overview->lessons, cell->lesson, g_str_equal, &row))
        return true;
    for (guint column = 0; column < overview->models->len; column++) {
        Standing *standing = overview_cell(overview, row, column);
        if (!standing || !g_str_equal(standing_model(standing), cell->model))
            continue;
        g_autoptr(Timeline) timeline = timeline_load(workspace->store, cell, RECENT_NIGHTS, error);
        if (!timeline || !standing_load_outputs(workspace->store, standing, error))
            return false;
        standing_load_sources(workspace, standing, false);
        char *page = report_cell_html(overview, row, standing, timeline);
        standing_drop_outputs(standing);
        g_autoptr(GBytes) bytes = g_bytes_new_take(page, strlen(page));
        char *name = report_cell_name(standing);
        g_hash_table_add(written, name);
        g_autofree char *path = g_build_filename(folder, name, NULL);
        return files_write(path, bytes, false, error);
    }
    return true;
}

/* A page goes only where both its name and its content say that a report wrote it. */
static bool remove_stale_pages(const char *folder, GHashTable *written, GError **error) {
    g_autoptr(GDir) entries = g_dir_open(folder, 0, error);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        if (g_hash_table_contains(written, name) || !report_is_cell_name(name))
            continue;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autoptr(GBytes) page = files_read(path, NULL);
        if (page && report_is_page(page) && unlink(path) != 0)
            return fail_machine(error, "cannot remove %s: %s", path, g_strerror(errno));
    }
    return entries;
}

bool report_write(const Workspace *workspace, const GPtrArray *cells, const Overview *overview,
                  const char *folder, GError **error) {
    static const struct {
        const char *name;
        char *(*render)(const Overview *overview);
    } files[] = {{"index.html", report_index_html},
                 {"summary.md", report_markdown},
                 {"junit.xml", report_junit}};

    g_autofree char *pages = g_build_filename(folder, REPORT_CELLS, NULL);
    if (!files_make_folder(pages, error))
        return false;
    g_autoptr(GHashTable) written = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool ok = store_begin_reading(workspace->store, error);
    EACH (const Cell, cell, cells)
        ok = ok && write_cell(workspace, overview, cell, pages, written, error);
    store_rollback(workspace->store);
    if (!ok)
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *path = g_build_filename(folder, files[i].name, NULL);
        g_autofree char *content = files[i].render(overview);
        if (!files_replace(path, content, -1, error))
            return false;
    }
    return remove_stale_pages(pages, written, error);
}
