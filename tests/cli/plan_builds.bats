#!/usr/bin/env bats
# Builds that gpurec works out for programs that name none.
# shellcheck disable=SC2016
load helpers
load plan_helpers

setup() {
    setup_course
}

@test "a program is linked with the sources that define what it declares" {
    put a/main.cpp '#include "solver.h"' 'extern const int table[];' "$MAIN"
    put a/solver.h 'void launch(int n);' 'struct Grid { Grid(); };'
    put a/kernel.cu 'namespace { void spare() {} }' 'template <class T = int> void launch(T n) {}'
    put a/kernel_old.cu 'void launch(int n) {}'
    put a/grid.cpp 'Grid::Grid() : n(1) {}'
    put a/table.cpp 'const int table[] = {1, 2};'
    put a/unused.cu 'void spare() {}'
    builds_with 'nvcc -o main main.cpp grid.cpp kernel.cu table.cpp'
    holds '[.left_out[].path] == ["a/kernel_old.cu", "a/unused.cu"]'
    holds '.lessons[0].reasons | index("kernel.cu: it defines launch")'
}

@test "a source that is included is not compiled again" {
    put a/a.cu 'void launch();' '#include "kernel.cu"' "$MAIN"
    put a/kernel.cu 'void launch() {}'
    builds_with 'nvcc -o a a.cu'
    holds '.left_out == []'
}

@test "a header comes from a shared folder before another program's, with its source" {
    put days/a/a.cu '#include <util.h>' '#include <cuda_runtime.h>' "$MAIN"
    put days/b/b.cu '#include "util.h"' "$MAIN"
    put days/b/util.h ''
    put common/util.h 'void tick();'
    put common/util.cpp 'void tick() {}'
    put mock/cuda_runtime.h ''
    builds_with 'nvcc -I../../common -o a a.cu ../../common/util.cpp' 'nvcc -o b b.cu'
    git init -q
    plan 0 days/a
    holds '.lessons[0].recipe.files == ["_/_/a.cu", "common/util.cpp", "common/util.h"]'
}

@test "a lesson's own copy of a shared source is the only one linked" {
    put a/a.cu '#include <util.h>' "$MAIN"
    put a/util.cpp 'void tick() {}'
    put common/util.h 'void tick();' 'void tock();'
    put common/util.cpp 'void tick() {}' 'void tock() {}'
    builds_with 'nvcc -I../common -o a a.cu util.cpp'
}

@test "src and include make one lesson with the data beside them" {
    put a/src/main.cu '#include "a.h"' "$MAIN"
    put a/include/a.h ''
    put a/data/in.txt 1
    builds_with 'nvcc -Iinclude -o main src/main.cu'
    holds '.lessons[0] | .name == "a" and (.recipe.files | index("a/data/in.txt"))'
}

@test "libraries follow from includes and calls" {
    put a/a.cu '#include <cublas_v2.h>' '#include "curand.h"' '// #include <cufft.h>' "$MAIN"
    put b/b.cu '#include <cuda.h>' '#include <curand_kernel.h>' '#ifdef USE_MPI' '#include <mpi.h>' \
        '#endif' '#ifdef _WIN32' '#include <cudnn.h>' '#endif' "$MAIN"
    put c/c.cpp '#include <cuda.h>' '#include <EGL/egl.h>' 'int main() { cuInit(0); }'
    builds_with 'nvcc -o a a.cu -lcublas -lcurand' 'nvcc -o b b.cu' 'nvcc -o c c.cpp -lEGL -lcuda'
}

@test "flags follow from the code" {
    put a/a.cu '__global__ void k() { k<<<1, 1>>>(); }' "$MAIN"
    put b/b.cu '__device__ int twice(int);' "$MAIN"
    put b/twice.cu '__device__ int twice(int n) { return 2 * n; }'
    put c/c.cu 'auto f = [=] __device__(int n) { return n; };' '#pragma omp parallel' "$MAIN"
    put d/d.cpp '__global__ void k(int *n) { *n = std::min(threadIdx.x, 1u); }' "$MAIN"
    put e/e.cu '#include <span>' '__global__ void k() {}' 'int main() { k<<<1, 1>>>(); }'
    builds_with 'nvcc -rdc=true -o a a.cu' 'nvcc -rdc=true -o b b.cu twice.cu' \
        'nvcc --extended-lambda -Xcompiler=-fopenmp -o c c.cu' \
        'nvcc -x cu --expt-relaxed-constexpr -o d d.cpp' 'nvcc -std=c++20 -O3 -arch=native -o e e.cu'
}

@test "a math function of an integer is the standard library's" {
    put a/a.cu '__global__ void k(float *p, int n) { size_t m = 2; *p = sqrt(*p) / ceil((n + 1) / m); }' "$MAIN"
    put b/b.cu '__global__ void k(float x, int n) { x = sqrt(n * x) + ceil(n / 2.0) + log((float)n) + sqrtf(n); }' \
        'int main(int n, char **) { return sqrt(n); }'
    builds_with 'nvcc --expt-relaxed-constexpr -o a a.cu' 'nvcc -o b b.cu'
}

@test "a module that the driver API loads is compiled apart" {
    put a/a.cpp '#include <cuda.h>' 'int main() { cuModuleLoad(&m, "kernel64.fatbin"); }'
    put a/kernel.cu 'extern "C" __global__ void k() {}'
    builds_with 'nvcc -arch=native -fatbin -o kernel64.fatbin kernel.cu && nvcc -o a a.cpp -lcuda'
}

@test "a program says what it needs, and lesson.json can overrule that" {
    usage='int main(int argc, char **argv) { if (argc != 2) { puts("usage"); return 0; } }'
    put a/a.cu "$usage"
    put b/b.cu "$usage"
    put b/lesson.json '{"run": ["./b", "8"]}'
    put c/c.cu 'int main(int argc, char **argv) { int n; if (argc < 2) { n = 8; } return 0; }'
    put d/d.cu 'int main() { cudaGetDeviceCount(&n); if (n < 2) { puts("sorry"); exit(0); } }'
    put e/e.cu '__global__ void __cluster_dims__(2, 1, 1) k() {}' "$MAIN"
    put f/f.cu '// Run: ./f <image>' "$MAIN"
    plan 0
    holds '[.lessons[] | .skip[:15]] ==
        ["needs arguments", null, null, "needs a second ", null, "needs arguments"]'
    holds '[.lessons[].min_compute] == [null, null, null, null, "9.0", null]'
}

@test "names that nvcc would expand or split are replaced" {
    put 'a,$HOME/-b $c.cu' '#include <h.h>' "$MAIN"
    put 'x,y/h.h' ''
    builds_with 'nvcc -I../x_2cy -o _b _c ./-b _24c.cu'
    holds '.lessons[0] | .name == "a,$HOME" and .recipe.folder == "a_2c_24HOME"'
}

@test "nvcc builds what was planned" {
    need_nvcc
    put 'day 1, $x/main file.cu' '#include <twice.cuh>' \
        '__global__ void k(int *n) { *n = twice(*n); }' "$MAIN"
    put common/twice.cuh '__device__ int twice(int n);'
    put common/twice.cu '#include "twice.cuh"' '__device__ int twice(int n) { return 2 * n; }'
    run -0 --separate-stderr "$GPUREC" run --build-only --arch sm_80 --json
    holds '[.lessons[].status] == ["built"]'
}
