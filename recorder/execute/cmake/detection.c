#include "execute/cmake/detection.h"

#include "base/text.h"
#include "execute/cache.h"
#include "execute/cmake/workspace.h"

#include <string.h>

char *detection_entry(const Builder *builder, const Recipe *recipe, const char *source,
                      const char *support) {
    static GRegex *chooses, *project;
    g_autofree char *text = cmake_text_of(recipe), *top = NULL;
    g_autofree char *path = g_build_filename(source, "CMakeLists.txt", NULL);
    if (text_matches(&chooses, "(_C|CXX|HOST)_COMPILER\\s|ccbin|TOOLCHAIN_FILE|SYSROOT", text) ||
        !g_file_get_contents(path, &top, NULL, NULL))
        return NULL;
    /* What comes before project() can change what CMake finds. */
    g_autofree char *opening = g_regex_replace_literal(
        text_regex(&project, "(?ims)^\\s*project\\s*\\(.*|^\\s*#[^\\n]*"), top, -1, 0, "", 0, NULL);
    g_autofree char *surroundings = cmake_surroundings(builder);
    g_autofree char *flags =
        recipe->cmake->flags ? g_strjoinv(" ", recipe->cmake->flags) : g_strdup("");
    g_autofree char *inputs = g_strdup_printf(
        "detection\n%s\n%s\n%s\n%d\n%s\n%s\n%s", support, builder->nvcc, builder->compilers,
        builder->targeting.target, surroundings, flags, opening);
    g_autofree char *key = g_compute_checksum_for_string(G_CHECKSUM_SHA256, inputs, -1);
    return cache_entry(builder->cache, key);
}

bool detection_recall(const char *entry, const char *build, GError **error) {
    g_autofree char *cache = g_build_filename(build, "CMakeCache.txt", NULL);
    if (!entry || g_file_test(cache, G_FILE_TEST_EXISTS) || !cache_touch(entry) ||
        !cache_is_current(entry))
        return true;
    g_autofree char *kept = g_build_filename(entry, "tree", NULL);
    return files_copy_tree(kept, build, error);
}

/* Appends the lines of CMake's cache that detection wrote, and the tools that they name. */
static void read_tools(const char *cache, GString *lines, GString *tools) {
    static GRegex *detected;
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(
        text_regex(&detected,
                   "(?m)^CMAKE_(?:AR|RANLIB|STRIP|LINKER|NM|OBJDUMP|OBJCOPY|READELF|UNAME|COMMAND|"
                   "EXECUTABLE_FORMAT|PLATFORM_INFO_INITIALIZED|C(?:XX)?_COMPILER\\w*):\\w+=(.*)$"),
        cache, 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *line = g_match_info_fetch(match, 0), *tool = g_match_info_fetch(match, 1);
        g_string_append_printf(lines, "%s\n", line);
        g_string_append_printf(tools, "%s\n", tool);
    }
}

/* They are the .cmake files in CMakeFiles/VERSION. */
static bool copy_findings(const char *from, const char *to, bool inside, GError **error) {
    g_autoptr(GDir) folder = g_dir_open(from, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *source = g_build_filename(from, name, NULL);
        g_autofree char *copy = g_build_filename(to, name, NULL);
        if (inside ? g_str_has_suffix(name, ".cmake") && !files_copy_entry(source, copy, error)
                   : g_ascii_isdigit(*name) && !copy_findings(source, copy, true, error))
            return false;
    }
    return true;
}

bool detection_keep(const char *entry, const char *build, GError **error) {
    g_autofree char *path = g_build_filename(build, "CMakeCache.txt", NULL), *cache = NULL;
    if (!entry || cache_is_current(entry) || !g_file_get_contents(path, &cache, NULL, NULL))
        return true;
    g_autofree char *builds = g_path_get_dirname(entry);
    g_autoptr(TempFolder) staging = temp_folder_new(builds, error);
    if (!staging)
        return false;
    g_autoptr(GString) lines = g_string_new(NULL), tools = g_string_new(NULL);
    read_tools(cache, lines, tools);
    g_autoptr(GBytes) start = g_bytes_new(lines->str, lines->len);
    g_autofree char *kept = g_build_filename(staging, "tree", "CMakeCache.txt", NULL);
    g_autofree char *from = g_build_filename(build, "CMakeFiles", NULL);
    g_autofree char *to = g_build_filename(staging, "tree", "CMakeFiles", NULL);
    return files_write(kept, start, false, error) && copy_findings(from, to, false, error) &&
           cache_publish(staging, entry, "", tools->str, error);
}
