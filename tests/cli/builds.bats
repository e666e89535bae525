#!/usr/bin/env bats
# Builds, their cache, and runs on the fake driver and the host back end.
# shellcheck disable=SC2154
load helpers
load fake_driver

setup() { setup_course; }

# program NAME BODY [HEADER_COMMENT]: a lesson whose main has this body.
program() {
    mkdir -p "$1"
    printf '%s\n#include <stdio.h>\n#include <stdlib.h>\nint main() { %s }\n' "${3:-}" "$2" >"$1/$1.cu"
}

on_gpu() {
    run "-$1" --separate-stderr "$GPUREC" run --json "${@:2}"
}

builds() { wc -l <"$FAKE_NVCC_LOG"; }

@test "a build is cached until a source, a header, a flag or the compiler changes" {
    use_fake_driver
    use_fake_nvcc
    echo '#define OUTSIDE 1' >"$TMPDIR/outside.h"
    program a 'printf("%d %d\n", INSIDE, OUTSIDE);' "#include \"../in.h\"
#include \"$TMPDIR/outside.h\""
    echo '#define INSIDE 1' >in.h
    on_gpu 0
    on_gpu 0
    [ "$(builds)" = 1 ]
    echo '#define OUTSIDE 22' >"$TMPDIR/outside.h"
    on_gpu 1
    echo '#define INSIDE 2' >in.h
    on_gpu 1
    holds '.lessons[0].drift[0].summary == "line 1: 1 1 -> 2 22"'
    NVCC_APPEND_FLAGS=-O1 on_gpu 1
    FAKE_NVCC_VERSION=13.0.2 on_gpu 1
    holds '[.lessons[0].causes[].what] == ["source", "toolkit"]'
    [ "$(builds)" = 5 ]
}

@test "a failed build never runs the old binary" {
    use_fake_driver
    use_fake_nvcc
    program a 'puts("fine");'
    on_gpu 0
    program a 'puts("fine") oops;'
    on_gpu 4
    holds '.lessons[0] | .status == "build-failed" and .runs == 0'
    [[ $stderr == *"1 lesson did not build"* ]]
}

@test "a target that the toolkit can't take gives way to the card's, and the transcript says so" {
    use_fake_driver
    use_fake_nvcc
    program a 'puts("fine");' '// Build: nvcc -arch=sm_52 -o a a.cu'
    on_gpu 0
    grep -qF '$ nvcc -arch=sm_90 -o a a.cu' a/evidence/*
    grep -q "^Retargeted .*can't build for sm_52" a/evidence/*
}

@test "a stamp that shifts a printed line number is no drift" {
    use_fake_driver
    use_fake_nvcc
    program a 'printf("line %d\n", __LINE__);' '// Build: nvcc -o a a.cu'
    on_gpu 0
    "$GPUREC" docs
    grep -q Verified a/a.cu
    on_gpu 0
    holds '.lessons[0].verdict == "same"'
}

@test "a crash keeps what it printed" {
    use_fake_driver
    use_fake_nvcc
    program a 'puts("so far"); abort();'
    on_gpu 4
    holds '.lessons[0].status == "crashed"'
    grep -q '^    so far$' a/evidence/*
}

@test "--device all is one run for each card, which is all that a lesson sees" {
    use_fake_driver 'Fake H100:9.0,Fake T4:7.5'
    # shellcheck disable=SC2016
    script_lesson a 'echo "$CUDA_VISIBLE_DEVICES"'
    script_lesson b 'true' '"min_compute": "8.0"'
    on_gpu 0 --device all
    matches_schema run
    holds '[.[].device.model] == ["Fake H100", "Fake T4"]'
    holds '[.[].lessons[1].status] == ["passed", "skipped"]'
    grep -q "^    $(jq -r '.[1].device.uuid' <<<"$output")$" a/evidence/*
}

@test "with no GPU a run exits 3, and a broken driver never falls back to the host" {
    script_lesson a 'echo a'
    use_fake_driver ''
    on_gpu 3
    use_fake_driver
    fake FAKE_FAULT=mismatch
    on_gpu 3 --device auto
    [ ! -e a/evidence ]
}

@test "a toolkit too new for the driver is the machine's fault" {
    use_fake_driver
    use_fake_nvcc
    fake FAKE_CUDA=12040
    program a 'puts("fine");'
    on_gpu 3
    [[ $stderr == *"supports CUDA 12.4"* ]]
}

@test "--build-only records registers and warnings, and puts their change down to the flags" {
    need_nvcc
    mkdir a
    echo '__global__ void k(int *p) { for (int i = 0; i < p[0]; i++) p[i + 1] += i;
#ifdef LOUD
    int unused;
#endif
    } int main() { k<<<1, 1>>>(0); }' >a/a.cu
    on_gpu 0 --build-only --arch sm_80
    holds '.lessons[0].status == "built"'
    [[ $stderr == *"Nothing ran"* ]]
    echo '{"build_flags": ["-DLOUD", "-G"]}' >gpurec.json
    on_gpu 1 --build-only --arch sm_80
    holds '[.lessons[0].drift[] | select(.kind == "build").summary] | any(test("registers")) and any(test("new: warning"))'
    holds '.lessons[0].causes[0].what == "flags"'
}

# use_varying_nvcc: a lesson, and an nvcc that reports the registers that `rebuild_with` names.
use_varying_nvcc() {
    need_nvcc
    local nvcc
    nvcc=$(command -v "${GPUREC_NVCC:-nvcc}")
    wrap_nvcc
    cat >"$GPUREC_NVCC" <<END
#!/bin/bash
set -o pipefail
{ "$nvcc" "\$@" 2>&1 >&3 | sed "s/Used [0-9]* reg/Used \$(<"$BATS_TEST_TMPDIR/registers") reg/" >&2; } 3>&1
END
    mkdir a
    echo '__global__ void k(int *p) { *p = 1; } int main() { k<<<1, 1>>>(0); }' >a/a.cu
}

# rebuild_with REGISTERS CODE: a night with an empty cache, which exits with CODE.
rebuild_with() {
    echo "$1" >"$BATS_TEST_TMPDIR/registers"
    rm -rf "$XDG_CACHE_HOME"
    on_gpu "$2" --build-only --arch sm_80
}

@test "a few other registers from the same sources are a note, and many are drift" {
    use_varying_nvcc
    rebuild_with 19 0
    rebuild_with 22 0
    holds '.lessons[0].notes[0].summary | startswith("k: 19 -> 22 registers, which is within")'
    rebuild_with 27 1
    holds '.lessons[0].drift[0].summary == "k: 19 -> 27 registers"'
}

@test "an edit that changed nothing is not blamed for the registers of a later build" {
    use_varying_nvcc
    rebuild_with 19 0
    echo 'int unused;' >>a/a.cu
    rebuild_with 19 0
    rebuild_with 22 0
    rebuild_with 22 0
    echo 'int also_unused;' >>a/a.cu
    rebuild_with 22 1
    rebuild_with 22 1
}

@test "on the host a kernel runs, its results are watched, and --sanitize names a bad line" {
    mkdir a b
    echo '__global__ void k(int *p) {
        p[threadIdx.x] = 7; }
    int main() { int *p, v[4]; cudaMalloc(&p, 16); k<<<1, 4>>>(p);
        cudaMemcpy(v, p, 16, cudaMemcpyDeviceToHost); }' >a/a.cu
    printf '#include <cublas_v2.h>\nint main() { cublasHandle_t h; cublasCreate(&h); }\n' >b/b.cu
    night 0
    holds '[.lessons[].status] == ["passed", "skipped"]'
    sed -i 's/= 7/= 8/' a/a.cu
    night 1 --only a
    holds '[.lessons[0].drift[].kind] == ["result"]'
    sed -i 's/1, 4>/1, 5>/' a/a.cu
    night 4 --only a --sanitize
    holds '.lessons[0].sanitizer[0].report | test("a.cu:2")'
    holds '.lessons[0].reason | startswith("address found 1 error: heap-buffer-overflow")'
    # A finding is looked for again, until it is gone or accepted.
    night 4 --only a
    "$GPUREC" accept a --reason 'on purpose'
    night 0 --only a
    holds '.lessons[0].sanitizer == []'
}
