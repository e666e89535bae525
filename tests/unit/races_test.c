/* Which baselines excuse a change on another card. tests/cli/races.bats has the nights after. */
#include "played.h"

#include "base/each.h"

/* What a night's four plain and four pinned runs print, with a letter for each: "a" stands for the
 * sum 1100, "b" for 1200, and so on. */
typedef struct {
    const char *plain, *pinned;
} Night;

static Result *played_totals(Night night, const char *card, const char *total) {
    Result *result = played_result("build");
    result->run->environment.card = g_strdup(card);
    for (int run = 0; run < 8; run++) {
        bool pinned = run % 2;
        int sum = 1100 + 100 * ((pinned ? night.pinned : night.plain)[run / 2] - 'a');
        g_autofree char *output = g_strdup_printf("sum %d\ntotal %s", sum, total);
        play(result->samples, output, pinned ? "" : NULL)->pinned = pinned;
    }
    return result;
}

static Result *played_night(Night night, const char *card) {
    return played_totals(night, card, "4096");
}

static bool doubts_race(const Result *result) {
    EACH (const Doubt, doubt, result->doubts)
        if (doubt->kind == DOUBT_RACE)
            return true;
    return false;
}

static const Night racy = {"cbbb", "aaaa"}, other_way = {"bbbb", "dddd"};

static void test_it_takes_a_sign_in_the_baseline(void) {
    static const struct {
        Night baseline, tonight;
        Verdict verdict;
    } examples[] = {
        {{"bbbb", "aaaa"}, {"bbbb", "dddd"}, VERDICT_UNSURE},
        {{"cbbb", "aaaa"}, {"bbbb", "dddd"}, VERDICT_UNSURE},
        {{"cbbb", "aaaa"}, {"bbbb", "aaaa"}, VERDICT_SAME},
        /* Steady, and seeded: here the card may be faulty. */
        {{"aaaa", "aaaa"}, {"dddd", "dddd"}, VERDICT_DRIFT},
        {{"bcef", "aaaa"}, {"ghij", "dddd"}, VERDICT_DRIFT},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
        g_test_message("example %zu", i);
        g_autoptr(Result) baseline = played_night(examples[i].baseline, "first");
        g_autoptr(Result) tonight = played_night(examples[i].tonight, "second");
        g_assert_cmpint(judged(baseline, tonight), ==, examples[i].verdict);
        g_assert_cmpint(doubts_race(tonight), ==, examples[i].verdict == VERDICT_UNSURE);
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
