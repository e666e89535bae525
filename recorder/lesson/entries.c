#include "lesson/entries.h"

#include "base/each.h"

/* GoogleTest supplies the main. */
static bool is_test_program(Node *file, const GPtrArray *files G_GNUC_UNUSED,
                            const char **reason G_GNUC_UNUSED) {
    if (!node_has_extension(file, "cu") || node_scan(file)->has_main ||
        !g_hash_table_contains(node_scan(file)->words, "TEST"))
        return false;
    EACH (Include, include, node_scan(file)->includes)
        if (g_str_equal(include->name, "gtest/gtest.h"))
            return true;
    return false;
}

static Recognizer *const recognizers[] = {is_test_program};

bool file_is_entry(Node *file, const GPtrArray *files, const char **reason) {
    for (size_t i = 0; i < G_N_ELEMENTS(recognizers); i++)
        if (recognizers[i](file, files, reason))
            return true;
    return false;
}
