#include "model/run.h"

#include <string.h>

const char *const run_kind_names[] = {"gpu", "host", "build-only", NULL};

const char *const decision_kind_names[] = {"adopt", "accept", "retime", "undo", NULL};

Run *run_new(void) {
    Run *run = g_rc_box_new0(Run);
    run->seen = json_object();
    run->environment.properties = json_object();
    run->environment.variables = json_object();
    run->environment.unknown = json_object();
    return run;
}

Run *run_begin(RunKind kind) {
    Run *run = run_new();
    run->kind = kind;
    run->order = run->started = g_get_real_time();
    g_autoptr(GDateTime) start = g_date_time_new_from_unix_utc(run->started / G_USEC_PER_SEC);
    g_autofree char *clock = g_date_time_format(start, "%Y%m%d-%H%M%S");
    run->id = g_strdup_printf("%s-%08x%04x", clock, g_random_int(), g_random_int() & 0xffff);
    return run;
}

Run *run_ref(Run *run) {
    return g_rc_box_acquire(run);
}

static void run_clear(void *data) {
    Run *run = data;
    Environment *environment = &run->environment;
    g_free(run->id);
    g_free(run->night);
    g_free(run->commit);
    g_free(run->origin);
    json_decref(run->seen);
    g_free(environment->model);
    g_free(environment->card);
    g_free(environment->compute_capability);
    g_free(environment->driver);
    g_free(environment->driver_cuda);
    g_free(environment->toolkit);
    g_free(environment->host_compiler);
    g_free(environment->os);
    json_decref(environment->properties);
    json_decref(environment->variables);
    json_decref(environment->unknown);
}

void run_unref(Run *run) {
    g_rc_box_release_full(run, run_clear);
}

int run_compare(const Run *a, const Run *b) {
    return a->order != b->order ? (a->order > b->order) - (a->order < b->order)
                                : strcmp(a->id, b->id);
}

const char *model_label(const char *model) {
    return g_str_equal(model, "host") ? "host (no GPU)" : model;
}

void decision_free(Decision *decision) {
    g_free(decision->lesson);
    g_free(decision->lesson_id);
    g_strfreev(decision->settles);
    g_strfreev(decision->cleared);
    g_free(decision->model);
    g_free(decision->run);
    g_free(decision->by);
    g_free(decision->baseline_run);
    g_free(decision->reason);
    g_strfreev(decision->changes);
    g_free(decision);
}

void retraction_free(Retraction *retraction) {
    g_free(retraction->run);
    g_free(retraction->by);
    g_free(retraction->reason);
    g_free(retraction);
}

int name_index(const char *const *names, const char *name) {
    for (int i = 0; name && names[i]; i++)
        if (g_str_equal(names[i], name))
            return i;
    return -1;
}
