#!/usr/bin/env bats
load helpers
load fake_driver

setup() {
    setup_course
    use_fake_driver "Fake H100:9.0,Fake T4:7.5"
    real_nvcc=${GPUREC_NVCC:-nvcc}
    use_fake_nvcc
}

doctor() {
    run "-$1" --separate-stderr "$GPUREC" doctor --json "${@:2}"
}

# finds PART STATE WORDS: WORDS is an expression for the detail and the remedy.
finds() {
    holds "any(.checks[]; .part == \"$1\" and .state == \"$2\" and
               (\"\(.detail); \(.remedy)\" | test(\"$3\")))"
}

KERNEL='{"event":"kernel","name":"answer","grid":[1,1,1],"block":[1,1,1],"ns":900}'
COPY='{"event":"result","bytes":4,"digest":"2a"}'

# launch_does SCRIPT: the real nvcc builds doctor's launch, but the fake driver can't run it, so
# this script takes its place. In it, `trace EVENT...` writes a traced run's events.
launch_does() {
    GPUREC_NVCC=$real_nvcc need_nvcc
    export GPUREC_NVCC=$BATS_TEST_TMPDIR/nvcc
    cat >"$GPUREC_NVCC" <<END
#!/bin/sh
'$(command -v "$real_nvcc")' "\$@" || exit
[ ! -e launch.cu ] || cp '$BATS_TEST_TMPDIR/launch' launch
END
    cat >"$BATS_TEST_TMPDIR/launch" <<END
#!/bin/sh
trace() {
    [ ! -e "\$CUDA_INJECTION64_PATH" ] || printf '%s\n' '{"event":"trace","state":"begin"}' "\$@" \\
        '{"event":"trace","state":"end"}' >>"\$GPUREC_TRACE"
}
$1
END
    chmod +x "$GPUREC_NVCC" "$BATS_TEST_TMPDIR/launch"
}

@test "a sound machine is ready, and the course is left untouched" {
    launch_does "echo \$CUDA_VISIBLE_DEVICES >>'$TMPDIR/cards'; trace '$KERNEL' '$COPY'"
    doctor 0
    matches_schema doctor
    holds '.ready and all(.checks[]; .state == "ok")'
    holds '[.checks[].part] ==
        ["driver", "gpu", "gpu", "toolkit", "tracer", "tracer", "host", "cache", "database"]'
    finds tracer ok "1: Fake T4: traced a launch"
    [ "$(sort -u "$TMPDIR/cards" | grep -c ^GPU-)" = 2 ]
    finds driver ok "580.10.01, for CUDA up to 13.0"
    finds gpu ok "1: Fake T4, compute capability 7.5"
    [ "$(ls -A "$COURSE")" = "" ]
}

@test "a tracer that compiles is a fault where it can't trace a launch" {
    fake "FAKE_GPUS=Fake H100:9.0"
    refusal='CUPTI refused to trace calls: CUPTI_ERROR_INSUFFICIENT_PRIVILEGES'
    launch_does "trace '{\"event\":\"trace\",\"state\":\"incomplete\",\"reason\":\"$refusal\"}'"
    doctor 3
    finds tracer fault "$refusal.*root.*--no-trace"
    launch_does true
    doctor 3
    finds tracer fault "did not start CUDA with the tracer"
    launch_does "trace '$COPY'"
    doctor 3
    finds tracer fault "no kernel"
    launch_does "[ -z \"\$GPUREC_TRACE\" ] || sleep 600"
    GPUREC_PROBE_SECONDS=3 doctor 3
    finds tracer fault "works, but not with the tracer"
    launch_does "trace '${KERNEL/900/null}' '$COPY'"
    doctor 0
    finds tracer warning "no duration"
}

@test "a launch that fails by itself is not put down to CUPTI, and with no GPU none is claimed" {
    export GPUREC_NVCC=$real_nvcc
    need_nvcc
    FAKE_GPUS="Fake H100:9.0" doctor 3
    finds tracer fault "even without the tracer.*CUDA error"
    FAKE_FAULT=gone doctor 3
    finds tracer unchecked "compiles"
}

@test "a toolkit older than CUDA 12 is named as the reason for no tracer" {
    FAKE_NVCC_VERSION=11.8.89 doctor 3
    finds tracer fault "needs CUDA 12 or later, and this toolkit is CUDA 11.8.89; name a newer"
}

@test "each fault of the driver has its remedy, and the other checks go on" {
    for case in "mismatch:reboot" "stub:LD_LIBRARY_PATH" "gone:finds none" "crash:dmesg"; do
        fake "FAKE_FAULT=${case%:*}"
        doctor 3
        finds driver fault "${case#*:}"
        finds database ok "first run"
    done
    fake FAKE_FAULT=hang
    GPUREC_PROBE_SECONDS=0.2 doctor 3
    finds driver fault "hangs"
    matches_schema doctor
}

@test "compatibility libraries that don't fit are named, and only an upgrade calls for a reboot" {
    FAKE_INIT_ERROR=804 doctor 3
    finds driver fault "forward-compatibility.*804.*cuda-compat$"
    FAKE_INIT_ERROR=804 FAKE_FAULT=no-nvml doctor 3
    finds driver fault "forward-compatibility"
    FAKE_INIT_ERROR=803 doctor 3
    finds driver fault "not the installed driver's.*cuda-compat$"
    FAKE_INIT_ERROR=804 FAKE_FAULT=mismatch doctor 3
    finds driver fault "upgrade; reboot"
}

@test "a hidden GPU is put down to CUDA_VISIBLE_DEVICES" {
    CUDA_VISIBLE_DEVICES=7 doctor 3
    finds driver fault "CUDA_VISIBLE_DEVICES"
}

@test "an unusable GPU is a fault; a shared or throttled one, or no NVML, is a warning" {
    FAKE_FAULT=busy doctor 3
    finds gpu fault "Fake T4.*what else is using"
    FAKE_PROCESSES=1 doctor 3
    finds gpu warning "other processes"
    FAKE_THROTTLE=0x40 doctor 3
    finds gpu warning "throttled"
    FAKE_THROTTLE=0x1 doctor 3
    finds gpu ok "Fake H100"
    FAKE_FAULT=no-nvml doctor 3
    finds driver warning "NVML"
}

@test "a toolkit that fits neither driver nor cards says which way to go" {
    FAKE_CUDA=12040 FAKE_GPUS="Fake V100:7.0,Fake B200:10.0" doctor 3
    finds toolkit fault "too new for the driver, which supports up to 12.4"
    finds toolkit fault "V100 .sm_70.*older"
    finds toolkit warning "B200 .sm_100.*newer"
}

@test "a toolkit that is absent, can't build or lacks CUPTI is a fault" {
    GPUREC_NVCC=/no/such/nvcc doctor 3
    finds toolkit fault "GPUREC_NVCC"
    finds tracer unchecked "toolkit"
    mkdir bin
    printf '#!/bin/sh\necho "error: unsupported GNU version"\nexit 1\n' >bin/g++
    chmod +x bin/g++
    PATH=$PWD/bin:$PATH CXX=/no/such/compiler doctor 3
    finds toolkit fault "unsupported GNU version.*NVCC_CCBIN"
    finds tracer fault "CUPTI"
    finds host warning "install g"
}

@test "a foreign database, bad settings and an unwritable place are named" {
    echo "a shopping list, and long enough to be taken for a header" >list.db
    doctor 3 --db list.db
    finds database fault "list.db"
    XDG_CACHE_HOME=$PWD/list.db/cache doctor 3 --db list.db/inside/evidence.db
    finds database fault "evidence.db"
    finds cache fault "XDG_CACHE_HOME"
    echo '{"databse": "x"}' >gpurec.json
    doctor 3
    finds course fault "databse"
}

@test "the text gives each remedy a line" {
    FAKE_FAULT=mismatch run -3 "$GPUREC" doctor
    [[ ${lines[0]} == "driver    fault     "*"do not match"* ]]
    [[ ${lines[1]} == *"remedy    reboot the machine" ]]
    [ "${lines[-1]}" = "Not ready to record on a GPU." ]
}
