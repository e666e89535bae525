// The one device, and its properties.
#include <sys/mman.h>

#include "runtime.h"

namespace gpurec_host {
namespace {

#define GPUREC_FIELD_NAME(type, field, attribute) #field,
const char *const figure_names[] = {GPUREC_HARDWARE_FIGURES(GPUREC_FIELD_NAME)};
constexpr size_t figure_count = sizeof figure_names / sizeof *figure_names;
const uint64_t *unreadable_figures;

void copy_limits(int *to, dim3 limits) {
    to[0] = limits.x;
    to[1] = limits.y;
    to[2] = limits.z;
}

} // namespace

const void *missing_figure(cudaDeviceAttr figure) {
    std::lock_guard<std::recursive_mutex> lock(lasting<std::recursive_mutex>());
    if (!unreadable_figures) {
        unreadable_figures = static_cast<uint64_t *>(mmap(
            nullptr, figure_count * sizeof(uint64_t), PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0));
        catch_faults();
    }
    return unreadable_figures + figure;
}

const char *figure_at(const void *address) {
    size_t index = (uintptr_t(address) - uintptr_t(unreadable_figures)) / sizeof(uint64_t);
    return unreadable_figures && index < figure_count ? figure_names[index] : nullptr;
}

cudaError_t describe_device(cudaDeviceProp *properties, int device, int warp_size) {
    Call call("cudaGetDeviceProperties");
    if (device != 0 || !properties)
        return call.fail(device ? cudaErrorInvalidDevice : cudaErrorInvalidValue);
    new (properties)
        cudaDeviceProp{"host (no GPU)", warp_size, max_block_threads, {}, {}, max_shared_bytes};
    copy_limits(properties->maxThreadsDim, max_block);
    copy_limits(properties->maxGridSize, max_grid);
    return cudaSuccess;
}

cudaError_t device_attribute(int *value, cudaDeviceAttr attribute, int device, int warp_size) {
    Call call("cudaDeviceGetAttribute");
    // In the order of cudaDeviceAttr.
    const size_t known[] = {size_t(warp_size), max_block_threads, max_block.x,
                            max_block.y,       max_block.z,       max_grid.x,
                            max_grid.y,        max_grid.z,        max_shared_bytes};
    if (device != 0)
        return call.fail(cudaErrorInvalidDevice);
    if (!value || size_t(attribute) > cudaDevAttrMaxSharedMemoryPerBlock)
        return call.fail(cudaErrorInvalidValue);
    if (attribute < cudaDevAttrWarpSize)
        unsupported(format("a hardware figure (%s)", figure_names[attribute]));
    *value = known[attribute - cudaDevAttrWarpSize];
    return cudaSuccess;
}

cudaError_t kernel_attribute(cudaFuncAttribute attribute, int value) {
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize && value > int(max_shared_bytes))
        unsupported("more than 48 KiB of shared memory, which depends on the GPU");
    return Call("cudaFuncSetAttribute").status();
}

} // namespace gpurec_host

using namespace gpurec_host;

cudaError_t cudaGetDeviceCount(int *count) {
    *count = 1;
    return cudaSuccess;
}

cudaError_t cudaGetDevice(int *device) {
    *device = 0;
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
    return device == 0 ? cudaSuccess : Call(__func__).fail(cudaErrorInvalidDevice);
}

cudaError_t cudaDeviceReset() {
    Call call(__func__);
    flush_device_output();
    free_all_memory();
    set_crash(cudaSuccess);
    return cudaSuccess;
}
