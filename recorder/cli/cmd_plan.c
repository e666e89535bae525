#include "cli/cli.h"

#include "base/each.h"
#include "flows/lessons.h"
#include "render/plan.h"

static void entry_free(void *entry) {
    rules_free(((PlanEntry *)entry)->rules);
    g_free(entry);
}

static GPtrArray *entries_of(const GPtrArray *lessons) {
    GPtrArray *entries = g_ptr_array_new_with_free_func(entry_free);
    EACH (const Lesson, lesson, lessons) {
        PlanEntry entry = {
            lesson->name,    lesson->folder, lesson->main_source, lesson->evidence,
            lesson->problem, lesson->recipe, lesson->reasons,     lesson_rules_for(lesson, NULL)};
        g_ptr_array_add(entries, g_memdup2(&entry, sizeof entry));
    }
    return entries;
}

int cmd_plan(int argc, char **argv) {
    g_auto(GStrv) only = NULL;
    const GOptionEntry options[] = {{"only", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &only,
                                     "Only the lessons whose names match", "GLOB"},
                                    {0}};
    const Syntax syntax = {.operands = "[PATH]", .most = 1, .reports = true, .options = options};
    g_auto(Call) call = {0};
    g_autoptr(GError) error = NULL;
    if (!cli_parse(&call, &syntax, argc, argv, &error) ||
        !(call.course = course_open(call.operands[0], &error)))
        return cli_fail(error);
    g_auto(Survey) survey = {0};
    if (!course_survey(call.course, only, &survey, &error))
        return cli_fail(error);

    const GPtrArray *lessons = survey.lessons;
    g_autoptr(GPtrArray) entries = entries_of(lessons);
    if (call.json)
        cli_print_json(plan_json(entries, survey.leftovers, survey.coverage));
    else
        print_plan(entries, survey.leftovers, survey.coverage);
    if (!lessons->len) {
        fail_input(&error, "no lessons found in %s%s", call.course->folder,
                   only ? " that match --only" : "");
        return cli_fail(error);
    }
    EACH (Lesson, lesson, lessons)
        if (lesson->problem)
            return EXIT_LESSON;
    return EXIT_QUIET;
}
