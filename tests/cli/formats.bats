#!/usr/bin/env bats
# Every release must keep reading what earlier ones wrote. Each tests/fixtures/format-N holds a
# course of script lessons, and the database and bundle that the commands made of it in four nights
# on the host: two quiet, one with drift, and one after `accept`. Never remake one; add the next.

load helpers

setup() {
    setup_course
    FIXTURE=$REPO/tests/fixtures/format-1
    cp -r "$FIXTURE/course/." .
}

holds_the_four_nights() {
    run -0 "$GPUREC" history add
    [[ $output == *2026-12-21* && $output == *2026-12-24* && $output == *"as intended"* ]]
    night 0
    holds '[.lessons[] | .status, .verdict] == ["passed", "same", "failed", "same"]'
    sed -i 's/sum 4/sum 5/; s/9f2c/0000/' add/play.sh
    night 1
    holds '[.lessons[0].drift[].kind] | sort == ["output", "result"]'
}

@test "a database of format 1 opens, and its baselines hold" {
    install -D -m 644 "$FIXTURE/evidence.db" .gpurec/evidence.db
    run -0 --separate-stderr "$GPUREC" import "$FIXTURE/bundle.jsonl" --json
    holds '.added == {runs: 0, results: 0, decisions: 0}'
    holds_the_four_nights
}

@test "a bundle of version 1 imports, and its baselines hold" {
    run -0 "$GPUREC" import "$FIXTURE/bundle.jsonl" --json
    holds '.added == {runs: 4, results: 8, decisions: 3}'
    holds_the_four_nights
}
