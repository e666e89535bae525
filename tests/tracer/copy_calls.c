/* Shows the tracer driver calls, as CUPTI would, with no driver. Usage: copy_calls TRACE_FILE, with
 * a line "NAME ID" on stdin for each call. Only the call with attributes has any bytes to copy. */
#include "tracer/copies.h"
#include "tracer/driver.h"
#include "tracer/output.h"

#include <stdlib.h>
#include <string.h>

static char host[8] = "arrived", device[8];

static CUresult get_attributes(unsigned count, CUpointer_attribute *asked, void **answers,
                               CUdeviceptr address) {
    for (unsigned i = 0; i < count; i++)
        if (asked[i] == CU_POINTER_ATTRIBUTE_MEMORY_TYPE && address != (CUdeviceptr)host)
            *(unsigned *)answers[i] = CU_MEMORYTYPE_DEVICE;
    return CUDA_SUCCESS;
}

static CUresult is_capturing(CUstream stream, CUstreamCaptureStatus *status) {
    (void)stream;
    *status = CU_STREAM_CAPTURE_STATUS_NONE;
    return CUDA_SUCCESS;
}

static CUresult synchronize(CUstream stream) {
    (void)stream;
    return CUDA_SUCCESS;
}

static const void *parameters_of(const char *name) {
    static const void *const zeros[64];
    static const void *const pointers[] = {zeros, NULL, NULL};
    static const void *const attributed[] = {host, device, (void *)sizeof host, NULL, NULL};
    if (strstr(name, "cuMemcpyWithAttributes"))
        return attributed;
    bool has_struct = strstr(name, "Memcpy2D") || strstr(name, "Memcpy3D");
    return has_struct && !strstr(name, "Batch") ? pointers : zeros;
}

int main(int argc, char **argv) {
    if (argc != 2 || !output_begin(argv[1]))
        return 2;
    driver.cuPointerGetAttributes = get_attributes;
    driver.cuStreamIsCapturing = is_capturing;
    driver.cuStreamSynchronize = synchronize;
    for (char name[100], id[10]; scanf("%99s %9s", name, id) == 2;)
        copies_observe((CUpti_CallbackId)strtoul(id, NULL, 10), name, parameters_of(name),
                       CU_STREAM_LEGACY);
    output_end();
    return 0;
}
