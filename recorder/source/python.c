#include "source/python.h"

#include "base/text.h"

#include <string.h>

/* Returns the position after the literal that opens at `at`. */
static const char *read_literal(PythonScan *scan, const char *at) {
    size_t width = at[1] == at[0] && at[2] == at[0] ? 3 : 1;
    const char *start = at + width, *end = start;
    while (*end && strncmp(end, at, width) != 0 && (width > 1 || *end != '\n'))
        end += *end == '\\' && end[1] ? 2 : 1;
    g_ptr_array_add(scan->strings, g_strndup(start, (gsize)(end - start)));
    return *end == *at ? end + width : end;
}

static char *join_statements(PythonScan *scan, const char *at) {
    GString *code = g_string_new(NULL);
    for (int depth = 0; *at;) {
        if (*at == '#') {
            at = strchrnul(at, '\n');
        } else if (*at == '"' || *at == '\'') {
            at = read_literal(scan, at);
            g_string_append(code, "\"\"");
        } else if (*at == '\\' && at[1] == '\n') {
            at += 2;
        } else {
            depth = MAX(depth + !!strchr("([{", *at) - !!strchr(")]}", *at), 0);
            g_string_append_c(code, *at == '\n' && depth ? ' ' : *at);
            at++;
        }
    }
    return g_string_free(code, FALSE);
}

static void import_free(void *data) {
    Import *import = data;
    g_free(import->module);
    g_free(import->member);
    g_free(import);
}

static void read_import(PythonScan *scan, const GMatchInfo *match) {
    g_autofree char *margin = g_match_info_fetch(match, 1), *from = g_match_info_fetch(match, 2),
                    *list = g_match_info_fetch(match, 3);
    g_auto(GStrv) names = g_strsplit(g_strdelimit(list, "()\t", ' '), ",", -1);
    size_t level = strspn(from, ".");
    for (char **each = names; *each; each++) {
        char *name = g_strstrip(*each);
        name[strcspn(name, " ")] = '\0';
        if (!*name)
            continue;
        Import import = {g_strdup(*from ? from + level : name), *from ? g_strdup(name) : NULL,
                         (int)level, *margin};
        g_ptr_array_add(scan->imports, g_memdup2(&import, sizeof import));
    }
}

static void read_imports(PythonScan *scan) {
    static GRegex *statement;
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(text_regex(&statement,
                             "(?m)(?:^|;[ \\t]*+)([ \\t]*+|(?:try|else|if\\b.*): *)"
                             "(?:from +([\\w.]+) +)?(?:import|%load_ext)\\b([\\w.,*() \\t]+)"),
                  scan->code, 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL))
        read_import(scan, match);
}

/* Libraries set constants and options too, so an assignment counts only for what it calls. */
static bool calls_own_code(const char *statement, const char *code) {
    static GRegex *assignment, *extension;
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(text_regex(&assignment, "^\\w[\\w, ]*+= *([\\w.]+)(?:\\[.*\\])?\\("),
                       statement, 0, &match))
        return false;
    g_autofree char *name = g_match_info_fetch(match, 1);
    g_autofree char *definition =
        g_strdup_printf("(?m)^(?:def|class) +%.*s\\b", (int)strcspn(name, "."), name);
    return text_matches(&extension, "(?:^|cpp_extension\\.)load(?:_inline)?$", name) ||
           g_regex_match_simple(definition, code, G_REGEX_RAW, 0);
}

static bool does_work(const char *code) {
    static GRegex *work;
    text_regex(&work, "^(?:(?:for|while|with|assert)\\b|"
                      "(?!sys\\.path|os\\.environ|warnings\\.|logging\\.|(?:el)?if\\b|except\\b|"
                      "[\\w.]*(?:seed|\\.set_\\w+|\\.config\\.update|\\.use)\\()"
                      "[A-Za-z_][\\w.]*+(?:\\[[^=]*\\])?\\()");
    g_auto(GStrv) lines = g_strsplit(code, "\n", -1);
    size_t definition = G_MAXSIZE; /* the margin of the one that the line is in */
    for (char **line = lines; *line; line++) {
        size_t margin = strspn(*line, " \t");
        const char *statement = *line + margin;
        if (!*statement || margin > definition)
            continue;
        bool defines = g_str_has_prefix(statement, "def ") ||
                       g_str_has_prefix(statement, "class ") ||
                       g_str_has_prefix(statement, "async def ");
        definition = defines ? margin : G_MAXSIZE;
        if (g_regex_match(work, statement, 0, NULL) || calls_own_code(statement, code))
            return true;
    }
    return false;
}

static bool has_uncalled_test(const char *code) {
    static GRegex *test;
    g_autoptr(GMatchInfo) match = NULL;
    if (strstr(code, "pytest.main") || strstr(code, "unittest.main"))
        return false;
    text_regex(&test, "(?m)^(?:@pytest.*\\n(?:@.*\\n)*+def +(test\\w*)|def +(test\\w*)\\(\\))");
    for (g_regex_match(test, code, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *use =
            g_match_info_expand_references(match, "(?<!def )\\\\b\\1\\2\\\\b", NULL);
        if (!g_regex_match_simple(use, code, G_REGEX_RAW, 0))
            return true;
    }
    return false;
}

PythonScan *python_scan(const char *text) {
    static GRegex *main_test, *test;
    PythonScan *scan = g_new(PythonScan, 1);
    *scan = (PythonScan){.imports = g_ptr_array_new_with_free_func(import_free),
                         .strings = g_ptr_array_new_with_free_func(g_free)};
    scan->code = join_statements(scan, text);
    read_imports(scan);
    scan->has_main = text_matches(&main_test, "(?m)^if\\b.*\\b__name__\\b", scan->code);
    scan->has_tests = text_matches(
        &test, "(?m)^(?:def +test|class +(?:Test|\\w+\\([\\w.]*TestCase\\)))", scan->code);
    scan->has_uncalled_test = has_uncalled_test(scan->code);
    scan->does_work = scan->has_main || does_work(scan->code);
    return scan;
}

void python_scan_free(PythonScan *scan) {
    g_free(scan->code);
    g_ptr_array_unref(scan->imports);
    g_ptr_array_unref(scan->strings);
    g_free(scan);
}
