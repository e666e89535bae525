/* The entry point that the driver calls, the CUPTI callbacks, and the end of the process. */
#include "cbid.h"
#include "contexts.h"
#include "copies.h"
#include "driver.h"
#include "failures.h"
#include "graphs.h"
#include "kernels.h"
#include "memory.h"
#include "names.h"
#include "output.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static pid_t traced_process; /* a forked child inherits the exit handlers, but not the trace */
static atomic_bool collecting, exiting;
static _Thread_local int runtime_depth; /* runtime calls that this thread is inside */

static void collect_last_work(void) {
    bool was_inside = inside_tracer;
    inside_tracer = true;
    contexts_await_device(ANY_DEVICE, "exit");
    kernels_finish();
    inside_tracer = was_inside;
}

static void on_exit_begun(void) {
    if (getpid() == traced_process && !atomic_exchange(&exiting, true))
        collect_last_work();
}

/* Runs after the program's static destructors, which may still copy and fail. */
__attribute__((destructor)) static void on_exit_ended(void) {
    if (getpid() != traced_process)
        return;
    results_abandon();
    output_end();
}

static void on_runtime_call(const CUpti_CallbackData *call) {
    if (call->callbackSite == CUPTI_API_ENTER) {
        runtime_depth++;
        return;
    }
    if (runtime_depth > 0) /* the call that loaded the tracer was entered unseen */
        runtime_depth--;
    const int *code = call->functionReturnValue;
    if (code && failures_returns_code(call->functionName) && *code && !driver_called_by_package())
        failures_report(call->functionName, *code, kernels_last());
}

static bool called_by_program(void) {
    return runtime_depth == 0 && !driver_called_by_library();
}

static void await_digests(void) {
    if (results_pending())
        driver.cuCtxSynchronize(); /* as the call itself is about to */
}

static void await_release(CUdevice device) {
    if (!exiting && called_by_program())
        contexts_await_device(device, "cuDevicePrimaryCtxRelease");
}

static void await_reset(CUdevice device) {
    contexts_await_device(device, runtime_depth ? "cudaDeviceReset" : "cuDevicePrimaryCtxReset");
}

/* Before a call that takes away a context, or memory that a digest is still to read. */
static void before_driver_call(CUpti_CallbackId id, const void *params) {
    switch (id) {
    case CUPTI_DRIVER_TRACE_CBID_cuMemFreeHost:
    case CUPTI_DRIVER_TRACE_CBID_cuMemHostUnregister:
        await_digests();
        break;
        ON(cuCtxDestroy_v2, contexts_await(call->ctx, "cuCtxDestroy"))
        ON(cuDevicePrimaryCtxRelease, await_release(call->dev))
        ON(cuDevicePrimaryCtxRelease_v2, await_release(call->dev))
        ON(cuDevicePrimaryCtxReset, await_reset(call->dev))
        ON(cuDevicePrimaryCtxReset_v2, await_reset(call->dev))
    default:
        break;
    }
}

static void launched(const char *name, CUstream stream) {
    if (driver_is_capturing(stream))
        return;
    kernels_launched(names_intern(name));
    if (exiting) /* from a static destructor: no later flush will come */
        collect_last_work();
}

static CUstream default_stream_of(const CUpti_CallbackData *data) {
    return strstr(data->functionName, "_ptsz") ? CU_STREAM_PER_THREAD : CU_STREAM_LEGACY;
}

static void after_driver_call(CUpti_CallbackId id, const CUpti_CallbackData *data) {
    const void *params = data->functionParams;
    CUstream default_stream = default_stream_of(data);
    memory_after(id, params, default_stream);
    switch (id) {
        ON_PTSZ(cuLaunchKernel, launched(data->symbolName, STREAM(call->hStream)))
        ON_PTSZ(cuLaunchKernelEx, launched(data->symbolName, STREAM(call->config->hStream)))
        ON_PTSZ(cuLaunchCooperativeKernel, launched(data->symbolName, STREAM(call->hStream)))
    default:
        copies_observe(id, data->functionName, params, default_stream);
        graphs_observe(id, params, default_stream);
    }
}

/* A runtime that is linked into the program asks these while it starts, and takes no for an answer.
 */
static bool is_probe(const char *function, CUresult code) {
    return strstr(function, "cuGetProcAddress") ||
           (strstr(function, "cuCtxGet") && code == CUDA_ERROR_INVALID_CONTEXT);
}

static void on_driver_call(CUpti_CallbackId id, const CUpti_CallbackData *call) {
    if (call->callbackSite == CUPTI_API_ENTER) {
        before_driver_call(id, call->functionParams);
        memory_before(id, call, default_stream_of(call));
        return;
    }
    CUresult code = call->functionReturnValue ? *(const CUresult *)call->functionReturnValue : 0;
    if (code == CUDA_SUCCESS)
        after_driver_call(id, call);
    else if (code == CUDA_ERROR_NOT_READY || is_probe(call->functionName, code) ||
             !called_by_program() || driver_called_by_package())
        return;
    else if (exiting) /* after a fault, each step of the runtime's teardown fails with it */
        failures_report_unseen(call->functionName, code, kernels_last());
    else
        failures_report(call->functionName, code, kernels_last());
}

static void on_resource(CUpti_CallbackId id, const CUpti_ResourceData *resource) {
    if (id == CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING) {
        contexts_remove(resource->context);
        return;
    }
    uint32_t device = 0;
    cuptiGetDeviceId(resource->context, &device);
    contexts_add(resource->context, (CUdevice)device);
    /* Handlers run last to first: this one comes before the teardown of whoever made the context.
     */
    atexit(on_exit_begun);
}

static void CUPTIAPI on_callback(void *unused, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                                 const void *data) {
    (void)unused;
    if (inside_tracer || !collecting)
        return;
    int saved_errno = errno;
    inside_tracer = true;
    if (domain == CUPTI_CB_DOMAIN_RUNTIME_API)
        on_runtime_call(data);
    else if (domain == CUPTI_CB_DOMAIN_DRIVER_API)
        on_driver_call(id, data);
    else if (domain == CUPTI_CB_DOMAIN_RESOURCE)
        on_resource(id, data);
    inside_tracer = false;
    errno = saved_errno;
}

static CUptiResult subscribe(void) {
    CUpti_SubscriberHandle subscriber;
    CUptiResult status = cuptiSubscribe(&subscriber, on_callback, NULL);
    if (status == CUPTI_SUCCESS)
        status = cuptiEnableDomain(1, subscriber, CUPTI_CB_DOMAIN_RUNTIME_API);
    if (status == CUPTI_SUCCESS)
        status = cuptiEnableDomain(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API);
    if (status == CUPTI_SUCCESS)
        status = cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE,
                                     CUPTI_CBID_RESOURCE_CONTEXT_CREATED);
    if (status == CUPTI_SUCCESS)
        status = cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE,
                                     CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING);
    return status;
}

static void report_refusal(const char *what, CUptiResult status) {
    const char *name = "unknown error";
    char reason[160];
    cuptiGetResultString(status, &name);
    snprintf(reason, sizeof reason, "CUPTI refused to trace %s: %s", what, name);
    output_incomplete(reason);
}

static void stop_collecting(void) {
    collecting = false;
}

static void start(void) {
    const char *path = getenv("GPUREC_TRACE");
    if (!path || !output_begin(path))
        return;
    traced_process = getpid();
    if (!driver_load()) {
        output_incomplete("the driver is too old for the tracer");
        return;
    }
    CUptiResult status = subscribe();
    if (status != CUPTI_SUCCESS) {
        report_refusal("calls", status);
        return;
    }
    status = kernels_start();
    if (status != CUPTI_SUCCESS)
        report_refusal("kernels", status);
    memory_start();
    pthread_atfork(NULL, NULL, stop_collecting);
    collecting = true;
}

__attribute__((visibility("default"))) int InitializeInjection(void);

/* Always succeeds: whatever happens to the trace, the program must run. */
int InitializeInjection(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    return 1;
}
