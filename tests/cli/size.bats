#!/usr/bin/env bats
# Review by size: the order of drift, accept --rounding, and the commands that are suggested.
# shellcheck disable=SC2016
load record

setup() {
    setup_record
}

# A script that reports one launch: launch GRID REGISTERS.
launch() {
    printf '[ -z "$GPUREC_TRACE" ] || echo '\''%s'\'' >>"$GPUREC_TRACE"' \
        "{\"event\": \"kernel\", \"name\": \"k\", \"grid\": [$1,1,1], \"block\": [1,1,1], \"registers\": $2, \"ns\": null}"
}

BEFORE='echo norm 1.41421354' NEAR='echo norm 1.41421366' FAR='echo norm 1.55421354'

# One lesson of each size, named so that the alphabet has them in the wrong order.
every_size() {
    acts a-build "$(launch 1 16)"
    acts b-near "$BEFORE"
    acts c-grid "$BEFORE; $(launch 1 16)"
    acts d-far "$BEFORE"
    acts e-fails "$BEFORE"
    record 0
    acts a-build "$(launch 1 24)"
    acts b-near "$NEAR"
    acts c-grid "$NEAR; $(launch 2 24)"
    acts d-far "$FAR"
    acts e-fails "$NEAR; exit 1"
    record 0
}

open_cells() {
    "$GPUREC" diff --json | jq -r '[.lessons[] | select(.command) | "\(.name)@\(.model)"] | join(" ")'
}

# The lessons of every_size, in the order in which $output first names them.
order() {
    grep -oE '\b[a-e]-(build|near|grid|far|fails)\b' <<<"$output" | awk '!seen[$0]++' | xargs
}

@test "failures come first, then large, unknown and rounding, each with its size" {
    every_size
    run cat "$BATS_TEST_TMPDIR/night.log" d-far/evidence/*
    says 'drift  b-near (rounding)'
    says 'drift  a-build (build only)'
    says 'output drift (large): '
    says 'gpurec accept --rounding'
    run -4 "$GPUREC" diff
    [[ $(order) == 'e-fails d-far c-grid a-build b-near' ]]
    says 'output (large): '
    [[ $output == *'(size unknown)'*'  launch: '*'  output (rounding): '*'  build: '*'a-build on'* ]]
    run -4 "$GPUREC" review < <(yes s)
    [[ $(order) == 'e-fails d-far c-grid a-build b-near' ]]
    ask 4 diff
    holds '[.lessons[].size] == ["rounding", "rounding", "unknown", "large", null]'
    holds '.lessons[2].drift | map(.kind) == ["launch", "launch", "output", "build"] and .[2].size == "rounding"'
    ask 0 report --out "$TMPDIR/report"
    holds '[.groups[].size] == [null, "large", "unknown", "rounding", "rounding"]'
    for file in index.html summary.md; do
        run cat "$TMPDIR/report/$file"
        [[ $(order) == 'e-fails d-far c-grid b-near a-build' ]]
        says '1 lesson, with no cause on record (large)'
    done
}

@test "--rounding takes rounding and builds, and says why it left the rest" {
    every_size
    run -0 "$GPUREC" accept --rounding d-far --reason why
    says 'Left open: d-far on Fake H100: output (large): '
    says '0 accepted, 1 still open.'
    ask 0 accept --rounding --reason why
    holds '[.accepted[].name] == ["a-build", "b-near"]'
    holds '[.left_open[] | [.name, .size, (.why | split(":")[0])]] == [["e-fails", null, "failing"],
           ["d-far", "large", "output (large)"], ["c-grid", "unknown", "launch"]]'
    [[ $(open_cells) == 'c-grid@Fake H100 d-far@Fake H100 e-fails@Fake H100' ]]
}

@test "--rounding leaves a missing lesson, a skip, an unsure result and an untraced night" {
    for lesson in gone skips untraced; do acts $lesson "$BEFORE; $(launch 1 16)"; done
    acts unsure "$BEFORE; $(launch 1 16)"
    record host --only unsure --no-trace
    record host --only '[gs]*'
    record host --only untraced
    rm -r gone
    acts skips 'echo "Waiving test"; exit 2'
    acts untraced "$NEAR; $(launch 2 16)"
    record host --no-trace
    record host --only unsure
    ask 0 accept --rounding gone skips unsure untraced --reason why
    holds '.accepted == [] and [.left_open[].name] == ["gone", "skips", "untraced"]'
    holds '.left_open[2] | .size == "unknown" and (.why | contains("traced"))'
    acts unsure "$NEAR; $(launch 1 16)"
    record host --only unsure
    ask 0 accept --rounding unsure --reason why
    holds '.accepted == [] and (.left_open[0].why | startswith("result (unsure)"))'
}

@test "a lesson that is rounding on one model and large on another is settled apart" {
    acts a "$BEFORE"
    record all
    acts a "$NEAR"
    record 0
    acts a "$FAR"
    record 1
    ask 0 report --out "$TMPDIR/report"
    holds '[.groups[].commands[] | sub(".* accept "; "")] ==
           ["a --model '\''Fake T4'\'' --reason '\''expected change'\''",
            "a --rounding --model '\''Fake H100'\'' --reason '\''expected change'\''"]'
    ask 1 gate
    holds '[.obstacles[] | [.model, (.command | contains("--rounding"))]] ==
           [["Fake H100", true], ["Fake T4", false]]'
    "$GPUREC" accept a --rounding --model '*T4' --reason why
    [[ $(open_cells) == 'a@Fake H100 a@Fake T4' ]]
    "$GPUREC" accept a --rounding --reason why
    [[ $(open_cells) == 'a@Fake T4' ]]
}

@test "accepting one card's rounding leaves another card's large change open" {
    use_fake_driver "Fake H100:9.0,Fake H100:9.0"
    acts a "$BEFORE"
    record 0
    acts a "$FAR"
    record 0
    acts a "$NEAR"
    record 1
    ask 0 accept --rounding --reason why
    holds '[.accepted[].size] == ["rounding"]'
    ask 0 accept --rounding --reason why
    holds '.accepted == [] and [.left_open[].size] == ["large"]'
}

@test "why keeps the size of what it finds" {
    script_lesson a "$BEFORE"
    record host
    echo "$NEAR" >a/play.sh
    ask 1 why a --device host
    holds '[.experiments[].differences[].size] == ["rounding"]'
    echo "$FAR" >a/play.sh
    run -1 "$GPUREC" why a --device host
    says 'output (large): '
}

@test "a command suggested for rounding takes nothing larger after another night" {
    acts a "$BEFORE"
    record host
    acts a "$NEAR"
    record host
    run -1 "$GPUREC" diff
    acts a "$FAR"
    record host
    paste_commands
    [[ $(open_cells) == a@host ]]
    acts a "$NEAR"
    record host
    paste_commands
    [[ -z $(open_cells) ]]
}

@test "--across gives the size between models, the largest first" {
    for lesson in a-near b-far c-same; do acts $lesson "$BEFORE"; done
    record 0
    acts a-near "$NEAR"
    acts b-far "$FAR"
    record 1
    ask 0 diff --across
    holds '[.lessons[].size] == ["rounding", "large", null]'
    holds '.lessons[1].groups | map(.size) == [null, "large"] and .[1].differences[0].size == "large"'
    run -0 "$GPUREC" diff --across
    [[ $output == 'b-far: Fake H100 (-) against Fake T4 (+): large'*'a-near: '*'(+): rounding'* ]]
}
