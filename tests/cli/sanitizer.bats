#!/usr/bin/env bats
# The routine sanitizer pass and --sanitize, with a fake compute-sanitizer.
# shellcheck disable=SC2030,SC2031

load record

setup() {
    setup_record
    use_fake_nvcc
    export PATH=$REPO/tests/fake/sanitizer:$PATH FAKE_SANITIZER_LOG=$TMPDIR/tools
    touch "$FAKE_SANITIZER_LOG"
    program a
}

program() {
    mkdir -p "$1"
    cat >"$1/main.cu" <<'C'
#include <stdio.h>
#include <stdlib.h>
int main() {
    if (getenv("GPUREC_TRACE"))
        fputs("{\"event\":\"watch\"}\n{\"event\":\"result\",\"bytes\":4,\"digest\":\"1\"}\n",
              fopen(getenv("GPUREC_TRACE"), "a"));
}
C
}

on_gpu() {
    ask "$1" run --device 0 "${@:2}"
}

tools_run() {
    [ "$(wc -l <"$FAKE_SANITIZER_LOG")" = "$1" ] || { cat "$FAKE_SANITIZER_LOG" && false; }
}

@test "each build is checked once, with no second build, and --no-sanitize puts that off" {
    on_gpu 0 --no-sanitize
    tools_run 0
    on_gpu 0
    on_gpu 0
    on_gpu 0
    holds '[.lessons[0].sanitizer[].findings] == [0, 0, 0]'
    tools_run 3
    [ "$(wc -l <"$FAKE_NVCC_LOG")" = 1 ]
    echo '// edited' >>a/main.cu
    on_gpu 0
    tools_run 6
    run -2 "$GPUREC" run --sanitize --no-sanitize
}

@test "a fault that a put-off pass finds is not blamed on that night" {
    on_gpu 0 --no-sanitize
    FAKE_REPORTS=memcheck on_gpu 4
    holds 'any(.lessons[0].notes[]; .summary | startswith("the baseline had no sanitizer pass"))'
    echo '// edited' >>a/main.cu
    FAKE_REPORTS=memcheck on_gpu 4
    holds 'all(.lessons[0].notes[]; .summary | contains("no sanitizer pass") | not)'
}

@test "a memcheck error fails the build on every night, and is counted once" {
    FAKE_REPORTS=memcheck on_gpu 4
    holds '.lessons[0].reason | startswith("memcheck found 24 errors: Invalid __global__ write of size 4 bytes at fill")'
    on_gpu 4 --no-sanitize
    on_gpu 4
    tools_run 4
    ask 0 accept a --reason "on purpose"
    on_gpu 0
    holds '.lessons[0].known'
    echo '// mended' >>a/main.cu
    on_gpu 1
}

@test "initcheck and racecheck raise doubts, which stay cleared until they name another kernel" {
    export FAKE_REPORTS="initcheck racecheck"
    on_gpu 0
    on_gpu 0
    holds '.lessons[0] | .status == "passed" and [.doubts[].kind] == ["sanitizer", "sanitizer"]'
    ask 1 gate
    ask 0 accept a --reason harmless
    echo '// edited' >>a/main.cu
    on_gpu 0
    ask 0 gate
    echo '// again' >>a/main.cu
    FAKE_KERNEL=scan on_gpu 0
    holds '.lessons[0].doubts | length == 2'
    echo '// unchecked' >>a/main.cu
    on_gpu 0 --no-sanitize
    holds '.lessons[0].doubts | length == 2'
    FAKE_REPORTS='' on_gpu 0
    ask 0 gate
}

@test "a doubt outlasts a pass in which its tool ran out of time" {
    echo '{"timeout": 0.5}' >a/lesson.json
    FAKE_REPORTS=racecheck on_gpu 0
    echo '// edited' >>a/main.cu
    FAKE_HANGS=racecheck on_gpu 0
    holds '.lessons[0].doubts[0].summary | startswith("racecheck found")'
    on_gpu 0
    ask 1 gate
    echo '// mended' >>a/main.cu
    on_gpu 0
    ask 0 gate
}

@test "--sanitize fails on any report, and a verdict that was carried over doesn't close that" {
    on_gpu 0
    export FAKE_REPORTS=racecheck
    on_gpu 4 --sanitize
    on_gpu 4
    ask 0 accept a --reason known
    on_gpu 0
    holds '.lessons[0].doubts == []'
}

@test "what lesson.json expects is neither a failure nor a doubt" {
    echo '{"expect": {"findings": ["memcheck", "initcheck"]}}' >a/lesson.json
    FAKE_REPORTS="memcheck initcheck" on_gpu 0
    holds '.lessons[0].doubts == []'
}

@test "a tool that runs out of time says so, is not tried again, and keeps what it found" {
    echo '{"timeout": 0.5}' >a/lesson.json
    FAKE_HANGS=memcheck run -0 "$GPUREC" run
    says "memcheck could not check it: it ran out of time after 2 s"
    says "initcheck could not check it: it was left out"
    on_gpu 0
    holds '[.lessons[0].sanitizer[].findings] == [null, null, null]'
    tools_run 1
    echo '// edited' >>a/main.cu
    FAKE_HANGS=memcheck FAKE_REPORTS=memcheck on_gpu 4
}

@test "diff, gate and report tell of a tool that did not finish, until one does" {
    echo '{"timeout": 0.5}' >a/lesson.json
    FAKE_HANGS=racecheck on_gpu 0
    on_gpu 0
    local gap='racecheck could not check it: it ran out of time after 2 s'
    holds ".lessons[0] | .verdict == \"same\" and .notes[0].summary == \"$gap\""
    run -0 "$GPUREC" diff --lesson a
    says "$gap"
    run -0 "$GPUREC" gate
    says "No obstacle: a on Fake H100 is not fully checked: $gap"
    ask 0 gate
    holds '[.remarks[].name] == ["a"]'
    "$GPUREC" report --out "$TMPDIR/report"
    grep -q "$gap" "$TMPDIR/report/index.html"
    on_gpu 0 --sanitize
    on_gpu 0
    ask 0 gate
    holds '.remarks == []'
}

@test "a note does not hide why a lesson failed" {
    echo '{"timeout": 0.5}' >a/lesson.json
    FAKE_HANGS=racecheck FAKE_REPORTS=memcheck on_gpu 4
    run -4 "$GPUREC" diff
    says 'failed: memcheck found'
    run "$GPUREC" report --out "$TMPDIR/report"
    grep -rq '^<p><samp>memcheck found' "$TMPDIR/report/cells"
}

@test "a lesson that does not build with -lineinfo is checked as it is" {
    printf '#!/bin/sh\ncase "$*" in *-lineinfo*) exit 1 ;; esac\nexec "%s" "$@"\n' "$GPUREC_NVCC" >"$TMPDIR/nvcc"
    chmod +x "$TMPDIR/nvcc"
    on_gpu 0 --sanitize --nvcc "$TMPDIR/nvcc"
    holds '[.lessons[0].sanitizer[].findings] == [0, 0, 0]'
    echo '// edited' >>a/main.cu
    FAKE_REPORTS=memcheck on_gpu 4 --nvcc "$TMPDIR/nvcc"
}

@test "lessons are checked side by side" {
    program b
    program c
    GPUREC_SIDE_BY_SIDE=3 FAKE_REPORTS=initcheck on_gpu 0
    holds 'all(.lessons[]; (.sanitizer | length) == 3 and (.doubts | length) == 1)'
    holds '.lessons[0].doubts[0].summary | endswith("at fill called from count in main.cu:3")'
}

@test "a tool that runs out of time beside other lessons gets another try alone" {
    program b
    GPUREC_SIDE_BY_SIDE=2 FAKE_HANGS=racecheck FAKE_HANGS_UNTIL=6 FAKE_REPORTS=initcheck on_gpu 0 --timeout 0.5
    holds 'all(.lessons[]; [.sanitizer[].findings] == [0, 0, 24])'
    [ "$(grep -c memcheck "$FAKE_SANITIZER_LOG")" = 2 ]
    [ "$(grep -c racecheck "$FAKE_SANITIZER_LOG")" = 4 ]
}

@test "a toolkit with no compute-sanitizer is named, unless the pass was turned off" {
    PATH=${PATH#*:}
    ! command -v compute-sanitizer || skip "this machine has one"
    run -0 "$GPUREC" run
    says "this toolkit has no compute-sanitizer"
    run -0 "$GPUREC" run --no-sanitize
    [[ $output != *compute-sanitizer* ]]
}
