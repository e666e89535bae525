#include "plan/atomics.h"

#include "base/each.h"
#include "base/text.h"

/* As CUDA, libcu++, Triton, Numba and PTX spell it. Older code adds doubles with atomicCAS. */
static bool names_atomic_add(const char *text) {
    static GRegex *names;
    return text_matches(
        &names, "[Aa]tomic(?:Add|CAS|[._](?:add|cas))|fetch_add|\\b(?:atom|red)\\.[\\w.:]*add\\.",
        text);
}

/* Inline PTX, and the kernels of a Python lesson, are in literals. */
static bool literals_name_atomic_add(const GPtrArray *strings) {
    EACH (char, literal, strings)
        if (names_atomic_add(literal))
            return true;
    return false;
}

static bool source_names_atomic_add(const Scan *scan) {
    GHashTableIter words;
    gpointer word;
    g_hash_table_iter_init(&words, scan->words);
    while (g_hash_table_iter_next(&words, &word, NULL))
        if (names_atomic_add(word))
            return true;
    return literals_name_atomic_add(scan->strings);
}

bool plan_adds_atomically(const Plan *plan) {
    EACH (Node, input, plan->inputs)
        if (node_is_source(input) && source_names_atomic_add(node_scan(input)))
            return true;
    if (!plan->modules)
        return false;
    EACH (Node, file, plan->modules->files) {
        const PythonScan *scan = node_python(file);
        if (names_atomic_add(scan->code) || literals_name_atomic_add(scan->strings))
            return true;
    }
    return false;
}
