#include "lesson/link.h"

#include "base/each.h"
#include "base/words.h"
#include "lesson/lesson.h"

#include <string.h>

/* What the first `known` sources of the program amount to. The strings are borrowed. */
typedef struct {
    Program *program;
    guint known;
    GPtrArray *candidates;
    GHashTable *declared, *defined;
} Linker;

static void add_candidates(Linker *linker, const GPtrArray *files) {
    EACH (Node, file, files)
        if (node_is_unit(file) && !program_has(linker->program, file) &&
            !node_scan(file)->has_main && !g_ptr_array_find(linker->candidates, file, NULL))
            g_ptr_array_add(linker->candidates, file);
}

static void add_neighbours(Linker *linker) {
    EACH (Node, source, linker->program->sources) {
        if (node_is_unit(source))
            continue;
        add_candidates(linker, node_children(source->parent));
        Node *beside = word_listed("include inc", source->parent->name)
                           ? node_find(source->parent, "../src")
                           : NULL;
        if (beside && beside->folder)
            add_candidates(linker, node_children(beside));
    }
}

static void read_new_symbols(Linker *linker) {
    for (; linker->known < linker->program->sources->len; linker->known++) {
        const Symbols *symbols = node_symbols(linker->program->sources->pdata[linker->known]);
        EACH (Definition, definition, symbols->definitions)
            g_hash_table_add(linker->defined, definition->key);
        GHashTableIter names;
        g_hash_table_iter_init(&names, symbols->declared);
        for (gpointer name; g_hash_table_iter_next(&names, &name, NULL);)
            g_hash_table_add(linker->declared, name);
    }
}

static bool resolves_symbol(const Linker *linker, const Definition *definition) {
    if (definition->local || g_hash_table_contains(linker->defined, definition->key))
        return false;
    return definition->method ? program_mentions(linker->program, definition->name)
                              : g_hash_table_contains(linker->declared, definition->name);
}

/* NVRTC's input is named in a literal, and is compiled while the program runs. */
static bool is_loaded_as_text(const Program *program, const Node *unit) {
    EACH (Node, source, program->sources)
        if (g_ptr_array_find_with_equal_func(node_scan(source)->strings, unit->name, g_str_equal,
                                             NULL))
            return program_mentions(program, "nvrtcCreateProgram");
    return false;
}

static bool is_included_by_another(const Linker *linker, const Node *unit) {
    EACH (Node, other, linker->candidates)
        EACH (Include, include, node_scan(other)->includes)
            if (other != unit && node_find(other->parent, include->name) == unit)
                return true;
    return false;
}

/* Lessons often carry their own copy of a shared helper, and the two can't both be linked. */
static bool is_second_copy(const Linker *linker, Node *unit) {
    EACH (Node, linked, linker->program->units) {
        if (!g_str_equal(linked->name, unit->name))
            continue;
        EACH (Definition, definition, node_symbols(unit)->definitions)
            if (!definition->local && g_hash_table_contains(linker->defined, definition->key))
                return true;
    }
    return false;
}

static bool link_one(Linker *linker) {
    add_neighbours(linker);
    EACH (Node, unit, linker->candidates) {
        if (program_has(linker->program, unit))
            continue;
        read_new_symbols(linker);
        const Definition *wanted = NULL;
        EACH (Definition, definition, node_symbols(unit)->definitions)
            if (resolves_symbol(linker, definition) &&
                (!wanted || (definition->device && !wanted->device)))
                wanted = definition;
        if (!wanted || is_loaded_as_text(linker->program, unit) ||
            is_included_by_another(linker, unit) || is_second_copy(linker, unit))
            continue;
        linker->program->device_code_crosses |= wanted->device;
        reasons_add(linker->program->reasons, "%s: it defines %s", unit->name, wanted->name);
        program_add_unit(linker->program, unit);
        return true;
    }
    return false;
}

/* Device code that a later unit takes from an earlier one. */
static bool declares_device_code_of_another(const Program *program) {
    EACH (Node, unit, program->units) {
        EACH (Definition, definition, node_symbols(unit)->definitions) {
            if (!definition->device || definition->local)
                continue;
            EACH (Node, other, program->sources)
                if (other != unit &&
                    g_hash_table_contains(node_symbols(other)->declared, definition->name))
                    return true;
        }
    }
    return false;
}

void program_link(Program *program, const GPtrArray *files) {
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    g_autoptr(GHashTable) declared = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) defined = g_hash_table_new(g_str_hash, g_str_equal);
    Linker linker = {program, 0, candidates, declared, defined};
    add_candidates(&linker, files);
    while (link_one(&linker))
        continue;
    if (program->units->len > 1 && declares_device_code_of_another(program))
        program->device_code_crosses = true;
}
