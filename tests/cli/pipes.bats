#!/usr/bin/env bats
# A pipe in the command that runs a lesson.
# shellcheck disable=SC2016,SC2154
load helpers

setup() { setup_course; }

piped() {
    mkdir "$1"
    jq -n --arg line "$2" '{run: ["sh", "-c", $line]}' >"$1/lesson.json"
}

@test "a pipe keeps the program's exit code" {
    piped a '(echo 17; exit 3) | tail -n 1'
    piped b '(exit 4) | cat&&echo next'
    piped c '(exit 5) | yes | head -n 1'
    night 4
    holds '[.lessons[].reason] == ["exit code 3", "exit code 4", "exit code 5"]'
}

@test "a reader that stops early fails nothing, and the line means what it does to sh" {
    piped a 'yes | head -n 1'
    piped b 'yes | head -n 1 && touch went-on && test -e went-on'
    piped c 'false | cat || echo "a|b && c" # a remark'
    piped d "test \$(echo 'a\\nb' | wc -l) = $(sh -c "echo 'a\\nb'" | wc -l)"
    night 0
    holds '[.lessons[].status] == ["passed", "passed", "passed", "passed"]'
}
