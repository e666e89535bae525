#!/usr/bin/env bats
# A race that shows in one result of the baseline, and reaches another on a later night.

load record
load races

# The lesson copies back two results. Each is given as a list such as 1234,1243, from which the
# traced runs pick in turn. The digits are the values, and 0 stands for a nan. With DRAWN it also
# prints a seeded sum, which is DRAWN when its seeds are pinned.
setup() {
    setup_racing_lesson <<'C'
#include <math.h>
#include <string.h>
#include <unistd.h>
void copy(FILE *events, const char *list, long turn) {
    const char *digits = list + turn % ((strlen(list) + 1) / 5) * 5;
    float values[4];
    for (int i = 0; i < 4; i++)
        values[i] = digits[i] == '0' ? NAN : digits[i] - '0';
    copy_floats(events, values, sizeof values);
}
int main() {
    printf("total %s\n", getenv("TOTAL") ? getenv("TOTAL") : "4096");
    const char *drawn = getenv("DRAWN"), *trace = getenv("GPUREC_TRACE");
    if (drawn)
        printf("sum %d\n", trace ? atoi(drawn) : 1000 + getpid() * 7919u % 9000);
    if (!trace)
        return 0;
    FILE *turns = fopen(getenv("TURNS"), "a"), *events = fopen(trace, "a");
    fputc('.', turns);
    fputs("{\"event\":\"watch\"}\n", events);
    copy(events, getenv("FIRST"), ftell(turns) - 1);
    copy(events, getenv("SECOND"), ftell(turns) - 1);
}
C
}

# night EXIT_CODE FIRST SECOND [FLAG...]
night() {
    export TURNS=$BATS_TEST_TMPDIR/turns
    : >"$TURNS"
    FIRST=$2 SECOND=$3 GPUREC_SIDE_BY_SIDE=1 ask "$1" run --device 0 --no-sanitize "${@:4}"
}

RACE=1111,1211,1131,1114

@test "a steady result that changes is a doubt and no alarm, also after an untraced night" {
    night 0 $RACE 5555
    ask 0 accept a --reason "a race"
    night 0 $RACE 5555
    holds '.lessons[0] | .verdict == "same" and .doubts == []'
    night 0 $RACE 5565
    holds '.lessons[0] | .verdict == "unsure" and [.doubts[].kind] == ["race"] and
        (.doubts[0].summary | contains("copy 2 of 2"))'
    night 0 $RACE 5565 --no-trace
    ask 1 gate
}

@test "one outcome is asked about once, and clearing it clears no other" {
    night 0 $RACE 5555
    ask 0 accept a --reason "a race"
    night 0 $RACE 5565
    night 0 $RACE 5565
    night 0 $RACE 5555
    holds '.lessons[0].doubts | length == 1'
    ask 0 accept a --reason "seen"
    night 0 $RACE 5565
    ask 0 gate
    night 0 $RACE 9999
    ask 1 gate
    ask 0 accept a --reason "seen"
    night 0 $RACE 7777
    ask 1 gate
}

@test "each change of a seeded line asks again" {
    DRAWN=1100 night 0 $RACE 5555
    for sum in 1101 2000; do
        ask 0 accept a --reason "seen"
        DRAWN=$sum night 0 $RACE 5555
        holds '.lessons[0] | [.unsure[].kind] == ["output"] and [.doubts[].kind] == ["race"]'
    done
}

@test "why shows the difference that the race excused" {
    night 0 $RACE 5555
    FIRST=$RACE SECOND=9999 ask 1 why a --device 0
    holds '[.experiments[].differences[].values.changed] == [4]'
}

@test "one odd run is a sign of a race" {
    night 0 1111,1111,1111,1114 5555
    night 0 1111 5565
    holds '.lessons[0].doubts | any(.summary | contains("copy 2 of 2"))'
}

@test "a race may also reach a result whose values had only changed places" {
    night 0 $RACE 1234,1234,1243,1234
    night 0 $RACE 1235,1235,1236,1235
    holds '.lessons[0].verdict == "unsure"'
}

@test "with no race in the baseline, the change is drift" {
    night 0 1234,1243,2134,4321 5555
    night 1 1234 5565
    night 1 $RACE 5565
}

@test "seeds that are not pinned are no sign of a race" {
    echo '{"pin": false}' >a/lesson.json
    night 0 $RACE 5555
    night 1 $RACE 5565
}

@test "a race excuses no nan, no steady output, no new driver and no edit" {
    night 0 $RACE 5555
    night 1 $RACE 5505
    TOTAL=0 night 1 $RACE 5565
    FAKE_DRIVER=590.1 night 1 $RACE 5565
    night 0 $RACE 5565
    for settings in '{"run": ["./main", "64"]}' '{"env": {"N": "64"}}' '{"stdin": "64\n"}'; do
        echo "$settings" >a/lesson.json
        night 1 $RACE 5565
    done
    rm a/lesson.json
    echo "// edited" >>a/main.cu
    night 1 $RACE 5565
}
