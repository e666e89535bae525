#!/usr/bin/env bats
# shellcheck disable=SC2016
load record

setup() {
    setup_record
    PATH=${GPUREC%/*}:$PATH
    OUT="$BATS_TEST_TMPDIR/my report"
}

junit() {
    xmllint --xpath "$1" "$OUT/junit.xml"
}

# A night on which a name and an output are full of markup.
hostile_night() {
    acts "$ODD_NAME" 'echo "took 1.5 ms"; echo plain'
    acts quiet 'echo 1'
    record all
    acts "$ODD_NAME" 'echo "took 1.5 ms"
        printf "</td><script>document.title=1</script><img src=x> ]]> {{content}} [a](b) | \001\377\n"
        seq -s _ 300'
    record all
    "$GPUREC" accept --model '*T4' --reason '<img src=y>' --by '</li><b>' -- "$ODD_NAME"
    "$GPUREC" report --out "$OUT"
}

@test "drift with one cause is one group, whose commands settle it" {
    for lesson in a b quiet z; do acts $lesson 'echo 1'; done
    record all
    fake FAKE_DRIVER=590.1
    for lesson in a b; do acts $lesson 'echo 2'; done
    record all
    acts z 'exit 1'
    record 1
    ask 0 report --out "$OUT"
    holds '[.groups[].title] == ["1 lesson, with no cause on record",
                                 "2 lessons, since the driver went from 580.10.01 to 590.1"]'
    grep -q '5 results need a decision' "$OUT/index.html"
    [[ $(grep -o '^| [a-z]* ' "$OUT/summary.md" | tr -d '| ' | xargs) == 'z a b quiet' ]]
    [[ $(junit 'concat(/*/@tests, " ", /*/@failures, " ", count(//failure[@type="drift"]))') == '8 5 4' ]]
    sed -n 's/^    //p' "$OUT/summary.md" | bash -e
    ask 0 report --out "$OUT"
    holds '.ready and .groups == []'
    [[ $(junit 'concat(count(//failure), " ", count(//skipped))') == '0 1' ]]
}

@test "a cell's page has the diff, marked plots, the environment and the acceptances" {
    acts a 'echo "took 1.5 ms"; echo "sum 1"'
    record 0
    acts a 'echo "took 1.5 ms"; echo "sum 2"'
    fake FAKE_DRIVER=590.1
    record 0
    "$GPUREC" report --out "$OUT"
    run cat "$OUT/$(grep -o 'cells/[^"]*' "$OUT/index.html" | head -n 1)"
    says 'sum <del>1</del>'
    says 'sum <ins>2</ins>'
    says 'driver 580.10.01 -&gt; 590.1</title>'
    says '<ins>590.1</ins>'
    says 'adopted as the first passing result'
    says 'accept a --model'
}

@test "evidence of older sources never reads as a pass" {
    acts a 'echo 1'
    record 0
    echo '# edited' >>a/play.sh
    "$GPUREC" report --out "$OUT"
    grep -q 'out of date' "$OUT/index.html"
    grep -q 'out of date' "$OUT/summary.md"
    [[ $(junit 'count(//skipped)') == 1 ]]
}

@test "pages of an earlier report go, and the user's files stay" {
    acts a 'echo 1'
    record all
    "$GPUREC" report --out "$OUT"
    local page=("$OUT"/cells/*T4*)
    cp "${page[0]}" "$OUT/cells/kept.html"
    echo mine | tee "$OUT/notes.txt" >"$OUT/cells/mine-0123456789ab.html"
    record 0 --db "$BATS_TEST_TMPDIR/other.db"
    cd "$TMPDIR"
    "$GPUREC" report --out "$OUT" --db ../other.db
    [[ ! -e ${page[0]} && -e $OUT/notes.txt && $(find "$OUT/cells" -type f | wc -l) == 3 ]]
    run -2 "$GPUREC" report --db ../other.db
    run -2 "$GPUREC" report --db ../other.db --out "$OUT/notes.txt"
}

@test "markup in names and output stays text in XML and Markdown" {
    hostile_night
    [[ $(junit 'string(//testcase[failure]/@name)') == "$ODD_NAME" ]]
    [[ $(junit 'string(//failure)') == *'</td><script>'* ]]
    run grep -v '^    ' "$OUT/summary.md"
    [[ $output != *'<'* ]]
    says '| -a &lt;b> \& "c" '\''\$(d)'\'' \*\[e\]\|\`f\` | **drift** (large) | same |'
}

@test "only rounding is offered in bulk" {
    for lesson in far1 far2 near1 near2; do acts $lesson 'echo norm 1.41421354'; done
    record 0
    for lesson in far1 far2; do acts $lesson 'echo norm 1.55421354'; done
    for lesson in near1 near2; do acts $lesson 'echo norm 1.41421366'; done
    record 0
    "$GPUREC" report --out "$OUT"
    run sed -n 's/.*<div class="command"><code>gpurec accept \(.*\) --model.*/\1/p' "$OUT/index.html"
    [[ ${lines[*]} == 'far1 far2 near1 near2 --rounding' && ${#lines[@]} == 3 ]]
}

@test "the evidence of a large buffer and of a large picture travels in a bundle" {
    script_lesson picture 'printf "P5 1000 500 255\n" >a.pgm; head -c 500000 /dev/zero | tr "\0" "$SHADE" >>a.pgm'
    script_lesson dump 'head -c 3000000 /dev/zero | tr "\0" "\377" >a.bin; printf "$SHADE" >>a.bin'
    SHADE=a record 0
    SHADE=z record 0
    "$GPUREC" export --out "$TMPDIR/all.jsonl"
    lines_match_schema "$TMPDIR/all.jsonl"
    rm -r "$XDG_CACHE_HOME" .gpurec
    "$GPUREC" import "$TMPDIR/all.jsonl"
    "$GPUREC" report --out "$OUT"
    [[ $(grep -c '<img' "$OUT"/cells/picture*) == 3 ]]
    grep -q 'Where they lie (the first at 3,000,000)' "$OUT"/cells/dump*
}
