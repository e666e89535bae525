#!/usr/bin/env bats
# shellcheck disable=SC2016
load record

setup() {
    setup_record
}

run_ids() {
    "$GPUREC" history "$1" --json | jq -r '.histories[0].results[].run'
}

@test "diff marks the changed words, says what it masked, and names what else changed" {
    acts sum 'echo "unwritten 208 of 2000"; echo "took $$.5 ms"'
    record 0
    acts sum 'echo "unwritten 0 of 2000"; echo "took $$.5 ms"'
    fake FAKE_DRIVER=590.1
    record 0
    run -1 "$GPUREC" diff
    says 'unwritten [-208-] of 2000'
    says 'unwritten {+0+} of 2000'
    says 'masked: 1 value on line 2: a time'
    says 'also changed: the driver went from 580.10.01 to 590.1'
    ask 1 diff
    holds '.lessons[0] | .verdict == "drift" and .causes[0].what == "driver"
           and .output.rows[0].after.changed == ["0"] and .output.masked[0].values == 1'
}

@test "drift is dated from its first night, and blamed on what changed then" {
    acts sum 'echo 1'
    record 0 --night 2026-01-01
    echo '# harmless' >>sum/play.sh
    record 0 --night 2026-01-02
    acts sum 'echo 2'
    fake FAKE_DRIVER=590.1
    for day in 03 04 05 06 07 08 09; do record 0 --night "2026-01-$day"; done
    ask 1 diff
    holds '.lessons[0] | .since == "2026-01-03" and (.trigger | contains("driver"))
           and [.causes[].what] == ["source", "driver"]'
}

@test "diff exits 0 when quiet, 4 for a failure and 2 with no record" {
    run -2 "$GPUREC" diff
    says 'nothing has been recorded'
    [[ ! -e .gpurec ]]
    acts sum 'echo 1'
    record host
    record host
    run -0 "$GPUREC" diff
    [[ $output == '1 result: 1 same.' ]]
    acts broken 'echo "no such device"; exit 1'
    record host
    run -4 "$GPUREC" diff
    says 'broken on host (no GPU): failing'
    says 'no such device'
    rm -r broken
    run -0 "$GPUREC" diff
}

@test "two quiet nights agree although neither repeated the lesson" {
    acts dice 'echo "rolled $$"; echo "sides 6"'
    for _ in 1 2 3; do record host; done
    acts dice 'echo "rolled $$"; echo "sides 8"'
    acts other 'echo 1'
    record host
    mapfile -t runs < <(run_ids dice)
    ask 0 diff "${runs[1]}" "${runs[2]}"
    ask 1 diff "${runs[2]}" "${runs[3]: -8}"
    holds '.unpaired == ["other"] and [.lessons[0].drift[].summary] == ["line 2: sides 6 -> 8"]'
    ask 0 diff "${runs[2]}"
    "$GPUREC" accept dice --reason 'more sides'
    ask 1 diff "${runs[2]}"
    run -2 "$GPUREC" diff no-such-run
    run -2 "$GPUREC" diff dice
    says --lesson
}

@test "--across shows where models disagree in output, status, results or launches" {
    acts agrees 'echo "took $$.5 ms"; echo "rolled $$"'
    trace() {
        printf '[ -z "$GPUREC_TRACE" ] || echo '\''%s'\'' >>"$GPUREC_TRACE"' "$1"
    }
    for device in 0 1; do
        acts output "echo 'SMs $device'"
        acts status "exit $device"
        acts result "$(trace '{"event": "result", "bytes": 8, "digest": "0'$device'"}')"
        acts launch "$(trace '{"event": "kernel", "name": "k", "grid": [1'$device',1,1], "block": [32,1,1], "ns": null}')"
        record $device
        record $device
    done
    record host
    ask 0 diff --across
    holds '[.lessons[] | select(.agree) | .name] == ["agrees"]'
    holds '[.lessons[] | select(.agree | not) | .name == .groups[1].differences[0].kind] == [true, true, true, true]'
    holds '.lessons[0].groups[0].models == ["Fake H100", "Fake T4"]'
    run -0 "$GPUREC" diff --across --lesson output
    says 'output: Fake H100 (-) against Fake T4 (+)'
    says 'SMs {+1+}'
}

@test "names and output can't steer the terminal, and a huge line keeps its change" {
    acts $'red\e[31m\nline' 'echo plain'
    acts long 'seq -s " " 20000 | sed "s/ 9000 / same /"'
    record host
    acts $'red\e[31m\nline' 'printf "\033]0;title\007 \377\n"'
    acts long 'seq -s " " 20000 | sed "s/ 9000 / other /"'
    record host
    run -1 "$GPUREC" diff
    [[ $output != *$'\e'* && $output != *$'\a'* && ${#output} -lt 5000 ]]
    says 'red\x1b[31m\x0aline on host'
    says '{+other+}'
    paste_commands
    run -0 "$GPUREC" diff
}

@test "history lists each model's nights, changes and decisions" {
    acts sum 'echo 1'
    record all --night 2026-01-01
    acts sum 'echo 2'
    fake FAKE_DRIVER=590.1
    record 0 --night 2026-01-02
    "$GPUREC" accept sum --reason 'new driver' --by Tester
    ask 0 history "$COURSE/sum/"
    holds '[.histories[].model] == ["Fake H100", "Fake T4"]'
    holds '.histories[0] | [.results[] | .verdict, .baseline] == ["new", false, "drift", true]
           and [.decisions[].event] == ["adopted", "accepted"]'
    run -0 "$GPUREC" history sum --model '*h100*'
    says 'driver 580.10.01 -> 590.1'
    says 'accepted by Tester: new driver'
    [[ $output != *T4* ]]
    run -2 "$GPUREC" history SUM
    says 'did you mean "sum"'
}
