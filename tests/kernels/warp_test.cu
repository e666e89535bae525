// kernels/warp.cuh against a model on the host: every width, partial warps, 2D and 3D blocks, a
// struct that is not a whole number of words, and masks inside a branch.
#include <algorithm>

#include "../../kernels/warp.cuh"
#include "sizes.cuh"

struct Parcel {
    short parts[5];
};

__device__ Parcel pack(int thread) {
    Parcel parcel;
    for (int i = 0; i < 5; i++)
        parcel.parts[i] = static_cast<short>(thread + 1000 * i);
    return parcel;
}

// The thread that packed it, or -1 if it arrived in pieces.
__device__ int sender(Parcel parcel) {
    for (int i = 0; i < 5; i++)
        if (parcel.parts[i] != parcel.parts[0] + 1000 * i)
            return -1;
    return parcel.parts[0];
}

// Which lanes take the branch in the shuffle test.
__host__ __device__ bool takes_part(int lane, bool everyone) {
    return everyone || lane % 3 != 1;
}

__global__ void shuffles(int *out, int amount, int width, bool everyone) {
    const int thread = warp::thread_in_block();
    int *mine = out + 4 * thread;
    const warp::Mask mask = warp::ballot(takes_part(warp::lane(), everyone));
    if (takes_part(warp::lane(), everyone)) {
        mine[0] = sender(warp::shuffle(pack(thread), amount, width, mask));
        mine[1] = sender(warp::shuffle_down(pack(thread), amount, width, mask));
        mine[2] = sender(warp::shuffle_up(pack(thread), amount, width, mask));
        mine[3] = sender(warp::shuffle_xor(pack(thread), amount, width, mask));
    }
}

void test_shuffles(dim3 block, int amount, int width, bool everyone) {
    const int threads = block.x * block.y * block.z;
    std::vector<int> want;
    for (int thread = 0; thread < threads; thread++) {
        const int lane = thread % warp::size, base = thread - lane;
        const int start = lane / width * width, end = start + width;
        const auto from = [&](int source, bool in_reach) {
            const bool there = in_reach && base + source < threads && takes_part(source, everyone);
            want.push_back(!takes_part(lane, everyone) ? -1 : there ? base + source : thread);
        };
        from(start + amount % width, true);
        from(lane + amount, lane + amount < end);
        from(lane - amount, lane - amount >= start);
        from(lane ^ amount, (lane ^ amount) < end);
    }
    check_output(want, "shuffles by " + std::to_string(amount) + " in " + std::to_string(width),
                 [&](int *out) {
                     shuffles<<<1, block>>>(out, amount, width, everyone);
                     CUDA_CHECK_LAUNCH();
                 });
}

using Answer = unsigned long long;
constexpr int answers = 12;

__global__ void collectives(Answer *out) {
    const int thread = warp::thread_in_block();
    Answer *mine = out + answers * thread;
    mine[0] = warp::lane();
    mine[1] = warp::index();
    mine[2] = warp::members();
    mine[3] = warp::ballot(thread % 2 == 1);
    mine[4] = warp::all(thread != 2);
    mine[5] = warp::any(thread == 2);
    mine[6] = warp::sum(thread + 1);
    mine[7] = static_cast<Answer>(warp::inclusive_sum(thread + 1.0));
    mine[8] = warp::count(warp::members());
    mine[9] = warp::lowest(warp::ballot(warp::lane() >= warp::size - 1)) + 1;
    const warp::Mask active = warp::active(); // Only this much is promised of it.
    mine[10] = warp::contains(active, warp::lane());
    mine[11] = active & ~warp::members();
}

void test_collectives(dim3 block) {
    const Answer threads = block.x * block.y * block.z, size = warp::size;
    std::vector<Answer> want;
    for (Answer thread = 0; thread < threads; thread++) {
        const Answer lane = thread % size, base = thread - lane;
        const Answer lanes = std::min(size, threads - base);
        Answer members = 0, odd = 0, sum = 0, through_own = 0;
        for (Answer other = 0; other < lanes; other++) {
            members |= 1ull << other;
            odd |= (other % 2) << other;
            sum += base + other + 1;
            through_own += other <= lane ? base + other + 1 : 0;
        }
        const bool has_two = base == 0 && lanes > 2;
        want.insert(want.end(), {lane, thread / size, members, odd, !has_two, has_two, sum,
                                 through_own, lanes, lanes == size ? size : 0, 1, 0});
    }
    check_output(want, "collectives of " + std::to_string(threads) + " threads", [&](Answer *out) {
        collectives<<<1, block>>>(out);
        CUDA_CHECK_LAUNCH();
    });
}

int main(int argc, char **argv) {
    wants_small(argc, argv); // Every case is small.
    for (dim3 block :
         {dim3(1), dim3(5), dim3(33), dim3(64), dim3(127), dim3(7, 11), dim3(3, 5, 7)}) {
        test_collectives(block);
        for (int width = 1; width <= warp::size; width *= 2)
            for (int amount : {0, 1, 5, warp::size - 1})
                for (bool everyone : {true, false})
                    test_shuffles(block, amount, width, everyone);
    }
    return finish_checks();
}
