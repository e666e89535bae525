#!/usr/bin/env bats
# What needs no Slurm. It is kept out of fleet.bats, so that tests/run sees that file skipped whole.
load helpers

setup() {
    setup_course
    script_lesson a-quick 'echo "sum 42"'
}

@test "no fleet, a bad flag and no Slurm are refused before anything is submitted" {
    run -2 "$GPUREC" fleet
    [[ $output == *'"gres": "gpu:h100:1"'* ]]
    echo '{"fleet": {"jobs": [{"model": "*T4*", "gres": "gpu:t4:1"}]}}' >gpurec.json
    run -2 "$GPUREC" fleet --night 2030-02-30
    run -2 "$GPUREC" fleet --wait 0
    run -2 "$GPUREC" fleet --wait nan
    run -3 env PATH=/nowhere "$GPUREC" fleet
    [[ $output == *"no sbatch"* ]]
}
