#!/usr/bin/env bats
# The whole story of docs/git.md, in real git.
load repository

# at MACHINE: h100 and t4 each have a clone and a card, and laptop has no GPU to use.
at() {
    export COURSE=$BATS_TEST_TMPDIR/$1 XDG_CACHE_HOME=$BATS_TEST_TMPDIR/$1.cache
    export FAKE_GPUS="Fake ${1^^}:9.0"
    [[ -d $COURSE ]] || git clone -q "$BATS_TEST_TMPDIR/origin" "$COURSE"
    cd "$COURSE" || return
}

share() {
    commit "$1"
    git pull -q --no-rebase --no-edit || { "$GPUREC" resolve && git commit -q --no-edit; }
    git push -q
}

@test "two machines, a branch, a pull request, a rename, a wrong acceptance, a bisect and a release" {
    setup_repository
    echo '{"release": {"models": ["*H100*", "*T4*"]}}' >gpurec.json && commit
    git clone -q --bare . "$BATS_TEST_TMPDIR/origin"

    # Both record the same night, and their transcripts collide.
    at h100 && tonight 0
    at t4 && tonight 0 && share 'Night on the T4'
    at h100 && share 'Night on the H100'
    obstacles_are ''
    git tag v1.0 && git push -q --tags

    # A pull request changes day1. Its check fails until the change is accepted on its branch.
    git checkout -qb longer && edit day1 42 43 && commit 'Add an element'
    tonight 1 --check --since main
    verdicts_are 'day1 drift'
    tonight 1 && "$GPUREC" accept day1 --reason 'one more element' && commit 'Accept it'
    git push -q origin longer
    git checkout -q main && tonight 0 --check
    at laptop && git checkout -q longer
    run -0 "$GPUREC" run --check --since origin/main --device host
    says 'agrees with the Fake H100'
    git checkout -q main && git merge -q longer && git push -q
    at t4 && git pull -q && tonight 1
    "$GPUREC" accept day1 --reason 'one more element' && share 'Accept it on the T4'

    # A rename hides a regression among other commits, and someone accepts it by mistake.
    at laptop && git pull -q
    echo ': tidy' >>day2/play.sh && commit Tidy
    git mv day2 day3-prefix && edit day3-prefix '3 6' '3 7' && commit Renumber
    culprit=$(git rev-parse HEAD)
    echo ': again' >>day3-prefix/play.sh && share 'Tidy again'
    at h100 && git pull -q && tonight 1
    verdicts_are 'day1 same, day3-prefix drift'
    "$GPUREC" accept --all --reason 'just a rename' && share 'Accept the night'
    at t4 && git pull -q
    ask 0 bisect day3-prefix --good v1.0
    holds ".commit == \"$culprit\""
    "$GPUREC" accept --undo day3-prefix --reason 'the scan is wrong'
    edit day3-prefix '3 7' '3 6' && tonight 0 && share 'Mend the scan'
    at laptop && git pull -q && obstacles_are 'stale day3-prefix'
    at h100 && git pull -q && tonight 0 && share 'Night on the H100'

    # The release is made from a clone that has never recorded anything.
    at release
    obstacles_are ''
    git tag v1.1
    run -0 "$GPUREC" diff v1.0 v1.1
    says 'day1 on Fake H100, Fake T4 (large): one more element'
    says 'day3-prefix, formerly day2'
    [[ $output != *'just a rename'* ]]
}
