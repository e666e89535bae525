/* The commands that the author states: in lesson.json, else in the source's opening comment. */
#include "plan/planners.h"

#include "base/each.h"
#include "base/text.h"
#include "plan/commands.h"
#include "plan/paths.h"
#include "plan/renamed.h"

static const json_t *setting(const Plan *plan, const char *key) {
    return json_object_get(plan->lesson->settings->document, key);
}

static const char *build_line(const Plan *plan) {
    return plan->site.main ? node_header(plan->site.main)->build : NULL;
}

void plan_read_build_line(Plan *plan, const Node *file, const char *line) {
    g_autoptr(GError) error = NULL;
    GPtrArray *commands = commands_parse(line, &error);
    if (commands)
        g_ptr_array_extend_and_steal(plan->build, commands);
    else
        lesson_refuse(plan->lesson, "the Build line of %s: %s", file->name, error->message);
    reasons_add(plan->lesson->reasons, "%s has a Build line", file->name);
}

static void read_build(Plan *plan) {
    const json_t *build = setting(plan, "build");
    const char *line = build_line(plan);
    if (build) {
        bool single = json_is_string(json_array_get(build, 0));
        for (size_t i = 0; i < (single ? 1 : json_array_size(build)); i++)
            g_ptr_array_add(plan->build,
                            settings_strings(single ? build : json_array_get(build, i)));
        reasons_add(plan->lesson->reasons, "lesson.json gives the build command");
    } else if (line) {
        plan_read_build_line(plan, plan->site.main, line);
    }
}

/* "./scan [size]" runs with none, and "./scan <file>" can't run as it stands. */
void plan_read_run_line(Plan *plan, const Node *file, const char *line) {
    static GRegex *optional, *required;
    g_autofree char *bare = g_regex_replace_literal(
        text_regex(&optional, "(\\s+\\[[\\w<-][^][]*\\])+$"), line, -1, 0, "", 0, NULL);
    g_autofree char *runnable = g_regex_replace_literal(
        text_regex(&required, "\\s+<\\w[\\w .-]*(?<! )>.*"), bare, -1, 0, "", 0, NULL);
    if (!g_str_equal(bare, runnable))
        plan->lesson->settings->needs =
            g_strdup("needs arguments: its Run line has a placeholder; fill it in");
    g_autoptr(GError) error = NULL;
    plan->run = command_parse(runnable, &error);
    if (!plan->run)
        lesson_refuse(plan->lesson, "the Run line of %s: %s", file->name, error->message);
    reasons_add(plan->lesson->reasons, "%s has a Run line", file->name);
}

static void read_run(Plan *plan) {
    if (setting(plan, "run")) {
        plan->run = settings_strings(setting(plan, "run"));
        reasons_add(plan->lesson->reasons, "lesson.json gives the run command");
    } else if (plan->site.main && node_header(plan->site.main)->run) {
        plan_read_run_line(plan, plan->site.main, node_header(plan->site.main)->run);
    }
    for (char **word = plan->run; word && *word; word++)
        paths_note_mentions(plan, *word);
}

void plan_read_stated_commands(Plan *plan) {
    read_build(plan);
    read_run(plan);
    g_autoptr(GPtrArray) words = commands_words(plan->build);
    plan_extend_include_path(plan, words);
}

bool plan_stated_build(Plan *plan) {
    if (!setting(plan, "build") && !build_line(plan))
        return false;
    if (!setting(plan, "build")) {
        if (plan_stated_make(plan))
            return true;
        plan_replace_absent_source(plan);
    }
    EACH (char *, command, plan->build)
        plan->opaque |= !is_nvcc(command[0]);
    /* A Makefile's -I flags are out of sight, so its headers are searched for. */
    plan->program->searches = plan->opaque;
    g_autoptr(GPtrArray) words = commands_words(plan->build);
    EACH (char, word, words) {
        paths_note_mentions(plan, word);
        Node *file = node_find_file(plan->site.folder, word);
        if (file && node_is_source(file))
            program_add_unit(plan->program, file);
    }
    if (plan->site.main)
        program_add_source(plan->program, plan->site.main);
    return true;
}
