#include "lesson/program.h"

#include "base/each.h"
#include "base/text.h"
#include "lesson/lesson.h"

#include <string.h>

/* A course's own copy or imitation of one of these is used only where it is on the path anyway. */
#define TOOLKIT_HEADERS                                                                             \
    "cuda(_(runtime(_api)?|fp\\d+|bf16|profiler_api|pipeline|occupancy|\\w+_interop))?\\.h$|"       \
    "cu(blas(_v2|Lt|Xt)?|fft(Xt|w)?|rand(_kernel)?|sparse(_v2)?|solver[A-Z]\\w+|dnn|Complex)\\.h$|" \
    "(nvrtc|nvml|nccl|npp[a-z_]*|nvjpeg|nvJitLink|nvvm|mma|cooperative_groups|vector_types|"        \
    "device_launch_parameters|builtin_types)\\.h$|(thrust|cub|cuda|nvtx3|cooperative_groups)/"
#define SYSTEM_HEADERS                                                                             \
    "(std[a-z]+|assert|complex|ctype|errno|fcntl|float|getopt|inttypes|limits|malloc|math|memory|" \
    "mpi|omp|pthread|signal|strings?|time|unistd)\\.h$|(sys|linux)/"

enum { STEP_UP = 1000 };

Program *program_new(bool searches) {
    Program *program = g_new(Program, 1);
    *program = (Program){.units = g_ptr_array_new(),
                         .sources = g_ptr_array_new(),
                         .include_path = g_ptr_array_new(),
                         .external_headers = g_ptr_array_new(),
                         .reasons = g_ptr_array_new_with_free_func(g_free),
                         .searches = searches};
    return program;
}

void program_free(Program *program) {
    g_ptr_array_unref(program->units);
    g_ptr_array_unref(program->sources);
    g_ptr_array_unref(program->include_path);
    g_ptr_array_unref(program->external_headers);
    g_ptr_array_unref(program->reasons);
    g_free(program);
}

bool program_has(const Program *program, const Node *source) {
    return g_ptr_array_find(program->sources, source, NULL);
}

static bool holds_program(Node *folder) {
    EACH (Node, file, node_children(folder))
        if (node_is_unit(file) && node_scan(file)->has_main)
            return true;
    return false;
}

/* A lesson's own subfolders come first, and another program's folder last. */
static int distance(const Node *from, Node *to) {
    int steps = !node_is_within(from, to) && holds_program(to) ? STEP_UP * STEP_UP : 0;
    for (; !node_is_within(to, from); from = from->parent)
        steps += STEP_UP;
    for (; to != from; to = to->parent)
        steps++;
    return steps;
}

/* The nearest folder of the repository in which `name` is found. */
static Node *search_repository(Node *near, const char *name) {
    static GRegex *well_known;
    if (text_matches(&well_known, "^(" TOOLKIT_HEADERS "|" SYSTEM_HEADERS ")", name))
        return NULL;
    g_autofree char *base = g_path_get_basename(name);
    const GPtrArray *files = strchr(base, '.') ? tree_files_named(near->tree, base) : NULL;
    if (!files)
        return NULL;
    Node *best = NULL;
    EACH (Node, file, files) {
        Node *folder = file->parent;
        for (const char *slash = name; folder && (slash = strchr(slash, '/')); slash++)
            folder = folder->parent;
        if (folder && node_find(folder, name) == file &&
            (!best || distance(near, folder) < distance(near, best)))
            best = folder;
    }
    return best;
}

static Node *resolve(Program *program, Node *source, const Include *include) {
    Node *found = include->quoted ? node_find_file(source->parent, include->name) : NULL;
    for (guint i = 0; !found && i < program->include_path->len; i++)
        found = node_find_file(program->include_path->pdata[i], include->name);
    if (found || !program->searches)
        return found;
    Node *first = program->sources->pdata[0];
    Node *folder = search_repository(first->parent, include->name);
    if (!folder)
        return NULL;
    g_ptr_array_add(program->include_path, folder);
    g_autofree char *path = node_path_from(folder, first->parent);
    reasons_add(program->reasons, "-I: the nearest %s is in %s", include->name, path);
    return node_find_file(folder, include->name);
}

void program_add_source(Program *program, Node *source) {
    if (program_has(program, source))
        return;
    guint next = program->sources->len;
    g_ptr_array_add(program->sources, source);
    for (; next < program->sources->len && next <= LESSON_FILE_LIMIT; next++) {
        Node *file = program->sources->pdata[next];
        EACH (Include, include, node_scan(file)->includes) {
            Node *found = resolve(program, file, include);
            if (!found)
                g_ptr_array_add(program->external_headers, include);
            else if (!program_has(program, found))
                g_ptr_array_add(program->sources, found);
        }
    }
}

void program_add_unit(Program *program, Node *unit) {
    g_ptr_array_add(program->units, unit);
    program_add_source(program, unit);
}

static bool source_mentions(Node *source, char *const *words) {
    while (*words && !g_hash_table_contains(node_scan(source)->words, *words))
        words++;
    return *words;
}

bool program_mentions(const Program *program, const char *words) {
    g_auto(GStrv) list = g_strsplit(words, " ", -1);
    EACH (Node, source, program->sources)
        if (source_mentions(source, list))
            return true;
    return false;
}

const Include *program_external_header(const Program *program, GRegex *names) {
    const Include *found = NULL;
    EACH (Include, include, program->external_headers)
        if ((!found || (found->conditional && !include->conditional)) &&
            g_regex_match(names, include->name, 0, NULL))
            found = include;
    return found;
}

bool source_has_device_code(Node *source) {
    return source_mentions(source, (char *[]){"__global__", "__device__", NULL}) ||
           strstr(node_scan(source)->code, "<<<");
}

bool program_uses_cuda(const Program *program) {
    static GRegex *toolkit;
    EACH (Node, source, program->sources)
        if (node_has_extension(source, "cu"))
            return true;
    return program_external_header(program, text_regex(&toolkit, "^(" TOOLKIT_HEADERS ")")) ||
           program_mentions(program, "__global__ cuInit cudaMalloc");
}
