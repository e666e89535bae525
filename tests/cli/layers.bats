#!/usr/bin/env bats
# scripts/check-layers, on small made-up trees.
# shellcheck disable=SC2154 # run sets $stderr
load helpers
load plan_helpers

setup() {
    setup_course
    objects=$BATS_TEST_TMPDIR/objects
}

compile() {
    local source
    while read -r source; do
        mkdir -p "$objects/${source%/*}"
        cc -w -I. -c -o "$objects/${source%.c}.o" "$source"
    done < <(find . -name '*.c')
}

# check EXIT_CODE [LINE...]: it prints exactly these lines.
check() {
    run "-$1" --separate-stderr "$REPO/scripts/check-layers" . "$objects"
    [ "$output" = "$(printf '%s\n' "${@:2}")" ]
}

@test "includes and calls that follow the flow pass" {
    put base/text.h '#include <stdio.h>' 'void say(void);'
    put base/text.c '#include "base/text.h"' 'void say(void) { puts("a"); }'
    put lesson/course.h '#include "base/text.h"'
    put plan/plan.c '#include "lesson/course.h"' 'void plan(void) { say(); }'
    put flows/docs/docs.c '// #include "cli/cli.h"' 'void docs(void) { plan(); }'
    put cli/cli.h '#include "lesson/course.h"'
    compile
    check 0
}

@test "an include against the flow is named, however it is spelt" {
    put drift/text/diff.h ''
    put render/a.h '#include "drift/text/diff.h"'
    put render/b.h '  #  include <drift/text/diff.h>'
    put tracer/c.h '#include "../drift/text/diff.h"'
    check 1 'render/a.h includes drift/text/diff.h, but render/ may not use drift/' \
        'render/b.h includes drift/text/diff.h, but render/ may not use drift/' \
        'tracer/c.h includes drift/text/diff.h, but tracer/ may not use drift/'
}

@test "a call against the flow is found without an include" {
    put plan/plan.c 'void plan(void) {}'
    put lesson/find.c 'void plan(void);' 'void find(void) { plan(); }'
    compile
    check 1 'lesson/find.c uses plan of plan/plan.c, but lesson/ may not use plan/'
}

@test "a circle of calls is named once, with each step" {
    put plan/a.c 'void a(void) { b(); }'
    put plan/b.c 'void b(void) { c(); }'
    put plan/c.c 'void c(void) { a(); }'
    put plan/d.c 'void d(void) { a(); d(); }'
    compile
    check 1 "a circle: plan/a.c uses b of plan/b.c, which uses c of plan/c.c, which uses a of plan/a.c"
}

@test "a circle of includes is named" {
    put model/a.h '#include "model/b.h"'
    put model/b.h '#include "a.h"'
    check 1 'a circle: model/a.h includes model/b.h, which includes model/a.h'
}

@test "a call back through a function pointer is no circle" {
    put base/each.c 'void each(void (*visit)(void)) { visit(); }'
    put plan/a.c 'void visit(void) {}' 'void a(void) { each(visit); }'
    compile
    check 0
}

@test "the tracer has symbols of its own, and is checked for circles where it was compiled" {
    put probe/driver.c 'int driver = 1;'
    put probe/probe.c 'extern int driver;' 'int probe(void) { return driver; }'
    put tracer/driver.c 'int driver = 1;' 'void load(void) { inject(); }'
    put tracer/inject.c 'extern int driver;' 'int inject(void) { return driver; }'
    compile
    check 1 'a circle: tracer/driver.c uses inject of tracer/inject.c, which uses driver of tracer/driver.c'
    rm -r "$objects/tracer"
    check 0
}

@test "the library that pins seeds shares no symbols with the recorder or the tracer" {
    put pin/clocks.c 'long time(void *result) { return 0; }'
    put base/now.c 'long now(void) { return time(0); }'
    put tracer/now.c 'long now(void) { return time(0); }'
    compile
    check 0
}

@test "the object of a deleted source is ignored, and a missing object is an error" {
    put plan/a.c 'void a(void) { b(); }'
    put plan/b.c 'void b(void) { a(); }'
    compile
    rm plan/b.c
    check 0
    rm "$objects/plan/a.o"
    check 2
    [[ $stderr == *plan/a.o* ]]
}

@test "an empty tree and a folder that the table lacks both fail" {
    check 1 'there are no sources in .'
    put app/a.h ''
    check 1 'app is not in the table of layers'
}
