#!/usr/bin/env bats
# prune and resolve.
load repository

setup() {
    setup_repository
}

nights_left() {
    find day1/evidence -name 'run-*' | sort | sed 's/.*2020-\(.*\).txt/\1/' | xargs
}

# two_machines COMMAND...: the clone and its origin each do that and commit, and the clone pulls.
two_machines() {
    local origin=$COURSE
    enter_clone
    (cd "$origin" && FAKE_SERIAL=9 SIDE=origin "$@" && commit)
    SIDE=clone "$@" && commit
    run -1 git pull "${PULL:---no-rebase}"
}

@test "prune lists first, keeps what is needed, and import brings nothing back" {
    rm -r day2
    acts day1 'echo sum 42' && script_lesson day1 ". '$ACTS/$(ls "$ACTS")'"
    for night in 01-01 01-02 01-03 01-04 01-05 01-06 02-01 02-02 02-03; do
        acts day1 "echo sum $([[ $night == 01-04 ]] && echo 41 || echo 42)"
        record 0 --night "2020-$night"
    done
    echo 'See evidence/run-2020-01-03.txt.' >day1/README.md
    "$GPUREC" export --out "$TMPDIR/all.jsonl"
    run -0 "$GPUREC" prune <<<n
    says 'day1/evidence/run-2020-01-02.txt'
    ask 0 prune
    holds '(.transcripts | length) == 4 and .removed == false'
    ask 0 prune --keep-days 9999 --yes
    [[ $(nights_left | wc -w) == 9 ]]
    run -0 "$GPUREC" prune <<<y
    says 'Removed 4. The database that recorded those nights keeps them.'
    [[ $(nights_left) == '01-01 01-03 01-04 02-01 02-03' ]]
    commit
    enter_clone
    "$GPUREC" import "$TMPDIR/all.jsonl"
    is_clean
    obstacles_are ''
}

@test "resolve keeps both machines' sections whole, and the earlier adoption" {
    two_machines tonight 0
    run -2 "$GPUREC" gate
    says 'gpurec resolve'
    ask 0 resolve
    holds '[.conflicts[].settled] == [true, true, true, true]'
    for head in HEAD MERGE_HEAD; do
        [[ $(<"day1/evidence/run-$(date -u +%F).txt") == *"$(git show "$head:day1/evidence/run-$(date -u +%F).txt")"* ]]
    done
    [[ $(jq .run "day1/$FILE") == $(git show "MERGE_HEAD:day1/$FILE" | jq .run) ]]
    git commit -q --no-edit
    obstacles_are ''
}

@test "resolve keeps a night that was recorded during the conflict" {
    tonight 0 && commit
    two_machines tonight 0
    tonight 0
    during=$(jq -r .run <<<"$output")
    run -0 "$GPUREC" resolve
    says 'it has all 4 sections'
    transcript=day1/evidence/run-$(date -u +%F).txt
    [[ $(grep -c '^==== run ' "$transcript") == 4 && $(tail -1 "$transcript") == *"$during" ]]
    run -1 grep -E '^(<{7}|={7}|>{7})' "$transcript"
}

accept_side() {
    change day1 42 "$SIDE" "by the $SIDE"
}

@test "resolve keeps the later acceptance in a rebase, and leaves sources to the user" {
    tonight 0 && commit
    PULL=--rebase two_machines accept_side
    run -1 "$GPUREC" resolve
    says 'the latest acceptance holds (Author: by the clone)'
    says 'Left day1/play.sh'
    run -0 cat "day1/$FILE"
    holds '[.log[].reason] == [null, "by the origin", "by the clone"]'
    [[ $(grep -c '^==== run ' day1/evidence/run-*.txt) == 3 ]]
    git checkout -q --theirs day1/play.sh && git add day1
    GIT_EDITOR=true git rebase --continue
    tonight 0
    run -0 "$GPUREC" resolve
    says 'no conflict'
}
