#!/usr/bin/env bats
# bisect, and history and diff by commit and by date.
load repository

setup() {
    setup_recorded
    git tag good
}

# idle COUNT: commits that leave day1 as it is.
idle() {
    for step in $(seq "$1"); do
        echo "$step $RANDOM" | tee notes.md day1/README.md >>day2/data.txt
        commit
    done
}

harmless() {
    echo ": $RANDOM" >>"${1:-day1}/play.sh"
    commit harmless
}

culprit() {
    commit culprit
    CULPRIT=$(git rev-parse HEAD)
}

finds_it() {
    ask 0 bisect "${1:-day1}" --good good "${@:2}"
    holds ".commit == \"$CULPRIT\""
}

@test "it tries only commits that touch the lesson, and leaves no trace" {
    idle 9 && harmless && idle 9
    edit day1 42 41 && culprit
    idle 9 && harmless && idle 9
    echo 'an edit' >>notes.md
    before=$(cksum .gpurec/* && git status --porcelain && git rev-parse HEAD)
    finds_it
    holds '(.tried | length) <= 5 and .could_also_be == [] and (.summary | test("42 -> 41"))'
    [[ $(cksum .gpurec/* && git status --porcelain && git rev-parse HEAD) == "$before" ]]
    [[ -z $(find "$TMPDIR" -name 'play.sh') ]]
}

@test "it finds a failure, and not the harmless change of output before it" {
    edit day1 sum total && commit
    harmless
    edit day1 '^echo' 'exit 1; echo' && culprit
    harmless
    finds_it
}

@test "it finds a slowdown by duels" {
    timed gemm 100000 && commit && git tag -f good
    timed gemm 100001 && commit
    timed gemm 100002 'echo ok;' && commit
    timed gemm 130000 && culprit
    timed gemm 130001 && commit
    finds_it gemm
    holds '.summary | test("timing")'
}

@test "it steps over commits that don't build, passes over rounding, and says what it can't rule out" {
    cuda_lesson third 'x / 3' && commit && git tag -f good
    cuda_lesson third 'x /' && commit
    cuda_lesson third 'x * (1.0f / 3)' && commit
    cuda_lesson third 'x * *' && commit
    broken=$(git rev-parse HEAD)
    cuda_lesson third 'x / 4' && culprit
    cuda_lesson third 'x / 4.0f' && commit
    finds_it third --device host
    holds ".could_also_be == [\"$broken\"]"
    git tag -f good HEAD~3
    CULPRIT=$broken finds_it third --device host --bad "$broken"
}

@test "it follows a rename and a merge, in a clone" {
    git mv day1 day5 && commit
    git checkout -qb side
    harmless day5
    edit day5 42 41 && culprit
    git checkout -q main
    echo x >notes.md && commit
    git merge -q --no-edit side
    git mv day5 day6 && harmless day6
    enter_clone
    finds_it day6
}

@test "it follows a rename to before the first baseline file, but not a copy" {
    git tag -f good HEAD^
    cp -r day2 day7 && commit
    git mv day1 day5 && commit
    edit day5 42 41 && culprit
    harmless day5
    finds_it day5
    run -2 "$GPUREC" bisect day7 --good good
    says 'it has no such lesson'
}

@test "it says why it can't search" {
    idle 1
    run -2 "$GPUREC" bisect day1 --good good
    says 'does the same at'
    run -2 "$GPUREC" bisect day1 --good HEAD --bad good
    says 'must be an ancestor'
    run -2 "$GPUREC" bisect day1
    script_lesson day3 'exit 1' && commit
    run -2 "$GPUREC" bisect day3 --good good
    says 'it has no such lesson'
    idle 1
    run -2 "$GPUREC" bisect day3 --good HEAD^
    says 'is not good at'
}

@test "history shows commits, and diff takes dates" {
    later=$(date -u -d tomorrow +%F)
    edit day1 42 43
    tonight 1 --night "$later"
    run -0 "$GPUREC" history day1
    says "$(git rev-parse --short=8 HEAD^) "
    says "$(git rev-parse --short=8 HEAD)+"
    ask 1 diff "$(date -u +%F)" 2999-01-01
    holds '.lessons[0].drift[0].summary | test("42 -> 43")'
    ask 0 diff "$(date -u +%F)"
    ask 1 diff "$later"
    run -2 "$GPUREC" diff 2001-01-01 "$later"
    says 'no results from 2001-01-01'
}
