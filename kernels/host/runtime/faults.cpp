// Ways in which a kernel crashes: a bad address, a trap or a failed assert. As on a GPU, the
// program goes on, and its later calls return the error.
#include <signal.h>

#include "runtime.h"

namespace gpurec_host {
namespace {

struct sigaction earlier_actions[NSIG];

// These signals come from the faulting instruction itself, so the handler may call what it likes.
void on_fault(int signal, siginfo_t *fault, void *) {
    if (const char *figure = figure_at(fault->si_addr))
        unsupported(format("a hardware figure (%s)", figure));
#ifndef GPUREC_SANITIZE // whose own report is better: it names the line
    if (in_kernel() && signal == SIGFPE)
        die("integer division by zero " + describe_running_thread());
    if (in_kernel())
        crash_kernel(cudaErrorIllegalAddress, "illegal memory access (--sanitize names the line)");
#endif
    sigaction(signal, &earlier_actions[signal], nullptr); // the instruction faults again, into it
    if (fault->si_code <= 0)                              // sent by a process: no second time
        raise(signal);
}

bool install_handlers() {
    static char stack[1 << 18]; // a fiber's own may be what overflowed
    stack_t alternate = {};
    alternate.ss_sp = stack;
    alternate.ss_size = sizeof stack;
#ifndef GPUREC_SANITIZE // which has set one up
    sigaltstack(&alternate, nullptr);
#endif
    struct sigaction action = {};
    action.sa_sigaction = on_fault;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER; // the handler may never return
    for (int signal : {SIGSEGV, SIGBUS, SIGFPE})
        sigaction(signal, &action, &earlier_actions[signal]);
    return true;
}

} // namespace

void catch_faults() {
    [[maybe_unused]] static bool installed = install_handlers();
}

void trap(Site site) {
    crash_kernel(cudaErrorLaunchFailure, "__trap at " + describe(site));
}

} // namespace gpurec_host

using namespace gpurec_host;

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): <assert.h> declares it
extern "C" void gpurec_host_assert_fail(const char *claim, const char *file, unsigned line,
                                        const char *) noexcept {
    std::string fault = format("assert(%s) failed at ", claim) + describe(Site{file, int(line)});
    if (in_kernel())
        crash_kernel(cudaErrorAssert, fault);
    report(fault);
    abort();
}

#ifdef GPUREC_SANITIZE
// Leaks are not a kernel's fault, and the usual stack frame names the program's absolute path.
extern "C" const char *__asan_default_options() {
    return "detect_leaks=0:allocator_may_return_null=1:print_legend=0:print_summary=0:"
           "detect_stack_use_after_return=0:stack_trace_format='    #%n %f %S'";
}
#endif
