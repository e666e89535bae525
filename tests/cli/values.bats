#!/usr/bin/env bats
# Where old values come from, what the record keeps of them, and what is said where they are gone.
# shellcheck disable=SC2030,SC2031

load helpers

setup() {
    setup_course
}

# ramp_lesson NAME COUNT: copies back COUNT floats. `edit NAME` makes the one at index 7 wrong.
ramp_lesson() {
    mkdir -p "$1"
    cat >"$1/main.cu" <<CUDA
#include <vector>
#define WRONG 0
__global__ void ramp(float *out) {
    for (int i = 0; i < $2; i++)
        out[i] = i % 1000 + WRONG * (i == 7) * 5000;
}
int main() {
    float *out;
    cudaMalloc(&out, $2 * sizeof *out);
    ramp<<<1, 1>>>(out);
    std::vector<float> copy($2);
    cudaMemcpy(copy.data(), out, $2 * sizeof *out, cudaMemcpyDeviceToHost);
}
CUDA
}

edit() {
    sed -i 's/WRONG 0/WRONG 1/' "$1/main.cu"
}

# c_lesson NAME BODY [MORE_JSON]: a compiled lesson, which can be pinned.
c_lesson() {
    mkdir -p "$1"
    printf '#include <%s.h>\n' stdio stdlib time unistd >"$1/main.c"
    printf 'int main(void) { %s }\n' "$2" >>"$1/main.c"
    printf '{"build": ["cc", "-o", "main", "main.c"], "run": ["./main"]%s}\n' "${3:+, $3}" \
        >"$1/lesson.json"
}

# Of sources, outputs and values. The first quiet night adds a dictionary for compression.
stored_bytes() {
    sqlite3 .gpurec/evidence.db \
        'SELECT sum(size) FROM contents WHERE hash NOT IN (SELECT dictionary FROM outlines)'
}

@test "each kind of result gets its type, its size and its kernel" {
    run -0 python3 "$REPO/tests/values/check.py" host
    [[ $(grep -c '^ok ' <<<"$output") == 15 ]]
}

@test "on the host, a pointer to one buffer's end doesn't hide the result beside it" {
    mkdir a
    cat >a/main.cu <<'C'
#define EDITED 0
__global__ void make(float *result) {
    result[threadIdx.x] = 1 + EDITED;
}
__global__ void count(const float *begin, const float *end, float *total) {
    *total = end - begin;
}
int main() {
    const int n = 1 << 20;
    float *result, *input, *total;
    cudaMalloc(&result, n * sizeof *result);
    cudaMalloc(&input, n * sizeof *input);
    cudaMalloc(&total, sizeof *total);
    make<<<1, 32>>>(result);
    count<<<1, 1>>>(input, input + n, total);
}
C
    night 0
    sed -i 's/EDITED 0/EDITED 1/' a/main.cu
    night 1
    holds '.lessons[0].drift[0] | .kernel == "make" and .values.changed == 32'
}

@test "small values travel in the record, and large ones come from the old build" {
    ramp_lesson small 1000
    ramp_lesson large 1000000
    night 0
    stored=$(stored_bytes)
    ((stored > 4000 + 2000 && stored < 16000))
    night 0
    [[ $(stored_bytes) == "$stored" ]]

    rm -r "$XDG_CACHE_HOME/gpurec/values"
    edit small
    edit large
    night 1
    holds '[.lessons[].drift[] | [.size, .kernel, .values.changed, .values.first, .values.max_abs]] ==
        [["large", "ramp", 1, 7, 5000], ["large", "ramp", 1, 7, 5000]]'
    night 1
    holds '[.lessons[].drift[].kernel] == ["ramp", "ramp"]'

    "$GPUREC" export --out "$TMPDIR/all.jsonl"
    lines_match_schema "$TMPDIR/all.jsonl"
    rm -r "$XDG_CACHE_HOME" .gpurec
    "$GPUREC" import "$TMPDIR/all.jsonl"
    run -1 "$GPUREC" diff --json
    holds '[.. | .values? | objects | .max_abs] == [5000, 5000]'
}

@test "where the old values can't be had, it says that only a summary was compared" {
    # shellcheck disable=SC2016
    script_lesson dump 'head -c 3000000 /dev/zero | tr "\0" "\377" >out.bin; printf "$LAST" >>out.bin'
    LAST=a night 0
    rm -r "$XDG_CACHE_HOME/gpurec/values"
    LAST=b night 1
    holds '.lessons[0].drift[0] | .kind == "file" and .size == "unknown" and .values.changed == null
        and (.summary | contains("1 of its 64 parts differ") and contains("only a summary"))'
}

@test "a damaged file in the value cache is not believed" {
    ramp_lesson large 1000000
    night 0
    for file in "$XDG_CACHE_HOME"/gpurec/values/*; do
        printf 'XXXX' | dd of="$file" bs=4 seek=100 conv=notrunc status=none
    done
    edit large
    night 1
    holds '.lessons[0].drift[0].values | .changed == 1 and .first == 7'
}

@test "a file that is new, gone or rewritten is drift, unless it is ignored or a by-product" {
    # shellcheck disable=SC2016
    script_lesson a 'echo "$TEXT" >input.txt; echo 1 >"../$NAME.txt"; echo "$TEXT" >.hidden
        echo "$TEXT" >log.txt; cp /bin/sh "tool-$NAME"' '"ignore": ["log\\.txt"]'
    echo zzz >a/input.txt
    TEXT=yes NAME=old night 0
    TEXT=yes NAME=old night 0
    holds '.lessons[0] | .verdict == "same" and .runs == 2'
    TEXT=not NAME=new night 1
    holds '[.lessons[0].drift[].summary] | sort ==
        ["../new.txt is new", "../old.txt is no longer written", "input.txt: line 1: yes -> not"]'
}

@test "a file whose name holds the time is one file" {
    # shellcheck disable=SC2016
    script_lesson a 'echo "total $TOTAL" >"run-$(date +%s%N).txt"'
    TOTAL=5 night 0
    TOTAL=5 night 0
    holds '.lessons[0].verdict == "same"'
    TOTAL=6 night 1
    holds '[.lessons[0].drift[].summary | contains("5 -> 6")] == [true]'
}

@test "a seeded file is compared in the pinned runs, and the transcript's run is not pinned" {
    body='srand(time(0)); printf("now %ld\n", (long)time(0));
        FILE *f = fopen("drawn.txt", "w"); fprintf(f, "drew %d\n", rand() % 9000 * FACTOR);'
    c_lesson seeded "${body/FACTOR/2}"
    before=$(date +%s)
    night 0
    (($(sed -n 's/^.*now \([0-9]*\)$/\1/p' seeded/evidence/*.txt | head -1) >= before))
    night 0
    holds '.lessons[0] | .verdict == "same" and .runs == 2'
    c_lesson seeded "${body/FACTOR/3}"
    night 1
    holds '[.lessons[0].drift[].kind] == ["file"]'
}

@test "lesson.json can turn pinning off, and a cache with a space in its path can't" {
    # shellcheck disable=SC2016
    body='fprintf(fopen(getenv("LOG"), "a"), "%s\n", labs(time(0) - atol(getenv("NOW"))) < 600 ? "real" : "other");'
    c_lesson a "$body" '"pin": false'
    NOW=$(date +%s)
    export NOW LOG=$TMPDIR/log XDG_CACHE_HOME="$TMPDIR/a cache"
    night 0
    [[ $(sort -u "$LOG") == real ]]
    rm -r "$LOG" .gpurec
    c_lesson a "$body"
    night 0
    [[ $(head -2 "$LOG" | xargs) == "real other" ]]
}

@test "a program that fails only under a made-up clock is left unpinned, and says so" {
    c_lesson a 'return labs(time(0) - atol(getenv("NOW"))) > 600;'
    NOW=$(date +%s)
    export NOW
    night 0
    holds '.lessons[0] | .status == "passed" and (.notes[0].summary | contains("not pinned"))'
    night 0
    holds '.lessons[0] | .verdict == "same" and .runs == 2'
}

@test "a baseline of format 1 gets a size from its own build" {
    ramp_lesson old 1000
    night 0
    "$GPUREC" export --out "$TMPDIR/new.jsonl"
    # As format 1 knew a copy: by its first digest, and with no values.
    jq -c 'if .result then .result |= (del(.kept) | .samples[] |= (del(.pinned, .lists_files) |
        if .trace then .trace |= (del(.watched) | .copies[] |= {bytes, after, digest: .legacy_digest})
        else . end)) else . end' <(head -n -1 "$TMPDIR/new.jsonl") >"$TMPDIR/old.jsonl"
    sum=$(sha256sum <"$TMPDIR/old.jsonl" | cut -c -64)
    printf '{"sha256":"%s"}\n' "$sum" >>"$TMPDIR/old.jsonl"
    rm -r .gpurec "$XDG_CACHE_HOME/gpurec/values"
    "$GPUREC" import "$TMPDIR/old.jsonl"
    edit old
    night 1
    holds '.lessons[0].drift[0] | .size == "large" and .values.first == 7 and .kernel == "ramp"'
}
