#!/usr/bin/env bats
# gpurec export leaves no file beside the bundle, wherever tests/fake/interrupt.c stops it.
load helpers
load interrupt

setup() {
    setup_course
    ulimit -c 0
    script_lesson a 'echo "sum 42"'
    night 0
    mkdir "$TMPDIR/out"
    old=$BATS_TEST_TMPDIR/old new=$BATS_TEST_TMPDIR/new bundle=$TMPDIR/out/night.jsonl
    echo old >"$old"
    "$GPUREC" export --out "$new"
}

# disturb EXIT_CODE CALL [VARIABLE=VALUE...]: exports over the old file, with the call disturbed.
disturb() {
    cp "$old" "$bundle"
    run "-$1" env --default-signal LD_PRELOAD="$BATS_FILE_TMPDIR/interrupt.so" INTERRUPT_AT="$2" \
        "${@:3}" "$GPUREC" export --out "$bundle"
}

# leaves FILE: the bundle is the same as that file, and alone in its folder.
leaves() {
    cmp "$bundle" "$1"
    [ "$(ls -A "${bundle%/*}")" = night.jsonl ]
}

@test "Ctrl-C, TERM and HUP leave the old bundle or the new one, and nothing else" {
    for signal in INT TERM HUP; do
        for system in LOCAL=1 NO_TMPFILE=1; do
            interrupt "$signal" write "$system"
            leaves "$old"
            interrupt "$signal" rename "$system"
            leaves "$new"
        done
    done
}

@test "a signal that is not caught leaves nothing either" {
    need_tmpfile
    for call in write fsync; do
        for signal in QUIT KILL; do
            interrupt "$signal" "$call"
            leaves "$old"
        done
    done
    interrupt QUIT rename
    leaves "$new"
}

@test "with no O_TMPFILE, the next export removes what KILL left" {
    interrupt KILL fsync NO_TMPFILE=1
    cmp "$bundle" "$old"
    run ! leaves "$old"
    "$GPUREC" export --out "$bundle"
    leaves "$new"
}

@test "a full disk is the machine's fault, and leaves nothing" {
    for call in write fsync rename; do
        disturb 3 "$call"
        [[ $output == *"night.jsonl: No space left on device"* ]]
        leaves "$old"
    done
}

@test "a draft that can't be linked is copied whole" {
    script_lesson long 'seq 50000'
    night 0
    "$GPUREC" export --out "$new"
    disturb 0 linkat
    leaves "$new"
}
