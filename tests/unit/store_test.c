#include "base/files.h"
#include "store_samples.h"

#include <math.h>

typedef struct {
    TempFolder *folder;
    char *path;
    Store *store;
} Fixture;

static void set_up(Fixture *fixture, const void *unused G_GNUC_UNUSED) {
    g_autoptr(GError) error = NULL;
    fixture->folder = temp_folder_new(g_get_tmp_dir(), NULL);
    fixture->path = g_build_filename(fixture->folder, ".gpurec", "evidence.db", NULL);
    fixture->store = store_open(fixture->path, STORE_WRITE, &error);
    g_assert_no_error(error);
}

static void tear_down(Fixture *fixture, const void *unused G_GNUC_UNUSED) {
    store_close(fixture->store);
    g_free(fixture->path);
    temp_folder_free(fixture->folder);
}

#define TEST(name) static void name(Fixture *fixture, const void *unused G_GNUC_UNUSED)

static void assert_round_trip(Fixture *fixture, const Result *result) {
    record_result(fixture->store, result);
    g_autoptr(GError) error = NULL;
    g_autoptr(Store) reader = store_open(fixture->path, STORE_READ, &error);
    g_autoptr(Result) loaded = NULL;
    if (store_result(reader, result->run->id, result->lesson, &loaded, &error) && loaded->recipe)
        store_load_sources(reader, loaded->recipe, &error);
    g_assert_no_error(error);
    assert_same_result(result, loaded);
    store_check(reader, &error);
    g_assert_no_error(error);
}

TEST(every_field_round_trips) {
    for (int day = 1; day <= 3; day++) {
        g_autoptr(Run) run = made_up_run("H100", day);
        g_autoptr(Result) full = made_up_result(run, "add");
        ((Timing *)full->timings->pdata[1])->value = day == 2 ? INFINITY : 1e300;
        assert_round_trip(fixture, full);
        g_autoptr(Result) bare = result_new(run, "gone");
        bare->status = STATUS_FAILED;
        bare->known = true;
        assert_round_trip(fixture, bare);
    }
}

static gint64 baseline_day(Store *store) {
    g_autoptr(Result) result = NULL;
    g_assert_true(store_baseline(store, "add", "H100", &result, NULL));
    return result ? result->run->order : 0;
}

TEST(latest_acceptance_or_earliest_adoption_holds) {
    Store *store = fixture->store;
    for (int day = 1; day <= 4; day++)
        record_night(store, "H100", day, "add");
    g_assert_cmpint(baseline_day(store), ==, 0);
    record_decision(store, "H100", 2, "add", 20, NULL);
    record_decision(store, "H100", 1, "add", 10, NULL);
    record_decision(store, "H100", 3, "add", 30, NULL);
    g_assert_cmpint(baseline_day(store), ==, 1);
    record_decision(store, "H100", 3, "add", 6, "a");
    record_decision(store, "H100", 4, "add", 5, "b");
    record_decision(store, "H100", 4, "add", 5, "b");
    g_assert_cmpint(baseline_day(store), ==, 3);

    g_autoptr(GPtrArray) decisions = store_decisions(store, "add", NULL, NULL);
    g_assert_cmpuint(decisions->len, ==, 5);
    const Decision *first = decisions->pdata[0];
    g_assert_true(first->accepted && first->order == 5 && first->at == 12);
    g_assert_cmpstr(first->by, ==, "b");
    g_assert_cmpstr(first->reason, ==, "it is right");
    gint64 order = 0;
    g_assert_true(store_next_order(store, 2, &order, NULL) && order == 31);
    g_assert_true(store_next_order(store, 99, &order, NULL) && order == 99);
}

TEST(latest_goes_by_order_then_id) {
    Store *store = fixture->store;
    const int days[] = {5, 3, 4, 1, 2};
    for (size_t i = 0; i < G_N_ELEMENTS(days); i++) {
        g_autoptr(Run) run = made_up_run("H100", days[i]);
        run->order = MIN(days[i], 3);
        g_autoptr(Result) result = made_up_result(run, "add");
        record_result(store, result);
    }
    record_night(store, "H200", 9, "add");
    g_autoptr(Result) latest = NULL;
    g_autoptr(Result) duel = NULL;
    g_assert_true(store_latest(store, "add", "H100", &latest, NULL));
    g_assert_cmpstr(latest->run->night, ==, "2026-01-05");
    g_assert_true(store_duel(store, "add", "H100", "other", "old-build", &duel, NULL) && !duel);
    g_assert_true(store_duel(store, "add", "H100", "new-build", "old-build", &duel, NULL));
    g_assert_cmpstr(duel->run->id, ==, latest->run->id);

    g_autoptr(GPtrArray) history = store_history(store, "add", "H100", 2, NULL);
    g_assert_cmpuint(history->len, ==, 2);
    const Glimpse *older = history->pdata[0];
    g_assert_cmpstr(older->run->night, ==, "2026-01-04");
    g_assert_cmpstr(older->identity, ==, latest->recipe->identity);
    g_assert_cmpfloat(((Timing *)older->timings->pdata[0])->value, ==, 2051);

    g_autoptr(GPtrArray) cells = store_cells(store, NULL, NULL);
    g_assert_cmpuint(cells->len, ==, 2);
    g_assert_cmpstr(((Cell *)cells->pdata[0])->latest_run, ==, latest->run->id);
    g_autoptr(GPtrArray) runs = store_recent_runs(store, "H100", 1, NULL);
    g_assert_cmpstr(((Run *)runs->pdata[0])->id, ==, latest->run->id);
    g_autoptr(GPtrArray) lessons = store_run_lessons(store, latest->run->id, NULL);
    g_assert_true(lessons->len == 1 && g_str_equal(lessons->pdata[0], "add"));
}

TEST(runs_are_found_by_either_end) {
    record_night(fixture->store, "H100", 1, "add");
    record_night(fixture->store, "H100", 2, "add");
    g_autoptr(Run) by_start = store_find_run(fixture->store, "20260102", NULL);
    g_autoptr(Run) by_end = store_find_run(fixture->store, by_start->id + 22, NULL);
    g_assert_cmpstr(by_end->night, ==, "2026-01-02");
    for (const char *const *id = (const char *[]){"2026", "nothing", "", "%", NULL}; *id; id++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(store_find_run(fixture->store, *id, &error));
        g_assert_error(error, GPUREC_ERROR, EXIT_INPUT);
    }
}

TEST(closing_drops_an_open_transaction) {
    g_autoptr(Run) run = made_up_run("H100", 1);
    g_autoptr(Result) result = made_up_result(run, "add");
    g_assert_false(store_add_result(fixture->store, result, NULL));
    g_assert_true(store_begin(fixture->store, NULL));
    g_assert_true(store_add_result(fixture->store, result, NULL));
    store_close(fixture->store);
    fixture->store = store_open(fixture->path, STORE_READ, NULL);
    g_autoptr(GPtrArray) cells = store_cells(fixture->store, NULL, NULL);
    g_assert_cmpuint(cells->len, ==, 0);
}

TEST(reading_creates_nothing) {
    g_autofree char *folder = g_build_filename(fixture->folder, "absent", NULL);
    g_autofree char *path = g_build_filename(folder, "evidence.db", NULL);
    g_autoptr(Store) store = store_open(path, STORE_READ, NULL);
    g_assert_cmpint(baseline_day(store), ==, 0);
    g_assert_false(store_begin(store, NULL));
    g_assert_false(g_file_test(folder, G_FILE_TEST_EXISTS));
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
#define ADD_TEST(name) g_test_add("/store/" #name, Fixture, NULL, set_up, name, tear_down)
    ADD_TEST(every_field_round_trips);
    ADD_TEST(latest_acceptance_or_earliest_adoption_holds);
    ADD_TEST(latest_goes_by_order_then_id);
    ADD_TEST(runs_are_found_by_either_end);
    ADD_TEST(closing_drops_an_open_transaction);
    ADD_TEST(reading_creates_nothing);
    return g_test_run();
}
