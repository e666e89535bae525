#!/usr/bin/env bats
# The tracer, as far as it goes with no GPU. tests/gpu/tracer/ has the rest.
load helpers

setup_file() {
    export ROOT=$BATS_TEST_DIRNAME/../..
    cc -std=c11 -D_GNU_SOURCE -Wall -Wextra -Werror -g -fsanitize=address,undefined \
        -fno-sanitize-recover=all -I "$ROOT/recorder" "$ROOT/tests/tracer/bookkeeping.c" \
        "$ROOT"/recorder/tracer/{failures,names,output,results,series}.c \
        "$ROOT"/recorder/tracer/capture/{allocations,values}.c -pthread \
        -o "$BATS_FILE_TMPDIR/bookkeeping"
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

play() {
    "$BATS_FILE_TMPDIR/bookkeeping" "$1" "the trace.jsonl" > digests
}

# events KIND FILTER EXPECTED: FILTER is given the array of that kind's events.
events() {
    local actual
    actual=$(jq -sc --arg kind "$1" "map(select(.event == \$kind)) | $2" "the trace.jsonl")
    echo "got $actual, expected $3"
    [ "$actual" = "$3" ]
}

@test "the tracer compiles, exports one symbol, and says so when it finds no driver" {
    run "$ROOT/tests/tracer/build-tracer" tracer.so
    [ "$status" -ne 77 ] || skip_excused "no CUDA toolkit with CUPTI"
    echo "$output"
    [ "$status" -eq 0 ]
    [ "$(nm -D --defined-only --format=just-symbols tracer.so)" = InitializeInjection ]

    echo 'int InitializeInjection(void); int main(void) { return !InitializeInjection(); }' |
        cc -x c - -x none ./tracer.so -o host
    env -u GPUREC_TRACE ./host
    GPUREC_TRACE=no/such/folder ./host
    GPUREC_TRACE="the trace.jsonl" ./host
    events trace 'map(.state)' '["begin","incomplete","end"]'
}

@test "every copy call of this toolkit is known, and any other makes the trace incomplete" {
    run "$ROOT/tests/tracer/build-tracer" calls "$ROOT/tests/tracer/copy_calls.c"
    [ "$status" -ne 77 ] || skip_excused "no CUDA toolkit with CUPTI"
    echo "$output"
    [ "$status" -eq 0 ]
    toolkit=$("$ROOT/scripts/nvcc-prefix")
    # Those up to cuMemcpy_v2 were replaced in CUDA 3.2.
    sed -En '1,/CBID_cuMemcpy_v2/d; s/.*CBID_(cuMemcpy\w*) *= *([0-9]+),/\1 \2/p' \
        "$(find -L "$toolkit" -name cupti_driver_cbid.h -print -quit)" >known
    grep -q '^cuMemcpyDtoH_v2_ptds ' known
    ./calls "the trace.jsonl" <known
    events trace 'map(.state)' '["begin","end"]'
    events result 'map(select(.bytes == 8)) | length' "$(grep -c cuMemcpyWithAttributes known)"

    printf '%s 99999\n' cuStreamCopyAttributes cuMemcpyNextAsync cuMemcpyNextAsync |
        ./calls "the trace.jsonl"
    events trace 'map(.reason | values)' '["the tracer doesn'\''t know the copy call cuMemcpyNextAsync"]'
}

@test "a series' first 1000 launches are single, and the rest are batches with their median" {
    play folding
    events kernel '.[0]' \
        '{"event":"kernel","name":"busy","grid":[1,1,1],"block":[32,2,1],"registers":16,"ns":1}'
    events kernel 'map(select(.count) | [.count, .ns])' '[[1000,1500],[501,2251]]'
    events kernel 'group_by(.grid) | map(map(.count // 1) | add)' '[2501,1]'
}

@test "unknown durations are null, and stay out of a median" {
    play untimed
    events kernel '[.[0, -2, -1] | [.count, .ns]]' '[[null,null],[1000,null],[11,70]]'
}

@test "totals stay exact, and old series still fold, when there are too many series" {
    play many_series
    events kernel '[(map(.count // 1) | add), .[-1].count]' '[17884,501]'
}

@test "any kernel name gives valid JSON" {
    play escaping
    events kernel '.[0].name == "a\"b\\c\n\u0001\u00ff%s"' true
}

@test "results are digested on arrival and written in the order of issue" {
    play out_of_order
    events result 'map([.bytes, .after, .thread])' '[[3,null,null],[2,"k",null]]'
    events result 'map(.digest)' "$(jq -Rnc '[inputs]' digests)"
}

@test "a copy's XXH3 digest is that of its bytes alone, as xxhsum gives it" {
    play pitched
    events result 'map(.xxh3)' "[\"$(printf %s abcdefgh | xxhsum -H3 | grep -oE '[0-9a-f]{16}')\"]"
}

@test "a pitched copy's digest chains its rows and leaves the padding out" {
    play pitched
    events result 'map([.bytes, .digest])' "[[8,\"$(cat digests)\"]]"
}

@test "a copy that never arrives is not read, and holds back no other" {
    play lost_copies
    events result 'map(.bytes)' '[3,4]'
    events trace 'map(.state)' '["begin","incomplete","end"]'
}

@test "tiles overlap only if they share a byte" {
    play overlaps
}

@test "threads and processes share the file, each in its own order" {
    play crowd
    events result 'group_by([.pid, .thread]) | map(map(.bytes) == [range(1; 201)]) | [length, all]' \
        '[8,true]'
}

@test "failures are named as in the source, bounded, and not echoed" {
    play errors
    events error 'map("\(.call) \(.code)") | [.[:4][], length]' \
        '["cudaLaunchKernel 9","cudaGetLastError 98","exit 700","cuMemAlloc 2",13]'
    events error 'map(.after | values)' '["k"]'
}

@test "the trace survives a change of directory" {
    play elsewhere
    events trace 'map(.state)' '["begin","end"]'
}
