#!/usr/bin/env bats
# diff of two git revisions.
load repository

setup() {
    setup_recorded
}

notes_are() {
    run -0 --separate-stderr "$GPUREC" diff "$2" "$3" --json
    matches_schema release-notes
    holds "[.notes[] | .kind + \" \" + .lesson] | join(\", \") == \"$1\""
}

@test "a clone tells what was accepted, added, renamed and removed, with sizes and reasons" {
    script_lesson day3 'echo root 1.41421354'
    script_lesson day4 'echo max 9'
    tonight 0 && commit && git tag v1.0
    change day3 354 366 'fast math'
    change day1 42 43 'one *more* element'
    git mv day2 day2-scan
    git rm -qrf day4
    script_lesson day5 'true'
    tonight 1
    "$GPUREC" accept day4 --reason 'too easy'
    commit && git tag v1.1
    enter_clone
    notes_are 'accepted day1, accepted day3, added day5, renamed day2-scan, removed day4' v1.0 v1.1
    holds '[.notes[0, 1].size] == ["large", "rounding"] and .notes[4].reason == "too easy"'
    run -0 "$GPUREC" diff v1.0 v1.1
    says 'day1 on Fake H100 (large): one *more* element (Author, '
    says '42 -> 43'
    run -0 "$GPUREC" diff v1.0 v1.1 --markdown --lesson day1
    says $'## Accepted\n\n- day1 on Fake H100 (large): one \\*more\\* element'
    [[ $output != *day3* && ! -e .gpurec ]]
    notes_are '' v1.1 HEAD
}

@test "what was taken back, or replaced with nobody accepting it, is told too" {
    change day1 42 43 early && commit && git tag v1
    change day1 43 44 'a slip'
    "$GPUREC" accept --undo day1 --reason 'it was wrong' && commit
    notes_are '' v1 HEAD
    "$GPUREC" accept --undo day1 --reason 'so was that' && commit
    git rm -q "day2/$FILE" && commit
    tonight 1 && commit
    notes_are 'taken-back day1, replaced day2' v1 HEAD
}

@test "a revision that is unknown, or that has no baseline files, is named" {
    run -2 "$GPUREC" diff HEAD v9
    says 'git knows no commit "v9"'
    run -0 "$GPUREC" diff HEAD^ HEAD
    says 'has no baseline files'
    run -2 "$GPUREC" diff HEAD^ HEAD^
    run -2 "$GPUREC" diff --markdown
}
