#!/usr/bin/env bats
# export and import, between two checkouts of one course.
# shellcheck disable=SC2154

load helpers
load fake_driver

setup() {
    setup_course
    script_lesson add 'echo sum 3'
    script_lesson 'two words' 'printf "a\000b\377\n"'
    OTHER=$BATS_TEST_TMPDIR/other
    BUNDLE=$BATS_TEST_TMPDIR/night.jsonl
    cp -r "$COURSE" "$OTHER"
}

# imports EXIT_CODE ARGUMENT...: into the other checkout; $output is the JSON.
imports() {
    run "-$1" --separate-stderr "$GPUREC" import --course "$OTHER" --json "${@:2}"
}

exports() {
    run -0 --separate-stderr "$GPUREC" export --out "$BUNDLE" --json "$@"
}

snapshot() {
    (cd "$1" && find . | sort && find . -type f -exec sha256sum {} + | sort)
}

@test "an import gives the other checkout the same transcripts, once" {
    night 0 --night 2026-03-01
    night 0 --night 2026-03-01
    exports
    matches_schema export
    holds '.runs == 2 and .results == 4 and .decisions == 2'
    imports 0 "$BUNDLE"
    matches_schema import
    holds '.added == {runs: 2, results: 4, decisions: 2} and .first_baselines == 2'
    holds '.transcripts.appended == 4'
    diff -r --exclude=.gpurec "$COURSE" "$OTHER"

    before=$(snapshot "$OTHER")
    imports 0 "$BUNDLE" "$BUNDLE"
    holds '.added == {runs: 0, results: 0, decisions: 0} and .transcripts.appended == 0'
    [ "$(snapshot "$OTHER")" = "$before" ]
}

@test "every line of a bundle matches the schema, and none names this machine" {
    night 0
    exports
    lines_match_schema "$BUNDLE"
    lines_match_schema "$REPO/tests/fuzz/seeds/bundle/every-field"
    run -1 grep -F "$BATS_TEST_TMPDIR" "$BUNDLE"
    [ "$(head -n -1 "$BUNDLE" | sha256sum | cut -c -64)" = "$(tail -n 1 "$BUNDLE" | jq -r .sha256)" ]
}

@test "a node with only the baselines reaches the same verdicts" {
    night 0
    night 0
    night 0
    exports --baselines
    holds '.runs == 2 and .decisions == 2'
    imports 0 "$BUNDLE" --no-transcripts
    [ ! -e "$OTHER/add/evidence" ]
    echo 'echo sum 4' | tee add/play.sh >"$OTHER/add/play.sh"
    night 1
    here=$(jq '[.lessons[] | {name, status, verdict, drift}]' <<<"$output")
    COURSE=$OTHER night 1
    holds "[.lessons[] | {name, status, verdict, drift}] == $here"
    holds '[.lessons[].verdict] == ["drift", "same"]'
}

@test "import says when an earlier adoption or an acceptance moves a baseline" {
    night 0
    first=$(jq -r .run <<<"$output")
    COURSE=$OTHER night 0
    exports
    imports 0 "$BUNDLE"
    holds "[.moved_baselines[] | .to == \"$first\" and (.accepted | not)] == [true, true]"

    echo 'echo sum 4' >add/play.sh
    night 1
    "$GPUREC" accept add --reason 'a new input' --by tester
    exports --latest
    run -0 "$GPUREC" import --course "$OTHER" "$BUNDLE"
    [[ $output == *"baseline of add on host"*"from run $first"*"accepted by tester: a new input"* ]]
    [[ $output != *"baseline of two words"* ]]
}

@test "bundles merge to the same database in either order" {
    night 0
    COURSE=$OTHER night 0
    "$GPUREC" export --out ../a.jsonl
    "$GPUREC" export "$OTHER" --out ../b.jsonl
    "$GPUREC" import ../b.jsonl
    imports 0 ../a.jsonl
    "$GPUREC" export --out ../a.jsonl
    "$GPUREC" export "$OTHER" --out ../b.jsonl
    cmp ../a.jsonl ../b.jsonl
}

@test "one cut, altered or newer bundle is refused by name, and nothing changes" {
    night 0
    exports
    head -n 3 "$BUNDLE" >../cut.jsonl
    sed 's/sum 3/sum 4/' "$BUNDLE" >../altered.jsonl
    sed '1s/2/3/' "$BUNDLE" >../newer.jsonl
    before=$(snapshot "$OTHER")
    for case in 'cut:cut short' 'altered:altered' 'newer:newer release' 'absent:No such file'; do
        imports 2 "$BUNDLE" "../${case%:*}.jsonl"
        [[ $stderr == *"${case%:*}.jsonl"*"${case#*:}"* ]]
        [ "$(snapshot "$OTHER")" = "$before" ]
    done
}

@test "bundles that disagree about a run are refused together" {
    night 0
    exports
    head -n -1 "$BUNDLE" | sed 's/"output":"sum 3/"output":"sum 4/' >../rival.jsonl
    sum=$(sha256sum <../rival.jsonl | cut -c -64)
    printf '{"sha256":"%s"}\n' "$sum" >>../rival.jsonl
    imports 2 "$BUNDLE" ../rival.jsonl
    [[ $stderr == *"rival.jsonl, line "*"result of add"*differs* ]]
    [ ! -e "$OTHER/add/evidence" ]
    exports "$OTHER"
    holds '.results == 0'
}

@test "transcripts go only to lessons that the course has, or under --evidence" {
    night 0 --night 2026-03-01
    exports
    rm -r "$OTHER/add"
    imports 0 "$BUNDLE" --evidence ../elsewhere
    cmp add/evidence/run-2026-03-01.txt ../elsewhere/add/evidence/run-2026-03-01.txt
    [ ! -e "$OTHER/two words/evidence" ]
    imports 0 "$BUNDLE"
    holds '.transcripts == {appended: 1, without_folder: 1}'
    [ ! -e "$OTHER/add" ]
}

@test "a transcript behind a link is not written, and the others are" {
    night 0 --night 2026-03-01
    exports
    mkdir ../outside
    ln -s "$BATS_TEST_TMPDIR/outside" "$OTHER/add/evidence"
    imports 3 "$BUNDLE"
    [[ $stderr == *"were imported, but a transcript was not written"* ]]
    holds '.added.results == 2 and .transcripts.appended == 1'
    [ -z "$(ls ../outside)" ]
}

@test "export narrows by run, date and model, and refuses what makes no sense" {
    night 0 --night 2026-03-01
    first=$(jq -r .run <<<"$output")
    night 0 --night 2099-03-02
    exports --run "${first: -8}"
    holds '.runs == 1 and .decisions == 2'
    exports --since 2099-03-02
    holds '.runs == 1 and .decisions == 0'
    exports --model 'HO*'
    holds '.runs == 2'
    exports --model '*H100*'
    holds '.runs == 0'
    [[ $stderr == *"bundle is empty"* ]]

    before=$(snapshot "$BATS_TEST_TMPDIR/course")
    run -2 "$GPUREC" export
    run -2 "$GPUREC" export --out x.jsonl --since yesterday
    run -2 "$GPUREC" export --out x.jsonl --run nothing
    run -2 "$GPUREC" export --out add
    run -2 "$GPUREC" export --out .gpurec/evidence.db
    [[ $output == *"the database itself"* ]]
    [ "$(snapshot "$BATS_TEST_TMPDIR/course")" = "$before" ]
}

@test "whatever a night can record, a bundle can carry" {
    use_fake_driver
    use_fake_nvcc
    mkdir cuda unbuildable unplannable
    echo 'int main() { return 0; }' >cuda/main.cu
    echo 'int main() { return nothing; }' >unbuildable/main.cu
    printf '// Build: nvcc "main.cu\nint main() {}\n' >unplannable/main.cu
    script_lesson crashes 'kill -SEGV $$'
    script_lesson hangs 'sleep 9' '"timeout": 0.1'
    script_lesson newer 'true' '"min_compute": "12.0"'
    script_lesson $'odd \t"<name>' 'exit 1'
    # shellcheck disable=SC2016
    script_lesson timed 'cat events >>"${GPUREC_TRACE:-/dev/null}"'
    echo '{"event": "kernel", "name": "", "grid": [0], "block": [1], "ns": 1e18}
        {"event": "result", "bytes": 1e11, "digest": ""}' >timed/events
    run -4 "$GPUREC" run
    echo '# changed' >>timed/play.sh
    rm -r add
    run -4 "$GPUREC" run
    "$GPUREC" accept --all --reason $'caf\xe9\nsecond line' --by tester
    run -4 "$GPUREC" run --build-only --arch sm_80

    exports
    lines_match_schema "$BUNDLE"
    output=$(jq -s 'map(.verdict // empty)' "$BUNDLE")
    holds 'map(.status) | unique | length == 8'
    holds 'any(.duel_old)'
    "$GPUREC" import "$BUNDLE" --db ../copy.db --evidence ../evidence
    "$GPUREC" export --db ../copy.db --out ../again.jsonl
    cmp "$BUNDLE" ../again.jsonl
    diff -r timed/evidence ../evidence/timed/evidence
}
