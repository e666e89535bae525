// A stack of its own, to which control passes only when told.
#pragma once

#include <setjmp.h>
#include <stddef.h>

namespace gpurec_host {

class Fiber {
  public:
    // Stands for the stack of whoever switches away from it.
    Fiber() = default;
    // `entry` starts at the first switch to this fiber, and must not return.
    explicit Fiber(void (*entry)());
    Fiber(const Fiber &) = delete;
    ~Fiber();

    // Suspends this fiber, which must be the one running, until something switches back.
    void switch_to(Fiber &next);

  private:
    static void start();
    static void finish_switch();

    jmp_buf registers;
    void (*entry)() = nullptr; // null once started
    void *mapping = nullptr;
    const void *stack = nullptr;
    size_t stack_bytes = 0;
};

} // namespace gpurec_host
