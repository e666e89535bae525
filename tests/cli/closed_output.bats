#!/usr/bin/env bats

load helpers

@test "a lesson that closes its output before it exits is not hung up on" {
    setup_course
    script_lesson early 'echo done; exec >&- 2>&-; sleep 0.05'
    night 0
    holds '.lessons[0].status == "passed"'
}
