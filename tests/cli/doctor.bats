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

@test "a sound machine is ready, and the course is left untouched" {
    export GPUREC_NVCC=$real_nvcc
    need_nvcc
    doctor 0
    matches_schema doctor
    holds '.ready and all(.checks[]; .state == "ok")'
    holds '[.checks[].part] == ["driver", "gpu", "gpu", "toolkit", "tracer", "host", "cache", "database"]'
    finds driver ok "580.10.01, for CUDA up to 13.0"
    finds gpu ok "1: Fake T4, compute capability 7.5"
    [ "$(ls -A "$COURSE")" = "" ]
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
