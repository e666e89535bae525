#include "lesson/modules.h"

#include "base/each.h"
#include "base/text.h"
#include "base/words.h"

#include <jansson.h>
#include <string.h>

/* A notebook holds it as one string, or as a list of lines. The caller frees it. */
static char *cell_source(const json_t *cell) {
    const json_t *source = json_object_get(cell, "source"), *line;
    GString *code = g_string_new(json_string_value(source));
    size_t i;
    json_array_foreach (source, i, line)
        g_string_append(code, json_is_string(line) ? json_string_value(line) : "");
    g_string_replace(code, "\r\n", "\n", 0);
    return g_string_free(code, FALSE);
}

/* Line by line, so that a diff of two notebooks shows the lines that changed. */
static json_t *bare_cell(const json_t *cell, const char *code) {
    json_t *lines = json_array();
    for (const char *end; *code; code = end) {
        end = strchrnul(code, '\n');
        end += *end == '\n';
        json_array_append_new(lines, json_stringn(code, (size_t)(end - code)));
    }
    return json_pack("{ss so s{sO*} sn s[]}", "cell_type", "code", "source", lines, "metadata",
                     "tags", json_object_get(json_object_get(cell, "metadata"), "tags"),
                     "execution_count", "outputs");
}

/* NULL where it is no notebook. */
static json_t *code_cells(Node *notebook) {
    g_autoptr(GBytes) text = text_normalized(node_content(notebook));
    json_auto_t *document = json_loads(g_bytes_get_data(text, NULL), 0, NULL);
    const json_t *cells = json_object_get(document, "cells"), *cell;
    json_t *kept = json_is_array(cells) ? json_array() : NULL;
    size_t i;
    json_array_foreach (cells, i, cell) {
        g_autofree char *code = cell_source(cell);
        if (*code && !g_strcmp0(json_string_value(json_object_get(cell, "cell_type")), "code"))
            json_array_append_new(kept, bare_cell(cell, code));
    }
    return kept;
}

GBytes *python_canonical(Node *file) {
    if (!node_has_extension(file, "ipynb"))
        return text_normalized(node_content(file));
    json_auto_t *notebook = json_pack("{so s{} si si}", "cells", code_cells(file), "metadata",
                                      "nbformat", 4, "nbformat_minor", 4);
    char *text = notebook ? json_dumps(notebook, JSON_INDENT(1) | JSON_SORT_KEYS) : NULL;
    return text ? g_bytes_new_take(text, strlen(text)) : NULL;
}

const PythonScan *node_python(Node *file) {
    if (file->python)
        return file->python;
    g_autoptr(GString) code = g_string_new(NULL);
    if (node_has_extension(file, "ipynb")) {
        json_auto_t *cells = code_cells(file);
        for (size_t i = 0; i < json_array_size(cells); i++) {
            g_autofree char *source = cell_source(json_array_get(cells, i));
            g_string_append_printf(code, "%s\n", source);
        }
    } else {
        g_autoptr(GBytes) text = python_canonical(file);
        g_string_append(code, g_bytes_get_data(text, NULL));
    }
    return file->python = python_scan(code->str);
}

Modules *modules_new(void) {
    Modules modules = {g_ptr_array_new(), g_ptr_array_new_with_free_func(g_free),
                       g_ptr_array_new_with_free_func(g_free), g_ptr_array_new()};
    return g_memdup2(&modules, sizeof modules);
}

void modules_free(Modules *modules) {
    g_ptr_array_unref(modules->files);
    g_ptr_array_unref(modules->required);
    g_ptr_array_unref(modules->optional);
    g_ptr_array_unref(modules->path);
    g_free(modules);
}

static void add_folder(Modules *modules, Node *folder) {
    if (folder && folder->folder && node_is_within(folder, tree_repository(folder->tree)) &&
        !g_ptr_array_find(modules->path, folder, NULL))
        g_ptr_array_add(modules->path, folder);
}

void modules_extend_path(Modules *modules, Node *folder, const char *list) {
    g_auto(GStrv) paths = g_strsplit(list, ":", -1);
    for (char **path = paths; *path; path++)
        add_folder(modules, node_find(folder, *path));
}

/* Code can compute its sys.path, so every folder counts that it could mean by one of its literals.
 */
static void extend_path(Modules *modules, Node *file) {
    if (!strstr(node_python(file)->code, "path.append") &&
        !strstr(node_python(file)->code, "path.insert"))
        return;
    for (Node *folder = file->parent; folder; folder = folder->parent) {
        add_folder(modules, folder);
        EACH (char, literal, node_python(file)->strings)
            add_folder(modules, node_find(folder, literal + (*literal == '/')));
    }
}

static void visit(Modules *modules, Node *file, bool conditional);

/* Visits each module on the way to "a.b.c", and returns whether there was any. A bare folder proves
 * nothing: a course may well have one named triton. */
static bool follow(Modules *modules, Node *folder, const char *dotted, bool conditional) {
    g_auto(GStrv) names = g_strsplit(dotted, ".", -1);
    bool found = false;
    for (char **name = names; folder && *name; name++) {
        g_autofree char *plain = g_strconcat(*name, ".py", NULL);
        Node *package = node_find(folder, *name);
        Node *start = package ? node_find_file(package, "__init__.py") : NULL;
        Node *file = start ? start : node_find_file(folder, plain);
        if (file)
            visit(modules, file, conditional);
        found |= file != NULL;
        folder = file && !start ? NULL : package;
    }
    return found;
}

static void add_name(GPtrArray *names, const char *name) {
    if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
        g_ptr_array_add(names, g_strdup(name));
}

bool modules_write(const Modules *modules, const char *name) {
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *word = g_regex_escape_string(valid, -1);
    g_autofree char *pattern =
        g_strconcat("(?m)^%%(?:write)?file .*\\b", word, "(?:\\.py)? *$", NULL);
    EACH (Node, file, modules->files)
        if (node_has_extension(file, "ipynb") &&
            g_regex_match_simple(pattern, node_python(file)->code, G_REGEX_RAW, 0))
            return true;
    return false;
}

static void follow_absolute(Modules *modules, const char *dotted, bool conditional) {
    g_autofree char *top = g_strndup(dotted, strcspn(dotted, "."));
    if (modules_write(modules, top))
        return;
    for (guint i = 0; i < modules->path->len; i++)
        if (follow(modules, modules->path->pdata[i], dotted, conditional))
            return;
    /* A module further up, or in src/, is the course's all the same: pytest, PYTHONPATH or an
     * editable install may reach it, and where nothing does, the lesson must fail and not be
     * skipped. */
    Node *folder = modules->path->pdata[0];
    const Node *above = tree_repository(folder->tree)->parent;
    for (; !word_listed(GPU_PACKAGES, top) && folder && folder != above; folder = folder->parent)
        if (follow(modules, folder, dotted, conditional) ||
            follow(modules, node_find(folder, "src"), dotted, conditional))
            return;
    add_name(conditional ? modules->optional : modules->required, top);
}

static void visit_matches(Modules *modules, Node *file, GRegex *paths, const char *text) {
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(paths, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *path = g_match_info_fetch(match, 1);
        Node *started = node_find_file(file->parent, path);
        if (started && node_is_within(started, tree_repository(file->tree)) &&
            !modules_write(modules, started->name)) {
            add_folder(modules, started->parent);
            visit(modules, started, true);
        }
    }
}

/* What runs with no import statement: "worker.py", "python worker.py 4", `%run worker.py` and
 * import_module("worker"). A sentence that only names a file does not count. */
static void follow_started(Modules *modules, Node *file) {
    static GRegex *in_literal, *in_cell, *module_name;
    const PythonScan *scan = node_python(file);
    bool imports = strstr(scan->code, "import_module") || strstr(scan->code, "__import__");
    text_regex(&in_literal, "^(?|(?:python|torchrun|\\{).*? ([\\w./-]+\\.py)\\b.*|(.*\\.py))\\z");
    EACH (char, literal, scan->strings) {
        visit_matches(modules, file, in_literal, literal);
        if (imports && text_matches(&module_name, "^\\w[\\w.]*\\z", literal))
            follow(modules, file->parent, literal, true);
    }
    visit_matches(
        modules, file,
        text_regex(&in_cell, "(?m)^ *(?:!|%run\\b).*?(?<![\\w./-])([\\w./-]+\\.(?:py|ipynb))\\b"),
        scan->code);
}

static void visit(Modules *modules, Node *file, bool conditional) {
    if (g_ptr_array_find(modules->files, file, NULL))
        return;
    g_ptr_array_add(modules->files, file);
    extend_path(modules, file);
    EACH (const Import, import, node_python(file)->imports) {
        bool unsure = conditional || import->conditional;
        g_autofree char *dotted = *import->module
                                      ? g_strjoin(".", import->module, import->member, NULL)
                                      : g_strdup(import->member);
        Node *package = file;
        for (int up = 0; up < import->level && package->parent; up++)
            package = package->parent;
        if (import->level) {
            follow(modules, package, "__init__", unsure);
            follow(modules, package, dotted, unsure);
        } else {
            follow_absolute(modules, dotted, unsure);
        }
    }
    follow_started(modules, file);
}

void modules_add_file(Modules *modules, Node *file) {
    g_ptr_array_insert(modules->path, 0, file->parent);
    visit(modules, file, false);
}

void modules_add_named(Modules *modules, Node *folder, const char *name) {
    g_autofree char *dotted = g_strconcat(name, ".__main__", NULL);
    g_ptr_array_insert(modules->path, 0, folder);
    follow_absolute(modules, dotted, false);
}

bool modules_import(const Modules *modules, const char *names) {
    EACH (Node, file, modules->files) {
        EACH (const Import, import, node_python(file)->imports) {
            g_autofree char *top = g_strndup(import->module, strcspn(import->module, "."));
            if (!import->level && word_listed(names, top))
                return true;
        }
    }
    return false;
}

bool modules_match(const Modules *modules, GRegex *code) {
    EACH (Node, file, modules->files)
        if (g_regex_match(code, node_python(file)->code, 0, NULL))
            return true;
    return false;
}
