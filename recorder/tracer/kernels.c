#include "kernels.h"

#include "driver.h"
#include "output.h"
#include "series.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#if CUDA_VERSION >= 13000
typedef CUpti_ActivityKernel10 KernelRecord;
#else
typedef CUpti_ActivityKernel9 KernelRecord;
#endif

enum { BUFFER_BYTES = 1 << 20, FLUSH_PERIOD_NS = 200 * 1000 * 1000 };

static pthread_mutex_t series_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t flush_lock = PTHREAD_MUTEX_INITIALIZER;
static bool finished; /* under flush_lock */
static atomic_size_t launch_count, record_count;
static _Atomic(const char *) last_in_process;
static _Thread_local const char *last_in_thread;

void kernels_launched(const char *name) {
    launch_count++;
    last_in_process = last_in_thread = name;
}

const char *kernels_last(void) {
    return last_in_thread ? last_in_thread : last_in_process;
}

static void CUPTIAPI lend_buffer(uint8_t **buffer, size_t *size, size_t *max_records) {
    *buffer = calloc(1, BUFFER_BYTES);
    *size = *buffer ? BUFFER_BYTES : 0;
    *max_records = 0;
}

static void add_record(Lines *lines, const KernelRecord *record) {
    KernelShape shape = {.name = record->name ? record->name : "unnamed",
                         .grid = {record->gridX, record->gridY, record->gridZ},
                         .block = {record->blockX, record->blockY, record->blockZ},
                         .registers = record->registersPerThread};
    bool timed = record->start != 0 && record->end > record->start;
    series_add(lines, shape, timed ? record->end - record->start : 0);
    record_count++;
}

static void check_dropped(CUcontext context, uint32_t stream) {
    size_t dropped = 0;
    cuptiActivityGetNumDroppedRecords(context, stream, &dropped);
    if (dropped > 0)
        output_incomplete("CUPTI dropped kernel records");
}

static void CUPTIAPI take_buffer(CUcontext context, uint32_t stream, uint8_t *buffer, size_t size,
                                 size_t used) {
    (void)size;
    Lines lines;
    pthread_mutex_lock(&series_lock);
    if (used > 0 && lines_open(&lines)) {
        CUpti_Activity *record = NULL;
        while (cuptiActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS)
            if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL)
                add_record(&lines, (const KernelRecord *)record);
        lines_commit(&lines);
    }
    pthread_mutex_unlock(&series_lock);
    free(buffer);
    check_dropped(context, stream);
}

/* Bounds what a crash loses. CUPTI's own periodic flush passes over buffers that are not full. */
static void *flush_periodically(void *unused) {
    inside_tracer = true;
    for (bool stop = false; !stop;) {
        nanosleep(&(struct timespec){.tv_nsec = FLUSH_PERIOD_NS}, NULL);
        pthread_mutex_lock(&flush_lock);
        stop = finished;
        if (!stop && record_count < launch_count)
            cuptiActivityFlushAll(0);
        pthread_mutex_unlock(&flush_lock);
    }
    return unused;
}

/* Most lessons launch few kernels, and each buffer that CUPTI sets up delays their start. */
static void size_buffers(void) {
    size_t size = sizeof(size_t), bytes = BUFFER_BYTES, count = 1;
    cuptiActivitySetAttribute(CUPTI_ACTIVITY_ATTR_DEVICE_BUFFER_SIZE, &size, &bytes);
    cuptiActivitySetAttribute(CUPTI_ACTIVITY_ATTR_DEVICE_BUFFER_PRE_ALLOCATE_VALUE, &size, &count);
    /* calloc's pages cost nothing until they are used; CUPTI would touch them all. */
    uint8_t zeroed = 1;
    size = sizeof zeroed;
    cuptiActivitySetAttribute(CUPTI_ACTIVITY_ATTR_ZEROED_OUT_ACTIVITY_BUFFER, &size, &zeroed);
}

CUptiResult kernels_start(void) {
    size_buffers();
    CUptiResult status = cuptiActivityRegisterCallbacks(lend_buffer, take_buffer);
    if (status == CUPTI_SUCCESS)
        status = cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
    pthread_t thread;
    if (status == CUPTI_SUCCESS && driver_start_thread(&thread, flush_periodically, NULL))
        pthread_detach(thread);
    return status;
}

void kernels_finish(void) {
    size_t launched = launch_count;
    pthread_mutex_lock(&flush_lock);
    finished = true;
    cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    pthread_mutex_unlock(&flush_lock);

    Lines lines;
    pthread_mutex_lock(&series_lock);
    if (lines_open(&lines)) {
        series_flush(&lines);
        lines_commit(&lines);
    }
    pthread_mutex_unlock(&series_lock);
    check_dropped(NULL, 0);
    if (record_count < launched)
        output_incomplete("CUPTI has no record of some kernel launches");
}
