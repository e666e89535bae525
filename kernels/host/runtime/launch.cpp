// A launch: its configuration, its dynamic shared memory, and what its threads print.
#include <vector>

#include "runtime.h"

namespace gpurec_host {
namespace {

struct Configuration {
    dim3 grid, block;
    size_t shared_bytes;
    Site site;
};
// A stack, because working out a kernel's arguments may launch another kernel.
// Never destroyed, since a static object's destructor may launch one too.
thread_local auto &configurations = *new std::vector<Configuration>;

alignas(1024) char shared_memory[max_shared_bytes];

// As on a GPU, what a kernel prints appears when the host next waits for the device.
struct DeviceOutput {
    FILE *stream = fopencookie(this, "w", {nullptr, deliver, nullptr, nullptr});
    FILE *host_stream = nullptr; // while `stream` stands in for stdout
    char buffer[1 << 20];

    static ssize_t deliver(void *self, const char *text, size_t size) {
        FILE *hidden = static_cast<DeviceOutput *>(self)->host_stream;
        return fwrite(text, 1, size, hidden ? hidden : stdout);
    }
    DeviceOutput() {
        setvbuf(stream, buffer, _IOFBF, sizeof buffer);
        atexit(flush_device_output);
    }
    void capture() {
        host_stream = std::exchange(stdout, stream);
    }
    void release() {
        if (host_stream)
            stdout = std::exchange(host_stream, nullptr);
    }
};

bool within(dim3 size, dim3 limit) {
    return size.x - 1 < limit.x && size.y - 1 < limit.y && size.z - 1 < limit.z; // 0 wraps round
}

// The rule that the launch breaks, or null.
const char *broken_rule(const Configuration &launch) {
    dim3 block = launch.block;
    if (!within(launch.grid, max_grid))
        return "a grid is between (1,1,1) and (2147483647,65535,65535)";
    if (!within(block, max_block) || block.x * block.y * block.z > max_block_threads)
        return "a block has 1 to 1024 threads, and is at most 64 deep";
    if (launch.shared_bytes > max_shared_bytes)
        return "a block has at most 48 KiB of shared memory";
    return nullptr;
}

} // namespace

void configure(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t, const char *file,
               int line) {
    configurations.push_back({grid, block, shared_bytes, {file, line}});
}

void launch(const Kernel &kernel) {
    Call call("cudaLaunchKernel");
    if (configurations.empty())
        die(format("kernel %s was called without <<<...>>>", kernel.name));
    Configuration launch = configurations.back();
    configurations.pop_back();
    if (call.status())
        return;
    if (const char *rule = broken_rule(launch)) {
        call.fail_unseen(cudaErrorInvalidValue, // CUDA 12 says cudaErrorInvalidConfiguration
                         format("invalid launch of kernel %s at %s with grid %s and block %s: %s",
                                kernel.name, describe(launch.site).c_str(),
                                describe(launch.grid).c_str(), describe(launch.block).c_str(),
                                rule));
        return;
    }
    trace_kernel(kernel, launch.grid, launch.block);
    catch_faults();
#ifdef GPUREC_SANITIZE
    __asan_poison_memory_region(shared_memory, sizeof shared_memory);
    __asan_unpoison_memory_region(shared_memory, launch.shared_bytes);
#endif
    gridDim = launch.grid;
    blockDim = launch.block;
    lasting<DeviceOutput>().capture();
    set_crash(capture_launch(kernel, launch.site));
    lasting<DeviceOutput>().release();
}

void *dynamic_shared_memory() {
    return shared_memory;
}

void flush_device_output() {
    DeviceOutput &output = lasting<DeviceOutput>();
    output.release();
    fflush(output.stream);
}

} // namespace gpurec_host
