#include "base/each.h"
#include "cli/cli.h"
#include "flows/housekeeping/resolve.h"
#include "render/housekeeping.h"

int cmd_resolve(int argc, char **argv) {
    g_auto(Call) call = {0};
    g_autoptr(GError) error = NULL;
    if (!cli_parse(&call, &(Syntax){"[PATH]", 0, 1, true, NULL}, argc, argv, &error) ||
        !(call.course = course_open(call.operands[0], &error)))
        return cli_fail(error);
    g_autoptr(GPtrArray) conflicts = resolve_conflicts(call.course, &error);
    if (!conflicts)
        return cli_fail(error);
    if (call.json)
        cli_print_json(conflicts_json(conflicts));
    else
        print_conflicts(conflicts);
    EACH (const Conflict, conflict, conflicts)
        if (!conflict->settled)
            return EXIT_DRIFT;
    return EXIT_QUIET;
}
