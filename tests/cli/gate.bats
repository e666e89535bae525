#!/usr/bin/env bats
# shellcheck disable=SC2016
load record

setup() {
    setup_record
}

# obstacles JSON: the gate is shut by exactly these, each as "kind lesson model".
obstacles() {
    ask 1 gate
    holds "(.ready | not) and [.obstacles[] | [.kind, .lesson, .model] | map(values) | join(\" \")] == $1"
}

@test "no lessons, no record, or only host and build-only records are never ready" {
    run -2 "$GPUREC" gate
    acts a 'echo 1'
    obstacles '["no-evidence"]'
    record host
    "$GPUREC" run --build-only
    obstacles '["no-evidence"]'
    echo '{"release": {"models": ["*"]}}' >gpurec.json
    obstacles '["no-evidence *"]'
    record 0
    ask 0 gate
    holds '.ready and .models == ["Fake H100"]'
}

@test "every recorded GPU model counts, or every one that matches a required glob" {
    acts a 'echo 1'
    record all
    acts b 'echo 1'
    record 0
    obstacles '["no-evidence b Fake T4"]'
    echo '{"release": {"models": ["fake*", "*B200*"]}}' >gpurec.json
    obstacles '["no-evidence *B200*", "no-evidence b Fake T4"]'
    echo '{"release": {"models": ["*H100*"]}}' >gpurec.json
    run -0 "$GPUREC" gate
    says 'Ready: 2 lessons on Fake H100.'
}

@test "evidence must be of today's sources and rules, and prose is neither" {
    acts a 'echo 1'
    acts b 'echo 1' '"skip": "needs two cards"'
    record 0
    echo prose >a/README.md
    ask 0 gate
    holds '[.remarks[] | .name, .state] == ["b", "skipped"]'
    echo '# edited' >>a/play.sh
    echo '{"run": ["sh", "play.sh"]}' >b/lesson.json
    obstacles '["stale a Fake H100", "stale b Fake H100"]'
}

@test "age goes by the clock, not by the night's name" {
    echo '{"release": {"max_age_days": 7}}' >gpurec.json
    acts a 'echo 1'
    record 0 --night 2001-01-01
    ask 0 gate
    sqlite3 .gpurec/evidence.db 'UPDATE runs SET started = started - 8 * 86400000000'
    obstacles '["old a Fake H100"]'
}

@test "each obstacle's command clears it" {
    for lesson in "$ODD_NAME" drifts edited fails gone; do acts "$lesson" 'echo 1'; done
    record 0
    acts drifts 'echo 2'
    acts fails 'exit 1'
    record 0
    echo '# edited' | tee -a edited/play.sh >>"./$ODD_NAME/play.sh"
    acts new 'echo 1'
    rm -r gone
    ask 1 gate
    holds '[.obstacles[].kind] == ["stale", "drift", "stale", "failing", "no-evidence", "gone"]'
    cd /
    run -1 "$GPUREC" gate "$COURSE"
    run -1 paste_commands # the last one finds the lesson missing
    run -1 "$GPUREC" gate "$COURSE"
    says 'Not ready: 1 obstacle.'
    paste_commands
    run -0 "$GPUREC" gate "$COURSE"
    says 'fails on Fake H100 is a known failure'
    acts gone 'echo 1'
    run -1 "$GPUREC" gate "$COURSE"
    says 'has come back'
}

@test "an unsure result is shown, and is no obstacle" {
    acts a 'echo "took 10.0 ms"'
    record 0
    acts a 'echo "took 90.0 ms"'
    record 0
    ask 0 gate
    holds '.remarks[0].verdict == "unsure"'
}

@test "a README that disagrees with the evidence is an obstacle" {
    acts a 'echo 1'
    printf '%s\n' '<!-- gpurec:output -->' '<!-- /gpurec -->' >a/README.md
    record 0
    obstacles '["docs"]'
    run -1 "$GPUREC" gate
    paste_commands
    ask 0 gate
}

# on CARD COMMAND...: runs it with the database of that card's machine.
on() {
    FAKE_SERIAL=$1 "${@:2}" --db "$TMPDIR/$1.db" >/dev/null 2>&1 || [[ $? == [14] ]]
}

# merge CARD...: imports those machines' records into the course's database.
merge() {
    for card; do
        "$GPUREC" export --db "$TMPDIR/$card.db" --out "$TMPDIR/$card.jsonl"
        "$GPUREC" import "$TMPDIR/$card.jsonl"
    done
}

@test "a wrong clock, ahead or behind, lets no pass outrank another machine's failure" {
    [[ ! ${SANITIZED-} ]] || skip_excused "the sanitizers exclude libfaketime"
    need_program faketime
    acts a 'echo 1'
    on 1 faketime '+1 year' "$GPUREC" run
    on 3 "$GPUREC" run
    acts a 'exit 1'
    on 2 faketime '-1 year' "$GPUREC" run
    merge 1 2 3
    obstacles '["failing a Fake H100"]'
    acts a 'echo 1'
    FAKE_SERIAL=2 record 0
    ask 0 gate
}

@test "the latest results come with another card's open failure, and with what closed one" {
    acts a 'exit 1'
    on 2 "$GPUREC" run
    acts a 'echo 1'
    on 1 "$GPUREC" run
    merge 1 2
    for flag in --latest --baselines; do
        "$GPUREC" export "$flag" --out "$TMPDIR/out.jsonl"
        "$GPUREC" import "$TMPDIR/out.jsonl" --db "$TMPDIR/$flag.db"
        ask 1 gate --db "$TMPDIR/$flag.db"
    done
    on 2 "$GPUREC" run
    on 2 "$GPUREC" run
    "$GPUREC" export --latest --db "$TMPDIR/2.db" --out "$TMPDIR/out.jsonl"
    "$GPUREC" import "$TMPDIR/out.jsonl"
    ask 0 gate
}

@test "a card that began with an empty database is held against the merged baseline" {
    acts a 'echo 1'
    on 1 "$GPUREC" run --night 2026-01-01
    acts a 'echo 2'
    on 2 "$GPUREC" run --night 2026-01-02
    acts a 'echo 1'
    on 1 "$GPUREC" run --night 2026-01-03
    merge 2 1
    obstacles '["drift a Fake H100"]'
    run -1 "$GPUREC" gate
    paste_commands
    ask 0 gate
}

@test "a run of another checkout neither hides a failure nor shuts the gate" {
    acts a 'echo 1'
    record 0
    cp a/play.sh "$TMPDIR/play.sh"
    echo '# elsewhere' >>a/play.sh
    on 2 "$GPUREC" run
    cp "$TMPDIR/play.sh" a
    merge 2
    ask 0 gate
    acts a 'exit 1'
    record 0
    acts a 'echo 1'
    echo '# elsewhere' >>a/play.sh
    record 0
    cp "$TMPDIR/play.sh" a
    obstacles '["failing a Fake H100"]'
    ask 4 diff
}

@test "a night that dies leaves the lessons that it never reached unfinished, in a bundle too" {
    acts a 'echo 1'
    acts b 'echo 1'
    record 0
    acts a 'kill -KILL $PPID'
    run -137 "$GPUREC" run
    obstacles '["unfinished a Fake H100", "unfinished b Fake H100"]'
    "$GPUREC" export --baselines --out "$TMPDIR/out.jsonl"
    "$GPUREC" import "$TMPDIR/out.jsonl" --db "$TMPDIR/reader.db"
    ask 1 gate --db "$TMPDIR/reader.db"
    acts a 'echo 1'
    run -1 "$GPUREC" gate
    paste_commands
    ask 0 gate
    "$GPUREC" import "$TMPDIR/out.jsonl"
    ask 0 gate
}

@test "drift that only a trace shows outlasts a blind night" {
    local event='{\"event\": \"result\", \"bytes\": 4, \"digest\": \"$SUM\"}'
    acts a "[ -z \"\$GPUREC_TRACE\" ] || echo \"$event\" >>\"\$GPUREC_TRACE\""
    SUM=1 record 0
    SUM=2 record 0
    for _ in 1 2; do ask 1 run --no-trace; done
    obstacles '["drift a Fake H100"]'
    SUM=1 record 0
    ask 0 gate
}
