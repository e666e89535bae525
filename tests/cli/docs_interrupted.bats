#!/usr/bin/env bats
# gpurec docs leaves no file in the course, wherever it is stopped. tests/fake/interrupt.c stops it.
load helpers
load interrupt
load fake_driver
load plan_helpers

setup() {
    setup_course
    ulimit -c 0
    script_lesson a 'echo "sum 42"'
    use_fake_driver
    use_fake_nvcc
    "$GPUREC" run --no-trace
    old=$BATS_TEST_TMPDIR/old new=$BATS_TEST_TMPDIR/new
    put "$old" '<!-- gpurec:output -->' '<!-- /gpurec -->'
    cp "$old" a/README.md
    "$GPUREC" docs
    grep -qx 'sum 42' a/README.md
    cp a/README.md "$new"
    files=$(ls -A a)
    before=$(identity)
}

# disturb EXIT_CODE CALL [VARIABLE=VALUE...]: mends the old README, with the call disturbed.
disturb() {
    cp "$old" a/README.md
    run "-$1" env --default-signal LD_PRELOAD="$BATS_FILE_TMPDIR/interrupt.so" INTERRUPT_AT="$2" \
        "${@:3}" "$GPUREC" docs
}

# leaves README: the lesson has that README, and no new file.
leaves() {
    cmp a/README.md "$1"
    [ "$(ls -A a)" = "$files" ]
}

next_call_cleans_up() {
    cmp a/README.md "$old"
    [ "$(ls -A a)" != "$files" ]
    [ "$(ls a)" = "$files" ]
    [ "$(identity)" = "$before" ]
    "$GPUREC" docs
    leaves "$new"
}

@test "a signal that can be caught waits until the file is in place" {
    for signal in INT TERM HUP QUIT USR1; do
        for call in write fsync rename; do
            interrupt "$signal" "$call"
            leaves "$new"
            interrupt "$signal" "$call" NO_TMPFILE=1
            leaves "$new"
        done
    done
}

@test "KILL before the file is whole leaves nothing" {
    need_tmpfile
    for call in write fsync linkat; do
        interrupt KILL "$call"
        leaves "$old"
    done
}

@test "KILL at the rename leaves a hidden file, which is no input and which the next call removes" {
    interrupt KILL rename
    next_call_cleans_up
}

@test "with no O_TMPFILE, so does KILL at any step" {
    for call in write fsync rename; do
        interrupt KILL "$call" NO_TMPFILE=1
        next_call_cleans_up
    done
}

@test "a hidden file is no input even where the lesson names it" {
    interrupt KILL rename
    (cd a && echo "# $(echo .gpurec-*)") >>a/play.sh
    plan 0
    holds '.lessons[0].recipe.files == ["a/lesson.json", "a/play.sh"]'
}

@test "the staging file of a writer that is still at work stays" {
    cp "$old" a/README.md
    flock a/.gpurec-staging-0 "$GPUREC" docs
    rm a/.gpurec-staging-0
    leaves "$new"
}

@test "a full disk is the machine's fault, and leaves nothing" {
    for call in write fsync rename; do
        disturb 3 "$call"
        [[ $output == *"README.md: No space left on device"* ]]
        leaves "$old"
    done
}

@test "a file that can't be linked is written by name, and keeps its mode either way" {
    chmod 666 a/README.md
    umask 077
    for call in nothing linkat; do
        disturb 0 "$call"
        leaves "$new"
        [ "$(stat -c %a a/README.md)" = 666 ]
    done
}
