#!/usr/bin/env bats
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
