#include "model/sample.h"

#include "base/each.h"
#include "base/text.h"

#include <string.h>

const char *const status_names[] = {"passed", "failed",  "crashed", "timeout", "build-failed",
                                    "built",  "skipped", "missing", NULL};
const char *const trace_state_names[] = {"absent", "incomplete", "complete", NULL};

enum { REASON_WIDTH = 120 };
/* NVML's reasons. Hardware slowdown, the two thermal reasons and the power brake count as heat. */
enum { THROTTLE_POWER_CAP = 0x4, THROTTLE_HEAT = 0x8 | 0x20 | 0x40 | 0x80 };

bool status_is_failure(Status status) {
    return status == STATUS_FAILED || status == STATUS_CRASHED || status == STATUS_TIMEOUT ||
           status == STATUS_BUILD_FAILED;
}

Sample *sample_new(void) {
    Sample *sample = g_new0(Sample, 1);
    sample->before = sample->after = CARD_STATE_UNKNOWN;
    sample->files = copies_new();
    return sample;
}

void sample_free(Sample *sample) {
    outcome_clear(&sample->outcome);
    g_free(sample->output_sha256);
    g_ptr_array_unref(sample->files);
    g_free(sample->reason);
    g_clear_pointer(&sample->trace, trace_free);
    g_free(sample);
}

GPtrArray *samples_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)sample_free);
}

void samples_add(GPtrArray *samples, Sample *sample) {
    EACH (const Sample, earlier, samples) {
        if (g_bytes_equal(earlier->outcome.output, sample->outcome.output)) {
            g_bytes_unref(sample->outcome.output);
            sample->outcome.output = g_bytes_ref(earlier->outcome.output);
            break;
        }
    }
    g_ptr_array_add(samples, sample);
}

CardCondition card_condition(const CardState *state) {
    int reasons = state->throttle == UNKNOWN ? 0 : state->throttle;
    if (state->other_processes > 0)
        return CARD_SHARED;
    if (reasons & THROTTLE_HEAT)
        return CARD_HOT;
    return reasons & THROTTLE_POWER_CAP ? CARD_CAPPED : CARD_FREE;
}

CardCondition sample_condition(const Sample *sample) {
    return MAX(card_condition(&sample->before), card_condition(&sample->after));
}

static void kernel_free(void *data) {
    Kernel *kernel = data;
    g_free(kernel->name);
    g_free(kernel);
}

void copy_free(Copy *copy) {
    g_free(copy->path);
    g_free(copy->digest);
    g_free(copy->legacy_digest);
    g_free(copy->after);
    g_free(copy);
}

GPtrArray *copies_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)copy_free);
}

static void step_free(void *step) {
    copy_free(((Step *)step)->data);
    g_free(step);
}

static void call_error_free(void *data) {
    CallError *failure = data;
    g_free(failure->call);
    g_free(failure->after);
    g_free(failure);
}

bool trace_is_whole(const Trace *trace) {
    return trace && (trace->state == TRACE_COMPLETE ||
                     (trace->state == TRACE_ABSENT && !g_strcmp0(trace->reason, TRACE_NOT_NEEDED)));
}

Trace *trace_new(void) {
    Trace *trace = g_new(Trace, 1);
    *trace = (Trace){.state = TRACE_COMPLETE,
                     .kernels = g_ptr_array_new_with_free_func(kernel_free),
                     .copies = copies_new(),
                     .memory = copies_new(),
                     .peak_gib = UNKNOWN,
                     .steps = g_ptr_array_new_with_free_func(step_free),
                     .errors = g_ptr_array_new_with_free_func(call_error_free)};
    return trace;
}

void trace_free(Trace *trace) {
    g_free(trace->reason);
    g_ptr_array_unref(trace->kernels);
    g_ptr_array_unref(trace->copies);
    g_ptr_array_unref(trace->errors);
    g_ptr_array_unref(trace->memory);
    g_ptr_array_unref(trace->steps);
    g_free(trace);
}

const char *trace_only_kernel(const Trace *trace) {
    const char *name = NULL;
    EACH (const Kernel, kernel, trace->kernels) {
        if (name && !g_str_equal(name, kernel->name))
            return NULL;
        name = kernel->name;
    }
    return name;
}

char *kernel_key(const Kernel *kernel) {
    const int *grid = kernel->grid, *block = kernel->block;
    return g_strdup_printf("%s %dx%dx%d %dx%dx%d", kernel->name, grid[0], grid[1], grid[2],
                           block[0], block[1], block[2]);
}

static char *shape_text(const int shape[3]) {
    if (shape[2] != 1)
        return g_strdup_printf("%dx%dx%d", shape[0], shape[1], shape[2]);
    if (shape[1] != 1)
        return g_strdup_printf("%dx%d", shape[0], shape[1]);
    return g_strdup_printf("%d", shape[0]);
}

char *kernel_label(const Kernel *kernel) {
    g_autofree char *name = text_kernel_name(kernel->name);
    g_autofree char *short_name = text_excerpt(name, 70);
    g_autofree char *grid = shape_text(kernel->grid);
    g_autofree char *block = shape_text(kernel->block);
    return g_strdup_printf("%s<<<%s, %s>>>", short_name, grid, block);
}

char *unsupported_reason(const Outcome *outcome) {
    static const char marker[] = "gpurec host: unsupported: ";
    gsize size = 0;
    const char *output = g_bytes_get_data(outcome->output, &size);
    const char *found =
        outcome->ending == ENDING_EXITED && outcome->code == EXIT_UNSUPPORTED && size
            ? memmem(output, size, marker, strlen(marker))
            : NULL;
    if (!found)
        return NULL;
    found += strlen(marker);
    g_autofree char *line = g_strndup(found, strcspn(found, "\n"));
    g_autofree char *reason = text_excerpt(line, REASON_WIDTH);
    return g_strconcat("needs a GPU: ", reason, NULL);
}
