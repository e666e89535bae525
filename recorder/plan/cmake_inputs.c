#include "plan/cmake_inputs.h"

#include "base/each.h"
#include "base/words.h"
#include "lesson/suites.h"
#include "plan/cmake_text.h"
#include "plan/paths.h"

#include <fnmatch.h>
#include <string.h>

typedef struct {
    Plan *plan;
    const CmakePart *part;
    GPtrArray *sources, *folders; /* Node */
} Named;

static void take_as_it_is(Named *named, Node *file) {
    if (!g_hash_table_contains(named->plan->build_files, file))
        g_hash_table_insert(named->plan->build_files, file, g_bytes_ref(node_content(file)));
}

/* One that was built by hand may have a target's name. */
static bool is_program(Node *file) {
    return node_has_extension(file, "dll exe lib") ||
           (!node_has_extension(file, "o cubin") && !strstr(file->name, ".so") &&
            g_str_has_prefix(node_text(file), "\177ELF"));
}

static void take(Named *named, Node *file) {
    if (node_is_source(file))
        g_ptr_array_add(named->sources, file);
    else if (node_has_extension(file, "md markdown")) /* it may have to exist, and is no input */
        g_hash_table_insert(named->plan->build_files, file, g_bytes_new_static("", 0));
    else if (!is_program(file))
        take_as_it_is(named, file);
}

/* One program is often made of all the tests of a folder. */
static bool is_fellow_test(const Named *named, Node *file) {
    Node *main = named->part->main;
    return file->parent == main->parent && source_is_test(file) && source_is_test(main);
}

static void take_matches(Named *named, Node *folder, const char *pattern, bool recursive) {
    EACH (Node, child, node_children(folder)) {
        if (child->folder && recursive && !cmake_is_other_days(named->part, child))
            take_matches(named, child, pattern, true);
        else if (!child->folder && *child->name != '.' && fnmatch(pattern, child->name, 0) == 0 &&
                 !node_has_extension(child, "md") &&
                 (!source_starts_program(child) || is_fellow_test(named, child)))
            take(named, child);
    }
}

static void take_glob(Named *named, const Script *script, const char *word, bool recursive) {
    const char *wildcard = strpbrk(word, "*?["), *slash = strrchr(word, '/');
    if (!wildcard || !strchr(slash ? slash : word, '.'))
        return; /* it lists the days */
    const char *end = memrchr(word, '/', (size_t)(wildcard - word));
    g_autofree char *start = g_strdup_printf("%.*s.", end ? (int)(end - word) + 1 : 0, word);
    Node *folder = cmake_part_find(named->part, script, start);
    if (folder && folder->folder)
        take_matches(named, folder, slash ? slash + 1 : word, recursive || slash > wildcard);
}

/* "../lib/${name}.cu" may be any .cu file there. */
static void take_computed(Named *named, const Script *script, const char *word) {
    const char *slash = strrchr(word, '/'), *extension = strrchr(word, '.');
    if (!slash || !extension || extension < slash || cmake_is_literal(slash))
        return;
    g_autofree char *start = g_strdup_printf("%.*s/.", (int)(slash - word), word);
    g_autofree char *pattern = g_strconcat("*", extension, NULL);
    Node *folder = cmake_part_find(named->part, script, start);
    if (folder && folder->folder && !node_is_within(named->part->main, folder))
        take_matches(named, folder, pattern, false);
}

static bool copies_folders(const CmakeCommand *command) {
    for (char **word = command->words; *word; word++)
        if (word_listed("COPY copy_directory copy_directory_if_different create_symlink", *word))
            return true;
    return false;
}

static void take_folder(Named *named, const CmakeCommand *command, Node *folder) {
    g_ptr_array_add(named->folders, folder);
    if (node_is_within(named->plan->site.folder, folder))
        return;
    if (copies_folders(command) || g_str_equal(command->name, "aux_source_directory")) {
        take_matches(named, folder, "*", copies_folders(command));
        return;
    }
    EACH (Node, file, node_children(folder))
        if (!file->folder && !node_is_source(file) && !g_str_equal(file->name, "CMakeLists.txt") &&
            g_hash_table_contains(named->plan->mentioned, file->name))
            take(named, file);
}

/* A source with a main is its own lesson's, unless this command compiles it into something else. */
static bool is_for_this_lesson(const Named *named, const Script *script,
                               const CmakeCommand *command, Node *file) {
    if (!source_starts_program(file) || g_str_has_suffix(command->name, "add_library"))
        return true;
    EACH (const CmakeCommand, other, script->kept)
        if (cmake_is(other, "gtest_add_tests") && source_is_test(file))
            return true; /* CMake reads it to find its cases */
    bool links = g_str_has_suffix(command->name, "add_executable");
    if (!links && !script->shared)
        return true;
    return (links || is_fellow_test(named, file)) &&
           cmake_command_names_main(named->part, script, command);
}

static void take_named(Named *named, const Script *script, const CmakeCommand *command) {
    bool globs =
        g_str_equal(command->name, "file") && g_str_has_prefix(cmake_word(command, 0), "GLOB");
    if (word_listed("message project", command->name))
        return;
    for (char **word = command->words; *word; word++) {
        Node *node = cmake_part_find(named->part, script, *word);
        if (node)
            paths_note_mentions(named->plan, *word);
        if (node && node->folder)
            take_folder(named, command, node);
        else if (node && is_for_this_lesson(named, script, command, node))
            take(named, node);
        else if (!node && globs)
            take_glob(named, script, *word, g_str_has_suffix(command->words[0], "RECURSE"));
        else if (!node)
            take_computed(named, script, *word);
    }
}

static void take_vendored(Named *named, Node *folder) {
    EACH (Node, child, node_children(folder)) {
        if (child->folder)
            take_vendored(named, child);
        else if (node_is_source(child) || node_has_extension(child, "txt cmake in"))
            take_as_it_is(named, child);
    }
}

/* Headers are looked for in the folders that CMake names first, and then as for any lesson. */
static void add_sources(Named *named, bool with_folder) {
    Plan *plan = named->plan;
    g_autoptr(Program) program = program_new(true);
    g_ptr_array_extend(program->include_path, named->folders, NULL, NULL);
    program_add_source(program, named->part->main);
    EACH (Node, source, named->sources)
        program_add_source(program, source);
    EACH (Node, source, program->sources)
        if (!program_has(plan->program, source))
            g_ptr_array_add(plan->program->sources, source);
    /* CMake may compute the names of a day's sources. These go along, but don't count as built. */
    EACH (Node, file, plan->site.files)
        if (with_folder && node_is_source(file) && !source_starts_program(file))
            program_add_source(program, file);
    EACH (Node, source, program->sources)
        take_as_it_is(named, source);
}

void cmake_add_inputs(Plan *plan, const CmakePart *part) {
    g_autoptr(GPtrArray) sources = g_ptr_array_new(), folders = g_ptr_array_new();
    Named named = {plan, part, sources, folders};
    bool has_folder = plan->site.alone;
    EACH (Script, script, part->scripts)
        if (!g_hash_table_contains(plan->build_files, script->file))
            g_hash_table_insert(plan->build_files, script->file, cmake_script_text(part, script));
    EACH (Script, script, part->scripts) {
        EACH (const CmakeCommand, command, script->kept)
            take_named(&named, script, command);
        has_folder |= !script->shared;
    }
    /* A project above the course's root may find the lesson's folder by a glob. */
    g_autofree char *way = node_path_from(plan->site.folder, part->bases->pdata[0]);
    paths_note_mentions(plan, way);
    EACH (Node, folder, part->vendored)
        take_vendored(&named, folder);
    add_sources(&named, has_folder);
}
