#include "played.h"

#include "base/each.h"

#include <string.h>

typedef struct {
    int grid, registers, ns;
    const char *digest;
} Launch;

static const Launch usual = {8, 16, 50000, "aa"};

static void play_runs(GPtrArray *samples, int count, Launch run) {
    for (int i = 0; i < count; i++) {
        g_autofree char *events = g_strdup_printf(
            "{\"event\":\"kernel\",\"name\":\"_Z3addPfi\",\"grid\":[%d,1,1],\"block\":[256,1,1],"
            "\"registers\":%d,\"ns\":%d}\n{\"event\":\"result\",\"bytes\":8000,\"digest\":\"%s\"}\n",
            run.grid, run.registers, run.ns + i * 10, run.digest);
        play(samples, "", events);
    }
}

static Result *night_of(const char *build, Launch run) {
    Result *result = played_outputs(build, "ok");
    play_runs(result->samples, 4, run);
    return result;
}

static void hold_duel(Result *tonight, int old_ns, int new_ns) {
    tonight->duel_key = g_strdup("old");
    play_runs(tonight->duel_old, 10, (Launch){8, 16, old_ns, "aa"});
    play_runs(tonight->duel_new, 10, (Launch){8, 16, new_ns, "aa"});
}

static void assert_finding(const Result *result, Kind kind, Level level, const char *words) {
    EACH (const Finding, finding, result->findings) {
        g_test_message("%s", finding->summary);
        if (finding->kind == kind && finding->level == level && strstr(finding->summary, words))
            return;
    }
    g_assert_not_reached();
}

static void test_changes(void) {
    g_autoptr(Result) baseline = night_of("old", usual);
    g_autoptr(Result) quiet = night_of("old", usual);
    g_autoptr(Result) changed = night_of("old", (Launch){7, 24, 50000, "bb"});
    g_assert_cmpint(judged(baseline, quiet), ==, VERDICT_SAME);
    g_assert_cmpint(judged(baseline, changed), ==, VERDICT_DRIFT);
    assert_finding(changed, KIND_RESULT, LEVEL_DRIFT, "copy 1 of 1 (8000 bytes, after add)");
    assert_finding(changed, KIND_LAUNCH, LEVEL_DRIFT, "add<<<7, 256>>> is new");
    assert_finding(changed, KIND_BUILD, LEVEL_DRIFT, "add: 16 -> 24 registers");
}

/* A compiled lesson whose kernel got `built` registers from ptxas, and ran with `traced`. */
static Result *compiled_night(const char *build, int built, int traced, const char *driver) {
    Result *result = night_of(build, (Launch){8, traced, 50000, "aa"});
    result->run->environment.driver = g_strdup(driver);
    result->recipe = recipe_new();
    result->recipe->cuda = true;
    result->build = build_new();
    if (built != UNKNOWN) {
        KernelUsage usage = {g_strdup("_Z3addPfi"), built, 0};
        g_ptr_array_add(result->build->usage, g_memdup2(&usage, sizeof usage));
    }
    return result;
}

static void test_registers_that_the_compiler_chose(void) {
    static const struct {
        const char *build, *driver;
        int built_before, built, traced;
        Level level;
    } examples[] = {
        {"old", "580", 19, 22, 20, LEVEL_NOTE}, /* day 23 on an H200 */
        {"old", "580", 22, 22, 26, LEVEL_NOTE},
        {"old", "580", 22, 22, 27, LEVEL_DRIFT},
        {"old", "580", 19, 11, 11, LEVEL_DRIFT},
        {"old", "580", UNKNOWN, UNKNOWN, 20, LEVEL_NOTE},
        {"old", "590", 19, 22, 20, LEVEL_NOTE},
        {"old", "590", 22, 22, 20, LEVEL_DRIFT},
        {"new", "580", 22, 22, 20, LEVEL_DRIFT},
        {"new", "580", 22, 23, 20, LEVEL_DRIFT},
        {"new", "580", UNKNOWN, UNKNOWN, 20, LEVEL_DRIFT},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
        g_autoptr(Result) baseline = compiled_night("old", examples[i].built_before, 19, "580");
        g_autoptr(Result) tonight = compiled_night(examples[i].build, examples[i].built,
                                                   examples[i].traced, examples[i].driver);
        hold_duel(tonight, 50000, 50000);
        g_assert_cmpint(judged(baseline, tonight), ==,
                        examples[i].level == LEVEL_NOTE ? VERDICT_SAME : VERDICT_DRIFT);
        assert_finding(tonight, KIND_BUILD, examples[i].level, "add: 19 -> ");
    }
    g_autoptr(Result) script = night_of("old", usual);
    g_autoptr(Result) later = night_of("old", (Launch){8, 17, 50000, "aa"});
    g_assert_cmpint(judged(script, later), ==, VERDICT_DRIFT);
}

static void test_spills_that_the_compiler_chose(void) {
    static const struct {
        const char *build;
        int bytes;
        Level level;
    } examples[] = {{"old", 28, LEVEL_NOTE}, {"old", 32, LEVEL_DRIFT}, {"new", 4, LEVEL_DRIFT}};
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
        g_autoptr(Result) baseline = compiled_night("old", 32, 32, "580");
        g_autoptr(Result) tonight = compiled_night(examples[i].build, 32, 32, "580");
        ((KernelUsage *)tonight->build->usage->pdata[0])->spill_bytes = examples[i].bytes;
        hold_duel(tonight, 50000, 50000);
        g_assert_cmpint(judged(baseline, tonight), ==,
                        examples[i].level == LEVEL_NOTE ? VERDICT_SAME : VERDICT_DRIFT);
        assert_finding(tonight, KIND_BUILD, examples[i].level, "bytes spilled");
    }
}

static void test_results_that_vary(void) {
    g_autoptr(Result) steady = night_of("old", usual);
    g_autoptr(Result) wavering = night_of("old", usual);
    g_autoptr(Result) edited = night_of("new", usual);
    g_autoptr(Result) other = night_of("old", (Launch){8, 16, 50000, "cc"});
    play_runs(wavering->samples, 1, (Launch){8, 16, 50000, "bb"});
    play_runs(edited->samples, 1, (Launch){8, 16, 50000, "bb"});
    g_assert_cmpint(judged(steady, wavering), ==, VERDICT_UNSURE);
    g_assert_cmpint(judged(steady, edited), ==, VERDICT_DRIFT);
    /* One odd run masks nothing, but two show that the result varies. */
    g_assert_cmpint(judged(wavering, other), ==, VERDICT_UNSURE);
    play_runs(wavering->samples, 1, (Launch){8, 16, 50000, "dd"});
    g_assert_cmpint(judged(wavering, other), ==, VERDICT_SAME);
    assert_finding(other, KIND_RESULT, LEVEL_NOTE, "varies by nature");
}

/* A baseline of format 1 has only the old digest, which tonight's copy carries as its second. */
static void test_digests_of_one_algorithm_are_compared(void) {
    g_autoptr(Result)
        old = night_of("old", usual),
        new = night_of("old", (Launch){8, 16, 50000, "aa\",\"xxh3\":\"0000000000000001"});
    g_autoptr(Result) subtle =
        night_of("old", (Launch){8, 16, 50000, "aa\",\"xxh3\":\"0000000000000002"});
    g_autoptr(Result) other =
        night_of("old", (Launch){8, 16, 50000, "bb\",\"xxh3\":\"0000000000000002"});
    g_assert_cmpint(judged(old, new), ==, VERDICT_SAME);
    g_assert_cmpint(judged(new, old), ==, VERDICT_SAME);
    g_assert_cmpint(judged(old, other), ==, VERDICT_DRIFT);
    g_assert_cmpint(judged(new, subtle), ==, VERDICT_DRIFT);
}

static void test_no_trace_keeps_drift_open(void) {
    g_autoptr(Result) baseline = night_of("old", usual);
    g_autoptr(Result) changed = night_of("new", (Launch){8, 16, 50000, "bb"});
    g_autoptr(Result) blind = played_outputs("new", "ok");
    g_assert_cmpint(judged(baseline, blind), ==, VERDICT_SAME);
    judged(baseline, changed);
    drift_judge(blind, &(Precedent){.baseline = baseline, .traced = changed});
    g_assert_cmpint(blind->verdict, ==, VERDICT_DRIFT);
}

static void test_a_duel_decides(void) {
    g_autoptr(Result) baseline = night_of("old", usual);
    g_autoptr(Result) slower = night_of("new", usual);
    g_autoptr(Result) faster = night_of("new", usual);
    g_autoptr(Result) slow_card = night_of("new", (Launch){8, 16, 70000, "aa"});
    hold_duel(slower, 45000, 50000);
    hold_duel(faster, 50000, 40000);
    hold_duel(slow_card, 70000, 70100);
    g_assert_cmpint(judged(baseline, slower), ==, VERDICT_DRIFT);
    g_assert_cmpint(judged(baseline, faster), ==, VERDICT_SAME);
    assert_finding(faster, KIND_TIMING, LEVEL_NOTE, "faster");
    g_assert_cmpint(judged(baseline, slow_card), ==, VERDICT_UNSURE);
}

static void test_history_judges_a_new_driver(void) {
    g_autoptr(Result) baseline = night_of("old", usual);
    g_autoptr(Result) first = night_of("old", (Launch){8, 16, 60000, "aa"});
    g_autoptr(Result) second = night_of("old", (Launch){8, 16, 60000, "aa"});
    g_assert_cmpint(judged(baseline, first), ==, VERDICT_UNSURE);
    drift_judge(second, &(Precedent){.baseline = baseline, .previous = first});
    g_assert_cmpint(second->verdict, ==, VERDICT_UNSURE);
    second->run->environment.driver = g_strdup("590.1");
    drift_judge(second, &(Precedent){.baseline = baseline, .previous = first});
    assert_finding(second, KIND_TIMING, LEVEL_DRIFT, "judged by history");
}

static void test_a_shared_card_is_not_timed(void) {
    g_autoptr(Result) baseline = night_of("old", usual);
    g_autoptr(Result) shared = night_of("old", (Launch){8, 16, 90000, "aa"});
    EACH (Sample, sample, shared->samples)
        sample->before.other_processes = 1;
    g_assert_cmpint(judged(baseline, shared), ==, VERDICT_SAME);
    drift_summarize_times(shared);
    g_assert_cmpuint(shared->timings->len, ==, 0);
}

static void set_state(GPtrArray *samples, int throttle, int sm_mhz) {
    EACH (Sample, sample, samples) {
        sample->after.throttle = throttle;
        sample->after.sm_mhz = sm_mhz;
    }
}

static void test_a_capped_card_is_judged_by_its_clock(void) {
    g_autoptr(Result) baseline = night_of("old", usual);
    g_autoptr(Result) capped = night_of("old", (Launch){8, 16, 100000, "aa"});
    set_state(baseline->samples, 0, 1980);
    set_state(capped->samples, 0x4, 990);
    g_assert_cmpint(judged(baseline, capped), ==, VERDICT_SAME);
    assert_finding(capped, KIND_TIMING, LEVEL_NOTE, "in step with the clock");
    set_state(capped->samples, 0x4, 1900);
    g_assert_cmpint(judged(baseline, capped), ==, VERDICT_UNSURE);
}

static void test_a_hot_duel_needs_a_steady_clock(void) {
    g_autoptr(Result) baseline = night_of("old", usual);
    g_autoptr(Result) edited = night_of("new", usual);
    hold_duel(edited, 50000, 60000);
    set_state(edited->duel_old, 0x20, 1500);
    set_state(edited->duel_new, 0x20, 1250);
    g_assert_cmpint(judged(baseline, edited), ==, VERDICT_SAME);
    g_assert_false(drift_duel_is_decided(edited, true));
    set_state(edited->duel_new, 0x20, 1490);
    g_assert_cmpint(judged(baseline, edited), ==, VERDICT_DRIFT);
}

/* A duel as the recorder holds it, on a capped card that slows as it warms, by 4% in all, and whose
 * runs scatter by 2% either way. */
static Verdict capped_duel(const Result *baseline, double slowdown, GRand *random) {
    g_autoptr(Result) edited = night_of("new", usual);
    edited->duel_key = g_strdup("old");
    for (int turn = 0; turn < 20 && (turn % 4 || !drift_duel_is_decided(edited, true)); turn++) {
        bool own = turn % 4 == 1 || turn % 4 == 2;
        GPtrArray *side = own ? edited->duel_new : edited->duel_old;
        double card = (1.04 - 0.04 / (1 + turn)) * g_rand_double_range(random, 0.98, 1.02);
        play_runs(side, 1, (Launch){8, 16, (int)(50000 * card * (own ? slowdown : 1)), "aa"});
        set_state(side, 0x4, g_rand_int_range(random, 1300, 1980));
    }
    return judged(baseline, edited);
}

static void test_a_capped_duel_sees_ten_percent(void) {
    g_autoptr(Result) baseline = night_of("old", (Launch){8, 16, 55000, "aa"});
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 100; trial++) {
        g_assert_cmpint(capped_duel(baseline, 1.1, random), ==, VERDICT_DRIFT);
        g_assert_cmpint(capped_duel(baseline, 1, random), ==, VERDICT_SAME);
    }
}

static void test_other_kernels_are_timed_together(void) {
    g_autoptr(Result) baseline = night_of("old", usual);
    g_autoptr(Result) edited = night_of("new", (Launch){4, 16, 55000, "aa"});
    edited->duel_key = g_strdup("old");
    play_runs(edited->duel_old, 6, usual);
    play_runs(edited->duel_new, 6, (Launch){4, 16, 55000, "aa"});
    judged(baseline, edited);
    assert_finding(edited, KIND_TIMING, LEVEL_DRIFT, "all kernels together: 50 us -> 55 us");
}

static void test_printed_times(void) {
    g_autoptr(Result) baseline = played_outputs("a", "copy took 900 us at 40 GB/s");
    g_autoptr(Result) tonight = played_outputs("a", "copy took 4.5 ms at 8 GB/s");
    g_assert_cmpint(judged(baseline, tonight), ==, VERDICT_UNSURE);
    assert_finding(tonight, KIND_TIMING, LEVEL_UNSURE, "900 us -> 4.5 ms");
    assert_finding(tonight, KIND_TIMING, LEVEL_UNSURE, "40 GB/s -> 8 GB/s");
}

/* Sixty times that are drawn at random, but for the first, which is about `first_ms`. */
static void play_random_times(GPtrArray *samples, double first_ms, GRand *random) {
    g_autoptr(GString) output = g_string_new(NULL);
    for (int i = 0; i < 60; i++)
        g_string_append_printf(output, "took %.3f ms\n",
                               (i ? 0 : first_ms) + g_rand_double_range(random, 1, 9));
    play(samples, output->str, NULL);
}

static Verdict duel_of_random_times(double slowdown_ms, GRand *random) {
    g_autoptr(Result) baseline = played_result("old"), edited = played_result("new");
    for (int run = 0; run < 4; run++) {
        play_random_times(baseline->samples, 0, random);
        play_random_times(edited->samples, slowdown_ms, random);
    }
    edited->duel_key = g_strdup("old");
    for (int turn = 0; turn < 20 && (turn % 4 || !drift_duel_is_decided(edited, false)); turn++) {
        bool own = turn % 4 == 1 || turn % 4 == 2;
        play_random_times(own ? edited->duel_new : edited->duel_old, own ? slowdown_ms : 0, random);
    }
    return judged(baseline, edited);
}

static void test_many_times_lose_no_duel_by_chance(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int alarms = 0;
    for (int trial = 0; trial < 100; trial++)
        alarms += duel_of_random_times(0, random) == VERDICT_DRIFT;
    g_assert_cmpint(alarms, ==, 0);
    g_assert_cmpint(duel_of_random_times(10, random), ==, VERDICT_DRIFT);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/trace-drift/changes", test_changes);
    g_test_add_func("/trace-drift/chance-registers", test_registers_that_the_compiler_chose);
    g_test_add_func("/trace-drift/chance-spills", test_spills_that_the_compiler_chose);
    g_test_add_func("/trace-drift/results-that-vary", test_results_that_vary);
    g_test_add_func("/trace-drift/digests", test_digests_of_one_algorithm_are_compared);
    g_test_add_func("/trace-drift/no-trace-keeps-drift-open", test_no_trace_keeps_drift_open);
    g_test_add_func("/trace-drift/a-duel-decides", test_a_duel_decides);
    g_test_add_func("/trace-drift/history-judges-a-new-driver", test_history_judges_a_new_driver);
    g_test_add_func("/trace-drift/a-shared-card-is-not-timed", test_a_shared_card_is_not_timed);
    g_test_add_func("/trace-drift/capped-history", test_a_capped_card_is_judged_by_its_clock);
    g_test_add_func("/trace-drift/hot-duel", test_a_hot_duel_needs_a_steady_clock);
    g_test_add_func("/trace-drift/capped-duel", test_a_capped_duel_sees_ten_percent);
    g_test_add_func("/trace-drift/total", test_other_kernels_are_timed_together);
    g_test_add_func("/trace-drift/printed-times", test_printed_times);
    g_test_add_func("/trace-drift/many-times", test_many_times_lose_no_duel_by_chance);
    return g_test_run();
}
