// What the parts of the runtime share. A program never includes this.
#pragma once

#include <mutex>
#include <string>

#include "cuda_runtime.h"
#include "gpurec_host/warp.h"

#ifdef GPUREC_SANITIZE
#include <sanitizer/asan_interface.h>
#include <sanitizer/common_interface_defs.h>
#endif

namespace gpurec_host {

// The limits of a launch are those of every GPU from sm_75 on.
constexpr unsigned max_block_threads = 1024;
constexpr dim3 max_block(1024, 1024, 64);
constexpr dim3 max_grid(2147483647, 65535, 65535);
constexpr size_t max_shared_bytes = 48 * 1024;

// A value that outlives the program's own static objects, whose destructors may call CUDA.
template <class T> T &lasting() {
    static T *value = new T();
    return *value;
}

// report.cpp: words for people, events for the recorder.
std::string format(const char *pattern, ...) __attribute__((format(printf, 1, 2)));
std::string describe(Site site);
std::string describe(dim3 size);
void report(const std::string &fault);
[[noreturn]] void die(const std::string &fault);
[[noreturn]] void unsupported(const std::string &reason);
std::string mangled_name(const Kernel &kernel);
bool is_traced();
void trace_line(const char *line);
const std::string &last_kernel_json();
void trace_kernel(const Kernel &kernel, dim3 grid, dim3 block);
void trace_error(const char *call, cudaError_t code);

// errors.cpp. A Call lives for the length of an API call, and keeps other host threads out.
class Call {
  public:
    explicit Call(const char *name);
    // The error of a kernel that crashed earlier, which every later call returns; else success.
    cudaError_t status() const;
    cudaError_t fail(cudaError_t code) const;
    // Also reports `fault` at exit, unless the program has asked for its last error by then.
    void fail_unseen(cudaError_t code, const std::string &fault) const;

  private:
    const char *name;
    std::lock_guard<std::recursive_mutex> lock;
};
void set_crash(cudaError_t code);

// capture.cpp: what a traced run learns of the program's buffers.
void capture_allocation(void *start, size_t width, size_t rows, size_t pitch, Memory kind);
void capture_upload(void *to, const void *from, size_t bytes); // `from` may be null
void capture_copy(const void *from, const void *rows, size_t pitch, size_t width, size_t height);
cudaError_t capture_launch(const Kernel &kernel, Site site); // runs the grid
void capture_synchronization();
void capture_release(void *start);
void capture_release_all();

// launch.cpp
void flush_device_output();

// block.cpp
cudaError_t run_grid(const Kernel &kernel, Site site);
bool in_kernel();
std::string describe_running_thread();
// Reports `fault` and abandons the grid: run_grid returns `code`.
[[noreturn]] void crash_kernel(cudaError_t code, const std::string &fault);

// faults.cpp
void catch_faults();

// device.cpp: the name of the hardware figure that stands at `address`, or null.
const char *figure_at(const void *address);

// memory.cpp
void free_all_memory();

} // namespace gpurec_host
