#include "store_samples.h"

#include "base/each.h"

#include <string.h>

#define WORDS(...) g_strdupv((char *[]){__VA_ARGS__, NULL})

Run *made_up_run(const char *model, int day) {
    Run *run = run_new();
    Environment *environment = &run->environment;
    run->id = g_strdup_printf("202601%02d-030000-%012x", day, g_str_hash(model) + day);
    run->night = g_strdup_printf("2026-01-%02d", day);
    run->started = 1000 + day;
    run->order = day;
    run->origin = g_strdup("0a1b");
    json_object_set_new(run->seen, "2c3d", json_integer(7));
    run->commit = g_strdup("0123abc+changes");
    environment->model = g_strdup(model);
    environment->card = g_strdup("GPU-1");
    environment->compute_capability = g_strdup("9.0");
    environment->driver = g_strdup("580.1");
    environment->driver_cuda = g_strdup("13.0");
    environment->toolkit = g_strdup("13.0.88");
    environment->host_compiler = g_strdup("gcc 12");
    environment->os = g_strdup("Linux");
    json_object_set_new(environment->properties, "watts", json_real(0.1));
    json_object_set_new(environment->properties, "ecc", json_true());
    json_object_set_new(environment->variables, "NVCC_CCBIN", json_string("g++"));
    json_object_set_new(environment->unknown, "fan", json_string("not supported"));
    return run;
}

static Sample *made_up_sample(bool traced) {
    static const char output[] = "a\0b \xff\xfe caf\xc3\xa9\r\n";
    Sample *sample = sample_new();
    GString *text = g_string_new_len(output, sizeof output - 1);
    if (traced) {
        g_autofree char *long_text = g_strnfill(20000, 'x');
        g_string_assign(text, long_text);
        Trace *trace = sample->trace = trace_new();
        trace->state = TRACE_INCOMPLETE;
        trace->reason = g_strdup("2 records dropped");
        ADD(trace->kernels, Kernel, g_strnfill(300, 'k'), {1, 2, 3}, {4, 5, 6}, 32, 1LL << 40,
            2048);
        ADD(trace->kernels, Kernel, g_strdup("k"), {1, 1, 1}, {1, 1, 1}, UNKNOWN, 1, UNKNOWN);
        for (int i = 0; i < 100; i++)
            ADD(trace->copies, Copy, .bytes = i, .digest = g_strdup_printf("xxh3:%016x", i),
                .legacy_digest = i ? g_strdup_printf("%016x", i) : NULL,
                .after = i ? g_strdup("k") : NULL, .type = i % 13, .parameter = UNKNOWN);
        ADD(trace->memory, Copy, .bytes = 8, .digest = g_strdup(""), .after = g_strdup("k"),
            .parameter = 2);
        ADD(sample->files, Copy, .bytes = 9, .digest = g_strdup("xxh3:1"), .parameter = UNKNOWN,
            .path = g_strdup("out/a.png"));
        trace->peak_gib = 3;
        trace->watched = sample->pinned = sample->side_by_side = sample->lists_files = true;
        ADD(trace->errors, CallError, g_strdup("cudaMemcpy"), 700, g_strdup("k"));
        sample->output_cut = true;
        sample->status = STATUS_CRASHED;
        sample->reason = g_strdup("signal 11");
        sample->before = (CardState){1980, 2619, 41, 0x4, 0};
        sample->after = (CardState){1755, 2619, UNKNOWN, 0, 2};
    }
    sample->outcome = (Outcome){traced ? ENDING_SIGNALED : ENDING_EXITED, traced ? 11 : 0,
                                g_string_free_to_bytes(text), 310000000};
    return sample;
}

static Recipe *made_up_recipe(const char *lesson) {
    Recipe *recipe = recipe_new();
    g_autoptr(GBytes) data = g_bytes_new_static("\0\x80", 2);
    g_autoptr(GBytes) empty = g_bytes_new_static("", 0);
    g_autoptr(GBytes) source = g_bytes_new(lesson, strlen(lesson));
    recipe->identity = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, source);
    recipe->folder = g_strdup(lesson);
    g_ptr_array_add(recipe->files, source_file_new("a/data.bin", data, true));
    g_ptr_array_add(recipe->files, source_file_new("a/empty", empty, false));
    g_ptr_array_add(recipe->files, source_file_new("a/main.cu", source, false));
    g_ptr_array_add(recipe->build, WORDS("nvcc", "main.cu", ""));
    recipe->run = WORDS("./a.out", "two words");
    recipe->cuda = true;
    recipe->env = WORDS("N=4", "EMPTY=");
    recipe->input_text = g_strdup("4\n");
    recipe->folders = WORDS("a/out");
    recipe_add_link(recipe, "a", ".");
    return recipe;
}

Result *made_up_result(Run *run, const char *lesson) {
    Result *result = result_new(run, lesson);
    result->transcript = g_strdup_printf("%s/evidence/run-%s.txt", lesson, run->night);
    result->edition = g_strdup("ed");
    result->reason = g_strdup("why");
    result->recipe = made_up_recipe(lesson);
    *result->rules = (Rules){0.1,
                             1e-7,
                             1e-9,
                             true,
                             WORDS("seed .*"),
                             true,
                             result->rules->expect_errors,
                             WORDS(NULL),
                             WORDS("racecheck"),
                             80,
                             g_strdup("needs two GPUs"),
                             false};
    g_array_append_vals(result->rules->expect_errors, (int[]){700, -1}, 2);
    result->build_key = g_strdup("new-build");
    Build *build = result->build = build_new();
    g_ptr_array_add(build->commands, WORDS("nvcc", "-arch=sm_90"));
    build->retargeted = g_strdup("sm_35 is gone");
    build->log = g_strnfill(2000, 'l');
    ADD(build->usage, KernelUsage, g_strdup("k"), 16, 8);
    g_ptr_array_add(build->warnings, g_strdup("unused variable"));
    g_ptr_array_add(result->samples, made_up_sample(false));
    g_ptr_array_add(result->samples, made_up_sample(true));
    ADD(result->inspections, Inspection, g_strdup("memcheck"), UNKNOWN, g_strdup("no tool"), true);
    result->inspected_in = g_strdup(result->run->id);
    doubts_add(result->doubts, DOUBT_RACE, "after k", "copy 1 varies widely");
    result->single_queue = true;
    result->duel_key = g_strdup("old-build");
    g_ptr_array_add(result->duel_old, made_up_sample(true));
    g_ptr_array_add(result->duel_new, made_up_sample(false));
    result->baseline_run = g_strdup("20251231-030000-000000000000");
    result->verdict = VERDICT_UNSURE;
    findings_add(result->findings, KIND_TIMING, LEVEL_UNSURE, "slower")->subject = g_strdup("k");
    ADD(result->timings, Timing, g_strdup("k"), g_strdup("k<<<1, 1>>>"), g_strdup("ns"), false,
        2048 + (double)run->order);
    ADD(result->timings, Timing, g_strdup("r"), g_strdup("rate"), g_strdup("GB/s"), true, -1.0 / 3);
    return result;
}

void record_result(Store *store, Result *result) {
    g_autoptr(GError) error = NULL;
    if (store_begin(store, &error) && store_add_result(store, result, &error))
        store_commit(store, &error);
    g_assert_no_error(error);
}

void record_night(Store *store, const char *model, int day, const char *lesson) {
    g_autoptr(Run) run = made_up_run(model, day);
    g_autoptr(Result) result = made_up_result(run, lesson);
    record_result(store, result);
}

void record_decision(Store *store, const char *model, int day, const char *lesson, gint64 order,
                     const char *by) {
    g_autoptr(Run) run = made_up_run(model, day);
    g_autoptr(GError) error = NULL;
    g_autofree char *id = lesson_id_for(lesson);
    Decision decision = {.kind = by ? DECISION_ACCEPT : DECISION_ADOPT,
                         .lesson = (char *)lesson,
                         .lesson_id = id,
                         .model = (char *)model,
                         .run = run->id,
                         .at = order + 7,
                         .order = order,
                         .by = (char *)by,
                         .reason = by ? "it is right" : NULL};
    if (store_begin(store, &error) && store_add_decision(store, &decision, &error))
        store_commit(store, &error);
    g_assert_no_error(error);
}

Result *load_whole(Store *store, const char *run, const char *lesson) {
    g_autoptr(GError) error = NULL;
    g_autofree char *id = lesson_id_for(lesson);
    Result *result = store_get_result(store, run, id, &error);
    if (result && store_load_outputs(store, result, &error) && result->recipe)
        store_load_sources(store, result->recipe, &error);
    g_assert_no_error(error);
    return result;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names of fields
#define SAME(field) g_assert_true(a->field == b->field)
#define SAME_TEXT(field) g_assert_cmpstr(a->field, ==, b->field)
#define SAME_WORDS(field) g_assert_cmpstrv(a->field, b->field)
#define SAME_MEMORY(field) g_assert_cmpmem(&a->field, sizeof a->field, &b->field, sizeof b->field)
#define SAME_LIST(field, compare)                                                                  \
    SAME(field->len);                                                                              \
    for (guint i = 0; i < a->field->len; i++)                                                      \
    compare(a->field->pdata[i], b->field->pdata[i])
#define SAME_OR_NULL(field, compare)                                                               \
    g_assert_true(!a->field == !b->field);                                                         \
    if (a->field && b->field)                                                                      \
    compare(a->field, b->field)
// NOLINTEND(bugprone-macro-parentheses)

static void same_text(const char *a, const char *b) {
    g_assert_cmpstr(a, ==, b);
}

static void same_words(const char *const *a, const char *const *b) {
    g_assert_true(g_strv_equal(a, b));
}

static void same_kernel(const Kernel *a, const Kernel *b) {
    SAME_TEXT(name);
    SAME_MEMORY(grid);
    SAME_MEMORY(block);
    SAME(registers);
    SAME(launches);
    SAME(median_ns);
}

static void same_copy(const Copy *a, const Copy *b) {
    g_assert_cmpstr(a->legacy_digest, ==, b->legacy_digest);
    SAME(bytes);
    SAME(type);
    SAME(parameter);
    SAME_TEXT(path);
    SAME_TEXT(digest);
    SAME_TEXT(after);
}

static void same_call_error(const CallError *a, const CallError *b) {
    SAME_TEXT(call);
    SAME_TEXT(after);
    SAME(code);
}

static void same_trace(const Trace *a, const Trace *b) {
    SAME(state);
    SAME_TEXT(reason);
    SAME_LIST(kernels, same_kernel);
    SAME_LIST(copies, same_copy);
    SAME_LIST(memory, same_copy);
    SAME(watched);
    SAME(peak_gib);
    SAME_LIST(errors, same_call_error);
}

static void same_sample(const Sample *a, const Sample *b) {
    SAME(outcome.ending);
    SAME(outcome.code);
    SAME(outcome.wall_ns);
    SAME(output_cut);
    SAME(pinned);
    SAME(side_by_side);
    SAME(lists_files);
    SAME_LIST(files, same_copy);
    g_assert_true(g_bytes_equal(a->outcome.output, b->outcome.output));
    g_assert_cmpint(outcome_text(&b->outcome)[g_bytes_get_size(b->outcome.output)], ==, 0);
    SAME(status);
    SAME_TEXT(reason);
    SAME_OR_NULL(trace, same_trace);
    SAME_MEMORY(before);
    SAME_MEMORY(after);
}

static void same_file(const SourceFile *a, const SourceFile *b) {
    SAME_TEXT(path);
    SAME_TEXT(hash);
    SAME(executable);
    g_assert_true(g_bytes_equal(a->content, b->content));
}

static void same_recipe(const Recipe *a, const Recipe *b) {
    SAME_TEXT(identity);
    SAME_TEXT(folder);
    SAME_LIST(files, same_file);
    SAME_LIST(build, same_words);
    SAME_WORDS(run);
    SAME(cuda);
}

static void same_rules(const Rules *a, const Rules *b) {
    SAME(timeout_seconds);
    SAME(tolerance);
    SAME(absolute_tolerance);
    SAME(unpinned);
    SAME_WORDS(ignore);
    SAME(expect_failure);
    g_assert_cmpmem(a->expect_errors->data, a->expect_errors->len * sizeof(int),
                    b->expect_errors->data, b->expect_errors->len * sizeof(int));
    SAME_WORDS(expect_text);
    SAME_WORDS(expect_findings);
    SAME(min_compute);
    SAME_TEXT(skip);
}

static void same_usage(const KernelUsage *a, const KernelUsage *b) {
    SAME_TEXT(name);
    SAME(registers);
    SAME(spill_bytes);
}

static void same_build(const Build *a, const Build *b) {
    SAME_LIST(commands, same_words);
    SAME_TEXT(retargeted);
    SAME_TEXT(log);
    SAME_LIST(usage, same_usage);
    SAME_LIST(warnings, same_text);
}

static void same_inspection(const Inspection *a, const Inspection *b) {
    g_assert_cmpint(a->routine, ==, b->routine);
    SAME_TEXT(tool);
    SAME(findings);
    SAME_TEXT(report);
}

static void same_finding(const Finding *a, const Finding *b) {
    SAME(kind);
    SAME(level);
    SAME_TEXT(summary);
    SAME_TEXT(subject);
}

static void same_doubt(const Doubt *a, const Doubt *b) {
    SAME(kind);
    SAME_TEXT(summary);
    SAME_TEXT(key);
}

static void same_timing(const Timing *a, const Timing *b) {
    SAME_TEXT(key);
    SAME_TEXT(label);
    SAME_TEXT(unit);
    SAME(printed);
    SAME(value);
}

static void same_halt(const Halt *a, const Halt *b) {
    SAME(status);
    SAME_TEXT(reason);
}

static void same_run(const Run *a, const Run *b) {
    SAME_TEXT(id);
    SAME_TEXT(night);
    SAME(kind);
    SAME(started);
    SAME(order);
    SAME_TEXT(commit);
    SAME_TEXT(origin);
    g_assert_true(json_equal(a->seen, b->seen));
    SAME_TEXT(environment.model);
    SAME_TEXT(environment.card);
    SAME_TEXT(environment.compute_capability);
    SAME_TEXT(environment.driver);
    SAME_TEXT(environment.driver_cuda);
    SAME_TEXT(environment.toolkit);
    SAME_TEXT(environment.host_compiler);
    SAME_TEXT(environment.os);
    g_assert_true(json_equal(a->environment.properties, b->environment.properties));
    g_assert_true(json_equal(a->environment.variables, b->environment.variables));
    g_assert_true(json_equal(a->environment.unknown, b->environment.unknown));
}

void assert_same_result(const Result *a, const Result *b) {
    same_run(a->run, b->run);
    SAME_TEXT(lesson);
    SAME_TEXT(lesson_id);
    SAME_TEXT(edition);
    SAME_OR_NULL(halt, same_halt);
    SAME_TEXT(transcript);
    SAME(status);
    SAME_TEXT(reason);
    SAME_OR_NULL(recipe, same_recipe);
    same_rules(a->rules, b->rules);
    SAME_TEXT(build_key);
    SAME_OR_NULL(build, same_build);
    SAME_LIST(samples, same_sample);
    SAME(single_queue);
    SAME_LIST(inspections, same_inspection);
    g_assert_cmpstr(a->inspected_in, ==, b->inspected_in);
    SAME_TEXT(duel_key);
    SAME_LIST(duel_old, same_sample);
    SAME_LIST(duel_new, same_sample);
    SAME_TEXT(baseline_run);
    SAME(verdict);
    SAME(known);
    SAME_LIST(findings, same_finding);
    SAME_LIST(doubts, same_doubt);
    SAME_LIST(timings, same_timing);
}
