#!/usr/bin/env bats
# Outputs of a sixteenth of the limit, under a cap that holding their tokens or rows would break.
# `make bench-growth` goes to the limits.
# shellcheck disable=SC2016
load record

setup() {
    setup_record
    LOG=$BATS_TEST_TMPDIR/log
}

# capped EXIT_CODE ARGUMENT...: runs gpurec in 96 MiB of address space, with its output in $LOG.
capped() {
    local code=0
    (
        # A sanitizer reserves terabytes.
        [[ -n ${SANITIZED-} ]] || ulimit -v $((96 * 1024))
        exec "$GPUREC" "${@:2}"
    ) >"$LOG" 2>&1 </dev/null || code=$?
    [[ $code == "$1" ]] || { echo "$2 exited $code" && tail -c 500 "$LOG" && false; }
}

# drifts_within_cap SCRIPT: after what SCRIPT prints come a value that varies and one that changes.
drifts_within_cap() {
    acts big "$1"'; echo " pid $$ total 1"'
    capped 0 run --device 0
    acts big "$1"'; echo " pid $$ total 2"'
    capped 1 run --device 0
    grep -q 'total 1 -> 2' "$LOG"
    capped 1 diff --full
    grep -qF 'total {+2+}' "$LOG"
    capped 1 diff --full --json
    [[ $(tail -n 1 "$LOG") == '}' ]]
    capped 0 report --out "$BATS_TEST_TMPDIR/report"
}

@test "a quarter of a million short lines fit in little memory" {
    drifts_within_cap 'yes a | head -c 524288'
}

@test "one line of binary bytes fits in little memory" {
    drifts_within_cap 'head -c 524288 /dev/zero'
}

@test "a trace that would take too much memory is incomplete" {
    acts names 'name=$(head -c 200000 /dev/zero | tr "\0" k)
        for n in $(seq 100); do
            echo "{\"event\":\"kernel\",\"name\":\"$name$n\",\"grid\":[1],\"block\":[1]}"
        done >>"${GPUREC_TRACE:-/dev/null}"'
    record 0
    grep -q 'its kernels and copies take more than 16 MiB' names/evidence/*
}

@test "a duel keeps the times of all its runs, and the copies of only the first few" {
    {
        echo '{"event":"kernel","name":"k","grid":[1],"block":[1],"ns":50000}'
        for thread in $(seq 10); do
            seq -f '{"event":"result","thread":'"$thread"',"bytes":4,"digest":"%g"}' 2000
        done
    } >"$TMPDIR/events"
    acts many "cat '$TMPDIR/events'"' >>"${GPUREC_TRACE:-/dev/null}"'
    record 0
    echo '# edited' >>many/play.sh
    ask 0 run --device 0
    holds '.lessons[0].verdict == "same"'
    "$GPUREC" export --latest --out "$TMPDIR/night.jsonl"
    output=$(jq -c '.result | select(.duel_old) | [(.duel_old + .duel_new)[].trace |
        {copies: (.copies | length), kernels: (.kernels | length)}]' "$TMPDIR/night.jsonl")
    holds 'length >= 4 and all(.kernels == 1) and (map(.copies) | add) == 40000'
}

@test "a large file of control characters is not exported at six bytes each" {
    acts data 'echo 1'
    head -c 12000000 /dev/zero | tr '\0' '\1' >data/ones
    record 0
    "$GPUREC" export --out "$TMPDIR/night.jsonl"
    (($(stat -c %s "$TMPDIR/night.jsonl") < 17000000))
    "$GPUREC" import "$TMPDIR/night.jsonl" --db "$TMPDIR/other.db"
}
