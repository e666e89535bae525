#include "base/files.h"
#include "store/bundle.h"
#include "store_samples.h"

#include <string.h>
#include <unistd.h>

static TempFolder *folder;
static char *bundle_path;

static Store *new_store(void) {
    static int count;
    g_autofree char *path = g_strdup_printf("%s/%d.db", folder, count++);
    return store_open(path, STORE_WRITE, NULL);
}

static bool glob_matches(const char *glob, const char *model) {
    return g_pattern_match_simple(glob, model);
}

static char *exported(Store *store, Selection selection) {
    g_autoptr(GError) error = NULL;
    char *text = NULL;
    selection.matches = glob_matches;
    if (bundle_export(store, &selection, bundle_path, NULL, &error))
        g_file_get_contents(bundle_path, &text, NULL, &error);
    g_assert_no_error(error);
    return text;
}

static BundleCounts import(Store *store, const char *text, gssize size, GError **error) {
    BundleCounts added = {0};
    unlink(bundle_path);
    g_assert_true(g_file_set_contents_full(bundle_path, text, size, 0, 0600, NULL));
    g_assert_true(store_begin(store, NULL));
    if (bundle_import(store, bundle_path, &added, NULL, NULL, error))
        g_assert_true(store_commit(store, NULL));
    store_rollback(store);
    return added;
}

static void assert_imports(Store *store, const char *text) {
    g_autoptr(GError) error = NULL;
    import(store, text, -1, &error);
    g_assert_no_error(error);
}

static void assert_refused(Store *store, const char *text, gssize size, const char *cause) {
    g_autoptr(GError) error = NULL;
    import(store, text, size, &error);
    g_assert_error(error, GPUREC_ERROR, EXIT_INPUT);
    if (!strstr(error->message, cause) || !strstr(error->message, bundle_path))
        g_error("\"%s\" lacks \"%s\" or the file's name", error->message, cause);
}

/* Two lessons on two models over three nights; "add" is accepted on the second H100 night. */
static Store *course_store(void) {
    Store *store = new_store();
    for (const char *const *model = (const char *[]){"H100", "H200", NULL}; *model; model++) {
        for (int day = 1; day <= 3; day++) {
            record_night(store, *model, day, "add");
            record_night(store, *model, day, "scan");
        }
        record_decision(store, *model, 1, "add", 1, NULL);
        record_decision(store, *model, 1, "scan", 1, NULL);
    }
    record_decision(store, "H100", 2, "add", 9, "a");
    return store;
}

static char *small_bundle(void) {
    g_autoptr(Store) store = new_store();
    record_night(store, "H100", 1, "add");
    record_decision(store, "H100", 1, "add", 1, NULL);
    return exported(store, (Selection){0});
}

static void every_field_round_trips(void) {
    g_autofree char *text = small_bundle();
    g_autoptr(Store) store = new_store();
    assert_imports(store, text);
    g_autoptr(Run) run = made_up_run("H100", 1);
    g_autoptr(Result) original = made_up_result(run, "add");
    g_autoptr(Result) loaded = load_whole(store, run->id, "add");
    assert_same_result(original, loaded);
    BundleCounts again = import(store, text, -1, NULL);
    g_assert_true(!again.runs && !again.results && !again.decisions);
}

static void any_order_gives_the_same_database(void) {
    g_autoptr(Store) whole = course_store();
    g_autofree char *expected = exported(whole, (Selection){0});
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(parts, exported(whole, (Selection){.baselines = true}));
    g_ptr_array_add(parts, exported(whole, (Selection){.since = "2026-01-02"}));
    g_ptr_array_add(parts, exported(whole, (Selection){.model = "H2*"}));
    g_autoptr(Run) first = made_up_run("H100", 1);
    g_ptr_array_add(parts, exported(whole, (Selection){.runs = (const char *[]){first->id, NULL}}));
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (int round = 0; round < 8; round++) {
        g_autoptr(Store) store = new_store();
        for (guint left = parts->len; left; left--) {
            char *part = g_ptr_array_steal_index(parts, g_rand_int_range(random, 0, left));
            assert_imports(store, part);
            g_ptr_array_add(parts, part);
        }
        g_autofree char *merged = exported(store, (Selection){0});
        g_assert_cmpstr(merged, ==, expected);
    }
}

static void baselines_come_with_the_latest_result_and_duel(void) {
    g_autoptr(Store) store = new_store();
    for (int day = 1; day <= 6; day++) {
        g_autoptr(Run) run = made_up_run("H100", day);
        g_autoptr(Result) result = made_up_result(run, "add");
        g_free(result->duel_key);
        result->duel_key = g_strdup(day == 3 || day == 4 ? result->build_key : "another");
        record_result(store, result);
    }
    record_decision(store, "H100", 1, "add", 1, NULL);
    record_decision(store, "H100", 2, "add", 9, "a");
    g_free(exported(store, (Selection){.baselines = true}));
    g_autoptr(GPtrArray) runs = bundle_runs(bundle_path, NULL);
    g_assert_cmpuint(runs->len, ==, 3);
    for (guint i = 0; i < runs->len; i++)
        g_assert_cmpint(((Run *)runs->pdata[i])->order, ==, 2 * i + 2);
}

static void a_windows_checkout_reads_the_same(void) {
    g_autofree char *clean = small_bundle();
    g_autoptr(GString) text = g_string_new(clean);
    g_string_replace(text, "\n", "\r\n", 0);
    g_string_append(g_string_prepend(text, "\xef\xbb\xbf"), "\r\n");
    g_autoptr(Store) store = new_store();
    assert_imports(store, text->str);
    g_autofree char *again = exported(store, (Selection){0});
    g_assert_cmpstr(again, ==, clean);
}

static void any_cut_or_changed_byte_is_refused(void) {
    g_autofree char *text = small_bundle();
    g_autoptr(Store) store = new_store();
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    int size = (int)strlen(text), first_line = (int)strcspn(text, "\n");
    for (int at = first_line; at < size - 1; at++)
        if (text[at] == '\n' || text[at - 1] == '\n' || at > size - 80)
            assert_refused(store, text, at, "cut short");
    for (int round = 0; round < 40; round++) {
        int at = g_rand_int_range(random, 0, size);
        text[at] ^= 1;
        assert_refused(store, text, size, "");
        text[at] ^= 1;
    }
    g_autofree char *twice = g_strconcat(text, text, NULL);
    assert_refused(store, twice, -1, "goes on after its checksum");
    assert_refused(store, "", 0, "it is empty");
    assert_refused(store, "\xff\xfe{", -1, "UTF-16");
    g_autoptr(GPtrArray) cells = store_cells(store, NULL, NULL);
    g_assert_cmpuint(cells->len, ==, 0);
}

/* With the first `from` replaced, and a checksum that holds. */
static char *resealed(const char *bundle, const char *from, const char *to) {
    g_autoptr(GString) text = g_string_new_len(bundle, strstr(bundle, "{\"sha256\"") - bundle);
    if (!g_string_replace(text, from, to, 1))
        g_error("the bundle lacks %s", from);
    g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, -1);
    return g_strdup_printf("%s{\"sha256\":\"%s\"}\n", text->str, sum);
}

static void invalid_records_are_refused_by_field(void) {
    static const char *const cases[][3] = {
        {"\"version\":2", "\"version\":3", "newer release"},
        {"\"a/data.bin\"", "\"../data.bin\"", "path: \"../data.bin\" is not"},
        {"\"a/data.bin\"", "\"/etc/data.bin\"", "not a path inside the course"},
        {"\"a/data.bin\"", "\"a/empty\"", "there twice"},
        {"\"a/data.bin\"", "\"a\"", "folder of another"},
        {"\"folder\":\"add\"", "\"folder\":\"add/../..\"", "not a folder inside the course"},
        {"\"lesson\":\"add\"", "\"lesson\":\"\"", "lesson:"},
        {"add/evidence/run-2026-01-01.txt", "add/main.cu", "the transcript is not"},
        {"add/evidence/run-2026-01-01.txt", "add/evidence/run-2026-01-02.txt", "run's night"},
        {"\"night\":\"2026-01-01\"", "\"night\":\"2026-02-30\"", "not a date"},
        {"\"id\":\"2", "\"id\":\"\\n", "not a run's id"},
        {"\"kind\":\"gpu\"", "\"kind\":\"tpu\"", "not a known value"},
        {"\"model\":\"H100\"", "\"model\":\"host\"", "does not fit its model"},
        {"\"order\":1,", "\"order\":9223372036854775807,", "order:"},
        {"\"grid\":[1,2,3]", "\"grid\":[1,2]", "not three numbers"},
        {"\"registers\":32", "\"registers\":-2", "registers: -2"},
        {"\"tolerance\":", "\"tolerance\":-", "no negative"},
        {"\"cuda\":true", "\"cuda\":true,\"extra\":1", "\"extra\" is not a known field"},
        {"\"cuda\":true", "\"cuda\":true,\"cuda\":true", "duplicate"},
        {"\"verdict\":\"unsure\",", "", "verdict is missing"},
        {"\"reason\":\"why\"", "\"reason\":\"a\\u0000\"", "not valid JSON"},
        {"\"NVCC_CCBIN\":\"g++\"", "\"NVCC_CCBIN\":7", "an object of texts"},
        {"\"content\":\"add\"", "\"content\":\"sub\"", "does not match its hash"},
        {"\"base64\":\"", "\"base64\":\"!", "not base64"},
        {"\"path\":\"a/empty\",\"hash\":\"e", "\"path\":\"a/empty\",\"hash\":\"f", "not in the"},
        {"\"status\":\"passed\"", "\"status\":\"failed\"", "never adopted"},
        {"\"add\",\"model\":\"H100\"", "\"add\",\"model\":\"T4\"", "does not follow"},
        {"\"kind\":\"adopt\"", "\"kind\":\"bless\"", "from a newer release"},
        {"\"cuda\":true", "\"cuda\":true,\"later\":1", "from a newer release"},
        {"{\"verdict\":{", "{\"decision\":{", "not followed by its verdict"},
        {"\"samples\":[{\"status\":\"passed\"},", "\"samples\":[", "an entry for each sample"},
        {"\"kind\":\"adopt\"", "\"kind\":\"accept\"", "a name and a reason"},
        {"{\"run\":{", "{\"walk\":{", "line 2: \"walk\" is not a known kind"}};
    g_autofree char *bundle = small_bundle();
    g_autoptr(Store) store = new_store();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = resealed(bundle, cases[i][0], cases[i][1]);
        assert_refused(store, text, -1, cases[i][2]);
    }
}

static void other_content_under_a_known_id_is_refused(void) {
    g_autofree char *bundle = small_bundle();
    g_autofree char *other_result = resealed(bundle, "\"why\"", "\"because\"");
    g_autofree char *other_run = resealed(bundle, "580.1", "580.2");
    g_autoptr(Store) store = new_store();
    assert_imports(store, bundle);
    assert_refused(store, other_result, -1, "the result of add in run");
    assert_refused(store, other_run, -1, "already known by that id");
}

static void too_large_a_file_is_refused_unread(void) {
    g_autoptr(GError) error = NULL;
    g_free(small_bundle());
    g_assert_cmpint(truncate(bundle_path, (2LL << 30) + 1), ==, 0);
    g_assert_null(bundle_runs(bundle_path, &error));
    g_assert_nonnull(strstr(error->message, "over 2 GiB"));
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    folder = temp_folder_new(g_get_tmp_dir(), NULL);
    bundle_path = g_build_filename(folder, "a bundle.jsonl", NULL);
#define ADD_TEST(name) g_test_add_func("/bundle/" #name, name)
    ADD_TEST(every_field_round_trips);
    ADD_TEST(any_order_gives_the_same_database);
    ADD_TEST(baselines_come_with_the_latest_result_and_duel);
    ADD_TEST(a_windows_checkout_reads_the_same);
    ADD_TEST(any_cut_or_changed_byte_is_refused);
    ADD_TEST(invalid_records_are_refused_by_field);
    ADD_TEST(other_content_under_a_known_id_is_refused);
    ADD_TEST(too_large_a_file_is_refused_unread);
    int status = g_test_run();
    g_free(bundle_path);
    temp_folder_free(folder);
    return status;
}
