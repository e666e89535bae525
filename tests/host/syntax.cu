// The ways in which programs declare and launch kernels. Prints what went wrong, or "ok".
#include <algorithm>
#include <cassert>
#include <cuda.h>
#include <device_launch_parameters.h>
#include <memory>
#include <thread>
#include <vector>

using namespace std;

#define EXPECT(launch, wanted)                                                                     \
    do {                                                                                           \
        total = 0;                                                                                 \
        launch;                                                                                    \
        cudaDeviceSynchronize();                                                                   \
        if (total != (wanted))                                                                     \
            printf("line %d: %d\n", __LINE__, total);                                              \
    } while (0)
#define ONE(...) (__VA_ARGS__)

__managed__ int total;
extern __shared__ int everywhere[];

__device__ __noinline__ void count(int n) {
    atomicAdd(&total, n);
}

__global__ void add(int n = 1);
__global__ void __launch_bounds__(64) add(int n) {
    n *= 2; // each thread has its own copy
    count(n / 2);
}
static __global__ void overloaded(const float *p) {
    count(p ? 1 : 2);
}
static __global__ void overloaded(int2 pair, int) {
    count(min(pair.x, pair.y) + max(1u, threadIdx.x));
}
extern "C" __global__ void named() {
    count(sizeof __func__);
}
namespace space {
template <class T, int N = 1> __global__ void reverse(T start) {
    extern __shared__ __align__(16) unsigned char bytes[];
    static __shared__ T last;
    T *values = reinterpret_cast<T *>(bytes);
    values[threadIdx.x] = last = start + threadIdx.x;
    __syncthreads();
    if (threadIdx.x == 0)
        count(N * values[blockDim.x - 1] + (bytes == (void *)everywhere));
}
} // namespace space
template <class F, class... A> __global__ void call(F function, A... arguments) {
    function(arguments...);
}

int main() {
    void (*pointer)(int) = add;
    vector<void (*)(int)> table = {add};
    // clang-format off
    EXPECT(ONE(add<<<dim3(2, 2, 2), dim3(2, 1, 3)>>>()), 48);
    EXPECT(ONE(add << <8 >> 1,
                       2 >> > (
                           3)), 24);
    EXPECT(ONE(overloaded<<<1, 1, 0, 0>>>(NULL)), 2);
    EXPECT(ONE(overloaded<<<1, 1>>>({4, 5}, 0)), 5);
    EXPECT(ONE(named<<<1, 1>>>()), 6);
    EXPECT(ONE(space::reverse<<<1, 4, 32>>>(1.0)), 5);
    EXPECT(ONE(::space::reverse<short, 10><<<2, 4, 8>>>(1)), 82);
    EXPECT(ONE(call<<<1, 2>>>([] __device__(int a, int b) { count(a * b); }, 2, 3)), 12);
    EXPECT(ONE((*pointer)<<<1, 1>>>(7), table[0]<<<1, 1>>>(1)), 8);
    EXPECT(ONE(table.empty() ? add<<<1, 1>>>(1) : add<<<1, 1>>>(2)), 2);
    auto often = [] { for (int i = 0; i < 200; i++) space::reverse<<<1, 2, 8>>>(0); };
    // clang-format on
    EXPECT(thread other(often); often(); other.join(), 800);
    assert(total == 800);
    puts("ok");
}
