#!/usr/bin/env bats
# Upgrading format 1, and judging old nights by today's rules. The first release recorded
# tests/fixtures/format-1/every-status on the host: two quiet nights, a build, and a night on which
# BAD=1 and the like brought every status and every kind of finding.
# shellcheck disable=SC2016

load record

setup() {
    setup_course
    FIXTURE=$REPO/tests/fixtures/format-1/every-status
    cp -r "$FIXTURE/course/." .
    DB=.gpurec/evidence.db
    install -D -m 644 "$FIXTURE/evidence.db" "$DB"
}

views() {
    for view in latest history nights acceptances; do
        sqlite3 -header "$1" "SELECT * FROM $view ORDER BY 1, 2, 3, 4"
    done
}

@test "the old file is kept, and the views give what they gave" {
    run -4 "$GPUREC" diff
    says 'The old file is kept as'
    diff <(sqlite3 "$DB.format-1" .dump) <(sqlite3 "$FIXTURE/evidence.db" .dump)
    diff <(views "$DB") <(views "$DB.format-1")
    [[ $(sqlite3 "$DB" 'PRAGMA user_version') == 3 && $(ls .gpurec) == $'evidence.db\nevidence.db.format-1' ]]
    run "$GPUREC" doctor
    says 'is sound'
}

@test "the course's bundles of format 1 open whole" {
    for bundle in "$REPO"/db/bundles/{h100,h200}-2026-12-25.jsonl; do
        [[ $(head -n 1 "$bundle" | jq .version) == 1 ]]
        "$GPUREC" import "$bundle" --no-transcripts --db old.db
    done
    [[ $(sqlite3 old.db "SELECT count(*), count(DISTINCT lesson) FROM history WHERE status = 'passed'") == '121|21' ]]
}

@test "every status and finding is judged again as it was on its night" {
    ask 4 diff
    holds '[.lessons[] | [.name, .state] + [(.drift + .unsure)[].kind] | join(" ")] == ["broken failing",
        "copy built", "copy drift result", "crashed failing status", "failed failing status output",
        "known known", "long same", "missing missing status", "output drift output",
        "skipped skipped", "steady same", "timeout failing status", "timing drift timing",
        "traced drift result launch launch build", "unsure unsure timing"]'
}

@test "an upgraded database and its old bundle hold the same, and give the old transcripts" {
    xz -dc "$FIXTURE/bundle.jsonl.xz" >"$TMPDIR/old.jsonl"
    ask 0 import "$TMPDIR/old.jsonl" --no-transcripts
    holds '.added == {runs: 0, results: 0, decisions: 0}'
    "$GPUREC" export --out "$TMPDIR/upgraded.jsonl"
    "$GPUREC" import "$TMPDIR/old.jsonl" --db "$TMPDIR/b.db" --no-transcripts
    "$GPUREC" export --db "$TMPDIR/b.db" --out "$TMPDIR/imported.jsonl"
    cmp "$TMPDIR/upgraded.jsonl" "$TMPDIR/imported.jsonl"
    "$GPUREC" import "$TMPDIR/upgraded.jsonl" --db "$TMPDIR/c.db" --evidence "$TMPDIR/new"
    mkdir "$TMPDIR/old"
    tar xf "$FIXTURE/transcripts.tar.xz" -C "$TMPDIR/old"
    diff -r "$TMPDIR/old" "$TMPDIR/new"
}

@test "the first night after an upgrade is quiet, and an old digest still finds a change" {
    rm -r broken timing
    night 1
    holds '[.lessons[] | select(.verdict != "same" and .status != "skipped") | .name] == ["missing", "timing"]'
    BAD=1 night 1 --only copy
    holds '[.lessons[0].drift[].kind] == ["result"]'
}

@test "an upgrade that fails or is killed leaves the old file as it was" {
    run -3 bash -c 'ulimit -f 100; "$0" diff' "$GPUREC"
    cmp "$DB" "$FIXTURE/evidence.db"
    for delay in 0.01 0.02 0.04 0.06 0.09; do
        "$REPO/tests/kill-after" "$delay" "$GPUREC" history steady || true
        diff <(views "$DB") <(views "$FIXTURE/evidence.db")
    done
    ask 4 diff
}

@test "a file that can't be written is read without being changed" {
    chmod -R a+rX,a-w .gpurec
    local as_reader=()
    ((EUID)) || as_reader=(setpriv --bounding-set=-dac_override)
    run -0 "${as_reader[@]}" "$GPUREC" history output --json
    chmod -R u+w .gpurec
    holds '.histories[0].results | length == 3'
    cmp "$DB" "$FIXTURE/evidence.db"
}

@test "today's rules reach an old night, and a baseline that they fail is no known failure" {
    use_fake_driver
    rm -r ./* .gpurec
    script_lesson a 'echo "${SAYS:-fine}"'
    ask 0 run
    "$GPUREC" export --out "$TMPDIR/night.jsonl"
    export SAYS='Mismatch at index 3'
    # The night as rules that don't know this phrase would have recorded it.
    head -n -1 "$TMPDIR/night.jsonl" |
        jq -c 'del(.verdict.edition) | (.result.samples[]?.output) |= env.SAYS + "\n"' >"$TMPDIR/old.jsonl"
    printf '{"sha256":"%s"}\n' "$(sha256sum <"$TMPDIR/old.jsonl" | cut -c -64)" >"$TMPDIR/sum"
    cat "$TMPDIR/sum" >>"$TMPDIR/old.jsonl"
    rm -r .gpurec
    "$GPUREC" import "$TMPDIR/old.jsonl"
    ask 4 diff
    ask 1 gate
    holds '[.obstacles[].kind] == ["failing"]'
    ask 4 run
    "$GPUREC" accept a --reason 'it shows a race'
    ask 0 run
    holds '.lessons[0].known'
}

@test "the docs' queries give a lesson's output and a kernel's times over all nights" {
    for _ in 1 2 3; do "$GPUREC" run --device host --only steady; done
    "$GPUREC" export --out "$TMPDIR/all.jsonl"
    local printed
    printed=$(sqlite3 "$DB" "SELECT hex(output) FROM outputs WHERE lesson = 'steady' ORDER BY run" | sort)
    [[ $printed == "$(jq -r '.result | select(.lesson == "steady") | .samples[0].output.base64' "$TMPDIR/all.jsonl" |
        while read -r text; do base64 -d <<<"$text" | basenc --base16; done | sort)" ]]
    [[ $(sqlite3 "$DB" "SELECT DISTINCT output FROM outputs WHERE lesson = 'long'") == "$(seq 5000)" ]]
    script_lesson varied 'echo "a \"b\" $$, c\\d  $(($$ * 7)) e"; echo $$ >>'"'$TMPDIR/pids'"
    for _ in 1 2 3; do "$GPUREC" run --device host --only varied; done
    [[ $(sqlite3 "$DB" 'SELECT count(words) FROM results') -gt 0 ]]
    [[ $(sqlite3 "$DB" "SELECT output FROM outputs WHERE lesson = 'varied'" | grep . | sort) == \
        "$(sed -n '1p; 9p; 11p' "$TMPDIR/pids" | while read -r p; do echo "a \"b\" $p, c\\d  $((p * 7)) e"; done | sort)" ]]
    run -0 sqlite3 "$DB" "SELECT night, kernel, grid, ns FROM kernel_times WHERE lesson = 'traced' ORDER BY night"
    [[ $output == $'2026-12-21|add|[8,1,1]|2048\n2026-12-22|add|[8,1,1]|2048\n2026-12-23|add|[7,1,1]|2048' ]]
    sed -n '/^```sql/,/^```$/{/```/!p}' "$REPO/docs/database.md" | sqlite3 -bail "$DB"
}

@test "in git, its baselines get their files, and a clone judges by them alike" {
    git init -q
    night 4
    git add -A && git -c user.name=tester -c user.email=tester@example.org commit -qm Start
    jq -e '.log[-1].kind == "accept"' known/evidence/baseline-host.json
    before=$(jq -c '[.lessons[] | [.name, .status, .known, .baseline]]' <<<"$output")
    rm -r .gpurec
    night 4
    [[ $(jq -c '[.lessons[] | [.name, .status, .known, .baseline]]' <<<"$output") == "$before" ]]
}

@test "a database of format 2 is upgraded in place" {
    xz -dc "$REPO/tests/fixtures/format-2/evidence.db.xz" >"$TMPDIR/2.db"
    before=$(views "$TMPDIR/2.db")
    ask 4 diff
    expected=$output
    ask 4 diff --db "$TMPDIR/2.db"
    [[ ${output//--db $TMPDIR\/2.db /} == "$expected" ]]
    [[ $(sqlite3 "$TMPDIR/2.db" 'PRAGMA user_version') == 3 && $(views "$TMPDIR/2.db") == "$before" ]]
}

@test "what only a later release can have written is called newer" {
    ask 4 diff
    for change in "UPDATE decisions SET kind = 'bless' WHERE key = 1" 'PRAGMA user_version = 4' \
        "UPDATE environments SET facts = json_set(facts, '\$.later', key)" \
        "UPDATE decisions SET facts = json_set(facts, '\$.later', 1)"; do
        cp "$DB" "$TMPDIR/later.db"
        sqlite3 "$TMPDIR/later.db" "$change"
        run -2 "$GPUREC" diff --db "$TMPDIR/later.db"
        says 'is from a newer release'
    done
}
