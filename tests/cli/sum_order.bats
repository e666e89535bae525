#!/usr/bin/env bats
# A sum of atomics that is steady through one night, and rounds otherwise through the next.

load record
load races

# Two neighbouring floats, which a sum of 128 terms gave on one H100.
USUAL=28.916021 REORDERED=28.91602
KERNEL='{"event":"kernel","name":"sum","grid":[1,1,1],"block":[128,1,1],"ns":1000}'

setup() {
    setup_racing_lesson <<'C'
void atomicAdd(float *sum, float term) { *sum += term; }
int main() {
    const char *trace = getenv("GPUREC_TRACE");
    float sum = 0;
    atomicAdd(&sum, atof(getenv("SUM")));
    printf("loss %s\n", getenv("PRINTED"));
    FILE *file = fopen("loss.txt", "w");
    fprintf(file, "loss %s\n", getenv("WRITTEN"));
    fclose(file);
    if (trace)
        copy_floats(fopen(trace, "a"), &sum, sizeof sum);
}
C
    export SUM=$USUAL PRINTED=$USUAL WRITTEN=$USUAL
    night 0
}

# night EXIT_CODE [FLAG...]
night() {
    ask "$1" run --device 0 --no-sanitize "${@:2}"
}

is_unsure_of() {
    holds ".lessons[0] | .verdict == \"unsure\" and .doubts == [] and
        [.unsure[] | [.kind, .size]] == [[\"$1\", \"rounding\"]] and
        (.unsure[0].summary | endswith(\"atomics may have added in another order\"))"
}

@test "a result, a printed number and a file are unsure, on the same card and on another" {
    for serial in 1 2; do
        [[ $serial == 1 ]] || export FAKE_SERIAL=$serial
        SUM=$REORDERED night 0
        is_unsure_of result
        PRINTED=$REORDERED night 0
        is_unsure_of output
        WRITTEN=$REORDERED night 0
        is_unsure_of file
    done
}

@test "a night with no trace does not turn it into drift" {
    SUM=$REORDERED night 0
    night 0 --no-trace
}

@test "more than rounding is drift" {
    SUM=28.93 night 1
    PRINTED=28.93 night 1
    WRITTEN=28.93 night 1
    SUM=nan night 1
}

@test "rounding that comes with an edit is drift, on every night" {
    echo '// edited' >>a/main.cu
    for _ in 1 2; do
        SUM=$REORDERED night 1
        holds '[.lessons[0].drift[].size] == ["rounding"]'
    done
}

@test "rounding that comes with another driver or a variable of CUDA's is drift" {
    SUM=$REORDERED FAKE_DRIVER=590.1 night 1
    SUM=$REORDERED CUBLAS_WORKSPACE_CONFIG=:16:8 night 1
}

@test "another card does not excuse a variable" {
    SUM=$REORDERED NVIDIA_TF32_OVERRIDE=0 FAKE_SERIAL=2 night 1
}

@test "a night with no trace keeps open the rounding of another driver" {
    SUM=$REORDERED FAKE_DRIVER=590.1 night 1
    night 1 --no-trace
}

@test "an edit that has had a quiet night is not blamed" {
    echo '// edited' >>a/main.cu
    night 0
    for _ in 1 2; do
        SUM=$REORDERED night 0
        is_unsure_of result
    done
}

@test "a night with no trace does not clear an edit" {
    echo '// edited' >>a/main.cu
    SUM=$REORDERED night 0 --no-trace
    SUM=$REORDERED night 1
}

@test "a night with a tolerance does not clear an edit" {
    echo '// edited' >>a/main.cu
    echo '{"tolerance": 1e-5}' >a/lesson.json
    SUM=$REORDERED night 0
    rm a/lesson.json
    SUM=$REORDERED night 1
}

# Makes the baseline one whose source has atomics only in a comment.
drop_atomics() {
    sed -i 's/atomicAdd/add/; $a // no atomicAdd is needed' a/main.cu
    rm -r .gpurec
    night 0
}

@test "with no atomics, rounding is drift though nothing changed" {
    drop_atomics
    SUM=$REORDERED night 1
    holds '[.lessons[0].drift[] | [.kind, .size]] == [["result", "rounding"]]'
    PRINTED=$REORDERED night 1
    WRITTEN=$REORDERED night 1
}

@test "with no atomics, another card excuses a result only" {
    drop_atomics
    SUM=$REORDERED FAKE_SERIAL=2 night 0
    is_unsure_of result
    PRINTED=$REORDERED FAKE_SERIAL=2 night 1
    SUM=$REORDERED FAKE_SERIAL=2 NVIDIA_TF32_OVERRIDE=0 night 1
}

@test "atomics count in a header, a macro and inline PTX" {
    drop_atomics
    echo '#include "sum.cuh"' >>a/main.cu
    for code in '#define ADD atomicAdd_block' 'int atomicCAS, old;' 'int fetch_add;' \
        'const char *ptx = "red.global.add.f32 [%0], %1;";'; do
        echo "$code" >a/sum.cuh
        night 0
        SUM=$REORDERED night 0
        is_unsure_of result
    done
}

@test "a script with no atomics is not excused, though it reports a kernel" {
    script_lesson script "echo loss \$PRINTED; echo '$KERNEL' >>\"\${GPUREC_TRACE:-/dev/null}\""
    night 0
    PRINTED=$REORDERED night 1 --only script
}

# python_lesson LINE
python_lesson() {
    mkdir -p train
    cat >train/train.py <<PYTHON
import os
$1
print("loss", os.environ["PRINTED"])
with open(os.environ.get("GPUREC_TRACE", os.devnull), "a") as events:
    print('$KERNEL', file=events)
PYTHON
    echo '{"run": ["python3", "train.py"]}' >train/lesson.json
    night 0
}

@test "a Python lesson with atomics is excused, unless the toolkit has changed" {
    for code in 'def kernel(tl): tl.atomic_add(0, 1)' 'SOURCE = "atomicAdd(sum, x);"'; do
        python_lesson "$code"
        PRINTED=$REORDERED night 0 --only train
        is_unsure_of output
    done
    PRINTED=$REORDERED FAKE_NVCC_VERSION=13.1.0 night 1 --only train
}

@test "a Python lesson with none is not" {
    python_lesson '# no atomic_add'
    PRINTED=$REORDERED night 1 --only train
}

@test "an edit that had a quiet night is not blamed for a result whose type is inferred" {
    sed -i 's/,\\"type\\":\\"f32\\"//' a/main.cu
    rm -r .gpurec
    night 0
    echo '// edited' >>a/main.cu
    night 0
    SUM=$REORDERED night 0
    is_unsure_of result
    holds '.lessons[0].unsure[0].summary | contains("type inferred")'
}

@test "the gate of another database gives the same answer" {
    SUM=$REORDERED night 0
    "$GPUREC" export --out "$BATS_TEST_TMPDIR/nights.jsonl"
    rm -r .gpurec
    "$GPUREC" import "$BATS_TEST_TMPDIR/nights.jsonl"
    ask 0 gate
}

@test "why shows the change" {
    SUM=$REORDERED ask 1 why a --device 0
    holds '[.experiments[].differences[].size] == ["rounding"]'
}
