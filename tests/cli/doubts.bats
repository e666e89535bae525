#!/usr/bin/env bats
# Doubts: where values and traces raise them, how long they last, and what clears them.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154

load record

setup() {
    setup_record
    export COUNT=$TMPDIR/count
}

# kernel_lesson EXPRESSION: `middle` fills a result with it. `run` counts the traced runs from 0.
kernel_lesson() {
    mkdir -p a
    cat >a/main.cu <<CUDA
#include <cstdio>
#include <cstdlib>
__global__ void start(float *out) { out[threadIdx.x] = threadIdx.x + 1; }
__global__ void middle(float *out, int run) { float x = out[threadIdx.x]; out[threadIdx.x] = $1; }
__global__ void finish(float *out) { out[threadIdx.x] *= 2; }
int main() {
    FILE *count = fopen(getenv("GPUREC_TRACE") ? getenv("COUNT") : "/dev/null", "a");
    int run = ftell(count);
    fputc('.', count);
    float *out, copy[32];
    cudaMalloc(&out, sizeof copy);
    start<<<1, 32>>>(out);
    middle<<<1, 32>>>(out, run);
    finish<<<1, 32>>>(out);
    cudaMemcpy(copy, out, sizeof copy, cudaMemcpyDeviceToHost);
}
CUDA
}

emit() {
    printf '[ -z "$GPUREC_TRACE" ] || echo '\''%s'\'' >>"$GPUREC_TRACE"\n' "$1"
}

# The first traced run after `rm "$COUNT"` gives another digest.
odd_once() {
    acts "${1:-a}" '[ -n "$GPUREC_TRACE" ] || exit "${STATUS:-0}"; [ -e "$COUNT" ] && d=11 || d=22; touch "$COUNT"
echo "{\"event\":\"result\",\"bytes\":8,\"digest\":\"${DIGEST:-$d}\"}" >>"$GPUREC_TRACE"'
}

refuse_tracing() {
    acts a "$(emit '{"event":"trace","state":"incomplete","reason":"CUPTI refused"}')"
}

on_gpu() {
    ask "$1" run --device 0 "${@:2}"
}

@test "nan in a first result is a doubt every night until it is cleared, and an edit doesn't ask again" {
    kernel_lesson 'x < 4 ? sqrtf(-x) : x'
    night 0
    holds '.lessons[0] | .status == "passed" and .doubts == [{"kind": "nonfinite",
        "summary": "copy 1 of 1 (128 bytes, after finish) holds nan or inf in 3 of 32 f32 values"}]'
    night 0
    holds '.lessons[0] | .verdict == "same" and .runs == 2 and .doubts[0].kind == "nonfinite"'
    echo '// a comment' >>a/main.cu
    night 0
    holds '.lessons[0] | .verdict == "same" and .doubts[0].kind == "nonfinite"'
    run -0 "$GPUREC" accept a --reason "roots of negatives"
    says "cleared: copy 1 of 1"
    echo '// another' >>a/main.cu
    night 0
    holds '.lessons[0].doubts == []'
}

@test "an inf in one kernel's result does not hide a nan in another's" {
    mkdir a
    cat >a/main.cu <<'CUDA'
__global__ void mask(float *out) { out[threadIdx.x] = threadIdx.x < 4 ? -INFINITY : 1; }
__global__ void root(float *out) { out[threadIdx.x] = sqrtf(threadIdx.x - 3.f); }
int main() {
    float *out, copy[32];
    cudaMalloc(&out, sizeof copy);
    mask<<<1, 32>>>(out);
    cudaMemcpy(copy, out, sizeof copy, cudaMemcpyDeviceToHost);
    root<<<1, 32>>>(out);
    cudaMemcpy(copy, out, sizeof copy, cudaMemcpyDeviceToHost);
}
CUDA
    night 0
    holds '.lessons[0].doubts | length == 2 and (.[1].summary | test("after root.* 3 of 32"))'
}

@test "a result that varies widely names the kernel where that begins, until an edit mends it" {
    kernel_lesson 'x * (run + 1)'
    night 0
    holds '.lessons[0].doubts | length == 1 and .[0].kind == "race" and (.[0].summary | test("a race in middle: 32 of 32"))'
    night 0
    holds '.lessons[0].doubts[0].summary | test("a race in middle")'
    kernel_lesson x
    night 0
    holds '[.lessons[0].doubts[].kind] == ["uncompared"]'
    ask 0 accept a --reason mended
    night 0
    holds '.lessons[0] | .doubts == [] and .notes == []'
}

@test "a wobble within rounding is no doubt" {
    kernel_lesson 'x * (1 + run * 2e-7f)'
    night 0
    holds '.lessons[0].doubts == []'
}

@test "rounding in one run alone is no doubt, whichever run it is" {
    for odd in 0 1 2 3; do
        rm -f "$COUNT"
        kernel_lesson "run == $odd ? x * (1 + 2e-7f) : x"
        night 0
        holds '.lessons[0].doubts == []'
    done
}

@test "the same values in another order in one run alone are a doubt" {
    kernel_lesson 'run == 2 ? 33 - x : x'
    night 0
    holds '[.lessons[0].doubts[].kind] == ["repeats"]'
}

@test "an odd run that the baseline's wobble allows is no doubt" {
    kernel_lesson 'run % 2 ? x * 1.001f : x'
    night 0
    rm "$COUNT"
    kernel_lesson 'run == 2 ? x * 1.001f : x'
    night 0
    holds '.lessons[0] | .verdict == "same" and .runs >= 8 and .doubts == []'
}

@test "a small difference in one result does not hide a race in a later one" {
    kernel_lesson 'run == 2 ? x * 1.001f : x'
    sed -i '$d' a/main.cu
    cat >>a/main.cu <<'CUDA'
    cudaMemset(out, run + 1, sizeof copy);
    finish<<<1, 32>>>(out);
    cudaMemcpy(copy, out, sizeof copy, cudaMemcpyDeviceToHost);
}
CUDA
    night 0
    holds '[.lessons[0].doubts[].kind] == ["repeats", "race"]'
}

@test "an odd run whose values are not at hand is not called a race" {
    odd_once
    night 0
    holds '.lessons[0].doubts[0].summary | endswith("runs, and the difference could not be measured")'
}

@test "an odd result that is more than rounding is a doubt with its size" {
    kernel_lesson 'run == 2 && x == 32 ? 32.125f : x'
    night 0
    holds '.lessons[0].doubts | length == 1 and
        (.[0].summary | test("1 of 4 runs.*: 1 of 32 f32 values differs, by up to 0.25"))'
}

@test "an odd run within the tolerance is no doubt, and does not widen the tolerance" {
    kernel_lesson 'run == 2 ? x * 1.009f : x'
    echo '{"tolerance": 0.01}' >a/lesson.json
    night 0
    holds '.lessons[0].doubts == []'
    printf .. >"$COUNT" # the odd run comes again
    night 0
    holds '.lessons[0] | .verdict == "same" and .doubts == []'
    kernel_lesson 'x * 1.05f'
    night 1
    holds '.lessons[0].drift[0] | .kind == "result" and .size == "large"'
}

@test "one odd result is a doubt, and masks nothing even where it came first" {
    kernel_lesson 'run ? x : 0'
    night 0
    holds '.lessons[0].doubts[0] | .kind == "repeats" and
        (.summary | test("other data in 1 of 4 runs.*: 32 of 32 f32 values differ"))'
    kernel_lesson 'x == 5 ? 0 : x'
    night 1
    holds '.lessons[0].drift[0] | .size == "large" and .values.changed == 1'
}

@test "a cleared line stays cleared when only its masked or ignored words change" {
    local starts=('Warning: failed to pin memory on' 'did not converge in' 'kernel hung at'
        'not converged, running on' 'loss nan for user')
    acts a "$(printf 'echo "%s Tuesday, December 29"; echo "%s 59.6 seconds"; echo "%s 999 MB/s"
        echo "%s node17"; echo "%s ada"' "${starts[@]}")" '"ignore": ["user \\w+"]'
    night 0
    holds '.lessons[0].doubts | length == 5'
    ask 0 accept a --reason seen
    acts a "$(printf 'echo "%s Wednesday, December 30"; echo "%s 1 minute 2 seconds"; echo "%s 1.0 GB/s"
        echo "%s node22"; echo "%s bob"' "${starts[@]}")"
    night 0
    holds '.lessons[0].doubts == []'
}

@test "a doubt shuts the gate but leaves exit codes alone, and clearing it leaves the baseline" {
    odd_once
    on_gpu 0
    first=$(jq -r .run <<<"$output")
    on_gpu 0
    ask 1 gate
    holds '[.obstacles[].kind] == ["doubt"]'
    ask 0 diff
    holds '.lessons[0] | .state == "same" and .doubts[0].kind == "repeats"'
    ask 0 accept --rounding --reason "in bulk"
    holds '.accepted == [] and (.left_open[0].why | startswith("doubt: "))'
    run -0 "$GPUREC" diff
    says "a on Fake H100: doubt"
    PATH=${GPUREC%/*}:$PATH paste_commands
    ask 0 gate
    on_gpu 0
    holds ".lessons[0] | .doubts == [] and .baseline == \"$first\""
    echo '# edited' >>a/play.sh
    DIGEST=22 on_gpu 1
}

@test "review asks about a doubt, and the transcript and the report show it" {
    odd_once "$ODD_NAME"
    on_gpu 0
    grep -q '^Doubt  *copy 1 of 1' -- "$ODD_NAME"/evidence/run-*.txt
    ask 0 report --out "$TMPDIR/site"
    for page in index.html summary.md junit.xml 'cells/*.html'; do
        # shellcheck disable=SC2086
        grep -q 'other data in 1 of 4 runs' "$TMPDIR/site/"$page
    done
    xmllint --noout "$TMPDIR/site/junit.xml"
    run -0 "$GPUREC" review <<<$'a\ncold start'
    says "1 accepted, 0 still open"
    ask 0 gate
}

@test "a doubt outlasts a failing night and an untraced one" {
    odd_once
    on_gpu 0
    STATUS=1 on_gpu 4
    on_gpu 0 --no-trace
    on_gpu 0
    holds '.lessons[0].doubts[0].kind == "repeats"'
}

@test "doubts and their clearing travel in bundles" {
    odd_once
    on_gpu 0
    for expected in 1 0; do
        "$GPUREC" export --baselines --latest --out "$TMPDIR/$expected.jsonl"
        lines_match_schema "$TMPDIR/$expected.jsonl"
        "$GPUREC" import --db "$TMPDIR/$expected.db" "$TMPDIR/$expected.jsonl"
        ask "$expected" gate --db "$TMPDIR/$expected.db"
        ask 0 accept --all --reason seen
    done
}

@test "a newer night in doubt does not hide another card's failure" {
    use_fake_driver "Fake H100:9.0,Fake H100:9.0"
    acts a 'exit 1'
    record 1
    odd_once
    record 0
    ask 1 gate
    holds '[.obstacles[].kind] == ["failing"]'
}

@test "a lesson that was never traced is a doubt until it is, and --no-trace is none" {
    refuse_tracing
    on_gpu 0 --no-trace
    holds '.lessons[0].doubts == []'
    on_gpu 0
    holds '.lessons[0].doubts[0] | .kind == "untraced" and (.summary | endswith("CUPTI refused"))'
    ask 1 gate
    acts a ''
    on_gpu 0
    ask 0 gate
    refuse_tracing
    on_gpu 0
    holds '.lessons[0].doubts == []'
}

@test "an edit of a lesson that can't be traced asks again" {
    refuse_tracing
    for _ in 1 2; do
        echo '# edited' >>a/play.sh
        on_gpu 0
        holds '[.lessons[0].doubts[].kind] == ["untraced"]'
        ask 0 accept a --reason seen
        on_gpu 0
        holds '.lessons[0].doubts == []'
    done
}

@test "an edit is in doubt where results can't be compared, once for each edit" {
    acts a '[ -z "$GPUREC_TRACE" ] || echo "{\"event\":\"result\",\"bytes\":8,\"digest\":\"$$\"}" >>"$GPUREC_TRACE"'
    on_gpu 0
    on_gpu 0
    holds '.lessons[0].doubts == []'
    for _ in 1 2; do
        echo '# edited' >>a/play.sh
        on_gpu 0
        holds '.lessons[0].doubts[0].summary | startswith("it was edited, and its results could not be compared")'
        ask 0 accept --all --reason seen
        on_gpu 0
        holds '.lessons[0].doubts == []'
    done
}
