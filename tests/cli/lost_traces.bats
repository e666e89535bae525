#!/usr/bin/env bats
# Traced runs that hang, and lessons that leave no trace.
# shellcheck disable=SC2016
load record

setup() {
    setup_record
    use_fake_nvcc
    export LOG=$BATS_TEST_TMPDIR/log
}

RESULT='[ -z "$GPUREC_TRACE" ] || echo "{\"event\":\"result\",\"bytes\":4,\"digest\":\"a\"}" >>"$GPUREC_TRACE"'
ERROR='[ -z "$GPUREC_TRACE" ] || echo "{\"event\":\"error\",\"call\":\"cudaFree\",\"code\":700}" >>"$GPUREC_TRACE"'
HANG='[ -z "$GPUREC_TRACE" ] || { echo hung >>"$LOG"; sleep 600; }'

# A program that starts CUDA and is no CUDA source, as Python with PyTorch is.
build_framework() {
    export FAKE_INJECT=1 FRAMEWORK=$BATS_TEST_TMPDIR/framework
    echo 'int cuInit(unsigned); int main(void) { return cuInit(0); }' |
        cc -x c - -x none "${GPUREC%/*}/fake/libcuda.so.1" -o "$FRAMEWORK"
}

@test "a hang under the tracer costs the trace and one time limit, and the lesson passes" {
    acts a "$RESULT; $HANG; echo 'sum 42'" '"timeout": 2'
    ask 0 run
    holds '.lessons[0] | .status == "passed" and .runs == 5 and .trace.state == "incomplete" and
        (.trace.reason | test("time limit")) and [.doubts[].kind] == ["untraced"]'
    [ "$(wc -l <"$LOG")" = 1 ]
    ask 0 run
    holds '.lessons[0] | .status == "passed" and .verdict == "same" and .runs == 2'
}

@test "a hang under the tracer is not the same as a traced baseline, and is no drift" {
    acts a "$RESULT; echo 'sum 42'" '"timeout": 2'
    record 0
    acts a "$HANG; $RESULT; echo 'sum 42'"
    ask 0 run
    holds '.lessons[0] | .verdict == "unsure" and (.unsure[0].summary | test("time limit"))'
    [ "$(wc -l <"$LOG")" = 1 ]
}

@test "a hang under the tracer hides no failure, closes none, and changes no accepted one" {
    acts a "$ERROR; $HANG" '"timeout": 2'
    acts b 'exit 1' '"timeout": 2'
    ask 4 run
    holds '.lessons[0] | .status == "timeout" and (.reason | test("cudaErrorIllegalAddress"))'
    "$GPUREC" accept b --reason known
    acts a "$HANG"
    acts b "$HANG; exit 1"
    ask 0 run
    holds '.lessons[1] | .known and .reason == "exit code 1"'
    ask 4 diff
}

@test "a hang in one traced run of several is a doubt" {
    acts a "$RESULT; [ ! -e \"\$LOG\" ] || { $HANG; }; [ -z \"\$GPUREC_TRACE\" ] || touch \"\$LOG\"" '"timeout": 2'
    ask 0 run
    holds '.lessons[0] | .status == "passed" and .runs == 6 and (.doubts[0].summary | test("time limit"))'
}

@test "a script with nothing to trace has no trace, and stays the same" {
    acts a 'echo "sum 42"'
    for device in 0 host; do
        record "$device"
        ask 0 run --device "$device"
        holds '.lessons[0] | .verdict == "same" and .doubts == [] and
            .trace.state == "absent" and (.trace.reason | test("started no CUDA"))'
    done
}

@test "a script that stops reporting its results has drifted" {
    acts a "$RESULT"
    record 0
    acts a true
    ask 1 run
    holds '[.lessons[0].drift[].kind] == ["result"]'
}

@test "a script that starts CUDA with no tracer has an absent trace, which names the cause" {
    build_framework
    acts a "$RESULT"
    record 0
    acts a '"$FRAMEWORK"'
    ask 0 run
    holds '.lessons[0] | .verdict == "unsure" and .trace.state == "absent" and
        .trace.reason == "this toolkit has no CUPTI"'
    FAKE_NVCC_VERSION=11.8.89 ask 0 run
    holds '.lessons[0].trace.reason | test("needs CUDA 12 or later, and this toolkit is CUDA 11.8.89")'
    GPUREC_NVCC=/no/such/nvcc ask 0 run
    holds '.lessons[0].trace | .state == "absent" and (.reason | test("none was found"))'
    acts a "\"\$FRAMEWORK\"; $RESULT"
    ask 0 run
    holds '.lessons[0].trace.state == "incomplete"'
}

@test "with no tracer, a lesson that starts CUDA is a doubt, and one that doesn't is none" {
    build_framework
    acts framework '"$FRAMEWORK"'
    acts script true
    mkdir source
    echo 'int main() {}' >source/main.cu
    ask 0 run
    holds '[.lessons[].doubts | map(.kind)] == [["untraced"], [], []]'
    holds '.lessons[0].doubts[0].summary | endswith("this toolkit has no CUPTI")'
}

@test "with no C compiler to tell, a silent script may have used the GPU" {
    mkdir "$BATS_TEST_TMPDIR/bin"
    ln -s /bin/false "$BATS_TEST_TMPDIR/bin/cc"
    acts a true
    PATH=$BATS_TEST_TMPDIR/bin:$PATH ask 0 run
    holds '.lessons[0].trace | .state == "absent" and .reason == "this toolkit has no CUPTI"'
    holds '[.lessons[0].doubts[].kind] == ["untraced"]'
}
