#include "store/layout.h"

#include "store/store.h"
#include "store/validity.h"

/* Sizes from which a field is stored by hash. What stays in a result's body is deflated against an
 * earlier one, which works only while a body fits into deflate's window of 32 KiB. */
enum { SHARE_NAME = 160, SHARE_PART = 1024 };

/* The last microsecond of the year 9999, and the greatest integer that any JSON reader keeps. */
#define LAST_MOMENT G_GINT64_CONSTANT(253402300799999999)
#define GREATEST_COUNT (G_GINT64_CONSTANT(1) << 53)

static Copy *unknown_copy(void) {
    return g_memdup2(&(Copy){.parameter = UNKNOWN}, sizeof(Copy));
}

// clang-format off
#define REQUIRED(Type, member, layout) {#member, offsetof(Type, member), layout, false, 0}
#define OPTIONAL(Type, member, layout) {#member, offsetof(Type, member), layout, true, 0}
#define SHARED(Type, member, layout, from) {#member, offsetof(Type, member), layout, true, from}
#define FIELDS(...) (const Field[]){__VA_ARGS__, {0}}
#define STRUCT(...) {FORM_STRUCT, .fields = FIELDS(__VA_ARGS__)}
#define RECORD(Type, ...) {FORM_RECORD, .size = sizeof(Type), .fields = FIELDS(__VA_ARGS__)}
#define LIST(layout) &(const Layout){FORM_LIST, .item = (layout)}
#define EACH_OF(layout) &(const Layout){FORM_LIST, .item = (layout), .fills_items = true}
#define ONE_OF(table) &(const Layout){FORM_ENUM, .names = (table)}
#define TEXT_THAT(test, what) {FORM_TEXT, .allows = (test), .expected = (what)}
#define CONSTRUCTOR(name, make) static void *name(void) { return make(); }

CONSTRUCTOR(create_recipe, recipe_new)
CONSTRUCTOR(create_cmake, cmake_recipe_new)
CONSTRUCTOR(create_build, build_new)
CONSTRUCTOR(create_sample, sample_new)
CONSTRUCTOR(create_trace, trace_new)
CONSTRUCTOR(create_figures, figures_new)
CONSTRUCTOR(create_difference, difference_new)
CONSTRUCTOR(create_profile, profile_new)
CONSTRUCTOR(create_copy, unknown_copy)
CONSTRUCTOR(create_kept_values, kept_values_new)

static const char *const ending_names[] = {
    "exited", "signaled", "timed-out", "flooded", "unstarted", NULL};
_Static_assert(ENDING_EXITED == 0 && ENDING_SIGNALED == 1 && ENDING_TIMED_OUT == 2 &&
               ENDING_FLOODED == 3 && ENDING_UNSTARTED == 4, "these values are stored");

static const Layout
    text = {.form = FORM_TEXT},
    bytes = {.form = FORM_BYTES},
    flag = {.form = FORM_FLAG},
    real = {.form = FORM_REAL},
    shape = {.form = FORM_SHAPE},
    codes = {.form = FORM_CODES},
    words = {.form = FORM_WORDS},
    command = {FORM_WORDS, .allows = valid_command, .expected = "a command"},
    variables = {FORM_WORDS, .allows = valid_variables, .expected = "a list of NAME=value"},
    paths = {FORM_WORDS, .allows = valid_paths, .expected = "a list of paths inside the course"},
    facts = {FORM_FACTS, .allows = valid_facts, .expected = "an object of plain values"},
    orders = {FORM_FACTS, .allows = valid_orders, .expected = "an object of times"},
    notes = {FORM_FACTS, .allows = valid_notes, .expected = "an object of texts"},
    code = {FORM_INT, .least = G_MININT, .most = G_MAXINT},
    decade = {FORM_INT, .least = -400, .most = 400},
    count = {FORM_INT, .least = UNKNOWN, .most = G_MAXINT},
    amount = {FORM_INT64, .least = UNKNOWN, .most = GREATEST_COUNT},
    duration = {FORM_INT64, .least = UNKNOWN, .most = G_MAXINT64 / 2},
    byte_count = {FORM_INT64, .least = 0, .most = G_MAXINT64},
    moment = {FORM_INT64, .least = 0, .most = LAST_MOMENT},
    some_moment = {FORM_INT64, .least = 1, .most = LAST_MOMENT},
    hash = TEXT_THAT(valid_hash, "a SHA-256 in hexadecimal"),
    line = TEXT_THAT(valid_line, "one line of text"),
    id = TEXT_THAT(valid_id, "an id in hexadecimal"),
    run_id = TEXT_THAT(valid_run_id, "a run's id"),
    night = TEXT_THAT(valid_night, "a date (YYYY-MM-DD)"),
    file_name = TEXT_THAT(valid_name, "a name with no folder"),
    path = TEXT_THAT(valid_path, "a path inside the course"),
    folder = TEXT_THAT(valid_folder, "a folder inside the course");

const Layout source_layout = STRUCT(
    REQUIRED(SourceFile, hash, &hash),
    REQUIRED(SourceFile, content, &bytes));

const Layout omission_layout = STRUCT(
    REQUIRED(SourceFile, hash, &hash),
    {"summary", offsetof(SourceFile, content), &bytes, true, 0});

static const Layout source_file = RECORD(SourceFile,
    REQUIRED(SourceFile, path, &path),
    REQUIRED(SourceFile, hash, &hash),
    OPTIONAL(SourceFile, executable, &flag));

static const Layout recipe_link = RECORD(Link,
    REQUIRED(Link, name, &file_name),
    REQUIRED(Link, target, &folder));

static const Layout cmake = {FORM_RECORD, .create = create_cmake, .fields = FIELDS(
    REQUIRED(CmakeRecipe, projects, &command),
    REQUIRED(CmakeRecipe, source, &text),
    REQUIRED(CmakeRecipe, program, &path),
    OPTIONAL(CmakeRecipe, default_run, &flag),
    OPTIONAL(CmakeRecipe, flags, &words),
    OPTIONAL(CmakeRecipe, inferred, LIST(&command)))};

static const Layout recipe = {FORM_RECORD, .create = create_recipe, .fields = FIELDS(
    REQUIRED(Recipe, identity, &hash),
    REQUIRED(Recipe, folder, &folder),
    OPTIONAL(Recipe, files, LIST(&source_file)),
    OPTIONAL(Recipe, build, LIST(&command)),
    OPTIONAL(Recipe, run, &words),
    OPTIONAL(Recipe, cuda, &flag),
    OPTIONAL(Recipe, env, &variables),
    OPTIONAL(Recipe, input_text, &text),
    OPTIONAL(Recipe, input_file, &text),
    OPTIONAL(Recipe, folders, &paths),
    OPTIONAL(Recipe, links, LIST(&recipe_link)),
    OPTIONAL(Recipe, cmake, &cmake),
    OPTIONAL(Recipe, python, &flag),
    OPTIONAL(Recipe, imports, &words),
    OPTIONAL(Recipe, optional_imports, &words),
    OPTIONAL(Recipe, tunes, &flag),
    OPTIONAL(Recipe, by_make, &flag),
    OPTIONAL(Recipe, atomics, &flag))};

/* A Result always has rules, so there is never one to create. */
static const Layout rules = {FORM_RECORD, .allows = valid_rules,
    .expected = "rules with no negative time-out or tolerance", .fields = FIELDS(
    REQUIRED(Rules, timeout_seconds, &real),
    REQUIRED(Rules, tolerance, &real),
    OPTIONAL(Rules, ignore, &words),
    OPTIONAL(Rules, expect_failure, &flag),
    OPTIONAL(Rules, expect_errors, &codes),
    OPTIONAL(Rules, expect_text, &words),
    OPTIONAL(Rules, expect_findings, &words),
    REQUIRED(Rules, min_compute, &count),
    OPTIONAL(Rules, skip, &text),
    OPTIONAL(Rules, absolute_tolerance, &real),
    OPTIONAL(Rules, unpinned, &flag),
    OPTIONAL(Rules, lacks_input, &flag))};

static const Layout kernel_usage = RECORD(KernelUsage,
    REQUIRED(KernelUsage, name, &text),
    OPTIONAL(KernelUsage, registers, &count),
    OPTIONAL(KernelUsage, spill_bytes, &count));

static const Layout build = {FORM_RECORD, .create = create_build, .fields = FIELDS(
    OPTIONAL(Build, commands, LIST(&command)),
    OPTIONAL(Build, retargeted, &text),
    OPTIONAL(Build, log, &text),
    OPTIONAL(Build, usage, LIST(&kernel_usage)),
    OPTIONAL(Build, warnings, LIST(&text)))};

static const Layout kernel = RECORD(Kernel,
    {"name", offsetof(Kernel, name), &text, false, SHARE_NAME},
    REQUIRED(Kernel, grid, &shape),
    REQUIRED(Kernel, block, &shape),
    OPTIONAL(Kernel, registers, &count),
    REQUIRED(Kernel, launches, &amount),
    OPTIONAL(Kernel, median_ns, &duration));

static const Layout copy = {FORM_RECORD, .create = create_copy, .fields = FIELDS(
    REQUIRED(Copy, bytes, &byte_count),
    REQUIRED(Copy, digest, &text),
    OPTIONAL(Copy, after, &text),
    OPTIONAL(Copy, legacy_digest, &text),
    OPTIONAL(Copy, type, ONE_OF(value_type_names)),
    OPTIONAL(Copy, parameter, &count),
    OPTIONAL(Copy, path, &text))};

static const Layout figures = {FORM_RECORD, .create = create_figures, .fields = FIELDS(
    REQUIRED(Figures, type, ONE_OF(value_type_names)),
    OPTIONAL(Figures, count, &amount),
    OPTIONAL(Figures, changed, &amount),
    OPTIONAL(Figures, nonfinite, &amount),
    OPTIONAL(Figures, first, &amount),
    OPTIONAL(Figures, worst, &amount),
    OPTIONAL(Figures, first_old, &line),
    OPTIONAL(Figures, first_new, &line),
    OPTIONAL(Figures, worst_old, &line),
    OPTIONAL(Figures, worst_new, &line),
    REQUIRED(Figures, max_abs, &real),
    REQUIRED(Figures, scaled, &real))};

static const Layout changed_value = RECORD(ChangedValue,
    REQUIRED(ChangedValue, index, &amount),
    REQUIRED(ChangedValue, old, &line),
    REQUIRED(ChangedValue, new, &line));

static const Layout profile = {FORM_RECORD, .create = create_profile, .fields = FIELDS(
    OPTIONAL(Profile, changed, &codes),
    OPTIONAL(Profile, large, &codes),
    OPTIONAL(Profile, decades, &codes),
    REQUIRED(Profile, first_decade, &decade),
    OPTIONAL(Profile, worst, LIST(&changed_value)))};

static const Layout difference = {FORM_RECORD, .create = create_difference, .fields = FIELDS(
    REQUIRED(Difference, before, &text),
    REQUIRED(Difference, after, &text),
    REQUIRED(Difference, basis, ONE_OF(basis_names)),
    REQUIRED(Difference, figures, &figures),
    OPTIONAL(Difference, inferred, &flag),
    OPTIONAL(Difference, reshaped, &flag),
    OPTIONAL(Difference, permuted, &flag),
    OPTIONAL(Difference, local, &real),
    OPTIONAL(Difference, beyond_tolerance, &amount),
    OPTIONAL(Difference, beyond_rounding, &amount),
    REQUIRED(Difference, fields, &byte_count),
    OPTIONAL(Difference, detail, &line),
    OPTIONAL(Difference, text_size, ONE_OF(size_names)),
    OPTIONAL(Difference, began_in, &text),
    OPTIONAL(Difference, grew_in, &text),
    OPTIONAL(Difference, inputs_differ, &flag),
    OPTIONAL(Difference, profile, &profile))};

static const Layout kept_values = {FORM_RECORD, .create = create_kept_values, .fields = FIELDS(
    REQUIRED(KeptValues, digest, &text),
    REQUIRED(KeptValues, sha256, &hash),
    OPTIONAL(KeptValues, is_summary, &flag),
    OPTIONAL(KeptValues, nonfinite, &amount))};

static const Layout call_error = RECORD(CallError,
    REQUIRED(CallError, call, &text),
    REQUIRED(CallError, code, &code),
    OPTIONAL(CallError, after, &text));

static const Layout trace = {FORM_RECORD, .create = create_trace, .fields = FIELDS(
    REQUIRED(Trace, state, ONE_OF(trace_state_names)),
    OPTIONAL(Trace, reason, &text),
    OPTIONAL(Trace, kernels, LIST(&kernel)),
    SHARED(Trace, copies, LIST(&copy), SHARE_PART),
    OPTIONAL(Trace, errors, LIST(&call_error)),
    OPTIONAL(Trace, watched, &flag),
    SHARED(Trace, memory, LIST(&copy), SHARE_PART),
    OPTIONAL(Trace, peak_gib, &amount))};

static const Layout card_state = STRUCT(
    OPTIONAL(CardState, sm_mhz, &count),
    OPTIONAL(CardState, memory_mhz, &count),
    OPTIONAL(CardState, celsius, &count),
    OPTIONAL(CardState, throttle, &count),
    OPTIONAL(CardState, other_processes, &count));

#define OUTCOME_FIELDS                                                                             \
    {"ending", offsetof(Sample, outcome.ending), ONE_OF(ending_names), false, 0},                  \
    {"code", offsetof(Sample, outcome.code), &code, false, 0},                                     \
    {"wall_ns", offsetof(Sample, outcome.wall_ns), &amount, false, 0},                             \
    OPTIONAL(Sample, before, &card_state),                                                         \
    OPTIONAL(Sample, after, &card_state)
#define STATUS_FIELDS(Type)                                                                        \
    REQUIRED(Type, status, ONE_OF(status_names)), OPTIONAL(Type, reason, &text)

static const Layout sample = {FORM_RECORD, .create = create_sample, .fields = FIELDS(
    OUTCOME_FIELDS,
    {"output", offsetof(Sample, outcome.output), &bytes, false, 0},
    OPTIONAL(Sample, output_sha256, &hash),
    OPTIONAL(Sample, output_cut, &flag),
    OPTIONAL(Sample, trace, &trace),
    OPTIONAL(Sample, pinned, &flag),
    OPTIONAL(Sample, side_by_side, &flag),
    OPTIONAL(Sample, lists_files, &flag),
    SHARED(Sample, files, LIST(&copy), SHARE_PART))};

static const Layout sample_status = RECORD(Sample, STATUS_FIELDS(Sample));
static const Layout halt = RECORD(Halt, STATUS_FIELDS(Halt));

static const Layout inspection = RECORD(Inspection,
    REQUIRED(Inspection, tool, &line),
    OPTIONAL(Inspection, findings, &count),
    OPTIONAL(Inspection, report, &text),
    OPTIONAL(Inspection, routine, &flag));

static const Layout finding = RECORD(Finding,
    REQUIRED(Finding, kind, ONE_OF(kind_names)),
    REQUIRED(Finding, level, ONE_OF(level_names)),
    REQUIRED(Finding, summary, &line),
    OPTIONAL(Finding, subject, &text),
    OPTIONAL(Finding, size, ONE_OF(size_names)),
    OPTIONAL(Finding, kernel, &line),
    OPTIONAL(Finding, values, &figures),
    OPTIONAL(Finding, before, &text),
    OPTIONAL(Finding, after, &text));

static const Layout doubt = RECORD(Doubt,
    REQUIRED(Doubt, kind, ONE_OF(doubt_kind_names)),
    REQUIRED(Doubt, summary, &line),
    REQUIRED(Doubt, key, &id));

#define SERIES_FIELDS                                                                              \
    REQUIRED(Timing, key, &text), REQUIRED(Timing, label, &text), REQUIRED(Timing, unit, &text),   \
    OPTIONAL(Timing, printed, &flag)
static const Layout series = RECORD(Timing, SERIES_FIELDS);
static const Layout timing = RECORD(Timing, SERIES_FIELDS, REQUIRED(Timing, value, &real));
const Layout series_layout = {FORM_LIST, .item = &series};

const Layout result_layout = STRUCT(
    REQUIRED(Result, lesson, &folder),
    REQUIRED(Result, lesson_id, &id),
    OPTIONAL(Result, transcript, &path),
    OPTIONAL(Result, halt, &halt),
    SHARED(Result, recipe, &recipe, SHARE_PART),
    REQUIRED(Result, rules, &rules),
    OPTIONAL(Result, build_key, &line),
    SHARED(Result, build, &build, SHARE_PART),
    OPTIONAL(Result, samples, LIST(&sample)),
    OPTIONAL(Result, single_queue, &flag),
    OPTIONAL(Result, inspections, LIST(&inspection)),
    OPTIONAL(Result, duel_key, &line),
    OPTIONAL(Result, duel_old, LIST(&sample)),
    OPTIONAL(Result, duel_new, LIST(&sample)),
    SHARED(Result, kept, LIST(&kept_values), SHARE_PART),
    SHARED(Result, differences, LIST(&difference), SHARE_PART),
    OPTIONAL(Result, unpinned, &line),
    OPTIONAL(Result, repeats_run, &run_id),
    OPTIONAL(Result, unconfirmed, &line),
    OPTIONAL(Result, inspected_in, &run_id),
    OPTIONAL(Result, packages, &words));

const Layout verdict_layout = STRUCT(
    OPTIONAL(Result, edition, &id),
    STATUS_FIELDS(Result),
    REQUIRED(Result, verdict, ONE_OF(verdict_names)),
    OPTIONAL(Result, known, &flag),
    OPTIONAL(Result, baseline_run, &run_id),
    OPTIONAL(Result, findings, LIST(&finding)),
    OPTIONAL(Result, samples, EACH_OF(&sample_status)),
    OPTIONAL(Result, duel_old, EACH_OF(&sample_status)),
    OPTIONAL(Result, duel_new, EACH_OF(&sample_status)),
    OPTIONAL(Result, timings, LIST(&timing)),
    OPTIONAL(Result, doubts, LIST(&doubt)),
    OPTIONAL(Result, timing_run, &run_id));

const Layout unfinished_layout = STRUCT(
    REQUIRED(PlannedLesson, lesson, &folder),
    REQUIRED(PlannedLesson, lesson_id, &id),
    REQUIRED(PlannedLesson, revision, &id));

const Layout environment_layout = STRUCT(
    REQUIRED(Environment, model, &line),
    OPTIONAL(Environment, card, &text),
    OPTIONAL(Environment, compute_capability, &text),
    OPTIONAL(Environment, driver, &text),
    OPTIONAL(Environment, driver_cuda, &text),
    OPTIONAL(Environment, toolkit, &text),
    OPTIONAL(Environment, host_compiler, &text),
    OPTIONAL(Environment, os, &text),
    OPTIONAL(Environment, properties, &facts),
    OPTIONAL(Environment, variables, &notes),
    OPTIONAL(Environment, unknown, &notes));

const Layout run_layout = STRUCT(
    REQUIRED(Run, id, &run_id),
    REQUIRED(Run, night, &night),
    REQUIRED(Run, kind, ONE_OF(run_kind_names)),
    REQUIRED(Run, started, &moment),
    REQUIRED(Run, order, &moment),
    OPTIONAL(Run, commit, &line),
    REQUIRED(Run, environment, &environment_layout),
    OPTIONAL(Run, origin, &id),
    OPTIONAL(Run, seen, &orders));

#define DECISION_FIELDS                                                                            \
    REQUIRED(Decision, lesson, &folder),                                                           \
    REQUIRED(Decision, model, &line),                                                              \
    REQUIRED(Decision, run, &run_id),                                                              \
    REQUIRED(Decision, at, &moment),                                                               \
    REQUIRED(Decision, order, &moment),                                                            \
    OPTIONAL(Decision, by, &text),                                                                 \
    OPTIONAL(Decision, reason, &text)

const Layout decision_layout = STRUCT(
    REQUIRED(Decision, kind, ONE_OF(decision_kind_names)),
    REQUIRED(Decision, lesson_id, &id),
    DECISION_FIELDS,
    OPTIONAL(Decision, failure, &flag),
    OPTIONAL(Decision, settles, &words),
    OPTIONAL(Decision, baseline_run, &run_id),
    OPTIONAL(Decision, speed_up, &real),
    OPTIONAL(Decision, cleared, &words),
    OPTIONAL(Decision, size, ONE_OF(size_names)),
    OPTIONAL(Decision, changes, &words),
    OPTIONAL(Decision, undoes, &some_moment));

const Layout log_entry_layout = STRUCT(
    REQUIRED(Decision, kind, ONE_OF(decision_kind_names)),
    OPTIONAL(Decision, by, &text),
    OPTIONAL(Decision, reason, &text),
    OPTIONAL(Decision, size, ONE_OF(size_names)),
    OPTIONAL(Decision, changes, &words),
    REQUIRED(Decision, run, &run_id),
    REQUIRED(Decision, at, &moment),
    REQUIRED(Decision, order, &moment),
    OPTIONAL(Decision, speed_up, &real),
    OPTIONAL(Decision, undoes, &some_moment));

const Layout retraction_layout = STRUCT(
    REQUIRED(Retraction, run, &run_id),
    REQUIRED(Retraction, at, &moment),
    REQUIRED(Retraction, by, &text),
    REQUIRED(Retraction, reason, &text));

/* Format 1, which is only read. */

static const Layout format1_sample = {FORM_RECORD, .create = create_sample, .fields = FIELDS(
    STATUS_FIELDS(Sample),
    OUTCOME_FIELDS,
    {"output", offsetof(Sample, outcome.output), &bytes, false, LONG_OUTPUT_BYTES},
    OPTIONAL(Sample, trace, &trace))};

const Layout format1_result_layout = STRUCT(
    REQUIRED(Result, lesson, &folder),
    REQUIRED(Result, status, ONE_OF(status_names)),
    REQUIRED(Result, verdict, ONE_OF(verdict_names)),
    OPTIONAL(Result, known, &flag),
    OPTIONAL(Result, reason, &text),
    OPTIONAL(Result, baseline_run, &run_id),
    OPTIONAL(Result, findings, LIST(&finding)),
    OPTIONAL(Result, transcript, &path),
    SHARED(Result, recipe, &recipe, SHARE_PART),
    REQUIRED(Result, rules, &rules),
    OPTIONAL(Result, build_key, &line),
    SHARED(Result, build, &build, SHARE_PART),
    OPTIONAL(Result, samples, LIST(&format1_sample)),
    OPTIONAL(Result, single_queue, &flag),
    OPTIONAL(Result, inspections, LIST(&inspection)),
    OPTIONAL(Result, duel_key, &line),
    OPTIONAL(Result, duel_old, LIST(&format1_sample)),
    OPTIONAL(Result, duel_new, LIST(&format1_sample)),
    OPTIONAL(Result, timings, LIST(&timing)));

/* Its flag lands in `failure`, until format1_convert_decision puts it right. */
const Layout format1_decision_layout = STRUCT(
    DECISION_FIELDS,
    {"accepted", offsetof(Decision, failure), &flag, true, 0});
// clang-format on

void *layout_create(const Layout *layout) {
    return layout->create ? layout->create() : g_malloc0(layout->size);
}
