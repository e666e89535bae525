#!/usr/bin/env bats
# The course's exercises: the answers on its pages, and the check that students run.
load helpers

setup() {
    [[ ! ${SANITIZED-} ]] || skip_excused "the worksheets have sanitizers of their own"
    setup_course
    export GPUREC XDG_CACHE_HOME=$BATS_FILE_TMPDIR/cache # So that the runtime is compiled once.
}

# copy_day DAY: a repository of that day alone, whose $PAGE and $WORKSHEET a test may spoil.
copy_day() {
    mkdir lessons
    cp -r "$REPO"/exercises "$REPO"/kernels .
    cp -r "$REPO/lessons/day$1"-* lessons
    PAGE=$(echo lessons/*/README.md)
    WORKSHEET=exercises/day$1.cu
}

in_repository() {
    make --silent -C "$REPO" --old-file="$GPUREC" GPUREC="$GPUREC" "$@"
}

@test "every day has exercises, and the code of each answer prints the output beside it" {
    run -0 in_repository answers
    for lesson in "$REPO"/lessons/day*/; do
        [[ $(basename "$lesson") =~ ^day([0-9]+) ]]
        [[ $output == *"Day ${BASH_REMATCH[1]}, exercise 2"*": right"* ]]
    done
}

@test "no worksheet comes with an exercise solved, and each builds" {
    for worksheet in "$REPO"/exercises/day*.cu; do
        run -2 in_repository exercises DAY="$(basename "$worksheet" .cu | tr -dc 0-9)"
        [[ $output == *"exercise 2"*": not yet"* && $output != *"doesn't build"* ]]
        run -1 grep -E 'exercise [0-9]+(, 64 lanes)?: right' <<<"$output"
    done
}

@test "a page whose output is stale fails, and so does one whose code is wrong" {
    copy_day 04
    sed -i 's/^2049 elements: 9 blocks/2049 elements: 8 blocks/; s/{13, 37, 1, 5}/{13, 38, 1, 6}/' "$PAGE"
    run -1 exercises/check --answers 04
    [[ $output == *"exercise 1: not yet"*"! block 13, thread 38, warp 1, lane 6 owns element 1338"* ]]
    [[ $output == *"exercise 2: not yet"*"the page has: 2049 elements: 8 blocks"* ]]
}

@test "a student's own answer passes, a stray write is named, and the answer is not given away" {
    copy_day 04
    sed -i 's/{0, 0, 0, 0}/{1337 \/ 100, 37, 37 \/ 32, 37 % 32}/; s/return n \/ threads/return ceil_div(n, threads)/' "$WORKSHEET"
    run -1 exercises/check 4
    [[ $output == *"exercise 1: right"*"exercise 2: not yet"*"heap-buffer-overflow"*"day04.cu:"* ]]
    [[ $output != *"9 blocks"* ]]

    sed -i 's/^    out\[i\] = i;/    if (i < n) out[i] = i;/' "$WORKSHEET"
    run -0 exercises/check 4
}

@test "too little output is explained, and endless output is stopped" {
    copy_day 01
    sed -i 's/^    signatures\[0\].*/    while (true) printf("again\\n");/; s/^    printf("Goodbye.*//' "$WORKSHEET"
    run -1 exercises/check 01
    [[ $output == *"exercise 1: not yet"*"exercise 2: not yet"*"Lines printed: 0. Lines in the answer: 2." ]]
    [[ $output == *"! again"*"It was stopped for printing too much."* ]]
}

@test "a page and a worksheet with CRLF, a BOM and a space in their path are checked as usual" {
    mkdir 'my course' && cd 'my course'
    copy_day 21
    sed -i 's/$/\r/; 1s/^/\xef\xbb\xbf/' "$PAGE" "$WORKSHEET"
    run -0 exercises/check --answers 21
    [[ $output == *"exercise 1, 32 lanes: right"*"exercise 2, 64 lanes: right"* ]]
}

@test "an answer that assumes 32 lanes fails at 64" {
    copy_day 21
    sed -i 's/int bits = warp::size \/ 2/int bits = 16/' "$PAGE"
    run -1 exercises/check --answers 21
    [[ $output == *"exercise 1, 32 lanes: right"*"exercise 1, 64 lanes: not yet"* ]]
}

@test "an answer that doesn't compile is reported at its line of the page" {
    copy_day 04
    sed -i 's/{13, 37, 1, 5}/{thirteen}/' "$PAGE"
    run -1 exercises/check --answers 04
    [[ $output == *"$PAGE:$(grep -n thirteen "$PAGE" | cut -d: -f1):"*"doesn't build" ]]
}

@test "an exercise with no answer, or an answer with no output, is refused" {
    copy_day 04
    sed -i 's/exercise_2})/exercise_2, exercise_2})/' "$WORKSHEET"
    run -2 exercises/check --answers 04
    [[ $output == *"has no answer to exercise 3" ]]

    sed -i '/^```text$/s/text//' "$PAGE"
    run -2 exercises/check --answers 04
    [[ $output == *"answer 1 of $PAGE shows no output" ]]
}

@test "a missing or unknown day is refused" {
    copy_day 04
    run -2 exercises/check
    [[ $output == *"name a day"* ]]
    run -2 exercises/check four
    [[ $output == *'a day is a number such as 04, not "four"' ]]
    run -2 exercises/check 99
    [[ $output == *"there is no day 99" ]]
    rm "$WORKSHEET"
    run -2 exercises/check 04
    [[ $output == *"day 04 has no exercises/day04.cu" ]]
}
