#!/usr/bin/env bats
# A race that ends one way in the traced runs of one card, and another way on the next.

load record
load races

setup() {
    setup_racing_lesson <<'C'
// Too large for the record, which keeps only its summary.
void copy_large(FILE *events, float value) {
    static float values[1 << 20];
    values[5] = value;
    copy_floats(events, values, sizeof values);
}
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
    for (int i = 0; i < 2; i++)
        fprintf(events, copy, setting("MORE_COPIES", "7"));
    if (trace && getenv("LARGE"))
        copy_large(events, atof(getenv("LARGE")));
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

@test "it excuses three changed results, and not four" {
    SUM=1400 MORE_COPIES=8 on_card 2 0
    SUM=1400 MORE_COPIES=8 COPY=8 on_card 2 1
}

@test "it excuses no new nan in a result of which only the summary is known" {
    LARGE=6 on_card 1 1
    ask 0 accept a --reason "one more result"
    rm -r "$XDG_CACHE_HOME/gpurec/values"
    SUM=1400 LARGE=60 on_card 2 0
    SUM=1400 LARGE=nan on_card 2 1
    holds '.lessons[0].drift | any(.summary | contains("some by a nan or inf"))'
}
