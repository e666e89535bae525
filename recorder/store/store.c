/* Opening a database. */
#include "base/files.h"
#include "base/lock.h"
#include "store/upgrade.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static bool make_folder(const char *folder, GError **error) {
    g_autofree char *ignore = g_build_filename(folder, ".gitignore", NULL);
    bool is_ours = g_str_has_suffix(folder, "/.gpurec") && access(folder, F_OK) != 0;
    return files_make_folder(folder, error) &&
           (!is_ours || files_replace(ignore, "*\n", -1, error));
}

/* The journal goes beside the file, so its folder counts too. */
static bool is_writable(Store *store, const char *file) {
    g_autofree char *folder = g_path_get_dirname(file);
    return access(folder, W_OK) == 0 && !sqlite3_db_readonly(store->db, NULL);
}

/* A kind of decision that is passed over would leave the wrong baseline in force. */
static bool check_decision_kinds(Store *store, GError **error) {
    for (const char *kind = "";;) {
        g_auto(Query) query = db_query(store, "next_decision_kind", "t", kind);
        const char *next = query_row(&query) ? query_text(&query, 0) : NULL;
        if (!next)
            return query_end(&query, error);
        int index = name_index(decision_kind_names, next);
        if (index < 0)
            return db_newer(store, "it holds a kind of decision that this one lacks", error);
        kind = decision_kind_names[index];
    }
}

static bool open_to_write(Store *store, const char *file, GError **error) {
    g_autofree char *folder = g_path_get_dirname(file);
    gint64 format = 0;
    if (!make_folder(folder, error))
        return false;
    /* Say so now rather than at the end of a night. */
    if (access(folder, W_OK) != 0)
        return db_fail(store, SQLITE_READONLY, error);
    if (!db_connect(store, file, SQLITE_OPEN_CREATE, error) || !format_read(store, &format, error))
        return false;
    if (!is_writable(store, file))
        return db_fail(store, SQLITE_READONLY, error);
    return format == CURRENT_FORMAT || upgrade_file(store, file, error);
}

static bool open_to_read(Store *store, const char *file, GError **error) {
    gint64 format = 0;
    bool absent = access(file, F_OK) != 0 && errno == ENOENT;
    if (!absent && (!db_connect(store, file, 0, error) || !format_read(store, &format, error)))
        return false;
    if (format == CURRENT_FORMAT)
        return true;
    return format && is_writable(store, file) ? upgrade_file(store, file, error)
                                              : upgrade_privately(store, file, format, error);
}

Store *store_open(const char *path, StoreMode mode, GError **error) {
    g_autoptr(Store) store = db_new(path, error);
    if (!store)
        return NULL;
    /* With a folder in front, names such as ":memory:" and "file:x" mean nothing to SQLite. */
    g_autofree char *file = g_strconcat(g_path_is_absolute(path) ? "" : "./", path, NULL);
    struct stat entry;
    /* SQLite would take a file of one byte for an empty one, and overwrite it. */
    if (stat(file, &entry) == 0 && (!S_ISREG(entry.st_mode) || entry.st_size == 1)) {
        db_fail(store, SQLITE_NOTADB, error);
        return NULL;
    }
    bool writes = mode == STORE_WRITE;
    if ((writes || access(file, F_OK) == 0) && !lock_check_database(path, error))
        return NULL;
    if (!(writes ? open_to_write : open_to_read)(store, file, error) ||
        !check_decision_kinds(store, error) || !db_make_view(store, error) ||
        !query_run(db_query(store, writes ? "check_keys" : "for_reading", ""), NULL, error))
        return NULL;
    store->read_only = !writes;
    return g_steal_pointer(&store);
}
