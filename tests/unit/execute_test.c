#include "played.h"

#include "base/text.h"
#include "execute/diagnosis.h"
#include "execute/inspect.h"
#include "execute/messages.h"
#include "execute/symbols.h"
#include "execute/trace_reader.h"

#include <string.h>

static void test_retargeting(void) {
    static const struct {
        const char *flags, *fitted; /* NULL: left alone */
        bool explained;
    } examples[] = {
        {"-arch=sm_75", NULL, false},
        {"-O3", NULL, false},
        {"-arch=sm_90a", NULL, false},
        {"-gencode arch=compute_80,code=compute_80", NULL, false},
        {"-gencode=arch=compute_80,code=sm_80 -gencode=arch=compute_90,code=sm_90", NULL, false},
        {"-arch=native", "-arch=sm_90", false},
        {"-arch sm_52 -O3", "-arch=sm_90 -O3", true},
        {"--gpu-architecture=sm_120", "-arch=sm_90", true},
        {"-gencode arch=compute_80,code=sm_80", "-arch=sm_90", true},
        {"-arch=compute_80 -code=sm_80", "-arch=sm_90", true},
    };
    g_autoptr(GArray) supported = g_array_new(FALSE, FALSE, sizeof(int));
    g_array_append_vals(supported, ((int[]){75, 80, 90, 120}), 4);
    Targeting card = {supported, 90, .has_card = true, .compiles_ptx = true};
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
        g_autofree char *written = g_strdup_printf("nvcc %s a.cu", examples[i].flags);
        g_autofree char *expected = g_strdup_printf(
            "nvcc %s a.cu", examples[i].fitted ? examples[i].fitted : examples[i].flags);
        g_auto(GStrv) command = g_strsplit(written, " ", -1);
        g_autofree char *reason = NULL;
        g_auto(GStrv) fitted = retarget(command, &card, &reason);
        g_autofree char *ran = g_strjoinv(" ", fitted);
        g_assert_cmpstr(ran, ==, expected);
        g_assert_cmpint(reason != NULL, ==, examples[i].explained);
    }
}

static void test_stable_symbols(void) {
    g_autofree char *anonymous = stable_symbol(
        "__nv_static_22__ee7f18dc_4_a_cu__Z1fi__ZN33_GLOBAL__N__ee7f18dc_4_a_cu__Z1fi1kEPi");
    g_autofree char *name = text_kernel_name(anonymous);
    g_assert_cmpstr(anonymous, ==, "_ZN12_GLOBAL__N_11kEPi");
    g_assert_cmpstr(name, ==, "k");
}

static void test_compiler_messages(void) {
    g_autoptr(Result) result = played_result("a");
    g_autoptr(GBytes) content = g_bytes_new_static("", 0);
    SourceFile *file = source_file_new("day/a.cu", content, false);
    file->stamp_after_line = 3;
    file->stamp_lines = 4;
    result->recipe = recipe_new();
    g_ptr_array_add(result->recipe->files, file);
    Build *build = result->build = build_new();
    g_autofree char *text = messages_without_paths(
        "/tmp/b/a.cu(9): warning #177-D: variable \"u\" is unused\n"
        "/home/ann/cuda/x.h(2): note\n"
        "ptxas info    : Function properties for _Z1gPi\n"
        "    8 bytes stack frame, 4 bytes spill stores, 4 bytes spill loads\n"
        "ptxas info    : Used 24 registers, used 0 barriers\n",
        "/tmp/b");
    messages_read_build(build, text, result->recipe, 90);
    g_assert_cmpstr(build->log, ==,
                    "a.cu(13): warning #177-D: variable \"u\" is unused\n.../x.h(2): note\n");
    g_assert_cmpstr(build->warnings->pdata[0], ==, "warning #177-D: variable \"u\" is unused");
    const KernelUsage *usage = build->usage->pdata[0];
    g_assert_true(usage->registers == 24 && usage->spill_bytes == 4);
}

static void test_usage_is_of_the_cards_target(void) {
    static const struct {
        const char *targets;
        int card, chosen;
    } examples[] = {
        {"75 90 120", 90, 1}, {"120 90 75", 75, 2}, {"80 89 75", 86, 0},   {"120 100", 90, 1},
        {"90a 90", 90, 0},    {"90 90a", 90, 1},    {"100f 100a", 103, 0},
    };
    g_autoptr(Recipe) recipe = recipe_new();
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
        g_auto(GStrv) targets = g_strsplit(examples[i].targets, " ", -1);
        g_autoptr(GString) text = g_string_new(NULL);
        for (int j = 0; targets[j]; j++)
            g_string_append_printf(
                text,
                "ptxas info    : Compiling entry function '_Z1gPi' for 'sm_%s'\n"
                "ptxas info    : Function properties for _Z1gPi\n"
                "    8 bytes stack frame, %d bytes spill stores, 4 bytes spill loads\n"
                "ptxas info    : Used %d registers, used 0 barriers\n",
                targets[j], j, 10 + j);
        g_autoptr(Result) result = played_result("a");
        result->build = build_new();
        messages_read_build(result->build, text->str, recipe, examples[i].card);
        g_assert_cmpuint(result->build->usage->len, ==, 1);
        const KernelUsage *usage = result->build->usage->pdata[0];
        g_assert_cmpint(usage->registers, ==, 10 + examples[i].chosen);
        g_assert_cmpint(usage->spill_bytes, ==, examples[i].chosen);
    }
}

static void test_trace_medians_and_garbage(void) {
    g_autoptr(GPtrArray) samples = samples_new();
    const Trace *trace =
        play(
            samples, "",
            "{\"event\":\"kernel\",\"name\":\"k\",\"grid\":[1,1,1],\"block\":[1,1,1],\"ns\":900}\r\n"
            "{\"event\":\"kernel\",\"name\":\"k\",\"grid\":[1,1,1],\"block\":[1,1,1],\"ns\":null}\n"
            "{\"event\":\"kernel\",\"name\":\"k\",\"grid\":[1,1,1],\"block\":[1,1,1],\"ns\":5,\"count\":9}\n"
            "{\"event\":\"ker\n{\"event\":\"error\",\"code\":\"x\"}\n")
            ->trace;
    const Kernel *kernel = trace->kernels->pdata[0];
    g_assert_true(kernel->launches == 11 && kernel->median_ns == 5 && kernel->registers == UNKNOWN);
    g_assert_cmpstr(trace->reason, ==, "line 4 of the trace is not an event");
    g_assert_cmpuint(trace->errors->len, ==, 1);
    trace = play(samples, "", "{\"event\":\"trace\",\"state\":\"begin\"}\n")->trace;
    g_assert_cmpint(trace->state, ==, TRACE_INCOMPLETE);
}

static void test_late_copies_still_count(void) {
    g_autoptr(Result) before = played_outputs("a", "ok");
    g_autoptr(Result) after = played_outputs("a", "ok");
    for (int changed = 0; changed < 2; changed++) {
        g_autoptr(GString) events = g_string_new(NULL);
        for (int i = 0; i < MOST_SINGLE_COPIES + 50; i++)
            g_string_append_printf(events, "{\"event\":\"result\",\"bytes\":4,\"digest\":\"%d\"}\n",
                                   changed && i == MOST_SINGLE_COPIES + 20);
        play((changed ? after : before)->samples, "", events->str);
    }
    g_assert_cmpuint(result_trace(after)->copies->len, ==, MOST_SINGLE_COPIES + 1);
    g_assert_cmpint(judged(before, after), ==, VERDICT_DRIFT);
}

static void test_threads_in_any_order(void) {
    g_autoptr(Result) before = played_outputs("a", "ok");
    g_autoptr(Result) after = played_outputs("a", "ok");
    play(before->samples, "",
         "{\"event\":\"result\",\"bytes\":4,\"digest\":\"a\"}\n"
         "{\"event\":\"result\",\"bytes\":4,\"digest\":\"b\",\"thread\":1}\n");
    play(after->samples, "",
         "{\"event\":\"result\",\"bytes\":4,\"digest\":\"b\"}\n"
         "{\"event\":\"result\",\"bytes\":4,\"digest\":\"a\",\"thread\":1}\n");
    g_assert_cmpint(judged(before, after), ==, VERDICT_SAME);
}

static void test_sanitizer_summaries(void) {
    g_autoptr(Result) result = played_result("a");
    const char *outputs[] = {
        "========= Invalid write\n========= ERROR SUMMARY: 5 errors\n",
        "========= RACECHECK SUMMARY: 0 hazards displayed (0 errors)\n",
        "========= Error: Device not supported\n========= ERROR SUMMARY: 1 error\n", "killed\n"};
    const int findings[] = {5, 0, UNKNOWN, UNKNOWN};
    for (size_t i = 0; i < G_N_ELEMENTS(outputs); i++) {
        Inspection *inspection = inspection_read("memcheck", outputs[i]);
        g_ptr_array_add(result->inspections, inspection);
        g_assert_cmpint(inspection->findings, ==, findings[i]);
    }
}

static void test_diagnoses(void) {
    static const struct {
        const char *log, *cause;
        bool has_fix;
    } cases[] = {
        {"a.cu(9): error: class \"cudaDeviceProp\" has no member \"memoryClockRate\"",
         "CUDA 13 removed fields of cudaDeviceProp, such as clockRate", true},
        {"a.cu(3): error: no suitable constructor exists to convert from \"int\" to "
         "\"cudaMemLocation\"",
         "CUDA 13 changed cudaMemPrefetchAsync and cudaMemAdvise", true},
        {"nvcc fatal   : Unsupported gpu architecture 'sm_35'", "this toolkit has no target sm_35",
         true},
        {"a.cu:1:10: fatal error: NvInfer.h: No such file or directory", "NvInfer.h is missing",
         true},
        {"a.cu(2): warning #177-D: unused\nday1/a.cu(7): error: expected a \";\"\n",
         "expected a \";\"", false},
        {"", "the build failed in silence", false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Diagnosis) diagnosis = diagnose_build(cases[i].log);
        g_assert_cmpstr(diagnosis->cause, ==, cases[i].cause);
        g_assert_cmpint(diagnosis->fix != NULL, ==, cases[i].has_fix);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/execute/retargeting", test_retargeting);
    g_test_add_func("/execute/stable-symbols", test_stable_symbols);
    g_test_add_func("/execute/compiler-messages", test_compiler_messages);
    g_test_add_func("/execute/usage-is-of-the-cards-target", test_usage_is_of_the_cards_target);
    g_test_add_func("/execute/trace-medians-and-garbage", test_trace_medians_and_garbage);
    g_test_add_func("/execute/late-copies-still-count", test_late_copies_still_count);
    g_test_add_func("/execute/threads-in-any-order", test_threads_in_any_order);
    g_test_add_func("/execute/sanitizer-summaries", test_sanitizer_summaries);
    g_test_add_func("/diagnosis/causes", test_diagnoses);
    return g_test_run();
}
