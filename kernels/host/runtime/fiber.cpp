// makecontext gives a fiber its stack. Switches use _longjmp, since swapcontext makes a system
// call.
#include "fiber.h"

#include <sys/mman.h>
#include <ucontext.h>

#include "runtime.h"

namespace gpurec_host {
namespace {

constexpr size_t guard_bytes = 64 << 10;
constexpr size_t mapping_bytes = guard_bytes + (640 << 10); // a GPU thread gets 512 KiB at most

Fiber *leaving, *entering;

} // namespace

Fiber::Fiber(void (*entry)()) : entry(entry) {
    mapping = mmap(nullptr, mapping_bytes, PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_ANON | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (mapping == MAP_FAILED || mprotect(mapping, guard_bytes, PROT_NONE) != 0)
        die("no memory for a thread's stack");
    // Staggered, or the tops of all stacks would compete for the same few cache sets.
    static size_t created;
    stack = static_cast<char *>(mapping) + guard_bytes;
    stack_bytes = mapping_bytes - guard_bytes - created++ % 128 * 448;
}

Fiber::~Fiber() {
    if (!mapping)
        return;
#ifdef GPUREC_SANITIZE
    __asan_unpoison_memory_region(mapping, mapping_bytes);
#endif
    munmap(mapping, mapping_bytes);
}

void Fiber::finish_switch() {
#ifdef GPUREC_SANITIZE
    __sanitizer_finish_switch_fiber(nullptr, &leaving->stack, &leaving->stack_bytes);
#endif
}

void Fiber::start() {
    finish_switch();
    std::exchange(entering->entry, nullptr)();
}

void Fiber::switch_to(Fiber &next) {
    if (&next == this)
        return;
    if (_setjmp(registers)) {
        finish_switch();
        return;
    }
    leaving = this;
    entering = &next;
#ifdef GPUREC_SANITIZE
    static void *no_fake_stack;
    __sanitizer_start_switch_fiber(&no_fake_stack, next.stack, next.stack_bytes);
#endif
    if (!next.entry)
        _longjmp(next.registers, 1);
    static ucontext_t context;
    getcontext(&context);
    context.uc_stack.ss_sp = const_cast<void *>(next.stack);
    context.uc_stack.ss_size = next.stack_bytes;
    makecontext(&context, start, 0);
    setcontext(&context);
}

} // namespace gpurec_host
