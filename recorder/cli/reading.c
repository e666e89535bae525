#include "cli/reading.h"

#include <errno.h>

bool reading_open_course(Call *call, const char *path, Workspace *workspace, GError **error) {
    if (!cli_open(call, path, STORE_READ, error))
        return false;
    *workspace =
        (Workspace){call->store, call->course, true, program_invocation_name, path, call->db};
    return true;
}

bool reading_open_record(Call *call, const char *path, StoreMode mode, Workspace *workspace,
                         GError **error) {
    if (!reading_open_course(call, path, workspace, error))
        return false;
    workspace->has_course = path || !call->db;
    g_autoptr(GPtrArray) runs = store_recent_runs(call->store, NULL, 1, error);
    if (!runs)
        return false;
    if (!runs->len)
        return fail_input(error,
                          "nothing has been recorded in %s; use `gpurec run` first, or name the "
                          "record with --course or --db",
                          cli_database(call));
    if (mode == STORE_WRITE) {
        store_close(call->store);
        workspace->store = call->store = store_open(cli_database(call), mode, error);
    }
    return workspace->store;
}
