#!/usr/bin/env bats
# Real slurmctld and slurmd; slurm.bash describes the nodes.
# shellcheck disable=SC2016 # the lessons' scripts expand their own variables
load helpers
load fake_driver
load slurm

T4='{"model": "*T4*", "gres": "gpu:t4:1"}'
H100='{"model": "*H100*", "gres": "gpu:h100:1"}'
DRAINED='{"model": "*V100*", "gres": "gpu:v100:1"}'

setup_file() {
    if can_start_slurm; then start_slurm; fi
}

teardown_file() {
    stop_slurm
}

setup() {
    setup_course
    use_fake_driver ""
    use_fake_nvcc
    export SIGNALS=$BATS_TEST_TMPDIR
    script_lesson a-quick 'echo "sum 42"'
}

teardown() {
    [ "${SLURM_HOME:-}" ] || return 0
    scancel --user=root
    eventually queue_is_empty
}

# with_jobs JOB...
with_jobs() {
    need_slurm
    (IFS=, && echo "{\"fleet\": {\"jobs\": [$*]}}") >"$COURSE/gpurec.json"
}

fleet() {
    run "-$1" --separate-stderr "$GPUREC" fleet "$COURSE" --json "${@:2}"
}

# Starts a night whose second lesson is stuck on the T4, and waits until only that is left.
start_stuck_night() {
    script_lesson b-stuck 'if [ "$SLURMD_NODENAME" = t4 ]; then
        echo "$SLURM_JOB_ID $PPID" >"$SIGNALS/job"
        for _ in $(seq 400); do [ -e "$SIGNALS/go-on" ] || sleep 0.5; done; fi'
    env --default-signal=INT "$GPUREC" fleet "$COURSE" --json >"$SIGNALS/out" 2>"$SIGNALS/err" 3>&- &
    fleet_pid=$!
    eventually test -s "$SIGNALS/job"
    read -r stuck_job stuck_run <"$SIGNALS/job"
    eventually grep -q 'H100.*is over' "$SIGNALS/err"
}

# finish_night EXIT_CODE GAP: the T4 has that gap, and the H100's night is kept.
finish_night() {
    local code=0
    wait "$fleet_pid" || code=$?
    cat "$SIGNALS/err"
    output=$(<"$SIGNALS/out")
    [ "$code" = "$1" ]
    holds ".jobs[0].gap.kind == \"$2\" and .jobs[1].gap == null and (.jobs[1].lessons | length) == 2"
    grep -q "Fake H100" b-stuck/evidence/run-*.txt
    eventually queue_is_empty
}

@test "two models merge into one record, stay quiet, and then drift or fail on their own" {
    with_jobs "$T4" "$H100"
    script_lesson b-varies '. "$SIGNALS/$SLURMD_NODENAME"'
    echo 'echo "count 7"' | tee "$SIGNALS/t4" >"$SIGNALS/h100"
    fleet 0 --night 2030-01-01
    matches_schema fleet
    holds '[.jobs[].device.model] == ["Fake T4", "Fake H100"]'
    holds '[.jobs[].lessons[].verdict] == ["new", "new", "new", "new"]'
    grep -q "Fake T4" a-quick/evidence/run-2030-01-01.txt
    grep -q "Fake H100" a-quick/evidence/run-2030-01-01.txt
    [ "$(ls -A .gpurec/fleet)" = "" ]

    fleet 0 --night 2030-01-01
    holds '[.jobs[].lessons[].verdict] == ["same", "same", "same", "same"]'

    echo 'echo "count 8"' >"$SIGNALS/h100"
    fleet 1
    holds '[.jobs[].lessons[].verdict] == ["same", "same", "same", "drift"]'

    echo 'exit 1' >"$SIGNALS/t4"
    run -4 --separate-stderr "$GPUREC" fleet
    [[ $output == *"Fake T4: 2 lessons recorded, 1 to look at"*"b-varies: failed"*"b-varies: drift"* ]]
}

@test "a refused job, a drained node and the wrong model are named gaps beside a good night" {
    with_jobs "$H100" '{"model": "*B200*", "gres": "gpu:b200:1"}' "$DRAINED" \
        '{"model": "*A100*", "gres": "gpu:a100:1"}'
    SQUEUE_PARTITION=other fleet 3 --wait 0.1
    matches_schema fleet
    holds '[.jobs[].gap.kind] == [null, "not-submitted", "never-started", "wrong-model"]'
    holds '.jobs[3] | (.gap.reason | test("Fake T4")) and .run == null'
    [ -s "$(jq -r '.jobs[3].gap.log' <<<"$output")" ]
    grep -q "Fake H100" a-quick/evidence/run-*.txt
    run ! grep -q "Fake T4" a-quick/evidence/run-*.txt
    eventually queue_is_empty
}

@test "under scrontab, a job does not inherit the restarts of the nights before" {
    with_jobs "$T4"
    SLURM_RESTART_COUNT=1 fleet 0
    holds '.jobs[0] | .gap == null and (.lessons | length) == 1'
}

@test "a node's broken driver is a gap, in the run's own words" {
    with_jobs "$T4"
    FAKE_FAULT=mismatch run -3 --separate-stderr "$GPUREC" fleet
    [[ ${lines[0]} == "*T4*: GAP, failed: "*"reboot the machine" ]]
}

@test "a run that is killed outright is a gap, and keeps the lessons that it had finished" {
    with_jobs "$T4" "$H100"
    start_stuck_night
    kill -KILL "$stuck_run"
    finish_night 3 failed
    holds '[.jobs[0].lessons[].name] == ["a-quick"]'
}

@test "a job that is lost with its node shuts the gate, though the night before passed" {
    with_jobs "$T4" "$H100"
    # The lesson's parent is the run, and the run's is the job, which so exports nothing.
    script_lesson b-dies 'if [ "$SLURMD_NODENAME" = t4 ] && [ -e "$SIGNALS/die" ]; then
        kill -KILL $(ps -o ppid= -p $PPID) $PPID; fi'
    fleet 0
    run -0 "$GPUREC" gate
    touch "$SIGNALS/die"
    fleet 3
    holds '[.jobs[].gap.kind] == ["failed", null] and .jobs[0].run == null'
    run -1 --separate-stderr "$GPUREC" gate --json
    holds '[.obstacles[] | "\(.kind) \(.lesson) \(.model)"] ==
        ["unfinished a-quick Fake T4", "unfinished b-dies Fake T4"]'
    rm "$SIGNALS/die"
    fleet 0
    run -0 "$GPUREC" gate
}

@test "a job that times out is a gap, and keeps the lessons that it had finished" {
    with_jobs "$T4" "$H100"
    start_stuck_night
    scontrol update JobId="$stuck_job" EndTime=now+1
    finish_night 3 timed-out
    holds '[.jobs[0].lessons[].name] == ["a-quick"]'
    grep -q "Fake T4" a-quick/evidence/run-*.txt
}

@test "a requeued job is a gap, and leaves the queue" {
    with_jobs '{"model": "*T4*", "gres": "gpu:t4:1", "sbatch": ["--requeue"]}' "$H100"
    start_stuck_night
    scontrol requeue "$stuck_job"
    finish_night 3 requeued
}

@test "a job that someone cancels is a gap" {
    with_jobs "$T4" "$H100"
    start_stuck_night
    scancel "$stuck_job"
    finish_night 3 cancelled
}

@test "Ctrl-C cancels the running and the pending, and merges the finished" {
    with_jobs "$T4" "$H100" "$DRAINED"
    start_stuck_night
    kill -INT "$fleet_pid"
    finish_night 130 cancelled
    holds '.jobs[2].gap.kind == "cancelled"'
}

@test "a controller that is away for a while costs no result" {
    with_jobs "$T4" "$H100"
    start_stuck_night
    controller=$(<"$SLURM_HOME/controller.pid")
    kill -STOP "$controller"
    eventually grep -q "still waiting" "$SIGNALS/err" || true
    kill -CONT "$controller"
    grep -q "still waiting" "$SIGNALS/err"
    touch "$SIGNALS/go-on"
    wait "$fleet_pid"
    output=$(<"$SIGNALS/out")
    holds 'all(.jobs[]; .gap == null and (.lessons | length) == 2)'
}

@test "paths and models stay text" {
    mv "$COURSE" "$BATS_TEST_TMPDIR/"'my %j $(course) "it'\''s" \n'
    COURSE=$(echo "$BATS_TEST_TMPDIR"/my*)
    with_jobs '{"model": "*[T;$(`'\'' ]4", "gres": "gpu:t4:1"}'
    fleet 0
    holds '.jobs[0].device.model == "Fake T4"'
}
