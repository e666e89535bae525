/* Sizes, tolerances and bounds of printed numbers, and the outputs of pinned runs. */
#include "played.h"

#include "base/each.h"
#include "drift/text/output_diff.h"
#include "drift/values/files.h"

#include <string.h>

static const Finding *first_finding(const Result *result) {
    g_assert_cmpuint(result->findings->len, >, 0);
    return result->findings->pdata[0];
}

#define assert_size(found, expected) g_assert_cmpstr(size_names[found], ==, size_names[expected])

typedef struct {
    const char *name, *before, *after;
    Size size;
} SizeExample;

static const SizeExample size_examples[] = {
    {"float-bit", "norm 1.41421354", "norm 1.41421366", SIZE_ROUNDING},
    {"last-digit", "loss 0.167", "loss 0.166", SIZE_ROUNDING},
    {"last-digit-carries", "x 0.9999", "x 1.0000", SIZE_ROUNDING},
    {"shortest-form", "x 1", "x 0.9999999", SIZE_ROUNDING},
    {"signed-zero", "x 0.000", "x -0.000", SIZE_ROUNDING},
    {"off-zero", "x 0.000000", "x 0.000001", SIZE_ROUNDING},
    {"coarse-last-digit", "share 0.1", "share 0.2", SIZE_UNKNOWN},
    {"two-last-digits", "loss 0.167", "loss 0.169", SIZE_LARGE},
    {"beyond-a-float", "sum 1000.0000", "sum 1000.0900", SIZE_LARGE},
    {"small-in-a-list", "8.250000 0.000012 -7.500000 3.125000",
     "8.250000 0.000019 -7.500000 3.125000", SIZE_ROUNDING},
    {"small-alone", "total 8.250000 step 0.000012", "total 8.250000 step 0.000019", SIZE_LARGE},
    {"small-beside-huge", "0.250 0.125 9000000.0 0.375", "0.250 0.925 9000000.0 0.375", SIZE_LARGE},
    {"error-of-rounding", "max error 1.19e-07", "max error 2.38e-07", SIZE_ROUNDING},
    {"error-grows", "max error 1.19e-15", "max error 2.38e-07", SIZE_LARGE},
    {"integer", "count 1000000", "count 1000001", SIZE_LARGE},
    {"hexadecimal", "bits 0x3f80000e", "bits 0x3f80000f", SIZE_LARGE},
    {"word", "x 1.50000 up", "x 1.50001 down", SIZE_LARGE},
    {"length", "1.5 2.5", "1.5 2.5 3.5", SIZE_LARGE},
    {"nan", "x 1.5", "x nan", SIZE_LARGE},
    {"overflow", "x 1.0e308", "x 1.0e309", SIZE_LARGE},
    {"spacing", "1.5 2.5", "1.5  2.5", SIZE_LARGE},
    {"later-in-the-line", "a 1.50000 b 7", "a 1.50001 b 8", SIZE_LARGE},
};

static void test_size(const void *data) {
    const SizeExample *example = data;
    g_autoptr(Result) baseline = played_outputs("a", example->before);
    g_autoptr(Result) tonight = played_outputs("b", example->after);
    g_assert_cmpint(judged(baseline, tonight), ==, VERDICT_DRIFT);
    assert_size(first_finding(tonight)->size, example->size);
    assert_size(result_size(tonight), example->size);
}

static void test_figures_cover_all_lines(void) {
    g_autoptr(Result) baseline =
        played_outputs("a", "took 900.5 ms\na 1.0000\nb 2.0000\nc 3.0000\nd 4.0000\ne 8.0 5.0\n");
    g_autoptr(Result) tonight =
        played_outputs("b", "took 901.5 ms\na 1.0000\nb 2.0001\nc 3.0001\nd 4.0001\ne 8.0 7.0\n");
    judged(baseline, tonight);
    g_assert_cmpstr(first_finding(tonight)->summary, ==, "line 6: e 8.0 5.0 -> 7.0");
    g_assert_cmpuint(tonight->findings->len, ==, 4);
    EACH (const Finding, finding, tonight->findings) {
        const Figures *values = finding->values;
        assert_size(finding->size, SIZE_LARGE);
        g_assert_cmpint(values->type, ==, TYPE_F64);
        g_assert_cmpint(values->count, ==, 7);
        g_assert_cmpint(values->changed, ==, 4);
        g_assert_cmpint(values->first, ==, 2);
        g_assert_cmpint(values->worst, ==, 6);
        g_assert_cmpint(values->nonfinite, ==, 0);
        g_assert_cmpfloat(values->max_abs, ==, 2);
        g_assert_cmpfloat(values->scaled, ==, 0.25);
        g_assert_cmpstr(values->first_new, ==, "2.0001");
        g_assert_cmpstr(values->worst_old, ==, "5.0");
    }
}

static void test_figures_of_other_changes(void) {
    static const struct {
        const char *before, *after;
        ValueType type;
        int count, changed, first, nonfinite;
        double max_abs;
    } examples[] = {
        {"n 4 lost 208", "n 4 lost 0", TYPE_I64, 2, 1, 1, 0, 208},
        {"1.5 2.5 3.5", "1.5 -nan 3.5", TYPE_F64, 3, 1, 1, 1, UNKNOWN},
        {"1.5 inf", "1.5 2.5", TYPE_F64, 2, 1, 1, 1, UNKNOWN},
        {"a 1\nb 2 3\nc 4\n", "a 1\nc 4\n", TYPE_I64, 2, 2, 1, 0, UNKNOWN},
        {"a 1\n", "a 1\nb 2.5\n", TYPE_F64, 2, 1, 1, 0, UNKNOWN},
        {"7 up", "7 down", TYPE_BYTES, 1, 0, UNKNOWN, 0, UNKNOWN},
        {"got 1 2 of 9 cells\fgot 4 of 9 cells", "got 5 6 7 of 9 cells inf", TYPE_F64, 5, 2, 3, 1,
         UNKNOWN},
        {"got 1 2 sum 9\fgot 4 sum 9", "got 5 6 7 sum 12", TYPE_I64, 4, 1, 3, 0, 3},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
        g_test_message("%s", examples[i].after);
        g_autoptr(Result) baseline = played_outputs("a", examples[i].before);
        g_autoptr(Result) tonight = played_outputs("b", examples[i].after);
        judged(baseline, tonight);
        const Figures *values = first_finding(tonight)->values;
        g_assert_cmpint(values->type, ==, examples[i].type);
        g_assert_cmpint(values->count, ==, examples[i].count);
        g_assert_cmpint(values->changed, ==, examples[i].changed);
        g_assert_cmpint(values->first, ==, examples[i].first);
        g_assert_cmpint(values->nonfinite, ==, examples[i].nonfinite);
        g_assert_cmpfloat(values->max_abs, ==, examples[i].max_abs);
    }
}

static void test_size_is_the_worst_repeats(void) {
    g_autoptr(Result) baseline = played_outputs("a", "x 1.00000");
    g_autoptr(Result) tonight = played_outputs("b", "x 1.00001\fx 1.00008\fx 1.00001");
    judged(baseline, tonight);
    assert_size(result_size(tonight), SIZE_LARGE);
    g_assert_cmpstr(first_finding(tonight)->values->worst_new, ==, "1.00008");
}

static void test_tolerance(void) {
    static const struct {
        const char *before, *after;
        double relative, absolute;
        Verdict verdict;
    } examples[] = {
        {"x 0.0", "x 3e-9", 1e-3, 0, VERDICT_DRIFT},
        {"x 0.0", "x -3e-9", 1e-3, 1e-8, VERDICT_SAME},
        {"x 0.0", "x 3e-8", 1e-3, 1e-8, VERDICT_DRIFT},
        {"x 0.3", "x 0.4", 0, 0.1, VERDICT_SAME},
        {"x 100.0", "x 100.5", 3e-3, 0.3, VERDICT_SAME},
        {"x 1.0", "x nan", 10, 1e300, VERDICT_DRIFT},
        {"x 1.0", "x -inf", 10, 1e300, VERDICT_DRIFT},
        {"x 1.0", "x 1e999", 10, 1e300, VERDICT_DRIFT},
        {"sum 0x9f2c41d0", "sum 0x9f2c41d1", 1e-3, 0, VERDICT_DRIFT},
        {"x 2.341\fx 2.344", "x 2.9", 0, 0, VERDICT_DRIFT},
        {"x 2.341\fx 2.344", "x 2.9", 0, 0.6, VERDICT_SAME},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
        g_test_message("%s", examples[i].after);
        g_autoptr(Result) baseline = played_outputs("a", examples[i].before);
        g_autoptr(Result) tonight = played_outputs("b", examples[i].after);
        tonight->rules->tolerance = examples[i].relative;
        tonight->rules->absolute_tolerance = examples[i].absolute;
        g_assert_cmpint(judged(baseline, tonight), ==, examples[i].verdict);
    }
}

/* Runs have "|" between them, and each is printed by `format`. */
static void play_each(GPtrArray *samples, const char *format, const char *runs, bool pinned) {
    g_auto(GStrv) each = g_strsplit(runs, "|", -1);
    for (char **run = each; *run; run++) {
        g_autoptr(GString) output = g_string_new(format);
        g_string_replace(output, "@", *run, 0);
        Sample *sample = play(samples, output->str, pinned ? "" : NULL);
        sample->pinned = pinned;
        sample->status = STATUS_PASSED;
    }
}

static Result *played_runs(const char *build, const char *format, const char *plain,
                           const char *pinned) {
    Result *result = played_result(build);
    play_each(result->samples, format, plain, false);
    play_each(result->samples, format, pinned ? pinned : "", true);
    return result;
}

typedef struct {
    const char *name, *format;
    const char *before, *after;
    Verdict same_build, rebuilt;
    const char *pinned_before, *pinned_after;
} RunsExample;

#define SAME VERDICT_SAME
#define UNSURE VERDICT_UNSURE
#define DRIFT VERDICT_DRIFT
#define UNPINNED NULL, NULL
#define LOSS "2.341|2.347|2.343|2.345"
#define FAR "9.871|9.874|9.872|9.879"
#define SEEDED "41.75|12.50|88.25|63.00"
#define RESEEDED "5.25|71.50|33.00|96.75"
#define FOUR(text) text "|" text "|" text "|" text

static const RunsExample runs_examples[] = {
    {"noise", "loss @", LOSS, "2.349|2.338|2.351|2.340", SAME, SAME, UNPINNED},
    {"far", "loss @", LOSS, FAR, DRIFT, DRIFT, UNPINNED},
    {"far-below", "accuracy @%", "97.11|97.18|97.14", "10.12|10.11|10.17", DRIFT, DRIFT, UNPINNED},
    {"beyond", "loss @", LOSS, "2.611|2.617|2.613|2.612", UNSURE, DRIFT, UNPINNED},
    {"under-a-twentieth", "x @", "2.3410|2.3420|2.3415", "2.44|2.45|2.43", SAME, SAME, UNPINNED},
    {"under-20-spreads", "x @", "2.1|2.4|2.2", "7.9|8.1|8.0", SAME, SAME, UNPINNED},
    {"wide-and-far", "x @", "0.11|0.13|0.12", "9.1|9.7|9.3", UNSURE, DRIFT, UNPINNED},
    {"error-explodes", "err @", "1.2e-07|2.4e-07", "3.1e-02|3.3e-02", DRIFT, DRIFT, UNPINNED},
    {"one-outlier", "loss @", LOSS, "2.342|9.871|2.344|2.346", UNSURE, UNSURE, UNPINNED},
    {"first-round", "loss @", LOSS, "2.611", UNSURE, DRIFT, UNPINNED},
    {"beside-a-time", "12.5 ms loss @", LOSS, FAR, DRIFT, DRIFT, UNPINNED},
    {"beside-a-wide-one", "@", "2.341 800.5|2.347 950.5|2.343 870.5", FOUR("9.87 900.5"), DRIFT,
     DRIFT, UNPINNED},
    {"time", "took @ ms", FAR, LOSS, SAME, SAME, UNPINNED},
    {"time-without-unit", "kernel timer @", LOSS, FAR, SAME, SAME, UNPINNED},
    {"rate", "rate: @", LOSS, FAR, SAME, SAME, UNPINNED},
    {"hit-rate", "hit rate: @", LOSS, FAR, DRIFT, DRIFT, UNPINNED},
    {"integer", "pid @", "2341|2347|2343", "98710|98740|98720", SAME, SAME, UNPINNED},
    {"counter", "up @", "501.2|502.2|503.3|504.3", "9001.5|9002.5|9003.6", SAME, SAME, UNPINNED},
    {"rose-by-chance", "loss @", "2.341|2.343|2.345|2.347", FAR, DRIFT, DRIFT, UNPINNED},

    {"pinned-quiet", "sum @", SEEDED, RESEEDED, SAME, SAME, FOUR("27.25"), FOUR("27.25")},
    {"pinned-moves", "sum @", SEEDED, RESEEDED, DRIFT, DRIFT, FOUR("27.25"), FOUR("54.50")},
    {"pinned-nan", "sum @", SEEDED, RESEEDED, DRIFT, DRIFT, FOUR("27.25"), "27.25|nan|27.25"},
    {"pinned-wavers", "sum @", SEEDED, RESEEDED, UNSURE, DRIFT, FOUR("27.25"), "27.25|3.75|27.25"},
    {"pinned-wobbles", "loss @", SEEDED, RESEEDED, DRIFT, DRIFT, LOSS, FAR},
    {"pinned-short-number", "@", "0.02|0.03|0.03", "0.03", UNSURE, DRIFT, FOUR("0.04"),
     FOUR("0.07")},
    {"pinned-short-once", "@", "2|3|3", "3", SAME, UNSURE, FOUR("4"), "4|7|4"},
    {"format-1", "sum @", SEEDED, RESEEDED, SAME, SAME, NULL, FOUR("54.50")},
    {"one-pinned-run", "sum @", SEEDED, RESEEDED, SAME, SAME, "27.25", FOUR("54.50")},
    {"pinned-time", "@", "1.5 ms 41.75|1.6 ms 12.50", "1.5 ms 5.25", SAME, SAME,
     FOUR("1.0 ms 27.25"), FOUR("60.0 s 27.25")},
    {"pinned-timer", "timer @", "0.0153|0.0171", "0.0162", SAME, SAME, FOUR("0.0010"),
     FOUR("60.0000")},
    {"pinned-rate", "@", "812.5 GB/s 41.75|790.5 GB/s 12.50", "800.5 GB/s 5.25", SAME, SAME,
     FOUR("4.0 GB/s 27.25"), FOUR("inf GB/s 27.25")},
    {"pinned-rate-was-inf", "@", "812.5 GB/s 41.75|790.5 GB/s 12.50", "800.5 GB/s 5.25", SAME, SAME,
     FOUR("inf GB/s 27.25"), FOUR("4.0 GB/s 27.25")},
    {"pinned-address", "@", "0x7f0876290000 41.75|0x7f1176290000 12.50", "0x7f2276290000 5.25",
     SAME, SAME, FOUR("0x7f0000200000 27.25"), FOUR("0x7fa000200000 27.25")},
    {"pinned-winner", "@", "GPU is faster\n41.75|GPU is faster\n12.50", "GPU is faster\n5.25", SAME,
     SAME, FOUR("GPU is faster\n27.25"), FOUR("CPU is faster\n27.25")},
    {"unseeded-traced-only", "@", FOUR("sum 10"), "sum 10", SAME, SAME, FOUR("sum 10"),
     FOUR("a tracer's warning\nsum 10")},
    {"seed-explains", "@", "41.75 max 99|12.50 max 99", "5.25 max 99|71.50 max 98", SAME, SAME,
     FOUR("27.25 max 99"), FOUR("27.25 max 99")},
    {"seed-explains-strays", "first @", LOSS, FAR, SAME, SAME, FOUR("2.351"), FOUR("2.351")},
    {"seed-explains-no-wobble", "@", "41.75 a 2.341|12.50 a 2.347", "5.25 a 9.871|71.50 a 9.874",
     DRIFT, DRIFT, "27.25 a 2.343|27.25 a 2.345", "27.25 a 2.344|27.25 a 2.346"},
    {"seed-explains-no-nan", "sum @", SEEDED, "5.25|nan", DRIFT, DRIFT, FOUR("27.25"),
     FOUR("27.25")},
    {"seed-explains-not-all-runs", "@", "41.75 n 64|12.50 n 64", "5.25 n 32|71.50 n 32", UNSURE,
     DRIFT, FOUR("27.25 n 64"), FOUR("27.25 n 64")},
    {"no-seed-no-excuse", "sum @", FOUR("10"), "10|11|10", UNSURE, DRIFT, FOUR("10"), FOUR("10")},
};

static void test_runs(const void *data) {
    const RunsExample *example = data;
    g_autoptr(Result) baseline =
        played_runs("a", example->format, example->before, example->pinned_before);
    for (int rebuilt = 0; rebuilt < 2; rebuilt++) {
        g_autoptr(Result) tonight = played_runs(rebuilt ? "b" : "a", example->format,
                                                example->after, example->pinned_after);
        g_assert_cmpstr(verdict_names[judged(baseline, tonight)], ==,
                        verdict_names[rebuilt ? example->rebuilt : example->same_build]);
    }
}

static void test_old_build_strays_too(void) {
    g_autoptr(Result) baseline = played_runs("a", "@", LOSS, NULL);
    g_autoptr(Result) tonight = played_runs("b", "@", "2.611|2.617|2.613", NULL);
    tonight->duel_key = g_strdup("a");
    play_each(tonight->duel_old, "@", "2.344", false);
    g_assert_cmpint(judged(baseline, tonight), ==, VERDICT_DRIFT);
    play_each(tonight->duel_old, "@", "2.615", false);
    g_assert_cmpint(judged(baseline, tonight), ==, VERDICT_UNSURE);
}

static Result *random_fractions(GRand *random, const char *build, int runs, char separator) {
    Result *result = played_result(build);
    for (int run = 0; run < runs; run++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int i = 0; i < 2000; i++)
            g_string_append_printf(text, "%.5f%c", g_rand_double(random), separator);
        play(result->samples, text->str, NULL);
    }
    return result;
}

static void test_random_fractions_stay_within(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (const char *separator = " \n"; *separator; separator++) {
        g_autoptr(Result) baseline = random_fractions(random, "a", 4, *separator);
        g_autoptr(Result) tonight = random_fractions(random, "b", 4, *separator);
        g_assert_cmpint(judged(baseline, tonight), ==, VERDICT_SAME);
    }
}

static void list_changed_spans(const DiffRow *row, void *list) {
    for (Span span = {0}; diff_side_next_span(&row->after, &span);)
        if (!span.mask)
            g_string_append_len(list, row->after.text + span.start, span.end - span.start);
}

static void assert_diff_marks(const Result *before, const Result *after, const char *expected) {
    g_autoptr(Diff) diff = output_diff(before, after);
    g_autoptr(GString) changed = g_string_new(NULL);
    diff->visit_rows(diff, list_changed_spans, changed);
    g_assert_cmpstr(changed->str, ==, expected);
}

static void test_stray_is_told(void) {
    g_autoptr(Result) baseline = played_runs("a", "final loss @", LOSS, NULL);
    g_autoptr(Result) tonight = played_runs("b", "final loss @", FAR, NULL);
    judged(baseline, tonight);
    const Finding *finding = first_finding(tonight);
    g_assert_cmpstr(finding->summary, ==, "line 1: loss 2.341 -> 9.871, beyond its usual range");
    assert_size(finding->size, SIZE_LARGE);
    g_assert_cmpfloat_with_epsilon(finding->values->max_abs, 7.53, 1e-9);
    assert_diff_marks(baseline, tonight, "9.871");
}

static void test_pinned_change_outweighs_rounding(void) {
    g_autoptr(Result) baseline = played_runs("a", "pi 3.14159 sum @", SEEDED, FOUR("27.25"));
    g_autoptr(Result) tonight = played_runs("b", "pi 3.14160 sum @", RESEEDED, FOUR("54.50"));
    judged(baseline, tonight);
    g_assert_cmpstr(first_finding(tonight)->summary, ==,
                    "with pinned seeds, line 1: sum 27.25 -> 54.50");
    assert_size(result_size(tonight), SIZE_LARGE);
    assert_diff_marks(baseline, tonight, "3.1416054.50");
}

static Difference *compare_texts(const char *versions, const char *after) {
    g_auto(GStrv) each = g_strsplit(versions, "|", -1);
    g_autoptr(GPtrArray) before = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    for (char **version = each; *version; version++)
        g_ptr_array_add(before, g_bytes_new(*version, strlen(*version)));
    g_autoptr(GBytes) bytes = g_bytes_new(after, strlen(after));
    g_autoptr(Rules) rules = rules_new();
    return texts_compare(before, bytes, rules);
}

static void test_text_files(void) {
    g_autoptr(Difference) near = compare_texts("1,0.333333\n2,0.5\n", "1,0.333334\n2,0.5\n");
    assert_size(near->text_size, SIZE_ROUNDING);
    g_assert_cmpint(near->figures->count, ==, 4);
    g_assert_cmpint(near->figures->first, ==, 1);
    g_autoptr(Difference) far = compare_texts("1,0.333333\n2,0.5\n", "1,0.333334\n2,4.5\n");
    assert_size(far->text_size, SIZE_LARGE);
    g_assert_cmpstr(far->detail, ==, "line 2: 2,0.5 -> 4.5, and more");
    g_assert_cmpint(far->figures->changed, ==, 2);
    g_assert_cmpfloat(far->figures->scaled, ==, 2);
    g_autoptr(Difference) noise = compare_texts(LOSS, "2.349");
    g_assert_cmpint(noise->beyond_tolerance, ==, 0);
    g_autoptr(Difference) stray = compare_texts(LOSS, "9.871");
    g_assert_cmpint(stray->beyond_tolerance, ==, 1);
    assert_size(stray->text_size, SIZE_LARGE);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(size_examples); i++) {
        g_autofree char *path = g_strconcat("/size/", size_examples[i].name, NULL);
        g_test_add_data_func(path, &size_examples[i], test_size);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(runs_examples); i++) {
        g_autofree char *path = g_strconcat("/runs/", runs_examples[i].name, NULL);
        g_test_add_data_func(path, &runs_examples[i], test_runs);
    }
    g_test_add_func("/figures/cover-all-lines", test_figures_cover_all_lines);
    g_test_add_func("/figures/of-other-changes", test_figures_of_other_changes);
    g_test_add_func("/figures/of-the-worst-repeat", test_size_is_the_worst_repeats);
    g_test_add_func("/tolerance", test_tolerance);
    g_test_add_func("/bounds/old-build-strays-too", test_old_build_strays_too);
    g_test_add_func("/bounds/random-fractions", test_random_fractions_stay_within);
    g_test_add_func("/bounds/stray-is-told", test_stray_is_told);
    g_test_add_func("/pinned/outweighs-rounding", test_pinned_change_outweighs_rounding);
    g_test_add_func("/text-files", test_text_files);
    return g_test_run();
}
