#!/usr/bin/env bats
# The nightly examples pass their own linters, and their commands do what they are there for.
load helpers
load fake_driver

setup() {
    setup_course
    use_fake_driver
    PATH=${GPUREC%/*}:$PATH
    service=$REPO/contrib/systemd/gpurec-night.service
    workflow=$REPO/contrib/github-actions/gpurec-night.yml
    script_lesson day01 'echo "count 7"'
}

# Runs one Exec line of the service, with systemd's escapes undone.
unit_step() {
    eval "$(sed -n "s/^$1=//p" "$service" | sed 's/\$\$/$/g; s/%H/node1/; s/%%/%/g')"
}

# Runs the script of the workflow's step of that name.
workflow_step() {
    bash -e <(awk -v name="- name: $1" '/^      - |^  [a-z]/ { inside = index($0, name) }
        inside && sub(/^          /, "")' "$workflow")
}

@test "systemd-analyze accepts the timer and its service" {
    command -v systemd-analyze >/dev/null || skip_excused "no systemd-analyze"
    XDG_RUNTIME_DIR=$TMPDIR run -0 systemd-analyze --user verify "$REPO"/contrib/systemd/*
    [[ $output != *gpurec-night* ]]
}

@test "actionlint accepts the workflow" {
    command -v actionlint >/dev/null || skip_excused "no actionlint"
    echo "self-hosted-runner: {labels: [h100, t4]}" >labels.yaml
    actionlint -config-file labels.yaml "$workflow"
}

@test "the service's bundle merges elsewhere, and an acceptance finds its way back" {
    export BUNDLES=$BATS_TEST_TMPDIR/bundles
    central=$BATS_TEST_TMPDIR/central
    cp -r "$COURSE" "$central"
    unit_step ExecStartPre
    unit_step ExecStart
    script_lesson day01 'echo "count 8"'
    run -1 unit_step ExecStart
    unit_step ExecStopPost
    [ ! -e day01/evidence ]
    (
        cd "$central"
        gpurec import "$BUNDLES"/night-*.jsonl
        grep -q "count 8" day01/evidence/run-*.txt
        gpurec accept --all --reason "one more" --by tester
        gpurec export --baselines --out "$BUNDLES/baselines.jsonl"
    )
    unit_step ExecStartPre
    unit_step ExecStart
}

@test "the workflow's steps merge two models through a repository, night after night" {
    export RUNNER_TEMP=$BATS_TEST_TMPDIR/runner GITHUB_STEP_SUMMARY=$TMPDIR/summary
    mkdir -p "$RUNNER_TEMP/bundles"
    git init -q . && git init -q --bare "$TMPDIR/origin"
    echo '{"release": {"models": ["*H100*", "*T4*"]}}' >gpurec.json
    git add . && git -c user.name=tester -c user.email=tester@example.org commit -qm Start
    git push -qu "$TMPDIR/origin" HEAD
    whole_night() {
        for label in H100 T4; do
            git clean -qfdx && git checkout -q .
            FAKE_GPUS="Fake $label" LABEL=$label MODEL="*$label*" workflow_step Record
        done
        git clean -qfdx && git checkout -q .
        mv "$RUNNER_TEMP"/night-*.jsonl "$RUNNER_TEMP/bundles"
        workflow_step Merge
        workflow_step Commit
    }
    whole_night
    gpurec gate
    git grep -q "Fake T4" HEAD -- day01/evidence
    script_lesson day01 'echo "count 8"'
    git -c user.name=tester -c user.email=tester@example.org commit -qam Edit
    whole_night
    run -1 gpurec gate
    LABEL=T4 MODEL="*T4*" run -3 workflow_step Record
}
