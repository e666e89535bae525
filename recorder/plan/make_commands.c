#include "plan/make_commands.h"

#include "base/each.h"
#include "base/text.h"
#include "base/words.h"
#include "plan/commands.h"
#include "plan/paths.h"

#include <string.h>

/* With an unset $(CUDA_ROOT), "$(CUDA_ROOT)/include" is "/include". */
#define TOOLKIT_PATH                                                                               \
    "(?:/\\S*)?/(?i:cuda(?:[-_]?[\\d.]+|toolkit)?)(?:/\\S*)?|/(?:include|lib|lib64)(?:/\\S*)?"
#define TARGET_OPTIONS "-arch --gpu-architecture -gencode --generate-code -code --gpu-code"
#define PATH_OPTIONS "-I -L -isystem -include -o --output-file --include-path --library-path"

typedef struct {
    Plan *plan;
    GHashTable
        *places; /* an output, and its path from the lesson's folder; NULL if it is dropped */
    GPtrArray *targets; /* char *: the first nvcc command's options for the GPU */
    GPtrArray *search; /* char *: options by which the program finds the libraries that are built */
    bool lost_headers; /* an -I leads to a folder that the course doesn't have */
} Translation;

static bool matches(GRegex **slot, const char *pattern, const char *text) {
    return g_regex_match(text_regex(slot, pattern), text, 0, NULL);
}

bool make_step_uses_cuda(const MakeStep *step) {
    static GRegex *cuda;
    return step->kind >= STEP_COMPILE &&
           matches(&cuda,
                   "^\\S*nvcc|\\s-l(?:cu|nv|npp)|\\s-(?:[IL]|isystem)\\s*(?:" TOOLKIT_PATH
                   ")(?!\\S)",
                   step->line);
}

/* What nvcc takes as gcc does stays, and the rest is handed on. */
static void add_host_option(GPtrArray *words, const char *word) {
    static GRegex *common;
    if (g_str_has_prefix(word, "-Wl,"))
        g_ptr_array_add(words, g_strconcat("-Xlinker=", word + strlen("-Wl,"), NULL));
    else if (matches(
                 &common,
                 "^(?:[^-]|-[DUILl]|-(?:[cogx]|O\\d|std=c\\+\\+\\d\\d|shared|isystem|include)$)",
                 word))
        g_ptr_array_add(words, g_strdup(word));
    else
        g_ptr_array_add(words, g_strconcat("-Xcompiler=", word, NULL));
}

static char *place_of(Translation *translation, const MakeStep *step, const char *name) {
    g_autofree char *path = g_canonicalize_filename(name, step->folder);
    const char *known = NULL;
    if (g_hash_table_lookup_extended(translation->places, path, NULL, (void **)&known))
        return g_strdup(known);
    return g_path_is_absolute(name) ? g_strdup(name) : paths_to_any(translation->plan, path);
}

/* Why an option, with its value, is left out; "" where that needs no word; else NULL. */
static const char *reason_to_drop(const char *option) {
    static GRegex *bookkeeping, *toolkit, *compiler, *blank;
    return matches(&bookkeeping, "^-(?:MM?D|MP|M[FT] .*|[IL] ?)$", option) ? ""
           : matches(
                 &toolkit,
                 "^(?:-[IL]|-isystem|--(?:include|library)-path|-Wl,-rpath,?)[ =]?(?:" TOOLKIT_PATH
                 ")$",
                 option)
               ? "nvcc knows where its toolkit is"
           : matches(
                 &compiler,
                 "^(?:-ccbin|--compiler-bindir)[ =](?!(?:g\\+\\+|gcc|c\\+\\+|clang\\+\\+|mpi\\S+)$)",
                 option)
               ? "it names one machine's compiler"
           : matches(
                 &blank,
                 "^-(?:arch|-gpu-architecture|gencode|-generate-code)(?:=?$|.*(?:sm|compute)_(?!\\d))",
                 option)
               ? "it leaves the target open, so the card's own is taken"
               : NULL;
}

/* Adds a word of a command, with its path as seen from the lesson's folder. */
static void add_word(Translation *translation, const MakeStep *step, const char *before,
                     const char *word, GPtrArray *words) {
    static GRegex *joined, *templates, *old_dialect;
    Plan *plan = translation->plan;
    g_autoptr(GMatchInfo) match = NULL;
    int start = 0;
    if (g_regex_match(
            text_regex(
                &joined,
                "^(?:-[IL]=?|(?:-o|-isystem|--output-file|--(?:include|library)-path)=)(?=.)"),
            word, 0, &match))
        g_match_info_fetch_pos(match, 0, NULL, &start);
    g_autofree char *path = g_canonicalize_filename(word + start, step->folder);
    Node *node = tree_find(plan->site.folder->tree, path);
    if (start || word_listed(PATH_OPTIONS, before) ||
        (*word != '-' && (g_hash_table_contains(translation->places, path) ||
                          (node ? !node->folder : command_word_is_unit(word))))) {
        g_autofree char *place = place_of(translation, step, word + start);
        if (place)
            g_ptr_array_add(words, g_strdup_printf("%.*s%s", start, word, place));
        translation->lost_headers |= !node && g_str_has_prefix(start ? word : before, "-I");
    } else if (matches(&old_dialect, "^(?:--?std=)?c\\+\\+(?:03|11|14)$", word) &&
               program_external_header(plan->program,
                                       text_regex(&templates, "^(thrust|cub|cuda)/"))) {
        g_ptr_array_add(words, g_strdup_printf("%.*s17", (int)strlen(word) - 2, word));
        reasons_add(plan->lesson->reasons, "C++17 in place of %s, which Thrust and CUB now refuse",
                    word);
    } else {
        g_ptr_array_add(words, g_strdup(word));
    }
}

static void add_all(GPtrArray *words, const GPtrArray *more) {
    EACH (const char, word, more)
        g_ptr_array_add(words, g_strdup(word));
}

/* A link needs the targets of its objects, where they have relocatable device code. */
static void share_targets(Translation *translation, const MakeStep *step, GPtrArray *words) {
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    const char *before = "";
    EACH (char, word, words) {
        g_autofree char *name = g_strndup(word, strcspn(word, "="));
        if (word_listed(TARGET_OPTIONS, name) || word_listed(TARGET_OPTIONS, before))
            g_ptr_array_add(own, word);
        before = word;
    }
    if (!translation->targets->len)
        add_all(translation->targets, own);
    else if (!own->len && step->kind == STEP_LINK)
        add_all(words, translation->targets);
}

static GPtrArray *translate_options(Translation *translation, const MakeStep *step) {
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    char **given = (char **)step->words->pdata;
    for (guint i = 1; i < step->words->len; i++) {
        bool paired =
            i + 1 < step->words->len && *given[i + 1] != '-' &&
            word_listed(PATH_OPTIONS " " TARGET_OPTIONS " -MF -MT -ccbin --compiler-bindir",
                        given[i]);
        g_autofree char *option = g_strjoin(" ", given[i], paired ? given[i + 1] : NULL, NULL);
        const char *reason = reason_to_drop(option);
        if (!reason) {
            add_word(translation, step, given[i - 1], given[i], words);
            continue;
        }
        if (*reason)
            reasons_add(translation->plan->lesson->reasons, "%s is left out: %s", option, reason);
        if (strstr(reason, "target") &&
            !g_ptr_array_find_with_equal_func(words, "-arch=native", g_str_equal, NULL))
            g_ptr_array_add(words, g_strdup("-arch=native"));
        translation->lost_headers |= g_str_has_prefix(option, "-I");
        i += paired;
    }
    return words;
}

/* A host compiler can't find the toolkit, so nvcc stands in for one that needs it. */
static GStrv translate_tool(Translation *translation, const MakeStep *step) {
    g_autofree char *tool = g_path_get_basename(step->words->pdata[0]);
    tool[strcspn(tool, "-")] = '\0';
    bool nvcc = step->kind == STEP_LINK || make_step_uses_cuda(step);
    g_autoptr(GPtrArray) options = translate_options(translation, step);
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(words, g_strdup(nvcc ? "nvcc" : tool));
    if (nvcc && g_str_has_prefix(tool, "mpi"))
        g_ptr_array_add(words, g_strdup("-ccbin=mpicxx"));
    EACH (char, option, options) {
        if (nvcc && !is_nvcc(tool))
            add_host_option(words, option);
        else
            g_ptr_array_add(words, g_strdup(option));
    }
    if (nvcc)
        share_targets(translation, step, words);
    if (step->kind == STEP_LINK)
        add_all(words, translation->search);
    g_ptr_array_add(words, NULL);
    return (GStrv)g_ptr_array_steal(words, NULL);
}

static GStrv translate_other(Plan *plan, const MakeStep *step) {
    plan->opaque = true;
    g_autofree char *folder = paths_to_any(plan, step->folder);
    g_autofree char *enter = text_command((const char *[]){"cd", folder, NULL});
    g_autofree char *line = g_str_equal(folder, ".") ? g_strdup(step->line)
                                                     : g_strjoin(" && ", enter, step->line, NULL);
    GStrv command = command_parse(line, NULL);
    return command ? command : command_for_shell(line);
}

/* nvcc's link does the device link as well. An output that has no name of its own, or lies outside
 * the repository, goes into the lesson's folder. */
static void place_outputs(Translation *translation, const MakeStep *step) {
    Plan *plan = translation->plan;
    EACH (char, output, step->outputs) {
        bool inside = tree_holds(plan->site.folder->tree, output);
        char *place = step->kind == STEP_DEVICE_LINK ? NULL
                      : step->names_output && inside ? paths_to_any(plan, output)
                                                     : g_path_get_basename(output);
        g_hash_table_insert(translation->places, output, place);
        if (inside && step->names_output)
            g_ptr_array_add(plan->made, step->kind == STEP_FOLDERS ? g_strconcat(output, "/", NULL)
                                                                   : g_strdup(output));
        if (place && g_str_has_suffix(place, ".so")) {
            g_autofree char *folder = g_path_get_dirname(place);
            g_ptr_array_add(translation->search, g_strconcat("-Xlinker=-rpath,", folder, NULL));
        }
    }
    if (step->kind == STEP_OTHER && tree_holds(plan->site.folder->tree, step->target))
        g_ptr_array_add(plan->made, g_strdup(step->target));
}

/* Until now the program had the sources of an inferred build. Where the Makefile looks for headers
 * in vain, the folders that were found for that will do. */
static void renew_program(Plan *plan, bool lost_headers) {
    g_autoptr(Program) inferred = plan->program;
    g_autoptr(GPtrArray) words = commands_words(plan->build);
    plan->program = program_new(false);
    plan_extend_include_path(plan, words);
    EACH (Node, folder, inferred->include_path) {
        if (g_ptr_array_find(plan->program->include_path, folder, NULL))
            continue;
        g_ptr_array_add(plan->program->include_path, folder);
        g_autofree char *path = paths_to(plan, folder);
        g_autofree char *flag = g_strconcat("-I", path, NULL);
        if (lost_headers && commands_add_to_nvcc(plan->build, (char *[]){flag, NULL}))
            reasons_add(plan->lesson->reasons,
                        "%s: it has headers that the Makefile seeks elsewhere", flag);
    }
    program_add_unit(plan->program, plan->site.main);
}

void make_commands_add(Plan *plan, const GPtrArray *steps, const MakeStep *link) {
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autoptr(GPtrArray) targets = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) search = g_ptr_array_new_with_free_func(g_free);
    Translation translation = {plan, places, targets, search, false};
    EACH (const MakeStep, step, steps) {
        place_outputs(&translation, step);
        if (step->kind != STEP_FOLDERS && step->kind != STEP_DEVICE_LINK)
            g_ptr_array_add(plan->build, step->kind == STEP_OTHER
                                             ? translate_other(plan, step)
                                             : translate_tool(&translation, step));
    }
    g_free(plan->output);
    plan->output = g_strdup(g_hash_table_lookup(places, link->outputs->pdata[0]));

    renew_program(plan, translation.lost_headers);
    EACH (const MakeStep, step, steps) {
        EACH (char, input, step->inputs) {
            Node *file = g_hash_table_contains(places, input)
                             ? NULL
                             : tree_find(plan->site.folder->tree, input);
            if (file && node_is_source(file))
                program_add_source(plan->program, file);
            else if (file && !file->folder)
                g_ptr_array_add(plan->named, file);
        }
    }
}
