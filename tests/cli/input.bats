#!/usr/bin/env bats
# What a run is given beside its arguments: "env" and "stdin".
# shellcheck disable=SC2016

load helpers
load fake_driver

setup() {
    setup_course
}

# program NAME BODY
program() {
    mkdir -p "$1"
    printf '#include <cstdio>\n#include <iostream>\nint main(int argc, char **argv) {\n%s\n}\n' "$2" >"$1/a.cu"
}

@test "variables and text reach the run, and plan and the transcript show them" {
    # shellcheck disable=SC2016
    script_lesson a 'read -r n; echo "got $n $A $B"' \
        '"env": {"A": "1", "B": "x y"}, "stdin": "50%\n", "models": {"host": {"env": {"A": "2"}}}'
    run -0 "$GPUREC" plan
    [[ $output == *"printf '50%%\\n' | A=1 B='x y' sh play.sh"* ]]
    run -0 "$GPUREC" plan --json
    matches_schema plan
    night 0
    grep -qF "| A=2 B='x y' sh play.sh" a/evidence/*
    grep -qF 'got 50% 2 x y' a/evidence/*
    "$GPUREC" export --out "$TMPDIR/b.jsonl"
    lines_match_schema "$TMPDIR/b.jsonl"
    "$GPUREC" import --db "$TMPDIR/other.db" "$TMPDIR/b.jsonl"
}

@test "an input file goes along from outside the folder, and a change in it is drift" {
    script_lesson a cat '"stdin": "../numbers"'
    echo "one" >numbers
    night 0
    grep -qF 'sh play.sh < ../numbers' a/evidence/*
    echo "two" >numbers
    night 1
}

@test "a file that a variable names goes along from outside the folder" {
    mkdir data
    echo 8 >data/n.txt
    script_lesson a 'grep -qx 8 "$IN"' '"env": {"IN": "../data/n.txt"}'
    night 0
    holds '.lessons[0].status == "passed"'
}

@test "why runs the baseline with the variables that it had" {
    # shellcheck disable=SC2016
    script_lesson a 'echo "mode $MODE"' '"env": {"MODE": "exact"}'
    night 0
    sed -i s/exact/fast/ a/lesson.json
    night 1
    run "$GPUREC" why a --device host
    [[ $output == *MODE=exact*MODE=fast* ]]
}

@test "a mistyped input file fails by name" {
    script_lesson a cat '"stdin": "inptu.txt"'
    night 4
    holds '.lessons[0].reason | contains("inptu.txt, which is not there")'
}

@test "a bad variable is refused at its place" {
    for pair in '"N": 4' '"A B": "1"' '"CUDA_VISIBLE_DEVICES": "1"'; do
        script_lesson a true "\"env\": {$pair}"
        run -2 "$GPUREC" plan
        [[ $output == *lesson.json:1:36:*"${pair%%:*}"* ]]
    done
}

@test "a program that would go on with garbage is skipped, and one that pauses is not" {
    program blind 'int n; printf("Size: "); scanf("%d", &n); printf("%d", n);'
    program stream 'int n; std::cin >> n; return n;'
    program endless 'int n; while (!(std::cin >> n)) {} return n;'
    program pause 'puts("done"); getchar(); std::cin.get(); return 0;'
    program pause2 'int dummy; std::cin >> dummy; return 0;'
    program text 'int n; sscanf("4", "%d", &n); return n;'
    program redirected 'int n; scanf("%d", &n); return n;'
    sed -i '1i // Run: ./a < in.txt' redirected/a.cu
    program given 'int n; scanf("%d", &n); return n;'
    echo '{"stdin": "0"}' >given/lesson.json
    run -0 "$GPUREC" plan --json
    holds '[.lessons[] | select(.skip) | .name] == ["blind", "endless", "stream"]'
    holds '.lessons[0].skip | contains("needs input") and contains("\"stdin\"")'
}

@test "a program that checks its input runs, and says that it got none" {
    use_fake_driver
    use_fake_nvcc
    program fails 'int n; if (scanf("%d", &n) != 1) return 1; return n;'
    program passes 'int n = 4; if (argc < 2) { std::cin >> n; } printf("%d\n", n);'
    run -4 --separate-stderr "$GPUREC" run --json --no-sanitize
    holds '.lessons[0].reason | contains("waiting for input")'
    holds '.lessons[1] | .status == "passed" and any(.doubts[]; .summary | contains("reads input"))'
}
