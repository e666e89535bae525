#include "base/git.h"
#include "cli/reading.h"
#include "flows/record/bisect.h"
#include "render/bisect.h"

static bool find_ends(const Course *course, const char *good, const char *bad, char **first,
                      char **last, GError **error) {
    if (!(*first = git_commit(course->root, good, error)) ||
        !(*last = git_commit(course->root, bad, error)))
        return false;
    return (!g_str_equal(*first, *last) &&
            git_succeeds(course->root, GIT("merge-base", "--is-ancestor", *first, *last))) ||
           fail_input(error, "the good commit, %s, must be an ancestor of the bad one, %s", good,
                      bad);
}

int cmd_bisect(int argc, char **argv) {
    g_autoptr(GError) error = NULL;
    g_auto(Call) call = {0};
    g_autofree char *course = NULL, *device = NULL, *nvcc = NULL, *good = NULL, *bad = NULL,
                    *first = NULL, *last = NULL;
    const GOptionEntry options[] = {{"good", 0, 0, G_OPTION_ARG_FILENAME, &good,
                                     "A commit at which the lesson was right", "REV"},
                                    {"bad", 0, 0, G_OPTION_ARG_FILENAME, &bad,
                                     "One at which it is wrong (default: HEAD)", "REV"},
                                    COURSE_OPTION(&course),
                                    DEVICE_OPTION(&device),
                                    NVCC_OPTION(&nvcc),
                                    {0}};
    if (!cli_parse(&call, &(Syntax){"LESSON --good REV [--bad REV]", 1, 1, true, options}, argc,
                   argv, &error) ||
        (!good &&
         !fail_input(&error, "name a commit at which the lesson was right, with --good REV")))
        return cli_fail(error);
    Workspace workspace;
    g_auto(Survey) survey = {0};
    g_autoptr(Machine) machine =
        machine_start(&(MachineOptions){.device = device, .nvcc = nvcc}, &error);
    if (!machine || !reading_open_course(&call, course, &workspace, &error) ||
        !find_ends(call.course, good, bad ? bad : "HEAD", &first, &last, &error) ||
        !checkout_survey(call.checkout, call.course, &survey, &error))
        return cli_fail(error);
    Lesson *lesson = workspace_lesson(&workspace, call.operands, survey.lessons, &error);
    g_autofree char *id = lesson ? store_lesson_id(call.store, lesson->name, &error) : NULL;
    if (!id)
        return cli_fail(error);
    g_autoptr(Device) opened = device_open_for(machine, call.course, lesson, &error);
    BisectRequest request = {call.course, lesson, id, first, last, print_tried};
    g_autoptr(Bisection) found = opened ? bisect(opened, call.store, &request, &error) : NULL;
    if (!found)
        return cli_fail(error);
    if (call.json)
        cli_print_json(bisection_json(lesson->name, opened->run, found));
    else
        print_bisection(lesson->name, opened->run, found);
    return EXIT_QUIET;
}
