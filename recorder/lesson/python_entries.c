#include "lesson/python_entries.h"

#include "base/each.h"
#include "base/text.h"
#include "base/words.h"

#include <jansson.h>
#include <string.h>

#define PLOTTING_PACKAGES "matplotlib seaborn plotly bokeh pylab"

char *python_directive(Node *file, const char *name) {
    if (!node_has_extension(file, "py"))
        return NULL;
    /* The opening comment may follow a docstring. */
    g_autoptr(GBytes) text = python_canonical(file);
    g_autofree char *pattern = g_strdup_printf(
        "\\A(?>[ \\t]*(?:#.*)?\\n|r?(\"\"\"|''')(?s:.*?)\\1)*?#[ \\t]*(?i:%s)[ \\t]*:[ \\t]*"
        "((?=\\S*/|\\w+=|.*\\.py\\b|(?:python[\\d.]*|pytest|torchrun|nvcc|make|sh|bash|cd|env|mpirun)\\s)"
        ".*(?:(?<=\\\\|&&)\\n#.*)*)",
        name);
    g_autoptr(GRegex) directive = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(directive, g_bytes_get_data(text, NULL), 0, &match))
        return NULL;
    static GRegex *continuation;
    g_autofree char *lines = g_match_info_fetch(match, 2);
    return g_strstrip(g_regex_replace_literal(text_regex(&continuation, "\\\\?\\n#[ \\t]*"), lines,
                                              -1, 0, " ", 0, NULL));
}

static bool is_named_as_test(const Node *file) {
    return g_str_has_prefix(file->name, "test_") || g_str_has_suffix(file->name, "_test.py");
}

bool is_pytest_file(Node *file) {
    const PythonScan *scan = node_python(file);
    if (!scan->has_tests || !node_has_extension(file, "py"))
        return false;
    return !scan->does_work ||
           (is_named_as_test(file) &&
            (!scan->has_main || scan->has_uncalled_test || strstr(scan->code, "pytest")));
}

static GPtrArray *setup_extensions(Node *setup) {
    static GRegex *extension;
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(text_regex(&extension, "Extension\\(\\s*(?:name\\s*=\\s*)?"
                                         "(?:['\"]([\\w.]+)['\"]|(\\w+)\\s*,)"),
                  node_text(setup), 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *variable = g_match_info_fetch(match, 2);
        if (!variable || !*variable) {
            g_ptr_array_add(names, g_match_info_fetch(match, 1));
            continue;
        }
        g_autofree char *pattern = g_strconcat("(?m)^", variable, " *= *['\"]([\\w.]+)", NULL);
        g_auto(GStrv) parts = g_regex_split_simple(pattern, node_text(setup), G_REGEX_RAW, 0);
        if (parts[0] && parts[1])
            g_ptr_array_add(names, g_strdup(parts[1]));
    }
    return names;
}

char *setup_extension(Node *setup) {
    g_autoptr(GPtrArray) names = setup_extensions(setup);
    return names->len ? g_strdup(names->pdata[0]) : NULL;
}

static GPtrArray *setup_packages(Node *setup) {
    GPtrArray *names = setup_extensions(setup);
    EACH (char, name, names)
        name[strcspn(name, ".")] = '\0';
    return names;
}

bool setup_builds(Node *setup, const char *name) {
    g_autoptr(GPtrArray) names = setup_packages(setup);
    return g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL);
}

bool setup_serves(Node *setup, const Modules *modules) {
    g_autoptr(GPtrArray) names = setup_packages(setup);
    EACH (char, name, names)
        if (modules_import(modules, name))
            return true;
    return false;
}

Node *library_source(Node *folder, const char *literal) {
    const char *name = literal + (g_str_has_prefix(literal, "./") ? 2 : 0);
    if (!g_str_has_suffix(name, ".so") || strchr(name, '/'))
        return NULL;
    g_autofree char *source = g_strdup_printf("%.*s.cu", (int)(strlen(name) - strlen(".so")), name);
    Node *file = node_find_file(folder, source);
    return file || !g_str_has_prefix(source, "lib") ? file : node_find_file(folder, source + 3);
}

static bool uses_gpu(Node *file, const Modules *modules) {
    static GRegex *magic;
    Node *setup = node_find_file(file->parent, "setup.py");
    EACH (char, literal, node_python(file)->strings)
        if (library_source(file->parent, literal))
            return true;
    return modules_import(modules, GPU_PACKAGES) || (setup && setup_serves(setup, modules)) ||
           modules_match(modules, text_regex(&magic, "(?m)^[!%].*(?:nvcc|cuda)"));
}

/* PyTorch may be there only to load the numbers. */
static bool only_plots(Node *file, const Modules *modules) {
    static GRegex *device;
    if (!modules_import(modules, PLOTTING_PACKAGES))
        return false;
    EACH (char, literal, node_python(file)->strings)
        if (g_str_has_prefix(literal, "cuda"))
            return false;
    return !uses_gpu(file, modules) ||
           !modules_match(modules, text_regex(&device, "(?i)cuda|nvcc|device|triton|cupy|jax|"
                                                       "numba|CDLL|cpp_extension"));
}

/* Whether another file of `files` imports it, or for a setup.py, what it builds. */
static bool serves_another(Node *file, const GPtrArray *files, bool is_setup) {
    g_autofree char *stem = node_stem(file);
    EACH (Node, other, files) {
        if (other == file || !node_has_extension(other, "py ipynb") ||
            (is_setup ? other->parent != file->parent : !strstr(node_python(other)->code, stem)))
            continue;
        g_autoptr(Modules) modules = modules_new();
        modules_add_file(modules, other);
        if (is_setup ? setup_serves(file, modules) : g_ptr_array_find(modules->files, file, NULL))
            return true;
    }
    return false;
}

static const char *why_setup_is_none(Node *setup, const GPtrArray *files) {
    g_autofree char *extension = setup_extension(setup);
    if (!extension)
        return "a setup.py that names no extension";
    return serves_another(setup, files, true) ? "a setup.py that no lesson needs" : NULL;
}

static const char *why_notebook_is_none(Node *notebook) {
    json_auto_t *document = json_loads(node_text(notebook), 0, NULL);
    const char *language = "python";
    json_unpack(document, "{s{s{ss}}}", "metadata", "kernelspec", "language", &language);
    if (g_ascii_strcasecmp(language, "python") != 0)
        return "a notebook that is not in Python";
    return *node_python(notebook)->code ? NULL : "a notebook with no code";
}

static const char *why_none(Node *file, const GPtrArray *files) {
    const PythonScan *scan = node_python(file);
    g_autofree char *run_line = python_directive(file, "Run");
    g_autoptr(GBytes) canonical = python_canonical(file);
    if (!canonical || file->unreadable ||
        (run_line && strstr(run_line, file->name) && !g_str_equal(file->name, "setup.py")))
        return NULL; /* the planner says what is wrong with the first two */
    if (g_str_equal(file->name, "setup.py"))
        return why_setup_is_none(file, files);
    if (word_listed("conftest.py __init__.py", file->name))
        return "a Python helper that no lesson uses";
    if (is_pytest_file(file) && is_named_as_test(file))
        return NULL;
    g_autoptr(Modules) modules = modules_new();
    modules_add_file(modules, file);
    if (only_plots(file, modules))
        return "it plots, and uses no GPU";
    if (node_has_extension(file, "ipynb"))
        return why_notebook_is_none(file);
    if (!uses_gpu(file, modules))
        return "it imports no GPU package that gpurec knows; a Run line would make it a lesson";
    if (!scan->has_main && serves_another(file, files, false))
        return "a Python helper that no lesson uses";
    return scan->does_work || scan->has_tests
               ? NULL
               : "a Python file that only defines things, and no lesson imports it";
}

bool is_python_entry(Node *file, const GPtrArray *files, const char **reason) {
    if (*file->name == '.' || !node_has_extension(file, "py ipynb"))
        return false;
    *reason = why_none(file, files);
    return !*reason;
}
