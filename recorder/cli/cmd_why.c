#include "base/each.h"
#include "base/text.h"
#include "cli/reading.h"
#include "drift/drift.h"
#include "flows/lessons.h"
#include "flows/record/why.h"
#include "render/night_report.h"
#include "render/overview_json.h"

/* What made a difference, each once; "unknown" among them where an experiment couldn't tell. */
static GPtrArray *culprits_of(const Inquiry *inquiry) {
    GPtrArray *culprits = g_ptr_array_new();
    EACH (const Experiment, experiment, inquiry->experiments)
        if (experiment->findings->len &&
            !g_ptr_array_find_with_equal_func(culprits, experiment->blames, g_str_equal, NULL))
            g_ptr_array_add(culprits, (void *)experiment->blames);
    return culprits;
}

static void print_text(const char *lesson, const Run *run, const Inquiry *inquiry,
                       const GPtrArray *culprits) {
    say("%s on %s, against run %s\n", lesson, model_label(run->environment.model),
        inquiry->baseline_run);
    EACH (const Cause, cause, inquiry->changes)
        say("  Since then, %s\n", cause->summary);
    EACH (const Experiment, experiment, inquiry->experiments) {
        say("\nBetween %s:\n%s", experiment->compared,
            experiment->findings->len ? "" : "  no difference\n");
        EACH (const Finding, finding, experiment->findings)
            say("  %s: %s\n", kind_names[finding->kind], finding->summary);
    }
    say(culprits->len ? "\n" : "\nNothing differs from the baseline now.\n");
    EACH (const char, culprit, culprits) {
        if (g_str_equal(culprit, "unknown"))
            say("There is a difference whose cause these experiments can't tell.\n");
        else
            say("The %s made the difference%s.\n", culprit,
                g_str_equal(culprit, "machine")
                    ? ": the card, the driver or something else outside the lesson"
                    : "");
    }
}

static void print_json(const char *lesson, const Run *run, const Inquiry *inquiry,
                       const GPtrArray *culprits) {
    json_t *experiments = json_array();
    EACH (const Experiment, experiment, inquiry->experiments)
        json_array_append_new(experiments,
                              json_pack("{ss ss so}", "tests", experiment->blames, "compared",
                                        experiment->compared, "differences",
                                        findings_json(experiment->findings, LEVEL_DRIFT)));
    cli_print_json(json_pack("{ss ss ss so so so}", "lesson", lesson, "model",
                             run->environment.model, "baseline", inquiry->baseline_run, "blames",
                             names_json(culprits), "changes", causes_json(inquiry->changes),
                             "experiments", experiments));
}

/* The one lesson that the operand names; the array is the caller's. */
static GPtrArray *find_lesson(const Call *call, const GPtrArray *cells, GError **error) {
    const char *name = ((const Cell *)cells->pdata[0])->lesson;
    EACH (const Cell, cell, cells)
        if (!g_str_equal(cell->lesson, name)) {
            fail_input(error, "%s names more than one lesson", call->operands[0]);
            return NULL;
        }
    g_autoptr(GPtrArray) lessons = course_lessons(call->course, NULL, error);
    for (guint i = lessons ? lessons->len : 0; i-- > 0;)
        if (!g_str_equal(((const Lesson *)lessons->pdata[i])->name, name))
            g_ptr_array_remove_index(lessons, i);
    if (lessons && !lessons->len)
        fail_input(error, "%s is not in this course; name the course with --course PATH", name);
    return lessons && lessons->len ? g_steal_pointer(&lessons) : NULL;
}

int cmd_why(int argc, char **argv) {
    g_autoptr(GError) error = NULL;
    g_auto(Call) call = {0};
    g_autofree char *course = NULL, *device = NULL, *nvcc = NULL;
    const GOptionEntry options[] = {
        COURSE_OPTION(&course),
        {"device", 0, 0, G_OPTION_ARG_FILENAME, &device,
         "gpu (default), an index, a UUID, host or auto", "DEVICE"},
        {"nvcc", 0, 0, G_OPTION_ARG_FILENAME, &nvcc, "Use this toolkit", "PATH"},
        {0}};
    if (!cli_parse(&call, &(Syntax){"LESSON", 1, 1, true, options}, argc, argv, &error))
        return cli_fail(error);
    Workspace workspace;
    g_autoptr(Machine) machine =
        machine_start(&(MachineOptions){.device = device, .nvcc = nvcc}, &error);
    if (!machine || !reading_open_record(&call, course, STORE_READ, &workspace, &error))
        return cli_fail(error);
    g_autoptr(GPtrArray) cells = workspace_cells(&workspace, call.operands, NULL, &error);
    g_autoptr(GPtrArray) lessons = cells ? find_lesson(&call, cells, &error) : NULL;
    g_autoptr(Run) run = lessons && machine_equip(machine, lessons, &error)
                             ? machine_select(machine, 0, &error)
                             : NULL;
    const Lesson *lesson = run ? lessons->pdata[0] : NULL;
    g_autoptr(Inquiry) inquiry =
        lesson ? why_inquire(machine, run, call.store, lesson, &error) : NULL;
    if (!inquiry)
        return cli_fail(error);
    g_autoptr(GPtrArray) culprits = culprits_of(inquiry);
    (call.json ? print_json : print_text)(lesson->name, run, inquiry, culprits);
    return culprits->len ? EXIT_DRIFT : EXIT_QUIET;
}
