#include "render/plan.h"

#include "base/each.h"
#include "base/text.h"

static json_t *strings_json(char *const *strings) {
    json_t *list = json_array();
    for (; *strings; strings++)
        json_array_append_new(list, json_string(*strings));
    return list;
}

static gint64 recipe_bytes(const Recipe *recipe) {
    gint64 bytes = 0;
    EACH (SourceFile, file, recipe->files)
        bytes += (gint64)g_bytes_get_size(file->content);
    return bytes;
}

static json_t *recipe_json(const Recipe *recipe) {
    json_t *build = json_array(), *files = json_array();
    EACH (char *, command, recipe->build)
        json_array_append_new(build, strings_json(command));
    EACH (SourceFile, file, recipe->files)
        json_array_append_new(files, json_string(file->path));
    return json_pack("{ss ss sb so so so* ss* ss* so sI}", "identity", recipe->identity, "folder",
                     recipe->folder, "cuda", recipe->cuda, "build", build, "run",
                     strings_json(recipe->run), "env",
                     recipe->env ? strings_json(recipe->env) : NULL, "input_text",
                     recipe->input_text, "input_file", recipe->input_file, "files", files, "bytes",
                     (json_int_t)recipe_bytes(recipe));
}

static char *capability_text(const Rules *rules) {
    int least = rules->min_compute;
    return least ? g_strdup_printf("%d.%d", least / 10, least % 10) : NULL;
}

static json_t *lesson_json(const PlanEntry *lesson) {
    const Rules *rules = lesson->rules;
    g_autofree char *capability = capability_text(rules);
    json_t *reasons = json_array();
    EACH (char, reason, lesson->reasons)
        json_array_append_new(reasons, json_string(reason));
    return json_pack("{ss ss ss? ss so? ss? ss? ss? so}", "name", lesson->name, "folder",
                     lesson->folder, "source", lesson->main_source, "evidence", lesson->evidence,
                     "recipe", lesson->recipe ? recipe_json(lesson->recipe) : NULL, "problem",
                     lesson->problem, "skip", rules->skip, "min_compute", capability, "reasons",
                     reasons);
}

json_t *coverage_json(Coverage coverage) {
    return json_pack("{si si si}", "folders", coverage.folders, "covered", coverage.covered,
                     "only_compiled", coverage.only_compiled);
}

char *coverage_text(Coverage coverage) {
    GString *text = g_string_new(NULL);
    /* Rounded down, so that 100% means all. */
    g_string_printf(text, "Lessons cover %u of %u folder%s with code (%u%%)", coverage.covered,
                    coverage.folders, text_plural(coverage.folders),
                    100 * coverage.covered / MAX(coverage.folders, 1));
    if (coverage.only_compiled)
        g_string_append_printf(text, "; in %u of them, code is only compiled",
                               coverage.only_compiled);
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}

json_t *plan_json(const GPtrArray *lessons, const GPtrArray *leftovers, Coverage coverage) {
    json_t *planned = json_array(), *left_out = json_array();
    EACH (PlanEntry, lesson, lessons)
        json_array_append_new(planned, lesson_json(lesson));
    EACH (Leftover, leftover, leftovers)
        json_array_append_new(
            left_out, json_pack("{ss ss}", "path", leftover->path, "reason", leftover->reason));
    return json_pack("{so so so}", "lessons", planned, "left_out", left_out, "coverage",
                     coverage_json(coverage));
}

static void print_field(const char *label, const char *value) {
    if (value && *value)
        say("  %-8s %s\n", label, value);
}

static void print_lesson(const PlanEntry *lesson) {
    const Recipe *recipe = lesson->recipe;
    say("%s\n", lesson->name);
    print_field("problem", lesson->problem);
    if (recipe) {
        g_autofree char *build = commands_text(recipe->build);
        g_autofree char *run = recipe_run_text(recipe);
        g_autofree char *size = g_format_size((guint64)recipe_bytes(recipe));
        print_field("build", build);
        print_field("run", run);
        say("  %-8s %u, %s, identity %.12s\n", "files", recipe->files->len, size, recipe->identity);
    }
    const Rules *rules = lesson->rules;
    print_field("skipped", rules->skip);
    EACH (char, reason, lesson->reasons)
        print_field("why", reason);
    say("\n");
}

void print_plan(const GPtrArray *lessons, const GPtrArray *leftovers, Coverage coverage) {
    EACH (PlanEntry, lesson, lessons)
        print_lesson(lesson);
    if (leftovers->len)
        say("Left out\n");
    EACH (Leftover, leftover, leftovers)
        say("  %s: %s\n", leftover->path, leftover->reason);
    say("%s%u lesson%s, %u left out\n", leftovers->len ? "\n" : "", lessons->len,
        text_plural(lessons->len), leftovers->len);
    g_autofree char *covered = coverage_text(coverage);
    say("%s\n", covered);
}
