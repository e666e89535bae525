#!/usr/bin/env bats
# Printed numbers from end to end: their sizes, tolerances and bounds, and pinned runs.
# shellcheck disable=SC2016
load record

FIGURES='{type, count, changed, first, max_abs, scaled, nonfinite}'

setup() {
    setup_record
}

# edit NAME: a change of source that changes nothing by itself.
edit() {
    echo '# edited' >>"$COURSE/$1/play.sh"
}

# loses PREFIX: the lesson prints a loss whose last digits go up and down from run to run.
loses() {
    acts train 'echo >>"'"$ACTS"'/runs"; n=$(wc -l <"'"$ACTS"'/runs")
        echo "final loss '"$1"'$((n * n * 37 % 89 + 10))"'
}

@test "a change in output has the size and the figures of all its lines" {
    acts near 'echo norm 1.41421354'
    acts far 'echo norm 1.41421354; echo "n 8 sum 2.5"'
    night 0
    acts near 'echo norm 1.41421366'
    acts far 'echo norm 1.41421366; echo "n 8 sum 6.5"'
    night 1
    holds '.lessons[] | select(.name == "near").drift[0] | .size == "rounding" and .values.scaled < 1e-7'
    holds '.lessons[] | select(.name == "far").drift | all(.size == "large") and
        .[0].summary == "line 2: sum 2.5 -> 6.5" and (.[0].values | '"$FIGURES"') ==
        {type: "f64", count: 3, changed: 2, first: 0, max_abs: 4, scaled: 0.5, nonfinite: 0}'
    run "$GPUREC" accept --rounding --reason 'a reciprocal'
    night 1
    holds '[.lessons[] | [.name, .verdict]] | sort == [["far", "drift"], ["near", "same"]]'
}

@test "a tolerance has an absolute part, and never covers inf" {
    acts small 'echo offset 0.0' '"tolerance": {"relative": 1e-3, "absolute": 1e-8}'
    night 0
    acts small 'echo offset 3e-9'
    night 0
    holds '.lessons[0].verdict == "same"'
    acts small 'echo offset 3e-8'
    night 1
    acts small 'echo offset inf'
    night 1
    holds '.lessons[0].drift[0] | .size == "large" and .values.nonfinite == 1'
}

@test "a loss that varies is held within bounds" {
    loses 2.34
    night 0
    night 0
    holds '.lessons[0].verdict == "same"'
    loses 2.91
    night 0
    holds '.lessons[0].verdict == "unsure"'
    loses 9.87
    edit train
    night 1
    holds '.lessons[0].drift[0] | .size == "large" and (.summary | test("loss 2.34.. -> 9.87"))'
    run "$GPUREC" diff
    says '{+9.87'
}

@test "a text file has the size and the figures of its change" {
    acts near 'echo 1,0.333333 >table.csv'
    acts far 'echo 1,0.333333 >table.csv; echo 2,0.5 >>table.csv'
    night 0
    acts near 'echo 1,0.333334 >table.csv'
    acts far 'echo 1,0.333334 >table.csv; echo 2,4.5 >>table.csv'
    night 1
    holds '.lessons[] | select(.name == "near").drift[0] | .kind == "file" and .size == "rounding"'
    holds '.lessons[] | select(.name == "far").drift[0] | .size == "large" and
        (.values | '"$FIGURES"') ==
        {type: "f64", count: 4, changed: 2, first: 1, max_abs: 4, scaled: 2, nonfinite: 0}'
}

@test "what a seeded program prints is compared in its pinned runs" {
    mkdir seeded
    cat >seeded/main.cu <<'CU'
#include <chrono>
#include <cstdio>
#include <random>
__global__ void idle() {}
int main() {
    auto start = std::chrono::steady_clock::now();
    std::mt19937 engine{std::random_device{}()};
    idle<<<1, 1>>>();
    double sum = engine() % 1000000 * 0.25;
    std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    printf("sum %.2f\ntimer %f at %p\n", sum, spent.count(), (void *)&sum);
}
CU
    night 0
    night 0
    holds '.lessons[0].verdict == "same"'
    # One more reading moves the made-up clock.
    sed -i 's/^    idle<<</    std::chrono::steady_clock::now();\n&/' seeded/main.cu
    night 0
    holds '.lessons[0].verdict == "same"'
    sed -i 's/0\.25/0.5/' seeded/main.cu
    night 1
    holds '.lessons[0].drift | length == 1 and (.[0] | .kind == "output" and .size == "large" and
        .values.changed == 1 and .values.scaled == 1 and
        (.summary | startswith("with pinned seeds, line 1: sum")))'
    run "$GPUREC" diff
    says 'sum {+'
    run -0 "$GPUREC" accept seeded --reason 'twice the weight'
    night 0
    holds '.lessons[0].verdict == "same"'
}
