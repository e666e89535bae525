#include "contexts.h"

#include "driver.h"
#include "failures.h"
#include "kernels.h"
#include "memory.h"
#include "output.h"
#include "results.h"

#include <stdint.h>
#include <string.h>
#include <time.h>

enum { MAX_CONTEXTS = 256, PATIENCE_S = 3 };

typedef struct {
    CUcontext context;
    CUdevice device;
} Live;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Live live[MAX_CONTEXTS];
static size_t live_count;

void contexts_add(CUcontext context, CUdevice device) {
    pthread_mutex_lock(&lock);
    if (live_count < MAX_CONTEXTS)
        live[live_count++] = (Live){context, device};
    else
        output_incomplete("too many CUDA contexts");
    pthread_mutex_unlock(&lock);
}

void contexts_remove(CUcontext context) {
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < live_count; i++)
        if (live[i].context == context)
            live[i] = live[--live_count];
    pthread_mutex_unlock(&lock);
}

static void *synchronize(void *context) {
    inside_tracer = true;
    if (driver.cuCtxSetCurrent(context) != CUDA_SUCCESS)
        return NULL;
    return (void *)(intptr_t)driver.cuCtxSynchronize();
}

static void *read_last_results(void *context) {
    inside_tracer = true;
    if (driver.cuCtxSetCurrent(context) == CUDA_SUCCESS)
        memory_finish();
    return NULL;
}

/* On another thread, because a program may leave behind a kernel that never ends. */
void contexts_await(CUcontext context, const char *call) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += PATIENCE_S;
    pthread_t thread;
    void *code;
    if (!driver_start_thread(&thread, synchronize, context)) {
        output_incomplete("could not wait for the GPU's last work");
    } else if (pthread_timedjoin_np(thread, &code, &deadline) == 0) {
        failures_report_unseen(call, (int)(intptr_t)code, kernels_last());
        if (!code && driver_start_thread(&thread, read_last_results, context))
            pthread_join(thread, NULL);
    } else {
        pthread_detach(thread);
        output_incomplete("the program left the GPU running");
        results_abandon();
    }
}

void contexts_await_device(CUdevice device, const char *call) {
    Live snapshot[MAX_CONTEXTS];
    pthread_mutex_lock(&lock);
    size_t count = live_count;
    memcpy(snapshot, live, sizeof snapshot);
    pthread_mutex_unlock(&lock);
    for (size_t i = 0; i < count; i++)
        if (device == ANY_DEVICE || snapshot[i].device == device)
            contexts_await(snapshot[i].context, call);
}
