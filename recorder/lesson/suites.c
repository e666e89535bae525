#include "lesson/suites.h"

#include "base/each.h"
#include "base/text.h"
#include "lesson/lesson.h"
#include "lesson/link.h"

#include <string.h>

static bool has_word(Node *source, const char *word) {
    return g_hash_table_contains(node_scan(source)->words, word);
}

static bool defines_main(Node *unit) {
    return node_scan(unit)->has_main || has_word(unit, "CATCH_CONFIG_MAIN");
}

static bool is_runner(Node *unit) {
    return defines_main(unit) &&
           (has_word(unit, "RUN_ALL_TESTS") || has_word(unit, "CATCH_CONFIG_MAIN") ||
            (has_word(unit, "Catch") && has_word(unit, "Session")));
}

bool source_is_test(Node *file) {
    return node_is_unit(file) && (node_scan(file)->has_test_cases || is_runner(file));
}

bool source_starts_program(Node *file) {
    return node_is_unit(file) && (node_scan(file)->has_main || node_scan(file)->has_test_cases);
}

static bool includes_framework(const Program *program) {
    static GRegex *headers;
    EACH (Node, source, program->sources)
        EACH (Include, include, node_scan(source)->includes)
            if (text_matches(&headers, "(^|/)(g(test|mock)\\.h$|catch[\\w/]*\\.hpp$)",
                             include->name))
                return true;
    return false;
}

static bool is_included(const Node *unit, const GPtrArray *files) {
    EACH (Node, other, files)
        if (node_is_unit(other))
            EACH (Include, include, node_scan(other)->includes)
                if (node_find(other->parent, include->name) == unit)
                    return true;
    return false;
}

/* CMake may link it with a library of kernels that its sources give no hint of. */
static bool is_in_cuda_project(Node *file) {
    for (Node *folder = file->parent; node_is_within(folder, tree_root(file->tree));
         folder = folder->parent) {
        Node *lists = node_find_file(folder, "CMakeLists.txt");
        if (lists && strstr(node_text(lists), "CUDA"))
            return true;
    }
    return false;
}

bool suite_is_entry(Node *file, const GPtrArray *files, const char **reason) {
    if (!node_is_unit(file) || node_scan(file)->has_main || !node_scan(file)->has_test_cases ||
        is_included(file, files))
        return false;
    g_autoptr(Program) program = program_new(true);
    program_add_unit(program, file);
    if (!includes_framework(program))
        return false;
    program_link(program, files);
    if (program_uses_cuda(program) || is_in_cuda_project(file))
        return true;
    *reason = "tests that do not use CUDA";
    return false;
}

bool program_has_main(const Program *program) {
    EACH (Node, source, program->sources)
        if (defines_main(source))
            return true;
    return false;
}

void suite_add_runner(Program *program) {
    Node *suite = program->units->pdata[0];
    if (!node_scan(suite)->has_test_cases || program_has_main(program))
        return;
    EACH (Node, file, node_children(suite->parent)) {
        if (node_is_unit(file) && is_runner(file) && !node_scan(file)->has_test_cases) {
            reasons_add(program->reasons, "%s: it has the tests' main", file->name);
            program_add_unit(program, file);
            return;
        }
    }
}
