# A course in git, on a fake H100: day1 prints "sum 42" and day2 "scan 1 3 6".
# shellcheck shell=bash
load record

setup_repository() {
    setup_record
    use_fake_driver
    git config --global user.name Author
    git config --global user.email author@example.org
    git config --global init.defaultBranch main
    git config --global advice.detachedHead false
    git init -q
    script_lesson day1 'echo sum 42'
    script_lesson day2 'echo scan 1 3 6'
    commit Start
}

# The same, with a first night committed.
setup_recorded() {
    setup_repository
    tonight 0
    commit 'First night'
}

commit() {
    git add -A
    git commit -q --allow-empty -m "${1:-Step}"
}

# edit LESSON OLD NEW
edit() {
    sed -i "s/$2/$3/" "$1/play.sh"
}

# tonight EXIT_CODE [FLAG...]: a night here; $output is the JSON.
tonight() {
    run "-$1" --separate-stderr "$GPUREC" run --json "${@:2}"
}

# verdicts_are TEXT: those of the last night, as in "day1 same, day2 drift".
verdicts_are() {
    holds "[.lessons[] | .name + \" \" + .verdict] | join(\", \") == \"$1\""
}

# change LESSON OLD NEW REASON: edits it, records the drift and accepts that.
change() {
    edit "$@"
    tonight 1
    "$GPUREC" accept "$1" --reason "$4"
}

# enter_clone [FLAG...]: goes to a new clone of this folder, on another card and with no cache.
enter_clone() {
    local folder
    folder=$(mktemp -d "$BATS_TEST_TMPDIR/clone.XXXX")
    git clone -q "$@" "file://$PWD" "$folder"
    cd "$folder" || return
    export COURSE=$folder FAKE_SERIAL=$((${FAKE_SERIAL:-1} + 1)) XDG_CACHE_HOME=$folder.cache
}

is_clean() {
    run -0 git status --porcelain "$@"
    # shellcheck disable=SC2154
    [[ -z $output ]] || { echo "changed: $output" && false; }
}

# obstacles_are TEXT: the gate's, as in "drift day1, stale day2"; "" where it is ready.
obstacles_are() {
    ask "$([[ -n $1 ]] && echo 1 || echo 0)" gate
    holds "[.obstacles[] | .kind + \" \" + (.lesson // \"-\")] | join(\", \") == \"$1\""
}

# timed LESSON NS [LINE]: from now on it launches one kernel that takes this long.
timed() {
    # shellcheck disable=SC2016
    script_lesson "$1" "${3:-echo ok}"'
        echo "{\"event\":\"kernel\",\"name\":\"k\",\"grid\":[1,1,1],\"block\":[1,1,1],\"ns\":'"$2"'}" >>"${GPUREC_TRACE:-/dev/null}"'
}

# cuda_lesson NAME EXPRESSION [COUNT]: a kernel computes that of x for each of COUNT floats.
cuda_lesson() {
    mkdir -p "$1"
    cat >"$1/main.cu" <<END
#include <vector>
__global__ void fill(float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float x = i + 1;
    if (i < n) out[i] = $2;
}
int main() {
    const int n = ${3:-1000};
    std::vector<float> host(n);
    float *out;
    cudaMalloc(&out, n * sizeof(float));
    fill<<<(n + 255) / 256, 256>>>(out, n);
    cudaMemcpy(host.data(), out, n * sizeof(float), cudaMemcpyDeviceToHost);
}
END
}

# shellcheck disable=SC2034
FILE=evidence/baseline-fake-h100.json
