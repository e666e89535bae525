// The lanes of one mask make their calls in two branches. CUDA brings them together. HIP and SYCL
// cannot, and must stop the program rather than give a wrong value.
#include "launch.cuh"

struct TwoBranches {
    __device__ void operator()(int thread, int &result) const {
        if (thread % 2 == 0)
            result = warp::shuffle_xor(100 + thread, 1);
        else
            result = warp::shuffle_xor(200 + thread, 1);
    }
};

int main() {
    std::vector<int> results(block_count * warp::size);
    launch({warp::size}, TwoBranches{}, results);
    std::printf("%d %d\n", results[0], results[1]);
    return results[0] == 201 && results[1] == 100 ? 0 : 2;
}
