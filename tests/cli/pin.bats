#!/usr/bin/env bats
# The library that pins seeds, preloaded into the programs of tests/pin/.
load helpers

BUILDS=(plain optimized fortified)

# build NAME FLAG...
build() {
    local program
    for program in seeds waits; do
        g++ -std=c++17 "${@:2}" "$SOURCES/$program.cpp" -pthread -o "$ROOT/$program-$1"
    done
}

setup_file() {
    local repo=$BATS_TEST_DIRNAME/../..
    export SOURCES=$repo/tests/pin LIBRARY=$BATS_FILE_TMPDIR/pin.so
    # One name begins with the other, and must not count as lying under it.
    export ROOT="$BATS_FILE_TMPDIR/my course" OUTSIDE="$BATS_FILE_TMPDIR/my course 2"
    mkdir "$ROOT" "$OUTSIDE"
    cc -std=c11 -D_GNU_SOURCE -O2 -shared -fPIC -fvisibility=hidden "$repo"/recorder/pin/*.c \
        -ldl -pthread -Wall -Wextra -Werror -o "$LIBRARY"
    build plain -O0
    build optimized -O3 -no-pie
    build fortified -O2 -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2 -D_FILE_OFFSET_BITS=64
    g++ -std=c++17 -O2 -shared -fPIC "$SOURCES/plugin.cpp" -pthread -o "$ROOT/plugin.so"
    cc "$SOURCES/loader.c" -ldl -o "$ROOT/loader"
    cp "$ROOT"/{plugin.so,loader} "$OUTSIDE"
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# pinned MODE COMMAND...: the mode "none" leaves the library out.
pinned() {
    local library=$LIBRARY
    if [ "$1" = none ]; then library=; fi
    LD_PRELOAD=$library GPUREC_PIN_ROOT=$ROOT GPUREC_PIN=$1 timeout 45 "${@:2}"
}

# each_way MODE PROGRAM: prints "BUILD WAY RESULT" for each way. The builds run side by side.
each_way() {
    local build way jobs=()
    for build in "${BUILDS[@]}"; do
        for way in $("$ROOT/$2-$build"); do
            echo "$build $way $(pinned "$1" "$ROOT/$2-$build" "$way" || echo FAILED)"
        done >"$build.part" &
        jobs+=($!)
    done
    wait "${jobs[@]}"
    cat "${BUILDS[@]/%/.part}"
    ! grep FAILED "${BUILDS[@]/%/.part}" >&2
}

# all_differ FILE FILE: on every line.
all_differ() {
    [ -s "$1" ] && [ -s "$2" ] && ! grep -Fxf "$1" "$2"
}

# earlier_by SECONDS COMMAND...: its first line is the time of day, less SECONDS.
earlier_by() {
    local before seen
    before=$(date +%s)
    seen=$("${@:2}")
    seen=$((${seen%%$'\n'*} + $1))
    # time() may lag behind the finer clock that date reads.
    ((before - 1 <= seen && seen <= $(date +%s)))
}

@test "every way of seeding repeats a second later" {
    each_way fixed seeds >first
    sleep 1
    each_way fixed seeds >second
    diff first second
}

@test "no way of seeding repeats without the library" {
    each_way none seeds >first
    sleep 1
    each_way none seeds >second
    # Microseconds of CPU time can agree by chance, but hardly in all three builds.
    [ "$(grep cpu_clock first)" != "$(grep cpu_clock second)" ]
    sed -i /cpu_clock/d first second
    all_differ first second
}

@test "seeds from the time of day differ between shifts, and a shift fixes nothing" {
    each_way shift:1 seeds >first
    each_way shift:2 seeds >second
    sed -i /cpu_clock/d first second
    all_differ first second
    earlier_by 7919 pinned shift:1 "$ROOT/seeds-plain" day_time_out
    earlier_by $((3 * 7919)) pinned shift:3 "$ROOT/seeds-plain" day_time_out
    [ "$(pinned shift:1 "$ROOT/seeds-plain" device)" != "$(pinned shift:1 "$ROOT/seeds-plain" device)" ]
}

@test "a fixed seed is the same on every machine" {
    [ "$(pinned fixed "$ROOT/seeds-plain" day_time_out)" = 1500000000 ]
    [ "$(pinned fixed "$ROOT/seeds-plain" getrandom)" = 16294208416658607535 ]
}

@test "constant seeds, other files and the process id are left alone" {
    pinned none "$ROOT/seeds-plain" constants >first
    pinned fixed "$ROOT/seeds-plain" constants >second
    diff first second
}

@test "a timer on one clock moves no seed from another" {
    pinned fixed "$ROOT/seeds-plain" several >first
    pinned fixed "$ROOT/seeds-plain" several timed >second
    diff first second
}

@test "every way of waiting takes its time and ends, and the seeds after it repeat" {
    each_way fixed waits >first
    each_way fixed waits >second
    # When and how often a thread is woken is up to the scheduler.
    diff <(grep -v woken first) <(grep -v woken second)
}

@test "every way of waiting takes its time and ends under a shift" {
    each_way shift:5 waits
}

@test "a shared library under the root is pinned" {
    pinned fixed "$ROOT/loader" "$ROOT/plugin.so" >first
    pinned fixed "$ROOT/loader" "$ROOT/plugin.so" >second
    diff first second
    [ "$(head -n 2 first | uniq)" = 1500000000 ]
}

@test "a shared library outside the root keeps real time and real randomness" {
    earlier_by 0 pinned fixed "$ROOT/loader" "$OUTSIDE/plugin.so"
    earlier_by 0 pinned shift:1 "$ROOT/loader" "$OUTSIDE/plugin.so"
    pinned fixed "$ROOT/loader" "$OUTSIDE/plugin.so" >first
    sleep 1.1
    pinned fixed "$ROOT/loader" "$OUTSIDE/plugin.so" >second
    all_differ first second
}

@test "an executable outside the root is left alone, but not what it starts" {
    earlier_by 0 pinned fixed date +%s
    earlier_by 0 pinned fixed "$OUTSIDE/loader" "$ROOT/plugin.so"
    [ "$(pinned fixed env "$ROOT/seeds-plain" day_time_out)" = 1500000000 ]
}

@test "paths are compared as real paths" {
    ln -s "$ROOT" link
    ln -s "$ROOT/seeds-plain" program
    [ "$(pinned fixed env GPUREC_PIN_ROOT=link/ ./program day_time_out)" = 1500000000 ]
}

@test "a missing or wrong setting turns it off" {
    local setting
    for setting in -uGPUREC_PIN_ROOT GPUREC_PIN_ROOT={,missing} -uGPUREC_PIN \
        GPUREC_PIN={,fix,shift:,shift:0,shift:-1,shift:1x,shift:99999999999999999999}; do
        earlier_by 0 pinned fixed env "$setting" "$ROOT/seeds-plain" day_time_out
    done
}
