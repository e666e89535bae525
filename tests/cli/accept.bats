#!/usr/bin/env bats
# shellcheck disable=SC2016
load record

setup() {
    setup_record
}

# drift DEVICE LESSON...: the lessons have a baseline, and differ from it.
drift() {
    for value in 1 2; do
        for lesson in "${@:2}"; do acts "$lesson" "echo $value"; done
        record "$1"
    done
}

open_cells() {
    "$GPUREC" diff --json | jq -r '[.lessons[] | select(.command) | "\(.name)@\(.model)"] | join(" ")'
}

@test "an acceptance closes drift at once and on the next night, and logs git's user" {
    git config --global user.name 'Test Author'
    drift host a
    ask 0 accept a --reason 'two is right'
    holds '.by == "Test Author" and .accepted[0].name == "a"'
    ask 0 diff
    night 0
    holds '.lessons[0].verdict == "same"'
}

@test "a bad call accepts nothing" {
    drift host a b
    run -2 "$GPUREC" accept a
    run -2 "$GPUREC" accept a --reason $' \t\xc2\xa0'
    run -2 "$GPUREC" accept --reason why
    run -2 "$GPUREC" accept a --all --reason why
    run -2 "$GPUREC" accept a typo --reason why
    run -2 "$GPUREC" accept '' --reason why
    run -2 "$GPUREC" accept elsewhere/a --reason why
    run -2 "$GPUREC" accept a --model '*H100*' --reason why
    run -2 "$GPUREC" accept --all --db absent.db --reason why
    [[ $(open_cells) == 'a@host b@host' && ! -e absent.db ]]
}

@test "--model narrows it, and --all takes the rest" {
    drift all a b
    "$GPUREC" accept a --model '*t4' --reason why
    [[ $(open_cells) == 'a@Fake H100 b@Fake H100 b@Fake T4' ]]
    "$GPUREC" accept --all --reason why
    [[ -z $(open_cells) ]]
}

@test "a quiet night never becomes the baseline" {
    acts a 'echo 1'
    record host
    record host
    run -0 "$GPUREC" accept a --reason why
    says 'nothing to accept'
    ask 0 history a
    holds '[.histories[0].decisions[].event] == ["adopted"]'
}

@test "a quiet night is judged again when its baseline moves, and must be recorded again" {
    drift host a
    # A review stays open while the next night finds the old value again.
    mkfifo answers
    "$GPUREC" review <answers >shown 3>&- &
    exec {answers}>answers
    timeout 20 sh -c 'until grep -q ccept shown; do sleep 0.05; done'
    acts a 'echo 1'
    record host
    printf 'a\nwhat I saw\n' >&"$answers"
    exec {answers}>&-
    wait $!
    ask 0 history a
    holds '[.histories[0].results[].baseline] == [false, true, false]'
    run -2 "$GPUREC" accept a --reason why
    says 'nothing to accept'
    run -1 "$GPUREC" diff
    says '{+1+}'
    run -1 paste_commands
    "$GPUREC" accept a --reason why
    ask 0 diff
}

@test "failures become known, skips stand, and missing lessons retire" {
    for lesson in fails gone skips; do acts $lesson 'echo 1'; done
    record host
    acts fails 'exit 1'
    acts skips 'echo "Waiving test"; exit 2'
    rm -r gone
    record host
    ask 4 diff
    "$GPUREC" accept fails/ "$COURSE/gone/" ./skips --reason why
    ask 0 diff
    holds '[.lessons[].state] == ["known", "retired", "skipped"]'
    night 0
}

@test "a lesson is named by its path, also with only a database" {
    drift host week1/a week2/a a
    cd /
    "$GPUREC" accept "$COURSE/week1/a/" --db "$COURSE/.gpurec/evidence.db" --reason why
    cd "$COURSE/week2/a"
    "$GPUREC" accept . --reason why
    cd "$COURSE"
    [[ $(open_cells) == 'a@host' ]]
}

@test "suggested commands work when pasted, whatever the names and wherever the record is" {
    local db="$BATS_TEST_TMPDIR/my record.db"
    for value in 1 2 3; do
        acts "$ODD_NAME" "echo $value"
        record host --db "$db"
        cd /
        case $value in
        1) continue ;;
        2) where=(--db "$db") ;;
        3) where=(--db "$db" --course "$COURSE") ;;
        esac
        run -1 "$GPUREC" diff "${where[@]}"
        paste_commands
        run -0 "$GPUREC" diff "${where[@]}"
    done
}

@test "review accepts, skips and quits from a pipe" {
    drift host a b c d e
    run -1 "$GPUREC" review --by Tester < <(printf '%s\r\n' what A '' first s accept '' q)
    says '[1 of 5] a on host'
    says '2 accepted, 3 still open.'
    [[ $(open_cells) == 'b@host d@host e@host' ]]
    ask 0 history c
    holds '.histories[0].decisions[1] | .by == "Tester" and .reason == "first"'
    run -1 "$GPUREC" review <<<a
    says '0 accepted'
    run -0 "$GPUREC" review < <(yes a)
    run -0 "$GPUREC" review </dev/null
    says 'Nothing waits'
}

@test "a glob takes the open lessons that it matches, and must match one" {
    drift host day01 day02 day10 week/day03
    run -2 "$GPUREC" accept day10 'day9*' --reason why
    says 'no recorded lesson matches "day9*"'
    ask 0 accept 'day0*' --reason why
    holds '[.accepted[].name] == ["day01", "day02"]'
    run -0 "$GPUREC" accept 'day0*/' --reason why
    [[ $output == 'There is nothing to accept.' ]]
    (cd week && "$GPUREC" accept 'day??' --reason why)
    [[ $(open_cells) == 'day10@host' ]]
}

@test "a name with glob characters means that lesson alone" {
    drift host 'a*' ab
    "$GPUREC" accept 'a*' --reason why
    [[ $(open_cells) == 'ab@host' ]]
}

@test "a glob passes over an unsure result, which its name takes" {
    acts a '[ -z "$GPUREC_TRACE" ] || echo "{\"event\": \"result\", \"bytes\": 8, \"digest\": \"01\"}" >>"$GPUREC_TRACE"'
    record host --no-trace
    record host
    ask 0 accept '*' --reason why
    holds '.accepted == []'
    ask 0 accept '*' a --reason why
    holds '[.accepted[].state] == ["unsure"]'
}

@test "a folder's only program is named by its source too" {
    mkdir day01
    for value in 1 2; do
        printf '#include <cstdio>\nint main() { puts("%s"); }\n' $value >day01/add.cu
        record host
    done
    run -2 "$GPUREC" accept ./day01/typo.cu --reason why
    (cd / && run -1 "$GPUREC" diff --lesson "$COURSE/day01/add.cu" --db "$COURSE/.gpurec/evidence.db")
    ask 0 accept ./day01/add.cu --reason why
    holds '[.accepted[].name] == ["day01"]'
}
