#include "app/ledger.h"

#include "app/lock.h"
#include "app/transcripts.h"
#include "base/each.h"
#include "drift/drift.h"

#include <string.h>

enum { MOST_WAITING = 64, MOST_WAIT_US = 500 * 1000 };

struct Ledger {
    Store *store;
    const char *root;
    Announce announce;
    void *context;
    Lock *lock;
    GPtrArray *waiting; /* Result */
    GPtrArray *causes;  /* for each of them, an array of Causes */
    gint64 waiting_since;
    GError *transcript_error; /* the first */
};

/* The note is "RUN\nROOT". What can't be mended now still can be, by importing a bundle. */
static void mend_transcripts(Store *store, const char *lock_path) {
    g_autofree char *note = NULL;
    char *newline = g_file_get_contents(lock_path, &note, NULL, NULL) ? strchr(note, '\n') : NULL;
    if (!newline || !g_file_test(newline + 1, G_FILE_TEST_IS_DIR))
        return;
    *newline = '\0';
    g_autoptr(GPtrArray) lessons = store_run_lessons(store, note, NULL);
    for (guint i = 0; lessons && i < lessons->len; i++) {
        g_autoptr(Result) result = NULL;
        if (store_result(store, note, lessons->pdata[i], &result, NULL) && result)
            transcript_append(newline + 1, result, NULL, NULL);
    }
}

Ledger *ledger_open(Store *store, const char *database, Run *run, const char *root,
                    Announce announce, void *context, GError **error) {
    const Environment *environment = &run->environment;
    g_autofree char *path =
        g_strdup_printf("%s-%08x.lock", database,
                        g_str_hash(environment->card ? environment->card : environment->model));
    g_autoptr(Ledger) ledger = g_new(Ledger, 1);
    *ledger = (Ledger){store,
                       root,
                       announce,
                       context,
                       lock_take(path, database, error),
                       g_ptr_array_new_with_free_func((GDestroyNotify)result_free),
                       g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
                       0,
                       NULL};
    if (!ledger->lock || !store_next_order(store, g_get_real_time(), &run->order, error))
        return NULL;
    mend_transcripts(store, path);
    g_autofree char *note = g_strconcat(run->id, "\n", root, NULL);
    lock_write_note(ledger->lock, note);
    return g_steal_pointer(&ledger);
}

void ledger_free(Ledger *ledger) {
    g_clear_pointer(&ledger->lock, lock_release);
    g_ptr_array_unref(ledger->waiting);
    g_ptr_array_unref(ledger->causes);
    g_clear_error(&ledger->transcript_error);
    g_free(ledger);
}

void ledger_add(Ledger *ledger, Result *result, const Result *baseline) {
    bool differs = baseline && result->verdict != VERDICT_SAME;
    g_ptr_array_add(ledger->causes, differs ? drift_causes(baseline, result) : g_ptr_array_new());
    if (!ledger->waiting->len)
        ledger->waiting_since = g_get_monotonic_time();
    g_ptr_array_add(ledger->waiting, result);
}

static bool is_adopted(const Result *result) {
    return result->verdict == VERDICT_NEW &&
           (result->status == STATUS_PASSED || result->status == STATUS_BUILT);
}

static bool store_batch(Store *store, const GPtrArray *results, GError **error) {
    if (!store_begin(store, error))
        return false;
    EACH (const Result, result, results) {
        const Run *run = result->run;
        Decision adoption = {result->lesson, run->environment.model, run->id,
                             .at = g_get_real_time(), .order = run->order};
        if (!store_add_result(store, result, error) ||
            (is_adopted(result) && !store_add_decision(store, &adoption, error)))
            return false;
    }
    return store_commit(store, error);
}

bool ledger_save(Ledger *ledger, bool now, GError **error) {
    GPtrArray *waiting = ledger->waiting;
    bool due = now || waiting->len >= MOST_WAITING ||
               g_get_monotonic_time() - ledger->waiting_since > MOST_WAIT_US;
    if (!waiting->len || !due)
        return true;
    bool stored = store_batch(ledger->store, waiting, error);
    for (guint i = 0; stored && i < waiting->len; i++) {
        const Result *result = waiting->pdata[i];
        transcript_append(ledger->root, result, NULL,
                          ledger->transcript_error ? NULL : &ledger->transcript_error);
        ledger->announce(result, ledger->causes->pdata[i], ledger->context);
    }
    g_ptr_array_set_size(waiting, 0);
    g_ptr_array_set_size(ledger->causes, 0);
    if (!stored)
        store_rollback(ledger->store);
    return stored;
}

bool ledger_close(Ledger *ledger, GError **error) {
    if (!ledger_save(ledger, true, error))
        return false;
    if (ledger->transcript_error)
        return fail_machine(error,
                            "%s\nThe results are in the database. With --evidence DIR, "
                            "transcripts go elsewhere.",
                            ledger->transcript_error->message);
    lock_write_note(ledger->lock, "");
    return true;
}
