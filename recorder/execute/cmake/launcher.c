#include "execute/cmake/launcher.h"

#include "base/each.h"
#include "base/files.h"
#include "base/text.h"
#include "base/words.h"

#include <jansson.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define SETTINGS_VARIABLE "GPUREC_LAUNCHER"
#define REASON_LABEL "gpurec: retargeted: "
#define DIALECT_RAISED "a library refuses its dialect; built as C++17"

enum { EXIT_NOT_STARTED = 127 };

/* Paths need not be UTF-8, which JSON has to be. */
static json_t *escaped(const char *text) {
    g_autofree char *ascii = g_strescape(text ? text : "", NULL);
    return json_string(ascii);
}

static json_t *escaped_command(char **words) {
    g_autofree char *typed = words && *words ? text_command((const char *const *)words) : NULL;
    return escaped(typed);
}

static char *text_in(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return g_strcompress(text ? text : "");
}

static GStrv command_in(const json_t *object, const char *key) {
    g_autofree char *typed = text_in(object, key);
    GStrv words = NULL;
    return g_shell_parse_argv(typed, NULL, &words, NULL) ? words : g_new0(char *, 1);
}

GStrv launcher_settings(GStrv environment, const Builder *builder, char **flags, char **cuts,
                        const char *records) {
    const Targeting *targeting = &builder->targeting;
    json_t *supported = json_array();
    EACH_VALUE (int, target, targeting->supported)
        json_array_append_new(supported, json_integer(*target));
    json_auto_t *settings = json_pack(
        "{so si sb sb sb so so so so}", "supported", supported, "target", targeting->target,
        "has_card", targeting->has_card, "forced", targeting->forced, "compiles_ptx",
        targeting->compiles_ptx, "nvcc", escaped(builder->nvcc), "flags", escaped_command(flags),
        "cuts", escaped_command(cuts), "records", escaped(records));
    g_autofree char *text = json_dumps(settings, JSON_COMPACT);
    g_autofree char *self = g_strdup_printf("/proc/%d/exe", getpid());
    environment = g_environ_setenv(environment, "GPUREC_SELF", self, TRUE);
    return g_environ_setenv(environment, SETTINGS_VARIABLE, text, TRUE);
}

static GStrv fit_to_card(char **command, const json_t *settings, char **reason) {
    g_autoptr(GArray) supported = g_array_new(FALSE, FALSE, sizeof(int));
    const json_t *list = json_object_get(settings, "supported");
    for (size_t i = 0; i < json_array_size(list); i++)
        g_array_append_vals(supported, &(int){(int)json_integer_value(json_array_get(list, i))}, 1);
    Targeting targeting = {supported, (int)json_integer_value(json_object_get(settings, "target")),
                           json_is_true(json_object_get(settings, "has_card")),
                           json_is_true(json_object_get(settings, "forced")),
                           json_is_true(json_object_get(settings, "compiles_ptx"))};
    g_auto(GStrv) narrow = target_narrow(command, &targeting, reason);
    return retarget(narrow, &targeting, reason);
}

static const char *value_of(char **command, const char *option) {
    for (; *command; command++)
        if (g_str_equal(*command, option))
            return command[1];
    return NULL;
}

/* The host's compiler takes only the flags that are for the preprocessor. */
static GStrv with_flags(char **command, const json_t *settings) {
    g_autoptr(GStrvBuilder) longer = g_strv_builder_new();
    g_strv_builder_addv(longer, (const char **)command);
    g_auto(GStrv) flags = command_in(settings, "flags");
    for (size_t i = 0; flags[i]; i++)
        if (is_nvcc(*command) || (*flags[i] == '-' && flags[i][1] && strchr("DIU", flags[i][1])) ||
            (i && word_listed("-D -I -U", flags[i - 1])))
            g_strv_builder_add(longer, flags[i]);
    return g_strv_builder_end(longer);
}

/* With the real nvcc, and with no folder of this machine in what the program prints as __FILE__. */
static GStrv as_executed(char **command, const json_t *settings) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autofree char *nvcc = text_in(settings, "nvcc");
    g_strv_builder_add(words, is_nvcc(*command) ? nvcc : *command);
    g_strv_builder_addv(words, (const char **)command + 1);
    g_auto(GStrv) cuts = command_in(settings, "cuts");
    for (char **cut = cuts; *cut; cut++) {
        g_autofree char *option =
            g_strdup_printf(is_nvcc(*command) ? "-Xcompiler=\"-fmacro-prefix-map=%s/=\""
                                              : "-fmacro-prefix-map=%s/=",
                            *cut);
        g_strv_builder_add(words, option);
    }
    return g_strv_builder_end(words);
}

/* Returns its exit code. */
static int compile(char **command, const json_t *settings, char **printed) {
    g_auto(GStrv) argv = as_executed(command, settings);
    g_autoptr(GError) error = NULL;
    int status = 0;
    g_clear_pointer(printed, g_free);
    /* Not process_run, whose children would outlive an interrupted build. */
    if (g_spawn_sync(NULL, argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, printed, &status,
                     &error))
        return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
    *printed = g_strconcat(error->message, "\n", NULL);
    return EXIT_NOT_STARTED;
}

/* Thrust, CUB and GoogleTest have dropped dialects that projects still pin. */
static bool raise_dialect(char **command, const char *printed) {
    static GRegex *too_old, *dialect;
    bool raised = false;
    if (!text_matches(&too_old,
                      "#error.*(requires at least C\\+\\+ ?1[47]|"
                      "C\\+\\+ versions less than C\\+\\+1[47])",
                      printed))
        return false;
    for (; *command; command++) {
        if (text_matches(&dialect, "^--?std=(c|gnu)\\+\\+1[14]$", *command)) {
            (*command)[strlen(*command) - 1] = '7';
            raised = true;
        }
    }
    return raised;
}

/* Tries again where a newer dialect may help, and sets `raised` if it did try. */
static int compile_or_raise(char **command, const json_t *settings, char **printed, bool *raised) {
    int code = compile(command, settings, printed);
    *raised = code && raise_dialect(command, *printed);
    return *raised ? compile(command, settings, printed) : code;
}

static void keep_headers(char **command, const char *records) {
    const char *list = value_of(command, "-MF");
    if (!list && g_strv_contains((const char *const *)command, "-M"))
        list = value_of(command, "-o");
    g_autofree char *path = g_build_filename(records, "headers", NULL), *text = NULL;
    FILE *headers = list && g_file_get_contents(list, &text, NULL, NULL) ? fopen(path, "ae") : NULL;
    if (!headers)
        return;
    setvbuf(headers, NULL, _IONBF, 0); /* one write, since other compilations append too */
    fputs(text, headers);
    fclose(headers);
}

static int compile_and_record(char **command, const json_t *settings, const char *retargeted) {
    g_autofree char *records = text_in(settings, "records"), *printed = NULL;
    bool raised;
    bool built = !compile_or_raise(command, settings, &printed, &raised);
    keep_headers(command, records);
    if (g_strv_contains((const char *const *)command, "-M") && built)
        return 0;
    g_autofree char *output = g_canonicalize_filename(value_of(command, "-o"), NULL);
    g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_SHA256, output, -1);
    g_autofree char *path = g_strdup_printf("%s/%s.json", records, name);
    g_autofree char *why =
        g_strconcat(retargeted ? retargeted : "", retargeted && raised ? "; " : "",
                    raised ? DIALECT_RAISED : "", NULL);
    json_auto_t *record = json_pack("{so so so sb so}", "output", escaped(output), "command",
                                    escaped_command(command), "printed", escaped(printed), "failed",
                                    !built, "retargeted", escaped(why));
    g_autofree char *text = json_dumps(record, 0);
    g_autoptr(GError) error = NULL;
    if (files_replace(path, text, -1, &error))
        return !built;
    say_aside("%s\n", error->message);
    return 1;
}

static int compile_aloud(char **command, const json_t *settings, const char *retargeted) {
    g_autofree char *printed = NULL;
    bool raised;
    int code = compile_or_raise(command, settings, &printed, &raised);
    if (retargeted || raised)
        fprintf(stderr, REASON_LABEL "%s\n", retargeted ? retargeted : DIALECT_RAISED);
    g_autofree char *typed = text_command((const char *const *)command);
    fprintf(stderr, "+ %s\n%s", typed, printed);
    return code;
}

char *launcher_take_reason(GString *log) {
    char *first = NULL;
    for (char *line; (line = strstr(log->str, REASON_LABEL));) {
        const char *reason = line + strlen(REASON_LABEL), *end = strchrnul(reason, '\n');
        first = first ? first : g_strndup(reason, (gsize)(end - reason));
        g_string_erase(log, line - log->str, end + (*end != '\0') - line);
    }
    return first;
}

int launcher_main(char **argv) {
    bool aloud = !g_strcmp0(*argv, "--aloud");
    argv += aloud;
    const char *text = g_getenv(SETTINGS_VARIABLE);
    json_auto_t *settings = text && *argv ? json_loads(text, 0, NULL) : NULL;
    if (!settings) {
        say_aside("gpurec: --launch-compiler is for gpurec's own builds\n");
        return EXIT_INPUT;
    }
    g_autofree char *records = text_in(settings, "records"), *retargeted = NULL;
    g_auto(GStrv) flagged = with_flags(argv, settings);
    g_auto(GStrv) command = fit_to_card(flagged, settings, &retargeted);
    if (aloud)
        return compile_aloud(command, settings, retargeted);
    if (*records && value_of(command, "-o"))
        return compile_and_record(command, settings, retargeted);
    g_auto(GStrv) executed = as_executed(command, settings);
    execvp(*executed, executed);
    perror(*executed);
    return EXIT_NOT_STARTED;
}

static bool has_its_sources(const json_t *record) {
    static GRegex *source;
    g_auto(GStrv) command = command_in(record, "command");
    for (char **word = command; *word; word++)
        if (text_matches(&source, "^/.*\\.(cu|c|cc|cpp|cxx)$", *word) &&
            !g_file_test(*word, G_FILE_TEST_EXISTS))
            return false;
    return true;
}

static void compilation_free(gpointer data) {
    Compilation *compilation = data;
    g_free(compilation->output);
    g_free(compilation->command);
    g_free(compilation->printed);
    g_free(compilation->retargeted);
    g_free(compilation);
}

static int compare_outputs(gconstpointer a, gconstpointer b) {
    return strcmp((*(Compilation *const *)a)->output, (*(Compilation *const *)b)->output);
}

GPtrArray *launcher_compilations(const char *records) {
    GPtrArray *compilations = g_ptr_array_new_with_free_func(compilation_free);
    g_autoptr(GDir) folder = g_dir_open(records, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *path = g_build_filename(records, name, NULL);
        json_auto_t *record = json_load_file(path, 0, NULL);
        if (!record || !has_its_sources(record))
            continue;
        Compilation compilation = {text_in(record, "output"), text_in(record, "command"),
                                   text_in(record, "printed"), text_in(record, "retargeted"),
                                   json_is_true(json_object_get(record, "failed"))};
        g_ptr_array_add(compilations, g_memdup2(&compilation, sizeof compilation));
    }
    g_ptr_array_sort(compilations, compare_outputs);
    return compilations;
}
