#include "render/doctor.h"

#include "base/each.h"
#include "base/text.h"

static const char *const health_names[] = {"ok", "warning", "fault", "unchecked", NULL};

json_t *checkups_json(const GPtrArray *checkups, ExitCode code) {
    json_t *checks = json_array();
    EACH (Checkup, checkup, checkups)
        json_array_append_new(checks, json_pack("{ss ss ss ss?}", "part", checkup->part, "state",
                                                health_names[checkup->health], "detail",
                                                checkup->detail, "remedy", checkup->remedy));
    return json_pack("{sb so}", "ready", code == EXIT_QUIET, "checks", checks);
}

void print_checkups(const GPtrArray *checkups, ExitCode code) {
    EACH (Checkup, checkup, checkups) {
        say("%-9s %-9s %s\n", checkup->part, health_names[checkup->health], checkup->detail);
        if (checkup->remedy)
            say("%-9s %-9s %s\n", "", "remedy", checkup->remedy);
    }
    say("\n%s to record on a GPU.\n", code == EXIT_QUIET ? "Ready" : "Not ready");
}
