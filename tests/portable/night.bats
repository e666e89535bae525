#!/usr/bin/env bats
# The portable binary, and all that it compiles, with GCC 8 and glibc 2.28.
# shellcheck disable=SC2016,SC2154 # bats sets stderr
load ../cli/helpers
load ../cli/fake_driver
load rhel8

setup_file() {
    enter_rhel8
}

setup() {
    setup_course
    use_fake_driver
}

# loads LIBRARY: the one of this name in gpurec's cache loads, with no symbol left undefined.
loads() {
    printf '%s\n' '#include <dlfcn.h>' '#include <stdio.h>' 'int main(int count, char **words) {' \
        'return !dlopen(words[1], RTLD_NOW) && puts(dlerror()); }' >"$TMPDIR/load.c"
    cc "$TMPDIR/load.c" -ldl -o "$TMPDIR/load"
    local library
    library=$(find "$XDG_CACHE_HOME" -name "$1")
    [[ $library ]]
    readelf --string-dump=.comment "$library" | grep -q 'GCC.* 8\.5'
    "$TMPDIR/load" "$library"
}

@test "a night on a GPU is recorded, compared, gated, reported, exported and imported" {
    script_lesson loader 'grep -o "/.*/libc[-.].*" /proc/$PPID/maps | sort -u'
    script_lesson sums 'echo sum 10'
    "$GPUREC" run --device 0
    grep -rqF "$OLD_LIBRARIES/libc-2.28.so" loader/evidence
    "$GPUREC" gate
    script_lesson sums 'echo sum 11'
    run -1 "$GPUREC" run --device 0
    run -1 "$GPUREC" diff
    [[ $output == *'sum 10 -> 11'* ]]
    run -1 "$GPUREC" gate
    "$GPUREC" report --out "$TMPDIR/site"
    grep -q 'sum 10 -.* 11' "$TMPDIR/site/summary.md"
    "$GPUREC" export --out "$TMPDIR/all.jsonl"
    "$GPUREC" import "$TMPDIR/all.jsonl" --no-transcripts --db "$TMPDIR/other.db"
    run -1 "$GPUREC" diff --db "$TMPDIR/other.db"
    [[ $output == *'sum 10 -> 11'* ]]
}

@test "a kernel with a seed from the clock is pinned on the host, so that its drift is seen" {
    mkdir noise
    cat >noise/main.cu <<'CUDA'
#include <cstdio>
#include <ctime>
#include <gnu/libc-version.h>
#include <random>
__global__ void scale(unsigned *value) { value[threadIdx.x] *= 3; }
int main() {
    unsigned *on_card, value = std::random_device()() ^ time(nullptr);
    cudaMalloc(&on_card, sizeof value);
    cudaMemcpy(on_card, &value, sizeof value, cudaMemcpyHostToDevice);
    scale<<<1, 1>>>(on_card);
    cudaMemcpy(&value, on_card, sizeof value, cudaMemcpyDeviceToHost);
    printf("GCC %d, glibc %s\n", __GNUC__, gnu_get_libc_version());
}
CUDA
    night 0
    grep -rq 'GCC 8, glibc 2.28' noise/evidence
    loads pin.so
    night 0
    holds '.lessons[0] | .verdict == "same" and .notes == []'
    sed -i 's/\*= 3/*= 5/' noise/main.cu
    night 1
    holds '.lessons[0].drift[0].values.changed == 1'
}

@test "the host back end runs warps, barriers and atomics as a GPU did" {
    "$GPUREC" host-nvcc "$REPO/tests/host/conformance.cu"
    ./a.out 2>&1 | diff - "$REPO/tests/host/conformance.expected"
}

@test "the tracer compiles and loads" {
    need_nvcc
    script_lesson a 'echo sum 10'
    run -0 --separate-stderr "$GPUREC" run --device 0
    [[ $stderr != *'has no CUPTI'* ]] || skip_excused "no CUPTI"
    loads tracer.so
}

@test "the sentinel, and the library that digests Python's arrays, compile and load" {
    use_fake_nvcc
    mkdir day
    printf '%s\n' 'try:' '    import torch' 'except ImportError:' '    pass' >day/go.py
    echo '{"run": ["python3", "go.py"]}' >day/lesson.json
    "$GPUREC" run --device 0
    loads sentinel.so
    loads digests.so
}

@test "the build's check refuses a newer glibc, and a library that is not glibc's" {
    local check=$REPO/scripts/check-glibc
    "$check" 2.28 "$GPUREC"
    run -1 "$check" 2.9 "$GPUREC"
    [[ $output == *'needs glibc 2.28, which is newer than 2.9'* ]]
    c++ -x c++ - <<<'int main() { delete new int; }'
    run -1 "$check" 2.28 a.out
    [[ $output == *'needs libstdc++.so.6'* ]]
}
