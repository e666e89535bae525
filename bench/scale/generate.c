/* Usage: generate SEED.db OUT.db NIGHTS MODELS
 *
 * Fills OUT.db through the real store, with nights that end yesterday. SEED.db holds two real
 * nights of one model; each synthetic result is one of those with new times. */
#include "base/each.h"
#include "store/store.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NIGHTS_PER_DRIVER = 180, NIGHTS_PER_ACCEPTANCE = 200, NIGHTS_PER_TRANSACTION = 20 };

typedef struct {
    Result *full;        /* with the repeats that a baseline needs */
    Result *quiet;       /* as on an unchanged night */
    GStrv baseline_runs; /* by model */
    double *usual_times; /* of `quiet` */
} Lesson;

static GRand *dice;
static GError *error;

static void require(bool succeeded) {
    if (succeeded)
        return;
    fprintf(stderr, "generate: %s\n", error ? error->message : "the seed lacks a night");
    exit(1);
}

static void replace(char **slot, char *text) {
    g_free(*slot);
    *slot = text;
}

static gint64 roll(gint64 from, gint64 to) {
    return from + g_rand_int_range(dice, 0, (gint32)(to - from + 1));
}

/* The three digits before each " ms". */
static void vary_output(GBytes *output) {
    char *text = (char *)g_bytes_get_data(output, NULL);
    while ((text = strstr(text, " ms"))) {
        for (int digit = -3; digit < 0; digit++)
            text[digit] = (char)roll('0', '9');
        text++;
    }
}

static void vary_sample(Sample *sample) {
    vary_output(sample->outcome.output);
    sample->outcome.wall_ns = roll(300000000, 400000000);
    sample->before.celsius = (int)roll(30, 45);
    sample->after.celsius = (int)roll(35, 60);
}

static void vary_quiet_result(const Lesson *lesson) {
    const Result *result = lesson->quiet;
    EACH (Sample, sample, result->samples)
        vary_sample(sample);
    const GPtrArray *kernels = result_trace(result)->kernels;
    guint next_kernel = 0;
    for (guint i = 0; i < result->timings->len; i++) {
        Timing *timing = result->timings->pdata[i];
        gint64 usual = (gint64)lesson->usual_times[i];
        if (timing->printed) {
            gint64 microseconds = usual / 1000000 * 1000 + roll(0, 999);
            timing->value = (double)microseconds / 1000 * 1e6;
        } else {
            Kernel *kernel = kernels->pdata[next_kernel++];
            kernel->median_ns = roll(usual - usual / 200, usual + usual / 200);
            timing->value = (double)kernel->median_ns;
        }
    }
}

static Run *make_run(const Run *seed, int model, int nights_ago) {
    Run *run = run_new();
    const Environment *real = &seed->environment;
    run->started = run->order = seed->started - nights_ago * G_TIME_SPAN_DAY + model;
    g_autoptr(GDateTime) start = g_date_time_new_from_unix_utc(run->started / G_USEC_PER_SEC);
    g_autofree char *stamp = g_date_time_format(start, "%Y%m%d-%H%M%S");
    run->id = g_strdup_printf("%s-%04x%08x", stamp, model, g_rand_int(dice));
    run->night = g_date_time_format(start, "%F");
    run->commit = g_compute_checksum_for_string(G_CHECKSUM_SHA1, run->night, -1);
    Environment *environment = &run->environment;
    environment->model =
        model ? g_strdup_printf("%s-%d", real->model, model) : g_strdup(real->model);
    environment->driver = nights_ago < NIGHTS_PER_DRIVER
                              ? g_strdup(real->driver)
                              : g_strdup_printf("%d.1", 570 - nights_ago / NIGHTS_PER_DRIVER);
    environment->card = g_strdup(real->card);
    run->origin = origin_for("the benchmark", environment);
    environment->compute_capability = g_strdup(real->compute_capability);
    environment->driver_cuda = g_strdup(real->driver_cuda);
    environment->os = g_strdup(real->os);
    json_object_update(environment->properties, real->properties);
    return run;
}

static void add_result(Store *store, Lesson *lesson, Run *run, int model, bool accept) {
    char **baseline_run = &lesson->baseline_runs[model];
    bool decides = accept || !*baseline_run;
    Result *result = decides ? lesson->full : lesson->quiet;
    run_unref(result->run);
    result->run = run_ref(run);
    replace(&result->transcript,
            g_strdup_printf("%s/evidence/run-%s.txt", result->lesson, run->night));
    replace(&result->baseline_run, g_strdup(*baseline_run));
    if (decides)
        result->verdict = *baseline_run ? VERDICT_DRIFT : VERDICT_NEW;
    else
        vary_quiet_result(lesson);
    require(store_add_result(store, result, &error));
    if (!decides)
        return;
    Decision decision = {.kind = *baseline_run ? DECISION_ACCEPT : DECISION_ADOPT,
                         .lesson = result->lesson,
                         .lesson_id = result->lesson_id,
                         .model = run->environment.model,
                         .run = run->id,
                         .at = run->started,
                         .order = run->order};
    char *none = NULL;
    if (decision.kind == DECISION_ACCEPT) {
        decision.settles = &none;
        decision.by = "the benchmark";
        decision.reason = "a synthetic acceptance";
    }
    require(store_add_decision(store, &decision, &error));
    replace(baseline_run, g_strdup(run->id));
}

static Lesson read_lesson(Store *seed, const Cell *cell, int models) {
    Lesson lesson = {.baseline_runs = g_new0(char *, models)};
    require(cell->baseline_run &&
            (lesson.full = store_get_result(seed, cell->baseline_run, cell->lesson_id, &error)) &&
            (lesson.quiet = store_get_result(seed, cell->latest_run, cell->lesson_id, &error)) &&
            store_load_sources(seed, lesson.full->recipe, &error));
    require(lesson.quiet->verdict == VERDICT_SAME && result_trace(lesson.quiet));
    lesson.usual_times = g_new(double, lesson.quiet->timings->len);
    for (guint i = 0; i < lesson.quiet->timings->len; i++)
        lesson.usual_times[i] = ((Timing *)lesson.quiet->timings->pdata[i])->value;
    return lesson;
}

int main(int argc, char **argv) {
    if (argc != 5) {
        fputs("usage: generate SEED.db OUT.db NIGHTS MODELS\n", stderr);
        return 2;
    }
    int nights = (int)strtol(argv[3], NULL, 10), models = (int)strtol(argv[4], NULL, 10);
    dice = g_rand_new_with_seed(1);
    g_autoptr(Store) seed = store_open(argv[1], STORE_READ, &error);
    g_autoptr(GPtrArray) cells = seed ? store_cells(seed, NULL, &error) : NULL;
    require(cells && cells->len);
    g_autoptr(GArray) lessons = g_array_new(FALSE, FALSE, sizeof(Lesson));
    EACH (const Cell, cell, cells)
        g_array_append_vals(lessons, (Lesson[]){read_lesson(seed, cell, models)}, 1);
    g_autoptr(Run) real = run_ref(g_array_index(lessons, Lesson, 0).full->run);

    g_autoptr(Store) store = store_open(argv[2], STORE_WRITE, &error);
    require(store && store_begin(store, &error));
    for (int nights_ago = nights; nights_ago > 0; nights_ago--) {
        for (int model = 0; model < models; model++) {
            g_autoptr(Run) run = make_run(real, model, nights_ago);
            for (guint i = 0; i < lessons->len; i++)
                add_result(store, &g_array_index(lessons, Lesson, i), run, model,
                           (nights_ago + 2 * i) % NIGHTS_PER_ACCEPTANCE == 0);
        }
        if (nights_ago % NIGHTS_PER_TRANSACTION == 0)
            require(store_commit(store, &error) && store_begin(store, &error));
    }
    require(store_commit(store, &error));
    return 0;
}
