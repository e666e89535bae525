#include "played.h"

#include "base/each.h"
#include "drift/text/align.h"
#include "drift/text/output_diff.h"

typedef struct {
    const char *name;
    const char *baseline, *tonight; /* runs, with \f between them */
    Verdict verdict;
    const char *summary; /* of the first finding, or NULL */
} Example;

#define SAME VERDICT_SAME, NULL
#define DRIFT VERDICT_DRIFT, NULL

static const Example examples[] = {
    {"fact", "unwritten 208\n", "unwritten 0\n", VERDICT_DRIFT, "line 1: unwritten 208 -> 0"},
    {"sign", "x = 5\n", "x = -5\n", DRIFT},
    {"lost-line", "a\nb\nc\n", "a\nc\n", VERDICT_DRIFT, "line 2 is gone: b"},
    {"extra-line", "a\nb\n", "a\nb\nb\n", VERDICT_DRIFT, "line 3 is new: b"},
    {"swapped-lines", "first\nsecond\n", "second\nfirst\n", DRIFT},
    {"spacing", "# #\n", "#  #\n", DRIFT},
    {"crlf-and-colour", "ok\n", "\x1b[32mok\x1b[0m\r\n", SAME},
    {"unit-after", "took 1.5 ms\n", "took 1.6 ms\n", SAME},
    {"unit-attached", "took 15us\n", "took 16us\n", SAME},
    {"unit-changes", "took 990 us\n", "took 1.1 ms\n", SAME},
    {"unit-before", "Average (ms): 0.002\n", "Average (ms): 0.003\n", SAME},
    {"unit-of-next", "Kernel 2 (ms): 0.5\n", "Kernel 3 (ms): 0.5\n", DRIFT},
    {"no-unit", "GPU time: 0.0002\n", "GPU time: 0.0003\n", SAME},
    {"not-a-time", "Time steps: 100\n", "Time steps: 110\n", DRIFT},
    {"a-setting", "timeout 500 ms\n", "timeout 600 ms\n", DRIFT},
    {"rate", "copy 812.5 GB/s, 3.1x\n", "copy 790.0 GB/s, 2.9x\n", SAME},
    {"shape-is-no-ratio", "16 x 16\n", "32 x 16\n", DRIFT},
    {"header", "n  time (ms)\n8  0.01\n", "n  time (ms)\n8  0.02\n", SAME},
    {"csv-header", "n,time_ms,copy_gbps,sum\n8,0.25,40,7\n",
     "n,time_ms,copy_gbps,sum\n8,0.31,35,7\n", SAME},
    {"csv-fact", "n,time_ms,sum\n8,0.25,7\n", "n,time_ms,sum\n8,0.25,9\n", DRIFT},
    {"header-fact", "n  time (ms)\n8  0.01\n", "n  time (ms)\n9  0.01\n", DRIFT},
    {"padding", "a    9.5 ms  ok\n", "a   10.5 ms  ok\n", SAME},
    {"fact-beside-time", "1.5 ms, sum 10\n", "1.6 ms, sum 11\n", VERDICT_DRIFT,
     "line 1: sum 10 -> 11"},
    {"word-beside-time", "1.5 ms good\n", "1.6 ms poor\n", DRIFT},
    {"nan-for-time", "took 1.5 ms\n", "took nan ms\n", DRIFT},
    {"learned-value", "loops 17 of 20\floops 12 of 20", "loops 3 of 20", SAME},
    {"beside-learned", "loops 17 of 20\floops 12 of 20", "loops 3 of 21", DRIFT},
    {"inf-for-learned", "x 17\fx 12", "x inf", DRIFT},
    {"rounding", "loss 28.9160\floss 28.9161", "loss 28.9163", SAME},
    {"beyond-rounding", "loss 28.9160\floss 28.9161", "loss 31.2", DRIFT},
    {"choice", "won by CPU\fwon by GPU", "won by GPU", SAME},
    {"no-such-choice", "won by CPU\fwon by GPU", "won by nobody", DRIFT},
    {"sign-of-zero", "at 0.00 0.00\fat -0.00 0.00", "at 0.00 -0.00", SAME},
    {"steady-sign-of-zero", "at 0.00 0.00", "at 0.00 -0.00", DRIFT},
    {"letter-for-mark", "| < |\f| ^ |", "| v |", SAME},
    {"word-for-mark", "| < |\f| ^ |", "| lost |", DRIFT},
    {"other-words-each-time", "a b", "x b\fa y", VERDICT_UNSURE, NULL},
    {"hash", "id 9f2c41d0\fid a07b35e1\fid 77aa01bc", "id 12345678", SAME},
    {"date", "on 2026-12-25 03:00:01\n", "on 2026-12-26 03:10:44\n", SAME},
    {"ctime", "Fri Dec 25 03:00:01 2026 ok\n", "Sat Jan  2 04:00:01 2027 ok\n", SAME},
    {"address", "at 0x7f0876290000\n", "at 0x7fa000200000\n", SAME},
    {"mask-is-a-fact", "mask 0xffffffff\n", "mask 0x0000ffff\n", DRIFT},
    {"free-memory", "Free: 80100 MB, Total: 81559 MB", "Free: 79000 MB, Total: 81559 MB", SAME},
    {"total-memory", "Free: 80100 MB, Total: 81559 MB", "Free: 80100 MB, Total: 40000 MB", DRIFT},
    {"ragged-list", "picked: 1 2 done\fpicked: 4 done", "picked: 7 8 9 done", SAME},
    {"ragged-word", "picked: 1 2 done\fpicked: 4 done", "picked: 7 lost", DRIFT},
    {"steps", "step 1\nend 5\fstep 1\nstep 2\nend 5", "step 1\nstep 2\nstep 3\nend 5", SAME},
    {"steps-fact", "step 1\nend 5\fstep 1\nstep 2\nend 5", "step 1\nend 6", DRIFT},
    {"steps-nan", "step 1\nend\fstep 1\nstep 2\nend", "step 1\nstep nan\nend", DRIFT},
    {"steps-gone", "step 1\nend\fstep 1\nstep 2\nend", "end", DRIFT},
    {"any-order", "t 0\nt 1\nt 2\ft 1\nt 0\nt 2", "t 2\nt 1\nt 0", SAME},
    {"any-order-fact", "t 0\nt 1\nt 2\ft 1\nt 0\nt 2", "t 2\nt 1\nt 1", DRIFT},
    {"new-order", "t 0\nt 1\n", "t 1\nt 0\n", VERDICT_UNSURE, NULL},
    {"once-in-three", "x 1\n", "x 2\n\fx 1\n\fx 1\n", VERDICT_UNSURE,
     "line 1: x 1 -> 2 (in 1 of 3 runs)"},
    {"last-digit-once", "sum 28.9160\n", "sum 28.9161\n\fsum 28.9160\n", SAME},
    {"last-digit-always", "sum 28.9160\n", "sum 28.9161\n\fsum 28.9161\n", DRIFT},
    {"last-digit-hides-nothing", "sum 28.9160\n", "sum 28.9161\fsum 3.5\fsum 28.9160\n",
     VERDICT_UNSURE, NULL},
    {"linked-time", "Time taken by the scan: 0.002\n", "Time taken by the scan: 0.003\n", SAME},
    {"time-without-colon", "scan took 0.002\n", "scan took 0.003\n", SAME},
    {"time-in-a-name", "scan_ms=0.02 copyTime=0.3\n", "scan_ms=0.03 copyTime=0.4\n", SAME},
    {"zero-seconds", "scan: 0 seconds\n", "scan: 0.001 seconds\n", SAME},
    {"setting-further-off", "Simulated 9 steps in 0.02 s\n", "Simulated 9 steps in 0.03 s\n", SAME},
    {"simulated-time", "Simulated time: 2.5 s\n", "Simulated time: 2.6 s\n", DRIFT},
    {"steps-taken", "Steps taken: 42\n", "Steps taken: 52\n", DRIFT},
    {"plural-is-no-unit", "Warp(s): 4\n", "Warp(s): 5\n", DRIFT},
    {"unit-is-no-plural", "Time(s): 0.4\n", "Time(s): 0.5\n", SAME},
    {"coefficient", "y = 2.5 x + 1\n", "y = 3.5 x + 1\n", DRIFT},
    {"variables", "t=0.5 s=3\n", "t=0.6 s=3\n", DRIFT},
    {"ratio-of-sizes", "Compression: 4.0x\n", "Compression: 2.0x\n", DRIFT},
    {"share-of-data", "% of zeros: 12\n", "% of zeros: 22\n", DRIFT},
    {"share-of-peak", "% of peak: 81\n", "% of peak: 79\n", SAME},
    {"cycles-asked-for", "Smoothing for 10 cycles\n", "Smoothing for 20 cycles\n", DRIFT},
    {"time-axis", "Time (s)  Height\n0.5  9.1\n", "Time (s)  Height\n0.6  9.1\n", DRIFT},
    {"sentence-is-no-header", "Best time found.\n1 2 3\n", "Best time found.\n1 4 3\n", DRIFT},
    {"low-address", "at 0x302000000\n", "at 0xb04000000\n", SAME},
    {"no-address", "at 0x7f0876290000\n", "at 0x7f08broken00\n", DRIFT},
    {"bus-id", "PCI bus id: 25\n", "PCI bus id: 59\n", SAME},
    {"bus-fact", "PCIe bus width: 16\n", "PCIe bus width: 8\n", DRIFT},
    {"word-in-ragged", "1 2 then 3\f4 then 5 6 7", "1 until 3", DRIFT},
    {"even-by-chance", "to 1 2\nto 3\nto 4 5\fto 6\nto 7 8 9\nto 9 1", "to 1\nto 2\nto 3 4 5",
     SAME},
    {"picture", ".#.\n#..\n...\f#..\n...\n...", "..#\n#.#\n.#.", SAME},
    {"fact-among-lists", "1 2\n3\n77\f6\n7 8 9\n77", "1\n2\n78", DRIFT},
    {"own-label", "a1 0\na2 1\nlost 0\fa1 1\na2 0\nlost 0", "a1 0\na2 0\nlost 1", DRIFT},
    {"two-words-by-chance", "A\nC\nG\fC\nG\nT\fG\nT\nG", "T\nA\nC", SAME},
    {"rounded-the-other-way", "loss 0.167\n", "loss 0.166\n\floss 0.167\n", SAME},
    {"neighbours-word", "ray hit\nray hit\nray hit\fray miss\nray miss\nray hit",
     "ray hit\nray hit\nray miss", SAME},
    {"no-neighbours-word",
     "ray hit\nray miss\nray hit\nray hit\fray miss\nray miss\nray miss\nray hit",
     "ray hit\nray miss\nray hit\nray odd", DRIFT},
    {"nan-once", "x 1\n", "x 1\n\fx nan\n\fx 1\n", DRIFT},
};

static void test_example(const void *data) {
    const Example *example = data;
    g_autoptr(Result) baseline = played_outputs("build", example->baseline);
    g_autoptr(Result) tonight = played_outputs("build", example->tonight);
    g_assert_cmpstr(verdict_names[judged(baseline, tonight)], ==, verdict_names[example->verdict]);
    if (example->summary)
        g_assert_cmpstr(((Finding *)tonight->findings->pdata[0])->summary, ==, example->summary);
}

/* A maze of arrows, as a learner prints its policy: each cell leans its own way. */
static char *mazes(guint32 seed, int count, int open_wall) {
    enum { SIDE = 30 };
    g_autoptr(GRand) chance = g_rand_new_with_seed(seed);
    GString *text = g_string_new(NULL);
    for (int run = 0; run < count; run++) {
        g_autoptr(GRand) layout = g_rand_new_with_seed(1);
        for (int cell = 0; cell < SIDE * SIDE; cell++) {
            int favourite = g_rand_int_range(layout, 0, 4);
            bool leans = g_rand_double(chance) < g_rand_double_range(layout, 0, 0.6);
            char arrow = "<>^v"[leans ? favourite : g_rand_int_range(chance, 0, 4)];
            g_string_append_printf(text, "%c%c", cell % 7 < 2 && cell != open_wall ? '#' : arrow,
                                   (cell + 1) % SIDE ? ' ' : '\n');
        }
        g_string_append(text, run + 1 < count ? "\f" : "");
    }
    return g_string_free(text, FALSE);
}

static void test_a_picture_that_varies(void) {
    for (guint32 seed = 10; seed < 30; seed += 2) {
        g_autofree char *first = mazes(seed, 8, -1), *second = mazes(seed + 1, 4, -1),
                        *opened = mazes(seed + 1, 4, 70);
        test_example(&(Example){"", first, second, SAME});
        test_example(&(Example){"", first, opened, DRIFT});
    }
}

static void test_wavering_after_an_edit(void) {
    g_autoptr(Result) baseline = played_outputs("old", "x 1\fx 1");
    g_autoptr(Result) tonight = played_outputs("new", "x 1\fx 2\fx 1");
    g_assert_cmpint(judged(baseline, tonight), ==, VERDICT_DRIFT);
}

static void test_wavering_among_random_data(void) {
    g_autoptr(Result) baseline = played_outputs("a", "largest 99");
    g_autoptr(Result) tonight = played_outputs("a", "largest 99\flargest 98");
    play(baseline->samples, "largest 99", "{\"event\":\"result\",\"bytes\":4,\"digest\":\"aa\"}");
    g_assert_cmpint(judged(baseline, tonight), ==, VERDICT_UNSURE);
    play(baseline->samples, "largest 99", "{\"event\":\"result\",\"bytes\":4,\"digest\":\"bb\"}");
    g_assert_cmpint(judged(baseline, tonight), ==, VERDICT_SAME);
    g_autoptr(Result) moved = played_outputs("a", "largest 98\flargest 98");
    g_assert_cmpint(judged(baseline, moved), ==, VERDICT_DRIFT);
}

static void test_overrides(void) {
    g_autoptr(Result) baseline = played_outputs("a", "pi 3.1416 on alpha\nbanner one\n");
    g_autoptr(Result) tonight = played_outputs("a", "pi 3.1417 on beta\n");
    tonight->rules->ignore = g_strsplit("on \\w+,^banner.*", ",", -1);
    g_assert_cmpint(judged(baseline, tonight), ==, VERDICT_DRIFT);
    tonight->rules->tolerance = 1e-4;
    g_assert_cmpint(judged(baseline, tonight), ==, VERDICT_SAME);
}

static Result *random_tables(GRand *random, int runs, double density, int total) {
    Result *result = played_result("a");
    for (int run = 0; run < runs; run++) {
        g_autoptr(GString) table = g_string_new(NULL);
        for (int cell = 1; cell <= 32 * 32; cell++)
            g_string_append_printf(table, "%d%c", g_rand_double(random) < density,
                                   cell % 32 ? ' ' : '\n');
        g_string_append_printf(table, "cells %d\n", total);
        play(result->samples, table->str, NULL);
    }
    return result;
}

static void test_tables_that_agree_by_chance(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 20; trial++) {
        double density = 0.1 + 0.02 * trial;
        g_autoptr(Result) baseline = random_tables(random, 4, density, 1024);
        g_autoptr(Result) quiet = random_tables(random, 4, density, 1024);
        g_autoptr(Result) changed = random_tables(random, 4, density, 1023);
        g_assert_cmpint(judged(baseline, quiet), ==, VERDICT_SAME);
        g_assert_cmpint(judged(baseline, changed), ==, VERDICT_DRIFT);
    }
}

typedef void Printer(GString *out, GRand *random, int run, int wrong);

/* Each prints a value that varies and one that is 7 + `wrong`, in more text than is held at once.
 */
static void print_long_line(GString *out, GRand *random, G_GNUC_UNUSED int run, int wrong) {
    for (int i = 0; i < 5000; i++)
        g_string_append_printf(out, "\x1b[1m\xff 10.%d ms 2026-12-%d %d ", g_rand_int(random) % 99,
                               g_rand_int_range(random, 10, 30), 7 + wrong * (i == 4321));
}

static void print_shuffled(GString *out, GRand *random, int run, int wrong) {
    enum { LINES = 50021 }; /* a prime, so that any stride visits all */
    g_string_append_printf(out, "run %d\n", run);
    for (gint64 i = 0, stride = g_rand_int_range(random, 1, LINES); i < LINES; i++)
        g_string_append_printf(out, "t %d is %d\n", (int)(i * stride % LINES), 7 + wrong * !i);
}

static void print_many_steps(GString *out, GRand *random, int run, int wrong) {
    for (int i = 0; i < 200000 + run; i++)
        g_string_append_printf(out, "%d %d\n", g_rand_int(random) % 9, 7 + wrong * (i == 150000));
    g_string_append(out, "done\n");
}

static Result *printed_by(Printer *print, int first_run, int runs, int wrong) {
    Result *result = played_result("a");
    for (int run = first_run; run < first_run + runs; run++) {
        g_autoptr(GRand) random = g_rand_new_with_seed((guint)run);
        g_autoptr(GString) out = g_string_new(NULL);
        print(out, random, run, wrong);
        play(result->samples, out->str, NULL);
    }
    return result;
}

static void test_large_output(const void *printer) {
    Printer *print = *(Printer *const *)printer;
    g_autoptr(Result) baseline = printed_by(print, 0, 3, 0);
    g_autoptr(Result) quiet = printed_by(print, 3, 1, 0);
    g_autoptr(Result) changed = printed_by(print, 4, 1, 1);
    g_assert_cmpint(judged(baseline, quiet), ==, VERDICT_SAME);
    g_assert_cmpint(judged(baseline, changed), ==, VERDICT_DRIFT);
    g_assert_cmpuint(changed->findings->len, ==, 1);
    g_assert_true(g_str_has_suffix(((Finding *)changed->findings->pdata[0])->summary, " 8"));
}

static bool letters_fit(guint before, guint after, const void *texts) {
    return ((char *const *)texts)[0][before] == ((char *const *)texts)[1][after];
}

static void test_alignment_is_longest(void) {
    enum { MOST = 12 };
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int trial = 0; trial < 2000; trial++) {
        char a[MOST], b[MOST], *texts[] = {a, b};
        int n = g_rand_int_range(random, 0, MOST), m = g_rand_int_range(random, 0, MOST);
        for (int i = 0; i < MOST; i++) {
            a[i] = (char)g_rand_int_range(random, 0, 3);
            b[i] = (char)g_rand_int_range(random, 0, 3);
        }
        int longest[MOST + 1][MOST + 1] = {0};
        for (int i = 0; i < n; i++)
            for (int j = 0; j < m; j++)
                longest[i + 1][j + 1] =
                    a[i] == b[j] ? longest[i][j] + 1 : MAX(longest[i][j + 1], longest[i + 1][j]);
        g_autoptr(GArray) matches = align((guint)n, (guint)m, letters_fit, texts);
        guint paired = 0, before = 0, after = 0;
        EACH_VALUE (const Match, match, matches) {
            g_assert_true(match->before >= before && match->after >= after);
            g_assert_cmpmem(a + match->before, match->length, b + match->after, match->length);
            before = match->before + match->length;
            after = match->after + match->length;
            paired += match->length;
        }
        g_assert_true((int)before == n && (int)after == m);
        g_assert_cmpint(paired, ==, longest[n][m]);
    }
}

/* Adds a line for each span: "12.5 (a time)". */
static void list_spans_after(const DiffRow *row, void *list) {
    for (Span span = {0}; diff_side_next_span(&row->after, &span);)
        g_string_append_printf(list, "%.*s (%s)\n", (int)(span.end - span.start),
                               row->after.text + span.start, span.mask ? span.mask : "changed");
}

static void test_diff_marks_words_and_masks(void) {
    g_autoptr(Result) before = played_outputs("a", "took 1.5 ms, sum 10\n");
    g_autoptr(Result) after = played_outputs("a", "took 12.5 ms, sum 11\n");
    g_autoptr(Diff) diff = output_diff(before, after);
    g_autoptr(GString) spans = g_string_new(NULL);
    diff->visit_rows(diff, list_spans_after, spans);
    g_assert_cmpuint(diff->changed_rows, ==, 1);
    g_assert_cmpstr(spans->str, ==, "12.5 (a time)\n11 (changed)\n");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
        g_autofree char *path = g_strconcat("/output/", examples[i].name, NULL);
        g_test_add_data_func(path, &examples[i], test_example);
    }
    g_test_add_func("/output/wavering-after-an-edit", test_wavering_after_an_edit);
    g_test_add_func("/output/wavering-among-random-data", test_wavering_among_random_data);
    g_test_add_func("/output/overrides", test_overrides);
    g_test_add_func("/output/tables-that-agree-by-chance", test_tables_that_agree_by_chance);
    static Printer *const printers[] = {print_long_line, print_shuffled, print_many_steps};
    g_test_add_data_func("/output/large/long-line", &printers[0], test_large_output);
    g_test_add_data_func("/output/large/shuffled", &printers[1], test_large_output);
    g_test_add_data_func("/output/large/many-steps", &printers[2], test_large_output);
    g_test_add_func("/output/alignment-is-longest", test_alignment_is_longest);
    g_test_add_func("/output/diff-marks-words-and-masks", test_diff_marks_words_and_masks);
    g_test_add_func("/output/a-picture-that-varies", test_a_picture_that_varies);
    return g_test_run();
}
