#!/usr/bin/env bats
# Every test of the library that pins seeds, with GCC 8, its libstdc++ and glibc 2.28.
load rhel8

setup_file() {
    enter_rhel8
}

@test "the library that pins seeds passes its tests" {
    bats "$BATS_TEST_DIRNAME/../cli/pin.bats"
}
