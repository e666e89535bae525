#include "base/each.h"
#include "base/files.h"
#include "store/db.h"
#include "store/packed.h"
#include "store_samples.h"

#include <math.h>
#include <string.h>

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

static char *add; /* the id of the lesson "add" */

#define TEST(name) static void name(Fixture *fixture, const void *unused G_GNUC_UNUSED)

static void assert_round_trip(Fixture *fixture, Result *result) {
    record_result(fixture->store, result);
    g_autoptr(GError) error = NULL;
    g_autoptr(Store) reader = store_open(fixture->path, STORE_READ, &error);
    g_autoptr(Result) loaded = load_whole(reader, result->run->id, result->lesson);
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
        result_halt(bare, bare->status = STATUS_BUILD_FAILED, g_strdup("no main"));
        bare->known = true;
        assert_round_trip(fixture, bare);
    }
}

static gint64 baseline_day(Store *store) {
    g_autoptr(Decision) decision = NULL;
    g_assert_true(store_holding_decision(store, add, "H100", &decision, NULL));
    g_autoptr(Run) run = decision ? store_find_run(store, decision->run, NULL) : NULL;
    return run ? run->order : 0;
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

    g_autoptr(GPtrArray) decisions = store_decisions(store, add, "H100", NULL);
    g_assert_cmpuint(decisions->len, ==, 5);
    const Decision *first = decisions->pdata[0];
    g_assert_true(first->kind == DECISION_ACCEPT && first->order == 5 && first->at == 12);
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
    g_autoptr(Run) next = made_up_run("H100", 9);
    g_autoptr(Result) later = result_new(next, "add");
    g_assert_true(store_earlier(store, later, 0, &latest, NULL));
    g_assert_cmpstr(latest->run->night, ==, "2026-01-05");
    g_assert_true(store_duel(store, add, "H100", "other", "old-build", &duel, NULL) && !duel);
    g_assert_true(store_duel(store, add, "H100", "new-build", "old-build", &duel, NULL));
    g_assert_cmpstr(duel->run->id, ==, latest->run->id);

    g_autoptr(GPtrArray) history = store_history(store, add, "H100", 2, NULL);
    g_assert_cmpuint(history->len, ==, 2);
    const ResultSummary *older = history->pdata[0];
    g_assert_cmpstr(older->run->night, ==, "2026-01-04");
    g_assert_cmpstr(older->identity, ==, latest->recipe->identity);
    g_assert_cmpfloat(((Timing *)older->timings->pdata[0])->value, ==, 2051);

    g_autoptr(GPtrArray) cells = store_cells(store, NULL, NULL);
    g_assert_cmpuint(cells->len, ==, 2);
    g_assert_cmpstr(((Cell *)cells->pdata[0])->latest_run, ==, latest->run->id);
    g_autoptr(GPtrArray) runs = store_recent_runs(store, "H100", 1, NULL);
    g_assert_cmpstr(((Run *)runs->pdata[0])->id, ==, latest->run->id);
    g_autoptr(GPtrArray) lessons = store_run_lessons(store, latest->run->id, NULL);
    g_assert_true(lessons->len == 1 && g_str_equal(lessons->pdata[0], add));
}

TEST(a_lesson_keeps_its_cell_under_a_new_name) {
    for (int day = 3; day >= 1; day -= 2) {
        g_autoptr(Run) run = made_up_run("H100", day);
        g_autoptr(Result) result = made_up_result(run, day == 1 ? "add" : "sum");
        result_set_lesson_id(result, add);
        record_result(fixture->store, result);
    }
    record_decision(fixture->store, "H100", 1, "add", 1, NULL);
    g_autoptr(GPtrArray) cells = store_cells(fixture->store, NULL, NULL);
    g_assert_cmpuint(cells->len, ==, 1);
    g_assert_cmpstr(((Cell *)cells->pdata[0])->lesson, ==, "sum");
    g_assert_nonnull(((Cell *)cells->pdata[0])->baseline_run);
    g_autofree char *id = store_lesson_id(fixture->store, "sum", NULL);
    g_assert_cmpstr(id, ==, add);
}

/* Night after night, so that each output meets the stencil of those before. */
TEST(any_output_comes_back_exactly) {
    static const char *const pieces[] = {"1", "23", "ms", " ",  "   ",      "-",  ".",
                                         ",", "\n", "\"", "\\", "\xc3\xa9", "\1", "\xff"};
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    int chosen[12] = {0};
    for (int night = 0; night < 300; night++) {
        g_autoptr(Run) run = made_up_run("H100", 1);
        g_snprintf(run->id + 16, 13, "%012x", night);
        g_autoptr(Result) result = made_up_result(run, "add");
        chosen[g_rand_int_range(random, 0, 12)] =
            g_rand_int_range(random, 0, night % 9 ? 6 : G_N_ELEMENTS(pieces));
        GString *text = g_string_new(NULL);
        for (int i = 0; i < 12; i++)
            g_string_append(text, pieces[chosen[i]]);
        Sample *first = result->samples->pdata[0];
        g_bytes_unref(first->outcome.output);
        first->outcome.output = g_string_free_to_bytes(text);
        record_result(fixture->store, result);
        g_autoptr(Result) loaded = load_whole(fixture->store, run->id, "add");
        assert_same_result(result, loaded);
    }
}

TEST(stored_values_never_change) {
    static const struct {
        const char *const *names;
        const char *in_order;
    } tables[] = {
        {status_names, "passed failed crashed timeout build-failed built skipped missing"},
        {verdict_names, "new same drift unsure"},
        {kind_names, "status output result launch build timing"},
        {level_names, "note unsure drift"},
        {trace_state_names, "absent incomplete complete"}};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        g_autofree char *names = g_strjoinv(" ", (char **)tables[i].names);
        g_assert_true(g_str_has_prefix(names, tables[i].in_order));
    }
    g_autoptr(Run) run = made_up_run("H100", 1);
    g_autoptr(Result) result = made_up_result(run, "add");
    result->rules->absolute_tolerance = 0;
    g_autofree char *revision = result_revision(result);
    g_autofree char *id = store_lesson_id(fixture->store, "add", NULL);
    g_assert_cmpstr(id, ==, "7e9e5ac30f2216fd");
    g_assert_cmpstr(revision, ==, "58c075fad5c527d489f3ebc0e8fec4ca");
}

TEST(a_record_from_a_later_release_is_newer_and_not_damaged) {
    g_autoptr(GString) packed = g_string_new(NULL);
    const Field fields[] = {
        {"status", 0, &(Layout){.form = FORM_ENUM, .names = status_names}, false, 0},
        {"more", 0, &(Layout){.form = FORM_INT}, false, 0},
        {0}};
    const Layout later = {.form = FORM_STRUCT, .fields = fields};
    const Layout today = {.form = FORM_STRUCT, .fields = (Field[]){fields[0], {0}}};
    for (int new_field = 0; new_field < 2; new_field++) {
        int value = new_field ? STATUS_PASSED : 99;
        g_autoptr(GError) error = NULL;
        pack(fixture->store, new_field ? &later : &today, &value, NULL,
             g_string_truncate(packed, 0), NULL);
        g_autoptr(GBytes) bytes = g_bytes_new(packed->str, packed->len);
        g_assert_false(unpack(fixture->store, &today, bytes, &value, &error));
        g_assert_nonnull(strstr(error->message, "from a newer release"));
    }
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

static gint64 file_size(const char *path) {
    g_autoptr(GBytes) file = files_read(path, NULL);
    return (gint64)g_bytes_get_size(file);
}

/* Each output has 20 lines with a time, 1.5 KB in all, and each kernel a name of 200 bytes. */
static Result *quiet_result(Run *run, int lesson, int kernels, GRand *random) {
    g_autofree char *name = g_strdup_printf("day%02d", lesson);
    Result *result = made_up_result(run, name);
    g_ptr_array_set_size(result->duel_old, 0);
    g_ptr_array_set_size(result->duel_new, 0);
    g_ptr_array_set_size(result->findings, 0);
    g_clear_pointer(&result->duel_key, g_free);
    EACH (Sample, sample, result->samples) {
        GString *output = g_string_new(NULL);
        for (int line = 0; line < 20; line++) {
            double ms = g_rand_int_range(random, 1000, 9999) / 1000.0;
            g_string_append_printf(
                output, "variant %2d sums %9d elements to %12.4f, PASS, in %.3f ms a launch\n",
                line, 4099 * line * lesson, line / 7.0, ms);
            if (!sample->trace)
                ADD(result->timings, Timing, g_strdup_printf("printed %d", line),
                    g_strdup("variant"), g_strdup("ns"), true, ms * 1e6);
        }
        g_bytes_unref(sample->outcome.output);
        sample->outcome.output = g_string_free_to_bytes(output);
        sample->outcome.wall_ns = g_rand_int_range(random, 300000000, 400000000);
    }
    for (int i = 0; i < kernels; i++) {
        g_autofree char *hash =
            g_compute_checksum_for_data(G_CHECKSUM_SHA512, (guchar *)&i, sizeof i);
        char *mangled = g_strdup_printf("_Z%s%.70s", hash, hash + 7);
        gint64 ns = g_rand_int_range(random, 2000, 2000000);
        ADD(result_trace(result)->kernels, Kernel, mangled, {i, 1, 1}, {256, 1, 1}, 32, 20, ns);
        ADD(result->timings, Timing, g_strdup(mangled), g_strdup(mangled), g_strdup("ns"), false,
            (double)ns);
    }
    return result;
}

static gint64 bytes_per_quiet_result(Fixture *fixture, const char *model, int kernels) {
    enum { LESSONS = 5, NIGHTS = 12 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    gint64 before = 0;
    for (int night = 0; night <= NIGHTS; night++) {
        g_autoptr(Run) run = made_up_run(model, night + 1);
        g_assert_true(store_begin(fixture->store, NULL));
        for (int lesson = 0; lesson < LESSONS; lesson++) {
            g_autoptr(Result) result = quiet_result(run, lesson, kernels, random);
            g_assert_true(store_add_result(fixture->store, result, NULL));
        }
        g_assert_true(store_commit(fixture->store, NULL));
        before = night ? before : file_size(fixture->path);
    }
    gint64 each = (file_size(fixture->path) - before) / LESSONS / NIGHTS;
    g_test_message("%d kernels: %" G_GINT64_FORMAT " bytes a result", kernels, each);
    return each;
}

TEST(a_quiet_result_adds_little) {
    g_assert_cmpint(bytes_per_quiet_result(fixture, "a", 0), <, 1024);
    g_assert_cmpint(bytes_per_quiet_result(fixture, "b", 12), <, 1024 + 100 * 12);
    /* Too many for the dictionary to reach. */
    g_assert_cmpint(bytes_per_quiet_result(fixture, "c", 500), <, 1024 + 100 * 500);
}

TEST(a_full_disk_loses_only_the_open_transaction) {
    Store *store = fixture->store;
    record_night(store, "H100", 1, "add");
    sqlite3_exec(store->db, "PRAGMA max_page_count = 1", NULL, NULL, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(Run) run = made_up_run("H100", 2);
    g_assert_true(store_begin(store, NULL));
    for (int i = 0; !error; i++) {
        g_autofree char *lesson = g_strdup_printf("%d", i);
        g_autoptr(Result) result = made_up_result(run, lesson);
        store_add_result(store, result, &error);
    }
    g_assert_error(error, GPUREC_ERROR, EXIT_MACHINE);
    g_assert_true(error && strstr(error->message, "is full"));
    g_assert_false(store_commit(store, NULL));
    g_autoptr(GPtrArray) cells = store_cells(store, NULL, NULL);
    g_assert_cmpuint(cells->len, ==, 1);
    g_assert_true(store_check(store, NULL));
}

static bool read_everything(Store *store, GError **error) {
    g_autoptr(GPtrArray) cells = store_cells(store, NULL, error);
    g_autoptr(GPtrArray) history = cells ? store_history(store, add, "H100", 9, error) : NULL;
    g_autoptr(GPtrArray) decisions = history ? store_decisions(store, add, "H100", error) : NULL;
    g_autoptr(GPtrArray) heads = decisions ? store_heads(store, add, "H100", error) : NULL;
    return heads && store_check(store, error);
}

TEST(damage_anywhere_is_bad_input_or_harmless) {
    record_night(fixture->store, "H100", 1, "add");
    record_night(fixture->store, "H100", 2, "add");
    record_decision(fixture->store, "H100", 1, "add", 1, NULL);
    g_autoptr(GBytes) whole = files_read(fixture->path, NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    const char *clean = g_bytes_get_data(whole, NULL);
    int size = (int)g_bytes_get_size(whole), refused = 0;
    g_autofree char *path = g_build_filename(fixture->folder, "damaged.db", NULL);
    for (int round = 0; round < (g_test_slow() ? 5000 : 200); round++) {
        g_autofree char *bytes = g_memdup2(clean, size);
        int at = 0;
        while (!bytes[at = g_rand_int_range(random, 0, size)])
            continue;
        bytes[at] = (char)g_rand_int(random);
        g_assert_true(g_file_set_contents_full(path, bytes, size, 0, 0600, NULL));
        g_autoptr(GError) error = NULL;
        g_autoptr(Store) store = store_open(path, STORE_READ, &error);
        if (store && read_everything(store, &error))
            continue;
        g_assert_error(error, GPUREC_ERROR, EXIT_INPUT);
        refused++;
    }
    g_assert_cmpint(refused, >, 20);
}

TEST(a_check_reaches_the_last_result) {
    g_autoptr(Run) run = made_up_run("H100", 1);
    g_assert_true(store_begin(fixture->store, NULL));
    for (int i = 0; i <= 1000; i++) {
        g_autofree char *lesson = g_strdup_printf("%d", i);
        g_autoptr(Result) result = result_new(run, lesson);
        g_assert_true(store_add_result(fixture->store, result, NULL));
    }
    g_assert_true(store_check(fixture->store, NULL));
    sqlite3_exec(fixture->store->db, "UPDATE results SET size = 1 WHERE rowid = 1001", NULL, NULL,
                 NULL);
    g_assert_false(store_check(fixture->store, NULL));
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    add = lesson_id_for("add");
#define ADD_TEST(name) g_test_add("/store/" #name, Fixture, NULL, set_up, name, tear_down)
    ADD_TEST(every_field_round_trips);
    ADD_TEST(latest_acceptance_or_earliest_adoption_holds);
    ADD_TEST(latest_goes_by_order_then_id);
    ADD_TEST(a_lesson_keeps_its_cell_under_a_new_name);
    ADD_TEST(any_output_comes_back_exactly);
    ADD_TEST(stored_values_never_change);
    ADD_TEST(a_record_from_a_later_release_is_newer_and_not_damaged);
    ADD_TEST(runs_are_found_by_either_end);
    ADD_TEST(closing_drops_an_open_transaction);
    ADD_TEST(reading_creates_nothing);
    ADD_TEST(a_quiet_result_adds_little);
    ADD_TEST(a_full_disk_loses_only_the_open_transaction);
    ADD_TEST(damage_anywhere_is_bad_input_or_harmless);
    ADD_TEST(a_check_reaches_the_last_result);
    return g_test_run();
}
