#include "plan/cmake_inputs.h"

#include "base/each.h"
#include "base/text.h"
#include "lesson/suites.h"
#include "plan/paths.h"

#include <fnmatch.h>
#include <string.h>

typedef struct {
    const CmakeProject *project;
    Program *program; /* the sources that CMake may compile */
    GPtrArray *spare; /* Node: sources that go along, but don't count as built */
    bool with_tests;  /* the other tests of its folder are linked with it, or CMake reads them */
} Inputs;

static void take_as(Plan *plan, Node *file, GBytes *content) {
    if (g_hash_table_contains(plan->build_files, file))
        g_bytes_unref(content);
    else
        g_hash_table_insert(plan->build_files, file, content);
}

/* What a parent requires may be for another day, and one that needs it fails later. Names after
 * find_package's REQUIRED are components. */
static char *made_optional(const CmakeCommand *command) {
    static GRegex *required, *components;
    if (!g_str_has_prefix(command->name, "find_") && !cmake_is(command, "pkg_check_modules"))
        return g_strdup(command->text);
    text_regex(&components, "\\bREQUIRED(?=\\s+(?![A-Z_]+\\b)\\w)");
    g_autofree char *text =
        g_regex_replace_literal(components, command->text, -1, 0,
                                cmake_is(command, "find_package") ? "COMPONENTS" : "", 0, NULL);
    return g_regex_replace_literal(text_regex(&required, "\\sREQUIRED\\b"), text, -1, 0, "", 0,
                                   NULL);
}

/* A shared one is less what would tie a day's identity to the other days. */
static GBytes *script_text(const CmakeProject *project, const Script *script) {
    if (!script->shared || !script->commands->len)
        return text_normalized(node_content(script->file));
    GString *text = g_string_new(NULL);
    EACH (const CmakeCommand, command, script->commands) {
        Node *folder = cmake_project_find(project, script, *command->words);
        bool unknown = strchr(*command->words, '$') || g_path_is_absolute(*command->words);
        bool needed = folder ? cmake_project_enters(project, folder) : unknown;
        g_autofree char *line = made_optional(command);
        if (cmake_is(command, "add_subdirectory") ? needed : !cmake_is(command, "install"))
            g_string_append_printf(text, "%s\n", line);
    }
    return g_string_free_to_bytes(text);
}

/* A program that was built by hand may have a target's name. A page may have to exist. */
static void take(const Inputs *inputs, Node *file) {
    bool built = node_has_extension(file, "dll exe lib") ||
                 (!node_has_extension(file, "o cubin") && !strstr(file->name, ".so") &&
                  g_str_has_prefix(node_text(file), "\177ELF"));
    if (node_is_source(file) || g_pattern_match_simple("*.*.in", file->name))
        program_add_source(inputs->program, file); /* a template may include headers too */
    else if (!built)
        take_as(inputs->project->plan, file,
                node_has_extension(file, "md markdown") ? g_bytes_new_static("", 0)
                                                        : g_bytes_ref(node_content(file)));
}

static bool is_other_day(const Inputs *inputs, Node *folder) {
    return !node_is_within(inputs->project->main, folder) &&
           !node_is_within(folder, inputs->project->plan->site.folder) &&
           !cmake_project_enters(inputs->project, folder) && folder_holds_program(folder);
}

static bool is_other_program(const Inputs *inputs, Node *file) {
    return source_starts_program(file) &&
           !(inputs->with_tests && source_is_test(file) &&
             node_is_within(file, inputs->project->plan->site.folder));
}

static void take_matches(const Inputs *inputs, Node *folder, const char *pattern, bool deep) {
    EACH (Node, child, node_children(folder)) {
        if (child->folder && deep && !is_other_day(inputs, child))
            take_matches(inputs, child, pattern, true);
        else if (!child->folder && fnmatch(pattern, child->name, FNM_PERIOD) == 0 &&
                 !node_has_extension(child, "md") && !is_other_program(inputs, child))
            take(inputs, child);
    }
}

/* "../lib/${name}.cu" may be any .cu file there, and a glob takes what it matches. */
static void take_pattern(const Inputs *inputs, const Script *script, const CmakeCommand *command,
                         const char *word) {
    static GRegex *parts;
    g_autoptr(GMatchInfo) match = NULL;
    bool globs = g_str_has_prefix(*command->words, "GLOB");
    text_regex(&parts,
               "^((?:\\$\\{\\w+\\}/)?+(?:[^$*?/]*/)*).*(?:[*?}].*(\\.[\\w*]+)|(?<![^/])\\*)$");
    if (!g_regex_match(parts, word, 0, &match))
        return;
    g_autofree char *start = g_match_info_expand_references(match, "\\1.", NULL);
    g_autofree char *pattern = g_match_info_expand_references(match, "*\\2", NULL);
    Node *folder = cmake_project_find(inputs->project, script, start);
    if (folder && (globs || !node_is_within(inputs->project->main, folder)))
        take_matches(inputs, folder, pattern,
                     g_str_has_suffix(*command->words, "RECURSE") || strstr(word, "*/"));
}

/* A folder that is copied, compiled in or given to a test goes along whole. Of any other, the files
 * that the program names. */
static void take_from_folder(const Inputs *inputs, const CmakeCommand *command, Node *folder) {
    static GRegex *whole;
    const Plan *plan = inputs->project->plan;
    if (node_is_within(plan->site.folder, folder))
        return;
    if (!is_other_day(inputs, folder) &&
        text_matches(
            &whole,
            "\\bCOPY\\b|copy_directory|create_symlink|(?i)^(aux_source|add_test|\\w+_definitions)",
            command->text))
        take_matches(inputs, folder, "*", true);
    EACH (Node, file, node_children(folder))
        if (!file->folder && !node_is_source(file) &&
            g_hash_table_contains(plan->mentioned, file->name))
            take(inputs, file);
}

/* Whether a command other than its own definition and settings names the target. */
static bool is_used_by(const CmakeProject *project, const char *target, const char *users) {
    EACH (const Script, script, project->scripts) {
        EACH (const CmakeCommand, command, script->commands) {
            for (guint i = command->adjusts || command->defines; command->words[i]; i++) {
                g_autofree char *name = cmake_name_in(command->words[i]);
                if (g_str_equal(name, target) && (!users || cmake_is(command, users)))
                    return true;
            }
        }
    }
    return false;
}

/* A source with a main is another lesson's, unless it is compiled into this one or into a tool of
 * its build. A library that nothing links goes along, but doesn't count as built. */
static void take_named(const Inputs *inputs, const Script *script, const CmakeCommand *command) {
    const CmakeProject *project = inputs->project;
    const char *target = *command->words;
    bool library = g_str_has_suffix(command->name, "add_library"),
         program = g_str_has_suffix(command->name, "add_executable");
    bool built =
        (!library && !program) || cmake_command_names_main(project, script, command) ||
        (library && strchr(target, '$')) ||
        is_used_by(project, target, program ? "add_custom_command add_custom_target" : NULL);
    bool with_mains = program ? built : library || !script->shared;
    for (char **word = command->words; *word; word++) {
        Node *node = cmake_project_find(project, script, *word);
        /* A source that is mentioned would count as one that the program reads. */
        g_autofree char *way =
            node && node_is_source(node) ? g_path_get_dirname(*word) : g_strdup(*word);
        if (node)
            paths_note_mentions(project->plan, way);
        if (!node) {
            take_pattern(inputs, script, command, *word);
        } else if (node->folder) {
            take_from_folder(inputs, command, node);
        } else if ((with_mains && (!script->shared || cmake_path_is_certain(*word))) ||
                   (!is_other_program(inputs, node) && !is_other_day(inputs, node->parent))) {
            if (node_is_source(node) && (!built || (!program && source_starts_program(node))))
                g_ptr_array_add(inputs->spare, node);
            else
                take(inputs, node);
        }
    }
}

static void take_vendored(Plan *plan, Node *folder) {
    EACH (Node, child, node_children(folder)) {
        if (child->folder)
            take_vendored(plan, child);
        else if (node_is_source(child) || node_has_extension(child, "txt cmake in") ||
                 !strchr(child->name, '.'))
            take_as(plan, child, g_bytes_ref(node_content(child)));
    }
}

void cmake_add_inputs(const CmakeProject *project) {
    Plan *plan = project->plan;
    g_autoptr(Program) program = program_new(true);
    g_ptr_array_extend(program->include_path, project->folders, NULL, NULL);
    program_add_source(program, project->main);
    g_autoptr(GPtrArray) spare = g_ptr_array_new();
    Inputs inputs = {project, program, spare,
                     g_hash_table_contains(project->used, "gtest_add_tests")};
    bool has_folder = plan->site.alone;
    EACH (const Script, script, project->scripts) {
        take_as(plan, script->file, script_text(project, script));
        has_folder |= !script->shared;
        EACH (const CmakeCommand, command, script->commands)
            inputs.with_tests |= source_is_test(project->main) &&
                                 cmake_is(command, "file set list") &&
                                 cmake_command_names_main(project, script, command);
    }
    EACH (const Script, script, project->scripts)
        EACH (const CmakeCommand, command, script->commands)
            if (!cmake_is(command, "add_subdirectory install message project"))
                take_named(&inputs, script, command);
    EACH (Node, folder, project->vendored)
        take_vendored(plan, folder);
    /* A project above the course's root may find the lesson's folder by a glob. */
    g_autofree char *way = node_path_from(plan->site.folder, project->folders->pdata[0]);
    paths_note_mentions(plan, way);
    EACH (Node, source, program->sources)
        if (!program_has(plan->program, source))
            g_ptr_array_add(plan->program->sources, source);
    /* CMake may compute the names of a day's sources. */
    EACH (Node, file, plan->site.files)
        if (has_folder && node_is_source(file) && !source_starts_program(file))
            g_ptr_array_add(spare, file);
    EACH (Node, source, spare)
        program_add_source(program, source);
    EACH (Node, source, program->sources)
        take_as(plan, source, g_bytes_ref(node_content(source)));
}
