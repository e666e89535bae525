// The tracer's own code for following buffers, so that a result means the same on any device.
#include <dlfcn.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "../../../recorder/tracer/digest.h"
#include "runtime.h"

namespace gpurec_host {
namespace capture { // its names must not meet the program's
#include "../../../recorder/tracer/capture/allocations.c"
#include "../../../recorder/tracer/capture/buffers.c"
#include "../../../recorder/tracer/capture/signature.c"
#include "../../../recorder/tracer/capture/values.c"
} // namespace capture

namespace {

bool capturing() {
    static const bool traced = [] {
        if (!is_traced())
            return false;
        capture::buffers_start(nullptr, trace_line);
        atexit(capture_release_all);
        return true;
    }();
    return traced;
}

} // namespace

void capture_allocation(void *start, size_t width, size_t rows, size_t pitch, Memory kind) {
    if (capturing())
        capture::buffers_allocated(
            uintptr_t(start), width, rows, pitch,
            kind == Memory::device ? capture::MEMORY_DEVICE : capture::MEMORY_MANAGED, true);
}

void capture_upload(void *to, const void *from, size_t bytes) {
    if (capturing())
        capture::buffers_uploaded(uintptr_t(to), from, bytes);
}

void capture_copy(const void *from, const void *rows, size_t pitch, size_t width, size_t height) {
    if (!capturing())
        return;
    capture::Region region = {static_cast<const char *>(rows), width, height, 1, pitch, 0};
    capture::CopySource source = capture::buffers_copied(uintptr_t(from), width * height);
    uint64_t xxh3 = 0, legacy = 0;
    if (!capture::values_digest(&region, nullptr, source.type, &xxh3, &legacy))
        die("out of memory");
    capture::values_keep(&region, nullptr, source.type, xxh3);
    trace_line(format(R"({"event":"result","bytes":%zu,"digest":"%016)" PRIx64
                      R"(","xxh3":"%016)" PRIx64
                      R"(","after":%s,"type":"%s","buffer":%zu,"launches":%zu})"
                      "\n",
                      width * height, legacy, xxh3, last_kernel_json().c_str(),
                      source.type ? source.type : "bytes", source.buffer, source.launches)
                   .c_str());
}

cudaError_t capture_launch(const Kernel &kernel, Site site) {
    capture::Launch launch = {};
    launch.kernel = capturing() ? capture::signature_of(mangled_name(kernel).c_str()) : nullptr;
    if (!launch.kernel)
        return run_grid(kernel, site);
    int index = 0;
    for (const volatile void *const &pointer : kernel.pointers)
        capture::buffers_note_argument(&launch, index++, &pointer, sizeof pointer);
    // For pointers inside a struct, or behind a typedef.
    capture::buffers_note_argument(&launch, -1, kernel.closure, kernel.closure_bytes);
    capture::buffers_launching(&launch);
    cudaError_t status = run_grid(kernel, site);
    capture::buffers_launched(&launch);
    return status;
}

void capture_synchronization() {
    if (capturing() && capture::buffers_synchronized_due())
        capture::buffers_synchronized();
}

void capture_release(void *start) {
    if (capturing())
        capture::buffers_release(uintptr_t(start), true);
}

void capture_release_all() {
    if (capturing())
        capture::buffers_release_all();
}

} // namespace gpurec_host
