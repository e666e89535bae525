#include "cli/reading.h"
#include "flows/lessons.h"
#include "flows/record/why.h"
#include "render/why.h"

int cmd_why(int argc, char **argv) {
    g_autoptr(GError) error = NULL;
    g_auto(Call) call = {0};
    g_autofree char *course = NULL, *device = NULL, *nvcc = NULL;
    const GOptionEntry options[] = {
        COURSE_OPTION(&course), DEVICE_OPTION(&device), NVCC_OPTION(&nvcc), {0}};
    if (!cli_parse(&call, &(Syntax){"LESSON", 1, 1, true, options}, argc, argv, &error))
        return cli_fail(error);
    Workspace workspace;
    g_autoptr(Machine) machine =
        machine_start(&(MachineOptions){.device = device, .nvcc = nvcc}, &error);
    if (!machine || !reading_open_record(&call, course, STORE_READ, &workspace, &error))
        return cli_fail(error);
    g_auto(Survey) survey = {0};
    Lesson *lesson = checkout_survey(call.checkout, call.course, &survey, &error)
                         ? workspace_lesson(&workspace, call.operands, survey.lessons, &error)
                         : NULL;
    if (!lesson)
        return cli_fail(error);
    g_autoptr(Device) opened = device_open_for(machine, call.course, lesson, &error);
    const Run *run = opened ? opened->run : NULL;
    g_autoptr(Inquiry) inquiry = run ? why_inquire(opened, call.store, lesson, &error) : NULL;
    if (!inquiry)
        return cli_fail(error);
    g_autoptr(GPtrArray) culprits = inquiry_culprits(inquiry);
    if (call.json)
        cli_print_json(inquiry_json(lesson->name, run, inquiry, culprits));
    else
        print_inquiry(lesson->name, run, inquiry, culprits);
    return culprits->len ? EXIT_DRIFT : EXIT_QUIET;
}
