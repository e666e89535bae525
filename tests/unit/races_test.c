/* Which baselines excuse a change on another card. tests/cli/races.bats has the nights after. */
#include "played.h"

/* `sums` are as played_rounds takes them: of a plain and a pinned run by turns. */
static Result *played_totals(const char *sums, const char *card, const char *total) {
    g_autofree char *format = g_strconcat("sum @\ntotal ", total, NULL);
    Result *result = played_rounds("build", format, sums);
    result->run->environment.card = g_strdup(card);
    return result;
}

static Result *played_night(const char *sums, const char *card) {
    return played_totals(sums, card, "4096");
}

static const char racy[] = "1300|1100|1200|1100|1200|1100|1200|1100";
static const char one_way[] = "1200|1100|1200|1100|1200|1100|1200|1100";
static const char other_way[] = "1200|1400|1200|1400|1200|1400|1200|1400";

static void test_it_takes_a_sign_in_the_baseline(void) {
    static const struct {
        const char *baseline, *tonight;
        Verdict verdict;
    } examples[] = {
        {one_way, other_way, VERDICT_UNSURE},
        {racy, other_way, VERDICT_UNSURE},
        {racy, one_way, VERDICT_SAME},
        /* Steady, and seeded: here the card may be faulty. */
        {"1100*8", "1400*8", VERDICT_DRIFT},
        {"1200|1100|1300|1100|1500|1100|1600|1100", "1700|1400|1800|1400|1900|1400|2000|1400",
         VERDICT_DRIFT},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
        g_test_message("example %zu", i);
        g_autoptr(Result) baseline = played_night(examples[i].baseline, "first");
        g_autoptr(Result) tonight = played_night(examples[i].tonight, "second");
        g_assert_cmpint(judged(baseline, tonight), ==, examples[i].verdict);
        g_assert_cmpint(doubt_of(tonight, DOUBT_RACE) != NULL, ==,
                        examples[i].verdict == VERDICT_UNSURE);
    }
}

static void test_any_other_change_is_still_drift(void) {
    g_autoptr(Result) baseline = played_night(racy, "first");
    g_autoptr(Result) edited = played_night(other_way, "second");
    g_autoptr(Result) new_driver = played_night(other_way, "second");
    g_autoptr(Result) new_package = played_night(other_way, "second");
    g_autoptr(Result) same_card = played_night(other_way, "first");
    g_assert_cmpint(judged(baseline, same_card), ==, VERDICT_DRIFT);
    g_free(edited->build_key);
    edited->build_key = g_strdup("edited");
    new_driver->run->environment.driver = g_strdup("590.1");
    baseline->packages = g_strsplit("torch 2.8", ",", -1);
    new_package->packages = g_strsplit("torch 2.9", ",", -1);
    g_assert_cmpint(judged(baseline, edited), ==, VERDICT_DRIFT);
    g_assert_cmpint(judged(baseline, new_driver), ==, VERDICT_DRIFT);
    g_assert_cmpint(judged(baseline, new_package), ==, VERDICT_DRIFT);
}

static void test_a_steady_value_is_still_compared(void) {
    g_autoptr(Result) baseline = played_night(racy, "first");
    g_autoptr(Result) lost = played_totals(other_way, "second", "0");
    g_autoptr(Result) nan = played_totals(other_way, "second", "nan");
    g_assert_cmpint(judged(baseline, lost), ==, VERDICT_DRIFT);
    g_assert_cmpint(judged(baseline, nan), ==, VERDICT_DRIFT);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/races/a-sign-in-the-baseline", test_it_takes_a_sign_in_the_baseline);
    g_test_add_func("/races/other-changes", test_any_other_change_is_still_drift);
    g_test_add_func("/races/steady-values", test_a_steady_value_is_still_compared);
    return g_test_run();
}
