#include "execute/scratch.h"

#include "base/each.h"
#include "base/files.h"

#include <errno.h>
#include <unistd.h>

bool scratch_make_folders(const Recipe *recipe, const char *root, GError **error) {
    for (char **empty = recipe->folders; empty && *empty; empty++) {
        g_autofree char *path = g_build_filename(root, *empty, NULL);
        if (!g_file_test(path, G_FILE_TEST_EXISTS) && !files_make_folder(path, error))
            return false;
    }
    g_autofree char *folder = g_build_filename(root, recipe->folder, NULL);
    return files_make_folder(folder, error);
}

bool scratch_make_links(const Recipe *recipe, const char *root, GError **error) {
    EACH (const Link, link, recipe->links) {
        g_autofree char *path = g_build_filename(root, recipe->folder, link->name, NULL);
        g_autofree char *target = g_build_filename(root, link->target, NULL);
        if (symlink(target, path) != 0 && errno != EEXIST)
            return fail_machine(error, "cannot make the link %s: %s", path, g_strerror(errno));
    }
    return true;
}

bool recipe_lay_out(const Recipe *recipe, const char *root, GError **error) {
    EACH (const SourceFile, file, recipe->files) {
        g_autofree char *path = g_build_filename(root, file->path, NULL);
        if (!files_write(path, file->content, file->executable, error))
            return false;
    }
    return scratch_make_folders(recipe, root, error);
}
