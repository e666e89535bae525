// The last error, and the lasting one that a crashed kernel leaves.
#include "runtime.h"

namespace gpurec_host {
namespace {

thread_local cudaError_t last_error = cudaSuccess;
cudaError_t crash = cudaSuccess;

struct UnseenFault {
    std::string text;
};

void report_unseen_fault() {
    std::string &fault = lasting<UnseenFault>().text;
    if (!fault.empty())
        report(fault + "; the program never asked for this error");
    fault.clear();
}

} // namespace

Call::Call(const char *name) : name(name), lock(lasting<std::recursive_mutex>()) {
    if (in_kernel())
        unsupported(format("%s inside a kernel (dynamic parallelism)", name));
}

cudaError_t Call::status() const {
    return crash ? fail(crash) : cudaSuccess;
}

cudaError_t Call::fail(cudaError_t code) const {
    trace_error(name, code);
    return last_error = code;
}

void Call::fail_unseen(cudaError_t code, const std::string &fault) const {
    fail(code);
    std::string &first = lasting<UnseenFault>().text;
    if (first.empty()) {
        first = fault;
        atexit(report_unseen_fault);
    }
}

void set_crash(cudaError_t code) {
    crash = code;
}

} // namespace gpurec_host

using namespace gpurec_host;

cudaError_t cudaPeekAtLastError() {
    Call call(__func__);
    if (last_error)
        lasting<UnseenFault>().text.clear();
    return last_error;
}

cudaError_t cudaGetLastError() {
    cudaError_t error = cudaPeekAtLastError();
    last_error = cudaSuccess;
    return error;
}

const char *cudaGetErrorName(cudaError_t error) {
#define GPUREC_NAME(name, code, text) error == (name) ? #name:
    return GPUREC_ERRORS(GPUREC_NAME) "unrecognized error code";
}

const char *cudaGetErrorString(cudaError_t error) {
#define GPUREC_TEXT(name, code, text) error == (name) ? (text):
    return GPUREC_ERRORS(GPUREC_TEXT) "unrecognized error code";
}
