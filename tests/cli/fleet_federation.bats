#!/usr/bin/env bats
# A job that another cluster of a federation starts. A real one needs slurmdbd, so scripts stand in
# for Slurm's commands. The job runs during squeue's third call.
# shellcheck disable=SC2016
load helpers
load fake_driver

setup() {
    setup_course
    use_fake_driver "Fake T4:7.5"
    use_fake_nvcc
    script_lesson a 'echo "sum 42"'
    echo '{"fleet": {"jobs": [{"model": "*T4*", "gres": "gpu:t4:1"}]}}' >gpurec.json
    export SLURM=$BATS_TEST_TMPDIR/slurm
    mkdir "$SLURM"
    PATH=$SLURM:$PATH
    cat >"$SLURM/sbatch" <<'END'
#!/usr/bin/env bash
printf '%q ' sh "${@: -5}" >"$SLURM/job"
echo 7
END
    cat >"$SLURM/squeue" <<'END'
#!/usr/bin/env bash
echo >>"$SLURM/calls"
calls=$(wc -l <"$SLURM/calls")
((calls != 3)) || [ "$LOST" ] || bash "$SLURM/job"
((calls < 3)) && states=$BEFORE || states=$AFTER
[[ " $* " == *" --sibling "* ]] || states=REVOKED
for state in $states; do echo "7|$state|0|None|"; done
END
    printf '#!/bin/sh\ntouch "$SLURM/cancelled"\n' >"$SLURM/scancel"
    chmod +x "$SLURM"/s*
}

@test "a job that runs on another cluster is waited for, and merged" {
    BEFORE="REVOKED RUNNING PENDING" AFTER="COMPLETED REVOKED" \
        run -0 --separate-stderr "$GPUREC" fleet --json --wait 0.001
    holds '.jobs[0] | .gap == null and .lessons[0].status == "passed"'
    [ ! -e "$SLURM/cancelled" ]
}

@test "where only the revoked record is seen, the job's own files say that it is over" {
    BEFORE=REVOKED AFTER=REVOKED run -0 --separate-stderr "$GPUREC" fleet --json
    holds '.jobs[0] | .gap == null and .lessons[0].status == "passed"'
}

@test "a job that dies on another cluster is a gap, by that cluster's word" {
    LOST=yes BEFORE="REVOKED RUNNING" AFTER="REVOKED TIMEOUT" \
        run -3 --separate-stderr "$GPUREC" fleet --json
    holds '.jobs[0].gap.kind == "timed-out"'
}
