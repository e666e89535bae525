/* The gate against a small reference model, over random cards, checkouts, clocks, acceptances and
 * orders of import. The model knows which database held what, and never reads a clock. */
#include "base/each.h"
#include "base/files.h"
#include "flows/review/accept.h"
#include "flows/review/gate_rule.h"
#include "played.h"
#include "store/bundle.h"
#include "store/db.h"

#include <string.h>
#include <unistd.h>

enum { MACHINES = 3, CARDS = 3, CHECKOUTS = 2, STEPS = 14 };
static const char model_name[] = "H100";

typedef enum { SUM_1, SUM_2, EXITS_1, SWALLOWS_ERROR, DIES } Behaviour;
typedef guint32 Set; /* of events, by index */
#define HAS(set, index) (((set) >> (index)) & 1)

/* A night, or an acceptance of one. */
typedef struct {
    bool is_night, traced, adopted;
    Behaviour behaviour;
    int card, checkout, day;
    Set knew;    /* what its database held */
    Set settles; /* of an acceptance */
    int accepts;
    gint64 order;
    char run[32];
} Event;

typedef struct {
    Event events[STEPS];
    int count;
    Store *stores[MACHINES];
    Set held[MACHINES];
} World;

static TempFolder *folder;

/* The reference model. */

static bool is_result(const Event *event) {
    return event->is_night && event->behaviour != DIES;
}

static Behaviour seen_as(const Event *night) {
    return night->behaviour == SWALLOWS_ERROR && !night->traced ? SUM_1 : night->behaviour;
}

/* The latest acceptance, else the earliest adoption, as interface and docs have it. */
static const Event *holding(const World *world, Set held) {
    const Event *best = NULL;
    for (int i = 0; i < world->count; i++) {
        const Event *event = &world->events[i];
        if (!HAS(held, i) || (event->is_night && !event->adopted))
            continue;
        int later = !best                         ? 0
                    : event->order != best->order ? (event->order > best->order ? 1 : -1)
                                                  : strcmp(event->run, best->run);
        if (!best ||
            (best->is_night ? !event->is_night || later < 0 : !event->is_night && later > 0))
            best = event;
    }
    return best;
}

static bool differs(const World *world, Set held, const Event *night) {
    const Event *decision = holding(world, held);
    const Event *baseline =
        !decision || decision->is_night ? decision : &world->events[decision->accepts];
    Behaviour seen = seen_as(night);
    return baseline ? seen != seen_as(baseline) : seen == EXITS_1 || seen == SWALLOWS_ERROR;
}

static bool is_closed(const World *world, Set held, int index) {
    const Event *night = &world->events[index];
    for (int i = 0; i < world->count; i++) {
        const Event *later = &world->events[i];
        if (!HAS(held, i) || !is_result(later) || !HAS(later->knew, index) ||
            later->checkout != night->checkout)
            continue;
        if (night->behaviour == DIES || ((later->card == night->card || later->day != night->day) &&
                                         (later->traced || seen_as(night) != SWALLOWS_ERROR)))
            return true;
    }
    return false;
}

static bool counts(const World *world, Set held, int index, int checkout) {
    const Event *event = &world->events[index], *decision = holding(world, held);
    return HAS(held, index) && event->is_night && event->checkout == checkout &&
           !(decision && HAS(decision->settles, index)) && !is_closed(world, held, index);
}

static bool model_is_ready(const World *world, Set held, int checkout) {
    bool evidence = false;
    for (int i = 0; i < world->count; i++) {
        if (!counts(world, held, i, checkout))
            continue;
        if (!is_result(&world->events[i]) || differs(world, held, &world->events[i]))
            return false;
        evidence = true;
    }
    return evidence;
}

/* The real thing. */

static Store *new_store(void) {
    static int count;
    g_autofree char *path = g_strdup_printf("%s/%d.db", folder, count++);
    Store *store = store_open(path, STORE_WRITE, NULL);
    g_assert_true(
        db_execute(store, "PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY", NULL));
    return store;
}

static void merge(Store *from, Selection selection, Store *into) {
    g_autoptr(GError) error = NULL;
    g_autofree char *path = g_build_filename(folder, "bundle.jsonl", NULL);
    if (bundle_export(from, &selection, path, NULL, &error) && store_begin(into, &error) &&
        bundle_import(into, path, &(BundleCounts){0}, NULL, NULL, &error))
        store_commit(into, &error);
    g_assert_no_error(error);
}

static char *identity_of(int checkout) {
    return g_strnfill(64, (char)('a' + checkout));
}

static char *revision_at(int checkout) {
    g_autofree char *identity = identity_of(checkout);
    g_autoptr(Rules) rules = rules_new();
    return revision_of(identity, rules);
}

static Standing *deciding(Store *store, int checkout) {
    g_autoptr(GPtrArray) cells = store_cells(store, NULL, NULL);
    g_autofree char *revision = revision_at(checkout);
    Standing *standing = NULL;
    g_assert_true(!cells->len ||
                  standing_at(store, cells->pdata[0], revision, LOAD_OPEN, &standing, NULL));
    return standing;
}

static bool gate_is_ready(Store *store, int checkout) {
    g_autoptr(Standing) standing = deciding(store, checkout);
    g_autofree char *summary = NULL;
    if (standing)
        standing->since = g_strdup("then");
    return standing &&
           !gate_rule(&(CellEvidence){.in_course = true, .deciding = standing}, &summary);
}

static Result *play_night(Run *run, const Event *night) {
    Result *result = result_new(run, "sum");
    result->recipe = recipe_new();
    result->recipe->identity = identity_of(night->checkout);
    result->recipe->folder = g_strdup("sum");
    result->recipe->run = g_strsplit("sum", " ", -1);
    /* Each behaviour has its own words, so that none passes for an accepted other. */
    g_autofree char *output = g_strdup_printf("sum %d\n", seen_as(night));
    for (int round = 0; round < 2; round++) {
        for (int traced = 0; traced <= night->traced; traced++) {
            const char *events =
                night->behaviour == SWALLOWS_ERROR ? "{\"event\":\"error\",\"code\":700}\n" : "";
            Sample *sample = play(result->samples, output, traced ? events : NULL);
            sample->outcome.code = night->behaviour == EXITS_1;
            sample->assessed = false;
        }
    }
    /* Another checkout is another build, but an accepted failure never just stays away. */
    result->build_key = g_strdup(run->id);
    return result;
}

static void record_event(Store *store, Event *night, gint64 clock_error) {
    g_autoptr(Run) run = run_begin(RUN_GPU);
    run->started += clock_error;
    run->night = g_strdup_printf("2026-01-%02d", night->day);
    run->environment.model = g_strdup(model_name);
    run->environment.card = g_strdup_printf("GPU-%d", night->card);
    g_autoptr(Result) result = play_night(run, night);
    g_autofree char *revision = revision_at(night->checkout);
    g_autoptr(GPtrArray) planned = g_ptr_array_new();
    PlannedLesson lesson = {result->lesson, result->lesson_id, revision};
    g_ptr_array_add(planned, &lesson);
    g_auto(Precedents) precedents = {0};
    g_assert_true(store_begin(store, NULL) && store_start_run(store, run, planned, NULL) &&
                  baseline_load(store, result->lesson_id, model_name, &precedents.baseline, NULL) &&
                  precedents_load(store, result, &precedents, NULL));
    judge(result, &precedents);
    night->adopted = is_result(night) && !precedents.baseline && result->status == STATUS_PASSED;
    Decision adoption = {.lesson = result->lesson,
                         .lesson_id = result->lesson_id,
                         .model = run->environment.model,
                         .run = run->id,
                         .order = run->order};
    g_assert_true((!is_result(night) || store_add_result(store, result, NULL)) &&
                  (!night->adopted || store_add_decision(store, &adoption, NULL)) &&
                  store_commit(store, NULL));
    night->order = run->order;
    g_strlcpy(night->run, run->id, sizeof night->run);
}

/* It settles every result that the person's database held, but the others that were open. */
static bool accept_open(World *world, int machine, int checkout, Event *event) {
    Store *store = world->stores[machine];
    g_autoptr(Standing) standing = deciding(store, checkout);
    if (!standing || !state_is_open(standing->state))
        return false;
    g_autoptr(GPtrArray) standings = g_ptr_array_new();
    g_ptr_array_add(standings, standing);
    g_autoptr(Decision) decision = NULL;
    standing->acceptable = true;
    g_assert_true(
        accept_standings(&(Workspace){.store = store}, standings, "a", "b", true, NULL) &&
        store_holding_decision(store, standing->result->lesson_id, model_name, &decision, NULL));
    event->order = decision->order;
    g_strlcpy(event->run, decision->run, sizeof event->run);
    for (int i = 0; i < world->count; i++) {
        const Event *night = &world->events[i];
        if (is_result(night) && g_str_equal(night->run, event->run))
            event->accepts = i;
        else if (HAS(event->knew, i) && is_result(night) &&
                 !(counts(world, event->knew, i, checkout) && differs(world, event->knew, night)))
            event->settles |= 1U << i;
    }
    return true;
}

static void take_step(World *world, GRand *dice, int day) {
    static const gint64 clock_errors[] = {
        0, 0, G_TIME_SPAN_HOUR, -G_TIME_SPAN_HOUR, 365 * G_TIME_SPAN_DAY, -365 * G_TIME_SPAN_DAY};
    int machine = g_rand_int_range(dice, 0, MACHINES), roll = g_rand_int_range(dice, 0, 10);
    Event event = {.is_night = roll < 6,
                   .traced = g_rand_int_range(dice, 0, 4),
                   .behaviour =
                       g_rand_boolean(dice) ? SUM_1 : g_rand_int_range(dice, SUM_1, DIES + 1),
                   .card = g_rand_int_range(dice, 0, CARDS),
                   .checkout = g_rand_int_range(dice, 0, 4) == 0,
                   .day = day,
                   .knew = world->held[machine]};
    if (roll >= 8) {
        int from = (machine + g_rand_int_range(dice, 1, MACHINES)) % MACHINES;
        merge(world->stores[from], (Selection){0}, world->stores[machine]);
        world->held[machine] |= world->held[from];
        return;
    }
    if (event.is_night)
        record_event(world->stores[machine], &event,
                     clock_errors[g_rand_int_range(dice, 0, G_N_ELEMENTS(clock_errors))]);
    else if (!accept_open(world, machine, event.checkout, &event))
        return;
    world->held[machine] |= 1U << world->count;
    world->events[world->count++] = event;
}

static int verdicts[2]; /* how often the model said not ready, and ready */

static void assert_agrees(const World *world, Store *store, Set held) {
    for (int checkout = 0; checkout < CHECKOUTS; checkout++) {
        bool ready = model_is_ready(world, held, checkout);
        g_assert_cmpint(gate_is_ready(store, checkout), ==, ready);
        verdicts[ready]++;
    }
}

static void check_world(guint32 seed) {
    g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
    g_test_message("seed %u", seed);
    World world = {0};
    for (int machine = 0; machine < MACHINES; machine++)
        world.stores[machine] = new_store();
    for (int step = 0, day = 1; step < STEPS; step++, day += g_rand_int_range(dice, 0, 3) == 0) {
        take_step(&world, dice, day);
        for (int machine = 0; machine < MACHINES; machine++)
            assert_agrees(&world, world.stores[machine], world.held[machine]);
    }
    for (int direction = 1; direction < MACHINES; direction++) {
        g_autoptr(Store) merged = new_store(), reader = new_store();
        Set held = 0;
        for (int turn = 0, first = g_rand_int_range(dice, 0, MACHINES); turn < MACHINES; turn++) {
            int machine = (first + turn * direction) % MACHINES;
            merge(world.stores[machine], (Selection){0}, merged);
            held |= world.held[machine];
            assert_agrees(&world, merged, held);
        }
        merge(merged, (Selection){.baselines = true}, reader);
        assert_agrees(&world, reader, held);
    }
    for (int machine = 0; machine < MACHINES; machine++)
        store_close(world.stores[machine]);
}

static void the_gate_agrees_with_the_model(void) {
    for (guint32 seed = 1; seed <= (g_test_slow() ? 3000 : 60); seed++)
        check_world(seed);
    g_test_message("%d not ready, %d ready", verdicts[false], verdicts[true]);
    g_assert_cmpint(MIN(verdicts[false], verdicts[true]), >, 500);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    folder = temp_folder_new(g_get_tmp_dir(), NULL);
    g_test_add_func("/gate/the-gate-agrees-with-the-model", the_gate_agrees_with_the_model);
    int status = g_test_run();
    temp_folder_free(folder);
    return status;
}
