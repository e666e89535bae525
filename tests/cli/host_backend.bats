#!/usr/bin/env bats
# The host back end through its compiler driver. The files in tests/host and tests/warp named
# *.expected and *-gpu.jsonl are what a real GPU gave.
# shellcheck disable=SC2154 # bats sets stderr
load helpers

setup() {
    setup_course
    HOST=$REPO/tests/host
}

# One cache for the whole file, so that the runtime is compiled once.
host_nvcc() {
    "$GPUREC" host-nvcc --cache "$BATS_FILE_TMPDIR/the cache" "$@"
}

# build_main STATEMENTS [FLAG...]
build_main() {
    printf '__global__ void k() {}\nint main() { %s }\n' "$1" >main.cu
    host_nvcc main.cu "${@:2}"
}

# fault EXIT_CODE NAME [FLAG]: runs one mistake of faults.cu, and sets $place to its file and line.
fault() {
    local program=$BATS_FILE_TMPDIR/faults${3:-}
    [[ -e $program ]] || (cd "$HOST" && host_nvcc "${@:3}" faults.cu -o "$program")
    place=faults.cu:$(grep -n "// $2\$" "$HOST/faults.cu" | cut -d: -f1)
    GPUREC_TRACE=trace run "-$1" --separate-stderr "$program" "$2"
}

is_unsupported() {
    run -77 "${@:2}"
    [[ $output == "gpurec host: unsupported: $1" ]]
}

kernels_pass() {
    for source in "$REPO"/tests/kernels/*_test.cu; do
        [[ $source != */half_* ]] || continue # The host back end has no tensor cores.
        host_nvcc -std=c++17 "$@" "$source"
        run -0 --separate-stderr ./a.out --small
        [[ $stderr == "" ]]
    done
}

# build_warp_test SOURCE [FLAG...]: with -D__HIP__, it finds a stand-in for HIP's header.
build_warp_test() {
    host_nvcc -std=c++17 -I "$REPO/tests/warp" "${@:2}" "$REPO/tests/warp/$1"
}

@test "warp, barrier and atomic cases print what a GPU printed" {
    host_nvcc "$HOST/conformance.cu"
    ./a.out 2>&1 | diff - "$HOST/conformance.expected"
}

@test "refused launches and bad calls return what they did on a GPU" {
    host_nvcc "$HOST/errors.cu"
    ./a.out | diff - "$HOST/errors.expected"
}

@test "day 04 has the launches and digests that it had on a GPU" {
    host_nvcc "$REPO"/lessons/day04-indexing/indexing.cu
    GPUREC_TRACE=trace ./a.out
    local facts='map(select(.event == "kernel") | [.name, .grid, .block]),
                 map(select(.event == "result") | [.bytes, .digest, .after])'
    diff <(jq -s "$facts" trace) <(jq -s "$facts" "$HOST/day04-gpu.jsonl")
    jq -se 'all(.ns == null and .registers == null)' trace
}

@test "changes that cancel out in the digest of format 1 are drift" {
    mkdir signs
    cat >signs/signs.cu <<'END'
#include <cstdint>
#include <cstdlib>
__global__ void fill(uint32_t *bits, bool flip) {
    for (int i = 0; i < 16; i++)
        bits[i] = 0x3f800000;
    if (flip) // two signs, and one bit of a mantissa
        bits[1] ^= 1u << 31, bits[9] ^= 1u << 31 | 1u << 2;
}
int main() {
    uint32_t *device, host[16];
    cudaMalloc(&device, sizeof host);
    fill<<<1, 1>>>(device, getenv("FLIP"));
    cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
}
END
    host_nvcc signs/signs.cu
    GPUREC_TRACE=trace ./a.out
    FLIP=1 GPUREC_TRACE=trace ./a.out
    jq -se 'map(select(.digest)) | .[0].digest == .[1].digest and .[0].xxh3 != .[1].xxh3' trace
    run -0 "$GPUREC" run signs --device host
    FLIP=1 run -1 "$GPUREC" run signs --device host
}

@test "the course's kernels are right with warps of 32" {
    kernels_pass
}

@test "the course's kernels are right with warps of 64" {
    kernels_pass -DGPUREC_WARP_SIZE=64
}

@test "with 32 lanes, the warp API prints what a GPU printed, through CUDA and through HIP" {
    for back_end in -U__HIP__ -D__HIP__; do
        build_warp_test conformance.cu $back_end
        ./a.out >printed 2>&1
        diff printed "$REPO/tests/warp/conformance.expected"
    done
}

@test "with 64 lanes, the warp API agrees with its model, through CUDA and through HIP" {
    for back_end in -U__HIP__ -D__HIP__; do
        build_warp_test conformance.cu $back_end -DGPUREC_WARP_SIZE=64
        run -0 --separate-stderr ./a.out
        [[ ${lines[0]} == "Warps of 64 lanes, masks of 64 bits" && $stderr == "" ]]
    done
}

@test "lanes of one mask in two branches meet through CUDA, and are refused through HIP" {
    build_warp_test two_branches.cu
    run -0 ./a.out
    build_warp_test two_branches.cu -D__HIP__
    run -1 ./a.out
    [[ $output == *"every lane of the mask must be at this call"* ]]
}

@test "the active mask follows branches and loops" {
    host_nvcc "$HOST/active_mask.cu"
    [[ $(./a.out) == "11111111 ee 24924924 3fffffff" ]]
    host_nvcc -DGPUREC_WARP_SIZE=64 "$HOST/active_mask.cu"
    [[ $(./a.out) == "1111111111111111 ee 4924924924924924 3fffffff" ]]
}

@test "every form of kernel and launch works, from C++11 on" {
    for standard in c++11 c++20; do
        host_nvcc -std $standard "$HOST/syntax.cu"
        [[ $(./a.out 2>&1) == ok ]]
    done
}

@test "a kernel's output appears when the host waits for it" {
    printf '%s\n' '__global__ void k() { printf("device %d\n", blockIdx.x); }' \
        'int main() { k<<<2, 1>>>(); puts("a"); cudaDeviceSynchronize(); puts("b"); }' >main.cu
    host_nvcc main.cu
    [[ $(./a.out | xargs) == "a device 0 device 1 b" ]]
}

@test "a 2D copy is one result whatever its pitch, and only copies to the host count" {
    build_main 'char *d, h[64] = "abcdefgh"; size_t pitch; cudaMallocPitch(&d, &pitch, 4, 2);
        cudaMemcpy2D(d, pitch, h, 4, 4, 2, cudaMemcpyDefault);
        cudaMemcpy2D(h, 4, d, pitch, 4, 2, cudaMemcpyDefault);
        cudaMemcpy2D(h, 32, d, pitch, 4, 2, cudaMemcpyDeviceToHost);'
    GPUREC_TRACE=trace ./a.out
    jq -se 'map(select(.event == "result") | del(.buffer)) |
        length == 2 and .[0] == .[1] and .[0].bytes == 8' trace
}

@test "what a GPU lets pass is reported once, and the program goes on" {
    fault 0 early_exit
    [[ $stderr == "gpurec host: error: not every thread arrives: in kernel early_exit, block \
(1,0,0), thread (0,0,0) waits in __syncthreads at $place, but thread (5,0,0) has exited" ]]
    fault 0 two_barriers
    [[ $stderr == *"$place, but thread (16,0,0) waits in __syncthreads at "* ]]
    fault 0 exited_lane
    [[ $stderr == *"__shfl_down_sync at $place"*"thread (16,0,0) has exited" ]]
}

@test "what a GPU hangs on ends the program" {
    fault 1 deadlock
    [[ $stderr == "gpurec host: error: deadlock: "*"$place"*"(16,0,0) waits in __syncthreads"* ]]
    fault 1 unequal_masks
    [[ $stderr == *"deadlock: "*"$place with the mask 0x3, but"*"0xffffffff" ]]
    fault 1 outside_mask
    [[ $stderr == *"$place has the mask 0xffff, which leaves out the calling lane 16"* ]]
}

@test "an invalid launch is traced, and reported unless the program asks" {
    fault 0 seen_launch
    [[ ${lines[0]} == cudaErrorInvalidValue && $stderr == "" ]]
    jq -se 'map(select(.event == "error") | [.call, .code]) == [["cudaLaunchKernel", 1]]' trace
    fault 0 unseen_launch
    [[ $stderr == "gpurec host: error: invalid launch of kernel harmless at $place"* ]]
}

@test "a failed assert ends the kernel, and a reset recovers" {
    fault 0 failed_assert
    [[ $output == cudaErrorAssert && $stderr == *"failed at $place"*"thread (7,0,0)"* ]]
}

@test "--sanitize names the line of an overrun, and no absolute path" {
    for memory in global static dynamic; do
        fault 1 ${memory}_overrun --sanitize
        [[ $stderr == *"$place"* && $stderr != *"$REPO"* && $stderr != *"$BATS_FILE_TMPDIR"* ]]
    done
    fault 0 none --sanitize
    [[ $stderr == "" ]]
}

@test "a hardware figure is never invented" {
    build_main 'cudaDeviceProp p = {}, q; cudaGetDeviceProperties(&q, 0); p = q;
        printf("%s %d %d\n", p.name, p.warpSize, p.maxThreadsPerBlock);
        printf("%d\n", p.multiProcessorCount);'
    run -77 --separate-stderr ./a.out
    [[ $output == "host (no GPU) 32 1024" ]]
    [[ $stderr == "gpurec host: unsupported: a hardware figure (multiProcessorCount)" ]]
    build_main 'int n; cudaDeviceGetAttribute(&n, cudaDevAttrL2CacheSize, 0);'
    is_unsupported "a hardware figure (l2CacheSize)" ./a.out
}

@test "what the back end lacks is unsupported" {
    is_unsupported "cuBLAS (cublas_v2.h)" build_main '' -include cublas_v2.h -lcublas
    mkdir -p toolkit/crt
    touch toolkit/crt/host_config.h toolkit/curand.h
    is_unsupported "a CUDA library (curand.h)" build_main '' -Itoolkit -include curand.h
    is_unsupported "tensor cores (mma.h)" build_main '' -include mma.h
    is_unsupported "inline PTX" build_main 'asm("exit;");'
    is_unsupported "graphs (cudaGraph_t)" build_main 'cudaGraph_t graph;'
    is_unsupported "the nvcc option -ptx" build_main '' -ptx
    printf '__global__ void a() {}\n__global__ void b() { a<<<1, 1>>>(); }
        int main() { b<<<1, 1>>>(); }\n' >nested.cu
    host_nvcc -rdc=true nested.cu -lcudadevrt
    is_unsupported "cudaLaunchKernel inside a kernel (dynamic parallelism)" ./a.out
}

@test "the days that need a real GPU say so" {
    for source in "$REPO"/lessons/day{02,18,20}-*/*.cu; do
        run -77 host_nvcc "$source"
    done
}

@test "a mistake in the source is a compile error on its own line" {
    run -1 build_main $'k<<<1,\n1>>>(\n);\ncudaMaloc();'
    [[ $output == *"main.cu:5:"*cudaMaloc* ]]
    run -1 host_nvcc absent.cu
    run -2 host_nvcc main.cu -o
    CXX=no-such-compiler run -3 host_nvcc main.cu
}

@test "CUDA, C++ and C sources build together or apart, with nvcc's flags" {
    mkdir "my headers"
    echo '#define BASE 40' >"my headers/base.h"
    printf '\xef\xbb\xbf#include "base.h"\r\n__global__ void k(int *p) { *p = BASE + STEP; }\r
        void fill(int *p) { k<<<1, \\\r\n1>>>(p); }\r\n' >"a kernel.cu"
    echo 'int one(void) { int class = 1; return class; }' >one.c
    printf '%s\n' '#include <cuda_runtime.h>' 'extern "C" int one(); void fill(int *);' \
        'int main() { int *p; cudaMallocManaged(&p, 4); fill(p); return *p + one(); }' >main.cpp
    local flags=(-I "my headers" -Xcompiler "-DSTEP=1,-Wall" -O3 -lineinfo -Xptxas -v -arch sm_90
        "-gencode=arch=compute_90,code=sm_90" --use_fast_math -lcudart -lm)
    host_nvcc "${flags[@]}" "a kernel.cu" one.c main.cpp -o together
    run -42 ./together
    host_nvcc "${flags[@]}" -c "a kernel.cu" one.c
    host_nvcc "a kernel.o" one.o main.cpp -o apart
    run -42 ./apart
}

@test "builds that start together share an empty cache" {
    echo 'int main() { return cudaDeviceSynchronize(); }' >main.cu
    "$GPUREC" host-nvcc main.cu -o first &
    "$GPUREC" host-nvcc main.cu -o second
    wait $!
    ./first
    ./second
}
