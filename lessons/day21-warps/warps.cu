// Day 21: what can the lanes of a warp tell each other?
//
// One 2D block, of a full warp and a partial one, calls each vote and shuffle of kernels/warp.cuh.
// It prints what every lane got and checks it against the rule. It times nothing.
//
// Build: nvcc -std=c++17 -O3 -arch=sm_75 -o warps warps.cu
// Run: ./warps
//
// Verified 2026-12-31 on an NVIDIA H100 80GB HBM3 (compute capability 9.0),
// driver 580.178.04, CUDA 13.0 (V13.0.88).
// Transcript: evidence/run-2026-12-31.txt
//
// Verified 2026-12-31 on an NVIDIA H200 (compute capability 9.0), driver
// 580.178.04, CUDA 13.0 (V13.0.88). Transcript: evidence/run-2026-12-31.txt

#include <algorithm>

#include "../../kernels/buffer.cuh"
#include "../../kernels/warp.cuh"

constexpr int partial_lanes = 6;
constexpr int threads = warp::size + partial_lanes;
constexpr int group = 4;

struct Tagged {
    double value;
    char tag;
};

// What one thread saw. Each thread offers its own number, so a shuffle's result names its source.
struct View {
    warp::Mask members, odd_lanes;
    int warp_index, lane, is_active, all_early, any_last;
    int from_two, down, up, across, group_first, down_in_group, tagged, odd_only, running;
};

__global__ void look_around(View *views) {
    const int me = warp::thread_in_block();
    View view = {};
    view.warp_index = warp::index();
    view.lane = warp::lane();
    view.members = warp::members();
    view.is_active = warp::contains(warp::active(), warp::lane());

    // snippet: collectives
    view.all_early = warp::all(me < threads - 1);
    view.any_last = warp::any(me == threads - 1);

    view.from_two = warp::shuffle(me, 2);
    view.down = warp::shuffle_down(me, 1);
    view.up = warp::shuffle_up(me, 1);
    view.across = warp::shuffle_xor(me, 1);
    view.group_first = warp::shuffle(me, 0, group);
    view.down_in_group = warp::shuffle_down(me, 1, group);
    const Tagged parcel = warp::shuffle_xor(Tagged{me + 0.5, static_cast<char>(me)}, 2);
    view.running = warp::inclusive_sum(1);
    // end snippet
    view.tagged = parcel.value == parcel.tag + 0.5 ? parcel.tag : -1;

    // snippet: branch
    const bool odd = warp::lane() % 2 == 1;
    view.odd_lanes = warp::ballot(odd); // Before the branch, while every lane is here.
    view.odd_only = me;
    if (odd)
        view.odd_only = warp::shuffle_up(me, 2, warp::size, view.odd_lanes);
    // end snippet
    views[me] = view;
}

void check_view(const View &view, int me) {
    const int lane = me % warp::size, first = me - lane;
    const int lanes = std::min(threads - first, warp::size);
    const bool last_warp = first + lanes == threads;
    const auto from = [&](int source) {
        return source >= 0 && source < lanes ? first + source : me;
    };
    const auto expect = [&](bool holds, const char *what) {
        check(holds, "thread %d: wrong %s", me, what);
    };
    expect(view.warp_index == me / warp::size && view.lane == lane, "place");
    expect(view.members == warp::first_lanes(lanes) && view.is_active, "masks");
    expect(view.odd_lanes == ((warp::full / 3 * 2) & view.members), "ballot"); // 0xaa...a
    expect(view.all_early == !last_warp && view.any_last == last_warp, "votes");
    expect(view.from_two == from(2) && view.across == from(lane ^ 1), "exchange");
    expect(view.down == from(lane + 1) && view.up == from(lane - 1), "neighbour");
    expect(view.group_first == from(lane - lane % group), "first of the group");
    expect(view.down_in_group == ((lane + 1) % group == 0 ? me : from(lane + 1)), "group edge");
    expect(view.tagged == from(lane ^ 2), "struct");
    expect(view.odd_only == (lane % 2 == 1 ? from(lane - 2) : me), "shuffle in a branch");
    expect(view.running == lane + 1, "running sum");
}

void print_view(const View &view, int me) {
    if (view.lane == 0) {
        std::printf("\nWarp %d: members 0x%llx, odd lanes 0x%llx\n", view.warp_index,
                    static_cast<unsigned long long>(view.members),
                    static_cast<unsigned long long>(view.odd_lanes));
        std::printf("all(not the last thread) = %d, any(the last thread) = %d\n", view.all_early,
                    view.any_last);
        for (const char *title : {"thread", "lane", "from-2", "down", "up", "xor-1", "first/4",
                                  "down/4", "struct", "odd-up", "running"})
            std::printf("%8s", title);
        std::printf("\n");
    }
    for (int value :
         {me, view.lane, view.from_two, view.down, view.up, view.across, view.group_first,
          view.down_in_group, view.tagged, view.odd_only, view.running})
        std::printf("%8d", value);
    std::printf("\n");
}

int main() {
    const dim3 block(threads / 2, 2);
    DeviceBuffer<View> device_views(threads);
    device_views.poison();
    look_around<<<1, block>>>(device_views.data());
    CUDA_CHECK_LAUNCH();

    std::printf("A block of %u by %u threads, in warps of %d\n", block.x, block.y, warp::size);
    const std::vector<View> &views = device_views.download();
    for (int me = 0; me < threads; me++) {
        print_view(views[me], me);
        check_view(views[me], me);
    }
    return finish_checks();
}
