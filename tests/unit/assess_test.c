#include "played.h"

#include "assess/assess.h"

#include <string.h>

static void expect_status(const char *const *lines, int code, Status status) {
    g_autoptr(Rules) rules = rules_new();
    for (; *lines; lines++) {
        g_autoptr(GPtrArray) samples = samples_new();
        g_autofree char *output = g_strdup_printf("%s\n", *lines);
        Sample *sample = play(samples, output, NULL);
        sample->outcome.code = code;
        assess_sample(sample, rules);
        if (sample->status != status) {
            g_test_message("\"%.80s\" has %s", *lines, status_names[sample->status]);
            g_test_fail();
        }
    }
}

static void test_failures(void) {
    expect_status((const char *[]){"FAIL",
                                   "Test FAILED",
                                   "*** failed ***",
                                   "\x1b[31mFAILED\x1b[0m",
                                   "50%\rFAILED",
                                   "Mismatch at index 0",
                                   "Results match: false",
                                   "Results match? No",
                                   "sums incorrect!",
                                   "Results do not match",
                                   "The outputs don't match",
                                   "Results are not correct",
                                   "3 passed, 1 failed",
                                   "10 failed",
                                   "0 passed, 20 failed",
                                   "Test 0 failed",
                                   "Kernel 0 failed to launch",
                                   "Found 12 errors",
                                   "errors: 3",
                                   "Failures: 2",
                                   "Total errors: 4",
                                   "Error: d[1]!=r[1]",
                                   "ERROR at index = 5",
                                   "Error in element 3,4",
                                   "Error 700 at a.cu:12",
                                   "allocation error",
                                   "CUDA error at a.cu:3",
                                   "GPUassert: oops",
                                   "an illegal memory access was encountered",
                                   "invalid configuration argument",
                                   "no CUDA-capable device is detected",
                                   "out of memory",
                                   "cudaErrorInvalidValue",
                                   "CUBLAS_STATUS_NOT_INITIALIZED",
                                   "max error: nan",
                                   "Max diff = -inf",
                                   "Wrong answer",
                                   "0 errors in A, 5 errors in B",
                                   "max error: 0, FAILED",
                                   "Verification: FAIL",
                                   "mismatch at 0: 0 != 1",
                                   "Failed: 0 != 1",
                                   "Correct: NO",
                                   "TEST_FAILED",
                                   "gpurec host: error: not every thread arrives",
                                   "Segmentation fault (core dumped)",
                                   "Mismatch: 0.5 vs 0.7",
                                   "Assertion `x > 0' failed.",
                                   "error: 700",
                                   "max error in fp16: nan",
                                   "Validation error at index 5: 3 vs 4",
                                   "Error, the grid is empty",
                                   "2 error(s)",
                                   "NVML_ERROR: 3",
                                   "Driver API error = 4",
                                   "Results match: 0",
                                   "The keys are not sorted",
                                   "row 7: 3 != 4",
                                   "expected 10 but got 12",
                                   "Sums differ at index 9",
                                   "Could not open weights.bin",
                                   "Unable to allocate the buffer",
                                   "Error at index 5: 0.25",
                                   "Mismatches above 1e-3: 4",
                                   "10/20 failed",
                                   "passed 9, failed 1",
                                   NULL},
                  0, STATUS_FAILED);
}

static void test_harmless(void) {
    expect_status((const char *[]){"max error: 0",
                                   "Max error: 1.2e-07",
                                   "MAX ERROR: 0.000000",
                                   "RMS error: 5.7e-06",
                                   "Mean squared error = 0.25",
                                   "Relative error (L2): 3e-8",
                                   "Error: 0.000031",
                                   "Error = 0",
                                   "Max abs error vs CPU: 0.001",
                                   "0 failed",
                                   "12 passed, 0 failed",
                                   "Found 0 errors",
                                   "0 Failures",
                                   "Failures: 0",
                                   "errors = 0, time = 3 ms",
                                   "Mismatches: 0 / 1024",
                                   "Number of mismatches: 0",
                                   "no error",
                                   "No errors found",
                                   "No mismatches found!",
                                   "CUDA error: no error",
                                   "Completed without errors",
                                   "Tests failed: 0",
                                   "Results match: true",
                                   "Test PASSED",
                                   "cudaSuccess",
                                   "CUBLAS_STATUS_SUCCESS",
                                   "Error checking is on",
                                   "size   error   time",
                                   "Device has ECC support: No",
                                   "This will fail if n is odd",
                                   "Without atomics the result may be incorrect",
                                   "0 tests failed",
                                   "Integrated GPU sharing Host Memory: No",
                                   "Epoch 3, error 0.25",
                                   "Memory usage: 12 MB",
                                   "Launch failed as expected",
                                   "Error rate: 2.5%",
                                   "stderr is unused",
                                   "Error between the two sums: 2e-07",
                                   "Error in the estimate of pi = 0.0004",
                                   "Error 0.003",
                                   "Error: 2%",
                                   "Relative error:",
                                   "0/12 tests failed",
                                   "0 out of 64 mismatches",
                                   "passed 9, failed 0",
                                   "Mismatches above 1e-3: 0",
                                   "Error statistics",
                                   "Checking for CUDA errors",
                                   "Input sorted: no",
                                   "Too few threads may cause failures",
                                   "Could not open a.cfg, using defaults",
                                   "max diff 0.1, limit: inf",
                                   "Needs compute capability 7.0\nPASSED",
                                   NULL},
                  0, STATUS_PASSED);
}

static void test_declining(void) {
    expect_status((const char *[]){"Waiving test.", "Usage: ./blur IN OUT",
                                   "This sample requires two or more GPUs",
                                   "It needs compute capability 10.0", NULL},
                  2, STATUS_SKIPPED);
    expect_status((const char *[]){"usage: blur FILE", "Requires SM 9.0, waiving", NULL}, 0,
                  STATUS_SKIPPED);
    expect_status((const char *[]){"This card does not support graphs, exiting", NULL}, 0,
                  STATUS_SKIPPED);
    expect_status((const char *[]){"done", "Waiving\nFAILED", "Needs SM 7.0\na\nb\nc\nd", NULL}, 1,
                  STATUS_FAILED);
    g_autoptr(GPtrArray) samples = samples_new();
    Sample *swallowed = play(samples, "Needs SM 7.0\n",
                             "{\"event\": \"error\", \"call\": \"cudaMemcpy\", \"code\": 700}");
    g_assert_cmpint(swallowed->status, ==, STATUS_FAILED);
}

static void test_a_banner_is_no_skip(void) {
    expect_status((const char *[]){"Requires compute capability 6.0",
                                   "Requires compute capability 6.0\nsum 17",
                                   "This demo needs two GPUs\nsum 17", "Usage: ./sum [N]\nsum 17",
                                   "Skipped: the large size", NULL},
                  1, STATUS_FAILED);
    expect_status((const char *[]){"Requires SM 9.0\nsum 17", "fp8 waived\na 1\nb 2\nc 3", NULL}, 2,
                  STATUS_FAILED);
    expect_status((const char *[]){"Usage: ./sum [N]\nRunning the kernel...",
                                   "Usage: ./sum [N]\nUsing the default size", NULL},
                  1, STATUS_FAILED);
    expect_status((const char *[]){"Usage: ./sum [N]", "Needs 2 GPUs", NULL}, 139, STATUS_FAILED);
    expect_status((const char *[]){"Requires SM 6.0\nsum 17", NULL}, 0, STATUS_PASSED);
    expect_status((const char *[]){"Requires SM 9.0\nThis GPU has 7.5", "Needs 2 GPUs",
                                   "Usage: blur IN\n  -r N  the radius, 3 by default", NULL},
                  1, STATUS_SKIPPED);
}

static void test_a_skip_is_no_pass(void) {
    expect_status((const char *[]){"Skipped: no tensor cores", "Day 9\nN = 4\n[SKIP] no input",
                                   "No fp8 here, skipping.", "1..0 # SKIP no card",
                                   "==== 3 skipped in 0.1s ====", "[  PASSED  ] 0 tests.", NULL},
                  0, STATUS_SKIPPED);
    expect_status(
        (const char *[]){
            "1..2\nok 1 # SKIP no card\nok 2 - scan # skip no card",
            "1/1 Test #1: scan ....***Skipped 0.1 sec\n100% tests passed, 0 tests failed out of 1",
            NULL},
        0, STATUS_SKIPPED);
    expect_status((const char *[]){"1..2\nok 1 # SKIP no card\nok 2 - scan", NULL}, 0,
                  STATUS_PASSED);
    expect_status((const char *[]){"SKIP: no card", NULL}, 77, STATUS_SKIPPED);
    expect_status((const char *[]){"Skipped: 0", "Skipped 12 empty blocks", NULL}, 0,
                  STATUS_PASSED);
}

static void test_an_expected_failure_must_start(void) {
    static const struct {
        const char *output;
        int code;
        Status status;
    } runs[] = {{"sum 17\n", 1, STATUS_PASSED},
                {"", 127, STATUS_FAILED},
                {"sh: 0: cannot open gone.sh: No such file\n", 2, STATUS_FAILED},
                {"Traceback (most recent call last):\nImportError: no triton\n", 1, STATUS_FAILED}};
    g_autoptr(Rules) rules = rules_new();
    g_autoptr(GPtrArray) samples = samples_new();
    rules->expect_failure = true;
    for (guint i = 0; i < G_N_ELEMENTS(runs); i++) {
        Sample *sample = play(samples, runs[i].output, NULL);
        sample->outcome.code = runs[i].code;
        assess_sample(sample, rules);
        g_assert_cmpint(sample->status, ==, runs[i].status);
        g_assert_true(!sample->reason || g_str_has_prefix(sample->reason, "it never started: "));
    }
}

static void test_failure_ends_a_huge_line(void) {
    for (const char *filler = " 7a."; *filler; filler++) {
        g_autofree char *middle = g_strnfill(1 << 20, *filler);
        g_autofree char *line = g_strconcat("no error", middle, ", FAIL", NULL);
        expect_status((const char *[]){line, line + strlen("no error"), NULL}, 0, STATUS_FAILED);
    }
}

static void test_a_waiver_hides_no_failure(void) {
    expect_status((const char *[]){"Test FAILED\nWaiving test", NULL}, 2, STATUS_FAILED);
}

static void test_nonfinite_answers(void) {
    expect_status((const char *[]){"Sum: -inf Expected sum: 0.5", "expected 3.0, got nan", NULL}, 0,
                  STATUS_FAILED);
}

static void test_rules(void) {
    static const char error[] = "{\"event\": \"error\", \"call\": \"cudaMemcpy\", \"code\": 700}";
    g_autoptr(GPtrArray) samples = samples_new();
    g_autoptr(Rules) rules = rules_new();
    Sample *swallowed = play(samples, "PASS\n", error);
    g_assert_cmpstr(swallowed->reason, ==,
                    "exit code 0, but cudaMemcpy failed with cudaErrorIllegalAddress (700)");
    g_array_append_val(rules->expect_errors, (int){700});
    assess_sample(swallowed, rules);
    g_assert_cmpint(swallowed->status, ==, STATUS_PASSED);

    Sample *noisy = play(samples, "demo: invalid argument\nfine\nFAIL\n", NULL);
    rules->expect_text = g_strsplit("^demo:", " ", -1);
    assess_sample(noisy, rules);
    g_assert_cmpstr(noisy->reason, ==, "exit code 0, but line 3 says \"FAIL\"");

    rules->expect_failure = true;
    assess_sample(noisy, rules);
    assess_sample(swallowed, rules);
    g_assert_cmpint(noisy->status, ==, STATUS_PASSED);
    g_assert_cmpint(swallowed->status, ==, STATUS_FAILED);
}

static void test_one_bad_repeat(void) {
    g_autoptr(Result) result = played_outputs("a", "ok\fok\fok");
    play(result->samples, "FAIL", NULL);
    assess_result(result);
    g_assert_cmpint(result->status, ==, STATUS_FAILED);
    g_assert_true(g_str_has_prefix(result->reason, "1 of 4 runs: "));
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/assess/failures", test_failures);
    g_test_add_func("/assess/harmless", test_harmless);
    g_test_add_func("/assess/declining", test_declining);
    g_test_add_func("/assess/a-banner-is-no-skip", test_a_banner_is_no_skip);
    g_test_add_func("/assess/a-skip-is-no-pass", test_a_skip_is_no_pass);
    g_test_add_func("/assess/an-expected-failure-must-start", test_an_expected_failure_must_start);
    g_test_add_func("/assess/failure-ends-a-huge-line", test_failure_ends_a_huge_line);
    g_test_add_func("/assess/a-waiver-hides-no-failure", test_a_waiver_hides_no_failure);
    g_test_add_func("/assess/nonfinite-answers", test_nonfinite_answers);
    g_test_add_func("/assess/rules", test_rules);
    g_test_add_func("/assess/one-bad-repeat", test_one_bad_repeat);
    return g_test_run();
}
