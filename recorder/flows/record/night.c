#include "flows/record/night.h"

#include "base/each.h"
#include "flows/checkout/checkout.h"
#include "flows/record/peers.h"
#include "flows/record/trial.h"
#include "flows/standing.h"
#include "render/progress.h"

enum { LONG_LESSON_NS = 1000 * 1000 * 1000, LONGEST_NAP_US = 50 * 1000, MOST_SHARING = 128 };

typedef struct {
    const Night *night;
    Device *device;
    Saver *saver;
    GPtrArray *lessons;    /* Lesson: those that are run */
    GPtrArray *planned;    /* PlannedLesson, one for each of them */
    GPtrArray *cells;      /* Cell: of every model, as the night began */
    GPtrArray *waiting;    /* Trial: for a new second, in which to start its next round */
    GPtrArray *sharing;    /* Trial: for its turn to run side by side with the others */
    GPtrArray *inspecting; /* Trial: likewise for its sanitizer pass, which would slow the rest */
    guint done;
} Scheduler;

char *course_commit(const Course *course) {
    g_autofree char *commit =
        process_ask((const char *[]){"git", "rev-parse", "HEAD", NULL}, course->root);
    if (!commit || strspn(commit, "0123456789abcdef") != strlen(commit))
        return NULL;
    g_autofree char *changes =
        process_ask((const char *[]){"git", "--no-optional-locks", "status", "--porcelain",
                                     "--untracked-files=no", "--", ".", ":!*evidence/*", NULL},
                    course->root);
    return g_strconcat(commit, changes && *changes ? "+changes" : "", NULL);
}

/* Why the lesson is not to be built on this device, or NULL. The caller frees it. */
static char *reason_to_skip(const Rules *rules, const Device *device) {
    const Targeting *targeting = &device->builder.targeting;
    if (rules->skip)
        return g_strdup(rules->skip);
    if ((targeting->has_card || targeting->forced) && rules->min_compute > targeting->target)
        return g_strdup_printf("it needs compute capability %d.%d, and this is %d.%d",
                               rules->min_compute / 10, rules->min_compute % 10,
                               targeting->target / 10, targeting->target % 10);
    return NULL;
}

static bool may_take_long(const Trial *trial) {
    const Sample *known =
        trial->precedents.baseline ? result_shown_sample(trial->precedents.baseline) : NULL;
    return trial->product.key && (!known || known->outcome.wall_ns > LONG_LESSON_NS);
}

static bool compare_with_peers(Scheduler *scheduler, Trial *trial, GError **error) {
    const Night *night = scheduler->night;
    if (night->transcript_root || trial->precedents.baseline ||
        scheduler->device->run->kind == RUN_BUILD)
        return true;
    EACH (const Lesson, lesson, scheduler->lessons)
        if (g_str_equal(lesson->name, trial->result->lesson))
            return peers_compare(scheduler->device, night->store, scheduler->cells, lesson, trial,
                                 error);
    return true;
}

/* Steps the trial until it is finished or must wait. Takes it. */
static bool advance(Scheduler *scheduler, Trial *taken, GError **error) {
    g_autoptr(Trial) trial = taken;
    bool has_shared = trial->shared.kinds;
    while (!trial->finished && !trial_wait(trial) && (has_shared || !trial->shared.kinds)) {
        has_shared = false;
        progress_show("[%u/%u] %s%s", scheduler->done, scheduler->lessons->len,
                      trial->result->lesson, trial->rounds ? ", again" : "");
        if (!saver_save(scheduler->saver,
                        may_take_long(trial) && scheduler->device->machine->kind != RUN_BUILD &&
                            !trial->rounds,
                        error) ||
            !trial_step(trial, scheduler->device, error))
            return false;
    }
    if (!trial->finished) {
        GPtrArray *queue = !trial->shared.kinds        ? scheduler->waiting
                           : trial->shared.inspections ? scheduler->inspecting
                                                       : scheduler->sharing;
        g_ptr_array_add(queue, g_steal_pointer(&trial));
        return true;
    }
    scheduler->done++;
    if (!compare_with_peers(scheduler, trial, error))
        return false;
    drift_mark_old_findings(trial->result, trial->precedents.previous);
    saver_add(scheduler->saver, g_steal_pointer(&trial->result), trial->precedents.baseline);
    return saver_save(scheduler->saver, false, error);
}

/* Gives each waiting trial whose time has come a turn; with `to_the_end`, until none is left. */
static bool resume(Scheduler *scheduler, bool to_the_end, GError **error) {
    do {
        gint64 nap = LONGEST_NAP_US;
        for (guint turns = scheduler->waiting->len; turns > 0; turns--)
            if (!advance(scheduler, g_ptr_array_steal_index(scheduler->waiting, 0), error))
                return false;
        EACH (const Trial, trial, scheduler->waiting)
            nap = MIN(nap, trial_wait(trial));
        if (to_the_end && scheduler->waiting->len)
            g_usleep((gulong)nap);
    } while (to_the_end && scheduler->waiting->len);
    return true;
}

/* A lesson that has no company is better off alone. */
static bool share_device(Scheduler *scheduler, GPtrArray *sharing, GError **error) {
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    EACH (Trial, trial, sharing)
        g_ptr_array_add(runs, &trial->shared);
    if (runs->len > 1) {
        progress_show("[%u/%u] %u lessons side by side%s", scheduler->done, scheduler->lessons->len,
                      runs->len,
                      sharing == scheduler->inspecting ? ", under compute-sanitizer" : "");
        if (!saver_save(scheduler->saver, true, error) ||
            !side_by_side_run(scheduler->device, runs, error))
            return false;
    }
    while (sharing->len)
        if (!advance(scheduler, g_ptr_array_steal_index(sharing, 0), error))
            return false;
    return true;
}

static bool empty_queues(Scheduler *scheduler, GError **error) {
    while (scheduler->sharing->len || scheduler->waiting->len || scheduler->inspecting->len)
        if (!share_device(scheduler, scheduler->sharing, error) ||
            !resume(scheduler, true, error) ||
            !share_device(scheduler, scheduler->inspecting, error))
            return false;
    return true;
}

static bool try_lesson(Scheduler *scheduler, guint index, Product *product, GError **error) {
    const Lesson *lesson = scheduler->lessons->pdata[index];
    const char *model = scheduler->device->run->environment.model;
    g_autoptr(Trial) trial = trial_new(scheduler->device->run, lesson->name,
                                       lesson->recipe ? lesson_recipe_for(lesson, model) : NULL,
                                       lesson_rules_for(lesson, model), product);
    result_set_lesson_id(trial->result,
                         ((PlannedLesson *)scheduler->planned->pdata[index])->lesson_id);
    if (scheduler->night->transcript_root)
        trial->result->transcript =
            g_strdup_printf("%s/run-%s.txt", lesson->evidence, scheduler->device->run->night);
    if (!lesson_sets_timeout(lesson, model))
        trial->result->rules->timeout_seconds = scheduler->night->timeout_seconds;
    trial->precedents.checkout = scheduler->night->checkout;
    if (!trial_load_precedent(trial, scheduler->device, scheduler->night->store, error))
        return false;
    trial->may_share = trial->may_share_pass = side_by_side_width(scheduler->device) > 1;
    char *skip = reason_to_skip(trial->result->rules, scheduler->device);
    if (skip)
        trial_end(trial, STATUS_SKIPPED, skip);
    else if (!lesson->recipe)
        trial_end(trial, STATUS_BUILD_FAILED, g_strdup(lesson->problem));
    else if (trial->product.status == STATUS_BUILT && *lesson->recipe->run)
        sanitizing_plan(&trial->sanitizing, scheduler->device, lesson, trial->result,
                        &trial->precedents);
    return advance(scheduler, g_steal_pointer(&trial), error) && resume(scheduler, false, error) &&
           (scheduler->sharing->len + scheduler->inspecting->len < MOST_SHARING ||
            empty_queues(scheduler, error));
}

static void show_builds(guint done, guint count) {
    progress_show("[%u/%u] building", done, count);
}

/* Everything is built before anything runs, so that no compiler competes with a timed lesson. */
static bool try_lessons(Scheduler *scheduler, GError **error) {
    const GPtrArray *lessons = scheduler->lessons;
    g_autofree Recipe **recipes = g_new0(Recipe *, lessons->len + 1);
    g_autofree Product *products = g_new0(Product, lessons->len + 1);
    for (guint i = 0; i < lessons->len; i++) {
        const Lesson *lesson = lessons->pdata[i];
        g_autoptr(Rules) rules =
            lesson_rules_for(lesson, scheduler->device->run->environment.model);
        g_autofree char *skip = reason_to_skip(rules, scheduler->device);
        if (lesson->recipe && !skip)
            recipes[i] = lesson_recipe_for(lesson, scheduler->device->run->environment.model);
    }
    bool going = builder_build_all(&scheduler->device->builder, recipes, products, lessons->len,
                                   show_builds, error);
    for (guint i = 0; i < lessons->len; i++) {
        going = going && try_lesson(scheduler, i, &products[i], error);
        g_clear_pointer(&recipes[i], recipe_free);
        product_clear(&products[i]);
    }
    return going && empty_queues(scheduler, error);
}

bool cell_is_expected(Store *store, const Cell *cell, bool *expected, GError **error) {
    const char *runs[] = {cell->baseline_run, cell->latest_run};
    *expected = false;
    for (size_t i = 0; cell->baseline_run && i < G_N_ELEMENTS(runs); i++) {
        g_autoptr(Result) result = store_get_result(store, runs[i], cell->lesson_id, error);
        if (!result)
            return false;
        *expected |= result->status != STATUS_MISSING;
    }
    return true;
}

static bool has_changed(const Night *night, const char *name) {
    g_autofree char *bare = g_strndup(
        name, strlen(name) - (g_str_has_suffix(name, REMOVED_MARK) ? strlen(REMOVED_MARK) : 0));
    return !night->changed || g_hash_table_contains(night->changed, bare);
}

static bool record_missing(Scheduler *scheduler, GError **error) {
    const Night *night = scheduler->night;
    g_autoptr(GHashTable) present = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (const Lesson, lesson, night->lessons)
        g_hash_table_add(present, lesson->name);
    EACH (const Cell, cell, scheduler->cells) {
        if (!g_str_equal(cell->model, scheduler->device->run->environment.model) ||
            g_hash_table_contains(present, cell->lesson) ||
            !course_covers(night->course, night->only, cell->lesson) ||
            !has_changed(night, cell->lesson))
            continue;
        bool expected = false;
        if (!cell_is_expected(night->store, cell, &expected, error))
            return false;
        if (!expected)
            continue;
        g_autoptr(Trial) trial =
            trial_new(scheduler->device->run, cell->lesson, NULL, rules_new(), &(Product){0});
        result_set_lesson_id(trial->result, cell->lesson_id);
        if (!trial_load_precedent(trial, scheduler->device, night->store, error))
            return false;
        trial_end(trial, STATUS_MISSING, g_strdup("it has a baseline, and is gone"));
        drift_mark_old_findings(trial->result, trial->precedents.previous);
        saver_add(scheduler->saver, g_steal_pointer(&trial->result), trial->precedents.baseline);
    }
    return true;
}

/* A damaged or newer file must be refused before the night writes anything to it. */
static bool check_baselines(Store *store, const GPtrArray *cells, const char *model,
                            GError **error) {
    EACH (const Cell, cell, cells) {
        if (!cell->baseline_run || !g_str_equal(cell->model, model))
            continue;
        g_autoptr(Result) baseline =
            store_get_result(store, cell->baseline_run, cell->lesson_id, error);
        if (!baseline)
            return false;
    }
    return true;
}

GPtrArray *night_plan(Store *store, const GPtrArray *lessons, const char *model, GError **error) {
    g_autoptr(GPtrArray) planned =
        g_ptr_array_new_with_free_func((GDestroyNotify)planned_lesson_free);
    EACH (const Lesson, lesson, lessons) {
        PlannedLesson entry = {.lesson_id = store_lesson_id(store, lesson->name, error)};
        if (!entry.lesson_id)
            return NULL;
        entry.lesson = g_strdup(lesson->name);
        entry.revision = lesson_revision(lesson, model);
        g_ptr_array_add(planned, g_memdup2(&entry, sizeof entry));
    }
    return g_steal_pointer(&planned);
}

bool night_record(const Night *night, Device *device, GError **error) {
    Run *run = device->run;
    const char *model = run->environment.model;
    if (!store_begin_reading(night->store, error))
        return false;
    g_autoptr(GPtrArray) lessons = g_ptr_array_new(),
                         cells = store_cells(night->store, NULL, error);
    EACH (Lesson, lesson, night->lessons)
        if (has_changed(night, lesson->name))
            g_ptr_array_add(lessons, lesson);
    g_autoptr(GPtrArray) planned = cells && check_baselines(night->store, cells, model, error)
                                       ? night_plan(night->store, lessons, model, error)
                                       : NULL;
    store_rollback(night->store);
    g_autoptr(Saver) saver =
        planned ? saver_open(night->store, night->database, run, planned, night->transcript_root,
                             night->announce, night->context, error)
                : NULL;
    if (!saver)
        return false;
    g_autoptr(GPtrArray) waiting = g_ptr_array_new_with_free_func((GDestroyNotify)trial_free);
    g_autoptr(GPtrArray) sharing = g_ptr_array_new_with_free_func((GDestroyNotify)trial_free);
    g_autoptr(GPtrArray) inspecting = g_ptr_array_new_with_free_func((GDestroyNotify)trial_free);
    Scheduler scheduler = {night, device,  saver,   lessons,    planned,
                           cells, waiting, sharing, inspecting, 0};
    bool whole = try_lessons(&scheduler, error) && record_missing(&scheduler, error);
    bool saved = saver_close(saver, whole ? error : NULL);
    progress_clear();
    return whole && saved;
}
