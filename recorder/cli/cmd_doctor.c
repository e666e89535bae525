#include "base/each.h"
#include "base/text.h"
#include "cli/cli.h"
#include "flows/doctor/doctor.h"

static json_t *checkups_json(const GPtrArray *checkups, ExitCode code) {
    json_t *checks = json_array();
    EACH (Checkup, checkup, checkups)
        json_array_append_new(checks, json_pack("{ss ss ss ss?}", "part", checkup->part, "state",
                                                health_names[checkup->health], "detail",
                                                checkup->detail, "remedy", checkup->remedy));
    return json_pack("{sb so}", "ready", code == EXIT_QUIET, "checks", checks);
}

static void print_checkups(const GPtrArray *checkups, ExitCode code) {
    EACH (Checkup, checkup, checkups) {
        say("%-9s %-9s %s\n", checkup->part, health_names[checkup->health], checkup->detail);
        if (checkup->remedy)
            say("%-9s %-9s %s\n", "", "remedy", checkup->remedy);
    }
    say("\n%s to record on a GPU.\n", code == EXIT_QUIET ? "Ready" : "Not ready");
}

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
