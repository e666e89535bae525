#include "base/each.h"
#include "cli/cli.h"
#include "flows/doctor/doctor.h"
#include "render/doctor.h"

int cmd_doctor(int argc, char **argv) {
    g_auto(Call) call = {0};
    g_autoptr(GError) error = NULL;
    g_autofree char *nvcc = NULL;
    const GOptionEntry options[] = {
        {"nvcc", 0, 0, G_OPTION_ARG_FILENAME, &nvcc, "Check this toolkit", "PATH"}, {0}};
    if (!cli_parse(&call, &(Syntax){"[PATH]", 0, 1, true, options}, argc, argv, &error))
        return cli_fail(error);
    process_catch_interrupts();
    g_autoptr(GPtrArray) checkups =
        doctor_examine(call.operands[0] ? call.operands[0] : ".", call.db, nvcc);
    if (process_interrupt())
        return EXIT_MACHINE;
    ExitCode code = EXIT_QUIET;
    EACH (Checkup, checkup, checkups)
        code = exit_code_worse(code, checkup->code);
    if (call.json)
        cli_print_json(checkups_json(checkups, code));
    else
        print_checkups(checkups, code);
    return code;
}
