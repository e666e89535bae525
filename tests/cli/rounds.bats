#!/usr/bin/env bats
# How often a lesson is run, and which of its runs share the device.

load helpers

setup() {
    setup_course
    export LOG=$TMPDIR/log
}

# Lessons that log each run. A traced run fails while it has company, if $SHY is set. With $SWALLOW
# they hide an error that only the tracer sees, and $GIB is the memory that they ask for. $SLOW
# makes them slow. In company, $ODD makes them print more and $RACY compute another value.
small_lessons() {
    for name in a b; do
        mkdir "$name"
        cat >"$name/main.cu" <<'CUDA'
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <unistd.h>
__global__ void fill(int *out, int value) { *out = value; }
int main() {
    const char *trace = getenv("GPUREC_TRACE");
    bool company = trace && !strstr(trace, "trace-0.");
    fprintf(fopen(getenv("LOG"), "a"), "%s\n", company ? "shared" : trace ? "traced" : "plain");
    if (getenv("SLOW"))
        usleep(510000);
    if (company && getenv("ODD"))
        puts("odd");
    int *out, copy;
    cudaMalloc(&out, sizeof copy);
    fill<<<1, 1>>>(out, (getenv("VALUE") ? atoi(getenv("VALUE")) : 1) + (company && getenv("RACY")));
    cudaMemcpy(&copy, out, sizeof copy, cudaMemcpyDeviceToHost);
    if (getenv("SWALLOW"))
        cudaMemcpy(&copy, out, sizeof copy, (cudaMemcpyKind)99);
    if (getenv("GIB"))
        fprintf(fopen(trace ? trace : "/dev/null", "a"), "{\"event\":\"peak\",\"gib\":%s}\n", getenv("GIB"));
    return company && getenv("SHY");
}
CUDA
    done
    export GPUREC_SIDE_BY_SIDE=2
}

# made COUNTS: the runs since the last call, as "2 plain 2 shared".
made() {
    local counts
    counts=$(sort "$LOG" | uniq -c | xargs)
    rm "$LOG"
    [[ $counts == "$1" ]] || { echo "$counts" && false; }
}

@test "lessons share the device, and what is not the same is run again alone" {
    small_lessons
    night 0
    made "8 plain 6 shared 2 traced"
    night 0
    made "2 plain 2 shared"
    VALUE=2 night 1
    made "8 plain 2 shared 8 traced"
    holds 'all(.lessons[]; .runs == 8 and [.drift[].kind] == ["result"] and .unsure == [])'
    holds 'all(.lessons[]; .doubts == [])'
    VALUE=2 night 1
    made "8 plain 8 traced"
    night 0 --only a
    night 0 --only a
    made "2 plain 2 traced"

    night 0
    rm "$LOG"
    SHY=1 night 0
    made "8 plain 2 shared 8 traced"
    holds 'all(.lessons[]; .status == "passed" and .verdict == "unsure" and
        (.unsure[0].summary | contains("beside other lessons") and contains("exit code 1")))'
}

@test "a wrong value that comes only in company is a doubt" {
    small_lessons
    night 0
    RACY=1 night 0
    holds 'all(.lessons[]; .verdict == "unsure" and (.doubts[0].summary | contains("none did alone")))'
}

@test "a wrong value in company is a doubt on a first night too, with its size" {
    small_lessons
    RACY=1 night 0
    made "14 plain 6 shared 8 traced"
    holds 'all(.lessons[]; .doubts | length == 1 and
        (.[0].summary | contains("none did alone") and contains("differs, by up to 1 ")))'
    run -0 "$GPUREC" accept --all --reason seen
    RACY=1 night 0
    holds 'all(.lessons[]; .doubts[0].summary | contains("none did alone") and contains("1 -> 2"))'
}

@test "a first night's variation in company is no doubt where the tolerance covers it" {
    small_lessons
    echo '{"tolerance": {"absolute": 100}}' >gpurec.json
    sed -i 's/getenv("RACY"))/getenv("RACY")) * (ftell(fopen(getenv("LOG"), "a")) \/ 6)/' {a,b}/main.cu
    RACY=1 night 0
    holds 'all(.lessons[]; .doubts == [])'
}

@test "company is not blamed on a first night for a race that shows alone" {
    small_lessons
    sed -i 's/(company && getenv("RACY"))/ftell(fopen(getenv("LOG"), "a"))/' {a,b}/main.cu
    night 0
    holds 'all(.lessons[]; .doubts | length == 1 and (.[0].summary | contains("none did alone") | not))'
}

@test "a wrong value in company is a doubt too where the runs alone are wrong in another way" {
    small_lessons
    night 0
    VALUE=5 RACY=1 night 1
    holds 'all(.lessons[]; .doubts[0].summary | contains("none did alone") and contains("1 -> 6"))'
}

@test "a failure that only the tracer sees is run once too, open or known, and may share" {
    small_lessons
    export SWALLOW=1
    night 4
    made "8 plain 6 shared 2 traced"
    for _ in 1 2; do
        night 4
        made "2 plain 2 shared"
    done
    "$GPUREC" accept --all --reason known
    night 0
    made "2 plain 2 shared"
    holds 'all(.lessons[]; .known and .verdict == "same")'
    unset SWALLOW
    night 1
    holds 'all(.lessons[]; .status == "passed" and .runs == 8 and .unsure == [])'
}

@test "a slow lesson is spared two plain runs, unless its output varies" {
    small_lessons
    SLOW=1 night 0
    made "4 plain 6 shared 2 traced"
    rm -r .gpurec
    SLOW=1 ODD=1 night 0
    made "10 plain 6 shared 8 traced"
}

@test "a lesson that needs most of the memory runs alone" {
    small_lessons
    GIB=100000 night 0
    made "8 plain 8 traced"
}

@test "an open failure that stays the same is run once, and can be accepted anywhere" {
    # shellcheck disable=SC2016
    script_lesson broken 'echo "pid $$"; echo "error at $PLACE"; exit 1'
    PLACE=start night 4
    holds '.lessons[0].runs == 8'
    for _ in 1 2; do
        PLACE=start night 4
        holds '.lessons[0] | .runs == 2 and .status == "failed"'
    done
    PLACE=end night 4
    holds '.lessons[0].runs == 8'
    PLACE=end night 4
    holds '.lessons[0].runs == 2'

    "$GPUREC" export --latest --out "$TMPDIR/latest.jsonl"
    rm -r .gpurec
    "$GPUREC" import "$TMPDIR/latest.jsonl"
    "$GPUREC" accept broken --reason known
    run -0 "$GPUREC" diff
    PLACE=end night 0
    holds '.lessons[0] | .known and .runs == 2'
}

@test "--repeat gives a quiet lesson the repeats that accepting needs" {
    script_lesson a 'echo sum 3'
    night 0
    night 0 --repeat
    holds '.lessons[0] | .verdict == "same" and .runs == 8'
    run_id=$(jq -r .run <<<"$output")
    "$GPUREC" accept a --reason "with pinned seeds"
    night 0
    holds ".lessons[0].baseline == \"$run_id\""
}
