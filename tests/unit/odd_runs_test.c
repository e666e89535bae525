/* Odd runs among the repeats, and the doubts about what a lesson prints. */
#include "played.h"

#include <string.h>

typedef struct {
    const char *name, *format, *runs;
    const char *summary; /* how it starts; NULL for no doubt */
} DoubtExample;

static const DoubtExample doubt_examples[] = {
    {"first", "total @", "0|4950*7",
     "1 of 8 runs printed \"total 0\" where most printed \"total 4950\""},
    {"traced", "total @", "4950*7|4949", "1 of 8 runs printed \"total 4949\""},
    {"twice", "total @", "4950*3|17*2|4950*3", "2 of 8 runs"},
    {"three-ways", "total @", "4950*2|1|2|3|4950*3", "3 of 8 runs printed \"total 1\" or the like"},
    {"beside-a-time", "took 1.~ ms, total @", "9*2|7|9*5", "1 of 8"},
    {"beside-a-job", "job ~\ntotal @", "4950*2|4949|4950*5", "1 of 8"},
    {"beside-a-name", "wrote /tmp/x~y\ntotal @", "4950*2|0|4950*5", "1 of 8"},
    {"among-noise", "a ~ b ~ c ~ d ~ e ~\ntotal @", "4950*2|0|4950*5", "1 of 8"},
    {"hash", "digest @", "0x5a3c9e71b2d4*3|0x19f02c77e051|0x5a3c9e71b2d4*4", "1 of 8"},
    {"word", "order: @", "sorted*4|shuffled|sorted*3", "1 of 8"},
    {"nan", "norm @", "1.5*4|nan|1.5*3", "1 of 8"},
    {"fraction", "norm @", "1.500*4|1.750|1.500*3", "1 of 8"},
    {"in-a-list", "1 2 @ 4\n5 6 7 8", "3*4|0|3*3", "1 of 8 runs printed \"1 2 0 4\""},
    {"shorter-list", "got @", "1 2 3*4|1 2|1 2 3*3", "1 of 8"},
    {"extra-line", "@end", "*2|retrying\n|*5", "1 of 8 runs printed \"retrying\", and the others"},
    {"lost-line", "@end", "sum 3\n*2||sum 3\n*5", "1 of 8 runs did not print \"sum 3\""},
    {"of-threads", "@", "t 0 is 5\nt 1 is 6*3|t 1 is 6\nt 0 is 5*4|t 1 is 0\nt 0 is 5",
     "1 of 8 runs printed \"t 1 is 0\" where most printed \"t 1 is 6\""},
    {"value-of-the-next-row", "@", "row 1 sum 5\nrow 2 sum 6*7|row 1 sum 6\nrow 2 sum 6",
     "1 of 8 runs printed \"row 1 sum 6\" where most printed \"row 1 sum 5\""},
    {"when-pinned", "sum @", "11|27|52|27|83|27|94|3", "1 of 4 runs printed \"sum 3\""},

    {"steady", "total @", "4950*8", NULL},
    {"too-few", "total @", "4950*2|0", NULL},
    {"time", "took @ ms", "0.01*7|0.93", NULL},
    {"time-in-a-column", "n  time\n8  @", "1*7|9", NULL},
    {"rate-of-the-next-row", "@",
     "tile 32: 0.3 GB/s\ntile 64: 0.1 GB/s*7|tile 32: 0.1 GB/s\ntile 64: 0.1 GB/s", NULL},
    {"times-of-two-rows", "@", "tile 32: 3 ms\ntile 64: 1 ms*7|tile 32: 1 ms\ntile 64: 2 ms", NULL},
    {"time-without-unit", "timer @", "3*7|9", NULL},
    {"form-of-a-time", "done in @", "59s*7|1m 01s", NULL},
    {"address", "at @", "0x7f0876290000*7|0x7f1176290000", NULL},
    {"temperature", "GPU at @ C", "41*7|43", NULL},
    {"midnight", "out_@.csv", "20261225*7|20261226", NULL},
    {"rounding", "sum @", "28.9160*7|28.9161", NULL},
    {"tiny-error", "off by @", "1.2e-07*7|2.4e-07", NULL},
    {"winner", "took 1.~ ms\nbest block: @", "256*7|128", NULL},
    {"order", "@", "t 0\nt 1\nt 2*7|t 1\nt 0\nt 2", NULL},
    {"order-with-times", "@", "t 0 1.~ ms\nt 1 2.~ ms*7|t 1 2.~ ms\nt 0 1.~ ms", NULL},
    {"interleaved", "@", "hi 0\nhi 1\n*7|hi hi 01\n\n", NULL},
    {"all-differ", "sum ~@", "*8", NULL},
    {"seeded", "@", "11 99|27 99|52 98|27 99|83 99|27 99|94 99|27 99", NULL},
    {"largest-of-random", "first ~\nmax @", "99*7|98", NULL},
    {"by-the-tracer", "@", "a|b|a|b|a|b|a|b", NULL},
};

static void test_doubt(const void *data) {
    const DoubtExample *example = data;
    g_autoptr(Result) result = played_rounds("a", example->format, example->runs);
    judged(NULL, result);
    const Doubt *doubt = doubt_of(result, DOUBT_REPEATS);
    g_autofree char *start =
        doubt ? g_strndup(doubt->summary, example->summary ? strlen(example->summary) : 80) : NULL;
    g_assert_cmpstr(start, ==, example->summary);
}

static char *key_of(const char *runs) {
    g_autoptr(Result) result = played_rounds("a", "job ~ took 1.~ ms, total @", runs);
    judged(NULL, result);
    return g_strdup(doubt_of(result, DOUBT_REPEATS)->key);
}

static void test_key_follows_the_evidence(void) {
    g_autofree char *first = key_of("0|4950*7"), *again = key_of("4950*3|0*2|4950*3"),
                    *other = key_of("17|4950*7");
    g_assert_cmpstr(first, ==, again);
    g_assert_cmpstr(first, !=, other);
    g_autofree char *race = key_of("1|2|4950*6"), *race_again = key_of("4950*5|3|4|5");
    g_assert_cmpstr(race, ==, race_again);
}

static void test_usual_value_stays_compared(void) {
    static const struct {
        const char *before, *after;
        Verdict same_build, rebuilt;
    } examples[] = {
        {"0|4950*7", "4950*2", VERDICT_SAME, VERDICT_SAME},
        {"0|4950*7", "0|4950*7", VERDICT_SAME, VERDICT_SAME},
        {"0|4950*7", "17*8", VERDICT_DRIFT, VERDICT_DRIFT},
        {"4950*7|0", "17*8", VERDICT_DRIFT, VERDICT_DRIFT},
        {"0|4950*7", "0|17*7", VERDICT_DRIFT, VERDICT_DRIFT},
        {"0|4950*7", "0*8", VERDICT_UNSURE, VERDICT_DRIFT},
        {"0|4950*7", "17|4950*7", VERDICT_UNSURE, VERDICT_UNSURE},
        {"0x19f02c77e051|0x5a3c9e71b2d4*7", "0x5a3c9e71b2d5*8", VERDICT_SAME, VERDICT_DRIFT},
        {"0*3|4950*5", "0*8", VERDICT_UNSURE, VERDICT_UNSURE},
        {"1|2|3|4950*5", "4|5|6|7|8|9|10|11", VERDICT_UNSURE, VERDICT_UNSURE},
        {"1|2|3|4950*5", "17*8", VERDICT_DRIFT, VERDICT_DRIFT},
    };
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(examples); i++) {
        const char *format = "took 1.~ ms\ntotal @";
        g_test_message("%s, then %s", examples[i / 2].before, examples[i / 2].after);
        g_autoptr(Result) baseline = played_rounds("a", format, examples[i / 2].before);
        g_autoptr(Result) tonight = played_rounds(i % 2 ? "b" : "a", format, examples[i / 2].after);
        g_assert_cmpint(judged(baseline, tonight), ==,
                        i % 2 ? examples[i / 2].rebuilt : examples[i / 2].same_build);
    }
}

static void test_uncompared(void) {
    static const struct {
        const char *format, *runs;
        bool doubted;
    } examples[] = {
        {"sum ~@", "*8", true},
        {"Results:\ntook 1.~ ms\nsum ~@", "*8", true},
        {"Monte Carlo\nn = 1024\nsum ~@\nDone.", "*8", true},
        {"sum 5\npid ~@", "*8", false},
        {"sum ~ of 64@", "*8", false},
        {"job ~\nsorted@", "*8", false},
        {"loss 2.3~@", "*8", false},
        {"took 1.~ ms@", "*8", false},
        {"sum @", "11|27|52|27|83|27|94|27", false},
        {"sum @", "4950*7|0", false},
    };
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(examples); i++) {
        const char *format = examples[i / 2].format, *runs = examples[i / 2].runs;
        g_test_message("%s", format);
        g_autoptr(Result) baseline = played_rounds("a", format, runs);
        g_autoptr(Result) tonight = played_rounds(i % 2 ? "b" : "a", format, runs);
        judged(baseline, tonight);
        g_assert_cmpint(doubt_of(tonight, DOUBT_UNCOMPARED) != NULL, ==,
                        i % 2 && examples[i / 2].doubted);
    }
}

/* A histogram whose outer bars are mostly empty. */
static char *histogram(guint32 seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    GString *text = g_string_new("Histogram\n");
    for (int bar = 0; bar < 12; bar++) {
        g_string_append_printf(text, "%2d : ", bar);
        for (int draw = 0; draw < 20; draw++)
            if (g_rand_double(random) < (bar < 3 || bar > 8 ? 0.015 : 0.4))
                g_string_append_c(text, '#');
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, FALSE);
}

static Result *histograms(const char *build, guint32 first_seed, guint32 pinned_seed) {
    g_autoptr(GString) runs = g_string_new(NULL);
    for (guint32 run = 0; run < 8; run++) {
        g_autofree char *text = histogram(run % 2 ? pinned_seed : first_seed + run);
        g_string_append_printf(runs, "%s%s", run ? "|" : "", text);
    }
    return played_rounds(build, "@", runs->str);
}

static void test_seeded_picture_changes_length(void) {
    for (guint32 seed = 100; seed < 4000; seed += 100) {
        g_autoptr(Result) baseline = histograms("a", seed, 1);
        g_autoptr(Result) quiet = histograms("a", seed + 10, 1);
        g_autoptr(Result) changed = histograms("b", seed + 10, 2);
        g_assert_cmpint(judged(baseline, quiet), ==, VERDICT_SAME);
        g_assert_cmpuint(quiet->doubts->len, ==, 0);
        g_assert_cmpint(judged(baseline, changed), ==, VERDICT_DRIFT);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(doubt_examples); i++) {
        g_autofree char *path = g_strconcat("/odd-run/", doubt_examples[i].name, NULL);
        g_test_add_data_func(path, &doubt_examples[i], test_doubt);
    }
    g_test_add_func("/key-follows-the-evidence", test_key_follows_the_evidence);
    g_test_add_func("/usual-value-stays-compared", test_usual_value_stays_compared);
    g_test_add_func("/uncompared", test_uncompared);
    g_test_add_func("/seeded-picture-changes-length", test_seeded_picture_changes_length);
    return g_test_run();
}
