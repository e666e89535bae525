#include "played.h"

#include "assess/assess.h"

#define KERNEL(name) "{\"event\":\"kernel\",\"name\":\"" name "\",\"grid\":[1],\"block\":[1]}\n"
#define FAILURE(fields) "{\"event\":\"error\",\"call\":\"cudaMemcpy\"" fields "}\n"

static void test_errors_are_named(void) {
    static const char *const cases[][2] = {
        {FAILURE(",\"code\":2"), "cudaErrorMemoryAllocation (2)"},
        {FAILURE(",\"code\":4321"), "CUDA error 4321"},
        {FAILURE(""), "a CUDA error"},
        {KERNEL("fill") FAILURE(",\"code\":700,\"after\":\"_Z5scalePfi\""),
         "cudaErrorIllegalAddress (700), after the kernel scale"},
        {KERNEL("fill") KERNEL("sum") KERNEL("fill") FAILURE(",\"code\":710") KERNEL("late"),
         "cudaErrorAssert (710), after the kernel fill"},
        {KERNEL("fill") FAILURE(",\"code\":1,\"after\":null"), "cudaErrorInvalidValue (1)"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GPtrArray) samples = samples_new();
        g_autofree char *expected =
            g_strconcat("exit code 0, but cudaMemcpy failed with ", cases[i][1], NULL);
        g_assert_cmpstr(play(samples, "", cases[i][0])->reason, ==, expected);
    }
}

/* `runs` has a "p" for each plain run and a "t" for each traced one; a capital exits 1. */
static void expect_reason(const char *runs, const char *events, const char *reason) {
    g_autoptr(Result) result = played_result("a");
    for (; *runs; runs++) {
        Sample *sample = play(result->samples, "", g_ascii_tolower(*runs) == 't' ? events : NULL);
        sample->outcome.code = g_ascii_isupper(*runs);
        sample->assessed = false;
    }
    assess_result(result);
    g_assert_cmpstr(result->reason, ==, reason);
}

static void test_runs_are_named(void) {
    expect_reason("pTpTpTpT", KERNEL("k"), "every traced run: exit code 1");
    expect_reason("PtPtPtPt", KERNEL("k"), "every plain run: exit code 1");
    expect_reason("pTptpTpT", KERNEL("k"), "3 of 8 runs: exit code 1");
    expect_reason("PTpTpTpT", KERNEL("k"), "5 of 8 runs: exit code 1");
    expect_reason("pPpp", NULL, "1 of 4 runs: exit code 1");
    expect_reason("PTPT", KERNEL("k"), "exit code 1");
}

static void test_the_error_behind_an_exit(void) {
    static const char events[] = KERNEL("scale") FAILURE(",\"code\":700");
#define ERROR "cudaMemcpy failed with cudaErrorIllegalAddress (700), after the kernel scale"
    expect_reason("PTPT", events, "exit code 1; " ERROR);
    expect_reason("ptpt", events, "every traced run: exit code 0, but " ERROR);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/reasons/errors-are-named", test_errors_are_named);
    g_test_add_func("/reasons/runs-are-named", test_runs_are_named);
    g_test_add_func("/reasons/the-error-behind-an-exit", test_the_error_behind_an_exit);
    return g_test_run();
}
