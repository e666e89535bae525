#include "flows/record/side_by_side.h"

#include "base/each.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { WIDEST = 12 };
enum { EXTRA_GIB = 2 }; /* a context, and what a peak in whole GiB leaves out */
enum { MOST_OUTPUT_BYTES = 256 << 10, MANY_COPIES = 100, TURN_NS = 1000 * 1000 };
enum { TIMEOUT_ROOM = 10 }; /* how many times longer it may take in company */
/* Processes take turns on a GPU, and a kernel's time includes the turns of others. */
static const double most_timed_kernel_ns = 100e6;

/* A lesson tends to hold as much on the host as on the card, and the host has other work too. */
static gint64 shared_gib(const Device *device) {
    const json_t *card = json_object_get(device->run->environment.properties, "memory_bytes");
    gint64 host = (gint64)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 2;
    return (card ? MIN(json_integer_value(card), host) : host) >> 30;
}

int side_by_side_width(const Device *device) {
    const char *chosen = g_getenv("GPUREC_SIDE_BY_SIDE");
    if (chosen && *chosen)
        return (int)CLAMP(strtol(chosen, NULL, 10), 1, 8 * WIDEST);
    const json_t *exclusive = json_object_get(device->run->environment.properties, "compute_mode");
    if (device->run->kind != RUN_GPU || json_integer_value(exclusive))
        return 1;
    return MIN(WIDEST, (int)g_get_num_processors() * 3 / 4);
}

static gint64 needed_gib(const Result *result) {
    return CLAMP(result_trace(result)->peak_gib, 0, G_MAXINT) + EXTRA_GIB;
}

static double kernel_ns(const Trace *trace) {
    double total = 0;
    EACH (const Kernel, kernel, trace->kernels)
        total += (double)kernel->launches * (double)MAX(kernel->median_ns, 0);
    return total;
}

bool side_by_side_suits(const Device *device, const Result *result, bool timed) {
    const Sample *shown = result_shown_sample(result);
    const Trace *trace = result_trace(result);
    if ((result->status != STATUS_PASSED && result->status != STATUS_FAILED) || !shown ||
        shown->output_sha256 || !trace || trace->state != TRACE_COMPLETE || !trace->watched)
        return false;
    return needed_gib(result) <= MAX(shared_gib(device) / 2, EXTRA_GIB) &&
           g_bytes_get_size(shown->outcome.output) <= MOST_OUTPUT_BYTES &&
           (double)shown->outcome.wall_ns * TIMEOUT_ROOM <= result->rules->timeout_seconds * 1e9 &&
           (!timed || kernel_ns(trace) <= most_timed_kernel_ns);
}

static bool has_long_kernels(const SharedRuns *runs) {
    return kernel_ns(result_trace(runs->like)) > most_timed_kernel_ns;
}

/* Each copy waits for the lesson's turn on the GPU, which takes longest beside long kernels. So
 * repeats with many copies are held back until the lessons with long kernels are done. */
static bool is_held_back(const SharedRuns *runs) {
    return strlen(runs->kinds) > 1 && result_trace(runs->like)->copies->len > MANY_COPIES &&
           !has_long_kernels(runs);
}

/* The longest go first, so that they end with the rest. */
static gint64 priority(const SharedRuns *runs) {
    gint64 copies = result_trace(runs->like)->copies->len;
    return is_held_back(runs) ? 0
                              : result_shown_sample(runs->like)->outcome.wall_ns + copies * TURN_NS;
}

static int by_priority(const void *left, const void *right) {
    gint64 a = priority(*(SharedRuns *const *)left), b = priority(*(SharedRuns *const *)right);
    return (a < b) - (a > b);
}

typedef struct {
    const Runner *runner;
    GError *error; /* the first */
    GMutex lock;
    GCond lesson_done;
    gint64 all_gib, free_gib;
    guint with_long_kernels; /* lessons that are not done yet */
} Pool;

static void take_memory(Pool *pool, gint64 gib) {
    g_mutex_lock(&pool->lock);
    while (gib > pool->free_gib)
        g_cond_wait(&pool->lesson_done, &pool->lock);
    pool->free_gib -= gib;
    g_mutex_unlock(&pool->lock);
}

static void leave_pool(Pool *pool, const SharedRuns *runs, gint64 gib) {
    g_mutex_lock(&pool->lock);
    pool->free_gib += gib;
    pool->with_long_kernels -= has_long_kernels(runs);
    g_cond_broadcast(&pool->lesson_done);
    g_mutex_unlock(&pool->lock);
}

static void await_long_kernels(Pool *pool) {
    g_mutex_lock(&pool->lock);
    while (pool->with_long_kernels)
        g_cond_wait(&pool->lesson_done, &pool->lock);
    g_mutex_unlock(&pool->lock);
}

static void make_samples(const Runner *runner, SharedRuns *runs, GError **error) {
    int repeat = 0;
    for (const char *kind = runs->kinds; *kind; kind++) {
        RunMode mode = {
            .traced = *kind == 't', .repeat = repeat += *kind == 'p', .side_by_side = true};
        Sample *sample = runner_sample(runner, &runs->program, mode, error);
        if (sample)
            g_ptr_array_add(runs->samples, sample);
        if (!sample || sample->outcome.ending != ENDING_EXITED)
            break;
    }
}

static void make_runs(void *data, void *context) {
    SharedRuns *runs = data;
    Pool *pool = context;
    g_autoptr(GError) error = NULL;
    /* A sanitizer keeps a shadow of the lesson's memory. */
    gint64 gib = MIN(needed_gib(runs->like) * (runs->inspections ? 2 : 1), pool->all_gib);
    take_memory(pool, gib);
    runs->pass.side_by_side = true;
    if (runs->inspections)
        inspect(pool->runner, &runs->program, runs->pass, runs->inspections, &error);
    else
        make_samples(pool->runner, runs, &error);
    if (error && g_atomic_pointer_compare_and_exchange(&pool->error, NULL, error))
        error = NULL;
    leave_pool(pool, runs, gib);
}

bool side_by_side_run(Device *device, GPtrArray *all, GError **error) {
    if (!device_read_state(device, error))
        return false;
    CardState before = device->state;
    gint64 gib = MAX(shared_gib(device), EXTRA_GIB);
    Pool pool = {.runner = &device->runner, .all_gib = gib, .free_gib = gib};
    g_mutex_init(&pool.lock);
    g_cond_init(&pool.lesson_done);
    GThreadPool *threads =
        g_thread_pool_new(make_runs, &pool, side_by_side_width(device), FALSE, NULL);
    g_ptr_array_sort(all, by_priority);
    EACH (const SharedRuns, runs, all)
        pool.with_long_kernels += has_long_kernels(runs);
    EACH (SharedRuns, runs, all)
        g_thread_pool_push(threads, runs, NULL);
    await_long_kernels(&pool);
    EACH (SharedRuns, runs, all)
        if (is_held_back(runs))
            g_thread_pool_move_to_front(threads, runs);
    g_thread_pool_free(threads, FALSE, TRUE);
    g_cond_clear(&pool.lesson_done);
    g_mutex_clear(&pool.lock);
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
