#!/usr/bin/env bats
# tests/run must never call a broken test passed.
load helpers

setup() {
    setup_course
}

# program NAME SCRIPT
program() {
    printf '#!/bin/sh\n%s\n' "$2" >"$1"
    chmod +x "$1"
}

@test "passes and skips are added up" {
    program one 'echo 1..2; echo ok 1; echo "ok 2 b # SKIP no nvcc"'
    program two 'echo 1..1; echo ok 1 c'
    run -0 "$REPO/tests/run" ./one ./two
    [ "${lines[-1]}" = "2 passed, 0 failed, 1 skipped" ]
    [[ $output == *"skipped: b: no nvcc"* ]]
}

@test "a failure, a crash, an early end, silence, a hang and a missing program each fail" {
    program fails 'echo 1..1; echo not ok 1'
    program crashes 'echo 1..1; echo ok 1; kill -SEGV $$'
    program stops 'echo 1..2; echo ok 1'
    program silent true
    program hangs 'exec sleep 60'
    TEST_SECONDS=2 run -1 "$REPO/tests/run" ./fails ./crashes ./stops ./silent ./hangs ./absent
    [ "${lines[-1]}" = "2 passed, 6 failed" ]
}

@test "a run in which nothing passed fails, even if every skip is excused" {
    program excused 'echo 1..1; echo "ok 1 a # skip no nvcc (excused)"'
    run -1 "$REPO/tests/run" ./excused
    [ "${lines[-2]}" = "FAIL: no test passed" ]
    [ "${lines[-1]}" = "0 passed, 0 failed, 1 skipped" ]
}

@test "a file of nothing but skips fails and names the reason, unless each is excused" {
    program passes 'echo 1..1; echo ok 1'
    program excused 'echo 1..1; echo "ok 1 a # skip no nvcc (excused)"'
    run -0 "$REPO/tests/run" ./passes ./excused
    [ "${lines[-1]}" = "1 passed, 0 failed, 1 skipped" ]

    program mixed 'echo 1..2; echo "ok 1 a # skip no nvcc (excused)"; echo "ok 2 b # SKIP no zsh"'
    program at_once 'echo "1..0 # SKIP no jq"'
    program empty 'echo 1..0'
    run -1 "$REPO/tests/run" ./passes ./mixed ./at_once ./empty
    [ "${lines[-1]}" = "1 passed, 3 failed, 2 skipped" ]
    [[ $output == *"every test was skipped: no zsh"* && $output != *"skipped: no nvcc"* ]]
    [[ $output == *"every test was skipped: no jq"* && $output == *"it has no tests"* ]]
}

@test "a missing package is excused only where setup can't install it" {
    mkdir bin
    for tool in apt-get sudo; do program "bin/$tool" 'exit 1'; done
    program passes 'echo 1..1; echo ok 1'
    printf '%s\n' "load '$REPO/tests/cli/helpers'" "REPO='$REPO'" \
        '@test "a" { need_program no-such-program zsh; }' >needs.bats
    # Without the folder of its own parts that bats has put first.
    PATH=$PWD/bin:${PATH#"$BATS_LIBEXEC:"}

    program bin/apt-cache 'echo "  Candidate: 5.9-4"'
    run -1 "$REPO/tests/run" ./passes needs.bats
    [[ $output == *"every test was skipped: no zsh; "?"make setup test"?" installs it"* ]]

    program bin/apt-cache 'echo "  Candidate: (none)"'
    run -0 "$REPO/tests/run" ./passes needs.bats
    [[ $output == *"skipped: a: no zsh (excused)"* ]]
}

# `faulty a` reads past a buffer, `faulty u` overflows an int, and `faulty l` only leaks.
build_faulty() {
    gcc -x c - -x none "$REPO/tests/sanitizer_reports.c" -w -fsanitize=address,undefined \
        -static-libasan -static-libubsan -o faulty <<'END'
#include <stdlib.h>
int main(int argc, char **argv) {
    if (*argv[1] == 'u') return 2147483647 + argc;
    for (int i = 0; i < 9; i++) argv[0] = malloc(1);
    return *argv[1] == 'a' ? argv[0][1] : 0;
}
END
}

@test "a sanitizer's report fails a test that ignores the exit code" {
    build_faulty
    for fault in "a:heap-buffer-overflow" "u:signed integer overflow" "l:memory leaks"; do
        program careless "./faulty ${fault%:*} 2>/dev/null; echo 1..1; echo ok 1"
        run -1 "$REPO/tests/run" ./careless
        [[ $output == *"${fault#*:}"* ]]
    done
}

@test "kill-after turns off the leak check, and no other" {
    build_faulty
    for fault in a u l; do
        program "$fault" "'$REPO/tests/kill-after' 600 ./faulty $fault; echo 1..1; echo ok 1"
    done
    run -1 "$REPO/tests/run" ./a ./u ./l
    [[ $output == *"FAIL a "* && $output == *"FAIL u "* && $output == *"ok   l "* ]]
    run -137 "$REPO/tests/kill-after" 0.01 sleep 600
}
