#include "flows/record/side_by_side.h"

#include "base/each.h"

#include <stdlib.h>

enum { WIDEST = 8, CORES_EACH = 2, MOST_CALLS = 500, MOST_OUTPUT_BYTES = 256 << 10 };
enum { TIMEOUT_ROOM = 10 }; /* how many times longer it may take in company */
static const gint64 memory_each = (gint64)3 << 30;
static const double most_kernel_ns = 100e6, most_wall_ns = 5e9;

int side_by_side_width(const Device *device) {
    const char *chosen = g_getenv("GPUREC_SIDE_BY_SIDE");
    if (chosen && *chosen)
        return (int)CLAMP(strtol(chosen, NULL, 10), 1, 8 * WIDEST);
    const json_t *properties = device->run->environment.properties;
    gint64 memory = json_integer_value(json_object_get(properties, "memory_bytes"));
    bool exclusive = json_integer_value(json_object_get(properties, "compute_mode"));
    if (device->run->kind != RUN_GPU || exclusive)
        return 1;
    return (int)MIN(MIN(WIDEST, g_get_num_processors() / CORES_EACH), memory / memory_each);
}

/* Processes take turns on a GPU, so each wait for it costs a turn. */
static bool is_light(const Trace *trace) {
    gint64 calls = trace->copies->len;
    double kernel_ns = 0;
    EACH (const Kernel, kernel, trace->kernels) {
        calls += kernel->launches;
        kernel_ns += (double)kernel->launches * (double)MAX(kernel->median_ns, 0);
    }
    return trace->state == TRACE_COMPLETE && trace->watched && !trace->heavy &&
           calls <= MOST_CALLS && kernel_ns <= most_kernel_ns;
}

bool side_by_side_suits(const Result *result) {
    const Sample *shown = result_shown_sample(result);
    const Trace *trace = result_trace(result);
    if (result->status != STATUS_PASSED || !shown || !trace || shown->output_sha256)
        return false;
    double wall_ns = (double)shown->outcome.wall_ns;
    return is_light(trace) && g_bytes_get_size(shown->outcome.output) <= MOST_OUTPUT_BYTES &&
           wall_ns <= MIN(most_wall_ns, result->rules->timeout_seconds * 1e9 / TIMEOUT_ROOM);
}

typedef struct {
    const Runner *runner;
    GError *error; /* the first */
} Pool;

static void make_runs(void *data, void *context) {
    SharedRuns *runs = data;
    Pool *pool = context;
    for (int run = runs->first; run < runs->first + runs->count; run++) {
        g_autoptr(GError) error = NULL;
        RunMode mode = {.traced = run % 2, .repeat = run / 2, .side_by_side = true};
        Sample *sample = runner_sample(pool->runner, &runs->program, mode, &error);
        if (sample)
            g_ptr_array_add(runs->samples, sample);
        else if (g_atomic_pointer_compare_and_exchange(&pool->error, NULL, error))
            error = NULL;
        if (!sample ||
            (!outcome_succeeded(&sample->outcome) && !runs->program.rules->expect_failure))
            return;
    }
}

bool side_by_side_run(Device *device, GPtrArray *all, GError **error) {
    if (!device_read_state(device, error))
        return false;
    CardState before = device->state;
    Pool pool = {&device->runner, NULL};
    GThreadPool *threads =
        g_thread_pool_new(make_runs, &pool, side_by_side_width(device), FALSE, NULL);
    EACH (SharedRuns, runs, all)
        g_thread_pool_push(threads, runs, NULL);
    g_thread_pool_free(threads, FALSE, TRUE);
    process_kill_orphans();
    if (pool.error) {
        g_propagate_error(error, pool.error);
        return false;
    }
    if (!device_read_state(device, error))
        return false;
    EACH (SharedRuns, runs, all) {
        EACH (Sample, sample, runs->samples) {
            sample->before = before;
            sample->after = device->state;
        }
    }
    return true;
}
