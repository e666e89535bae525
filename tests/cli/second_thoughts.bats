#!/usr/bin/env bats
# accept --undo, retract, and a wrong --night.
load repository

setup() {
    setup_recorded
}

reverse() {
    run -0 --separate-stderr "$GPUREC" "$@" --json --reason 'a slip'
    matches_schema reversal
}

last_run() {
    jq -r .run <<<"$output"
}

@test "each undoing goes back one acceptance, in a clone too, and is logged" {
    change day1 42 43 second && commit
    git mv day1 day5
    change day5 43 44 third && commit
    enter_clone
    reverse accept --undo day5
    tonight 1
    holds '.lessons[1].drift[0].summary | test("43 -> 44")'
    reverse accept --undo day5
    tonight 1
    holds '.lessons[1].drift[0].summary | test("42 -> 44")'
    run -2 "$GPUREC" accept --undo day5 --reason again
    says 'no acceptance to undo'
    ask 0 history day5
    holds '[.histories[0].decisions[].event] == ["adopted", "accepted", "accepted", "undone", "undone"]'
    commit
    enter_clone
    obstacles_are 'drift day5'
}

@test "an undoing that lacks the earlier baseline is refused, and changes nothing" {
    change day1 42 43 second && commit
    enter_clone --depth 1
    run -2 "$GPUREC" accept --undo day1 --reason 'a slip'
    says "neither in the database nor in git's history"
    is_clean
    obstacles_are ''
}

@test "an undoing covers the models of the last acceptance, and --all its lessons" {
    FAKE_GPUS='Fake T4:7.5' tonight 0
    edit day1 42 43 && edit day2 6 7
    FAKE_GPUS='Fake T4:7.5' tonight 1
    "$GPUREC" accept --all --reason early
    tonight 1
    "$GPUREC" accept --all --reason late
    reverse accept --undo --all
    holds '[.moved_baselines[].model] == ["Fake H100", "Fake H100"]'
    obstacles_are 'drift day1, drift day2'
}

@test "an undone failure is a failure again, and the next pass is adopted" {
    script_lesson day3 'exit 3'
    tonight 4
    "$GPUREC" accept day3 --reason known
    tonight 0
    reverse accept --undo day3
    obstacles_are 'failing day3'
    [ ! -e "day3/$FILE" ]
    script_lesson day3 'echo mended'
    tonight 0
    tonight 0
    verdicts_are 'day1 same, day2 same, day3 same'
}

@test "an undoing reaches another machine through git, and through a bundle" {
    origin=$COURSE
    change day1 42 43 wrong && commit
    "$GPUREC" export --out "$TMPDIR/before.jsonl"
    enter_clone
    reverse accept --undo day1
    commit
    "$GPUREC" export --baselines --out "$TMPDIR/after.jsonl"
    lines_match_schema "$TMPDIR/after.jsonl"
    for order in 'before after' 'after before'; do
        for name in $order; do
            "$GPUREC" import "$TMPDIR/$name.jsonl" --db "$TMPDIR/$order.db" --no-transcripts
        done
        run -1 "$GPUREC" diff --db "$TMPDIR/$order.db"
    done
    git -C "$origin" pull -q "$PWD" main
    cd "$origin"
    obstacles_are 'drift day1'
}

@test "a stray model's night is retracted, here and wherever its files had gone" {
    FAKE_GPUS='Fake T4:7.5' tonight 0 --only day2
    stray=$(last_run)
    commit
    obstacles_are 'no-evidence day1'
    origin=$COURSE
    enter_clone
    tonight 0 && git checkout -q .
    (cd "$origin" && reverse retract "$stray" && obstacles_are '' && commit)
    git pull -q
    obstacles_are ''
    tonight 0
    [ ! -e day2/evidence/baseline-fake-t4.json ]
}

@test "a retracted night neither fails a lesson nor closes its failure, in any order of bundles" {
    acts day3 'echo fine'
    tonight 0
    acts day3 'echo FAILED'
    tonight 4
    bad=$(last_run)
    acts day3 'echo fine'
    tonight 0
    good=$(last_run)
    "$GPUREC" export --out "$TMPDIR/nights.jsonl"
    reverse retract "$good"
    obstacles_are 'failing day3'
    "$GPUREC" export --since 2999-01-01 --out "$TMPDIR/retraction.jsonl"
    lines_match_schema "$TMPDIR/retraction.jsonl"
    "$GPUREC" import "$TMPDIR"/{retraction,nights}.jsonl --db "$TMPDIR/a.db" --no-transcripts
    run -4 "$GPUREC" diff --db "$TMPDIR/a.db"
    commit
    (enter_clone && obstacles_are 'failing day3' && reverse retract "$bad" && obstacles_are '')
    reverse retract "$bad"
    obstacles_are ''
    ask 0 history day3
    holds '[.histories[0].results[].retracted] == [false, true, true]'
    grep -q "retraction of run $bad" day3/evidence/run-*.txt
}

@test "a clone's retractions reach the machine that recorded those nights" {
    acts day3 'echo fine'
    tonight 0
    acts day3 'echo other'
    tonight 1
    first=$(last_run)
    tonight 1
    second=$(last_run)
    commit
    origin=$COURSE
    enter_clone
    reverse retract "$first"
    reverse retract "$second"
    commit
    git -C "$origin" pull -q "$PWD" main
    cd "$origin"
    obstacles_are ''
    ask 0 history day3
    holds '[.histories[0].results[].retracted] == [false, true, true]'
    tonight 0 --only day1
    "$GPUREC" export --out "$TMPDIR/all.jsonl"
    lines_match_schema "$TMPDIR/all.jsonl"
    [[ $(grep -c 'a slip' "$TMPDIR/all.jsonl") == 2 ]]
}

@test "with the first night retracted the gate is shut, and a next one that differs is doubted" {
    first=$(jq -r .run "day1/$FILE")
    tonight 0
    tonight 0
    reverse retract "$first"
    obstacles_are 'no-evidence day1, no-evidence day2'
    edit day1 42 41
    tonight 0
    holds '(.lessons[0].doubts[0].summary | test("42 -> 41")) and .lessons[1].doubts == []'
    commit
    (enter_clone && obstacles_are 'doubt day1')
    tonight 0
    obstacles_are 'doubt day1'
    "$GPUREC" accept day1 --reason meant
    obstacles_are ''
}

@test "retracting an accepted night brings the earlier baseline back" {
    edit day1 42 41
    tonight 1
    wrong=$(last_run)
    "$GPUREC" accept day1 --reason wrong && commit
    enter_clone
    reverse retract "$wrong"
    holds '.moved_baselines[0].to != null'
    tonight 1
    verdicts_are 'day1 drift, day2 same'
    run -2 "$GPUREC" retract 123456 --reason none
    run -2 "$GPUREC" retract "$wrong"
}

@test "a --night far from today warns, and hides no later night" {
    acts day3 'echo fine'
    tonight 0 --night "$(date -u -d yesterday +%F)"
    # shellcheck disable=SC2154
    [[ $stderr != *warning* ]]
    tonight 0 --night 2099-01-01
    [[ $stderr == *'warning: --night 2099-01-01'* ]]
    sleep 1
    acts day3 'echo FAILED'
    tonight 4 && commit
    obstacles_are 'failing day3'
    enter_clone
    obstacles_are 'failing day3'
}

@test "a bad night under an earlier date shuts a clone's gate, and can be retracted there" {
    acts day3 'echo fine'
    tonight 0
    tonight 0
    sleep 1
    acts day3 'echo FAILED'
    tonight 4 --night 2020-01-05
    bad=$(last_run)
    commit
    enter_clone
    obstacles_are 'failing day3'
    reverse retract "$bad"
    obstacles_are ''
}

@test "prune keeps the night that closed a failure, whatever its date" {
    acts day3 'echo fine'
    tonight 0 --night 2020-01-01
    acts day3 'echo FAILED'
    tonight 4 --night 2020-01-05
    sleep 1
    acts day3 'echo fine'
    tonight 0 --night 2020-01-03
    "$GPUREC" prune --yes && commit
    enter_clone
    obstacles_are ''
}
