#!/usr/bin/env bats
# gpurec docs, on a fake GPU with sources that are built as plain C++.
# shellcheck disable=SC2016
load helpers
load fake_driver
load plan_helpers

setup() {
    setup_course
    use_fake_driver 'Fake H100:9.0'
    use_fake_nvcc
    put a/a.cu '// Day 1' '// Build: nvcc -o a a.cu' '' '#include "../h.cuh"' 'int main() {' \
        '    // snippet: body' '    printf("line %d\n", __LINE__);' '    // end snippet' \
        '    printf("took %d ms\n", getpid() % 9 + 10);' '}'
    put h.cuh '#include <stdio.h>' '// snippet: shared' '#include <unistd.h>' '// end snippet'
    put a/README.md '# A' '<!-- gpurec:compile -->' '<!-- /gpurec -->' 'Prose.  ' \
        '<!-- gpurec:output -->' '<!-- /gpurec -->' '<!-- gpurec:snippet body -->' '<!-- /gpurec -->'
}

# record EXIT_CODE NIGHT [FLAG...]
record() {
    run "-$1" --separate-stderr "$GPUREC" run --no-trace --json --night "$2" "${@:3}"
}

# docs EXIT_CODE [FLAG...]
docs() {
    run "-$1" --separate-stderr "$GPUREC" docs --json "${@:2}"
}

stamps() {
    grep -c Verified a/a.cu || true
}

@test "stale places are named, then mended, and stamping causes no drift" {
    record 0 2026-01-01
    before=$(identity)
    docs 1 --check
    matches_schema docs
    holds '[.stale[] | "\(.path):\(.line) \(.kind)"] ==
        ["a/a.cu:1 stamp", "a/README.md:2 compile", "a/README.md:5 output", "a/README.md:7 snippet"]'
    [[ $(stamps) == 0 ]]
    docs 0
    [[ $(sed -n 3,4p a/a.cu) == $'//\n// Verified 2026-01-01 on a Fake H100 (compute capability 9.0), driver'* ]]
    grep -qF 'CUDA 13.0 (V13.0.1). Transcript: evidence/run-2026-01-01.txt' a/a.cu
    grep -qx 'nvcc -o a a.cu' a/README.md
    grep -qx 'line 7' a/README.md
    grep -qxF 'printf("line %d\n", __LINE__);' a/README.md
    docs 0 --check
    [[ $(identity) == "$before" ]]
    record 0 2026-01-02
    holds '.lessons[0].verdict == "same"'
}

@test "a later quiet night and a moved time are not stale; a changed value is" {
    record 0 2026-01-01
    docs 0
    record 0 2026-01-02
    sed -i 's/took .. ms/took 95 ms/' a/README.md
    docs 0 --check
    docs 0 --refresh
    grep -q 'Verified 2026-01-02' a/a.cu
    sed -i 's/^line 7/line 8/' a/README.md
    docs 1 --check
    holds '[.stale[].kind] == ["output"]'
}

@test "each GPU model gets a stamp, and the host none" {
    put a/a.cu '// Build: nvcc -o a a.cu' "$MAIN"
    rm a/README.md
    record 0 2026-01-01 --build-only --arch sm_90
    docs 0
    [[ $(stamps) == 0 ]]
    record 0 2026-01-01
    docs 0
    use_fake_driver 'NVIDIA Fake:8.0'
    record 0 2026-01-02
    docs 1 --check
    docs 0
    [[ $(stamps) == 2 ]]
    grep -q 'Verified 2026-01-02 on an NVIDIA Fake' a/a.cu
}

@test "an edit takes the stamp away until it has passed and its drift is accepted" {
    record 0 2026-01-01
    docs 0
    sed -i 's/"line/"row/' a/a.cu
    docs 1
    holds '[.stale[].kind] == ["output"] and [.mended[].kind] == ["stamp", "snippet"]'
    record 1 2026-01-02
    docs 1
    [[ $(stamps) == 0 ]]
    "$GPUREC" accept a --reason 'New wording' --by Tester
    docs 0
    [[ $(stamps) == 1 ]]
    grep -qx 'row 7' a/README.md
}

@test "a failing lesson is not stamped, and a stamp with no run behind it is stale" {
    put a/a.cu '// Verified 2026-01-01 on a Fake H100. Transcript: evidence/run-2026-01-01.txt' \
        'int main() { return 1; }'
    rm a/README.md
    record 4 2026-01-01
    docs 1 --check
    docs 0
    [[ $(<a/a.cu) == 'int main() { return 1; }' ]]
}

@test "a course that has never been marked is not stale" {
    put a/a.cu "$MAIN"
    rm a/README.md
    record 0 2026-01-01
    docs 0 --check
}

@test "CRLF, a BOM, the mode and all other bytes stay" {
    sed -i '1s/^/\xef\xbb\xbf/; s/$/\r/' a/a.cu a/README.md
    printf 'caf\xe9, and no newline' >>a/README.md
    chmod 664 a/a.cu
    umask 077
    cp -r a "$TMPDIR/before"
    record 0 2026-01-01
    docs 0
    [[ $(stat -c %a a/a.cu) == 664 ]]
    [[ $(grep -acv $'\r$' a/a.cu a/README.md) == $'a/a.cu:0\na/README.md:1' ]]
    sed 3,5d a/a.cu | cmp - "$TMPDIR/before/a.cu"
    LC_ALL=C sed '/gpurec:/,/\/gpurec/{/gpurec/!d}' a/README.md | cmp - "$TMPDIR/before/README.md"
}

@test "output with fences, markers and escapes stays text" {
    put a/a.cu '#include <stdio.h>' 'int main() { puts("```\n<!-- /gpurec -->\n\33[2J"); }'
    put a/README.md '<!-- gpurec:output -->' '<!-- /gpurec -->'
    record 0 2026-01-01
    docs 0
    [[ $(sed -n 4,8p a/README.md) == $'````text\n```\n<!-- /gpurec -->\n\\x1b[2J\n````' ]]
    docs 0 --check
}

@test "long output is quoted in part" {
    put a/a.cu '#include <stdio.h>' 'int main() { for (int i = 0; i < 500; i++) printf("%d\n", i); }'
    put a/README.md '<!-- gpurec:output -->' '<!-- /gpurec -->'
    record 0 2026-01-01
    docs 0
    [[ $(grep -c '^[0-9]' a/README.md) == 200 ]]
    docs 0 --check
}

@test "a snippet may be in a header; bad markers are named and nothing is lost" {
    put a/README.md '```' '<!-- gpurec:compile -->' '```' '<!-- gpurec:snippet shared -->' \
        '<!-- /gpurec -->' '<!-- gpurec:snippet gone -->' 'old' '<!-- /gpurec -->' \
        '<!-- gpurec:compile -->' 'Prose' '<!-- gpurec:outptu -->' '<!-- /gpurec -->'
    docs 1
    holds '[.stale[] | .line, .kind] == [6, "snippet", 9, "marker", 11, "marker"]'
    [[ $(grep -cxE '#include <unistd.h>|old|Prose' a/README.md) == 3 ]]
}

@test "a snippet of Python is fenced as Python, and one that is fenced as CUDA stays" {
    put p/add.py 'import torch' '# snippet: sum' 'print(1 + 1)' '# end snippet'
    put p/README.md '<!-- gpurec:snippet sum -->' '<!-- /gpurec -->'
    docs 0
    [[ $(sed -n 2,3p p/README.md) == $'```python\nprint(1 + 1)' ]]
    sed -i 's/```python/```cuda/' p/README.md
    docs 0 --check
}

@test "in a folder of several programs, a marker names one" {
    put a/b.cu "$MAIN"
    put a/README.md '<!-- gpurec:compile b -->' '<!-- /gpurec -->' '<!-- gpurec:compile -->' \
        '<!-- /gpurec -->'
    record 0 2026-01-01
    docs 1
    holds '[.stale[].line] == [3]'
    grep -qx './b' a/README.md
    grep -qF 'Transcript: evidence/b/run-2026-01-01.txt' a/b.cu
}

@test "a stamp never names a transcript that the course lacks" {
    record 0 2026-01-01
    docs 0
    record 0 2026-01-02 --evidence "$TMPDIR/elsewhere"
    docs 0 --check
    rm a/evidence/run-2026-01-01.txt
    docs 1
    docs 1 --check
    holds '[.stale[] | select(.mendable | not).reason | test("run-2026-01-02.txt")] == [true]'
    "$GPUREC" export --latest --out "$TMPDIR/night.jsonl"
    "$GPUREC" import "$TMPDIR/night.jsonl"
    docs 0 --check
    grep -q 'run-2026-01-02.txt' a/a.cu
}

@test "an untraced night earns no stamp over a failure that only the tracer saw" {
    put a/a.cu '// Build: nvcc -o a a.cu' '#include <stdlib.h>' \
        'int main() { return getenv("GPUREC_TRACE") != 0; }'
    rm a/README.md
    run -4 "$GPUREC" run
    record 0 2026-01-01
    docs 0
    [[ $(stamps) == 0 ]]
}
