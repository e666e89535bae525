#include "base/files.h"
#include "base/text.h"
#include "execute/cmake/ctest.h"
#include "execute/diagnosis.h"
#include "execute/target.h"

#define PROGRAM "\"/t/cmake-build/day/scan\""
#define IN(folder) "{\"name\": \"WORKING_DIRECTORY\", \"value\": \"" folder "\"}"
#define AT_HOME "\"properties\": [" IN("/t/cmake-build/day") "]"

/* `expected` is the command as typed, "" for the bare program, or NULL where no test runs it. */
static void check_tests(const char *tests, bool discovers, const char *expected) {
    g_autofree char *text = g_strdup_printf("{\"tests\": [%s]}", tests);
    json_auto_t *listing = json_loads(text, 0, NULL);
    g_assert_nonnull(listing);
    CtestPlaces places = {"/t", "/t/day", "/t/cmake-build/day/scan", "/t/cmake-build/day",
                          NULL, discovers};
    g_auto(GStrv) run = NULL;
    bool tested = ctest_command(listing, &places, &run);
    g_autofree char *typed = run ? text_command((const char *const *)run) : g_strdup("");
    g_assert_cmpstr(tested ? typed : NULL, ==, expected);
}

static void test_discovered_cases_are_one_run(void) {
    const char *cases =
        "{\"name\": \"Scan.A\", \"command\": [" PROGRAM
        ", \"--gtest_filter=Scan.A\", \"--gtest_also_run_disabled_tests\"], " AT_HOME "},"
        "{\"name\": \"adds, twice\", \"command\": [" PROGRAM ", \"adds\\\\, twice\"], " AT_HOME "}";
    check_tests(cases, true, "");
}

static void test_own_arguments_stay(void) {
    check_tests("{\"name\": \"small\", \"command\": [" PROGRAM ", \"small\"], " AT_HOME "}", false,
                "env -C ../cmake-build/day ./scan small");
    check_tests("{\"name\": \"t\", \"command\": [" PROGRAM
                ", \"--in=/t/data/a.txt\"], \"properties\": [" IN("/t/day") "]}",
                true, "../cmake-build/day/scan --in=../data/a.txt");
}

static void test_other_tests_are_passed_over(void) {
    check_tests(
        "{\"name\": \"t\", \"command\": [\"/t/cmake-build/day/scan2\"]}, {\"name\": \"unbuilt\"},"
        "{\"name\": \"m\", \"command\": [\"/opt/bin/compute-sanitizer\", " PROGRAM "]}",
        false, NULL);
}

/* CMake 3.30 fetches without a project of its own, and says so in other words. */
static void test_a_failed_download_is_named(void) {
    static const char *const logs[] = {
        "CMake Error at .../FetchContent.cmake:1616 (message):\n  Build step for tiny failed: 1\n",
        "CMake Error at cmake-build/CMakeFiles/fc-tmp/tiny/tiny-gitclone.cmake:55 (message):\n  Failed to clone repository:\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(logs); i++) {
        g_autoptr(Diagnosis) diagnosis = diagnose_build(logs[i]);
        g_assert_cmpstr(diagnosis->cause, ==,
                        "FetchContent could not get tiny, and the system has no such package");
    }
}

static void test_relative_paths(void) {
    static const char *const cases[][3] = {{"/a/b", "/a/b", "."},
                                           {"/a/b/c", "/a", "b/c"},
                                           {"/a", "/a/b/c", "../.."},
                                           {"/a/bc", "/a/b", "../bc"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = files_relative_path(cases[i][0], cases[i][1]);
        g_assert_cmpstr(path, ==, cases[i][2]);
    }
}

static void check_narrowed(const char *command, bool has_card, const char *expected) {
    g_autoptr(GArray) supported = g_array_new(FALSE, FALSE, sizeof(int));
    g_array_append_vals(supported, (int[]){75, 80, 90}, 3);
    g_auto(GStrv) words = g_strsplit(command, " ", -1);
    g_autofree char *reason = NULL;
    g_auto(GStrv) narrow =
        target_narrow(words, &(Targeting){supported, 90, has_card, false, true}, &reason);
    g_autofree char *text = g_strjoinv(" ", narrow);
    g_assert_cmpstr(text, ==, expected ? expected : command);
    g_assert_true(!reason == !expected);
}

static void test_only_the_cards_target_is_built(void) {
    const char *both =
        "nvcc -gencode arch=compute_52,code=sm_52 --generate-code=arch=compute_90a,code=[sm_90a] a.cu";
    check_narrowed(both, true, "nvcc --generate-code=arch=compute_90a,code=[sm_90a] a.cu");
    check_narrowed(both, false, NULL);
    check_narrowed(
        "nvcc -gencode=arch=compute_75,code=sm_75 -gencode=arch=compute_80,code=compute_80 a.cu",
        true, NULL);
}

static void test_whole_cause(void) {
    static const char *const cases[][2] = {
        {"CMake Error at CMakeLists.txt:3 (file):\n  file STRINGS file\n  \"lib/VERSION\" cannot be read.\n",
         "CMake: file STRINGS file \"lib/VERSION\" cannot be read."},
        {"k.cu(9): error: expected a \";\"\nCMake Error at k.cu.o.cmake:280 (message):\n  Error generating k.cu.o\n",
         "expected a \";\""}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Diagnosis) diagnosis = diagnose_build(cases[i][0]);
        g_assert_cmpstr(diagnosis->cause, ==, cases[i][1]);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/cmake/discovered-cases-are-one-run", test_discovered_cases_are_one_run);
    g_test_add_func("/cmake/own-arguments-stay", test_own_arguments_stay);
    g_test_add_func("/cmake/other-tests-are-passed-over", test_other_tests_are_passed_over);
    g_test_add_func("/cmake/a-failed-download-is-named", test_a_failed_download_is_named);
    g_test_add_func("/cmake/relative-paths", test_relative_paths);
    g_test_add_func("/cmake/only-the-cards-target-is-built", test_only_the_cards_target_is_built);
    g_test_add_func("/cmake/whole-cause", test_whole_cause);
    return g_test_run();
}
