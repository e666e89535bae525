#include "render/transcript.h"

#include "base/each.h"
#include "base/text.h"

#include <string.h>

enum { MOST_OUTPUT_BYTES = 256 * 1024, MOST_KERNELS = 24, FIELD_WIDTH = 2000, WRAP_COLUMN = 96 };

G_GNUC_PRINTF(3, 4)
static void add_field(GString *text, const char *name, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *value = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *line = text_excerpt(value, FIELD_WIDTH);
    g_string_append_printf(text, "%-*s %s\n", TRANSCRIPT_LABEL_WIDTH, name, line);
}

static void add_fact(GString *text, const char *name, const char *value, const json_t *unknown,
                     const char *key) {
    const char *reason = json_string_value(json_object_get(unknown, key));
    if (value)
        add_field(text, name, "%s", value);
    else
        add_field(text, name, "unknown%s%s", reason ? ": " : "", reason ? reason : "");
}

/* Indented, so that no line of it can pass for one of the transcript's own. */
static void add_block(GString *text, const char *block) {
    for (const char *line = block; *line;) {
        const char *end = strchrnul(line, '\n');
        g_string_append(text, end > line ? "    " : "");
        g_string_append_len(text, line, end - line);
        g_string_append_c(text, '\n');
        line = end + (*end != '\0');
    }
}

/* "name value, name value", in the order of the names. */
static void add_pairs(GString *text, const char *name, json_t *object, const char *between) {
    g_autoptr(GList) keys = NULL;
    for (void *each = json_object_iter(object); each; each = json_object_iter_next(object, each))
        keys = g_list_insert_sorted(keys, (void *)json_object_iter_key(each), (GCompareFunc)strcmp);
    g_autoptr(GString) line = g_string_new(NULL);
    for (GList *key = keys; key; key = key->next) {
        const json_t *value = json_object_get(object, key->data);
        g_autofree char *shown = json_is_string(value) ? g_strdup(json_string_value(value))
                                 : json_is_null(value)
                                     ? g_strdup("unknown")
                                     : json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(10));
        if (line->len && 15 + line->len + strlen(key->data) + strlen(shown) > WRAP_COLUMN) {
            add_field(text, name, "%s", line->str);
            g_string_truncate(line, 0);
            name = "";
        }
        g_string_append_printf(line, "%s%s%s%s", (char *)key->data, between, shown,
                               key->next ? ", " : "");
    }
    if (line->len)
        add_field(text, name, "%s", line->str);
}

static void add_environment(GString *text, const Result *result) {
    const Run *run = result->run;
    const Environment *environment = &run->environment;
    const json_t *unknown = environment->unknown;
    g_autofree char *started = text_moment(run->started);
    add_field(text, "Started", "%s", started);
    add_field(text, run->kind == RUN_GPU ? "GPU" : "Device", "%s%s",
              model_label(environment->model), run->kind == RUN_BUILD ? " (nothing was run)" : "");
    if (run->kind == RUN_GPU) {
        add_fact(text, "Capability", environment->compute_capability, unknown,
                 "compute_capability");
        add_fact(text, "Card", environment->card, unknown, "card");
        add_pairs(text, "Properties", environment->properties, " ");
        add_fact(text, "Driver", environment->driver, unknown, "driver");
        add_fact(text, "Driver's CUDA", environment->driver_cuda, unknown, "driver_cuda");
    }
    add_field(text, "Toolkit", "%s%s", environment->toolkit ? "CUDA " : "none",
              environment->toolkit ? environment->toolkit : "");
    add_fact(text, "Host compiler", environment->host_compiler, unknown, "host_compiler");
    add_fact(text, "System", environment->os, unknown, "os");
    g_autofree char *packages = result->packages ? g_strjoinv(", ", result->packages) : NULL;
    if (packages)
        add_field(text, "Packages", "%s", packages);
    add_pairs(text, "Variables", environment->variables, "=");
    if (result->recipe)
        add_field(text, "Source", "sha256 %s", result->recipe->identity);
    add_field(text, "Commit", "%s", run->commit ? run->commit : "none: the course is not in git");
}

static void add_command(GString *text, const char *prefix, char **command) {
    g_autofree char *typed = text_command((const char *const *)command);
    g_autofree char *line = text_excerpt(typed, G_MAXINT);
    g_string_append_printf(text, "$ %s%s\n", prefix, line);
}

static void add_build(GString *text, const Result *result) {
    const Build *build = result->build;
    bool emulated = result_is_emulated(result);
    g_string_append_c(text, '\n');
    EACH (char *, command, build->commands)
        add_command(text, emulated && g_str_equal(command[0], "nvcc") ? "gpurec host-" : "",
                    command);
    g_autofree char *log = text_printable(build->log ? build->log : "", -1);
    add_block(text, log);
    if (build->retargeted)
        add_field(text, "Retargeted", "%s", build->retargeted);
}

static void add_card_state(GString *text, const char *name, const CardState *state) {
    const struct {
        int value;
        const char *words;
    } figures[] = {{state->sm_mhz, "MHz SM clock"},
                   {state->memory_mhz, "MHz memory clock"},
                   {state->celsius, "C"},
                   {state->other_processes, "other processes"}};
    g_autoptr(GString) line = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        if (figures[i].value != UNKNOWN)
            g_string_append_printf(line, "%s%d %s", line->len ? ", " : "", figures[i].value,
                                   figures[i].words);
    if (state->throttle != UNKNOWN)
        g_string_append_printf(line, "%sthrottle reasons 0x%x", line->len ? ", " : "",
                               state->throttle);
    add_field(text, name, "%s", line->len ? line->str : "unknown");
}

static void add_run(GString *text, const Result *result, const Sample *sample) {
    const Outcome *outcome = &sample->outcome;
    g_string_append_c(text, '\n');
    g_autoptr(Recipe) ran = recipe_copy(result->recipe);
    if (result->single_queue)
        ran->env = g_environ_setenv(ran->env, SINGLE_QUEUE_VARIABLE, "1", TRUE);
    g_autofree char *typed = recipe_run_text(ran);
    g_autofree char *line = text_excerpt(typed, G_MAXINT);
    g_string_append_printf(text, "$ %s\n", line);
    gsize size = g_bytes_get_size(outcome->output);
    g_autofree char *output =
        text_printable(outcome_text(outcome), (gssize)MIN(size, MOST_OUTPUT_BYTES));
    add_block(text, output);
    g_string_append_c(text, '\n');
    if (size > MOST_OUTPUT_BYTES)
        add_field(text, "Cut", "%zu more bytes of output are in the database",
                  size - MOST_OUTPUT_BYTES);
    g_autofree char *wall = text_duration((double)outcome->wall_ns);
    static const char *const endings[] = {[ENDING_EXITED] = "exit code",
                                          [ENDING_SIGNALED] = "signal",
                                          [ENDING_TIMED_OUT] = "stopped at its time-out",
                                          [ENDING_FLOODED] = "stopped at the output limit",
                                          [ENDING_UNSTARTED] = "it could not be started"};
    if (outcome->ending == ENDING_EXITED || outcome->ending == ENDING_SIGNALED)
        add_field(text, "Ended", "%s %d, after %s", endings[outcome->ending], outcome->code, wall);
    else
        add_field(text, "Ended", "%s, after %s", endings[outcome->ending], wall);
    if (result->run->kind == RUN_GPU) {
        add_card_state(text, "Card before", &sample->before);
        add_card_state(text, "Card after", &sample->after);
    }
}

static void add_kernel(GString *text, const Kernel *kernel) {
    g_autofree char *label = kernel_label(kernel);
    g_autofree char *median =
        kernel->median_ns == UNKNOWN ? g_strdup("-") : text_duration((double)kernel->median_ns);
    g_autofree char *registers =
        kernel->registers == UNKNOWN ? g_strdup("-") : g_strdup_printf("%d", kernel->registers);
    g_string_append_printf(text, "    %8" G_GINT64_FORMAT "  %9s  %9s  %s\n", kernel->launches,
                           registers, median, label);
}

static void add_trace(GString *text, const Trace *trace) {
    if (!trace) {
        add_field(text, "Trace", "absent: no traced run was made");
        return;
    }
    add_field(text, "Trace", "%s%s%s; copies back to the host: %u", trace_state_names[trace->state],
              trace->reason ? ": " : "", trace->reason ? trace->reason : "", trace->copies->len);
    if (trace->kernels->len)
        g_string_append(text, "    launches  registers     median  kernel<<<grid, block>>>\n");
    for (guint i = 0; i < MIN(trace->kernels->len, MOST_KERNELS); i++)
        add_kernel(text, trace->kernels->pdata[i]);
    if (trace->kernels->len > MOST_KERNELS)
        g_string_append_printf(text, "    and %u more\n", trace->kernels->len - MOST_KERNELS);
    EACH (const CallError, failure, trace->errors)
        add_field(text, "Failed call", "%s returned %d", failure->call, failure->code);
}

/* An import must write an old night's section as it was, so an unknown size goes unsaid. */
static void add_finding(GString *text, const Finding *finding) {
    const char *kind = kind_names[finding->kind], *level = level_names[finding->level];
    if (finding->size != SIZE_UNKNOWN)
        add_field(text, "", "%s %s (%s): %s", kind, level, size_names[finding->size],
                  finding->summary);
    else
        add_field(text, "", "%s %s: %s", kind, level, finding->summary);
}

static void add_judgement(GString *text, const Result *result) {
    if (result->inspected_in && result->inspections->len)
        add_field(text, "Sanitizer", "this build was checked in run %s", result->inspected_in);
    EACH (const Inspection, inspection, result->inspections) {
        if (inspection->findings == UNKNOWN)
            add_field(text, "Sanitizer", "%s could not check it", inspection->tool);
        else
            add_field(text, "Sanitizer", "%s found %d error%s", inspection->tool,
                      inspection->findings, text_plural(inspection->findings));
        g_autofree char *report = text_printable(inspection->report ? inspection->report : "", -1);
        add_block(text, report);
    }
    add_field(text, "Status", "%s%s%s%s", status_names[result->status],
              result->known ? " (known)" : "", result->reason ? ": " : "",
              result->reason ? result->reason : "");
    if (result->baseline_run)
        add_field(text, "Verdict", "%s, against run %s", verdict_names[result->verdict],
                  result->baseline_run);
    else
        add_field(text, "Verdict", "new: there was no baseline");
    EACH (const Finding, finding, result->findings)
        add_finding(text, finding);
    EACH (const Doubt, doubt, result->doubts)
        add_field(text, "Doubt", "%s", doubt->summary);
}

char *transcript_section(const Result *result) {
    GString *text = g_string_new(NULL);
    g_autofree char *name = text_excerpt(result->lesson, FIELD_WIDTH);
    g_string_append_printf(text, TRANSCRIPT_RUN "%s: %s\n", result->run->id, name);
    add_environment(text, result);
    if (result->build)
        add_build(text, result);
    const Sample *sample =
        result->recipe && result->recipe->run ? result_shown_sample(result) : NULL;
    if (sample) {
        add_run(text, result, sample);
        add_trace(text, result_trace(result));
    } else {
        g_string_append_c(text, '\n');
    }
    add_judgement(text, result);
    g_string_append_printf(text, TRANSCRIPT_END "run %s\n", result->run->id);
    return g_string_free(text, FALSE);
}

char *transcript_retraction(const Retraction *retraction) {
    GString *text = g_string_new(NULL);
    g_autofree char *at = text_moment(retraction->at);
    g_string_append_printf(text, TRANSCRIPT_RETRACTION "%s\n", retraction->run);
    add_field(text, "Retracted", "%s, by %s", at, retraction->by);
    add_field(text, "Reason", "%s", retraction->reason);
    g_string_append_printf(text, TRANSCRIPT_END "retraction of run %s\n", retraction->run);
    return g_string_free(text, FALSE);
}
