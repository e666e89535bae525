#!/usr/bin/env bats
# A lesson keeps its baseline and its history when it moves, and a copy starts afresh.
load repository

setup() {
    setup_recorded
}

@test "a regression made along with a rename is drift, here and in a clone" {
    git mv day2 day3-prefix
    edit day3-prefix '3 6' '3 7'
    commit
    (enter_clone && tonight 1 && verdicts_are 'day1 same, day3-prefix drift')
    tonight 1
    verdicts_are 'day1 same, day3-prefix drift'
    ask 0 history day3-prefix
    holds '.histories[0].results | length == 2'
    "$GPUREC" accept day3-prefix --reason 'one more'
    "$GPUREC" export --out "$TMPDIR/all.jsonl"
    "$GPUREC" import "$TMPDIR/all.jsonl" --db "$TMPDIR/other.db" --no-transcripts
}

@test "lessons that swap their names, or make room for a new one, are the same" {
    git mv day1 aside && git mv day2 day1 && git mv aside day2
    tonight 0
    verdicts_are 'day1 same, day2 same'
    git mv day2 day3
    script_lesson day2 'echo inserted'
    tonight 0
    verdicts_are 'day1 same, day2 new, day3 same'
    commit
    enter_clone
    tonight 0
    verdicts_are 'day1 same, day2 same, day3 same'
}

@test "a lesson that takes a removed one's name hides nothing" {
    git rm -qr day1 && git mv day2 day1
    tonight 1
    verdicts_are 'day1 same, day1 (removed) drift'
    "$GPUREC" accept --all --reason dropped
    tonight 0
    obstacles_are ''
}

@test "a copied folder is a new lesson, even where the original was renamed too" {
    FAKE_GPUS='Fake T4:7.5' tonight 0
    cp -r day2 day0
    tonight 0
    verdicts_are 'day0 new, day1 same, day2 same'
    [ ! -e day0/evidence/baseline-fake-t4.json ]
    [[ $(jq .lesson_id "day0/$FILE") != $(jq .lesson_id "day2/$FILE") ]]
    mv day1 day7 && cp -r day7 day6
    edit day6 'sum 42' 'product 24'
    tonight 0
    verdicts_are 'day0 same, day2 same, day6 new, day7 same'
}

@test "a program that is renamed without its evidence is found by its source" {
    cuda_lesson many 'x / 3' && mv many/main.cu many/third.cu
    tonight 0 --device host --only 'many*'
    commit
    echo 'int main() {}' >many/empty.cu
    git mv many/third.cu many/quarter.cu
    sed -i 's|x / 3|x / 4|' many/quarter.cu
    tonight 1 --device host --only 'many*'
    verdicts_are 'many/empty new, many/quarter drift'
    [[ -e many/evidence/quarter/baseline-host.json && ! -e many/evidence/baseline-host.json ]]
}

@test "a rename on a branch leaves main alone, and an import finds the lesson's new folder" {
    "$GPUREC" export --out "$TMPDIR/old.jsonl"
    git checkout -qb feature
    git mv day2 day3
    tonight 0 && commit
    rm day3/evidence/run-*
    "$GPUREC" import "$TMPDIR/old.jsonl"
    [[ ! -e day2 ]] && ls day3/evidence/run-*
    git checkout -qf main
    tonight 0
    verdicts_are 'day1 same, day2 same'
}

@test "outside git, the transcripts tell a rename from a copy" {
    rm -rf .git ./*/"$FILE"
    mv day1 aside && mv day2 day1 && mv aside day5
    cp -r day1 day4
    edit day5 42 41
    tonight 1
    verdicts_are 'day1 same, day4 new, day5 drift'
}
