#!/usr/bin/env bats
# Times on capped, hot and shared cards, the timing baseline, and which drift is new.
# shellcheck disable=SC2016
load record

setup() {
    setup_record
    use_fake_driver
}

# takes NS [SCRIPT]: from now on the lesson's kernel takes this long, times $SLOW.
takes() {
    script_lesson gemm "ns=\$(($1 * \${SLOW:-1})); ${2:-echo ok}
        "'echo "{\"event\":\"kernel\",\"name\":\"k\",\"grid\":[1,1,1],\"block\":[1,1,1],\"ns\":$ns}" >>"${GPUREC_TRACE:-/dev/null}"'
}

# tonight EXIT_CODE [FLAG...]: a night on the fake GPU; $output is the JSON.
tonight() {
    run "-$1" --separate-stderr "$GPUREC" run --json "${@:2}"
}

retimings() {
    ask 0 history gemm
    holds "[.histories[0].decisions[] | select(.event == \"retimed\")] | length == $1"
}

@test "a slowdown is drift under a power cap, and on a hot card whose clock holds still" {
    for bits in 0x4 0x20; do
        export FAKE_THROTTLE=$bits
        takes 100000
        tonight 0 --db "$TMPDIR/$bits"
        takes 110000
        tonight 1 --db "$TMPDIR/$bits"
        holds '.lessons[0] | .drift[0].kind == "timing" and .doubts == []'
    done
}

@test "an unchanged build on a capped or hot card is no drift, even with a new driver" {
    takes 100000
    tonight 0
    for bits in 0x4 0x4 0x8 0x40; do
        SLOW=3 FAKE_DRIVER=590.1 FAKE_THROTTLE=$bits tonight 0
        holds '.lessons[0].doubts == []'
    done
    retimings 0
}

@test "a speed-up tightens the times until an acceptance, and leaves the baseline alone" {
    takes 100000
    tonight 0
    local first
    first=$(jq .run <<<"$output")
    takes 20000
    run -0 "$GPUREC" run --night 2026-01-02
    says 'later nights are held to these times'
    tonight 0
    holds ".lessons[0] | .verdict == \"same\" and .runs == 2 and .baseline == $first"
    retimings 1
    for ns in 80000 100000; do
        takes $ns
        tonight 1
        holds '.lessons[0].drift[0].summary | test("20 us -> .* the build of 2026-01-02")'
        ask 1 why gemm
        holds '.blames == ["source"]'
    done
    "$GPUREC" accept gemm --reason "the simple kernel reads better"
    tonight 0
    takes 101000
    tonight 0
    holds '.lessons[0].verdict == "same"'
}

@test "a printed time tightens too" {
    script_lesson gemm 'echo took 100 ms'
    tonight 0
    script_lesson gemm 'echo took 20 ms'
    tonight 0
    script_lesson gemm 'echo took 80 ms'
    tonight 1
    holds '.lessons[0].drift[0].kind == "timing"'
}

@test "a build that is fast and wrong tightens nothing" {
    takes 100000 'echo sum 42'
    tonight 0
    takes 20000 'echo sum 0'
    tonight 1
    takes 100000 'echo sum 42'
    tonight 0
    retimings 0
}

@test "a speed-up survives a bundle of baselines, and a merge with an earlier adoption" {
    takes 100000
    tonight 0 --db "$TMPDIR/other"
    tonight 0
    for ns in 50000 20000 20001; do
        takes $ns
        tonight 0
    done
    "$GPUREC" export --baselines --out "$TMPDIR/fast.jsonl"
    lines_match_schema "$TMPDIR/fast.jsonl"
    takes 30000
    tonight 0 --db "$TMPDIR/other"
    "$GPUREC" import "$TMPDIR/fast.jsonl" --db "$TMPDIR/other"
    run "$GPUREC" diff --db "$TMPDIR/other"
    says '20 us -> 30 us'
    "$GPUREC" import "$TMPDIR/fast.jsonl" --db "$TMPDIR/empty"
    for db in other empty; do
        XDG_CACHE_HOME=$TMPDIR/cache-$db tonight 1 --db "$TMPDIR/$db"
        holds '.lessons[0].drift[0].summary | test("20 us -> 30 us")'
    done
}

@test "times from a hot or shared card are replaced once, by the next good night" {
    takes 100000
    for poor in FAKE_THROTTLE=0x40 FAKE_PROCESSES=1; do
        rm -rf .gpurec
        fake "$poor"
        SLOW=4 tonight 0
        SLOW=4 tonight 0
        retimings 0
        fake FAKE_THROTTLE=0 FAKE_PROCESSES=0
        tonight 0
        tonight 0
        holds '.lessons[0].notes == []'
        retimings 1
        "$GPUREC" export --baselines --out "$TMPDIR/good.jsonl"
        "$GPUREC" import "$TMPDIR/good.jsonl" --db "$TMPDIR/$poor"
        SLOW=2 tonight 0 --db "$TMPDIR/$poor"
        holds '.lessons[0].unsure[0].summary | test("100 us -> 200 us")'
    done
}

@test "an edit that can't be timed is a doubt until a duel settles it" {
    takes 100000
    tonight 0
    takes 100100
    FAKE_PROCESSES=1 tonight 0
    holds '.lessons[0].doubts | map(.kind) == ["uncompared"] and (.[0].summary | test("another process"))'
    tonight 0
    holds '.lessons[0] | .verdict == "same" and .doubts == []'
    FAKE_PROCESSES=1 tonight 0
    holds '.lessons[0].doubts == []'
}

@test "an edit is a doubt where the old build no longer passes" {
    takes 100000 '[ -z "$GONE" ] || exit 1'
    tonight 0
    takes 100000 'true'
    GONE=1 tonight 0
    holds '.lessons[0].doubts[0].summary | test("the old build no longer passes")'
}

@test "run tells new drift from that of the night before" {
    takes 100000 'echo sum 42'
    tonight 0
    takes 150000 'echo sum 42'
    tonight 1
    holds '.lessons[0].drift | map([.kind, .new]) == [["timing", true]]'
    run -1 "$GPUREC" run
    says '[as on the night before]'
    says 'None of the drift is new tonight'
    takes 150000 'echo sum 41'
    tonight 1
    matches_schema run
    holds '.lessons[0].drift | map([.kind, .new]) == [["output", true], ["timing", false]]'
    takes 150000 'echo sum 40'
    run -1 "$GPUREC" run
    says '42 -> 40 [new tonight]'
    says 'New drift tonight: gemm'
}
