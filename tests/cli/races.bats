#!/usr/bin/env bats
# A race that ends one way in the traced runs of one card, and another way on the next.

load record

setup() {
    setup_record
    use_fake_nvcc
    mkdir a
    cat >a/main.cu <<'C'
#include <stdio.h>
#include <stdlib.h>
const char *setting(const char *name, const char *usual) {
    return getenv(name) ? getenv(name) : usual;
}
int main() {
    const char *trace = getenv("GPUREC_TRACE"), *sum = trace ? setting("SUM", "1100") : "1200";
    printf("sum %s\ntotal %s\n", sum, setting("TOTAL", "4096"));
    FILE *events = fopen(trace ? trace : "/dev/null", "a");
    const char *copy = "{\"event\":\"result\",\"bytes\":4,\"digest\":\"%s\"}\n";
    fputs("{\"event\":\"watch\"}\n", events);
    fprintf(events, copy, sum);
    if (!getenv("LOSE_COPY"))
        fprintf(events, copy, setting("COPY", "7"));
}
C
    on_card 1 0
}

# on_card SERIAL EXIT_CODE [FLAG...]
on_card() {
    FAKE_SERIAL=$1 ask "$2" run --device 0 --no-sanitize "${@:3}"
}

@test "it is a doubt and no alarm, on that night and the later ones" {
    for _ in 1 2; do
        SUM=1400 on_card 2 0
        holds '.lessons[0] | .verdict == "unsure" and [.unsure[].kind] == ["output", "result"] and
            [.doubts[].kind] == ["race"]'
        on_card 1 0 --no-trace
    done
    ask 1 gate
}

@test "once that doubt is cleared, another result asks again" {
    SUM=1400 on_card 2 0
    ask 0 accept a --reason "a race"
    on_card 1 0
    holds '.lessons[0] | .verdict == "unsure" and .doubts == []'
    COPY=8 on_card 1 0
    holds '[.lessons[0].doubts[].kind] == ["race"]'
}

@test "it excuses no steady value, no lost result, and nothing where it did not move" {
    SUM=1400 TOTAL=0 on_card 2 1
    SUM=1400 LOSE_COPY=1 on_card 2 1
    COPY=8 on_card 2 1
    SUM=1400 on_card 1 1
}
