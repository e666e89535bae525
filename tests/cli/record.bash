# For the commands that read the record: script lessons whose behaviour a test can change without
# touching their sources, on fake GPUs.
# shellcheck shell=bash
load helpers
load fake_driver

setup_record() {
    setup_course
    use_fake_driver "Fake H100:9.0,Fake T4:7.5"
    ACTS=$BATS_TEST_TMPDIR/acts
    export GIT_CONFIG_GLOBAL=$BATS_TEST_TMPDIR/gitconfig
    mkdir "$ACTS"
}

# acts NAME SCRIPT [MORE_JSON]: from now on the lesson, made if need be, does this.
acts() {
    local act
    act=$ACTS/$(md5sum <<<"$1" | cut -c1-8)
    printf '%s\n' "$2" >"$act"
    [[ -d $COURSE/$1 ]] || script_lesson "$1" ". '$act'" "${3-}"
}

# record DEVICE [FLAG...]: a night on 0 (H100), 1 (T4), all or host, whatever its verdict.
record() {
    "$GPUREC" run "$COURSE" --device "$@" >"$BATS_TEST_TMPDIR/night.log" 2>&1 || {
        [[ $? == [14] ]] || { cat "$BATS_TEST_TMPDIR/night.log" && false; }
    }
}

# ask EXIT_CODE COMMAND [ARGUMENT...]: $output is the JSON, and matches the command's schema.
ask() {
    run "-$1" --separate-stderr "$GPUREC" "$2" --json "${@:3}"
    if [[ " $* " == *" --across "* ]]; then matches_schema diff-across; else matches_schema "$2"; fi
}

# says TEXT: $output holds it.
# shellcheck disable=SC2154
says() {
    [[ $output == *"$1"* ]] || { printf 'not said: %s\nin: %s\n' "$1" "$output" && false; }
}

# paste_commands: runs each command that $output suggests, as a shell would.
paste_commands() {
    local commands
    commands=$(sed -n 's/^  \$ //p' <<<"$output")
    [[ -n $commands ]] && bash -ec "$commands"
}

# shellcheck disable=SC2016,SC2034
ODD_NAME='-a <b> & "c" '\''$(d)'\'' *[e]|`f`'
