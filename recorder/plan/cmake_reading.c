#include "plan/cmake_reading.h"

#include "base/words.h"
#include "plan/cmake_targets.h"

static void script_free(gpointer script) {
    g_ptr_array_unref(((Script *)script)->kept);
    g_free(script);
}

/* What include(NAME) or find_package(NAME) reads, where the repository has it. */
static Node *find_module(const CmakePart *part, const Script *script, const CmakeCommand *command) {
    const char *name = cmake_word(command, 0);
    Node *module = cmake_is(command, "include") ? cmake_part_find(part, script, name) : NULL;
    g_autofree char *file =
        g_strconcat(cmake_is(command, "include") ? "" : "Find", name, ".cmake", NULL);
    for (guint i = 0; (!module || module->folder) && i < part->bases->len; i++)
        module = cmake_find_from(part->bases->pdata[i], file);
    return module && !module->folder ? module : NULL;
}

/* Nothing is installed, but CMake checks that export sets are whole. */
static bool only_installs(const CmakeCommand *command) {
    return cmake_is(command, "install") && !cmake_mentions(command, "EXPORT");
}

static void read_script(CmakePart *part, Node *file, Node *folder) {
    if (!file || cmake_part_has_file(part, file))
        return;
    const Site *site = &part->plan->site;
    Script *script = g_new(Script, 1);
    *script = (Script){file, folder, g_ptr_array_new(),
                       !node_is_within(folder, site->folder) ||
                           (!site->alone && folder == tree_root(folder->tree))};
    g_ptr_array_add(part->scripts, script);
    g_ptr_array_add(part->bases, folder);
    const GPtrArray *commands = cmake_commands(file);
    for (guint i = 0; commands && i < commands->len; i++)
        if (!script->shared || !only_installs(commands->pdata[i]))
            g_ptr_array_add(script->kept, commands->pdata[i]);
    EACH (const CmakeCommand, command, script->kept) {
        if (cmake_is(command, "function macro"))
            g_hash_table_add(part->functions, g_ascii_strdown(cmake_word(command, 0), -1));
        if (cmake_is(command, "include find_package"))
            read_script(part, find_module(part, script, command), folder);
        for (guint i = 1;
             cmake_is(command, "set list get_filename_component") && i < command->count; i++) {
            Node *base = cmake_part_find(part, script, command->words[i]);
            if (base && base->folder)
                g_ptr_array_add(part->bases, base);
        }
    }
}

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
    if (cmake_is(
            command,
            "add_library cuda_add_library add_executable cuda_add_executable function macro set"))
        g_hash_table_remove(part->wanted, cmake_word(command, 0));
}

/* What the CMake files in and below a folder offer to others. */
typedef struct {
    bool wanted;  /* a library or a function that the lesson's part uses */
    bool library; /* any library */
    bool unknown; /* something that only CMake can name */
} Offer;

/* Whether its one mention is in a list of days, from which cmake_text.c takes it out. */
static bool is_only_listed(const CmakePart *part, const char *name) {
    guint lists = 0;
    EACH_KEPT(part, script, command)
    if (cmake_mentions(command, name))
        lists +=
            cmake_is(command, "set list foreach") && cmake_part_find(part, script, name) ? 1 : 2;
    return lists == 1;
}

/* The parent may name a day's program. */
static bool needs_program(const CmakePart *part, const char *name) {
    if (!g_hash_table_contains(part->wanted, name) || is_only_listed(part, name))
        return false;
    g_hash_table_add(part->left_out, (char *)name);
    return !cmake_can_do_without(part, name);
}

/* A day may count on an earlier one to have fetched GoogleTest. */
static bool needs_fetched(const CmakePart *part, const char *name) {
    GHashTable *wanted = part->wanted;
    return g_str_equal(name, "googletest") && !g_hash_table_contains(wanted, name) &&
           !g_hash_table_contains(wanted, "GTest") &&
           (g_hash_table_contains(wanted, "gtest_main") ||
            g_hash_table_contains(wanted, "GTest::gtest_main"));
}

static void read_offer(const CmakePart *part, Node *folder, Offer *offer) {
    const GPtrArray *commands = cmake_lists(folder) ? cmake_commands(cmake_lists(folder)) : NULL;
    if (!commands)
        return;
    const char *project = "";
    EACH (const CmakeCommand, command, commands) {
        const char *name = cmake_word(command, 0);
        project = cmake_is(command, "project") ? name : project;
        offer->unknown |= g_strv_contains((const char *const *)command->words, "PARENT_SCOPE");
        if (g_str_has_suffix(command->name, "add_executable"))
            offer->wanted |=
                needs_program(part, g_str_equal(name, "${PROJECT_NAME}") ? project : name);
        else if (g_str_equal(command->name, "fetchcontent_makeavailable"))
            offer->wanted |= needs_fetched(part, name);
        if (!cmake_is(command, "add_library cuda_add_library function macro"))
            continue;
        g_autoptr(GString) defined = g_string_new(name);
        if (*project)
            g_string_replace(defined, "${PROJECT_NAME}", project, 0);
        offer->library = true;
        offer->unknown |= !cmake_is_literal(defined->str);
        offer->wanted |= g_hash_table_contains(part->wanted, defined->str);
    }
    EACH (Node, child, node_children(folder))
        if (child->folder)
            read_offer(part, child, offer);
}

static bool is_needed(const CmakePart *part, Node *folder) {
    if (cmake_holds_own_source(part, folder))
        return true;
    Offer offer = {0};
    read_offer(part, folder, &offer);
    return offer.wanted ||
           ((offer.unknown || !offer.library) && !cmake_holds_program(folder, true));
}

static bool is_vendored(const CmakePart *part, Node *folder) {
    static const char names[] = "third_party third-party 3rdparty external extern vendor deps";
    return !node_is_within(part->main, folder) &&
           (word_listed(names, folder->name) || word_listed(names, folder->parent->name) ||
            (node_listed_file(folder, "LICENSE") && !cmake_holds_program(folder, false)));
}

static bool enter_if_needed(CmakePart *part, Node *folder) {
    if (!folder || !folder->folder || !cmake_lists(folder) || cmake_part_has_folder(part, folder))
        return false;
    if (is_vendored(part, folder))
        g_ptr_array_add(part->vendored, folder);
    else if (is_needed(part, folder))
        read_script(part, cmake_lists(folder), folder);
    return cmake_part_has_folder(part, folder);
}

/* Where only CMake knows the folder, it may be any child, or any on the way to the lesson. */
static bool enter_any(CmakePart *part, const Script *script) {
    for (Node *folder = part->main->parent;
         folder != script->folder && node_is_within(folder, script->folder);
         folder = folder->parent)
        if (enter_if_needed(part, folder))
            return true;
    EACH (Node, child, node_children(script->folder))
        if (enter_if_needed(part, child))
            return true;
    return false;
}

static bool enter_one_subdirectory(CmakePart *part) {
    list_wanted(part);
    EACH_KEPT(part, script, command)
    if (cmake_adds_computed_folder(part, script, command)
            ? enter_any(part, script)
            : cmake_is(command, "add_subdirectory") &&
                  enter_if_needed(part, cmake_part_find(part, script, cmake_word(command, 0))))
        return true;
    return false;
}

/* One that is absent stays in the lesson's own file, for CMake to complain of. */
static void drop_subdirectories(const CmakePart *part, Script *script) {
    for (guint i = script->kept->len; i-- > 0;) {
        const CmakeCommand *command = script->kept->pdata[i];
        const char *word = cmake_word(command, 0);
        if (!cmake_is(command, "add_subdirectory") ||
            cmake_adds_computed_folder(part, script, command) || g_path_is_absolute(word))
            continue;
        Node *folder = cmake_part_find(part, script, word);
        if (!cmake_part_has_folder(part, folder) &&
            (script->shared || (folder && cmake_lists(folder))))
            g_ptr_array_remove_index(script->kept, i);
    }
}

CmakePart *cmake_part_read(const Plan *plan, Node *project) {
    CmakePart *part = g_new(CmakePart, 1);
    *part = (CmakePart){plan,
                        plan->site.main ? plan->site.main : plan->site.kernels,
                        g_ptr_array_new_with_free_func(script_free),
                        g_ptr_array_new(),
                        g_ptr_array_new(),
                        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                        g_hash_table_new(g_str_hash, g_str_equal),
                        g_hash_table_new(g_str_hash, g_str_equal)};
    read_script(part, cmake_lists(project), project);
    while (cmake_drop_other_target(part) || enter_one_subdirectory(part))
        continue;
    EACH (Script, script, part->scripts)
        drop_subdirectories(part, script);
    g_autoptr(GList) programs = g_hash_table_get_keys(part->left_out);
    for (const GList *name = programs; name; name = name->next)
        if (g_hash_table_contains(part->wanted, name->data))
            cmake_drop_uses(part, name->data);
    return part;
}
