#include "execute/cmake/product.h"

#include "base/each.h"
#include "base/text.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static bool is_for_building(const char *path) {
    static GRegex *names;
    return text_matches(&names,
                        "/" CMAKE_BUILD_FOLDER
                        "/(.*/)?(CMakeFiles|CMakeCache\\.txt|Makefile|Testing|"
                        "[^/]*\\.(a|cmake|ninja)|\\.ninja_\\w+|\\.cmake|\\.git|\\w+-subbuild)$",
                        path);
}

static bool copy_for_running(const char *from, const char *to, const CmakeTarget *target,
                             GError **error) {
    g_autoptr(GDir) folder = g_dir_open(from, 0, error);
    if (!folder || !files_make_folder(to, error))
        return false;
    for (const char *name; (name = g_dir_read_name(folder));) {
        g_autofree char *source = g_build_filename(from, name, NULL);
        g_autofree char *copy = g_build_filename(to, name, NULL);
        if (is_for_building(source) ||
            g_ptr_array_find_with_equal_func(target->unrelated, source, g_str_equal, NULL))
            continue;
        bool descends =
            g_file_test(source, G_FILE_TEST_IS_DIR) && !g_file_test(source, G_FILE_TEST_IS_SYMLINK);
        if (!(descends ? copy_for_running(source, copy, target, error)
                       : files_copy_entry(source, copy, error)))
            return false;
    }
    return true;
}

/* A link, so that a program still finds its shared libraries from where it lies. */
static bool link_unless_taken(const char *path, const char *link, GError **error) {
    g_autofree char *folder = g_path_get_dirname(link);
    g_autofree char *relative = files_relative_path(path, folder);
    return files_make_folder(folder, error) &&
           (symlink(relative, link) == 0 || errno == EEXIST ||
            fail_machine(error, "cannot make the link %s: %s", link, g_strerror(errno)));
}

static bool link_entries(const char *from, const char *to, GError **error) {
    g_autoptr(GDir) folder = g_dir_open(from, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *path = g_build_filename(from, name, NULL);
        g_autofree char *link = g_build_filename(to, name, NULL);
        if (!link_unless_taken(path, link, error))
            return false;
    }
    return true;
}

static char *in_copy(const CmakeWorkspace *workspace, const char *path, const char *tree) {
    g_autofree char *relative = files_relative_path(path, workspace->tree);
    return g_str_has_prefix(relative, "../") ? NULL : g_canonicalize_filename(relative, tree);
}

bool cmake_product_write(const CmakeWorkspace *workspace, const Recipe *recipe,
                         const CmakeTarget *target, const char *tree, GError **error) {
    if (!copy_for_running(workspace->tree, tree, target, error))
        return false;
    g_autofree char *folder = in_copy(workspace, workspace->folder, tree);
    g_autofree char *program = in_copy(workspace, target->program, tree);
    g_autofree char *expected = g_canonicalize_filename(recipe->cmake->program, folder);
    if (!program) /* the project writes it outside its own tree */
        return files_copy_entry(target->program, expected, error);
    g_autofree char *beside = g_path_get_dirname(program);
    g_autofree char *made = in_copy(workspace, target->folder, tree);
    return link_unless_taken(program, expected, error) && link_entries(beside, folder, error) &&
           (!made || link_entries(made, folder, error));
}

static bool exists_from(const char *folder, const char *relative) {
    g_autofree char *path = g_canonicalize_filename(relative, folder);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

bool cmake_product_looks_from(const CmakeWorkspace *workspace, const Recipe *recipe,
                              const char *directory) {
    static GRegex *upward;
    text_regex(&upward, "#\\s*include.*(*SKIP)(*FAIL)|\"(\\.\\./[^\"\\n%]+)");
    EACH (const SourceFile, file, recipe->files) {
        gsize size = 0;
        const char *text = g_bytes_get_data(file->content, &size);
        if (!size || !g_regex_match_simple("\\.(cuh?|[ch](pp|xx)?|cc)$", file->path, 0, 0))
            continue;
        g_autoptr(GMatchInfo) match = NULL;
        g_regex_match_full(upward, text, (gssize)size, 0, 0, &match, NULL);
        for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
            g_autofree char *path = g_match_info_fetch(match, 1);
            if (exists_from(directory, path) && !exists_from(workspace->folder, path))
                return true;
        }
    }
    return false;
}
