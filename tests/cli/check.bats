#!/usr/bin/env bats
# run --check and --since, for a pull request or a student.
# shellcheck disable=SC2016,SC2030,SC2031
load repository

setup() {
    setup_recorded
}

outcomes_are() {
    matches_schema run
    holds "[.lessons[].comparison.outcome] | join(\" \") == \"$1\""
}

@test "a check has the usual exit codes, and writes neither the course nor the database" {
    before=$(cksum .gpurec/*)
    tonight 0 --check
    holds '.recorded == false and .lessons[0].transcript == null'
    edit day1 42 41
    script_lesson day3 'echo new'
    commit
    tonight 1 --check
    verdicts_are 'day1 drift, day2 same, day3 new'
    [[ $(cksum .gpurec/*) == "$before" ]]
    is_clean
    edit day2 echo 'exit 1;' && commit
    enter_clone
    tonight 4 --check
    is_clean --ignored
    run -2 "$GPUREC" run --check --evidence out
}

@test "--since runs only what differs, misses only what left, and sums it up in Markdown" {
    script_lesson day3 'echo max 9'
    tonight 0 && commit
    git tag base
    echo notes >day2/README.md
    tonight 0 --check --since base --summary "$TMPDIR/summary.md"
    verdicts_are ''
    grep -q 'No lesson was run' "$TMPDIR/summary.md"
    edit day1 42 '"*41*"'
    git rm -qr day3
    tonight 1 --check --since base --summary "$TMPDIR/summary.md"
    verdicts_are 'day1 drift, day3 drift'
    run -0 cat "$TMPDIR/summary.md"
    says '**2 of 2 lessons failed or drifted.**'
    says 'output (large): line 1'
    says '\*41\*'
    git checkout -q HEAD .
    script_lesson day2 'echo scan 1 3 6' '"tolerance": 0.1'
    tonight 0 --since base
    verdicts_are 'day2 same'
    run -2 "$GPUREC" run --since nowhere
    says 'git knows no commit "nowhere"'
}

@test "--since runs a lesson whose baseline alone has changed, but not one that got its first" {
    tonight 0 --check --since HEAD^
    verdicts_are ''
    change day1 42 43 second && commit
    git checkout -q HEAD^ -- "day1/$FILE" && commit
    tonight 1 --check --since HEAD^
    verdicts_are 'day1 drift'
}

@test "--since misses a lesson whose accepted removal is taken back" {
    git rm -qr day2 && commit
    tonight 1 && commit
    "$GPUREC" accept day2 --reason gone && commit
    git revert --no-edit HEAD
    tonight 1 --check --since HEAD^
    verdicts_are 'day2 drift'
}

@test "--since runs the lessons that the course's tolerance bears on" {
    echo '{"tolerance": 0.1}' >gpurec.json
    script_lesson day2 'echo scan 1 3 6' '"tolerance": 0.5'
    script_lesson day3 'echo root 1.414'
    tonight 0
    edit day3 414 415
    tonight 0 && commit
    echo '{}' >gpurec.json
    tonight 1 --check --since HEAD
    verdicts_are 'day1 same, day3 drift'
}

@test "a check goes by a baseline file that its commits have deleted" {
    git tag base
    git rm -q "day1/$FILE" && edit day1 42 41 && commit
    commit 'A later one'
    tonight 1 --check --since base
    verdicts_are 'day1 drift'
    enter_clone --depth 1
    git fetch -q --depth 1 origin tag base
    tonight 1 --check --since base
    verdicts_are 'day1 drift'
}

@test "where the baseline's sources were never committed, a quiet night's stand in for the duel" {
    timed gemm 1000000
    tonight 0
    echo ': a comment' >>gemm/play.sh && commit
    git branch unvouched
    echo ': another' >>gemm/play.sh
    tonight 0 && commit
    enter_clone
    tonight 0 --check --only gemm
    holds '.lessons[0] | .verdict == "same" and .doubts == []'
    timed gemm 3000000 && commit
    tonight 1 --check --since HEAD^
    holds '.lessons[0].drift[0].kind == "timing"'
    git checkout -q unvouched
    timed gemm 3000000
    tonight 0 --check --since HEAD --summary "$TMPDIR/summary.md"
    run -0 cat "$TMPDIR/summary.md"
    says '**No failure and no drift in 1 lesson, but 1 is unsure and 1 has a doubt.**'
    run -2 "$GPUREC" why gemm
    says "git's history; import a bundle"
    enter_clone --depth 1
    run -2 "$GPUREC" why gemm
    says 'fetch the whole history'
}

@test "on another model, a lesson agrees, differs, or can't be compared" {
    script_lesson day3 'echo "root ${ROOT:-1.41421354} in $1 ms on $NAME"'
    script_lesson day4 'echo "size $1"' '"models": {"*T4*": {"run": ["sh", "play.sh", "4"]}}'
    timed day5 1000
    NAME='Fake H100' tonight 0
    commit
    enter_clone
    export FAKE_GPUS='Fake T4:7.5' NAME='Fake T4' ROOT=1.41421366
    timed day5 9000
    tonight 0 --check
    outcomes_are 'agrees agrees agrees not-comparable agrees'
    edit day1 42 41
    run -1 "$GPUREC" run --check
    says 'differs from the Fake H100'
    says 'agrees with the Fake H100, within rounding'
    says "can't be compared with the Fake H100: it runs as"
    ROOT=2.5 tonight 1 --check --only day3 --device host
    outcomes_are differs
}

@test "a known failure agrees, and a new one does not" {
    script_lesson day3 'exit 3'
    tonight 4
    "$GPUREC" accept day3 --reason 'on purpose'
    tonight 0 --check --device host
    outcomes_are 'agrees agrees agrees'
    edit day1 echo 'exit 1;'
    tonight 4 --check --device host
    outcomes_are 'differs agrees agrees'
}

@test "what depends on the device differs only through the student's own edit" {
    script_lesson day3 ': cudaGetDeviceProperties; echo "SMs $SMS"; echo sum 7'
    SMS=132 tonight 0
    commit
    export FAKE_GPUS='Fake T4:7.5' SMS=40
    tonight 0 --check --only day3
    outcomes_are not-comparable
    edit day3 '^' ': a comment; '
    tonight 0 --check --only day3
    outcomes_are not-comparable
    edit day3 7 8
    tonight 1 --check --only day3
    outcomes_are differs
}

@test "a download with no git checks this course on the host, and nothing differs until it is wrong" {
    rm -rf ./* .git .gpurec
    cp -r "$REPO"/{lessons,kernels,gpurec.json} .
    tonight 0 --check --device host --only 'day0[13479]*'
    outcomes_are 'not-comparable agrees agrees not-comparable not-comparable'
    sed -i 's/elements unwritten/elements missed/' lessons/day04-indexing/indexing.cu
    tonight 1 --check --device host --only 'day04*'
    outcomes_are differs
}
