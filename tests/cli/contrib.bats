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

@test "actionlint accepts the workflows" {
    command -v actionlint >/dev/null || skip_excused "no actionlint"
    echo "self-hosted-runner: {labels: [h100, t4]}" >labels.yaml
    actionlint -config-file labels.yaml "$REPO"/contrib/github-actions/*.yml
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

commit() {
    git add -A && git -c user.name=tester -c user.email=tester@example.org commit -qm "$1"
}

# The course becomes a runner's checkout of a repository, and $author another clone of it.
setup_origin() {
    export RUNNER_TEMP=$BATS_TEST_TMPDIR/runner GITHUB_STEP_SUMMARY=$TMPDIR/summary GITHUB_REF_NAME=main
    author=$BATS_TEST_TMPDIR/author
    git init -q -b main . && git init -q -b main --bare "$TMPDIR/origin"
    echo '{"release": {"models": ["*H100*", "*T4*"]}}' >gpurec.json
    commit Start
    git remote add origin "$TMPDIR/origin" && git push -q origin main
    git clone -q "$TMPDIR/origin" "$author"
}

# record_jobs LABEL...: those jobs, and the start of the one that merges.
record_jobs() {
    rm -rf "$RUNNER_TEMP" && mkdir -p "$RUNNER_TEMP/bundles"
    git fetch -q origin main && git reset -q --hard FETCH_HEAD
    for label; do
        git clean -qfdx && git checkout -q .
        FAKE_GPUS="Fake $label" LABEL=$label MODEL="*$label*" workflow_step Record
        mv "$RUNNER_TEMP/night-$label.jsonl" "$RUNNER_TEMP/bundles"
    done
    git clean -qfdx && git checkout -q .
    workflow_step Merge
}

# as_author COMMAND...: does that in an up-to-date clone, and pushes.
as_author() (
    cd "$author" && git pull -q && COURSE=$author "$@" && commit Change && git push -q
)

accept_night() {
    gpurec import --no-transcripts baselines.jsonl && gpurec accept --all --reason 'one more'
}

@test "the nightly workflow merges two models, and learns of an acceptance and of its revert" {
    setup_origin
    record_jobs H100 T4 && workflow_step Gate && workflow_step Commit
    git grep -q "Fake T4" origin/main -- day01/evidence/baseline-fake-t4.json
    as_author script_lesson day01 'echo "count 8"'
    record_jobs H100 T4 && workflow_step Commit
    run -1 workflow_step Gate
    as_author accept_night
    accepted=$(git -C "$author" rev-parse HEAD)
    record_jobs H100 T4 && workflow_step Gate && workflow_step Commit
    as_author git revert -n "$accepted"
    record_jobs H100 T4
    run -1 workflow_step Gate
    LABEL=T4 MODEL="*T4*" run -3 workflow_step Record
}

@test "it survives a push during the night, and a night with nothing to commit" {
    setup_origin
    record_jobs
    workflow_step Commit
    record_jobs H100 T4 && workflow_step Commit
    record_jobs H100 T4
    as_author git mv day01 day02
    workflow_step Gate && workflow_step Commit
    [[ $(git show "origin/main:day02/evidence/run-$(date -u +%F).txt" | grep -c '^==== run') == 4 ]]
    [ ! -e day01 ]
    before=$(git rev-parse origin/main)
    record_jobs && workflow_step Commit
    [[ $(git rev-parse origin/main) == "$before" ]]
}

@test "a pull request is checked on a GPU and on the host, with a summary" {
    setup_origin
    gpurec run && gpurec run --device host && commit Record
    workflow=$REPO/contrib/github-actions/gpurec-check.yml
    BASE=$(git rev-parse HEAD)
    export BASE
    script_lesson day01 'echo "count 8"' && commit Edit
    for step in 'Check on the GPU' 'Check on the host'; do
        rm -rf .gpurec "$GITHUB_STEP_SUMMARY"
        run -1 workflow_step "$step"
        grep -q '7 -> 8' "$GITHUB_STEP_SUMMARY"
    done
}
