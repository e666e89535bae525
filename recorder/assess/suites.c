#include "assess/suites.h"

#include <string.h>

#define CTEST_CASE "^ *\\d+/\\d+ Test +#\\d+: (?<name>\\S+) \\.*+ *+"
#define PYTEST_CASE "(?<name>[^\\s:]++::\\S++)"
#define PYTEST_COUNTS(kinds) "(?:\\d++ (?:" kinds ")(?:, )?)++ in \\d"
#define UNRUN "skipped|deselected|warnings?"

/* The first row that matches decides. */
static const struct {
    const char *cue; /* the pattern is tried only on a line that holds this */
    const char *pattern;
    Meanings meanings;
} runner_lines[] = {
    /* GoogleTest */
    {"FAILED  ]", "^\\[  FAILED  \\] (?:\\d+ tests?,|(?<name>[^\\s,]+))", MEANING(FAILURE)},
    {"PASSED  ]", "^\\[  PASSED  \\] 0 tests", MEANING(WAIVER)},
    {"PASSED  ]", "^\\[  PASSED  \\] \\d+ tests?\\.$", MEANING(SUCCESS)},
    {" ] ", "^\\[(?: RUN      |       OK |  SKIPPED | DISABLED )\\] \\S+(?: \\(\\d+ ms\\))?$", 0},
    {"SKIPPED ]", "^\\[  SKIPPED \\] \\d+ tests?, listed", 0},
    {"-] ", "^\\[-{10}\\] \\d+ tests? from ", 0},
    /* Catch2 and doctest */
    {" | ", "^(?:\\[doctest\\] )? *(?:test cases|assertions):.*\\| +[1-9]\\d* failed(?! as)",
     MEANING(FAILURE)},
    {"test cases:", "^test cases: +\\d+ \\| +\\d+ skipped$", MEANING(WAIVER)},
    {" | ", "^(?:\\[doctest\\] )? *(?:test cases|assertions): +\\d+ \\| +\\d+ passed",
     MEANING(SUCCESS)},
    {"No test", "^No tests (?:ran|were found)|^No test cases matched", MEANING(WAIVER)},
    /* CTest */
    {"Test ", CTEST_CASE "(?:Passed|\\*{3}Skipped|\\*{3}Not Run \\(Disabled)", 0},
    {"Test ", CTEST_CASE "(?:\\*{3}|Subprocess|Child)", MEANING(FAILURE)},
    {"Start ", "^ +Start +\\d+: \\S+$", 0},
    /* pytest and unittest */
    {"::", "^" PYTEST_CASE " (?:PASSED|SKIPPED|XFAIL|XPASS)\\b", 0},
    {"::", "^(?|" PYTEST_CASE " (?:FAILED|ERROR)\\b|(?:FAILED|ERROR) " PYTEST_CASE ")",
     MEANING(FAILURE)},
    {"SKIPPED [", "^SKIPPED \\[\\d+\\] \\S+\\.py:", 0},
    {" in ", "^=* ?(?:no tests ran in \\d|" PYTEST_COUNTS(UNRUN) ")", MEANING(WAIVER)},
    {" in ", "^=* ?" PYTEST_COUNTS("passed|xfailed|xpassed|" UNRUN), MEANING(SUCCESS)},
    {".py ", "^\\S+\\.py [.sxX]+ +\\[ *\\d+%\\]$", 0},
    {") ... ", "^\\w+ \\([\\w.]+\\) \\.{3} (?:ok$|skipped|expected failure)", 0},
    {": test", "^(?:FAIL|ERROR): (?<name>test\\w*) \\(", MEANING(FAILURE)},
    {"Ran 0 ", "^Ran 0 tests in ", MEANING(WAIVER)},
    {"OK (", "^OK \\((?:(?:skipped|expected failures)=\\d+(?:, )?)+\\)$", MEANING(SUCCESS)},
    /* TAP */
    {"not ok", "^ *not ok\\b.*# *TODO\\b", 0},
    {"not ok", "^ *not ok \\d+ (?:- )?(?<name>[^#]*[^#\\s])", MEANING(FAILURE)},
    {"ok ", "^ *ok \\d+(?: - | [a-z#/]|$)(?!.*(?:fail(?:ed|ures)|errors)[:= ]+[1-9])",
     MEANING(SUCCESS)},
    {"1..0", "^1\\.\\.0\\b", MEANING(WAIVER)},
    {"Bail out!", "^Bail out!", MEANING(FAILURE)},
};

enum { WIDEST_LINE = 1000, CATCH_DASHES = 79 };

void suite_clear(Suite *suite) {
    g_clear_pointer(&suite->failing_case, g_free);
    g_clear_pointer(&suite->title, g_free);
}

/* Catch2 prints a case's name under a line of dashes, and then its failed assertions. */
static void follow_catch(Suite *suite, const char *line) {
    if (suite->title && !suite->failing_case && g_str_has_suffix(line, ": FAILED:"))
        suite->failing_case = g_strdup(suite->title);
    bool dashes = strspn(line, "-") == CATCH_DASHES;
    if (suite->after_dashes && !dashes && !strchr(line, ':')) {
        g_free(suite->title);
        suite->title = g_strdup(line);
    }
    suite->after_dashes = dashes;
}

static bool is_tap_case(const char *line) {
    return g_str_equal(line, "ok") || g_str_has_prefix(line, "ok ") ||
           g_str_has_prefix(line, "not ok");
}

static void follow_tap(Suite *suite, const char *line, const char *place) {
    guint64 planned = 0;
    if (g_str_has_prefix(line, "1..") &&
        g_ascii_string_to_unsigned(line + strlen("1.."), 10, 1, G_MAXUINT32, &planned, NULL)) {
        suite->plan = place;
        suite->planned += planned;
    }
    suite->reported += is_tap_case(line);
}

static void count_skips(Suite *suite, const char *line, const char *place) {
    static GRegex *a_case, *a_skip;
    bool is_ctest_case =
        strstr(line, "Test ") && g_regex_match(phrase_regex(&a_case, CTEST_CASE), line, 0, NULL);
    if (!is_ctest_case && !is_tap_case(line))
        return;
    suite->cases++;
    if (g_regex_match(phrase_regex(&a_skip, "# *SKIP|\\*{3}Skipped|\\(Disabled\\)"), line, 0,
                      NULL) &&
        !suite->skipped++)
        suite->first_skip = place;
}

bool suite_read(Suite *suite, const char *line, const char *place, Meanings *meanings) {
    static GRegex *compiled[G_N_ELEMENTS(runner_lines)];
    if (strlen(line) > WIDEST_LINE)
        return false;
    follow_catch(suite, line);
    follow_tap(suite, line, place);
    count_skips(suite, line, place);
    for (guint i = 0; i < G_N_ELEMENTS(runner_lines); i++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!strstr(line, runner_lines[i].cue) ||
            !g_regex_match(phrase_regex(&compiled[i], runner_lines[i].pattern), line, 0, &match))
            continue;
        *meanings = runner_lines[i].meanings;
        g_autofree char *name = g_match_info_fetch_named(match, "name");
        if (*meanings == MEANING(FAILURE) && !suite->failing_case && name && *name)
            suite->failing_case = g_steal_pointer(&name);
        return true;
    }
    return false;
}

const char *suite_broken_plan(const Suite *suite) {
    return suite->reported && suite->reported < suite->planned ? suite->plan : NULL;
}

const char *suite_all_skipped(const Suite *suite) {
    return suite->skipped == suite->cases ? suite->first_skip : NULL;
}
