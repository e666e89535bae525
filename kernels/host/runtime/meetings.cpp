// Barriers and warp operations: who may go on, and what is wrong when someone never arrives.
#include <algorithm>
#include <set>

#include "block.h"

namespace gpurec_host {
namespace {

bool same_text(const char *a, const char *b) {
    return a == b || strcmp(a, b) == 0;
}

bool same_site(Site a, Site b) {
    return a.line == b.line && same_text(a.file, b.file);
}

std::string whereabouts(const Thread &thread) {
    if (thread.state == State::exited)
        return "has exited";
    std::string place = format("waits in %s at ", thread.operation) + describe(thread.site);
    if (thread.state == State::at_exchange)
        place += format(" with the mask %#llx", static_cast<unsigned long long>(thread.mask));
    return place;
}

std::string describe_absence(const Block &block, const Thread &waiting, const Thread &absent) {
    return format("%s %s, but thread %s %s", describe(block, waiting).c_str(),
                  whereabouts(waiting).c_str(), describe(absent.index).c_str(),
                  whereabouts(absent).c_str());
}

// A GPU lets this pass in silence, so the program goes on here too. Said once for each line.
void report_absence(const Block &block, const Thread &waiting, const Thread &absent) {
    using Reported = std::set<std::pair<const char *, int>>;
    if (lasting<Reported>().insert({waiting.site.file, waiting.site.line}).second)
        report("not every thread arrives: " + describe_absence(block, waiting, absent));
}

struct Warp {
    Block &block;
    int first;
    int size; // fewer than the warp size in a block's last warp

    Thread &operator[](int lane) const {
        return block.threads[first + lane];
    }
    uint64_t lanes_in(State state) const {
        uint64_t lanes = 0;
        for (int lane = 0; lane < size; lane++)
            lanes |= uint64_t((*this)[lane].state == state) << lane;
        return lanes;
    }
    void release(uint64_t members) const {
        for (uint64_t rest = members; rest; rest &= rest - 1) {
            int lane = __builtin_ctzll(rest);
            block.exchanged[first + lane] = (*this)[lane].value;
            (*this)[lane].mask = members;
            (*this)[lane].state = State::ready;
        }
    }
};

Warp warp_of(Block &block, int position) {
    int first = position - position % block.kernel->warp_size;
    return {block, first, std::min(block.kernel->warp_size, block.size - first)};
}

// A live lane that `waiting` names and that is not in the same operation, or null.
const Thread *missing_lane(const Warp &warp, const Thread &waiting) {
    for (int lane = 0; lane < warp.size; lane++) {
        const Thread &other = warp[lane];
        if (waiting.mask >> lane & 1 && other.state != State::exited &&
            (other.state != State::at_exchange || other.mask != waiting.mask ||
             !same_text(other.operation, waiting.operation)))
            return &other;
    }
    return nullptr;
}

bool release_exchanges(const Warp &warp) {
    bool released = false;
    const uint64_t waiting = warp.lanes_in(State::at_exchange);
    for (uint64_t rest = waiting; rest; rest &= rest - 1) {
        const Thread &thread = warp[__builtin_ctzll(rest)];
        if (thread.state != State::at_exchange || missing_lane(warp, thread))
            continue;
        if (uint64_t gone = thread.mask & warp.lanes_in(State::exited))
            report_absence(warp.block, thread, warp[__builtin_ctzll(gone)]);
        warp.release(thread.mask & waiting);
        released = true;
    }
    return released;
}

// The return addresses from the kernel down to __activemask. The driver compiles such a program
// without optimisation, so that their order is the order of the source.
void read_position(const Thread &thread, std::vector<uintptr_t> &calls) {
    calls.clear();
    const void *previous = nullptr;
    for (void *const *frame = thread.innermost_frame;
         frame > previous && frame < thread.outermost_frame;
         previous = frame, frame = static_cast<void *const *>(frame[0]))
        calls.push_back(uintptr_t(frame[1]));
    std::reverse(calls.begin(), calls.end());
}

// The lanes that are furthest behind go first, so that they can catch up with those who wait
// after the end of a branch or loop. That is where a GPU brings them together again.
bool release_active_mask(const Warp &warp) {
    std::vector<uintptr_t> earliest, position;
    uint64_t members = 0;
    for (uint64_t rest = warp.lanes_in(State::at_active_mask); rest; rest &= rest - 1) {
        int lane = __builtin_ctzll(rest);
        read_position(warp[lane], position);
        if (!members || position < earliest) {
            earliest = position;
            members = 0;
        }
        members |= uint64_t(position == earliest) << lane;
    }
    warp.release(members);
    return members != 0;
}

bool release_warp(const Warp &warp) {
    bool released = release_exchanges(warp) || release_active_mask(warp);
    uint64_t spinning = warp.lanes_in(State::spinning);
    warp.release(spinning);
    return released || spinning;
}

void release_barrier(Block &block) {
    Thread *begin = block.threads, *end = begin + block.size;
    const Thread first =
        *std::find_if(begin, end, [](const Thread &t) { return t.state == State::at_barrier; });
    block.votes = {0, block.size - block.exited};
    const Thread *absent = std::find_if(begin, end, [&](const Thread &t) {
        return t.state == State::exited || !same_site(t.site, first.site);
    });
    if (absent != end)
        report_absence(block, first, *absent);
    for (Thread *thread = begin; thread != end; thread++) {
        if (thread->state == State::at_barrier) {
            block.votes.yes += thread->value;
            thread->state = State::ready;
        }
    }
}

} // namespace

void release_waiting_threads(Block &block) {
    bool released = false;
    int stuck = -1;
    for (int position = 0; position < block.size; position++) {
        State state = block.threads[position].state;
        if (state == State::at_barrier || state == State::exited)
            continue;
        Warp warp = warp_of(block, position);
        if (release_warp(warp))
            released = true;
        else if (stuck < 0)
            stuck = position;
        position = warp.first + warp.size - 1;
    }
    if (released)
        return;
    if (stuck < 0)
        return release_barrier(block);
    const Thread &waiting = block.threads[stuck];
    die("deadlock: " +
        describe_absence(block, waiting, *missing_lane(warp_of(block, stuck), waiting)));
}

} // namespace gpurec_host
