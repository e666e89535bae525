// The scheduler. Blocks run one after another. A block runs in rounds: each ready thread in index
// order, until it ends or waits. Only a waiting thread keeps a fiber, so a kernel that never waits
// costs no switch.
#include "block.h"

uint3 threadIdx, blockIdx;
dim3 blockDim, gridDim;

namespace gpurec_host {
namespace {

constexpr int spins_before_yield = 1000;

Block block;
Site launch_site;
cudaError_t outcome;
Thread *running;
int next_in_round;
int spins;
thread_local bool on_device;

struct Fibers {
    Fiber host;
    Fiber *current = &host;
    std::vector<Fiber *> all, idle;
};

void switch_to(Fiber *next) {
    std::exchange(lasting<Fibers>().current, next)->switch_to(*next);
}

// Counts like an odometer. False when it has gone full circle.
bool advance(uint3 &index, dim3 size) {
    if (++index.x < size.x)
        return true;
    index.x = 0;
    if (++index.y < size.y)
        return true;
    index.y = 0;
    return ++index.z < size.z;
}

void reset_threads() {
    for (int i = 0; i < block.size; i++) {
        block.threads[i].state = State::ready;
        block.threads[i].fiber = nullptr;
    }
    block.exited = 0;
}

// Sets `running` to the thread whose turn it is, or to null when the grid is done.
void pick_thread() {
    spins = 0;
    for (;; next_in_round = 0) {
        while (next_in_round < block.size) {
            running = &block.threads[next_in_round++];
            if (running->state == State::ready) {
                threadIdx = running->index;
                return;
            }
        }
        running = nullptr;
        if (block.exited < block.size)
            release_waiting_threads(block);
        else if (advance(blockIdx, gridDim))
            reset_threads();
        else
            return;
    }
}

// Every fiber's life: it starts threads for as long as those picked have no fiber of their own.
[[noreturn]] void run_threads() {
    Fibers &fibers = lasting<Fibers>();
    for (;;) {
        while (running && !running->fiber) {
            running->fiber = fibers.current;
            running->outermost_frame = __builtin_frame_address(0);
            block.kernel->run_thread(block.kernel->closure);
            running->state = State::exited;
            block.exited++;
            pick_thread();
        }
        fibers.idle.push_back(fibers.current);
        switch_to(running ? running->fiber : &fibers.host);
    }
}

void resume_picked_thread() {
    if (running->fiber) // NOLINT(clang-analyzer-core.NullDereference): a live thread was picked
        return switch_to(running->fiber);
    Fibers &fibers = lasting<Fibers>();
    if (fibers.idle.empty())
        fibers.idle.push_back(fibers.all.emplace_back(new Fiber(run_threads)));
    Fiber *idle = fibers.idle.back();
    fibers.idle.pop_back();
    switch_to(idle);
}

Thread &caller(const char *operation, Site site) {
    if (!on_device)
        die(format("%s at %s was called outside a kernel", operation, describe(site).c_str()));
    running->operation = operation;
    running->site = site;
    return *running;
}

void wait(State state) {
    running->state = state;
    pick_thread();
    resume_picked_thread();
}

} // namespace

cudaError_t run_grid(const Kernel &kernel, Site site) {
    block.kernel = &kernel;
    block.size = 0;
    uint3 index = {0, 0, 0};
    do
        block.threads[block.size++].index = index;
    while (advance(index, blockDim));
    reset_threads();
    blockIdx = {0, 0, 0};
    launch_site = site;
    outcome = cudaSuccess;
    next_in_round = 0;
    pick_thread();

    on_device = true;
    resume_picked_thread();
    on_device = false;

    if (outcome) { // some fibers are in the middle of a thread
        Fibers &fibers = lasting<Fibers>();
        for (Fiber *fiber : std::exchange(fibers.all, {}))
            delete fiber;
        fibers.idle.clear();
    }
    return outcome;
}

bool in_kernel() {
    return on_device;
}

std::string describe(const Block &of, const Thread &thread) {
    return format("in kernel %s, block %s, thread %s", of.kernel->name, describe(blockIdx).c_str(),
                  describe(thread.index).c_str());
}

std::string describe_running_thread() {
    return describe(block, *running) + ", launched at " + describe(launch_site);
}

void crash_kernel(cudaError_t code, const std::string &fault) {
    report(fault + " " + describe_running_thread());
    trace_error("cudaLaunchKernel", code); // the program may never make another call
    outcome = code;
    switch_to(&lasting<Fibers>().host);
    abort(); // nothing switches back
}

Votes barrier(const char *name, bool vote, Site site) {
    caller(name, site).value = vote;
    wait(State::at_barrier);
    return block.votes;
}

Exchange exchange(const char *name, uint64_t mask, uint64_t value, Site site) {
    Thread &thread = caller(name, site);
    int position = &thread - block.threads, lane = position & (block.kernel->warp_size - 1);
    if (!(mask >> lane & 1))
        die(format("%s at %s has the mask %#llx, which leaves out the calling lane %d, %s", name,
                   describe(site).c_str(), static_cast<unsigned long long>(mask), lane,
                   describe(block, thread).c_str()));
    thread.mask = mask;
    thread.value = value;
    wait(State::at_exchange);
    return {lane, thread.mask, &block.exchanged[position - lane]};
}

uint64_t active_lanes(Site site) {
    Thread &thread = caller("__activemask", site);
    thread.innermost_frame = static_cast<void *const *>(__builtin_frame_address(0));
    wait(State::at_active_mask);
    return thread.mask;
}

void spin() {
    if (on_device && ++spins >= spins_before_yield)
        wait(State::spinning);
}

} // namespace gpurec_host
