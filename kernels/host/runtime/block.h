// The threads of the running block, shared by the scheduler (block.cpp) and the rules that say
// which waiting threads may go on (meetings.cpp).
#pragma once

#include <vector>

#include "fiber.h"
#include "runtime.h"

namespace gpurec_host {

enum class State { ready, spinning, at_barrier, at_exchange, at_active_mask, exited };

struct Thread {
    uint3 index;
    State state;
    Fiber *fiber;
    // While it waits: in what, where, for whom, and what it brought.
    const char *operation;
    Site site;
    uint64_t mask; // on release, the lanes that took part
    uint64_t value;
    // Frames from which __activemask's chain of callers is read.
    void *const *innermost_frame;
    const void *outermost_frame;
};

struct Block {
    const Kernel *kernel;
    int size;
    int exited;
    Thread threads[max_block_threads];
    uint64_t exchanged[max_block_threads]; // each thread's value at its last exchange
    Votes votes;                           // at the last barrier
};

// Called when no thread can run. Makes ready all whose wait is over, or dies of the deadlock.
void release_waiting_threads(Block &block);

// "in kernel K, block (X,Y,Z), thread (X,Y,Z)"
std::string describe(const Block &of, const Thread &thread);

} // namespace gpurec_host
