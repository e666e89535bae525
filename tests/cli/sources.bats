#!/usr/bin/env bats
# The changed source lines that diff, review, why and the report show beside drift.
# shellcheck disable=SC2016
load record

setup() {
    setup_record
}

# A lesson that drifts on its next night, whichever of its files is edited before that.
prepare() {
    record host
    acts a 'echo 2'
}

lesson_with() {
    acts a 'echo 1'
    cat >"a/$1"
}

@test "diff, review, why and the report show the changed lines with their neighbours" {
    seq 20 | lesson_with data.txt
    prepare
    sed -i -e 's/^5$/five/' -e '/^15$/d' a/data.txt
    record host
    local excerpt='  source: a/data.txt
       3 | 3
       4 | 4
  -    5 | 5
  +    5 | five
       6 | 6
       7 | 7
     ... |
      13 | 13
      14 | 14
  -   15 | 15
      15 | 16
      16 | 17
'
    run -1 "$GPUREC" diff
    says "$excerpt  \$ "
    run -1 "$GPUREC" review <<<q
    says "${excerpt}[a]ccept"
    run -1 "$GPUREC" why a --device host
    says "$excerpt"
    for command in diff 'why a --device host'; do
        # shellcheck disable=SC2086
        ask 1 $command
        holds '(.lessons[0] // .).sources.files[0] | .path == "a/data.txt" and .lines[2:4] ==
               [{kind: "removed", before: 5, after: null, text: "5"},
                {kind: "added", before: null, after: 5, text: "five"}]
               and .lines[-1] == {kind: "same", before: 17, after: 16, text: "17"}'
    done
    "$GPUREC" report --out "$TMPDIR/report"
    grep -F '<td class="number">5 +</td><td>five</td>' "$TMPDIR"/report/cells/*.html
}

@test "a changed command is shown, and unchanged files are not" {
    script_lesson a 'echo "$1"'
    record host
    echo '{"run": ["sh", "play.sh", "more"]}' >a/lesson.json
    record host
    run -1 "$GPUREC" diff
    says 'the commands went from `sh play.sh` to `sh play.sh more`'
    [[ $output != *'source: a/play.sh'* ]]
    ask 1 diff
    holds '.lessons[0].causes[] | select(.what == "flags") | .to == "sh play.sh more"'
}

@test "a stamp is no change, and line numbers count it as an editor does" {
    printf '%s\n' '// Day 1' '#define A 1' '#define B 1' | lesson_with sizes.cuh
    prepare
    printf '%s\n' '// Day 1' '//' '// Verified 2026-08-30 on a Tesla T4 (compute capability 7.5), driver' \
        '// 595.84, CUDA 12.6 (V12.6.85). Transcript: evidence/run-2026-08-30.txt' \
        '#define A 1' '#define B 1' >a/sizes.cuh
    record host
    ask 1 diff
    holds '.lessons[0].sources == null'
    sed -i 's/B 1/B 2/' a/sizes.cuh
    record host
    ask 1 diff
    holds '[.lessons[0].sources.files[].lines[] | select(.kind == "added") | .after] == [6]'
    run -1 "$GPUREC" why a --device host
    says '+    6 | #define B 2'
}

@test "binary and huge files are only named, as is one whose line ends changed" {
    printf 'a\0b' | lesson_with cat.bin
    seq 200000 >a/huge.txt
    echo same >a/ends.txt
    echo old >a/old.txt
    prepare
    printf 'a\0c' >a/cat.bin
    echo more >>a/huge.txt
    printf 'same\r\n' >a/ends.txt
    mv a/old.txt a/new.txt
    record host
    ask 1 diff --full
    holds '[.lessons[0].sources.files[] | [.path, .change, .omitted, (.lines | length)]] ==
           [["a/cat.bin", "changed", "binary", 0], ["a/ends.txt", "changed", "line-ends", 0],
            ["a/huge.txt", "changed", "too-large", 0], ["a/new.txt", "added", null, 1],
            ["a/old.txt", "removed", null, 1]]'
    run -1 "$GPUREC" diff
    says 'source: a/cat.bin (changed; it is binary)'
}

@test "the excerpt is bounded and puts code first, and --full has all of it" {
    seq 2000 | lesson_with z.cuh
    prepare
    seq 2001 4000 >a/z.cuh
    for name in b c d e f g; do printf '%01000d\n' 1 >a/$name.txt; done
    record host
    ask 1 diff
    holds '.lessons[0].sources | .left_out == 2 and (.files | length) == 5
           and (.files[0] | .path == "a/z.cuh" and (.lines | length) == 30 and .left_out == 3970)
           and (.files[1].lines[0].text | length) < 420'
    run -1 "$GPUREC" diff
    says '3970 more lines; `diff --full` shows all'
    says 'source: 2 more files'
    ask 1 diff --full
    holds '.lessons[0].sources | .left_out == 0 and [.files[].lines | length] == [4000, 1, 1, 1, 1, 1, 1]
           and (.files[1].lines[0].text | length) == 1000'
}

@test "source text stays text in the terminal and in HTML" {
    echo plain | lesson_with $'<i>\e.txt'
    prepare
    printf '<script>\033]0;title\007\377\n' >a/$'<i>\e.txt'
    record host
    run -1 "$GPUREC" diff
    [[ $output != *$'\e'* && $output != *$'\a'* ]]
    says '| <script>\x1b]0;title\x07\xff'
    ask 1 diff
    "$GPUREC" report --out "$TMPDIR/report"
    run cat "$TMPDIR"/report/cells/*.html
    says '<code>a/&lt;i&gt;\x1b.txt</code>'
    says '<td>&lt;script&gt;\x1b'
}

@test "a file that the record lacks is named, and the rest is shown" {
    echo old | lesson_with data.txt
    prepare
    echo new >a/data.txt
    record host
    /usr/bin/python3 -c 'import hashlib, sqlite3
with sqlite3.connect(".gpurec/evidence.db") as db:
    db.execute("DELETE FROM contents WHERE hash = ?", [hashlib.sha256(b"old\n").hexdigest()])'
    run -1 "$GPUREC" diff
    says 'source: a/data.txt (changed; the record lacks a version of it)'
    says '{+2+}'
}
