# A fake NVIDIA driver and nvcc. tests/fake/machine.h lists the settings. Call setup_course first.
# shellcheck shell=bash

# use_fake_driver [GPUS]: from now on the machine has these, such as "Fake H100:9.0,Fake T4:7.5".
use_fake_driver() {
    local folder=${GPUREC%/*}/fake
    [[ -e $folder/libcuda.so.1 ]] || {
        echo "no fake driver in $folder: run make fake-driver"
        return 1
    }
    export LD_LIBRARY_PATH=$folder${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
    export FAKE_STATE=$BATS_TEST_TMPDIR/fake-state FAKE_GPUS=${1-Fake H100:9.0}
    unset CUDA_VISIBLE_DEVICES
}

# fake NAME=VALUE...: changes the machine, under running processes too. A lesson can do the same
# with `echo FAKE_FAULT=gone >>"$FAKE_STATE"`.
fake() {
    printf '%s\n' "$@" >>"$FAKE_STATE"
}

# use_fake_nvcc: sources are built as plain C++, and each build is logged in $FAKE_NVCC_LOG.
use_fake_nvcc() {
    export GPUREC_NVCC=$REPO/tests/fake/bin/nvcc FAKE_NVCC_LOG=$BATS_TEST_TMPDIR/nvcc.log
}
