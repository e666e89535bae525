#include "execute/cmake/ctest.h"

#include "base/each.h"
#include "base/files.h"
#include "base/text.h"

#include <string.h>

static const json_t *property(const json_t *test, const char *name) {
    const json_t *properties = json_object_get(test, "properties");
    for (size_t i = 0; i < json_array_size(properties); i++) {
        const json_t *item = json_array_get(properties, i);
        if (!g_strcmp0(json_string_value(json_object_get(item, "name")), name))
            return json_object_get(item, "value");
    }
    return NULL;
}

/* The word with each path into the tree made relative to `directory`. */
static char *portable(const char *word, const char *directory, const CtestPlaces *places) {
    GString *result = g_string_new(NULL);
    for (const char *path; (path = strstr(word, places->tree));) {
        size_t length = strlen(places->tree) + strcspn(path + strlen(places->tree), ":");
        g_autofree char *absolute = g_strndup(path, length);
        g_autofree char *relative = files_relative_path(absolute, directory);
        /* A bare name would be looked for in PATH. */
        bool started = g_str_has_prefix(absolute, places->program) &&
                       strcspn(relative, "/") >= strcspn(relative, " ");
        g_string_append_printf(result, "%.*s%s%s%s", (int)(path - word), word, started ? "./" : "",
                               relative, g_str_has_suffix(absolute, "/") ? "/" : "");
        word = path + length;
    }
    return g_string_free(g_string_append(result, word), FALSE);
}

/* gtest_discover_tests and its like make a test of each case. One run of the program has them all,
 * and starts CUDA once. */
static bool selects_case(const json_t *test, const char *word) {
    static GRegex *one_case;
    g_autoptr(GString) plain = g_string_new(word);
    g_string_replace(plain, "\\", "", 0);
    return text_matches(&one_case,
                        "^--gtest_(also_run_disabled_tests$|"
                        "filter=(\\*/)?[\\w/]+(/\\*)?\\.[\\w/]+(/\\*)?$)",
                        word) ||
           !g_strcmp0(json_string_value(json_object_get(test, "name")), plain->str);
}

static void add_portable(GStrvBuilder *words, const char *word, const char *directory,
                         const CtestPlaces *places) {
    g_autofree char *relative = portable(word, directory, places);
    g_strv_builder_add(words, relative);
}

/* One of the system's is left for PATH to find. */
static char *program_word(const char *path, const char *directory, const CtestPlaces *places) {
    if (!g_str_has_prefix(path, places->tree))
        return g_path_is_absolute(path) ? g_path_get_basename(path) : g_strdup(path);
    g_autofree char *relative = files_relative_path(path, directory);
    return g_strconcat(strchr(relative, '/') ? "" : "./", relative, NULL);
}

static GStrv command_of(const json_t *test, const char *directory, const CtestPlaces *places) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    const json_t *variables = property(test, "ENVIRONMENT"),
                 *command = json_object_get(test, "command");
    bool elsewhere = !g_str_equal(directory, places->folder);
    if (elsewhere || variables)
        g_strv_builder_add(words, "env");
    if (elsewhere) {
        g_strv_builder_add(words, "-C");
        add_portable(words, directory, places->folder, places);
    }
    for (size_t i = 0; i < json_array_size(variables); i++)
        add_portable(words, json_string_value(json_array_get(variables, i)), directory, places);
    g_autofree char *program = program_word(
        test ? json_string_value(json_array_get(command, 0)) : places->program, directory, places);
    g_strv_builder_add(words, program);
    for (size_t i = 1; i < json_array_size(command); i++) {
        const char *word = json_string_value(json_array_get(command, i));
        if (!places->discovers || !selects_case(test, word))
            add_portable(words, word, directory, places);
    }
    return g_strv_builder_end(words);
}

GStrv ctest_command_in(const char *directory, const CtestPlaces *places) {
    return command_of(NULL, directory, places);
}

/* CTest's expressions are Perl's in all that they have, and match across lines. */
static char *search_for(const json_t *expressions) {
    g_autoptr(GString) any = g_string_new("(?s)");
    for (size_t i = 0; i < json_array_size(expressions); i++)
        g_string_append_printf(any, "%s%s", i ? "|" : "",
                               json_string_value(json_array_get(expressions, i)));
    g_string_replace(any, "\n", "\\n", 0);
    g_autofree char *typed = text_command((const char *[]){"grep", "-Pqz", any->str, NULL});
    return g_strconcat("printf '%s\\n' \"$out\" | ", typed, NULL);
}

/* A line for sh that succeeds where CTest would pass the test. A crash never passes. */
static char *line_of(const json_t *test, char **command) {
    const json_t *pass = property(test, "PASS_REGULAR_EXPRESSION"),
                 *fail = property(test, "FAIL_REGULAR_EXPRESSION"),
                 *skip = property(test, "SKIP_RETURN_CODE");
    bool negated = json_is_true(property(test, "WILL_FAIL"));
    g_autofree char *typed = text_command((const char *const *)command);
    if (!pass && !fail && !skip && !negated)
        return g_steal_pointer(&typed);
    GString *line = g_string_new(NULL);
    g_string_printf(line, "{ out=$(%s 2>&1); code=$?; printf '%%s\\n' \"$out\"; ", typed);
    if (skip)
        g_string_append_printf(
            line, "[ $code = %d ] && echo \"Skipped: CTest skips at exit code $code\" || ",
            (int)json_integer_value(skip));
    g_autofree char *passes = pass ? search_for(pass) : g_strdup("[ $code = 0 ]");
    g_autofree char *fails = fail ? search_for(fail) : NULL;
    g_string_append_printf(line, "{ [ $code -le 128 ] || exit $code; %s{ %s%s%s; }; }; }",
                           negated ? "! " : "", passes, fail ? " && ! " : "", fail ? fails : "");
    return g_string_free(line, FALSE);
}

typedef enum { TEST_OTHER, TEST_RUNS_PROGRAM, TEST_CHECKS_AFTER } TestRole;

/* A profiler or a sanitizer would displace the tracer. A test that names no program, such as a
 * comparison of files, is this one's where its project builds no other. */
static TestRole role_of(const json_t *test, const char *directory, const CtestPlaces *places) {
    static GRegex *tools;
    const json_t *command = json_object_get(test, "command");
    if (!command || json_is_true(property(test, "DISABLED")))
        return TEST_OTHER;
    g_autofree char *in_script = g_strconcat(places->program, " ", NULL);
    for (size_t i = 0; i < json_array_size(command); i++) {
        const char *word = json_string_value(json_array_get(command, i));
        g_autofree char *path = g_canonicalize_filename(word, places->folder);
        if (g_str_has_suffix(path, places->program) || strstr(word, in_script))
            return TEST_RUNS_PROGRAM;
        if (text_matches(&tools, "(^|/)(compute-sanitizer|cuda-memcheck|nsys|ncu|nvprof|valgrind)$",
                         word))
            return TEST_OTHER;
    }
    return places->sole &&
                   (g_str_equal(directory, places->sole) || g_str_equal(directory, places->folder))
               ? TEST_CHECKS_AFTER
               : TEST_OTHER;
}

static bool is_plain(char **command, const char *directory, const CtestPlaces *places) {
    g_auto(GStrv) plain = directory ? ctest_command_in(directory, places) : NULL;
    return plain && g_strv_equal((const char *const *)command, (const char *const *)plain);
}

bool ctest_command(const json_t *listing, const CtestPlaces *places, GStrv *run) {
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) last = NULL;
    bool is_run = false;
    const json_t *tests = json_object_get(listing, "tests");
    for (size_t i = 0; i < json_array_size(tests); i++) {
        const json_t *test = json_array_get(tests, i);
        const char *stated = json_string_value(property(test, "WORKING_DIRECTORY"));
        g_autofree char *directory = g_canonicalize_filename(stated ? stated : ".", places->folder);
        TestRole role = role_of(test, directory, places);
        if (role == TEST_OTHER)
            continue;
        is_run |= role == TEST_RUNS_PROGRAM;
        g_strfreev(last);
        last = command_of(test, directory, places);
        g_autofree char *line = line_of(test, last);
        if (!g_ptr_array_find_with_equal_func(lines, line, g_str_equal, NULL))
            g_ptr_array_add(lines, g_steal_pointer(&line));
    }
    if (!last)
        return false;
    if (!is_run) {
        g_auto(GStrv) plain = ctest_command_in(places->sole, places);
        g_ptr_array_insert(lines, 0, text_command((const char *const *)plain));
    }
    g_ptr_array_add(lines, NULL);
    g_autofree char *script = g_strjoinv(" && ", (char **)lines->pdata);
    g_autofree char *typed = text_command((const char *const *)last);
    if (!g_str_equal(script, typed))
        *run = g_strdupv((char *[]){"sh", "-c", script, NULL});
    else if (!is_plain(last, places->folder, places) && !is_plain(last, places->home, places))
        *run = g_steal_pointer(&last);
    return true;
}
