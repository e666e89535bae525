#!/usr/bin/env bats
# A night's statuses, verdicts, exit codes and transcripts.
# shellcheck disable=SC2016,SC2154
load helpers

setup() { setup_course; }

@test "a lesson is new, then the same, and drifts every night until it is accepted" {
    script_lesson a 'echo "unwritten 208 after 0.$$ ms"'
    night 0
    matches_schema run
    holds '.lessons[0] | .status == "passed" and .verdict == "new" and .runs == 8'
    night 0
    holds '.lessons[0] | .verdict == "same" and .runs == 2'
    sed -i s/208/0/ a/play.sh
    night 1
    night 1
    matches_schema run
    holds '.lessons[0].drift | map({kind, summary, kernel})
           == [{kind: "output", summary: "line 1: unwritten 208 -> 0", kernel: null}]'
    holds '.lessons[0].causes[0].what == "source"'
    "$GPUREC" accept a --reason meant --by tester
    night 0
}

@test "repeats start in different seconds, so that a clock-seeded value is learned" {
    unset GPUREC_REPEAT_AT_ONCE
    script_lesson a 'echo "seed $(($(date +%s) % 1000))"'
    night 0
    sleep 1
    night 0
    holds '.lessons[0].verdict == "same"'
}

@test "a printed failure with exit code 0 has failed, and never becomes the baseline" {
    script_lesson a 'echo "Mismatch at index 3"'
    night 4
    night 4
    holds '.lessons[0] | .status == "failed" and .verdict == "new"'
    "$GPUREC" accept a --reason known --by tester
    night 0
    holds '.lessons[0] | .status == "failed" and .known'
    script_lesson a 'echo "Mismatch at index 4"'
    night 4
}

@test "an accepted failure is known only while it fails in the same way" {
    script_lesson a 'exit "$CODE"'
    CODE=1 night 4
    "$GPUREC" accept a --reason known --by tester
    CODE=1 night 0
    CODE=7 night 4
    holds '.lessons[0].drift[0].summary == "it fails in another way: exit code 7"'
}

@test "one failing repeat fails the lesson" {
    script_lesson a "echo >>'$BATS_TEST_TMPDIR/count'; [ \$(wc -l <'$BATS_TEST_TMPDIR/count') != 3 ]"
    night 4 --no-trace
    holds '.lessons[0].reason == "1 of 4 runs: exit code 1"'
}

@test "a swallowed CUDA error fails the lesson unless lesson.json expects it" {
    local script='[ -z "$GPUREC_TRACE" ] || echo "{\"event\":\"error\",\"call\":\"cudaMemcpy\",\"code\":700}" >>"$GPUREC_TRACE"'
    script_lesson a "$script"
    script_lesson b "$script" '"expect": {"errors": [700]}'
    night 4
    holds '[.lessons[].status] == ["failed", "passed"]'
}

@test "a lesson that is gone is missing until that is accepted, but not when it was left out" {
    script_lesson a 'echo a'
    script_lesson b 'echo b'
    night 0
    night 0 --only a
    rm -r b
    night 1
    holds '.lessons[1] | .status == "missing" and .drift[0].kind == "status"'
    "$GPUREC" accept b --reason retired --by tester
    night 0
    holds '.lessons | length == 1'
}

@test "a transcript gains a section per run, keeps its bytes and names nothing of this machine" {
    script_lesson a 'echo "==== end of run"; [ -z "$GPUREC_TRACE" ] || echo traced'
    night 0 --night 2026-01-02
    holds '.lessons[0].transcript == "a/evidence/run-2026-01-02.txt"'
    local transcript=a/evidence/run-2026-01-02.txt
    cp $transcript "$TMPDIR/first"
    night 0 --night 2026-01-02
    cmp -n "$(wc -c <"$TMPDIR/first")" "$TMPDIR/first" $transcript
    [ "$(grep -c '^==== end of run' $transcript)" = 2 ]
    grep -q 'host (no GPU)' $transcript
    run ! grep -e '^ *traced$' -e "$BATS_TEST_TMPDIR" -e "$HOME/" $transcript
}

@test "lessons run in a scratch copy, and --evidence leaves the course untouched" {
    script_lesson a 'ls; echo more >>data; cat data; pwd'
    echo input >a/data
    find . -type f -exec md5sum {} + | sort >"$TMPDIR/before"
    night 0 --db "$TMPDIR/db" --evidence "$TMPDIR/out"
    night 0 --db "$TMPDIR/db" --evidence "$TMPDIR/out"
    holds '.lessons[0].verdict == "same"'
    find . -type f -exec md5sum {} + | sort | cmp - "$TMPDIR/before"
    grep -q '^    input$' "$(jq -r '.lessons[0].transcript' <<<"$output")"
}

@test "a slower kernel is settled by one duel, and why blames the source" {
    local script='[ -z "$GPUREC_TRACE" ] || echo "{\"event\":\"kernel\",\"name\":\"k\",\"grid\":[1,1,1],\"block\":[1,1,1],\"ns\":NS}" >>"$GPUREC_TRACE"'
    script_lesson a "${script/NS/50000}"
    night 0
    script_lesson a "${script/NS/55000}"
    night 1
    holds '.lessons[0] | .drift[0].kind == "timing" and .runs == 14'
    night 1
    holds '.lessons[0] | .drift[0].kind == "timing" and .runs == 8'
    run -1 --separate-stderr "$GPUREC" why a --device host --json
    matches_schema why
    holds '.blames == ["source"]'
}

@test "why tells the machine from the commands, and says when nothing differs" {
    echo 1 >"$TMPDIR/outside"
    script_lesson a "echo \"\$1 \$(cat '$TMPDIR/outside')\""
    night 0
    run -0 "$GPUREC" why a --device host
    [[ $output == *"Nothing differs"* ]]
    echo '{"run": ["sh", "play.sh", "more"]}' >a/lesson.json
    run -1 --separate-stderr "$GPUREC" why a --device host --json
    holds '.blames == ["flags"]'
    echo '{"run": ["sh", "play.sh"]}' >a/lesson.json
    echo 2 >"$TMPDIR/outside"
    run -1 --separate-stderr "$GPUREC" why a --device host --json
    holds '.blames == ["machine"]'
}

@test "bad calls exit 2 and say why" {
    run -2 "$GPUREC" run --device host
    [[ $output == *"no lessons found"* ]]
    script_lesson a 'echo a'
    for flags in '--night 2026-02-30' '--night 20261225' '--only z' '--arch sm_90' '--timeout 0' \
        '--build-only --arch 90' --frobnicate; do
        # shellcheck disable=SC2086
        run -2 "$GPUREC" run --device host $flags
    done
    [ ! -e .gpurec ]
}

@test "progress shows on a terminal, and only there" {
    script_lesson a 'echo a'
    TERM=xterm script -qec "'$GPUREC' run --device host" /dev/null | grep -qF '[0/1] a'
    night 0
    [[ $stderr != *$'\r'* ]]
}
