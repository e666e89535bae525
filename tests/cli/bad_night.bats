#!/usr/bin/env bats
# Lessons, people and machines that misbehave.
# shellcheck disable=SC2016,SC2154
load helpers
load fake_driver

setup() { setup_course; }

await_file() {
    for _ in {1..600}; do
        [ -s "$1" ] && return
        sleep 0.05
    done
    return 1
}

is_gone() {
    [[ ! -e /proc/$1 || $(ps -o stat= -p "$1") == Z* ]]
}

@test "a lesson that hangs and ignores TERM times out once, and keeps what it printed" {
    script_lesson a 'trap "" TERM; echo waiting; while :; do sleep 1; done' '"timeout": 0.5'
    night 4
    holds '.lessons[0] | .status == "timeout" and .runs == 1'
    grep -q '^    waiting$' a/evidence/*
}

@test "--timeout is for lessons with no limit of their own, even one that equals the default" {
    script_lesson default 'sleep 600'
    script_lesson model 'sleep 0.2' '"models": {"host": {"timeout": 300}}'
    script_lesson own 'sleep 0.2' '"timeout": 300'
    night 4 --timeout 0.05 --no-trace
    holds '[.lessons[].status] == ["timeout", "passed", "passed"]'
}

@test "what a lesson leaves running is killed, and its status stands" {
    script_lesson a "trap '' HUP; sleep 600 & echo \$! >>'$TMPDIR/pids'
setsid sleep 600 & echo \$! >>'$TMPDIR/pids'; sleep 0.05"
    night 0 --no-trace
    holds '.lessons[0].status == "passed"'
    while read -r pid; do is_gone "$pid"; done <"$TMPDIR/pids"
}

@test "a flood is stopped at the limit and has failed" {
    script_lesson a 'yes "$(printf %01000d 1)"'
    night 4
    holds '.lessons[0] | .status == "failed" and (.reason | test("limit of 8 MiB"))'
    grep -q '^Cut ' a/evidence/*
}

@test "NUL, invalid UTF-8 and escapes stay text, and a change in them is drift" {
    script_lesson a 'printf "a\0b\377\033]0;title\a\n"'
    night 0
    grep -qF 'a\x00b\xff\x1b]0;title\x07' a/evidence/*
    sed -i s/377/376/ a/play.sh
    night 1
    [[ $stderr != *$'\e'* ]]
}

@test "a lesson that reads stdin finds it empty" {
    script_lesson a 'read -r line || echo "no input"'
    night 0 <<<"not for lessons"
    grep -q 'no input' a/evidence/*
}

@test "a garbled trace is incomplete, and is no drift" {
    script_lesson a "[ -z \"\$GPUREC_TRACE\" ] || cp '$TMPDIR/events' \"\$GPUREC_TRACE\""
    echo '{"event": "result", "bytes": 4, "digest": "aa"}' >"$TMPDIR/events"
    output=$(cat "$TMPDIR/events") matches_schema trace
    night 0
    printf '{"event": "resu\377\0' >"$TMPDIR/events"
    night 0
    holds '.lessons[0] | .status == "passed" and .verdict == "unsure" and .trace.state == "incomplete"'
}

@test "a source edited during the night doesn't reach it" {
    script_lesson a "echo 'echo edited' >'$COURSE/b/play.sh'"
    script_lesson b 'echo original'
    night 0
    grep -q '^    original$' b/evidence/*
    night 1
    holds '.lessons[1].causes[0].what == "source"'
}

@test "midnight and a clock that jumps don't split a night, time it out or hide it" {
    local library
    library=$(find /usr/lib -name libfaketime.so.1 | head -n 1)
    [[ ! ${SANITIZED:-} ]] || skip_excused "the sanitizers exclude libfaketime"
    [[ $library ]] || skip_for_package faketime
    local clock=(env "LD_PRELOAD=$library" "FAKETIME_TIMESTAMP_FILE=$TMPDIR/clock" TZ=UTC
        FAKETIME_NO_CACHE=1 FAKETIME_DONT_FAKE_MONOTONIC=1)
    script_lesson a "echo '@2031-06-02 09:00:00' >'$TMPDIR/clock'"
    script_lesson b 'echo one'
    echo '@2031-06-01 23:59:50' >"$TMPDIR/clock"
    run -0 --separate-stderr "${clock[@]}" "$GPUREC" run --device host --json
    holds '.night == "2031-06-01" and all(.lessons[]; .transcript | test("2031-06-01"))'
    script_lesson b 'echo two'
    night 1
    run -1 "$GPUREC" diff
}

@test "an interrupt stops the lesson, and keeps what was finished" {
    script_lesson a 'echo a'
    script_lesson b "echo \$\$ >'$TMPDIR/pid'; exec sleep 600"
    "$GPUREC" run --device host >"$TMPDIR/log" 2>&1 3>&- &
    await_file "$TMPDIR/pid"
    kill -INT $!
    local code=0
    wait $! || code=$?
    [ $code = 130 ]
    is_gone "$(cat "$TMPDIR/pid")"
    grep -q interrupted "$TMPDIR/log"
    night 0 --only a
    holds '.lessons[0].verdict == "same"'
}

@test "a recorder killed at any moment loses nothing that it recorded" {
    "$REPO/tests/soak" "$GPUREC" 25
}

@test "a second night waits for the first, or gives up with exit code 3" {
    script_lesson a "echo up >'$TMPDIR/started'; until [ -e '$TMPDIR/go' ]; do sleep 0.05; done"
    "$GPUREC" run --device host >/dev/null 3>&- &
    await_file "$TMPDIR/started"
    GPUREC_BUSY_SECONDS=0.2 night 3
    [[ $stderr == *"another gpurec"* ]]
    touch "$TMPDIR/go"
    night 0
    wait $!
    holds '.lessons[0].verdict == "same"'
}

@test "where a transcript can't be written the result is kept, and the next night writes it" {
    script_lesson a 'echo a'
    touch a/evidence
    night 3
    [[ $stderr == *"--evidence"* ]]
    rm a/evidence
    night 0
    [ "$(grep -c '^==== end' a/evidence/*)" = 2 ]
}

@test "a read-only course and a full disk are the machine's fault" {
    unshare -m true 2>/dev/null || skip_excused "cannot mount"
    script_lesson a 'echo a'
    night 0 --db "$BATS_TEST_TMPDIR/db"
    local read_only='mount --bind -r . "$PWD" && cd "$PWD" && exec "$@"'
    run -3 unshare -m sh -c "$read_only" - "$GPUREC" run --device host
    [[ $output == *"Read-only"* ]]
    run -0 unshare -m sh -c "$read_only" - "$GPUREC" run --device host --db ../db --evidence ../out
    run -3 unshare -m sh -c 'mount -t tmpfs -o size=64k none "$TMPDIR" && exec "$@"' - \
        "$GPUREC" run --device host --db ../db
    [[ $output == *"is full"* ]]
    run -0 "$GPUREC" diff --db ../db
}

@test "a driver that goes or hangs halfway is the machine's fault, and no lesson's" {
    use_fake_driver
    export GPUREC_PROBE_SECONDS=3
    script_lesson a 'echo a'
    script_lesson b '[ -z "$FAULT" ] || { echo "FAKE_FAULT=$FAULT" >>"$FAKE_STATE"; exit 1; }'
    "$GPUREC" run
    for fault in gone hang busy; do
        : >"$FAKE_STATE"
        FAULT=$fault run -3 --separate-stderr "$GPUREC" run --json
        holds '[.lessons[].name] == ["a"] and .error != null'
        run -0 "$GPUREC" diff
    done
}
