#include "plan/cmake_targets.h"

#include <string.h>

static bool makes_other_day(const CmakePart *part, const Script *script,
                            const CmakeCommand *command) {
    bool built_in =
        cmake_is(command, "add_executable cuda_add_executable add_library cuda_add_library");
    if (!cmake_is_literal(cmake_word(command, 0)) ||
        !(built_in || g_hash_table_contains(part->functions, command->name)))
        return false;
    bool other = false;
    for (guint i = built_in; i < command->count; i++) {
        Node *node = cmake_part_find_day(part, script, command->words[i]);
        if (node && (node_is_within(part->main, node) || cmake_part_has_folder(part, node)))
            return false;
        other |= node && cmake_is_other_days(part, node);
    }
    return other && !cmake_command_names_main(part, script, command);
}

/* The one target, or the one test, that the command is about; else "". */
static const char *subject_of(const CmakeCommand *command) {
    const char *first = cmake_word(command, 0), *second = cmake_word(command, 1);
    if (g_str_has_prefix(command->name, "target_") ||
        cmake_is(command, "add_dependencies gtest_discover_tests catch_discover_tests") ||
        g_str_equal(second, "PROPERTIES"))
        return first;
    if (cmake_is(command, "add_test"))
        return g_str_equal(first, "NAME") ? cmake_word(command, 3) : second;
    bool one = !g_str_equal(first, "TARGETS") || !g_ascii_islower(*cmake_word(command, 2));
    return g_str_has_prefix(first, "TARGET") && one && !cmake_is(command, "if elseif") ? second
                                                                                       : "";
}

/* Adds to `doomed` the commands that are about `name`. Fails where another one needs it. */
static bool collect_uses(const CmakePart *part, const char *name, GPtrArray *doomed) {
    EACH_KEPT(part, script, command) {
        if (!cmake_mentions(command, name) || cmake_is(command, "add_subdirectory") ||
            g_ptr_array_find(doomed, command, NULL))
            continue;
        if (!g_str_equal(subject_of(command), name))
            return false;
        g_ptr_array_add(doomed, (void *)command);
        const char *test = cmake_word(command, g_str_equal(cmake_word(command, 0), "NAME"));
        if (cmake_is(command, "add_test") && !collect_uses(part, test, doomed))
            return false;
    }
    return true;
}

static void drop(CmakePart *part, const GPtrArray *doomed) {
    EACH (Script, script, part->scripts)
        EACH (CmakeCommand, command, doomed)
            g_ptr_array_remove(script->kept, command);
}

bool cmake_can_do_without(const CmakePart *part, const char *target) {
    g_autoptr(GPtrArray) doomed = g_ptr_array_new();
    return collect_uses(part, target, doomed);
}

void cmake_drop_uses(CmakePart *part, const char *target) {
    g_autoptr(GPtrArray) doomed = g_ptr_array_new();
    if (collect_uses(part, target, doomed))
        drop(part, doomed);
}

bool cmake_drop_other_target(CmakePart *part) {
    EACH_KEPT(part, script, command) {
        if (!script->shared || !makes_other_day(part, script, command))
            continue;
        g_autoptr(GPtrArray) doomed = g_ptr_array_new();
        g_ptr_array_add(doomed, (void *)command);
        if (!collect_uses(part, cmake_word(command, 0), doomed))
            continue;
        drop(part, doomed);
        return true;
    }
    return false;
}
