# Shared by the black-box tests. Each test gets an empty course, and a cache and TMPDIR of its own.
# shellcheck shell=bash
bats_require_minimum_version 1.5.0

setup_course() {
    REPO=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
    GPUREC=${GPUREC:-$REPO/build/gpurec}
    COURSE=$BATS_TEST_TMPDIR/course
    export XDG_CACHE_HOME=$BATS_TEST_TMPDIR/cache TMPDIR=$BATS_TEST_TMPDIR/tmp
    export GPUREC_REPEAT_AT_ONCE=1
    mkdir -p "$COURSE" "$TMPDIR"
    cd "$COURSE" || return
}

# script_lesson NAME SCRIPT [MORE_JSON]: a lesson that runs SCRIPT with sh.
script_lesson() {
    mkdir -p "$COURSE/$1"
    printf '%s\n' "$2" >"$COURSE/$1/play.sh"
    printf '{"run": ["sh", "play.sh"]%s}\n' "${3:+, $3}" >"$COURSE/$1/lesson.json"
}

# night EXIT_CODE [FLAG...]: records the course on the host; $output is the JSON.
night() {
    run "-$1" --separate-stderr "$GPUREC" run "$COURSE" --device host --json "${@:2}"
}

# holds EXPRESSION: the jq expression is true of $output.
# shellcheck disable=SC2154
holds() {
    jq -e "$1" <<<"$output" >/dev/null || {
        printf 'not true: %s\nof: %s\n' "$1" "$output"
        return 1
    }
}

# matches_schema NAME: $output is valid under schemas/NAME.schema.json.
matches_schema() {
    /usr/bin/python3 -m jsonschema "$REPO/schemas/$1.schema.json" <<<"$output"
}

# lines_match_schema BUNDLE: each of its lines is valid under the bundle's schema.
lines_match_schema() {
    /usr/bin/python3 - "$REPO/schemas/bundle.schema.json" "$1" <<'PYTHON'
import json, sys, jsonschema
validator = jsonschema.Draft202012Validator(json.load(open(sys.argv[1])))
for line in open(sys.argv[2]):
    validator.validate(json.loads(line))
PYTHON
}

# skip_excused REASON: for want of something that `make setup test` does not or cannot install here.
# tests/run fails a file that has nothing but skips, unless all of them are excused.
skip_excused() {
    skip "$1 (excused)"
}

# skip_for_package PACKAGE: for want of one that scripts/setup lists for the tests.
skip_for_package() {
    "$REPO/scripts/setup" --can-install "$1" || skip_excused "no $1"
    skip "no $1; \`make setup test\` installs it"
}

# need_program PROGRAM [PACKAGE]
need_program() {
    command -v "$1" >/dev/null || skip_for_package "${2:-$1}"
}

need_nvcc() {
    "${GPUREC_NVCC:-nvcc}" --version >/dev/null 2>&1 || skip_excused "no nvcc"
}

# wrap_nvcc: gpurec gets its nvcc through a script outside the toolkit, as on many machines.
wrap_nvcc() {
    local wrapper=$BATS_TEST_TMPDIR/local/bin/nvcc
    mkdir -p "${wrapper%/*}"
    printf '#!/bin/sh\nexec "%s" "$@"\n' "$(command -v "${GPUREC_NVCC:-nvcc}")" >"$wrapper"
    chmod +x "$wrapper"
    export GPUREC_NVCC=$wrapper
    unset CUDA_HOME CUDA_PATH
}
