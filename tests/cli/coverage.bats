#!/usr/bin/env bats
# What plan accounts for, files of kernels that are only compiled, and named runs.
# shellcheck disable=SC2154
load helpers
load plan_helpers
load fake_driver

# The fake nvcc is g++.
KERNEL=$'#define __global__\n__global__ void twice(float *y) { *y *= 2; }'

setup() { setup_course; }

@test "plan lists every file that no lesson uses, and ends with the share of folders" {
    put a/a.cu '#include "../shared/used.h"' "$MAIN"
    put a/notes.sh 'echo never run'
    put shared/used.h
    put shared/unused.h
    put amd/add.hip "$KERNEL"
    put bound/add.cu '#include <torch/extension.h>' "$KERNEL"
    put spare/twice.cu "$KERNEL"
    put pictures/a.png
    plan 0
    matches_schema plan
    holds '[.left_out[].path] == ["a/notes.sh", "amd/add.hip", "bound/add.cu", "shared/unused.h"]'
    holds '.coverage == {folders: 5, covered: 3, only_compiled: 1}'
    run -0 "$GPUREC" plan
    [ "${lines[-1]}" = "Lessons cover 3 of 5 folders with code (60%); in 1 of them, code is only compiled." ]
}

@test "kernels that a lesson outside of --only or of PATH uses are no lesson" {
    echo '{}' >gpurec.json
    put a/a.cu '#include "../common/twice.cu"' "$MAIN"
    put common/twice.cu "$KERNEL"
    put common/outer.cu '#include "inner.cu"' "$KERNEL"
    put common/inner.cu '#define __device__' '__device__ int one() { return 1; }'
    plan 0 --only 'common*'
    holds '[.lessons[].name] == ["common"] and .left_out == []'
    holds '.lessons[0].recipe | .run == [] and .files == ["common/inner.cu", "common/outer.cu"]'
    use_fake_driver
    use_fake_nvcc
    for choice in common --only=common; do
        run -0 --separate-stderr "$GPUREC" run --json "$choice"
        holds '[.lessons[] | [.name, .status]] == [["common", "built"]]'
    done
}

@test "a test or a file of kernels leaves the name of the folder's program alone" {
    put day/scan.cu "$MAIN"
    put day/scan_test.cu '#include <gtest/gtest.h>' 'TEST(Scan, Runs) {}'
    put day/twice.cu "$KERNEL"
    put day/lesson.json '{"run": ["./scan", "8"], "models": {"host": {"run": ["./scan", "2"]}}}'
    plan 0
    holds '[.lessons[] | [.name, .evidence, .recipe.run]] == [
        ["day", "day/evidence", ["./scan", "8"]],
        ["day/scan_test", "day/evidence/scan_test", ["./scan_test"]],
        ["day/twice", "day/evidence/twice", []]]'
}

@test "kernels with no main open the gate when built, and shut it when they break" {
    use_fake_driver
    use_fake_nvcc
    put k/k.cu "$KERNEL"
    put amd/add.hip "$KERNEL"
    run -0 "$GPUREC" run
    run -0 --separate-stderr "$GPUREC" run --json
    matches_schema run
    holds '.lessons[0] | .status == "built" and .verdict == "same" and .doubts == []'
    run -0 "$GPUREC" gate
    [[ $output == *"Lessons cover 1 of 2 folders with code (50%); in 1 of them, code is only"* ]]
    run -0 --separate-stderr "$GPUREC" gate --json
    matches_schema gate
    "$GPUREC" export --out "$TMPDIR/b.jsonl"
    lines_match_schema "$TMPDIR/b.jsonl"
    "$GPUREC" import --db "$TMPDIR/other.db" "$TMPDIR/b.jsonl"
    echo '#error removed' >>k/k.cu
    run -4 --separate-stderr "$GPUREC" run --json
    holds '.lessons[0] | .status == "build-failed" and .verdict == "drift"'
    run -1 "$GPUREC" gate
    run -1 --separate-stderr "$GPUREC" why k --json
    holds '.blames == ["source"]'
    "$GPUREC" report --out "$TMPDIR/report"
}

@test "a change in the registers of kernels with no main is build drift" {
    need_nvcc
    put k/k.cu '__global__ void twice(float *y) { *y *= 2; }'
    run -0 "$GPUREC" run --build-only --arch sm_90
    put k/k.cu '__global__ void twice(float *y) { y[0] = powf(y[1], y[2]) + tanf(y[3]) / y[4]; }'
    run -1 --separate-stderr "$GPUREC" run --build-only --arch sm_90 --json
    holds '.lessons[0].drift[0] | .kind == "build" and (.summary | contains("registers"))'
}

@test "each named run is a lesson with its own output and baseline" {
    # shellcheck disable=SC2016
    put a/play.sh 'read -r word; echo "$1 $A $B $word"'
    put a/lesson.json '{"env": {"A": "1", "B": "2"}, "runs": {"short": ["sh", "play.sh", "s"],
        "long": {"run": ["sh", "play.sh", "l"], "env": {"B": "3"}, "stdin": "typed\n"}}}'
    night 0
    holds '[.lessons[].name] | sort == ["a/long", "a/short"]'
    grep -q 'l 1 3 typed' a/evidence/long/*
    grep -q 's 1 2' a/evidence/short/*
    sed -i 's/typed/other/' a/lesson.json
    night 1
    holds '[.lessons[] | select(.verdict == "drift").name] == ["a/long"]'
    night 0 --only a/short
}

@test "named runs go to the program that they start, and a plain run keeps its name" {
    put one/a.cu "$MAIN"
    put one/lesson.json '{"run": ["./a"], "runs": {"big": ["./a", "9"], "loud": {"env": {"V": "1"}}},
        "models": {"host": {"run": ["./a", "1"]}}}'
    put two/a.cu "$MAIN"
    put two/b.cu "$MAIN"
    put two/lesson.json '{"runs": {"x": ["./a", "1"], "y": ["./a", "2"]}}'
    plan 0
    holds '[.lessons[] | [.name, .source != null, (.recipe.run | join(" "))]] == [
        ["one", true, "./a"], ["one/big", false, "./a 9"], ["one/loud", false, "./a"],
        ["two/a/x", true, "./a 1"], ["two/a/y", false, "./a 2"], ["two/b", true, "./b"]]'
    night 0 --only one/big
    grep -qF './a 9' one/evidence/big/*
}

@test "a run with a bad name, a bad key or a folder's name is refused" {
    put a/a.cu "$MAIN"
    put a/lesson.json '{"runs": {"../up": ["./a"]}}'
    run -2 "$GPUREC" plan
    [[ $output == *'lesson.json:1:'*'name the run "../up"'* ]]
    put a/lesson.json '{"runs": {"x": {"build": ["make"]}}}'
    run -2 "$GPUREC" plan
    [[ $output == *'unknown key "build"'* ]]
    put a/x/b.cu "$MAIN"
    put a/lesson.json '{"runs": {"x": ["./a"]}}'
    run -2 "$GPUREC" plan
    [[ $output == *"two lessons have the name a/x"* ]]
}
