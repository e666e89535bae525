# One course with a lesson for each thing that a report must show, on four fake GPUs and the host.
# shellcheck shell=bash disable=SC2016
load repository

SCENE_GPUS='Fake H100 80GB HBM3:9.0,Fake H200:9.0,Fake A100-SXM4-40GB:8.0,Fake T4:7.5'
SCENE_MARKUP='</td><script>document.title=1</script><img src=x> {{content}}'

# draws NAME RADIUS: the lesson writes a picture of a disc on a ramp.
draws() {
    script_lesson "$1" 'awk "BEGIN { print \"P2 96 64 255\"
    for (y = 0; y < 64; y++) for (x = 0; x < 96; x++)
        print ((x - 48) ^ 2 + (y - 32) ^ 2 < '"$2"' ^ 2 ? 255 : x) }" >disc.pgm'
}

# history_night NUMBER: the lesson with the long history, with one kernel and nine printed series.
history_night() {
    acts history 'echo "bandwidth: '$((5600 + $1))' GB/s"
        echo "threads  time (us)"
        for n in 32 64 128 256 512 1024 2048 4096; do echo "$n  2$(($$ % 2)).7"; done
        echo "{\"event\":\"kernel\",\"name\":\"scan\",\"grid\":[1,1,1],\"block\":[1,1,1],\"ns\":'$((563000 + $1 % 7 * 900))'}" >>"${GPUREC_TRACE:-/dev/null}"'
}

on_gpus() {
    record all --night "$1" --only '[!k]*' --only known
}

scene_before() {
    local count
    for count in $(seq 58); do
        history_night "$count"
        record 0 --night "$(date -ud "$((60 - count)) days ago" +%F)"
    done
    script_lesson masked 'echo "took 1.00$$ ms in process $$"; echo "sum 42"; seq 150'
    script_lesson known 'echo "no such kernel"; exit 1'
    script_lesson missing 'echo here'
    script_lesson thin 'echo "took 1.00$$ ms in process $$"'
    script_lesson long 'seq 5000'
    script_lesson apart 'case $CUDA_VISIBLE_DEVICES in GPU-face0003*) last=7 ;; *) last=3 ;; esac
        printf "%s\n" 0.25 0.5 0.12345$last >weights.csv'
    acts "$ODD_NAME" 'echo plain'
    draws picture 20
    cuda_lesson kernel-rounding 'x / 10.0f'
    cuda_lesson kernel-large 'x / 10.0f'
    commit Lessons
    on_gpus "$(date -ud yesterday +%F)"
    record host --night "$(date -ud yesterday +%F)" --only 'kernel-*'
    "$GPUREC" accept known --reason 'waits for a mend' >/dev/null
    commit Evidence
}

scene_after() {
    edit masked 'sum 42' 'sum 41'
    script_lesson doubted 'echo "The scan never once returned incorrect sums"'
    acts "$ODD_NAME" "echo '$SCENE_MARKUP'"
    draws picture 24
    cuda_lesson kernel-rounding 'x * 0.1f'
    cuda_lesson kernel-large '(i % 256 < 40 && i > 300 ? x - 1 : x) / 10.0f'
    git rm -rq missing
    commit Edits
    on_gpus "$(date -u +%F)"
    record host --only 'kernel-*'
    commit 'More evidence'
}

make_scene() {
    setup_repository
    git rm -rq day1 day2
    use_fake_driver "$SCENE_GPUS"
    scene_before
    scene_after
}
