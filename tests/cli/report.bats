#!/usr/bin/env bats
# shellcheck disable=SC2016
load repository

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

# preview LESSON NUMBER: prints the samples of that picture on the lesson's page, a row to a line.
preview() {
    grep -o 'base64,[^"]*' "$OUT/cells/$1"* | sed -n "$2s/^base64,//p" | base64 -d |
        python3 "$BATS_TEST_DIRNAME/png.py" read
}

@test "a preview shows a checkerboard through what is transparent" {
    local write="python3 '$BATS_TEST_DIRNAME/png.py' write"
    acts clear "$write 9 255 0 0 0 >a.png" && record 0
    acts clear "$write 9 255 0 0 51 >a.png" && record 0
    "$GPUREC" report --out "$OUT"
    # Squares are eight pixels wide, and the new picture is a fifth opaque.
    [[ $(preview clear 1 | cut -d ' ' -f 1,8,9) == '204,204,204 204,204,204 153,153,153' ]]
    [[ $(preview clear 2 | cut -d ' ' -f 1,8,9) == '214,163,163 214,163,163 173,122,122' ]]
    [[ $(preview clear 3 | cut -d ' ' -f 1,9) == '255,255,0 255,255,0' ]]
}

@test "a preview of a bitmap is black for 1, in PBM's text form and in its packed one" {
    acts text 'printf "P1 3 2\n100\n001\n" >a.pbm'
    acts packed 'printf "P4 3 2\n\200\040" >a.pbm'
    record 0
    acts text 'printf "P1 3 2\n100\n011\n" >a.pbm'
    acts packed 'printf "P4 3 2\n\200\140" >a.pbm'
    record 0
    "$GPUREC" report --out "$OUT"
    local black=0,0,0 white=255,255,255 yellow=255,255,0
    for lesson in text packed; do
        [[ $(preview $lesson 1) == "$black $white $white"$'\n'"$white $white $black" ]]
        [[ $(preview $lesson 2) == "$black $white $white"$'\n'"$white $black $black" ]]
        [[ $(preview $lesson 3) == "$black $black $black"$'\n'"$black $yellow $black" ]]
    done
}

@test "a page says so where the record has too little of a changed result to draw it" {
    local copy='echo "{\"event\":\"result\",\"bytes\":4,\"digest\":\"$DIGEST\"}" >>"${GPUREC_TRACE:-/dev/null}"'
    acts digest "$copy"
    acts words 'echo "sum $DIGEST"'
    DIGEST=10 record 0
    DIGEST=11 record 0
    "$GPUREC" report --out "$OUT"
    grep -q 'too little of the two versions to draw their values' "$OUT"/cells/digest*
    run -1 grep 'too little' "$OUT"/cells/words*
}

@test "a page says so where an old drift has its size, but nothing to draw" {
    script_lesson dump 'head -c 3000000 /dev/zero | tr "\0" "\377" >a.bin; printf "$SHADE" >>a.bin'
    SHADE=a record 0
    SHADE=z record 0
    "$GPUREC" report --out "$OUT"
    run -1 grep 'too little' "$OUT"/cells/dump*
    # As a release wrote it that kept no profile of the changed values.
    "$GPUREC" export --out "$TMPDIR/all.jsonl"
    head -n -1 "$TMPDIR/all.jsonl" | jq -c 'del(.. | objects | .profile)' >"$TMPDIR/old.jsonl"
    sum=$(sha256sum <"$TMPDIR/old.jsonl" | cut -c -64)
    printf '{"sha256":"%s"}\n' "$sum" >>"$TMPDIR/old.jsonl"
    rm -r "$XDG_CACHE_HOME" .gpurec dump/evidence
    "$GPUREC" import "$TMPDIR/old.jsonl"
    "$GPUREC" report --out "$OUT"
    grep -q 'too little of the two versions to draw them' "$OUT"/cells/dump*
    run -1 grep 'Where they lie' "$OUT"/cells/dump*
}

@test "the JSON's commands are for this shell, and the files' for any checkout" {
    acts a 'echo sum 100' && record 0
    acts a 'echo sum 101' && record 0
    cd ..
    ask 0 report course --out "$OUT"
    holds '.groups[0].commands | length == 1 and (.[0] | contains("--course course") and (contains("--run") | not))'
    grep -q '^    gpurec accept a .*--run' "$OUT/summary.md"
    run -1 grep -e --course "$OUT/summary.md"
}

@test "a command from an old report accepts nothing that it did not show" {
    acts a 'echo sum 100' && record 0
    acts a 'echo sum 101' && record 0
    "$GPUREC" report --out "$OUT"
    acts a 'echo sum -5' && record 0
    run -2 bash -ec "$(sed -n 's/^    //p' "$OUT/summary.md")"
    says 'read a newer report'
    run -1 "$GPUREC" diff
}

@test "a doubt does not hide a slowdown, which accepting it would take too" {
    local line='echo "The scan never once returned incorrect sums"'
    local launch='echo "{\"event\":\"kernel\",\"name\":\"k\",\"grid\":[1,1,1],\"block\":[1,1,1],\"ns\":$NS}" >>"${GPUREC_TRACE:-/dev/null}"'
    acts a "$line; $launch"
    NS=1000000 record 0
    NS=9000000 record 0
    "$GPUREC" report --out "$OUT"
    grep -q 'unsure: .*9 ms' "$OUT/summary.md"
    run cat "$OUT"/cells/*
    says 'it differs from its baseline too'
    says 'makes this result the baseline on this model, with its values and its times'
}

@test "small values that are far off come before the last digits of huge ones" {
    cuda_lesson a 'i < 500 ? x * 1e5f / 7.0f : x / 1e5f'
    cuda_lesson shorter x 1000
    record host
    cuda_lesson a 'i < 500 ? x * 1e5f * (1 / 7.0f) : i > 900 ? -x / 1e5f : x / 1e5f'
    cuda_lesson shorter x 990
    record host
    "$GPUREC" report --out "$OUT"
    run cat "$OUT"/cells/*
    says '<strong>99</strong> of them moved far'
    says $'<tbody>\n<tr><th scope="row">999</th><td>0.01</td><td>-0.01</td>'
    says 'its length changed to 990 f32 values, and 10 differ or are in only one version'
}

@test "the index says where lessons come from other runs, and where the course lies in its checkout" {
    git init -q "$BATS_TEST_TMPDIR"
    for lesson in a b; do acts $lesson 'echo 1'; done
    record 0
    fake FAKE_DRIVER=590.1
    acts a 'echo 2'
    record 0 --only a
    "$GPUREC" report --out "$OUT"
    run cat "$OUT/index.html"
    says '1 lesson from earlier runs, 1 with another driver or toolkit'
    says 'in its folder <code>course/</code>'
}
