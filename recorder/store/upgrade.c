#include "store/upgrade.h"

#include "base/embedded.h"
#include "base/text.h"
#include "store/format1.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { APPLICATION_ID = 0x67707572 /* "gpur" */ };

bool format_read(Store *store, gint64 *format, GError **error) {
    g_auto(Query) query = db_query(store, "format", "");
    if (!query_row(&query))
        return query_end(&query, error);
    gint64 application = query_int(&query, 0), tables = query_int(&query, 2);
    *format = query_int(&query, 1);
    if (!application && !*format && !tables)
        return true;
    if (application != APPLICATION_ID || *format < 1)
        return db_fail(store, SQLITE_NOTADB, error);
    g_autofree char *which = g_strdup_printf("format %" G_GINT64_FORMAT, *format);
    return *format <= CURRENT_FORMAT || db_newer(store, which, error);
}

static bool apply_migrations(Store *store, gint64 from, GError **error) {
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (g_str_has_prefix(file->path, "db/migrations/") && from-- <= 0 &&
            !db_execute(store, file->text, error))
            return false;
    g_autofree char *mark = db_sql("mark_format");
    g_autofree char *sql = g_strdup_printf(mark, APPLICATION_ID, CURRENT_FORMAT);
    return db_execute(store, sql, error);
}

static Store *open_old(const Store *store, const char *file, int flags, GError **error) {
    g_autoptr(Store) old = db_new(store->path, error);
    if (!old || !db_connect(old, file, flags, error))
        return NULL;
    old->format1 = true;
    return g_steal_pointer(&old);
}

/* Through SQLite, since closing a descriptor of one's own would drop the lock on the file. */
static Store *copy_old(const Store *store, const char *file, const char *to, GError **error) {
    g_autoptr(Store) old = open_old(store, file, 0, error);
    g_autoptr(Store) copy = old ? open_old(store, to, SQLITE_OPEN_CREATE, error) : NULL;
    if (!copy)
        return NULL;
    struct stat entry;
    if (stat(file, &entry) == 0)
        chmod(to, entry.st_mode & 0777);
    return db_copy(old, copy, error) ? g_steal_pointer(&copy) : NULL;
}

/* An earlier copy may be of another database that had this name, so none is replaced. */
static char *free_name_for_copy(const char *file) {
    char *name = g_strconcat(file, ".format-1", NULL);
    for (int number = 2; access(name, F_OK) == 0; number++) {
        g_free(name);
        name = g_strdup_printf("%s.format-1.%d", file, number);
    }
    return name;
}

static bool upgrade_format1(Store *store, const char *file, GError **error) {
    g_autofree char *draft = g_strconcat(file, ".upgrading", NULL);
    g_autofree char *journal = g_strconcat(draft, "-journal", NULL);
    g_autofree char *kept = free_name_for_copy(file);
    say_aside("Upgrading %s to format %d. The old file is kept as %s.\n", store->path,
              CURRENT_FORMAT, kept);
    unlink(journal);
    unlink(draft);
    g_autoptr(Store) old = copy_old(store, file, draft, error);
    bool done = old && apply_migrations(store, 1, error) && format1_copy(old, store, error) &&
                (rename(draft, kept) == 0 ||
                 fail_machine(error, "cannot keep a copy as %s: %s", kept, g_strerror(errno)));
    if (!done)
        unlink(draft);
    return done;
}

bool upgrade_file(Store *store, const char *file, GError **error) {
    gint64 format = 0;
    /* Read again under the lock: another process may have got there first. */
    if (!store_begin(store, error) || !format_read(store, &format, error))
        return false;
    bool done = format == CURRENT_FORMAT || (format == 1 ? upgrade_format1(store, file, error)
                                                         : apply_migrations(store, format, error));
    return done && store_commit(store, error);
}

bool upgrade_privately(Store *store, const char *file, gint64 format, GError **error) {
    g_autoptr(Store) old = format ? open_old(store, file, 0, error) : NULL;
    if ((format && !old) || !db_connect(store, "", SQLITE_OPEN_CREATE, error))
        return false;
    bool repacks = format == 1;
    if (old && !(repacks ? store_begin_reading(old, error) : db_copy(old, store, error)))
        return false;
    return store_begin(store, error) && apply_migrations(store, repacks ? 0 : format, error) &&
           (!repacks || format1_copy(old, store, error)) && store_commit(store, error);
}
