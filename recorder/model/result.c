#include "model/result.h"

#include "base/each.h"
#include "base/text.h"

enum { SUMMARY_WIDTH = 400, LESSON_ID_DIGITS = 16 };

const char *const verdict_names[] = {"new", "same", "drift", "unsure", NULL};
const char *const kind_names[] = {"status", "output", "result", "launch",
                                  "build",  "timing", "file",   NULL};
const char *const level_names[] = {"note", "unsure", "drift", NULL};

void inspection_free(Inspection *inspection) {
    g_free(inspection->tool);
    g_free(inspection->report);
    g_free(inspection);
}

Result *result_new(Run *run, const char *lesson) {
    Result *result = g_new(Result, 1);
    *result =
        (Result){.run = run_ref(run),
                 .lesson = g_strdup(lesson),
                 .lesson_id = lesson ? lesson_id_for(lesson) : NULL,
                 .rules = rules_new(),
                 .samples = samples_new(),
                 .inspections = g_ptr_array_new_with_free_func((GDestroyNotify)inspection_free),
                 .duel_old = samples_new(),
                 .duel_new = samples_new(),
                 .kept = g_ptr_array_new_with_free_func((GDestroyNotify)kept_values_free),
                 .differences = g_ptr_array_new_with_free_func((GDestroyNotify)difference_free),
                 .findings = findings_new(),
                 .timings = timings_new(),
                 .doubts = doubts_new()};
    return result;
}

void result_free(Result *result) {
    run_unref(result->run);
    g_free(result->lesson);
    g_free(result->lesson_id);
    g_free(result->transcript);
    if (result->halt)
        g_free(result->halt->reason);
    g_free(result->halt);
    g_free(result->edition);
    g_free(result->reason);
    g_clear_pointer(&result->recipe, recipe_free);
    rules_free(result->rules);
    g_free(result->build_key);
    g_strfreev(result->packages);
    g_clear_pointer(&result->build, build_free);
    g_ptr_array_unref(result->samples);
    g_ptr_array_unref(result->inspections);
    g_free(result->duel_key);
    g_ptr_array_unref(result->duel_old);
    g_ptr_array_unref(result->duel_new);
    g_ptr_array_unref(result->kept);
    g_ptr_array_unref(result->differences);
    g_free(result->unpinned);
    g_free(result->unconfirmed);
    g_free(result->inspected_in);
    g_free(result->repeats_run);
    g_free(result->peer_model);
    g_free(result->peer_remark);
    g_free(result->baseline_run);
    g_free(result->timing_run);
    g_ptr_array_unref(result->findings);
    g_ptr_array_unref(result->timings);
    g_ptr_array_unref(result->doubts);
    g_free(result);
}

char *lesson_id_for(const char *name) {
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, name, -1);
    return g_strndup(hash, LESSON_ID_DIGITS);
}

void result_set_lesson_id(Result *result, const char *id) {
    g_free(result->lesson_id);
    result->lesson_id = g_strdup(id);
}

void result_halt(Result *result, Status status, char *reason) {
    result->halt = g_memdup2(&(Halt){status, reason}, sizeof(Halt));
}

GPtrArray *result_all_samples(const Result *result) {
    GPtrArray *all = g_ptr_array_new();
    g_ptr_array_extend(all, result->samples, NULL, NULL);
    g_ptr_array_extend(all, result->duel_old, NULL, NULL);
    g_ptr_array_extend(all, result->duel_new, NULL, NULL);
    return all;
}

GPtrArray *result_content_hashes(const Result *result) {
    GPtrArray *hashes = g_ptr_array_new();
    if (result->recipe)
        EACH (SourceFile, file, result->recipe->files)
            g_ptr_array_add(hashes, file->hash);
    g_autoptr(GPtrArray) all = result_all_samples(result);
    EACH (Sample, sample, all)
        if (sample->output_sha256)
            g_ptr_array_add(hashes, sample->output_sha256);
    EACH (KeptValues, kept, result->kept)
        g_ptr_array_add(hashes, kept->sha256);
    return hashes;
}

bool result_lacks_output(const Result *result) {
    EACH (const Sample, sample, result->samples)
        if (sample->output_omitted)
            return true;
    return false;
}

void result_drop_outputs(Result *result) {
    g_autoptr(GPtrArray) all = result_all_samples(result);
    EACH (Sample, sample, all) {
        if (!sample->output_sha256)
            continue;
        g_bytes_unref(sample->outcome.output);
        sample->outcome.output = g_bytes_new_static("", 0);
    }
}

bool result_has_complete_trace(const Result *result) {
    EACH (const Sample, sample, result->samples)
        if (trace_is_whole(sample->trace))
            return true;
    return false;
}

const CallError *trace_unexpected_error(const Trace *trace, const Rules *rules) {
    EACH (const CallError, failure, trace->errors) {
        bool expected = false;
        EACH_VALUE (int, code, rules->expect_errors)
            expected |= *code == failure->code;
        if (!expected)
            return failure;
    }
    return NULL;
}

bool result_hung_when_traced(const Result *result, const Sample *sample) {
    if (!sample->trace || sample->outcome.ending != ENDING_TIMED_OUT)
        return false;
    guint plain = 0;
    EACH (const Sample, other, result->samples) {
        if (!other->trace && other->outcome.ending == ENDING_TIMED_OUT)
            return false;
        plain += !other->trace;
    }
    return plain &&
           (result->rules->expect_failure || !trace_unexpected_error(sample->trace, result->rules));
}

bool result_is_pinned(const Result *result) {
    EACH (const Sample, sample, result->samples)
        if (sample->pinned)
            return true;
    return false;
}

const Sample *result_shown_sample(const Result *result) {
    EACH (const Sample, sample, result->samples)
        if (!sample->trace && status_is_failure(sample->status))
            return sample;
    return result->samples->len ? result->samples->pdata[0] : NULL;
}

const Trace *result_trace(const Result *result) {
    EACH (const Sample, sample, result->samples)
        if (sample->trace)
            return sample->trace;
    return NULL;
}

bool result_is_rebuilt(const Result *result, const Result *baseline) {
    return g_strcmp0(result->build_key, baseline->build_key) != 0;
}

const char *result_other_version(const Result *result, const char *package) {
    size_t name_length = strcspn(package, " ") + 1;
    for (char **own = result->packages; own && *own; own++)
        if (strncmp(*own, package, name_length) == 0 && !g_str_equal(*own, package))
            return *own;
    return NULL;
}

bool result_has_other_packages(const Result *result, const Result *baseline) {
    for (char **package = result->packages; package && *package; package++)
        if (result_other_version(baseline, *package))
            return true;
    return false;
}

bool result_is_emulated(const Result *result) {
    return result->run->kind == RUN_HOST && result->recipe && result->recipe->cuda;
}

bool result_has_real_times(const Result *result) {
    return result->status == STATUS_PASSED && !result_is_emulated(result);
}

bool result_can_be_baseline(const Result *result) {
    guint plain = 0;
    EACH (const Sample, sample, result->samples)
        plain += !sample->trace;
    return plain != 1 || result->verdict != VERDICT_SAME;
}

ExitCode result_exit_code(const Result *result) {
    if (status_is_failure(result->status) && !result->known)
        return EXIT_LESSON;
    return result->verdict == VERDICT_DRIFT ? EXIT_DRIFT : EXIT_QUIET;
}

char *inspection_headline(const Inspection *inspection) {
    enum { WIDTH = 240 };
    g_auto(GStrv) lines = g_strsplit(inspection->report ? inspection->report : "", "\n", -1);
    /* The place of a fault is on a line of its own. It may lie in a toolkit's header, so the
     * outermost frame, which is the kernel, is told too. */
    const char *place = NULL, *kernel = NULL, frame[] = "Device Frame:";
    for (int i = 1; lines[0] && lines[i] && lines[i][0] == ' '; i++) {
        char *line = lines[i] + strspn(lines[i], " ");
        if (i == 1 && g_str_has_prefix(line, "at "))
            place = line;
        else if (g_str_has_prefix(line, frame))
            kernel = g_strchug(line + strlen(frame));
    }
    g_autofree char *text =
        g_strjoin(" ", lines[0], place, kernel ? "called from" : NULL, kernel, NULL);
    /* Parameters and offsets would crowd out the line. */
    static GRegex *parameters;
    g_autofree char *brief = g_regex_replace_literal(
        text_regex(&parameters, "(\\((?:[^()]++|(?1))*\\))\\+0x\\w+"), text, -1, 0, "", 0, NULL);
    return text_excerpt(brief, WIDTH);
}

char *inspection_gap(const Inspection *inspection) {
    g_autofree char *why = inspection_headline(inspection);
    return g_strdup_printf("%s could not check it: %s", inspection->tool, why);
}

static void usage_free(void *data) {
    KernelUsage *usage = data;
    g_free(usage->name);
    g_free(usage);
}

Build *build_new(void) {
    Build *build = g_new(Build, 1);
    *build = (Build){.commands = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev),
                     .usage = g_ptr_array_new_with_free_func(usage_free),
                     .warnings = g_ptr_array_new_with_free_func(g_free)};
    return build;
}

void build_free(Build *build) {
    g_ptr_array_unref(build->commands);
    g_free(build->retargeted);
    g_free(build->log);
    g_ptr_array_unref(build->usage);
    g_ptr_array_unref(build->warnings);
    g_free(build);
}

static void finding_free(void *data) {
    Finding *finding = data;
    g_free(finding->summary);
    g_free(finding->subject);
    g_free(finding->kernel);
    g_free(finding->before);
    g_free(finding->after);
    g_free(finding->altered);
    g_clear_pointer(&finding->values, figures_free);
    g_free(finding);
}

GPtrArray *findings_new(void) {
    return g_ptr_array_new_with_free_func(finding_free);
}

bool result_reason_is_untold(const Result *result) {
    EACH (const Finding, finding, result->findings)
        if (finding->level == LEVEL_DRIFT &&
            (finding->kind == KIND_STATUS || result->status == STATUS_BUILD_FAILED))
            return false;
    return result->reason;
}

bool kind_has_size(Kind kind) {
    return kind == KIND_OUTPUT || kind == KIND_RESULT || kind == KIND_FILE;
}

Size finding_size(const Finding *finding) {
    if (finding->kind == KIND_STATUS)
        return SIZE_LARGE;
    if (finding->kind == KIND_BUILD)
        return SIZE_ROUNDING;
    return kind_has_size(finding->kind) ? finding->size : SIZE_UNKNOWN;
}

bool finding_exceeds_rounding(const Finding *finding) {
    /* Most notes tell of no change, and so have no size. */
    return finding->level == LEVEL_NOTE ? finding_size(finding) == SIZE_LARGE
                                        : finding_size(finding) != SIZE_ROUNDING;
}

Size result_size(const Result *result) {
    if (status_is_failure(result->status) && !result->known)
        return SIZE_LARGE;
    Size size = result->verdict == VERDICT_DRIFT ? SIZE_ROUNDING : SIZE_UNKNOWN;
    EACH (const Finding, finding, result->findings)
        if (finding_exceeds_rounding(finding))
            size = size_worse(size,
                              finding->level == LEVEL_DRIFT ? finding_size(finding) : SIZE_UNKNOWN);
    return size;
}

static int weight_of(const Finding *finding) {
    if (finding->kind == KIND_STATUS)
        return size_weight(SIZE_LARGE) + 1;
    return finding->kind == KIND_BUILD ? -1 : size_weight(finding_size(finding));
}

static int largest_first(const void *left, const void *right) {
    const Finding *a = *(Finding *const *)left, *b = *(Finding *const *)right;
    return a->level != b->level ? (int)b->level - (int)a->level : weight_of(b) - weight_of(a);
}

GPtrArray *findings_by_size(const GPtrArray *findings) {
    GPtrArray *sorted = g_ptr_array_new();
    g_ptr_array_extend(sorted, (GPtrArray *)findings, NULL, NULL);
    g_ptr_array_sort(sorted, largest_first);
    return sorted;
}

Finding *finding_copy(const Finding *finding) {
    Finding *copy = g_memdup2(finding, sizeof *finding);
    copy->summary = g_strdup(finding->summary);
    copy->subject = g_strdup(finding->subject);
    copy->kernel = g_strdup(finding->kernel);
    copy->before = g_strdup(finding->before);
    copy->after = g_strdup(finding->after);
    copy->altered = g_strdup(finding->altered);
    copy->values = finding->values ? figures_copy(finding->values) : NULL;
    return copy;
}

Finding *findings_add(GPtrArray *findings, Kind kind, Level level, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *summary = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    Finding *finding = g_new(Finding, 1);
    *finding =
        (Finding){.kind = kind, .level = level, .summary = text_excerpt(summary, SUMMARY_WIDTH)};
    g_ptr_array_add(findings, finding);
    return finding;
}

static void timing_free(void *data) {
    Timing *timing = data;
    g_free(timing->key);
    g_free(timing->label);
    g_free(timing->unit);
    g_free(timing);
}

GPtrArray *timings_new(void) {
    return g_ptr_array_new_with_free_func(timing_free);
}
