#!/usr/bin/env bats
# Sizes of kernels' results between GPU models, between two runs, and in `why`.
# shellcheck disable=SC2016
load record

# `ramp FACTOR [NOISE]` multiplies the last of its 1000 values, and moves each by a few last bits.
setup_file() {
    export RAMP=$BATS_FILE_TMPDIR/ramp
    cat >"$RAMP.cu" <<'END'
#include <cstdlib>
__global__ void ramp(float *y, float factor, int noise) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    y[i] = (i + 1) * (i == 999 ? factor : 1.0f) * (1.0f + (noise >> i % 16 & 1) * 2e-7f);
}
int main(int argc, char **argv) {
    float *y, out[1000];
    cudaMalloc(&y, sizeof out);
    ramp<<<10, 100>>>(y, atof(argv[1]), argc > 2 ? atoi(argv[2]) : 0);
    cudaMemcpy(out, y, sizeof out, cudaMemcpyDeviceToHost);
}
END
    "${GPUREC:-$BATS_TEST_DIRNAME/../../build/gpurec}" host-nvcc --cache "$BATS_FILE_TMPDIR/cache" \
        "$RAMP.cu" -o "$RAMP"
}

setup() {
    setup_record
}

# two_nights DEVICE FACTOR_OF_NEAR FACTOR_OF_FAR. The second is quiet, and so keeps no values.
two_nights() {
    acts near "'$RAMP' $2"
    acts far "'$RAMP' $3"
    acts wobbles "'$RAMP' $3 \$\$"
    acts wobbles-alike "'$RAMP' 1 \$\$"
    record "$1"
    record "$1"
}

@test "--across measures results from the record alone, those that wobble too" {
    two_nights 0 1 1
    two_nights 1 1.0000002 0.5
    rm -r "$XDG_CACHE_HOME"
    ask 0 diff --across
    holds '[.lessons[] | [.name, .size]] ==
           [["far", "large"], ["near", "rounding"], ["wobbles", "large"], ["wobbles-alike", null]]'
    holds '.lessons[0].groups[1].differences[0].values | [.type, .count, .changed, .first, .max_abs]
           == ["f32", 1000, 1, 999, 500]'
}

@test "two runs are measured against each other, whatever the baseline is" {
    two_nights 0 1 1
    first=$("$GPUREC" diff --json --full | jq -r '.lessons[0].run')
    two_nights 0 1.0000002 0.5
    "$GPUREC" accept --all --reason why
    record 0
    last=$("$GPUREC" diff --json --full | jq -r '.lessons[0].run')
    rm -r "$XDG_CACHE_HOME"
    ask 1 diff "$first" "$last"
    holds '[.lessons[] | [.name, .size]] ==
           [["far", "large"], ["near", "rounding"], ["wobbles", "large"], ["wobbles-alike", null]]'
}

@test "why gives the size, the kernel and the values" {
    script_lesson a "'$RAMP' 1"
    record host
    echo "'$RAMP' 0.5" >a/play.sh
    ask 1 why a --device host
    holds '[.experiments[].differences[] | [.size, .kernel, .values.first, .values.max_abs]] ==
           [["large", "ramp", 999, 500]]'
}
