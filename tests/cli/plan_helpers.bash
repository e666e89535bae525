# For tests that lay out a course by hand. Load helpers first.
# shellcheck shell=bash
export MAIN='int main() { return 0; }'

# put PATH LINE...
put() {
    mkdir -p "$(dirname -- "$1")"
    printf '%s\n' "${@:2}" >"$1"
}

# plan EXIT_CODE [ARGUMENT...]: $output is the JSON.
plan() {
    run "-$1" --separate-stderr "$GPUREC" plan --json "${@:2}"
}

# identity [PATH]: that of the first lesson.
identity() {
    "$GPUREC" plan --json "$@" | jq -er '.lessons[0].recipe.identity'
}

# builds_with TEXT...: each lesson's commands, less the flags that all inferred builds have.
# shellcheck disable=SC2154
builds_with() {
    plan 0
    diff <(printf '%s\n' "$@") <(jq -r '.lessons[].recipe.build | map(join(" ")) | join(" && ") |
        sub(" -std=c\\+\\+17 -O3 -arch=native"; "")' <<<"$output")
}
