#include "cli/reading.h"

#include "flows/review/accept.h"

#include <errno.h>

static Workspace workspace_of(const Call *call, const char *path, bool has_course) {
    return (Workspace){call->store, call->course, has_course,     program_invocation_name,
                       path,        call->db,     call->checkout, false};
}

bool reading_open_course(Call *call, const char *path, Workspace *workspace, GError **error) {
    if (!cli_open(call, path, STORE_READ, error))
        return false;
    *workspace = workspace_of(call, path, true);
    return true;
}

bool reading_open_record(Call *call, const char *path, StoreMode mode, Workspace *workspace,
                         GError **error) {
    g_autoptr(GPtrArray) runs = cli_open_record(call, path, STORE_READ, error)
                                    ? store_recent_runs(call->store, NULL, 1, error)
                                    : NULL;
    if (!runs)
        return false;
    if (!runs->len)
        return fail_input(error,
                          "nothing has been recorded in %s; use `gpurec run` first, or name the "
                          "record with --course or --db",
                          cli_database(call));
    if (mode == STORE_WRITE) {
        g_clear_pointer(&call->checkout, checkout_free);
        g_clear_pointer(&call->store, store_close);
        g_clear_pointer(&call->course, course_free);
        if (!cli_open_record(call, path, mode, error))
            return false;
    }
    *workspace = workspace_of(call, path, path || !call->db);
    return true;
}

bool reading_check_signature(const char *reason, const char *by, GError **error) {
    if (accept_is_blank(reason))
        return fail_input(error, "say why with --reason TEXT; it is logged with the decision");
    return !by || !accept_is_blank(by) || fail_input(error, "--by needs a name");
}
