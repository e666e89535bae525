#include "plan/cmake_part.h"

#include "base/each.h"
#include "base/text.h"
#include "base/words.h"
#include "lesson/suites.h"

#include <fnmatch.h>
#include <string.h>

#define EACH_KEPT(part, script, command)                                                           \
    EACH (Script, script, (part)->scripts)                                                         \
        EACH (const CmakeCommand, command, (script)->kept)

static bool is(const CmakeCommand *command, const char *names) {
    return word_listed(names, command->name);
}

static bool is_literal(const char *word) {
    return !strchr(word, '$');
}

static Node *find_in_repository(Node *folder, const char *path) {
    Node *node = node_find(folder, path);
    return node && node_is_within(node, tree_repository(node->tree)) ? node : NULL;
}

Node *cmake_part_find(const CmakePart *part, const Script *script, const char *word) {
    static GRegex *after_variable;
    g_autoptr(GMatchInfo) match = NULL;
    if (is_literal(word))
        return find_in_repository(script->folder, word);
    if (!g_regex_match(
            text_regex(&after_variable, "(?:\\$\\{(\\w+)\\}/|:)([^$\\\\\">:]+)[\\\\\">]*$"), word,
            0, &match))
        return NULL;
    g_autofree char *variable = g_match_info_fetch(match, 1), *path = g_match_info_fetch(match, 2);
    if (g_str_equal(variable, "CMAKE_CURRENT_LIST_DIR"))
        return find_in_repository(script->file->parent, path);
    if (!*variable || g_str_has_prefix(variable, "CMAKE_CURRENT_"))
        return find_in_repository(script->folder, path);
    Node *found =
        g_str_equal(variable, "CMAKE_SOURCE_DIR") ? NULL : find_in_repository(script->folder, path);
    for (guint i = 0; !found && i < part->bases->len; i++)
        found = find_in_repository(part->bases->pdata[i], path);
    return found;
}

static bool holds_program(Node *folder, bool at_any_depth) {
    EACH (Node, child, node_children(folder))
        if (child->folder ? (at_any_depth || g_str_equal(child->name, "src")) &&
                                holds_program(child, at_any_depth)
                          : source_starts_program(child))
            return true;
    return false;
}

bool cmake_is_other_days(const CmakePart *part, Node *node) {
    const Node *main = part->plan->site.main;
    Node *folder = node->folder ? node : node->parent;
    return (node != main && source_starts_program(node)) ||
           (!node_is_within(main, folder) && holds_program(folder, false));
}

static bool may_match_main(const CmakePart *part, const Script *script, const char *word) {
    static GRegex *variable;
    Node *main = part->plan->site.main;
    const char *name = strrchr(word, '/') ? strrchr(word, '/') : word;
    if (!strpbrk(word, "$*?[") || !strchr(name, '.'))
        return false;
    g_autofree char *pattern = g_regex_replace_literal(
        text_regex(&variable, "^\\./|\\$\\{[^}]*\\}/?"), word, -1, 0, "*", 0, NULL);
    g_autofree char *path =
        node_path_from(main, *word == '$' ? tree_repository(main->tree) : script->folder);
    return pattern && fnmatch(pattern, path, 0) == 0;
}

bool cmake_command_names_main(const CmakePart *part, const Script *script,
                              const CmakeCommand *command) {
    const Node *main = part->plan->site.main;
    if (is(command, "aux_source_directory"))
        return !is_literal(cmake_word(command, 0)) ||
               cmake_part_find(part, script, cmake_word(command, 0)) == main->parent;
    for (char **word = command->words; *word; word++) {
        const Node *named = cmake_part_find(part, script, *word);
        if (named ? named == main : may_match_main(part, script, *word))
            return true;
    }
    return false;
}

bool cmake_part_names_main(const CmakePart *part) {
    EACH_KEPT(part, script, command)
    if (cmake_command_names_main(part, script, command))
        return true;
    return false;
}

/* Reading the files. */

static bool has_read(const CmakePart *part, const Node *file) {
    EACH (Script, script, part->scripts)
        if (script->file == file)
            return true;
    return false;
}

static void script_free(gpointer script) {
    g_ptr_array_unref(((Script *)script)->kept);
    g_free(script);
}

/* What include(NAME) or find_package(NAME) reads, where the repository has it. */
static Node *find_module(const CmakePart *part, const Script *script, const CmakeCommand *command) {
    const char *name = cmake_word(command, 0);
    Node *module = is(command, "include") ? cmake_part_find(part, script, name) : NULL;
    g_autofree char *file = g_strconcat(is(command, "include") ? "" : "Find", name, ".cmake", NULL);
    for (guint i = 0; (!module || module->folder) && i < part->bases->len; i++)
        module = find_in_repository(part->bases->pdata[i], file);
    return module && !module->folder ? module : NULL;
}

static void read_script(CmakePart *part, Node *file, Node *folder) {
    if (!file || has_read(part, file))
        return;
    const Site *site = &part->plan->site;
    Script *script = g_new(Script, 1);
    *script = (Script){file, folder, g_ptr_array_new(),
                       !node_is_within(folder, site->folder) ||
                           (!site->alone && folder == tree_root(folder->tree))};
    g_ptr_array_add(part->scripts, script);
    g_ptr_array_add(part->bases, folder);
    if (cmake_commands(file))
        g_ptr_array_extend(script->kept, (GPtrArray *)cmake_commands(file), NULL, NULL);
    EACH (const CmakeCommand, command, script->kept) {
        if (is(command, "function macro"))
            g_hash_table_add(part->functions, g_ascii_strdown(cmake_word(command, 0), -1));
        if (is(command, "include find_package"))
            read_script(part, find_module(part, script, command), folder);
        for (guint i = 1; is(command, "set list get_filename_component") && i < command->count;
             i++) {
            Node *base = cmake_part_find(part, script, command->words[i]);
            if (base && base->folder)
                g_ptr_array_add(part->bases, base);
        }
    }
}

/* Which subdirectories are needed. */

/* The words that the part has, and that none of its commands defines. */
static void list_wanted(CmakePart *part) {
    g_hash_table_remove_all(part->wanted);
    EACH_KEPT(part, script, command) {
        g_hash_table_add(part->wanted, command->name);
        for (guint i = 0; i < command->count && !g_str_equal(command->name, "add_subdirectory");
             i++)
            g_hash_table_add(part->wanted, command->words[i]);
    }
    EACH_KEPT(part, script, command)
    if (is(command, "add_library cuda_add_library add_executable function macro set"))
        g_hash_table_remove(part->wanted, cmake_word(command, 0));
}

/* What the CMake files in and below a folder offer to others. */
typedef struct {
    bool wanted;  /* a library or a function that the lesson's part uses */
    bool library; /* any library */
    bool unknown; /* something that only CMake can name */
} Offer;

static void read_offer(const CmakePart *part, Node *folder, Offer *offer) {
    const GPtrArray *commands = cmake_lists(folder) ? cmake_commands(cmake_lists(folder)) : NULL;
    if (!commands)
        return;
    const char *project = "";
    EACH (const CmakeCommand, command, commands) {
        const char *name = cmake_word(command, 0);
        project = is(command, "project") ? name : project;
        offer->unknown |= g_strv_contains((const char *const *)command->words, "PARENT_SCOPE");
        if (!is(command, "add_library cuda_add_library function macro"))
            continue;
        g_autoptr(GString) defined = g_string_new(name);
        if (*project)
            g_string_replace(defined, "${PROJECT_NAME}", project, 0);
        offer->library = true;
        offer->unknown |= !is_literal(defined->str);
        offer->wanted |= g_hash_table_contains(part->wanted, defined->str);
    }
    EACH (Node, child, node_children(folder))
        if (child->folder)
            read_offer(part, child, offer);
}

static bool holds_source_of_program(const CmakePart *part, const Node *folder) {
    EACH (Node, source, part->plan->program->sources)
        if (node_is_within(source, folder))
            return true;
    return false;
}

static bool is_needed(const CmakePart *part, Node *folder) {
    if (holds_source_of_program(part, folder))
        return true;
    Offer offer = {0};
    read_offer(part, folder, &offer);
    return offer.wanted || ((offer.unknown || !offer.library) && !holds_program(folder, true));
}

static bool is_vendored(const CmakePart *part, Node *folder) {
    static const char names[] = "third_party third-party 3rdparty external extern vendor deps";
    return !node_is_within(part->plan->site.main, folder) &&
           (word_listed(names, folder->name) || word_listed(names, folder->parent->name) ||
            (node_listed_file(folder, "LICENSE") && !holds_program(folder, false)));
}

static bool has_folder(const CmakePart *part, Node *folder) {
    return folder && (g_ptr_array_find(part->vendored, folder, NULL) ||
                      (cmake_lists(folder) && has_read(part, cmake_lists(folder))));
}

static bool enter_if_needed(CmakePart *part, Node *folder) {
    if (!folder || !folder->folder || !cmake_lists(folder) || has_folder(part, folder))
        return false;
    if (is_vendored(part, folder))
        g_ptr_array_add(part->vendored, folder);
    else if (is_needed(part, folder))
        read_script(part, cmake_lists(folder), folder);
    return has_folder(part, folder);
}

/* Where only CMake knows the folder, it may be any child, or any on the way to the lesson. */
static bool enter_any(CmakePart *part, const Script *script) {
    for (Node *folder = part->plan->site.main->parent;
         folder != script->folder && node_is_within(folder, script->folder);
         folder = folder->parent)
        if (enter_if_needed(part, folder))
            return true;
    EACH (Node, child, node_children(script->folder))
        if (enter_if_needed(part, child))
            return true;
    return false;
}

static bool is_computed_folder(const CmakePart *part, const Script *script,
                               const CmakeCommand *command) {
    const char *word = cmake_word(command, 0);
    return is(command, "add_subdirectory") && !is_literal(word) &&
           !cmake_part_find(part, script, word);
}

static bool enter_one_subdirectory(CmakePart *part) {
    list_wanted(part);
    EACH_KEPT(part, script, command)
    if (is_computed_folder(part, script, command)
            ? enter_any(part, script)
            : is(command, "add_subdirectory") &&
                  enter_if_needed(part, cmake_part_find(part, script, cmake_word(command, 0))))
        return true;
    return false;
}

/* One that is absent stays in the lesson's own file, for CMake to complain of. */
static void drop_subdirectories(const CmakePart *part, Script *script) {
    for (guint i = script->kept->len; i-- > 0;) {
        const CmakeCommand *command = script->kept->pdata[i];
        const char *word = cmake_word(command, 0);
        if (!is(command, "add_subdirectory") || is_computed_folder(part, script, command) ||
            g_path_is_absolute(word))
            continue;
        Node *folder = cmake_part_find(part, script, word);
        if (!has_folder(part, folder) && (script->shared || (folder && cmake_lists(folder))))
            g_ptr_array_remove_index(script->kept, i);
    }
}

/* Which targets are other days'. */

/* "day02" may stand for the folder day02 or for day02.cu. */
static Node *find_day(const CmakePart *part, const Script *script, const char *word) {
    g_autofree char *source = g_strconcat(word, ".cu", NULL);
    Node *node = cmake_part_find(part, script, word);
    return node ? node : cmake_part_find(part, script, source);
}

static bool makes_other_day(const CmakePart *part, const Script *script,
                            const CmakeCommand *command) {
    bool built_in = is(command, "add_executable cuda_add_executable add_library cuda_add_library");
    if (!is_literal(cmake_word(command, 0)) ||
        !(built_in || g_hash_table_contains(part->functions, command->name)))
        return false;
    bool other = false;
    for (guint i = built_in; i < command->count; i++) {
        Node *node = find_day(part, script, command->words[i]);
        if (node && (node_is_within(part->plan->site.main, node) || has_folder(part, node)))
            return false;
        other |= node && cmake_is_other_days(part, node);
    }
    return other && !cmake_command_names_main(part, script, command);
}

/* The one target, or the one test, that the command is about; else "". */
static const char *subject_of(const CmakeCommand *command) {
    const char *first = cmake_word(command, 0), *second = cmake_word(command, 1);
    if (g_str_has_prefix(command->name, "target_") ||
        is(command, "add_dependencies gtest_discover_tests catch_discover_tests") ||
        g_str_equal(second, "PROPERTIES"))
        return first;
    if (is(command, "add_test"))
        return g_str_equal(first, "NAME") ? cmake_word(command, 3) : second;
    bool one = !g_str_equal(first, "TARGETS") || !g_ascii_islower(*cmake_word(command, 2));
    return g_str_has_prefix(first, "TARGET") && one && !is(command, "if elseif") ? second : "";
}

static bool mentions(const CmakeCommand *command, const char *name) {
    g_autofree char *in_expression = g_strconcat(":", name, ">", NULL);
    for (char **word = command->words; *word; word++)
        if (g_str_equal(*word, name) || strstr(*word, in_expression))
            return true;
    return false;
}

/* Adds to `doomed` the commands that are about `name`. Fails where another one needs it. */
static bool collect_uses(const CmakePart *part, const char *name, GPtrArray *doomed) {
    EACH_KEPT(part, script, command) {
        if (!mentions(command, name) || g_ptr_array_find(doomed, command, NULL))
            continue;
        if (!g_str_equal(subject_of(command), name))
            return false;
        g_ptr_array_add(doomed, (void *)command);
        const char *test = cmake_word(command, g_str_equal(cmake_word(command, 0), "NAME"));
        if (is(command, "add_test") && !collect_uses(part, test, doomed))
            return false;
    }
    return true;
}

static bool drop_one_target(CmakePart *part) {
    EACH_KEPT(part, script, command) {
        if (!script->shared || !makes_other_day(part, script, command))
            continue;
        g_autoptr(GPtrArray) doomed = g_ptr_array_new();
        g_ptr_array_add(doomed, (void *)command);
        if (!collect_uses(part, cmake_word(command, 0), doomed))
            continue;
        EACH (Script, holder, part->scripts)
            EACH (CmakeCommand, use, doomed)
                g_ptr_array_remove(holder->kept, use);
        return true;
    }
    return false;
}

CmakePart *cmake_part_read(const Plan *plan, Node *project) {
    CmakePart *part = g_new(CmakePart, 1);
    *part = (CmakePart){plan,
                        g_ptr_array_new_with_free_func(script_free),
                        g_ptr_array_new(),
                        g_ptr_array_new(),
                        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                        g_hash_table_new(g_str_hash, g_str_equal)};
    read_script(part, cmake_lists(project), project);
    while (drop_one_target(part) || enter_one_subdirectory(part))
        continue;
    EACH (Script, script, part->scripts)
        drop_subdirectories(part, script);
    return part;
}

void cmake_part_free(CmakePart *part) {
    g_ptr_array_unref(part->scripts);
    g_ptr_array_unref(part->bases);
    g_ptr_array_unref(part->vendored);
    g_hash_table_unref(part->functions);
    g_hash_table_unref(part->wanted);
    g_free(part);
}

/* Writing the files. */

/* Whether the word is another day in a list that has this one too, and nothing else names it. */
static bool is_other_item(const CmakePart *part, const Script *script, const CmakeCommand *list,
                          const char *word) {
    Node *day =
        is(list, "set list foreach") && !strchr(word, '.') ? find_day(part, script, word) : NULL;
    if (!day || !cmake_is_other_days(part, day) || holds_source_of_program(part, day) ||
        has_folder(part, day))
        return false;
    EACH_KEPT(part, holder, command)
    if (command != list && mentions(command, word))
        return false;
    for (char **item = list->words; *item; item++)
        if (find_day(part, script, *item) &&
            node_is_within(part->plan->site.main, find_day(part, script, *item)))
            return true;
    return false;
}

/* A package that the parent requires may be for another day. One that needs it fails later. */
static const char *in_place_of_required(const CmakeCommand *command, guint index) {
    const char *next = cmake_word(command, index + 1);
    if (!is(command, "find_package"))
        return NULL;
    return next[strspn(next, G_CSET_A_2_Z "_")] ? "QUIET COMPONENTS" : "QUIET";
}

static void append_command(GString *text, const CmakePart *part, const Script *script,
                           const CmakeCommand *command) {
    bool searches = g_str_has_prefix(command->name, "find_") || is(command, "pkg_check_modules");
    g_string_append_printf(text, "%s(", command->name);
    for (guint i = 0; i < command->count; i++) {
        const char *word = command->written[i];
        if (script->shared && searches && g_str_equal(word, "REQUIRED"))
            word = in_place_of_required(command, i);
        if (word &&
            !(i && script->shared && is_other_item(part, script, command, command->words[i])))
            g_string_append_printf(text, "%s%s", i ? " " : "", word);
    }
    g_string_append(text, ")\n");
}

GBytes *cmake_script_text(const CmakePart *part, const Script *script) {
    const GPtrArray *all = cmake_commands(script->file);
    bool whole = !all || (!script->shared && all->len == script->kept->len);
    EACH (const CmakeCommand, command, script->kept)
        whole &= !is_computed_folder(part, script, command);
    if (whole)
        return text_normalized(node_content(script->file));
    GString *text = g_string_new(NULL);
    EACH (const CmakeCommand, command, script->kept) {
        bool guarded = is_computed_folder(part, script, command);
        if (guarded)
            g_string_append_printf(text,
                                   "get_filename_component(gpurec_folder %s ABSOLUTE)\n"
                                   "if(EXISTS \"${gpurec_folder}/CMakeLists.txt\")\n",
                                   command->written[0]);
        append_command(text, part, script, command);
        g_string_append(text, guarded ? "endif()\n" : "");
    }
    return g_string_free_to_bytes(text);
}
