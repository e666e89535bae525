#include "flows/record/saver.h"

#include "base/each.h"
#include "base/lock.h"
#include "drift/drift.h"
#include "flows/transcripts.h"

#include <string.h>

enum { MOST_WAITING = 64, MOST_WAIT_US = 500 * 1000 };

struct Saver {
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
        g_autoptr(Result) result = store_get_result(store, note, lessons->pdata[i], NULL);
        if (result && store_load_outputs(store, result, NULL))
            transcript_append(newline + 1, result, NULL, NULL);
    }
}

Saver *saver_open(Store *store, const char *database, Run *run, const GPtrArray *planned,
                  const char *root, Announce announce, void *context, GError **error) {
    const Environment *environment = &run->environment;
    g_autofree char *path =
        g_strdup_printf("%s-%08x.lock", database,
                        g_str_hash(environment->card ? environment->card : environment->model));
    g_autoptr(Saver) saver = g_new(Saver, 1);
    *saver = (Saver){store,
                     root,
                     announce,
                     context,
                     root ? lock_take(path, database, error) : NULL,
                     g_ptr_array_new_with_free_func((GDestroyNotify)result_free),
                     g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
                     0,
                     NULL};
    if ((root && !saver->lock) || !store_begin(store, error) ||
        !store_start_run(store, run, planned, error) || !store_commit(store, error))
        return NULL;
    if (!root)
        return g_steal_pointer(&saver);
    mend_transcripts(store, path);
    g_autofree char *note = g_strconcat(run->id, "\n", root, NULL);
    lock_write_note(saver->lock, note);
    return g_steal_pointer(&saver);
}

void saver_free(Saver *saver) {
    g_clear_pointer(&saver->lock, lock_release);
    g_ptr_array_unref(saver->waiting);
    g_ptr_array_unref(saver->causes);
    g_clear_error(&saver->transcript_error);
    g_free(saver);
}

void saver_add(Saver *saver, Result *result, const Result *baseline) {
    bool differs = baseline && result->verdict != VERDICT_SAME;
    g_ptr_array_add(saver->causes, differs ? drift_causes(baseline, result) : g_ptr_array_new());
    if (!saver->waiting->len)
        saver->waiting_since = g_get_monotonic_time();
    g_ptr_array_add(saver->waiting, result);
}

static bool is_adopted(const Result *result) {
    return result->verdict == VERDICT_NEW &&
           (result->status == STATUS_PASSED || result->status == STATUS_BUILT);
}

static bool store_batch(Store *store, const GPtrArray *results, GError **error) {
    if (!store_begin(store, error))
        return false;
    EACH (Result, result, results) {
        const Run *run = result->run;
        Decision adoption = {.kind = DECISION_ADOPT,
                             .lesson = result->lesson,
                             .lesson_id = result->lesson_id,
                             .model = run->environment.model,
                             .run = run->id,
                             .at = g_get_real_time(),
                             .order = run->order};
        Decision retiming = adoption;
        retiming.kind = DECISION_RETIME;
        retiming.baseline_run = result->baseline_run;
        retiming.speed_up = result->speed_up;
        if (!store_add_result(store, result, error) ||
            (is_adopted(result) && !store_add_decision(store, &adoption, error)) ||
            (result->speed_up > 0 && !store_add_decision(store, &retiming, error)))
            return false;
    }
    return store_commit(store, error);
}

bool saver_save(Saver *saver, bool now, GError **error) {
    GPtrArray *waiting = saver->waiting;
    bool due = now || waiting->len >= MOST_WAITING ||
               g_get_monotonic_time() - saver->waiting_since > MOST_WAIT_US;
    if (!waiting->len || !due)
        return true;
    bool stored = store_batch(saver->store, waiting, error);
    for (guint i = 0; stored && i < waiting->len; i++) {
        const Result *result = waiting->pdata[i];
        transcript_append(saver->root, result, NULL,
                          saver->transcript_error ? NULL : &saver->transcript_error);
        saver->announce(result, saver->causes->pdata[i], saver->context);
    }
    g_ptr_array_set_size(waiting, 0);
    g_ptr_array_set_size(saver->causes, 0);
    if (!stored)
        store_rollback(saver->store);
    return stored;
}

bool saver_close(Saver *saver, GError **error) {
    if (!saver_save(saver, true, error))
        return false;
    if (saver->transcript_error)
        return fail_machine(error,
                            "%s\nThe results are in the database. With --evidence DIR, "
                            "transcripts go elsewhere.",
                            saver->transcript_error->message);
    if (saver->lock)
        lock_write_note(saver->lock, "");
    return true;
}
