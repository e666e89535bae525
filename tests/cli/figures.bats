#!/usr/bin/env bats
# What was measured on a GPU's machine reaches a reviewer who has only the bundle.
# shellcheck disable=SC2016
load record

# A script that reports one result with this digest.
result() {
    printf '[ -z "$GPUREC_TRACE" ] || echo '\''%s'\'' >>"$GPUREC_TRACE"' \
        "{\"event\": \"result\", \"bytes\": 400, \"digest\": \"$1\"}"
}

# A script's results have no values, so the measurements are written into the bundle.
setup() {
    setup_record
    for digest in 01 02; do
        for lesson in a-near b-unmeasured c-far; do acts $lesson "$(result $digest)"; done
        record host
    done
    BUNDLE=$TMPDIR/night.jsonl
    "$GPUREC" export --out "$TMPDIR/plain.jsonl"
    jq -c '{"a-near": {changed: 31, first: 4, max_abs: 2e-6, scaled: 6e-8},
            "c-far": {changed: 4, first: 96, max_abs: 33.25, scaled: 1, first_old: "32.25", first_new: "0"}}
           [.result.lesson // ""] as $figures
           | select(.sha256 | not) | del(.verdict.edition)
           | if $figures then .result.differences = [{before: "01", after: "02", basis: "values",
                 fields: 0, began_in: "_Z5thirdPfi",
                 figures: ({type: "f32", count: 100, nonfinite: 0} + $figures)}] else . end' \
        "$TMPDIR/plain.jsonl" >"$BUNDLE"
    local sum
    sum=$(sha256sum <"$BUNDLE" | cut -c -64)
    printf '{"sha256":"%s"}\n' "$sum" >>"$BUNDLE"
    rm -r .gpurec ./*/evidence
    "$GPUREC" import "$BUNDLE"
}

@test "a finding's JSON has its size, kernel and values, with null for what is unknown" {
    ask 1 diff
    holds '[.lessons[].drift[0] | [.kind, .size, .kernel]] ==
           [["result", "rounding", "third"], ["result", "unknown", null], ["result", "large", "third"]]'
    holds '.lessons[1].drift[0].values == null'
    holds '.lessons[2].drift[0].values == {type: "f32", count: 100, changed: 4, first: 96,
           max_abs: 33.25, scaled: 1, nonfinite: 0, first_old: "32.25", first_new: "0",
           worst: null, worst_old: null, worst_new: null}'
    ask 0 report --out "$TMPDIR/report"
    holds '[.groups[].lessons[].drift[0].values.changed] == [4, null, 31]'
}

@test "--rounding needs no GPU, and leaves a result that was not measured" {
    ask 0 accept --rounding --reason why
    holds '[.accepted[] | [.name, .drift[0].values.max_abs]] == [["a-near", 2e-6]]'
    holds '[.left_open[] | [.name, .size]] == [["c-far", "large"], ["b-unmeasured", "unknown"]]'
}

@test "a bundle with measurements matches the schema, and keeps them when exported again" {
    "$GPUREC" export --out "$TMPDIR/again.jsonl"
    lines_match_schema "$TMPDIR/again.jsonl"
    output=$(jq -s . "$TMPDIR/again.jsonl")
    holds '[.[].result.differences[0].figures.changed | numbers] | unique == [4, 31]'
}
