#!/usr/bin/env bats
# Stories of several nights and commands, in which a later step must not undo an earlier one.
# shellcheck disable=SC2016
load record

setup() {
    setup_record
}

SWALLOWED='[ -z "$GPUREC_TRACE" ] || echo "{\"event\": \"error\", \"call\": \"cudaMemcpy\", \"code\": 700}" >>"$GPUREC_TRACE"'

@test "a retired lesson that comes back and leaves again is retired again" {
    acts a 'echo 1'
    acts b 'echo 1'
    record 0
    rm -r b
    record 0
    "$GPUREC" accept b --reason removed
    acts b 'echo 1'
    record 0
    rm -r b
    run -1 "$GPUREC" gate
    paste_commands
    ask 0 gate
    ask 0 run
    holds '[.lessons[].name] == ["a"]'
}

@test "an untraced night doesn't close a failure that only the tracer saw" {
    acts a "$SWALLOWED"
    record 0
    for _ in 1 2 3 4 5 6 7; do ask 0 run --no-trace; done
    ask 1 gate
    holds '[.obstacles[].summary | test("cudaErrorIllegalAddress")] == [true]'
    ask 4 diff
    acts a true
    record 0
    ask 0 run --no-trace
    ask 0 gate
}

@test "an untraced night closes a failure that a plain run showed" {
    acts a 'exit 1'
    record 0
    acts a true
    record 0 --no-trace
    ask 0 gate
}

@test "one card's pass doesn't hide that night's failure on another card of the model" {
    use_fake_driver "Fake H100:9.0,Fake H100:9.0"
    acts a 'echo 1'
    record all
    local bad='case $CUDA_VISIBLE_DEVICES in GPU-face0000*) exit 1 ;; esac; echo 1'
    acts a "$bad"
    record all
    ask 1 gate
    holds '[.obstacles[].kind] == ["failing"]'
    "$GPUREC" report --out "$TMPDIR/out"
    grep -q '<failure' "$TMPDIR/out/junit.xml"
    acts a 'echo 1'
    record 0
    record 1
    ask 0 gate
    acts a "$bad"
    record 0 --night 2030-01-01
    record 1 --night 2030-01-02
    ask 0 gate
}

@test "a night on which only the traced run hangs still learns what varies" {
    acts a 'echo "drew $(od -An -N4 -tu4 /dev/urandom)"; [ -z "$GPUREC_TRACE" ] || sleep 60' '"timeout": 1'
    ask 0 run
    holds '.lessons[0] | .status == "passed" and .runs == 5'
    ask 0 run
    holds '.lessons[0].verdict == "same"'
}

@test "a lesson that starts to waive itself is run again before the alarm" {
    acts a 'echo 1'
    record 0
    acts a 'echo "Waiving test"; exit 2'
    ask 1 run
    holds '.lessons[0] | .status == "skipped" and .runs == 8'
    "$GPUREC" accept a --reason 'needs another card'
    ask 0 run
    holds '.lessons[0].runs == 2'
}

@test "junit.xml shows a required model that has no record" {
    acts a 'echo 1'
    count() {
        "$GPUREC" report --out "$TMPDIR/out" >&2
        xmllint --xpath "count($1)" "$TMPDIR/out/junit.xml"
    }
    [[ $(count '//testcase/skipped') == 1 ]]
    echo '{"release": {"models": ["*H100*", "*B200*"]}}' >gpurec.json
    record 0
    [[ $(count '//testcase') == 2 && $(count '//testsuite[@name="*B200*"]//skipped') == 1 ]]
}

@test "--json gives one document when a command ends in an error" {
    for call in run 'run --nonsense' diff 'accept --all' 'history a' gate docs report 'why a' \
        export 'import none.jsonl' fleet 'plan nowhere' 'doctor a b'; do
        # shellcheck disable=SC2086
        run -2 --separate-stderr "$GPUREC" $call --json
        jq -es 'length == 1 and .[0].exit_code == 2 and .[0].error != ""' <<<"$output"
    done
    acts a 'echo 1'
    fake FAKE_GPUS=
    run -3 --separate-stderr "$GPUREC" run --json
    matches_schema error
    holds '.exit_code == 3 and (.error | test("no GPU"))'
}

@test "a source that speaks of a full disk or of memory is no fault of the machine" {
    use_fake_nvcc
    mkdir a b
    printf '#include <cstdio>\nint main() { puts("Cannot allocate memory" oops); }\n' >a/a.cu
    printf '#error No space left on device\nint main() {}\n' >b/b.cu
    ask 4 run
    holds '[.lessons[].status] == ["build-failed", "build-failed"]'
}

@test "nvcc without a host compiler is the machine's fault, and nothing is recorded" {
    need_nvcc
    mkdir a
    echo 'int main() {}' >a/a.cu
    NVCC_CCBIN=$TMPDIR/none/g++ ask 3 run --build-only
    holds '.lessons == [] and (.error | test("host compiler"))'
}

@test "a compiler's messages lose paths that aren't ASCII too" {
    mkdir a
    echo 'echo "/home/józef/cuda/x.h:1: error: no"; exit 1' >a/build.sh
    echo '{"build": ["sh", "build.sh"], "run": ["true"]}' >a/lesson.json
    record 0
    grep -q ' \.\.\./x.h:1: error' a/evidence/*
}
