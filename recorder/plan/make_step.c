#include "plan/make_step.h"

#include "base/each.h"
#include "base/process.h"
#include "base/text.h"
#include "base/words.h"

#include <string.h>

enum { EXPANSION_SECONDS = 10 };

#define QUOTED "(?:\\\\.|'[^']*'|\"(?:\\\\.|[^\"\\\\])*\"|`[^`]*`|\\$\\([^()]*\\))"
#define COMPILER "(?:nvcc|gcc|g\\+\\+|cc|c\\+\\+|mpi(?:cc|CC|cxx|c\\+\\+))(?:-[\\d.]+)?"

/* The shell that would run one line of a recipe. */
typedef struct {
    const MakeLine *line;
    GString *folder;      /* in the copy */
    GString *assignments; /* its variables so far, as commands */
    GPtrArray *steps;
} Shell;

void make_step_free(MakeStep *step) {
    g_free(step->folder);
    g_free(step->goal);
    g_free(step->target);
    g_free(step->line);
    g_ptr_array_unref(step->words);
    g_ptr_array_unref(step->inputs);
    g_ptr_array_unref(step->outputs);
    g_free(step);
}

char *make_real_path(const MakePlace *place, const char *folder, const char *name) {
    g_autofree char *path = g_canonicalize_filename(name, folder);
    return g_str_has_prefix(path, place->top)
               ? g_strconcat(place->repository, path + strlen(place->top), NULL)
               : g_steal_pointer(&path);
}

char *make_without_copy(const MakePlace *place, const char *folder, const char *text) {
    GString *plain = g_string_new(text);
    g_autoptr(GString) above = g_string_new(folder), way = g_string_new(NULL);
    while (g_str_has_prefix(above->str, place->top)) {
        g_autofree char *name = g_regex_escape_string(above->str, -1);
        g_autofree char *pattern = g_strconcat(name, "(?![\\w.-])", NULL);
        g_autoptr(GRegex) path =
            strstr(plain->str, above->str) ? g_regex_new(pattern, G_REGEX_RAW, 0, NULL) : NULL;
        g_autofree char *shorter = path
                                       ? g_regex_replace_literal(path, plain->str, -1, 0,
                                                                 way->len ? way->str : ".", 0, NULL)
                                       : NULL;
        if (shorter)
            g_string_assign(plain, shorter);
        g_string_append(way, way->len ? "/.." : "..");
        g_string_truncate(above, (gsize)(strrchr(above->str, '/') - above->str));
    }
    /* What is left leads into the stand-in toolkit. */
    g_autofree char *scratch = g_path_get_dirname(place->top);
    g_autofree char *programs = g_strconcat(scratch, "/cuda/bin/", NULL);
    g_string_replace(plain, programs, "", 0);
    g_string_replace(plain, scratch, "/usr/local", 0);
    return g_string_free(plain, FALSE);
}

/* A real shell expands `*.cu`, `pkg-config` and variables now, so that the words can be seen. */
static GStrv words_of(const Shell *shell, const char *text, bool expanded) {
    GStrv words = NULL;
    if (!expanded || !strpbrk(text, "*?$`")) {
        g_shell_parse_argv(text, NULL, &words, NULL);
        return words;
    }
    g_autofree char *script =
        g_strconcat("exec 2>/dev/null; ", shell->assignments->str, "printf '%s\\n' ", text, NULL);
    Process process = {(const char *[]){"sh", "-c", script, NULL}, shell->folder->str,
                       shell->line->place->environment, .timeout_seconds = EXPANSION_SECONDS};
    g_auto(Outcome) outcome = {0};
    if (!process_run(&process, &outcome, NULL) || !outcome_succeeded(&outcome))
        return NULL;
    g_autofree char *printed = g_strchomp(g_utf8_make_valid(outcome_text(&outcome), -1));
    return g_strsplit(printed, "\n", -1);
}

static MakeStepKind kind_of_compiler(const GPtrArray *words) {
    MakeStepKind kind = STEP_LINK;
    EACH (const char, word, words) {
        const char *option = *word != '-' ? "-" : word + 1 + (word[1] == '-');
        if (word_listed("dlink device-link", option))
            return STEP_DEVICE_LINK;
        if (word_listed(
                "c dc dw compile device-c device-w lib shared ptx cubin fatbin optix-ir cuda E S M MM",
                option))
            kind = STEP_COMPILE;
    }
    return kind;
}

/* The names that nvcc gives its outputs where there is no -o. */
static void add_default_outputs(MakeStep *step) {
    static GRegex *source;
    const char *extension = "o";
    EACH (const char, word, step->words)
        if (*word == '-' && word_listed("ptx cubin fatbin", word + strspn(word, "-")))
            extension = word + strspn(word, "-");
    if (step->kind != STEP_COMPILE) {
        g_ptr_array_add(
            step->outputs,
            g_build_filename(step->folder, step->kind == STEP_LINK ? "a.out" : "a_dlink.o", NULL));
        return;
    }
    EACH (const char, input, step->inputs) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(text_regex(&source, "/([^/]+)\\.(?:cu|c|cc|cpp|cxx)$"), input, 0,
                           &match))
            continue;
        g_autofree char *stem = g_match_info_fetch(match, 1);
        g_ptr_array_add(step->outputs, g_strdup_printf("%s/%s.%s", step->folder, stem, extension));
    }
}

static void find_files(MakeStep *step) {
    const char *program = step->words->pdata[0], *before = "";
    guint index = 0;
    EACH (const char, word, step->words) {
        bool output =
            word_listed("-o --output-file > >>", before) ||
            (step->kind == STEP_FOLDERS && index && *word != '-') ||
            (step->kind == STEP_ARCHIVE && !step->outputs->len && g_str_has_suffix(word, ".a")) ||
            (word_listed("cp mv ln install", program) && index + 1 == step->words->len);
        const char *name = word + strspn(word, "<>");
        if (g_str_has_prefix(word, "-o=") || g_str_has_prefix(word, "--output-file="))
            name = strchr(word, '=') + 1;
        if (*name && *name != '-')
            g_ptr_array_add(output || (name > word && *word != '<') ? step->outputs : step->inputs,
                            g_canonicalize_filename(name, step->folder));
        before = word;
        index++;
    }
    step->names_output = step->outputs->len;
    if (!step->names_output && step->kind >= STEP_COMPILE)
        add_default_outputs(step);
}

/* Whether it only talks, tidies up or calls make, whose own commands follow. */
static bool is_idle(const char *printed, const char *line) {
    static GRegex *idle;
    g_autofree char *info = g_strdup_printf("$(info %.*s", (int)strcspn(line, " "), line);
    return g_regex_match(
               text_regex(
                   &idle,
                   "^(?:(?:echo|printf)\\b[^>]*(?:>&2)?$|(?:rm|touch|ranlib|true|exit|set)\\b|"
                   "(?![a-z./({[]|\\w+=))|(?<![\\w.-])make(?![\\w./-])"),
               line, 0, NULL) ||
           strstr(printed, info);
}

static void add_step(const Shell *shell, const char *text) {
    static GRegex *compiler;
    const MakeLine *line = shell->line;
    const char *folder = shell->folder->str;
    g_autoptr(GMatchInfo) match = NULL;
    bool compiles = g_regex_match(
        text_regex(&compiler, "^(?:(?:\\w+=\\S*|time|env|s?ccache)\\s+)*(\"?(?:\\S*/)?" COMPILER
                              "\"?\\s.*?)(?:\\s+(?:[12&]?>|\\|).*)?$"),
        text, 0, &match);
    if (!compiles && is_idle(line->printed, text))
        return;
    g_autofree char *given = compiles ? g_match_info_fetch(match, 1) : g_strdup(text);
    g_autofree char *command = make_without_copy(line->place, folder, given);
    g_auto(GStrv) words = words_of(shell, command, compiles);
    if (!words || !*words)
        return;
    MakeStep *step = g_new(MakeStep, 1);
    *step = (MakeStep){.folder = make_real_path(line->place, folder, "."),
                       .goal = make_without_copy(line->place, line->folder, line->goal),
                       .target = make_real_path(line->place, line->folder, line->goal),
                       .line = g_strconcat(compiles ? "" : shell->assignments->str, command, NULL),
                       .words = g_ptr_array_new_with_free_func(g_free),
                       .inputs = g_ptr_array_new_with_free_func(g_free),
                       .outputs = g_ptr_array_new_with_free_func(g_free)};
    for (char **word = words; *word; word++)
        g_ptr_array_add(step->words, make_without_copy(line->place, folder, *word));
    step->kind = compiles                       ? kind_of_compiler(step->words)
                 : g_str_equal(*words, "ar")    ? STEP_ARCHIVE
                 : g_str_equal(*words, "mkdir") ? STEP_FOLDERS
                                                : STEP_OTHER;
    find_files(step);
    g_ptr_array_add(shell->steps, step);
}

/* A list of commands is taken apart, unless it has conditions or loops. */
static void read_list(const MakeLine *line, const char *assignments, const char *list,
                      GPtrArray *steps) {
    static GRegex *compound, *separator, *assignment;
    g_autoptr(GString) folder = g_string_new(line->folder), variables = g_string_new(assignments);
    const Shell shell = {line, folder, variables, steps};
    if (g_regex_match(
            text_regex(&compound, "(?:^|[;&]\\s*)(?:(?:for|while|if|case|source|\\.)\\s|[({])"),
            list, 0, NULL)) {
        add_step(&shell, list);
        return;
    }
    g_auto(GStrv) parts =
        g_regex_split(text_regex(&separator, QUOTED "(*SKIP)(*FAIL)|&&|;"), list, 0);
    for (char **part = parts; *part; part++) {
        g_auto(GStrv) words =
            g_str_has_prefix(g_strstrip(*part), "cd ") ? words_of(&shell, *part, true) : NULL;
        g_autofree char *entered =
            words && words[1] ? g_canonicalize_filename(words[1], folder->str) : NULL;
        if (entered)
            g_string_assign(folder, entered);
        else if (g_regex_match(text_regex(&assignment, "^(?:export )?\\w+=(?:" QUOTED "|\\S)*+$"),
                               *part, 0, NULL))
            g_string_append_printf(variables, "%s; ", *part);
        else
            add_step(&shell, *part);
    }
}

void make_steps_read(const MakeLine *line, const char *text, GPtrArray *steps) {
    static GRegex *loop;
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(
            text_regex(&loop,
                       "^(?=.*\\W" COMPILER
                       "\\s)for (\\w+) in ([^;]*);\\s*do\\s+(?|\\((.*)\\)|(.*));\\s*done;?$"),
            text, 0, &match)) {
        read_list(line, "", text, steps);
        return;
    }
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    g_autoptr(GString) folder = g_string_new(line->folder), none = g_string_new(NULL);
    g_auto(GStrv) values = words_of(&(Shell){line, folder, none, steps}, parts[2], true);
    for (char **value = values; value && *value; value++) {
        g_autofree char *quoted = g_shell_quote(*value);
        g_autofree char *assignment = g_strdup_printf("%s=%s; ", parts[1], quoted);
        read_list(line, assignment, parts[3], steps);
    }
}
