#include "execute/cmake/workspace.h"

#include "base/each.h"
#include "base/embedded.h"
#include "base/text.h"
#include "execute/cache.h"
#include "execute/scratch.h"
#include "execute/steps.h"

#include <stdlib.h>
#include <string.h>

const char *cmake_generator(void) {
    g_autofree char *ninja = g_find_program_in_path("ninja");
    return ninja ? "Ninja" : "Unix Makefiles";
}

char *cmake_surroundings(const Builder *builder) {
    static const char *const variables[] = {"CMAKE_PREFIX_PATH",
                                            "CMAKE_BUILD_TYPE",
                                            "CMAKE_TOOLCHAIN_FILE",
                                            "CC",
                                            "CXX",
                                            "CFLAGS",
                                            "CXXFLAGS",
                                            "CUDAFLAGS",
                                            "CUDAHOSTCXX",
                                            "LDFLAGS",
                                            "PKG_CONFIG_PATH",
                                            NULL};
    const Targeting *targeting = &builder->targeting;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%d %d %d", targeting->has_card, targeting->forced,
                    targeting->compiles_ptx);
    for (const char *const *name = variables; *name; name++)
        if (g_getenv(*name))
            g_string_append_printf(text, "\n%s=%s", *name, g_getenv(*name));
    return g_string_free(text, FALSE);
}

char *cmake_text_of(const Recipe *recipe) {
    static GRegex *comment;
    g_autoptr(GString) text = g_string_new(NULL);
    EACH (const SourceFile, file, recipe->files) {
        gsize size = 0;
        const char *data = g_bytes_get_data(file->content, &size);
        if (g_str_has_suffix(file->path, "CMakeLists.txt") ||
            g_str_has_suffix(file->path, ".cmake"))
            g_string_append_c(g_string_append_len(text, size ? data : "", (gssize)size), '\n');
    }
    return g_regex_replace_literal(text_regex(&comment, "(?m)^\\s*#.*"), text->str, -1, 0, "", 0,
                                   NULL);
}

/* These commands may read a source without CMake's knowing, or give a program the tree's path. */
static bool hides_dependencies(const Recipe *recipe) {
    static GRegex *commands;
    g_autofree char *text = cmake_text_of(recipe);
    return text_matches(
        &commands,
        "(?i)\\b(add_custom_\\w+|execute_process|cuda_(add|compile|wrap)\\w*|"
        "try_run|try_compile|configure_file)\\s*\\(|"
        "\\bfile\\s*\\(\\s*(?!GLOB|MAKE_DIR)|definitions\\s*\\([^)]*_DIR|-D\\S*_DIR",
        text);
}

char *cmake_workspace_key(const Builder *builder, const Recipe *recipe) {
    static GRegex *compiled, *header;
    g_autofree char *surroundings = cmake_surroundings(builder);
    g_autofree char *commands = commands_text(recipe->build);
    g_autofree char *support = embedded_digest((const char *[]){STEPS_SUPPORT, NULL});
    g_autoptr(GString) inputs = g_string_new(NULL);
    g_string_printf(inputs, "cmake %s\n%s\n%s\n%s\n%s\n%d %d\n%s\n", support, recipe->folder,
                    commands, builder->nvcc, builder->compilers, builder->targeting.target,
                    builder->inspected, surroundings);
    g_string_append(inputs, cmake_generator());
    bool every_file = hides_dependencies(recipe);
    EACH (const SourceFile, file, recipe->files) {
        if (every_file || !text_matches(&compiled, "\\.(cuh?|[ch](pp|xx)?|cc|hh|inl)$", file->path))
            g_string_append_printf(inputs, "\n%s %s", file->hash, file->path);
        else if (text_matches(&header, "\\.(cuh|h\\w*)$",
                              file->path)) /* a new one may hide another */
            g_string_append_printf(inputs, "\n%s", file->path);
    }
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, inputs->str, (gssize)inputs->len);
}

static void remove_files_not_in(const CmakeWorkspace *workspace, const char *list,
                                GHashTable *paths) {
    g_autofree char *text = NULL;
    gsize size = 0;
    g_file_get_contents(list, &text, &size, NULL);
    for (const char *path = text; path && path < text + size; path += strlen(path) + 1) {
        g_autofree char *laid = g_build_filename(workspace->tree, path, NULL);
        if (!g_hash_table_contains(paths, path))
            files_remove_tree(laid);
    }
}

static bool lay_out(CmakeWorkspace *workspace, const Recipe *recipe, GError **error) {
    g_autofree char *list = g_build_filename(workspace->root, "files", NULL);
    g_autoptr(GHashTable) paths = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) listed = g_string_new(NULL);
    EACH (const SourceFile, file, recipe->files) {
        g_hash_table_add(paths, file->path);
        g_string_append_len(listed, file->path, (gssize)strlen(file->path) + 1);
    }
    remove_files_not_in(workspace, list, paths);
    workspace->files =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, (guchar *)listed->str, listed->len);
    if (!files_replace(list, listed->str, (gssize)listed->len, error))
        return false;
    EACH (const SourceFile, file, recipe->files) {
        g_autofree char *path = g_build_filename(workspace->tree, file->path, NULL);
        g_autoptr(GBytes) present = files_read(path, NULL);
        if (!(present && g_bytes_equal(present, file->content)) &&
            !files_write(path, file->content, file->executable, error))
            return false;
    }
    return scratch_make_folders(recipe, workspace->tree, error);
}

CmakeWorkspace *cmake_workspace_open(const Builder *builder, const Recipe *recipe, GError **error) {
    g_autofree char *key = cmake_workspace_key(builder, recipe);
    g_autofree char *entry = cache_entry(builder->cache, key);
    if (!files_make_folder(entry, error))
        return NULL;
    cache_touch(entry);
    g_autoptr(CmakeWorkspace) workspace = g_new0(CmakeWorkspace, 1);
    workspace->root = realpath(entry, NULL);
    workspace->tree = g_build_filename(workspace->root, "tree", NULL);
    workspace->folder = g_canonicalize_filename(recipe->folder, workspace->tree);
    g_autofree char *lock = g_build_filename(entry, "lock", NULL);
    if (!(workspace->lock = lock_take(lock, "a lesson's CMake build", error)))
        return NULL;
    if (!cache_is_current(entry))
        files_remove_tree(workspace->tree);
    /* Until the build has ended, so that one that is killed leaves nothing to trust. */
    g_autofree char *headers = g_build_filename(entry, "headers", NULL);
    files_remove_tree(headers);
    return lay_out(workspace, recipe, error) ? g_steal_pointer(&workspace) : NULL;
}

void cmake_workspace_close(CmakeWorkspace *workspace) {
    g_clear_pointer(&workspace->lock, lock_release);
    free(workspace->root);
    g_free(workspace->tree);
    g_free(workspace->folder);
    g_free(workspace->files);
    g_free(workspace);
}
