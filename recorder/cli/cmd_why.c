#include "base/each.h"
#include "cli/reading.h"
#include "flows/lessons.h"
#include "flows/record/why.h"
#include "render/why.h"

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
    g_autoptr(Device) opened = lessons && machine_equip(machine, call.course, lessons, &error)
                                   ? device_open(machine, 0, &error)
                                   : NULL;
    const Run *run = opened ? opened->run : NULL;
    const Lesson *lesson = run ? lessons->pdata[0] : NULL;
    g_autoptr(Inquiry) inquiry = lesson ? why_inquire(opened, call.store, lesson, &error) : NULL;
    if (!inquiry)
        return cli_fail(error);
    g_autoptr(GPtrArray) culprits = inquiry_culprits(inquiry);
    if (call.json)
        cli_print_json(inquiry_json(lesson->name, run, inquiry, culprits));
    else
        print_inquiry(lesson->name, run, inquiry, culprits);
    return culprits->len ? EXIT_DRIFT : EXIT_QUIET;
}
