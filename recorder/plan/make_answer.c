#include "plan/make_answer.h"

#include "base/each.h"
#include "base/text.h"
#include "plan/commands.h"

#include <stdio.h>
#include <string.h>

#define COMPILER "(?:nvcc|g?cc|(?:g|c|clang)\\+\\+|mpi(?:cc|CC|cxx|c\\+\\+))(?:-[\\d.]+)?"
#define NO_PROGRAM                                                                                 \
    "c|d[cw]|dlink|compile|device-\\w+(?<!debug)|lib|shared|ptx|cubin|fatbin|[ESM]|MM"

typedef struct {
    MakeAnswer *answer;
    Node *start;
    const char *top;
    char **line; /* the next to be read */
} Reader;

static char *path_of(const Reader *reader, const char *folder, const char *word) {
    g_autoptr(GString) real = g_string_new(word);
    g_string_replace(real, reader->top, tree_repository(reader->start->tree)->path, 1);
    g_autofree char *path = g_canonicalize_filename(real->str, folder);
    return g_string_chunk_insert_const(reader->answer->texts, path);
}

static MakeStep *add_step(const Reader *reader, MakeStep step, const char *name) {
    step.name = g_string_chunk_insert(reader->answer->texts, name);
    step.path = path_of(reader, step.folder, name);
    step.inputs = g_ptr_array_new();
    g_ptr_array_add(reader->answer->made, step.path);
    g_ptr_array_add(reader->answer->steps, g_memdup2(&step, sizeof step));
    return reader->answer->steps->pdata[reader->answer->steps->len - 1];
}

static void read_compiler(const Reader *reader, MakeStep place, const char *command) {
    static GRegex *no_program;
    g_auto(GStrv) argv = NULL;
    if (!g_shell_parse_argv(command, NULL, &argv, NULL))
        return;
    const GPtrArray words = {(void **)argv, g_strv_length(argv)};
    g_autoptr(GPtrArray) outputs = option_values(&words, "-o", "--output-file");
    g_autoptr(GPtrArray) folders = option_values(&words, "-I", "--include-path");
    EACH (char, folder, folders)
        g_ptr_array_add(reader->answer->folders, path_of(reader, place.folder, folder));
    place.command = g_string_chunk_insert(reader->answer->texts, command);
    place.program = !text_matches(&no_program, " --?(?:" NO_PROGRAM ")(?!\\S)", command);
    MakeStep *step = add_step(reader, place, outputs->len ? outputs->pdata[0] : "a.out");
    EACH (char, word, &words)
        g_ptr_array_add(step->inputs, path_of(reader, place.folder, word));
}

static void read_line(const Reader *reader, MakeStep place, const char *line) {
    static GRegex *separator, *cd, *compiler;
    text_regex(&separator, "(?:'[^']*'|\"[^\"]*\"|`[^`]*`)(*SKIP)(*FAIL)|&&|[;|]");
    g_auto(GStrv) commands = g_regex_split(separator, line, 0);
    for (char **command = commands; *command; command++) {
        g_autofree char *folder = text_capture(&cd, "^[\\s(]*cd [\"']?(.*[^\\s\"'])", *command);
        g_autofree char *call = text_capture(
            &compiler, "^\\s*(?:\\w+=\\S* +|time |s?ccache )*(\\S*?\\b" COMPILER "\"?\\s.*)",
            *command);
        place.folder = folder ? path_of(reader, place.folder, folder) : place.folder;
        if (call && place.goal)
            read_compiler(reader, place, call);
        g_auto(GStrv) words = g_strsplit_set(*command, " \t'\"<>=\\", -1);
        for (char **word = words; *word; word++)
            g_ptr_array_add(reader->answer->paths, path_of(reader, place.folder, *word));
    }
}

/* Reads what one make of a recursion printed. */
static void read_make(Reader *reader, char *folder, char *goal) {
    static GRegex *entering, *target;
    for (const char *line;
         (line = *reader->line) && reader->line++ && !strstr(line, ": Leaving directory '");) {
        g_autofree char *inner =
            text_capture(&entering, "^make\\S*: Entering directory '(.*)'", line);
        g_autofree char *name = text_capture(&target, "^\\S+: (?:update )?target '(.*?)' d", line);
        MakeStep *step =
            name ? add_step(reader, (MakeStep){.folder = folder, .goal = goal}, name) : NULL;
        if (step && g_str_equal(folder, reader->start->path))
            goal = step->goal = step->name;
        if (inner)
            read_make(reader, path_of(reader, "/", inner), goal);
        read_line(reader, (MakeStep){.folder = folder, .goal = goal}, line);
    }
}

MakeAnswer *make_answer_read(const char *printed, Node *folder, const char *top) {
    static GRegex *error;
    GString *text = g_string_new(printed);
    g_string_replace(text, "\\\n", "", 0);
    g_auto(GStrv) lines = g_strsplit(text->str, "\n", -1);
    g_string_replace(text, top, "...", 0);
    MakeAnswer *answer = g_new(MakeAnswer, 1);
    *answer = (MakeAnswer){.printed = g_string_free(text, FALSE),
                           .steps = g_ptr_array_new_with_free_func(g_free),
                           .made = g_ptr_array_new(),
                           .paths = g_ptr_array_new(),
                           .folders = g_ptr_array_new(),
                           .texts = g_string_chunk_new(BUFSIZ)};
    answer->complaint = text_capture(&error, "(?m)^\\S+: \\*\\*\\* (.*)", answer->printed);
    if (!strstr(printed, "Failed to remake makefile")) /* it went on without an include */
        read_make(&(Reader){answer, folder, top, lines}, folder->path, NULL);
    return answer;
}

void make_answer_free(MakeAnswer *answer) {
    EACH (MakeStep, step, answer->steps)
        g_ptr_array_unref(step->inputs);
    g_free(answer->printed);
    g_ptr_array_unref(answer->steps);
    g_ptr_array_unref(answer->made);
    g_ptr_array_unref(answer->paths);
    g_ptr_array_unref(answer->folders);
    g_free(answer->complaint);
    g_string_chunk_free(answer->texts);
    g_free(answer);
}
