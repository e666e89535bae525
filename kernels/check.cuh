// Two kinds of check. A CUDA call that fails ends the program, since nothing after it can be
// trusted. A claim that fails is printed and counted, so that one doesn't hide the rest. Neither
// is an assert, which NDEBUG would remove.
#pragma once

#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

// snippet: cuda-check
inline void cuda_check(cudaError_t status, const char *call, const char *file, int line) {
    if (status == cudaSuccess)
        return;
    std::fprintf(stderr, "FAIL: %s:%d: %s: %s\n", file, line, call, cudaGetErrorString(status));
    std::exit(EXIT_FAILURE);
}

#define CUDA_CHECK(call) cuda_check((call), #call, __FILE__, __LINE__)

// A launch returns nothing, so ask. This sees a refused launch, not a fault in the kernel.
#define CUDA_CHECK_LAUNCH() cuda_check(cudaGetLastError(), "kernel launch", __FILE__, __LINE__)
// end snippet

inline int checks_made = 0;
inline int checks_failed = 0;

// Counts a claim. If it doesn't hold, prints the reason, which is formatted as by printf.
__attribute__((format(printf, 2, 3))) inline void check(bool holds, const char *reason, ...) {
    checks_made++;
    if (holds)
        return;
    checks_failed++;
    va_list arguments;
    va_start(arguments, reason);
    std::printf("FAIL: ");
    std::vprintf(reason, arguments);
    std::printf("\n");
    va_end(arguments);
}

// Claims that two vectors are equal, and names the first place where they aren't.
template <typename Vector>
void check_equal(const Vector &got, const Vector &want, const char *what) {
    size_t same = 0;
    while (same < got.size() && same < want.size() && got[same] == want[same])
        same++;
    check(same == want.size() && same == got.size(), "%s: element %zu of %zu is wrong", what, same,
          want.size());
}

// Prints the tally and gives main its exit code.
inline int finish_checks() {
    if (checks_failed > 0) {
        std::printf("\nFAIL: %d of %d checks\n", checks_failed, checks_made);
        return EXIT_FAILURE;
    }
    std::printf("\nChecks passed: %d\n", checks_made);
    return EXIT_SUCCESS;
}
