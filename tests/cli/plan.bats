#!/usr/bin/env bats
# Finding lessons, their identity, and both settings files. plan_builds.bats covers inference.
# shellcheck disable=SC2016,SC2089,SC2090
load helpers
load plan_helpers

setup() {
    setup_course
}

@test "a script lesson has its files, and no build" {
    script_lesson a 'echo hi'
    plan 0
    matches_schema plan
    holds '.lessons[0] | .name == "a" and .evidence == "a/evidence" and (.recipe | .build == []
        and .cuda == false and .run == ["sh", "play.sh"] and .files == ["a/lesson.json", "a/play.sh"])'
    [[ ! -e .gpurec ]]
}

@test "Build and Run lines are taken in any spacing, with && and continuations" {
    put a/a.cu '/*' ' *   Build :   nvcc -c a.cu &&' ' *     nvcc -o "my a" a.o' ' *     -lcublas' \
        ' * Run: "./my a" 4 [repeats]' ' */' "$MAIN"
    plan 0
    holds '.lessons[0].recipe | .run == ["./my a", "4"] and
        .build == [["nvcc", "-c", "a.cu"], ["nvcc", "-o", "my a", "a.o", "-lcublas"]]'
}

@test "other shell syntax goes through sh, and a broken line is that lesson's problem" {
    put a/a.cu '// Build: nvcc *.cu -o a' '// Run: ./a < in.txt' "$MAIN"
    put b/b.cu '// Build: nvcc "b.cu' "$MAIN"
    plan 4
    holds '.lessons[0].recipe | .cuda and .build == [["sh", "-c", "nvcc *.cu -o a"]] and
        .run == ["sh", "-c", "./a < in.txt"]'
    holds '.lessons[1] | .recipe == null and (.problem | test("Build line of b.cu.*unclosed quote"))'
}

@test "each program of a folder is a lesson with its own evidence and sources" {
    put 'day 1/one.cu' "$MAIN"
    put 'day 1/two.cu' "$MAIN"
    put 'day 1/input.txt' 1
    plan 0
    holds '[.lessons[] | .name, .evidence] ==
        ["day 1/one", "day 1/evidence/one", "day 1/two", "day 1/evidence/two"]'
    holds '.lessons[0].recipe.files == ["day 1/input.txt", "day 1/one.cu"]'
}

@test "what is no lesson is listed with the reason" {
    put a/a.cu "$MAIN"
    put b/kernel.cu '// int main() {}' '#if 0' "$MAIN" '#endif' 'void k() {}'
    put c/plain.c "$MAIN"
    put d/amd.cpp '#include <hip/hip_runtime.h>' '__global__ void k() {}' "$MAIN"
    put third_party/x/x.cu "$MAIN"
    put build/CMakeCache.txt ''
    put build/probe.cu "$MAIN"
    plan 0
    holds '[.lessons[].name] == ["a"]'
    holds '[.left_out[] | "\(.path): \(.reason)"] == ["b/kernel.cu: no main, and no program uses it",
        "c/plain.c: a program that does not use CUDA", "d/amd.cpp: a HIP program",
        "third_party: other people\u0027s code"]'
}

@test "no lessons, a file and a missing folder are bad input" {
    run -2 "$GPUREC" plan
    [[ $output == *"no lessons found"* ]]
    put a/a.cu "$MAIN"
    run -2 "$GPUREC" plan a/a.cu
    [[ $output == *"is not a folder"* ]]
    run -2 "$GPUREC" plan nowhere
}

@test "working in the folder by hand leaves the identity alone" {
    put a/a.cu '// Build: nvcc -o a a.cu' 'auto out = fopen("result.csv", "w");' "$MAIN"
    before=$(identity)
    cp "$(command -v sh)" a/a
    cp a/a a/a.out
    for name in a.o a.cu~ .a.cu.swp README.md plot.png run.ncu-rep evidence/run-1.txt result.csv; do
        put "a/$name" x
    done
    put a/nested/b.cu "$MAIN"
    [[ $(identity) == "$before" ]]
}

@test "CRLF, CR, a BOM, a stamp and another checkout leave the identity alone" {
    put a/a.cu '// Day 1' '' "$MAIN"
    before=$(identity)
    put a/a.cu $'\xef\xbb\xbf// Day 1\r' $'//\r' $'// Verified 2026-08-30 on a Fake T4, driver\r' \
        $'// 1.0. Transcript: evidence/run-2026-08-30.txt\r' $'\r' "$MAIN"$'\r'
    [[ $(identity) == "$before" ]]
    printf '%s\r' '// Day 1' '' "$MAIN" >a/a.cu
    [[ $(identity) == "$before" ]]
    cp -r "$COURSE" "$COURSE-2"
    [[ $(identity "$COURSE-2") == "$before" ]]
}

@test "a source, a header, data, a named picture and the settings each change the identity" {
    put a/a.cu '#include "../common/h.cuh"' 'auto in = "in.png", more = "../data/more.bin";' "$MAIN"
    put data/more.bin 1
    seen=$(identity)
    for name in a/a.cu common/h.cuh a/data/table.txt a/in.png data/more.bin; do
        mkdir -p "${name%/*}"
        echo '// more' >>"$name"
        seen+=$'\n'$(identity)
    done
    put a/lesson.json '{"timeout": 5}'
    seen+=$'\n'$(identity)
    [[ $(sort -u <<<"$seen" | wc -l) == 7 ]]
}

@test "files that a lesson reaches by a pattern or a folder come along, as do its prebuilt tools" {
    put a/a.cu 'auto frame = "frame%d.png", folder = "photos/";' "$MAIN"
    for name in frame1.png photos/cat.jpg assets/plot.svg; do put "a/$name" x; done
    script_lesson b 'cc -o made made.c; ./made; ./tool; cat "$1"'
    put b/1.out x
    cp "$(command -v sh)" b/tool
    cp b/tool b/made
    plan 0
    holds '[.lessons[].recipe.files[]] == ["a/a.cu", "a/frame1.png", "a/photos/cat.jpg",
        "b/1.out", "b/lesson.json", "b/play.sh", "b/tool"]'
}

@test "the sources of one Build line are one lesson" {
    put a/kernel.cu '// Build: nvcc -o a kernel.cu main.cu' '// Run: ./a'
    put a/main.cu "$MAIN"
    plan 0
    holds '[.lessons[] | .name, .source] == ["a", "a/kernel.cu"]'
}

@test "a header above PATH comes along, whatever the folders are called" {
    put common/h.cuh ''
    put first/a/a.cu '#include "../../common/h.cuh"' "$MAIN"
    cp -r first second
    plan 0 first
    holds '.lessons[0].recipe | .folder == "_/a" and .files == ["_/a/a.cu", "common/h.cuh"]'
    [[ $(identity first) == "$(identity second)" ]]
}

@test "links can neither loop nor list a lesson twice" {
    put a/a.cu "$MAIN"
    put ../elsewhere/b.cu "$MAIN"
    ln -s .. a/up
    ln -s a again
    ln -s ../elsewhere b
    ln -s ../course ../elsewhere/back
    ln -s nowhere a/broken
    mkfifo a/pipe
    plan 0
    holds '[.lessons[].name] == ["a", "b"]'
}

@test "a lesson over the size limit is refused, unless nothing names the large file" {
    put a/a.cu 'auto in = "big.bin";' "$MAIN"
    put b/b.cu "$MAIN"
    truncate -s 5G a/big.bin b/big.bin
    plan 4
    holds '.lessons[0].problem | test("over 64 MiB.*big.bin")'
    holds '.lessons[1].recipe.files == ["b/b.cu"]'
}

@test "gpurec.json counts from above for its own lessons only" {
    put gpurec.json '{"lessons": "days", "build_flags": ["-Iinclude", "-DFAST"]}'
    put include/h.cuh ''
    put days/a/a.cu '// Build: nvcc a.cu' '#include <h.cuh>' "$MAIN"
    put days/b/b.cu "$MAIN"
    put other/c/c.cu "$MAIN"
    plan 0 days/a
    holds '[.lessons[].name] == ["a"] and (.lessons[0].recipe | .run == ["./a.out"] and
        .build == [["nvcc", "a.cu", "-I../../include", "-DFAST"]] and
        .files == ["days/a/a.cu", "include/h.cuh"])'
    plan 0 other
    holds '[.lessons[].name] == ["c"]'
    plan 0 . --only 'b*'
    holds '[.lessons[].name] == ["b"]'
}

@test "each --only adds its lessons" {
    for day in a b c; do script_lesson $day 'echo fine'; done
    plan 0 --only a --only c
    holds '[.lessons[].name] == ["a", "c"]'
    night 0 --only a --only c
    holds '[.lessons[].name] == ["a", "c"]'
}

@test "with no PATH, a recorded course is found from inside a lesson" {
    put a/main.cu "$MAIN"
    mkdir .gpurec
    cd a
    plan 0
    holds '[.lessons[].name] == ["a"]'
    plan 0 .
    holds '[.lessons[].name] == ["main"]'
}

@test "a bad settings file is refused by name and position" {
    refused() {
        put "$1" "$2"
        run -2 "$GPUREC" plan
        [[ $output == *"$1:$3"* ]] || { echo "$output" && false; }
        rm "$1"
    }
    refused a/lesson.json $'{"run": ["a"],\n "timeuot": 1}' '2:2: unknown key "timeuot"'
    refused a/lesson.json '{"run": "sh play.sh"}' '1:2: "run" must be a list'
    refused a/lesson.json '{"run": ["a"], "run": ["b"]}' '1:20: not valid JSON: duplicate'
    refused a/lesson.json '{"ignore": ["("]}' '1:2: in "ignore", "(" is not a regular'
    refused a/lesson.json '{"models": {"*": {"build": ["a"]}}}' '1:19: unknown key "build"'
    refused gpurec.json '{"release": {"model": []}}' '1:14: unknown key "model"'
    refused gpurec.json '{"fleet": {"jobs": [{"model": "*"}]}}' '1:22: this object needs the key "gres"'
    refused gpurec.json '{"lessons": ".."}' ' "lessons" must name a folder in the course'
}

@test "the schemas take the settings that the recorder takes" {
    output='{"build": [["make"]], "run": ["./a", ""], "timeout": 0.5, "tolerance": 0, "ignore": ["a"],
        "expect": {"failure": true, "errors": [700], "text": ["b"], "findings": ["memcheck"]},
        "min_compute": "8.0", "skip": "why", "models": {"host": {"skip": false}}}'
    matches_schema lesson
    put a/lesson.json $'\xef\xbb\xbf'"$output"$'\r'
    output='{"lessons": ".", "database": "x.db", "build_flags": ["-G"],
        "release": {"models": ["*"], "max_age_days": 7}, "fleet": {"wait_minutes": 1,
        "time_minutes": 1, "jobs": [{"model": "*", "gres": "gpu:1", "sbatch": ["-p", "a"]}]}}'
    matches_schema gpurec
    put gpurec.json "$output"
    plan 0
    holds '.lessons[0] | .skip == "why" and .min_compute == "8.0"'
}
