#include "plan/inputs.h"

#include "base/each.h"
#include "base/text.h"
#include "base/words.h"
#include "plan/checkout.h"
#include "plan/commands.h"
#include "plan/paths.h"

#include <stdio.h>
#include <string.h>

static const char never_inputs[] = "md markdown";
static const char compiled[] = "o obj a so lib dll exe pdb exp ilk pyc gch";
/* Kinds that sit beside lessons more often than lessons read them. */
static const char inputs_only_if_named[] =
    "png jpg jpeg gif svg webp mp4 mov pdf doc docx ppt pptx xls xlsx vsd excalidraw drawio ipynb "
    "bak orig rej swp nsys-rep ncu-rep qdrep qdstrm nvvp nvprof sqlite db db-journal";
/* And those that building or running a program by hand leaves behind. */
static const char left_by_programs[] =
    "log out tmp d ii ptx cubin fatbin sass jsonl html css zip gz tgz xz 7z sln vcxproj filters user";

typedef struct {
    Plan *plan;
    GHashTable *chosen;
    GPtrArray *outputs; /* char *: what the build writes */
} Selection;

static bool is_compiled(const Node *file) {
    char magic[4] = "";
    FILE *stream = fopen(file->path, "rbe");
    if (stream) {
        if (fread(magic, 1, sizeof magic, stream) != sizeof magic)
            *magic = '\0';
        fclose(stream);
    }
    return memcmp(magic, "\177ELF", sizeof magic) == 0 || node_has_extension(file, compiled);
}

static bool is_build_output(const Selection *selection, const Node *file) {
    EACH (char, output, selection->outputs)
        if (node_find(selection->plan->site.folder, output) == file)
            return true;
    return g_ptr_array_find_with_equal_func(selection->plan->made, file->path, g_str_equal, NULL);
}

static bool choose(Selection *selection, Node *file) {
    if (is_build_output(selection, file) || !g_hash_table_add(selection->chosen, file))
        return false;
    g_ptr_array_add(selection->plan->inputs, file);
    return true;
}

/* A file that a literal or a script reaches by its path, anywhere in the repository. */
static Node *find_outside_file(const Plan *plan, const char *path) {
    Node *file = strpbrk(path, "./") ? node_find_file(plan->site.folder, path) : NULL;
    return file && !node_is_within(file, plan->site.folder) &&
                   node_is_within(file, tree_repository(file->tree)) &&
                   !node_has_extension(file, never_inputs) && !is_compiled(file)
               ? file
               : NULL;
}

static void choose_script(Selection *selection, Node *script) {
    static GRegex *upward;
    if (!choose(selection, script))
        return;
    paths_note_mentions(selection->plan, node_text(script));
    g_autoptr(GPtrArray) words = split_words(node_text(script));
    g_ptr_array_extend_and_steal(selection->outputs, option_values(words, "-o", "--output-file"));
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(text_regex(&upward, "\\.\\./[\\w./+-]+"), node_text(script), 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *path = g_match_info_fetch(match, 0);
        Node *file = find_outside_file(selection->plan, path);
        if (file && node_is_source(file))
            program_add_source(selection->plan->program, file);
        else if (file)
            choose_script(selection, file);
    }
}

static void choose_named_by(Selection *selection, const GPtrArray *commands, bool takes_binaries) {
    g_autoptr(GPtrArray) words = commands_words(commands);
    EACH (char, word, words) {
        const char *equals = strchr(word, '=');
        Node *file = node_find_file(selection->plan->site.folder, equals ? equals + 1 : word);
        if (!file || node_has_extension(file, never_inputs))
            continue;
        if (node_is_script(file) || node_has_extension(file, "py"))
            choose_script(selection, file);
        else if (takes_binaries || !is_compiled(file))
            choose(selection, file);
    }
}

/* Adds the commands of these settings and of those within. An input or a variable may name a file
 * as a command does, so each is added as one. */
static void add_stated_runs(GPtrArray *runs, json_t *settings, bool is_env) {
    const char *key;
    json_t *value;
    json_object_foreach (settings, key, value) {
        if (json_is_object(value))
            add_stated_runs(runs, value, g_str_equal(key, "env"));
        else if (g_str_equal(key, "run") && json_is_array(value))
            g_ptr_array_add(runs, settings_strings(value));
        else if ((is_env || g_str_equal(key, "stdin")) && json_is_string(value))
            g_ptr_array_add(runs, g_strdupv((char *[]){(char *)json_string_value(value), NULL}));
    }
}

static void choose_named_by_commands(Selection *selection) {
    Plan *plan = selection->plan;
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_ptr_array_add(runs, g_strdupv(plan->run));
    add_stated_runs(runs, plan->lesson->settings->document, false);
    choose_named_by(selection, runs, plan->build->len == 0);
    choose_named_by(selection, plan->build, false);
}

/* Whether the program's only use of this name is to open it for writing. */
static bool is_only_written(const Plan *plan, const Node *file) {
    if (!g_hash_table_contains(plan->mentioned, file->name) ||
        !g_utf8_validate(file->name, -1, NULL))
        return false;
    g_autofree char *name = g_regex_escape_string(file->name, -1);
    g_autofree char *pattern = g_strdup_printf(
        "(ofstream[\\s\\w]*[({]\\s*\"%s\"|\"%s\"\\s*,\\s*\"w[bt]?\")|%s", name, name, name);
    g_autoptr(GRegex) use = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    bool written = false;
    EACH (Node, source, plan->program->sources) {
        g_autoptr(GMatchInfo) match = NULL;
        g_regex_match(use, node_text(source), 0, &match);
        for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
            if (g_match_info_get_match_count(match) < 2)
                return false;
            written = true;
        }
    }
    return written;
}

static bool is_rarely_an_input(const Plan *plan, const Node *file) {
    static GRegex *names;
    return text_matches(&names,
                        "(?i)^[.#]|~$|^(core(\\.\\d+)?|gpurec\\.json|"
                        "junit\\.xml|thumbs\\.db|(licen[cs]e|readme)(\\.\\w+)?|"
                        "run-\\d{4}-\\d\\d-\\d\\d\\.txt)$",
                        file->name) ||
           node_has_extension(file, inputs_only_if_named) ||
           (plan->build->len && node_has_extension(file, left_by_programs));
}

/* By its name, by its subfolder's, or by a pattern such as "frame%d.png". */
static bool is_named(const Plan *plan, const Node *file) {
    const char *extension = strrchr(file->name, '.');
    return g_hash_table_contains(plan->mentioned, file->name) ||
           (extension && g_hash_table_contains(plan->mentioned, extension)) ||
           (file->parent != plan->site.folder && *file->name != '.' &&
            g_hash_table_contains(plan->mentioned, file->parent->name));
}

/* A library that the build links, or a program that a script runs. */
static bool is_prebuilt_input(const Plan *plan, const Node *file) {
    if (plan->build->len && !node_has_extension(file, "a so"))
        return false;
    g_autofree char *stem = node_stem(file);
    g_autofree char *flag = g_strconcat("-l", g_str_has_prefix(stem, "lib") ? stem + 3 : " ", NULL);
    return g_hash_table_contains(plan->mentioned, file->name) ||
           g_hash_table_contains(plan->mentioned, flag);
}

static bool is_data(const Plan *plan, const Node *file) {
    if (node_has_extension(file, never_inputs) ||
        (plan->by_make && node_has_extension(file, "d")) ||
        (is_rarely_an_input(plan, file) && !is_named(plan, file)))
        return false;
    return is_compiled(file) ? is_prebuilt_input(plan, file) : !is_only_written(plan, file);
}

static bool is_own_source(const Plan *plan, Node *source) {
    if (g_ptr_array_find((GPtrArray *)plan->site.mains, source, NULL))
        return source == plan->site.main || (plan->opaque && plan->site.alone);
    return g_hash_table_contains(plan->mentioned, source->name) ||
           (*source->name != '.' && (plan->site.alone || plan->opaque));
}

/* Large data that nothing names is more likely a download than an input. */
static void choose_data(Selection *selection) {
    Plan *plan = selection->plan;
    g_autoptr(GPtrArray) data = g_ptr_array_new();
    gint64 size = 0;
    EACH (Node, file, plan->site.files) {
        if (!node_is_source(file) && is_data(plan, file)) {
            g_ptr_array_add(data, file);
            size += file->size;
        }
    }
    bool too_much = plan->site.main && (size > LESSON_SIZE_LIMIT || data->len > LESSON_FILE_LIMIT);
    if (too_much)
        reasons_add(plan->lesson->reasons,
                    "only the data files that it names go along: all of them are over the limit");
    EACH (Node, file, data)
        if (!too_much || is_named(plan, file) || g_str_equal(file->name, "lesson.json"))
            choose(selection, file);
}

/* Whoever runs a program in the root leaves its outputs there, and those are no inputs. A bare name
 * is more likely an output, so it must be seen to be read. */
static bool seems_to_read(const Plan *plan, const char *path) {
    if (!g_utf8_validate(path, -1, NULL))
        return false;
    g_autofree char *name = g_regex_escape_string(path, -1);
    g_autofree char *writes = g_strdup_printf(
        "(?i)(?:write|save|dump|ofstream)[\\w ]*[({][^;\\n]*[\"']%s[\"']|%s[\"']\\s*,\\s*[\"'][wa]b?[\"']",
        name, name);
    g_autofree char *reads =
        g_strdup_printf("(?i)(?:read|load|open|ifstream)[\\w ]*[({][^;\\n]*[\"']%s[\"']", name);
    bool read = strchr(path + (g_str_has_prefix(path, "./") ? 2 : 0), '/');
    EACH (Node, file, plan->inputs) {
        if (!node_is_source(file) && !node_has_extension(file, "py"))
            continue;
        if (g_regex_match_simple(writes, node_text(file), G_REGEX_RAW, 0))
            return false;
        read = read || g_regex_match_simple(reads, node_text(file), G_REGEX_RAW, 0);
    }
    return read;
}

static void choose_named_from_above(Selection *selection) {
    Plan *plan = selection->plan;
    g_autoptr(GPtrArray) paths = checkout_paths_from_above(plan);
    EACH (char, path, paths) {
        Node *file = node_find_file(checkout_start_of(plan, path)->parent, path);
        if (file && !node_is_within(file, plan->site.folder) &&
            !node_has_extension(file, never_inputs) && !is_compiled(file) &&
            seems_to_read(plan, path) && choose(selection, file))
            reasons_add(plan->lesson->reasons, "%s goes along: the program names it", path);
    }
}

/* For a path that is put together at run time, such as "../data/" + "in.txt". */
static void choose_from_named_folders(Selection *selection) {
    static GRegex *for_outputs;
    Plan *plan = selection->plan;
    Node *own = plan->site.folder;
    g_autoptr(GPtrArray) paths = checkout_named_paths(plan);
    EACH (char, path, paths) {
        Node *start = checkout_start_of(plan, path);
        Node *folder = start || g_str_has_prefix(path, "../")
                           ? node_find(start ? start->parent : own, path)
                           : NULL;
        if (!folder || !folder->folder || node_is_within(own, folder) ||
            text_matches(&for_outputs, "(?i)^(out|result|log)", folder->name) ||
            !node_is_within(folder, tree_repository(own->tree)))
            continue;
        EACH (Node, file, node_children(folder))
            if (!file->folder && !node_is_source(file) && !node_is_script(file) &&
                file->size < LESSON_SIZE_LIMIT &&
                g_hash_table_contains(plan->mentioned, file->name) && is_data(plan, file))
                choose(selection, file);
    }
}

void plan_choose_inputs(Plan *plan) {
    g_autoptr(GHashTable) chosen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) words = commands_words(plan->build);
    g_autoptr(GPtrArray) outputs = option_values(words, "-o", "--output-file");
    Selection selection = {plan, chosen, outputs};

    choose_named_by_commands(&selection);
    if (plan->modules)
        EACH (Node, module, plan->modules->files)
            choose(&selection, module);
    g_autoptr(GList) build_files = g_hash_table_get_keys(plan->build_files);
    for (const GList *file = build_files; file; file = file->next)
        choose(&selection, file->data);
    EACH (Node, file, plan->site.files)
        if ((plan->opaque || !plan->site.main) &&
            (node_is_script(file) || node_has_extension(file, "py")))
            choose_script(&selection, file);
    EACH (Node, file, plan->named) {
        if (node_is_source(file))
            program_add_source(plan->program, file);
        choose(&selection, file);
    }
    paths_note_program_mentions(plan);
    EACH (Node, file, plan->site.files) {
        if (!node_is_source(file) || !is_own_source(plan, file))
            continue;
        /* What make, a script or NVRTC compiles needs its headers too. */
        if (plan->opaque || !plan->site.main || g_hash_table_contains(plan->mentioned, file->name))
            program_add_source(plan->program, file);
        choose(&selection, file);
    }
    EACH (Node, source, plan->program->sources) {
        choose(&selection, source);
        EACH (char, literal, node_scan(source)->strings) {
            Node *file = g_str_has_prefix(literal, "../") ? find_outside_file(plan, literal) : NULL;
            if (file && !is_only_written(plan, file) && choose(&selection, file))
                reasons_add(plan->lesson->reasons, "%s goes along: %s names it", literal,
                            source->name);
        }
    }
    choose_named_from_above(&selection);
    if (plan->site.main)
        choose_from_named_folders(&selection);
    choose_data(&selection);
}
