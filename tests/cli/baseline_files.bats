#!/usr/bin/env bats
# Baseline files: what they hold, when they are written, and what a clone makes of them.
# shellcheck disable=SC2016
load repository

setup() {
    setup_recorded
}

@test "a file says who accepted what and why, and quiet nights leave it alone" {
    change day1 42 43 'one more element'
    run -0 cat "day1/$FILE"
    matches_schema baseline
    holds '.output == ["sum 43"] and [.log[].kind] == ["adopt", "accept"]'
    holds '.log[1] | .by == "Author" and .reason == "one more element" and .size == "large"
        and (.changes[0] | test("42 -> 43"))'
    [[ $output != *"$BATS_TEST_TMPDIR"* ]]
    edit day2 '^' ': a comment; '
    commit
    tonight 0
    tonight 0 --repeat
    is_clean -- '*.json'
}

@test "a clone remembers, shows the changed line, and finds the cause" {
    enter_clone
    obstacles_are ''
    [ ! -e .gpurec ]
    edit day1 42 41
    tonight 1
    verdicts_are 'day1 drift, day2 same'
    run -1 "$GPUREC" diff
    says '-    1 | echo sum 42'
    ask 1 why day1
    says '"source"'
}

@test "an acceptance stays on its branch until that is merged, and a revert takes it back" {
    git checkout -qb feature
    script_lesson day9 'echo new'
    change day1 42 43 'on the branch'
    commit
    git checkout -q main
    run -0 "$GPUREC" diff
    obstacles_are ''
    tonight 0
    verdicts_are 'day1 same, day2 same'
    git checkout -q .
    git merge -q feature
    tonight 0
    verdicts_are 'day1 same, day2 same, day9 same'
    git checkout -q .
    git checkout -q HEAD^ -- "day1/$FILE"
    obstacles_are 'drift day1'
}

@test "a speed-up travels to a clone, and stays on its branch" {
    timed gemm 100000
    tonight 0 && commit
    git checkout -qb faster
    timed gemm 20000
    tonight 0 && commit
    git checkout -q main
    tonight 0
    verdicts_are 'day1 same, day2 same, gemm same'
    enter_clone -b faster
    timed gemm 80000
    tonight 1
    holds '.lessons[2].drift[0].kind == "timing"'
}

@test "a deleted branch's lesson is never missed, even with its evidence left behind" {
    git checkout -qb feature
    script_lesson day9 'echo new'
    commit
    tonight 0
    git checkout -qf main
    tonight 0
    git branch -qD feature
    git reflog expire --expire=now --all
    tonight 0
    verdicts_are 'day1 same, day2 same'
}

@test "a first night on an edited branch is no baseline for main" {
    git checkout -qb feature
    edit day1 42 43
    commit
    FAKE_GPUS='Fake T4:7.5' tonight 0
    commit
    git checkout -q main
    FAKE_GPUS='Fake T4:7.5' tonight 0
    verdicts_are 'day1 new, day2 same'
}

@test "a branch's new lesson is no baseline for main's other lesson of that name" {
    git checkout -qb feature
    script_lesson day3 'echo aaa'
    tonight 0 && commit
    git checkout -q main
    script_lesson day3 'echo other' && commit
    tonight 0 --check
    verdicts_are 'day1 same, day2 same, day3 new'
}

@test "a first night of main's sources is main's baseline too, though its file is on a branch" {
    git checkout -qb feature
    FAKE_GPUS='Fake T4:7.5' tonight 0
    commit
    git checkout -q main
    edit day1 42 41 && commit
    FAKE_GPUS='Fake T4:7.5' tonight 1 --check
    verdicts_are 'day1 drift, day2 same'
}

@test "a deleted lesson is missing in every clone until that is accepted in one" {
    git rm -qr day2 && commit
    enter_clone
    obstacles_are 'gone day2'
    tonight 1
    holds '.lessons[1].status == "missing"'
    "$GPUREC" accept day2 --reason 'merged into day 1'
    [ ! -e day2 ]
    commit
    enter_clone
    obstacles_are ''
    tonight 0
    verdicts_are 'day1 same'
}

@test "a shallow clone says that it can't see a deletion, and a check from before it can" {
    git tag base
    git rm -qr day2 && commit
    run -1 "$GPUREC" gate
    [[ $output != *'too short'* ]]
    enter_clone --depth 1
    run -0 "$GPUREC" gate
    says 'too short to tell whether a lesson was deleted'
    run -0 "$GPUREC" run --check
    says 'too short to tell whether a lesson was deleted'
    git fetch -q --depth 1 origin tag base
    tonight 1 --check --since base
    holds '[.lessons[] | .name + " " + .status] == ["day2 missing"]'
}

@test "a file that is lost comes back, and one whose deletion is committed is adopted anew" {
    rm "day1/$FILE"
    edit day1 42 41
    tonight 1
    is_clean -- "day1/$FILE"
    git rm -q "day1/$FILE" && commit
    tonight 0
    verdicts_are 'day1 new, day2 same'
}

@test "where the files are never committed, the database stands in for them" {
    script_lesson day3 'echo max 9'
    commit
    tonight 0 && git clean -qfd
    edit day3 9 8
    tonight 1
}

@test "outside git and with --evidence the database alone holds baselines, and files follow later" {
    rm -rf .git .gpurec ./*/evidence
    tonight 0
    change day1 42 43 'before git'
    [ ! -e "day1/$FILE" ]
    git init -q && commit
    tonight 0 --evidence "$TMPDIR/evidence"
    is_clean
    tonight 0
    run -0 cat "day1/$FILE"
    holds '.log[1].reason == "before git"'
}

@test "a download with no git goes by the files that came with it, and leaves them alone" {
    rm -rf .git .gpurec
    before=$(cksum ./*/"$FILE")
    edit day1 42 41
    tonight 1
    verdicts_are 'day1 drift, day2 same'
    obstacles_are 'drift day1'
    "$GPUREC" accept day1 --reason 'in the download'
    tonight 0
    obstacles_are ''
    [[ $(cksum ./*/"$FILE") == "$before" ]]
}

@test "with --evidence a clone goes by the files, follows a pull, and writes none" {
    origin=$COURSE
    enter_clone
    edit day1 42 41
    tonight 1 --evidence "$TMPDIR/evidence"
    verdicts_are 'day1 drift, day2 same'
    (cd "$origin" && change day1 42 43 later && commit)
    git checkout -q . && git pull -q
    script_lesson day3 'echo max 9' && commit
    tonight 0 --evidence "$TMPDIR/evidence"
    verdicts_are 'day1 same, day2 same, day3 new'
    is_clean
}

@test "an acceptance with --db reaches the file, but another course's database does not" {
    enter_clone
    edit day1 42 43
    tonight 1 --db "$TMPDIR/own.db"
    "$GPUREC" accept day1 --db "$TMPDIR/own.db" --reason 'with --db'
    grep -q 'with --db' "day1/$FILE"
    cp "$REPO/tests/fixtures/format-1/evidence.db" "$TMPDIR/foreign.db"
    run "$GPUREC" history day1 --db "$TMPDIR/foreign.db"
    says 'no lesson "day1"'
}

@test "a bundle moves a file, unless git has its acceptance on another branch" {
    origin=$COURSE
    enter_clone
    git checkout -qb feature
    change day1 42 43 'in the clone'
    "$GPUREC" export --out "$TMPDIR/clone.jsonl"
    lines_match_schema "$TMPDIR/clone.jsonl"
    commit
    enter_clone -b main
    ask 0 import "$TMPDIR/clone.jsonl"
    holds '.moved_baselines == []'
    is_clean -- '*.json'
    cd "$origin"
    ask 0 import "$TMPDIR/clone.jsonl"
    holds '.moved_baselines[0].reason == "in the clone"'
    grep -q 'in the clone' "day1/$FILE"
}

@test "a bundle from main brings no decision of a branch to a clone that lacks the branch" {
    git checkout -qb feature
    script_lesson day9 'echo new'
    change day1 42 43 'on the branch'
    commit
    git checkout -q main
    tonight 0
    "$GPUREC" export --since "$(date -u -d yesterday +%F)" --out "$TMPDIR/main.jsonl"
    enter_clone --single-branch
    ask 0 import "$TMPDIR/main.jsonl"
    holds '.moved_baselines == []'
    is_clean -- '*.json'
    tonight 0
    verdicts_are 'day1 same, day2 same'
    obstacles_are ''
}

@test "a bundle of baselines is that of the checkout's branch" {
    git checkout -qb feature
    script_lesson day9 'echo new'
    change day1 42 43 'on the branch'
    commit
    git checkout -q main
    "$GPUREC" export --baselines --out "$TMPDIR/main.jsonl"
    "$GPUREC" import "$TMPDIR/main.jsonl" --db "$TMPDIR/node.db" --no-transcripts
    tonight 0 --db "$TMPDIR/node.db" --evidence "$TMPDIR/node"
    verdicts_are 'day1 same, day2 same'
}

@test "large values stay out, and a clone still sizes a change" {
    cuda_lesson big 'x / 3' 200000
    tonight 0 --device host --only big
    commit
    (($(stat -c %s big/evidence/baseline-host.json) < 10000))
    origin=$COURSE
    enter_clone
    cuda_lesson big 'x * (1.0f / 3)' 200000
    tonight 1 --device host --only big
    holds '.lessons[0].drift[0].size == "rounding"'
    cd "$origin"
    cuda_lesson big 'x / 4' 200000
    commit
    enter_clone --depth 1
    tonight 1 --device host --only big
    holds '.lessons[0].drift[0].size == "large"'
}

@test "a very long output stays out, and is never called the same unseen" {
    script_lesson long 'seq 300000'
    script_lesson noisy 'seq 300000; echo "took $$ ms"'
    tonight 0 && commit
    (($(cat {long,noisy}/"$FILE" | wc -c) < 10000))
    enter_clone
    tonight 0
    verdicts_are 'day1 same, day2 same, long same, noisy unsure'
    edit long 300000 300001
    edit noisy 300000 300001
    tonight 1
    holds '.lessons[2].verdict == "drift" and .lessons[3].doubts[0].kind == "uncompared"'
    run -1 "$GPUREC" diff
    "$GPUREC" report --out "$TMPDIR/report"
}

@test "CRLF, a BOM and other indentation change nothing; an edit or a newer file is refused" {
    enter_clone
    { printf '\357\273\277' && jq --tab . "day1/$FILE" | sed 's/$/\r/'; } >saved && mv saved "day1/$FILE"
    tonight 0
    verdicts_are 'day1 same, day2 same'
    sed -i 's/scan 1/scan 2/' "day2/$FILE"
    run -2 "$GPUREC" gate
    says "day2/$FILE was altered"
    sed -i 's/"version": 1/"version": 2/' "day2/$FILE"
    run -2 "$GPUREC" run
    says 'newer release'
}

@test "a clone's gate reads the transcripts: a bad night shuts it, and a good one outlasts an edit" {
    acts day3 'echo fine'
    tonight 0
    edit day1 '^' ': a comment; '
    commit
    (enter_clone && obstacles_are 'stale day1')
    tonight 0 && commit
    (enter_clone && obstacles_are '')
    acts day3 'echo FAILED'
    tonight 4 && commit
    (enter_clone && obstacles_are 'failing day3')
    acts day3 'echo other'
    tonight 1 && commit
    (enter_clone && obstacles_are 'drift day3')
    acts day3 'echo fine'
    tonight 0 && commit
    (enter_clone && obstacles_are '')
}

@test "a clone's gate knows of a model on which a lesson has only ever failed" {
    acts day3 'echo fine'
    tonight 0
    acts day3 'echo FAILED'
    FAKE_GPUS='Fake T4:7.5' tonight 4 --only day3
    bad=$(jq -r .run <<<"$output")
    commit
    enter_clone
    obstacles_are 'failing day3'
    holds '.obstacles[0].model == "Fake T4"'
    edit day3 '^' ': a comment; '
    obstacles_are 'stale day3, stale day3'
    git checkout -q .
    echo '{"release": {"models": ["*H100*"]}}' >gpurec.json
    obstacles_are ''
    rm gpurec.json
    "$GPUREC" retract "$bad" --reason 'the wrong machine'
    obstacles_are ''
}

@test "docs keeps the stamps of a clone, with or without baseline files, but not a false one" {
    use_fake_nvcc
    mkdir day3
    printf '// Day 3\n#include <cstdio>\nint main() { puts("one"); }\n' >day3/main.cu
    printf '<!-- gpurec:output -->\n<!-- /gpurec -->\n' >day3/README.md
    tonight 0
    echo '// A comment.' >>day3/main.cu
    tonight 0 --night "$(date -u -d tomorrow +%F)"
    "$GPUREC" docs && commit
    enter_clone
    obstacles_are ''
    "$GPUREC" docs --refresh
    is_clean
    git rm -q ./*/"$FILE" && commit
    run "$GPUREC" docs
    is_clean
    git rm -qr day3/evidence && commit
    run -1 "$GPUREC" docs
    says "can't be checked"
    is_clean
    git reset -q --hard HEAD~2
    echo '// Another.' >>day3/main.cu
    run "$GPUREC" docs
    run -1 grep Verified day3/main.cu
}

@test "a course in a folder of its repository, with odd names, travels too" {
    mkdir 'the course' && git mv day1 day2 'the course'
    cd 'the course'
    COURSE=$PWD script_lesson "$ODD_NAME" 'echo odd'
    tonight 0 && commit
    cd .. && enter_clone && cd 'the course'
    edit "./$ODD_NAME" odd even
    git rm -qr day2 && commit
    tonight 1 --check --since HEAD^
    holds '[.lessons[] | .status + " " + .verdict] == ["passed drift", "missing drift"]'
}

@test "a clone of this repository is ready, with no import" {
    rm -rf ./* .git .gpurec
    cp -r "$REPO"/{lessons,kernels,gpurec.json} .
    git init -q && commit
    obstacles_are ''
    run -0 "$GPUREC" docs
    is_clean --ignored
}
