/* What printed lines mean. The outputs here are model-written and model-labelled. */
#include "played.h"

#include "assess/line_doubts.h"
#include "assess/reading.h"
#include "assess/records.h"
#include "drift/drift.h"

#include <string.h>

#define ALARMS (MEANING(FAILURE) | MEANING(NONFINITE) | MEANING(DOUBT))

static Meanings meanings_of(const char *output) {
    g_autoptr(Rules) rules = rules_new();
    g_autoptr(GBytes) bytes = g_bytes_new(output, strlen(output));
    g_autoptr(Reading) reading = reading_new(bytes, rules);
    Meanings meanings = 0;
    for (guint i = 0; i < reading->remarks->len; i++)
        meanings |= g_array_index(reading->remarks, Remark, i).meanings;
    return meanings;
}

static void expect_meaning(const char *output, Meaning meaning) {
    Meanings found = meanings_of(output);
    bool holds =
        meaning == MEANS_HARMLESS ? !(found & (ALARMS | MEANING(SKIP))) : found & (1u << meaning);
    bool may_fail =
        (1u << meaning) & (MEANING(FAILURE) | MEANING(LIKELY_FAILURE) | MEANING(UNSTARTED));
    if (!holds || (!may_fail && found & MEANING(FAILURE))) {
        g_test_message("\"%s\" should mean %d, and has the set %#x", output, meaning, found);
        g_test_fail();
    }
}

static void test_examples_of_every_row(void) {
    g_autoptr(GString) spelled = g_string_new(NULL);
    for (guint row = 0; row < phrase_count; row++) {
        g_auto(GStrv) examples = g_strsplit(phrase_table[row].examples, "\n", -1);
        g_assert_nonnull(examples[0]);
        for (char **example = examples; *example; example++) {
            bool matched[MOST_PHRASES] = {false};
            record_spell(spelled, *example, "");
            phrases_read(spelled->str, matched);
            if (!matched[row]) {
                g_test_message("\"%s\" doesn't reach its own row", *example);
                g_test_fail();
            }
            expect_meaning(*example, phrase_table[row].meaning);
        }
    }
}

/* An output with "%s" in it, which is harmless with `well` there and not with `ill`. */
typedef struct {
    const char *output, *well, *ill;
    Meaning meaning;
} Contrast;

static void expect_contrasts(const Contrast *contrast) {
    for (; contrast->output; contrast++) {
        for (int variant = 0; variant < 4; variant++) {
            bool ill = variant & 1, windows = variant & 2;
            g_autoptr(GString) output = g_string_new(contrast->output);
            g_string_replace(output, "%s", ill ? contrast->ill : contrast->well, 0);
            if (windows) {
                g_string_replace(output, "\n", "\r\n", 0);
                g_string_prepend(output, "\xef\xbb\xbf");
            }
            expect_meaning(output->str, ill ? contrast->meaning : MEANS_HARMLESS);
        }
    }
}

static void test_success_softens_only_a_loose_sentence(void) {
    expect_meaning("The last block read the wrong tile", MEANS_FAILURE);
    expect_meaning("The last block read the wrong tile\nPASSED", MEANS_DOUBT);
    expect_meaning("scan PASSED\nThe sum of the tiles is wrong", MEANS_FAILURE);
    expect_meaning("scan PASSED\nThe copy to the host failed", MEANS_FAILURE);
    expect_meaning("scan PASSED\n3 output rows have wrong sums", MEANS_FAILURE);
    expect_meaning("scan PASSED\nThe tiled kernel gave incorrect results", MEANS_FAILURE);
}

static void test_records(void) {
    expect_contrasts((const Contrast[]){
        {"{\"n\":8,\"isCorrect\":%s,\"cached\":false}", "true", "false", MEANS_FAILURE},
        {"{\"num_errors\": %s}", "0", "2", MEANS_FAILURE},
        {"{\"error\": %s}", "\"\"", "\"no data\"", MEANS_FAILURE},
        {"{\n  \"errors\": [\n%s  ]\n}", "", "    \"row 3\"\n", MEANS_FAILURE},
        {"{\"error\": {\"max\": %s}}", "1e-7", "NaN", MEANS_NONFINITE},
        {"{\"errors\": {\"count\": %s}}", "0", "3", MEANS_FAILURE},
        {"<testsuite tests=\"4\" failures=\"%s\">", "0", "1", MEANS_FAILURE},
        {"TESTS_FAILED=%s", "0", "1", MEANS_FAILURE},
        {"{'allclose': %s}", "True", "False", MEANS_FAILURE},
        {"kernel=scan n_mismatch=%s n=5", "0", "4", MEANS_FAILURE},
        {"kernel=scan ok=%s n=5", "1", "0", MEANS_DOUBT},
        {NULL}});
}

static void test_tables(void) {
    expect_contrasts((const Contrast[]){
        {"| Size | Errors |\n|---|---|\n| 8 | 0 |\n| 9 | %s |", "0", "7", MEANS_FAILURE},
        {"Kernel      Pass  Fail\nshared mem  9     %s", "0", "1", MEANS_FAILURE},
        {"n,errors\n1,00\n1,%s", "00", "10", MEANS_FAILURE},
        {"name,passed\na,true\n\"b, c\",%s", "true", "false", MEANS_FAILURE},
        {"N\tMax error\n16\t%s", "1e-3", "nan", MEANS_FAILURE},
        {"#  size  time #wrong\n#  (B)  (us)\n  64  1.5  %s", "0", "3", MEANS_FAILURE},
        {"Kernel  Shared  Correct\nnaive  no  %s", "yes", "no", MEANS_FAILURE},
        {"name;errors\na;0\n\nb;%s", "0", "4", MEANS_FAILURE},
        {"n  errors\n8  %s\n\nRan 12\n\nn  time\n8  3", "0", "4", MEANS_FAILURE},
        {"Kernel | OK?\na | %s", "yes", "no", MEANS_FAILURE},
        {"Metric | Value\nMismatches | %s", "0", "4", MEANS_FAILURE},
        {"n  expected  got\n32  496  %s", "496", "480", MEANS_DOUBT},
        /* A verdict above zeros is no heading. */
        {"naive  %s\ntiled  0", "done", "FAIL", MEANS_FAILURE},
        {"The sum %s\n0 0 0", "follows", "failed", MEANS_FAILURE},
        {NULL}});
}

static void test_ratios(void) {
    expect_contrasts((const Contrast[]){{"%s/12 tests passed", "12", "11", MEANS_FAILURE},
                                        {"Passed %s of 1,024", "1,024", "1,000", MEANS_FAILURE},
                                        {"%s3/4 passed", "Test ", "", MEANS_FAILURE},
                                        {"pass rate: %s%", "100", "80", MEANS_FAILURE},
                                        {"Grade: %s/20", "20", "15", MEANS_DOUBT},
                                        {"%s passed", "3/3", "0/0", MEANS_DOUBT},
                                        {"total=5 passed=%s", "5", "4", MEANS_FAILURE},
                                        {"%s: 97/100 correct", "Accuracy", "Scan", MEANS_DOUBT},
                                        {NULL}});
}

static void test_comparisons(void) {
    expect_contrasts((const Contrast[]){
        {"Expected: 45\nGot: %s\nExpected: 7\nGot: 7", "45", "44", MEANS_DOUBT},
        {"c[5] = %s (expected 10.0)", "10.001", "12.0", MEANS_DOUBT},
        {"the shares add up to %s (should be 1)", "1.000000", "0.250000", MEANS_DOUBT},
        {"scan(8) returned %s, expected 36", "36", "28", MEANS_DOUBT},
        {"from 1 to 100 (expected 5050)\ngot %s", "5050", "4950", MEANS_DOUBT},
        {"CPU: 812.5\nGPU: %s", "3.25", "-3.25", MEANS_DOUBT},
        {"want [1, 2, 3], got [1, 2, %s]", "3", "4", MEANS_DOUBT},
        {"expected 0x1e got %s", "0x1e", "0x2e", MEANS_DOUBT},
        {"CPU sum: 4096.1\nGPU sum: %s", "4096.2", "2048.0", MEANS_DOUBT},
        {"%s cpu=1.5 gpu=0.1", "seconds:", "i=3", MEANS_DOUBT},
        {"Sum of 64 floats\nExpected   : 8.5\nComputed   : %s", "8.5", "0", MEANS_DOUBT},
        {"CPU: 4096\nGPU: %s", "4096", "4000", MEANS_DOUBT},
        {"Tests run: 10\nTests passed: %s", "10", "8", MEANS_DOUBT},
        {"similarity %s (need > 0.99)", "0.999", "0.12", MEANS_DOUBT},
        {"PSNR %s dB (need at least 40)", "41.5", "12.3", MEANS_DOUBT},
        {"round-trip rms %s (allowed 1.0e-05)", "2.4e-07", "3.8e+04", MEANS_DOUBT},
        {"spills: %s (limit: 16)", "16", "17", MEANS_DOUBT},
        {"rank 5 (allowed %s)", "1-8", "up to 4", MEANS_DOUBT},
        {"x 3.1 (%s 1e-6)", "tol", "max allowed", MEANS_DOUBT},
        {"Detected %s device-side assertions", "0", "10", MEANS_FAILURE},
        {"%s 0 device-side assertions", "saw", "GPU", MEANS_FAILURE},
        {"expected index 70113, got %s", "70113", "70112", MEANS_DOUBT},
        {"allclose to torch.softmax: %s", "True", "False", MEANS_DOUBT},
        {"%s / 4096 distances agree", "4096", "3871", MEANS_DOUBT},
        {"%s device-side assert triggered", "no", "cuda:0", MEANS_FAILURE},
        {"Expected %s: 1024, sum: 523776", "size", "sum", MEANS_DOUBT},
        {"rms 3e-6 at %s (allowed 1e-4)", "index 4711", "most 0.5", MEANS_DOUBT},
        {"%s residual 3.2e-02 (limit 1e-6)", "iter 10", "final", MEANS_DOUBT},
        {"Block size 2048 (limit 1024)%s", ", so we use two", "", MEANS_DOUBT},
        {"Output same as %s: no", "input", "reference", MEANS_DOUBT},
        {"17 of 32 %s agree", "lanes", "sums", MEANS_DOUBT},
        {"warp vote: 16/32 %s", "agree", "passed", MEANS_FAILURE},
        {"Sorted ascending: %s", "true", "false", MEANS_FAILURE},
        {"Results match with fusion enabled: %s", "true", "false", MEANS_FAILURE},
        {"waste %s (must be at most 5)", "5", "9", MEANS_DOUBT},
        {"drift %s (should stay under 1e-3)", "2e-4", "0.5", MEANS_DOUBT},
        {"overlap %s (must be over 0.5)", "0.9", "0.1", MEANS_DOUBT},
        {"Tile 32 %s", "needs at least 4096 bytes", "(needs at least 64)", MEANS_DOUBT},
        {"Threads 256 (must be at most %s)", "1,024", "128", MEANS_DOUBT},
        {"max difference between %s is 7", "adjacent elements", "cpu and gpu", MEANS_DOUBT},
        {"%s CUDA devices: 0", "Using", "Number of", MEANS_DOUBT},
        {"The maximum difference between a and b is %s", "0.0", "1.98", MEANS_DOUBT},
        {"Found %s CUDA devices", "10", "0", MEANS_DOUBT},
        {"Found 0 %s", "devices with errors", "devices", MEANS_DOUBT},
        {"L2 error: %s", "4.2", "4.2e+07", MEANS_DOUBT},
        {"max_err=%s tol=1e-3", "1e-4", "0.5", MEANS_FAILURE},
        {"%serror 0.5, tolerance 1e-6", "iteration 1: ", "", MEANS_FAILURE},
        {"Tolerance: 1e-5\nL2 error: %s", "2e-7", "0.02", MEANS_DOUBT},
        {"Max error: %s", "0.000000", "1.000000", MEANS_DOUBT},
        {NULL}});
}

static void test_suites(void) {
    expect_contrasts((const Contrast[]){
        {"[ RUN      ] A.Fails\n[%s] A.Fails (0 ms)", "       OK ", "  FAILED  ", MEANS_FAILURE},
        {"test cases: 3 | 2 passed | 1 failed%s", " as expected", "", MEANS_FAILURE},
        {"1/1 Test #1: wrong_size ...%s 0.1 sec", "   Passed", "***Timeout", MEANS_FAILURE},
        {"a.py::test_invalid[nan] %s [100%]", "PASSED", "ERROR", MEANS_FAILURE},
        {"=== 1 passed, 2 %s in 0.1s ===", "xfailed", "failed", MEANS_FAILURE},
        {"1..%s\nok 1 - rejects a wrong size\nok 2", "2", "3", MEANS_FAILURE},
        {"not ok 1 - scan%s", " # TODO later", "", MEANS_FAILURE},
        {NULL}});
}

static void test_the_failing_case_is_named(void) {
    g_autofree char *dashes = g_strnfill(79, '-');
    g_autofree char *catch2 =
        g_strdup_printf("%s\nScan.Odd\n%s\na.cu:3\n\na.cu:5: FAILED:\n", dashes, dashes);
    const char *outputs[] = {catch2, "a.cu:5: Failure\n[  FAILED  ] Scan.Odd (1 ms)\n",
                             "Mismatch\n2/2 Test #2: Scan.Odd ....***Failed 0.1 sec\n",
                             "Mismatch\nnot ok 2 - Scan.Odd\n"};
    g_autoptr(GPtrArray) samples = samples_new();
    for (guint i = 0; i < G_N_ELEMENTS(outputs); i++)
        g_assert_true(g_str_has_suffix(play(samples, outputs[i], NULL)->reason,
                                       "; the failing case is Scan.Odd"));
}

/* The keys of the doubts that these outputs raise, in one string. */
static char *doubt_keys(const char *outputs, guint count) {
    g_autoptr(Result) result = played_outputs("a", outputs);
    doubt_printed_lines(result, drift_steady_text);
    g_assert_cmpuint(result->doubts->len, ==, count);
    GString *keys = g_string_new(NULL);
    for (guint i = 0; i < count; i++)
        g_string_append(keys, ((Doubt *)result->doubts->pdata[i])->key);
    return g_string_free(keys, FALSE);
}

static void test_a_doubt_quotes_its_line(void) {
    g_autoptr(Result) result =
        played_outputs("a", "fine\fdistances\n0 3 INF\nsum PASSED\nSkipped: fp8\n");
    doubt_printed_lines(result, drift_steady_text);
    g_assert_cmpuint(result->doubts->len, ==, 2);
    const Doubt *skip = result->doubts->pdata[0], *inf = result->doubts->pdata[1];
    g_assert_cmpint(skip->kind, ==, DOUBT_LINE);
    g_assert_cmpstr(skip->summary, ==, "it left something out: line 4 says \"Skipped: fp8\"");
    g_assert_cmpint(inf->kind, ==, DOUBT_NONFINITE);
    g_assert_cmpstr(inf->summary, ==, "it prints nan or inf: line 2 says \"0 3 INF\"");
}

static void test_a_doubt_keeps_its_key(void) {
    g_autofree char *first = doubt_keys("Mon 3 Jan: /tmp/a/x not found after 0.9 ms", 1);
    g_autofree char *later = doubt_keys("\nTue 4 Feb: /tmp/b/x not found after 870 us", 1);
    g_autofree char *other = doubt_keys("Mon 3 Jan: weights not found after 0.9 ms", 1);
    g_assert_cmpstr(first, ==, later);
    g_assert_cmpstr(first, !=, other);

    g_autofree char *many = doubt_keys("a nan\nb nan\nc nan\nd nan\ne nan\nf nan", 5);
    g_autofree char *shuffled = doubt_keys("f nan\nb nan\ne nan\nd nan\nc nan\na nan", 5);
    g_autofree char *more = doubt_keys("a nan\nb nan\nc nan\nd nan\ne nan\nf nan\ng nan", 5);
    g_assert_cmpstr(many, ==, shuffled);
    g_assert_cmpstr(many, !=, more);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/reading/examples-of-every-row", test_examples_of_every_row);
    g_test_add_func("/reading/success-softens-only-a-loose-sentence",
                    test_success_softens_only_a_loose_sentence);
    g_test_add_func("/reading/records", test_records);
    g_test_add_func("/reading/tables", test_tables);
    g_test_add_func("/reading/ratios", test_ratios);
    g_test_add_func("/reading/comparisons", test_comparisons);
    g_test_add_func("/reading/suites", test_suites);
    g_test_add_func("/reading/the-failing-case-is-named", test_the_failing_case_is_named);
    g_test_add_func("/reading/a-doubt-quotes-its-line", test_a_doubt_quotes_its_line);
    g_test_add_func("/reading/a-doubt-keeps-its-key", test_a_doubt_keeps_its_key);
    return g_test_run();
}
