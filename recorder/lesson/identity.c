#include "lesson/identity.h"

#include "base/each.h"

#include <string.h>

/* Each field ends with its NUL, and each list starts with its length, so none can be confused. */
static void hash_fields(GChecksum *hash, const char *label, char *const *fields) {
    g_autofree char *start = g_strdup_printf("%s %u", label, g_strv_length((char **)fields));
    g_checksum_update(hash, (const guchar *)start, (gssize)strlen(start) + 1);
    for (; *fields; fields++)
        g_checksum_update(hash, (const guchar *)*fields, (gssize)strlen(*fields) + 1);
}

char *identity_of(const Recipe *recipe) {
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
    hash_fields(hash, "folder", (char *[]){recipe->folder, NULL});
    EACH (char *, command, recipe->build)
        hash_fields(hash, "build", command);
    hash_fields(hash, "run", recipe->run);
    g_auto(GStrv) cmake = recipe->cmake ? cmake_recipe_words(recipe->cmake) : NULL;
    if (cmake)
        hash_fields(hash, "cmake", cmake);
    EACH (SourceFile, file, recipe->files)
        hash_fields(hash, file->executable ? "program" : "file",
                    (char *[]){file->path, file->hash, NULL});
    return g_strdup(g_checksum_get_string(hash));
}
