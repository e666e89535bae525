/* A lesson's commands: those of lesson.json, else those of its source, else inferred ones. */
#include "lesson/draft.h"

#include "base/each.h"
#include "base/text.h"
#include "lesson/commands.h"

#include <string.h>

bool draft_refuse(Draft *draft, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *problem = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!draft->lesson->problem)
        draft->lesson->problem = text_printable(problem, -1);
    return false;
}

static const json_t *setting(const Draft *draft, const char *key) {
    return json_object_get(draft->lesson->settings->document, key);
}

/* A shared -I is a path from the course's root. */
static char *shared_flag(const Draft *draft, const char *flag, bool follows_i) {
    const char *path = follows_i ? flag : g_str_has_prefix(flag, "-I") ? flag + 2 : "";
    Node *folder = node_find(tree_root(draft->folder->tree), path);
    g_autofree char *reached = folder ? draft_path_to(draft, folder) : NULL;
    return folder ? g_strconcat(follows_i ? "" : "-I", reached, NULL) : g_strdup(flag);
}

static GStrv shared_flags(const Draft *draft) {
    char **flags = draft->course->build_flags;
    GStrv resolved = g_new0(char *, g_strv_length(flags) + 1);
    for (size_t i = 0; flags[i]; i++)
        resolved[i] = shared_flag(draft, flags[i], i > 0 && g_str_equal(flags[i - 1], "-I"));
    return resolved;
}

static void add_shared_flags(Draft *draft, char **flags) {
    for (guint i = 0; *flags && i < draft->build->len; i++) {
        if (!is_nvcc(*(char **)draft->build->pdata[i]))
            continue;
        g_auto(GStrv) command = draft->build->pdata[i];
        g_autoptr(GStrvBuilder) longer = g_strv_builder_new();
        g_strv_builder_addv(longer, (const char **)command);
        g_strv_builder_addv(longer, (const char **)flags);
        draft->build->pdata[i] = g_strv_builder_end(longer);
        reasons_add(draft->lesson->reasons, "gpurec.json adds its build_flags");
    }
}

static void extend_include_path(Draft *draft, const GPtrArray *commands) {
    g_autoptr(GPtrArray) words = commands_words(commands);
    g_autoptr(GPtrArray) lists = option_values(words, "-I", "--include-path");
    g_ptr_array_extend_and_steal(lists, option_values(words, "-isystem", "--system-include"));
    EACH (char, list, lists) {
        g_auto(GStrv) paths = g_strsplit(list, ",", -1);
        for (char **path = paths; *path; path++) {
            Node *folder = node_find(draft->folder, *path);
            if (folder && folder->folder)
                g_ptr_array_add(draft->program->include_path, folder);
        }
    }
}

static void follow_written_build(Draft *draft) {
    EACH (char *, command, draft->build)
        draft->opaque |= !is_nvcc(command[0]);
    /* A Makefile's -I flags are out of sight, so its headers are searched for. */
    draft->program->searches = draft->opaque;
    g_autoptr(GPtrArray) words = commands_words(draft->build);
    EACH (char, word, words) {
        draft_note_spelling(draft, word);
        Node *file = node_find_file(draft->folder, word);
        if (file && node_is_source(file))
            program_add_unit(draft->program, file);
    }
    if (draft->main)
        program_add_source(draft->program, draft->main);
}

static bool read_written_build(Draft *draft) {
    const json_t *build = setting(draft, "build");
    const char *line = draft->main ? node_header(draft->main)->build : NULL;
    if (build) {
        bool single = json_is_string(json_array_get(build, 0));
        for (size_t i = 0; i < (single ? 1 : json_array_size(build)); i++)
            g_ptr_array_add(draft->build,
                            settings_strings(single ? build : json_array_get(build, i)));
        reasons_add(draft->lesson->reasons, "lesson.json gives the build command");
    } else if (line) {
        g_autoptr(GError) error = NULL;
        GPtrArray *commands = commands_parse(line, &error);
        if (commands)
            g_ptr_array_extend_and_steal(draft->build, commands);
        else
            draft_refuse(draft, "the Build line of %s: %s", draft->main->name, error->message);
        reasons_add(draft->lesson->reasons, "%s has a Build line", draft->main->name);
    }
    return build || line;
}

/* "./scan [size]" runs with none, and "./scan <file>" can't run as it stands. */
static void read_run_line(Draft *draft, const char *line) {
    static GRegex *optional, *required;
    g_autofree char *bare = g_regex_replace_literal(
        text_regex(&optional, "(\\s+\\[[\\w<-][^][]*\\])+$"), line, -1, 0, "", 0, NULL);
    g_autofree char *runnable = g_regex_replace_literal(
        text_regex(&required, "\\s+<\\w[\\w .-]*(?<! )>.*"), bare, -1, 0, "", 0, NULL);
    if (!g_str_equal(bare, runnable))
        draft->lesson->settings->needs =
            g_strdup("needs arguments: its Run line has a placeholder; fill it in");
    g_autoptr(GError) error = NULL;
    draft->run = command_parse(runnable, &error);
    if (!draft->run)
        draft_refuse(draft, "the Run line of %s: %s", draft->main->name, error->message);
    reasons_add(draft->lesson->reasons, "%s has a Run line", draft->main->name);
}

static void read_written_run(Draft *draft) {
    if (setting(draft, "run")) {
        draft->run = settings_strings(setting(draft, "run"));
        reasons_add(draft->lesson->reasons, "lesson.json gives the run command");
    } else if (draft->main && node_header(draft->main)->run) {
        read_run_line(draft, node_header(draft->main)->run);
    }
    for (char **word = draft->run; word && *word; word++)
        draft_note_spelling(draft, *word);
}

/* The program that a written run command starts, else the source's stem. */
static char *output_name(const Draft *draft) {
    const char *started = draft->run && g_str_has_prefix(*draft->run, "./") ? *draft->run + 2 : "";
    Node *existing = node_find_file(draft->folder, started);
    if (*started && !strchr(started, '/') &&
        !(existing && (node_is_script(existing) || g_str_has_prefix(node_text(existing), "#!"))))
        return g_strdup(started);
    g_autofree char *stem = g_strdelimit(node_stem(draft->main), "$`\"\\,\n", '_');
    if (*stem == '-')
        *stem = '_';
    const Node *taken = node_find(draft->folder, stem);
    return g_strconcat(stem, taken && taken->folder ? ".out" : "", NULL);
}

static void run_what_was_built(Draft *draft) {
    g_autoptr(GPtrArray) words = commands_words(draft->build);
    g_autoptr(GPtrArray) outputs = option_values(words, "-o", "--output-file");
    if (draft->output)
        g_ptr_array_add(outputs, g_strdup(draft->output));
    if (!outputs->len && (draft->opaque || !draft->build->len)) {
        draft_refuse(draft, "its build does not say which program it makes; "
                            "add a Run line, or \"run\" to lesson.json");
        return;
    }
    const char *output = outputs->len ? outputs->pdata[outputs->len - 1] : "a.out";
    draft->run = g_new0(char *, 2);
    draft->run[0] = g_strconcat(strchr(output, '/') ? "" : "./", output, NULL);
}

void draft_plan(Draft *draft) {
    g_auto(GStrv) flags = shared_flags(draft);
    g_autoptr(GPtrArray) shared = g_ptr_array_new();
    g_ptr_array_add(shared, flags);
    bool written = read_written_build(draft);
    read_written_run(draft);
    extend_include_path(draft, draft->build);
    extend_include_path(draft, shared);
    if (written) {
        follow_written_build(draft);
    } else if (draft->main) {
        draft->output = output_name(draft);
        draft_infer_build(draft);
    }
    if (draft->main)
        draft_note_needs(draft);
    if (!draft->run)
        run_what_was_built(draft);
    add_shared_flags(draft, flags);
    if (draft->lesson->problem)
        return;
    draft_choose_inputs(draft);
    draft->lesson->recipe = draft_recipe(draft);
}
