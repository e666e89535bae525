/* Python lessons: a script, a pytest file, a notebook, or a lesson.json that runs Python. */
#include "plan/python.h"

#include "base/each.h"
#include "base/text.h"
#include "base/words.h"
#include "lesson/python_entries.h"
#include "plan/commands.h"
#include "plan/paths.h"
#include "plan/planners.h"

#include <string.h>

#define INTERPRETERS "python python3 pytest"

static GStrv words_of(const char *first, ...) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    va_list arguments;
    va_start(arguments, first);
    for (const char *word = first; word; word = va_arg(arguments, const char *))
        g_strv_builder_add(words, word);
    va_end(arguments);
    return g_strv_builder_end(words);
}

static GPtrArray *command_words(GStrv command) {
    g_autoptr(GPtrArray) commands = g_ptr_array_new();
    if (command)
        g_ptr_array_add(commands, command);
    return commands_words(commands);
}

static bool starts_one_of(const char *programs, GStrv command) {
    g_autoptr(GPtrArray) words = command_words(command);
    EACH (char, word, words)
        if (word_listed(programs, word))
            return true;
    return false;
}

static Node *python_entry(const Plan *plan) {
    Node *entry = plan->site.entry;
    return entry && node_has_extension(entry, "py ipynb") ? entry : NULL;
}

static GStrv default_run(const Plan *plan, Node *entry) {
    g_autofree char *path = paths_to(plan, entry);
    if (node_has_extension(entry, "ipynb")) {
        reasons_add(plan->lesson->reasons, "%s is a notebook, which nbclient runs", entry->name);
        return words_of("python3", "-m", "gpurec.notebook", path, NULL);
    }
    if (g_str_equal(entry->name, "setup.py")) {
        g_autofree char *name = setup_extension(entry);
        g_autofree char *code = g_strconcat(
            "import ", strstr(node_python(entry)->code, "torch") ? "torch, " : "", name, NULL);
        reasons_add(plan->lesson->reasons, "no script imports %s, so it is only loaded", name);
        return words_of("python3", "-c", code, NULL);
    }
    bool tests = is_pytest_file(entry);
    reasons_add(plan->lesson->reasons, tests ? "%s has tests for pytest" : "%s is a Python script",
                entry->name);
    if (!tests && node_python(entry)->has_uncalled_test)
        reasons_add(plan->lesson->reasons,
                    "it has tests that it never calls; a Run line with pytest would run them");
    return tests ? words_of("python3", "-m", "pytest", "-qs", "-rsfE", "--tb=short", path, NULL)
                 : words_of("python3", path, NULL);
}

/* pytest looks for these from the test's folder upward. */
static void add_pytest_files(Plan *plan) {
    const Node *top = tree_root(plan->site.folder->tree);
    for (Node *folder = plan->site.folder; folder != top->parent; folder = folder->parent) {
        EACH (Node, file, node_children(folder)) {
            if (word_listed("conftest.py __init__.py", file->name))
                modules_add_file(plan->modules, file);
            else if (word_listed("pytest.ini pyproject.toml tox.ini setup.cfg", file->name) &&
                     (strstr(node_text(file), "[pytest]") ||
                      strstr(node_text(file), "[tool.pytest") ||
                      strstr(node_text(file), "[tool:pytest]")))
                g_ptr_array_add(plan->modules->files, file);
        }
    }
    modules_add_named(plan->modules, plan->site.folder, "pytest");
}

static void add_started_modules(Plan *plan, GStrv command) {
    Node *folder = plan->site.folder;
    g_autoptr(GPtrArray) words = command_words(command);
    const char *previous = "";
    EACH (char, word, words) {
        Node *file = node_find_file(folder, word);
        if (file && node_has_extension(file, "py ipynb")) {
            modules_add_file(plan->modules, file);
        } else if (g_str_equal(word, "gpurec.notebook")) {
            modules_add_named(plan->modules, folder, "nbclient");
            modules_add_named(plan->modules, folder, "ipykernel");
        } else if (g_str_equal(previous, "-m")) {
            modules_add_named(plan->modules, folder, word);
        } else if (g_str_has_prefix(word, "PYTHONPATH=")) {
            modules_extend_path(plan->modules, folder, strchr(word, '=') + 1);
        }
        previous = word;
    }
}

static void find_modules(Plan *plan, Node *entry) {
    static GRegex *prompt;
    const json_t *variables = json_object_get(plan->lesson->settings->document, "env");
    const char *path = json_string_value(json_object_get(variables, "PYTHONPATH"));
    plan->modules = modules_new();
    modules_extend_path(plan->modules, plan->site.folder, path ? path : "");
    add_started_modules(plan, plan->run);
    if (entry)
        modules_add_file(plan->modules, entry);
    if (modules_match(plan->modules, text_regex(&prompt, "(?<![\\w.])input\\(|sys\\.stdin")))
        plan->lesson->settings->input = INPUT_POSSIBLE;
    if (!starts_one_of("pytest", plan->run))
        return;
    bool names_no_file = !plan->modules->files->len;
    EACH (Node, file, plan->site.files)
        if (names_no_file && node_has_extension(file, "py") && is_pytest_file(file))
            modules_add_file(plan->modules, file);
    add_pytest_files(plan);
}

static void build_extension(Plan *plan, Node *entry) {
    Node *setup = node_find_file(plan->site.folder, "setup.py");
    if (!setup || (setup != entry && !setup_serves(setup, plan->modules)))
        return;
    modules_add_file(plan->modules, setup);
    g_ptr_array_add(plan->build,
                    words_of("python3", "setup.py", "--quiet", "build_ext", "--inplace", NULL));
    reasons_add(plan->lesson->reasons, "setup.py builds an extension that it imports");
    plan->opaque = true;
}

static void build_libraries(Plan *plan, Node *entry) {
    EACH (char, literal, node_python(entry)->strings) {
        Node *source = library_source(plan->site.folder, literal);
        if (!source || program_has(plan->program, source))
            continue;
        g_autofree char *path = paths_to(plan, source);
        program_add_unit(plan->program, source);
        g_ptr_array_add(plan->build,
                        words_of("nvcc", "-std=c++17", "-O3", "-arch=native", "-shared",
                                 "-Xcompiler=-fPIC", "-o", literal, path, NULL));
        reasons_add(plan->lesson->reasons, "it loads %s, which is made from %s", literal,
                    source->name);
    }
}

static void choose_build(Plan *plan, Node *entry) {
    static GRegex *install;
    g_autofree char *line = python_directive(entry, "Build");
    bool installs =
        line &&
        text_matches(&install, "\\b(?:pip3?|setup\\.py) +(?:-\\S+ +)*(?:install|develop)\\b", line);
    if (installs)
        reasons_add(plan->lesson->reasons, "its Build line installs, so it is passed over");
    if (!line || installs) {
        build_extension(plan, entry);
        build_libraries(plan, entry);
        return;
    }
    plan_read_build_line(plan, entry, line);
    plan->opaque = true;
    EACH (char *, command, plan->build)
        add_started_modules(plan, command);
    paths_note_mentions(plan, line);
}

/* Whether the lesson's only use of this name is to write the file. */
static bool is_only_written(const Plan *plan, const Node *file) {
    g_autofree char *valid = g_utf8_make_valid(file->name, -1);
    g_autofree char *name = g_regex_escape_string(valid, -1);
    g_autofree char *pattern = g_strdup_printf(
        "(?:\\.(?:save\\w*|to_\\w+|tofile|imsave|imwrite)\\((?:[^()\\n]*,)?\\s*['\"][\\w./]*%s|"
        "%s['\"]\\s*,\\s*(?:mode=)?['\"]w)(*SKIP)(*FAIL)|%s",
        name, name, name);
    if (!g_hash_table_contains(plan->mentioned, file->name))
        return false;
    bool named = false;
    EACH (Node, module, plan->modules->files) {
        g_autoptr(GBytes) canonical = python_canonical(module);
        const char *text = g_bytes_get_data(canonical, NULL);
        if (g_regex_match_simple(pattern, text, G_REGEX_RAW, 0))
            return false;
        named |= strstr(text, file->name) != NULL;
    }
    return named;
}

static bool is_mentioned(const Plan *plan, const Node *file) {
    const char *extension = strrchr(file->name, '.');
    if (g_hash_table_contains(plan->mentioned, file->name) ||
        (extension && g_hash_table_contains(plan->mentioned, extension)))
        return true;
    for (const Node *folder = file->parent; folder != plan->site.folder; folder = folder->parent)
        if (g_hash_table_contains(plan->mentioned, folder->name))
            return true;
    return false;
}

/* By %%writefile, or as in `!nvcc -o add add.cu`. */
static bool is_made_by_a_cell(const Plan *plan, const Node *file) {
    if (!node_has_extension(plan->site.entry, "ipynb"))
        return false;
    g_autoptr(GPtrArray) words = split_words(node_python(plan->site.entry)->code);
    g_autoptr(GPtrArray) outputs = option_values(words, "-o", "--output-file");
    EACH (char, output, outputs)
        if (node_find(plan->site.folder, output) == file)
            return true;
    return modules_write(plan->modules, file->name);
}

static bool is_left_by_a_build(const Plan *plan, const Node *file) {
    for (const Node *folder = file->parent; folder != plan->site.folder; folder = folder->parent)
        if (g_str_equal(folder->name, "build") || g_str_has_suffix(folder->name, ".egg-info"))
            return true;
    return false;
}

static void note_mentions(Plan *plan) {
    EACH (Node, module, plan->modules->files) {
        EACH (char, literal, node_python(module)->strings) {
            g_autofree char *pattern = g_strdelimit(g_strdup(literal), "{", '*');
            paths_note_mentions(plan, pattern);
        }
        if (node_has_extension(module, "ipynb")) /* for its shell lines */
            paths_note_mentions(plan, node_python(module)->code);
    }
}

/* A folder often holds several lessons, and what was left by running them. */
static void keep_own_files(Plan *plan) {
    plan->own_files = g_ptr_array_new();
    plan->program->searches = true;
    note_mentions(plan);
    EACH (Node, file, plan->site.files) {
        bool wanted = g_str_equal(file->name, "lesson.json") ? file->parent == plan->site.folder
                                                             : is_mentioned(plan, file);
        if (!wanted || is_left_by_a_build(plan, file) || is_only_written(plan, file) ||
            is_made_by_a_cell(plan, file))
            continue;
        if (node_is_source(file))
            program_add_source(plan->program, file);
        else if (!node_has_extension(file, "py ipynb"))
            g_ptr_array_add(plan->own_files, file);
    }
    plan->site.files = plan->own_files;
}

static void plan_entry(Plan *plan, Node *entry) {
    g_autoptr(GBytes) canonical = python_canonical(entry);
    g_autofree char *line = python_directive(entry, "Run");
    if (line && !plan->run)
        plan_read_run_line(plan, entry, line);
    if (!plan->run)
        plan->run = default_run(plan, entry);
    find_modules(plan, entry);
    if (!canonical) {
        lesson_refuse(plan->lesson, "%s is not a notebook of format 4", entry->name);
        return;
    }
    choose_build(plan, entry);
    keep_own_files(plan);
}

bool plan_python_build(Plan *plan) {
    Node *entry = python_entry(plan);
    if (entry) {
        plan_entry(plan, entry);
        return true;
    }
    if (plan->site.main || !starts_one_of(INTERPRETERS, plan->run) ||
        (plan->build->len && !starts_one_of(INTERPRETERS, plan->build->pdata[0])))
        return false;
    find_modules(plan, NULL);
    plan_stated_build(plan);
    return true;
}

/* A script lesson that lesson.json states keeps its files as they are, and so its identity. */
GBytes *plan_python_content(const Plan *plan, Node *input) {
    return plan->own_files && g_ptr_array_find(plan->modules->files, input, NULL)
               ? python_canonical(input)
               : NULL;
}

/* What its own build makes is no package. */
static GStrv package_names(const Plan *plan, const GPtrArray *names) {
    Node *setup = plan->build->len ? node_find_file(plan->site.folder, "setup.py") : NULL;
    g_autoptr(GStrvBuilder) packages = g_strv_builder_new();
    EACH (char, name, names)
        if (g_str_is_ascii(name) && !(setup && setup_builds(setup, name)))
            g_strv_builder_add(packages, name);
    return g_strv_builder_end(packages);
}

void plan_describe_python(const Plan *plan, Recipe *recipe) {
    static GRegex *tuners;
    if (!plan->modules)
        return;
    recipe->python = true;
    recipe->imports = package_names(plan, plan->modules->required);
    recipe->optional_imports = package_names(plan, plan->modules->optional);
    recipe->tunes = modules_match(
        plan->modules,
        text_regex(&tuners,
                   "\\bautotune|do_bench|cudnn\\.benchmark|torch\\.compile\\b|autorange|%timeit"));
}
