#!/usr/bin/env bats
# Building with CMake. Most projects here are C++, which is quick and needs no nvcc.
# shellcheck disable=SC2016,SC2154
load helpers
load plan_helpers
load fake_driver

setup() {
    setup_course
    need_program cmake
    use_fake_driver
    use_fake_nvcc
    # Logs each call of cmake, and each source that is compiled.
    export CALLS=$BATS_TEST_TMPDIR/calls
    put "$TMPDIR/bin/cmake" '#!/bin/sh' 'echo "cmake $1" >>"$CALLS"' "exec $(command -v cmake) \"\$@\""
    put "$TMPDIR/bin/c++" '#!/bin/sh' 'for w; do case $w in *CMakeCXX*) ;; *.cpp) echo "${w##*/}" >>"$CALLS"; esac; done' \
        'exec g++ "$@"'
    chmod +x "$TMPDIR"/bin/*
    PATH=$TMPDIR/bin:$PATH
}

# Makes a C++ source count as a lesson.
CUDA='#define KERNEL __global__'

# project FOLDER LINE...
project() {
    put "$1/CMakeLists.txt" 'cmake_minimum_required(VERSION 3.20)' \
        'project(course CXX)' "${@:2}"
}

# program PATH BODY [DECLARATIONS]
program() {
    put "$1" "$CUDA" '#include <stdio.h>' '#include <stdlib.h>' "${3:-}" \
        "int main(int argc, char **argv) { $2 }"
}

on_gpu() {
    : >"$CALLS"
    run "-$1" --separate-stderr "$GPUREC" run --json --no-trace --no-sanitize "${@:2}"
}

calls() { [ "$(sort "$CALLS" | xargs)" = "$1" ] || ! cat "$CALLS"; }
shows() { grep -qF -- "$2" "$1"/evidence/run-* || ! cat "$1"/evidence/run-*; }
need_gtest() { pkg-config --exists gtest_main || skip_for_package libgtest-dev; }

@test "it configures once, compiles only what changed, and keeps every object's warnings" {
    project a 'add_library(lib lib.cpp)' 'target_compile_options(lib PRIVATE -Wall)' \
        'add_executable(demo main.cpp)' 'target_link_libraries(demo lib)' \
        'target_compile_definitions(demo PRIVATE TILE=32)'
    put a/lib.cpp 'int one() { int idle; return 1; }'
    program a/main.cpp 'printf("%d in %s\n", TILE + one(), __FILE__);' 'int one();'
    on_gpu 0
    shows a '$ cmake --build cmake-build --target demo'
    shows a '33 in main.cpp'
    shows a 'unused variable'
    run -1 grep -r "$BATS_TEST_TMPDIR" a/evidence
    on_gpu 0
    calls ''
    echo '// edited' >>a/main.cpp
    on_gpu 0
    calls 'cmake --build main.cpp'
    holds '.lessons[0].verdict == "same"'
    sed -i 's/return 1/return 2/' a/lib.cpp
    on_gpu 1
    holds '[.lessons[0].drift[].kind] == ["output"]'
    [ ! -e a/cmake-build ]
}

@test "the programs of a day share its library's objects, and not each other's warnings" {
    project a 'add_compile_options(-Wall)' 'add_library(lib lib.cpp)' 'link_libraries(lib)' \
        'add_executable(x x.cpp)' 'add_executable(y y.cpp)'
    put a/lib.cpp 'int one() { return 1; }'
    program a/x.cpp 'int idle;'
    program a/y.cpp 'puts("y");'
    on_gpu 0
    [ "$(grep -c lib.cpp "$CALLS")" = 1 ]
    grep -q 'unused variable' a/evidence/x/*
    run -1 grep 'unused variable' a/evidence/y/*
}

@test "a changed default of an option is not hidden by CMake's cache" {
    project a 'set(N 1 CACHE STRING "")' 'add_executable(a main.cpp)' 'add_compile_definitions(N=${N})'
    program a/main.cpp 'printf("n is %d\n", N);'
    on_gpu 0
    sed -i 's/set(N 1/set(N 2/' a/CMakeLists.txt
    on_gpu 1
    holds '.lessons[0].drift[0].summary | contains("1 -> 2")'
}

@test "broken days and absent packages cost only the days that need them" {
    project . 'find_package(Absent REQUIRED core)' 'add_compile_definitions(N=7)' \
        'add_subdirectory("day 1")' 'add_subdirectory(day2)' 'add_subdirectory(day3)' \
        'foreach(n 4 5)' 'add_executable(d${n} day${n}/main.cpp)' 'endforeach()' \
        'target_link_libraries(d5 Absent::core)' 'set_target_properties(two PROPERTIES FOLDER x)' \
        'set_target_properties(one three PROPERTIES FOLDER y)' 'install(TARGETS one three)'
    put 'day 1/CMakeLists.txt' 'add_executable(one main.cpp)'
    put day2/CMakeLists.txt 'find_package(Missing REQUIRED)' 'add_executable(two main.cpp)'
    put day3/CMakeLists.txt 'add_executable(three main.cpp gone.cpp)'
    for day in 'day 1' day{2..5}; do program "$day/main.cpp" 'return N != 7;'; done
    on_gpu 4
    holds '[.lessons[] | .reason // .status] == ["passed", "CMake can'\''t find the package Missing",
        "CMake names gone.cpp, which is missing", "passed", "CMake has no target Absent::core"]'
}

@test "a day's own project builds it where its parent can't be configured" {
    project . 'message(FATAL_ERROR "for the Jetson only")' 'add_subdirectory(a)'
    project a 'add_executable(a main.cpp)'
    program a/main.cpp 'puts("fine");'
    on_gpu 0
    shows a "the project in .. can't be configured"
}

@test "a parent that breaks is drift, even if the day's own project builds" {
    project . 'add_subdirectory(a)'
    project a 'add_executable(a main.cpp)'
    program a/main.cpp 'puts("fine");'
    on_gpu 0
    echo 'set(N' >>CMakeLists.txt
    on_gpu 1
    holds '.lessons[0].drift[0] | .kind == "build" and (.summary | contains("configured"))'
}

@test "a parent may loop over the days' targets" {
    project . 'add_subdirectory(a)' 'add_subdirectory(b)' 'foreach(day a b)' \
        'target_compile_definitions(${day} PRIVATE N=7)' 'endforeach()'
    for day in a b; do
        put $day/CMakeLists.txt "add_executable($day main.cpp)"
        program $day/main.cpp 'return N != 7;'
    done
    on_gpu 0
    holds '[.lessons[].status] == ["passed", "passed"]'
}

@test "a new header that hides another is compiled in" {
    project a 'add_executable(a main.cpp)' 'include_directories(../tuned ../common)'
    put common/n.h '#define N 1'
    put tuned/other.h ''
    program a/main.cpp 'printf("n is %d\n", N);' '#include "n.h"'
    on_gpu 0
    put tuned/n.h '#define N 2'
    on_gpu 1
    holds '.lessons[0].drift[0].summary | contains("1 -> 2")'
}

@test "a step that fails after linking is the reason" {
    project a 'add_executable(a main.cpp)' \
        'add_custom_command(TARGET a POST_BUILD COMMAND ${CMAKE_COMMAND} -E copy gone.txt here.txt)'
    program a/main.cpp 'return 0;'
    on_gpu 4
    holds '.lessons[0].reason | contains("gone.txt")'
}

@test "a source that no target has gets an inferred build, and the transcript says so" {
    project a 'if(WITH_DEMO)' 'add_executable(a main.cpp)' 'endif()'
    program a/main.cpp 'puts("fine");'
    on_gpu 0
    shows a 'no CMake target has main.cpp'
    shows a '$ nvcc '
}

@test "it runs with CTest's arguments, folder and variables, unless a run is stated" {
    project a 'add_executable(a main.cpp)' 'enable_testing()' \
        'add_test(NAME t COMMAND a ${CMAKE_SOURCE_DIR}/data/in.txt "two words" WORKING_DIRECTORY ${CMAKE_SOURCE_DIR}/data)' \
        'set_tests_properties(t PROPERTIES ENVIRONMENT MODE=fast)'
    put a/data/in.txt 5
    program a/main.cpp 'if (argc < 2) return 9;
        printf("%s, %s\n", argv[2], getenv("MODE")); return !fopen(argv[1], "r");'
    on_gpu 0
    shows a "\$ env -C data MODE=fast ../cmake-build/a in.txt 'two words'"
    shows a 'two words, fast'
    on_gpu 0
    holds '.lessons[0].verdict == "same"'
    "$GPUREC" gate
    night 0
    holds '.lessons[0].reason | startswith("needs arguments, which CTest")'
    put a/lesson.json '{"run": ["./a"]}'
    on_gpu 4
    holds '.lessons[0].reason | contains("exit code 9")'
}

@test "each of a program's tests must pass as CTest judges it" {
    project a 'add_executable(a main.cpp)' 'enable_testing()' 'add_test(one a 0)' \
        'add_test(two a 3)' 'add_test(three a 4)' 'add_test(off a 5)' \
        'set_tests_properties(two PROPERTIES WILL_FAIL ON)' \
        'set_tests_properties(three PROPERTIES PASS_REGULAR_EXPRESSION "got [4]")' \
        'set_tests_properties(off PROPERTIES DISABLED ON)'
    program a/main.cpp 'printf("got %s\n", argv[1]); return atoi(argv[1]);'
    on_gpu 0
    shows a '    got 4'
    sed -i 's/got %s/has %s/' a/main.cpp
    on_gpu 4
}

@test "a crash fails whatever a test expects, and an expression may span lines" {
    judged() {
        project a 'add_executable(a main.cpp)' 'enable_testing()' 'add_test(t a)' \
            "set_tests_properties(t PROPERTIES $1)"
        program a/main.cpp "puts(\"sum 5\"); fflush(stdout); $2"
        run --separate-stderr "$GPUREC" run --json --no-trace --no-sanitize
        holds ".lessons[0].status == \"$3\""
    }
    judged 'PASS_REGULAR_EXPRESSION "sum 5\n"' '' passed
    judged 'PASS_REGULAR_EXPRESSION "sum 4\n"' '' failed
    judged 'FAIL_REGULAR_EXPRESSION "sum 4\n"' '' passed
    judged 'PASS_REGULAR_EXPRESSION sum' 'abort();' failed
    judged 'WILL_FAIL ON' 'abort();' failed
    judged 'SKIP_RETURN_CODE 77' 'return 77;' skipped
}

@test "a pipe, or a check of what the program wrote, is a test of that program" {
    put a/golden.txt 42
    for test in 'sh -c "$<TARGET_FILE:a> | grep 42"' \
        '${CMAKE_COMMAND} -E compare_files sum.txt ${CMAKE_SOURCE_DIR}/golden.txt'; do
        project a 'add_executable(a main.cpp)' 'enable_testing()' "add_test(NAME t COMMAND $test)"
        program a/main.cpp 'puts(SUM); fputs(SUM "\n", fopen("sum.txt", "w"));' '#define SUM "41"'
        on_gpu 4
        sed -i s/41/42/ a/main.cpp
        run --separate-stderr "$GPUREC" run --json --no-trace --no-sanitize
        holds '.lessons[0].status == "passed"'
    done
}

@test "a test may run the program through a script that checks it" {
    project a 'add_executable(a main.cpp)' 'enable_testing()' \
        'add_test(NAME t COMMAND sh ${CMAKE_SOURCE_DIR}/check.sh $<TARGET_FILE:a>)'
    put a/check.sh '[ "$("$1")" = 42 ]'
    program a/main.cpp 'puts("41");'
    on_gpu 4
    sed -i s/41/42/ a/main.cpp
    on_gpu 0
    holds '.lessons[0].status == "passed"'
}

@test "a program finds its shared library and what CMake put beside it, in a later night too" {
    project a 'add_library(lib SHARED lib.cpp)' 'add_executable(a main.cpp)' \
        'target_link_libraries(a lib)' 'file(WRITE ${CMAKE_BINARY_DIR}/made.txt 1)'
    put a/lib.cpp 'int one() { return 1; }'
    program a/main.cpp 'return !fopen("made.txt", "r") + one() - 1;' 'int one();'
    project b 'add_executable(b main.cpp)'
    put b/in.txt 1
    program b/main.cpp 'return !fopen("../in.txt", "r");'
    on_gpu 0
    find "$XDG_CACHE_HOME" -name CMakeCache.txt -printf '%h\n' | xargs rm -r
    on_gpu 0
    calls ''
}

@test "FetchContent takes GoogleTest from the system, and a failure names its case" {
    need_gtest
    project a 'include(FetchContent)' 'FetchContent_Declare(googletest URL file:///nowhere/v1.14.0.zip)' \
        'FetchContent_MakeAvailable(googletest)' 'add_executable(t scan_test.cpp)' \
        'target_link_libraries(t gtest_main)' 'enable_testing()' 'include(GoogleTest)' 'gtest_discover_tests(t)'
    put a/scan_test.cpp "$CUDA" '#include <gtest/gtest.h>' 'TEST(Scan, Empty) {}' 'TEST(Scan, Adds) { EXPECT_EQ(1, 2); }'
    on_gpu 4
    holds '.lessons[0] | .status == "failed" and (.reason | contains("Scan.Adds"))'
    shows a '$ ./scan_test'
    run -1 grep -r "$BATS_TEST_TMPDIR" a/evidence
}

@test "FetchContent takes Catch2 from the system too" {
    pkg-config --exists 'catch2 < 3' || skip_for_package catch2
    project a 'include(FetchContent)' 'enable_testing()' \
        "FetchContent_Declare(Catch2 GIT_REPOSITORY file:///nowhere GIT_TAG v$(pkg-config --modversion catch2))" \
        'FetchContent_MakeAvailable(Catch2)' 'add_executable(t t.cpp)' 'target_link_libraries(t Catch2::Catch2)' \
        'include(Catch)' 'catch_discover_tests(t)'
    put a/t.cpp "$CUDA" '#define CATCH_CONFIG_MAIN' '#include <catch2/catch.hpp>' \
        'TEST_CASE("empty") {}' 'TEST_CASE("adds up") { REQUIRE(1 + 1 == 3); }'
    on_gpu 4
    holds '.lessons[0].reason | endswith("the failing case is adds up")'
}

@test "a day may count on an earlier one to have fetched GoogleTest" {
    need_gtest
    project . 'add_subdirectory(a)' 'add_subdirectory(b)'
    put a/CMakeLists.txt 'FetchContent_MakeAvailable(googletest)' 'add_executable(a main.cpp)'
    program a/main.cpp 'return 0;'
    put b/CMakeLists.txt 'add_executable(t t.cpp)' 'target_link_libraries(t GTest::gtest_main)'
    put b/t.cpp "$CUDA" '#include <gtest/gtest.h>' 'TEST(Scan, Empty) {}'
    on_gpu 0 --only b
    shows b '$ cmake --build ../cmake-build --target t'
}

@test "days that are a list, a glob or calls of a function are built without each other" {
    for day in day1 day2; do
        put $day/CMakeLists.txt "add_executable($day main.cpp)"
        program $day/main.cpp 'return N != 7;'
    done
    for form in 'foreach(d day1 day2)\nadd_subdirectory(${d})\nendforeach()' \
        'file(GLOB all day*)\nforeach(d ${all})\nadd_subdirectory(${d})\nendforeach()' \
        'function(lesson n)\nadd_executable(${n} ${n}/main.cpp)\nendfunction()\nlesson(day1)\nlesson(day2)'; do
        project . 'add_compile_definitions(N=7)' "$(printf %b "$form")"
        on_gpu 0
        holds '[.lessons[].status] == ["passed", "passed"]'
    done
}

@test "a program builds beside a test whose source CMake reads" {
    need_gtest
    project a 'add_executable(demo main.cpp)' 'find_package(GTest)' 'add_executable(t t.cpp)' \
        'target_link_libraries(t GTest::gtest_main)' 'gtest_add_tests(TARGET t)'
    program a/main.cpp 'puts("fine");'
    put a/t.cpp "$CUDA" '#include <gtest/gtest.h>' 'TEST(Scan, Empty) {}'
    on_gpu 0
    holds '[.lessons[].status] == ["passed", "passed"]'
}

@test "a dialect that a library has dropped gives way to C++17" {
    project a 'set(CMAKE_CXX_STANDARD 14)' 'add_executable(a main.cpp)'
    program a/main.cpp 'puts("fine");' $'#if __cplusplus < 201703\n#error libcu++ requires at least C++ 17.\n#endif'
    on_gpu 0
    shows a 'built as C++17'
}

@test "a package that can't be fetched is named, and is taken from CMAKE_PREFIX_PATH" {
    project a 'include(FetchContent)' 'FetchContent_Declare(tiny URL file:///nowhere/tiny.zip)' \
        'FetchContent_MakeAvailable(tiny)' 'add_executable(a main.cpp)' 'target_link_libraries(a tiny::tiny)'
    program a/main.cpp 'return 0;'
    on_gpu 4
    holds '.lessons[0].reason == "FetchContent could not get tiny, and the system has no such package"'
    put "$TMPDIR/prefix/tiny-config.cmake" 'add_library(tiny::tiny INTERFACE IMPORTED)'
    CMAKE_PREFIX_PATH=$TMPDIR/prefix on_gpu 0
}

@test "build_flags reach the compiler and the linker, and a changed library is linked again" {
    library() {
        echo "int outside() { return $1; }" | g++ -xc++ -c -o "$TMPDIR/o.o" -
        ar rcs "$TMPDIR/liboutside.a" "$TMPDIR/o.o"
        touch -d 2001-01-0"$1" "$TMPDIR/liboutside.a"
    }
    library 1
    put gpurec.json "{\"build_flags\": [\"-DN=5\", \"-Iinc\", \"-L$TMPDIR\", \"-loutside\"]}"
    put inc/outside.h 'int outside();'
    project a 'add_executable(a main.cpp)'
    program a/main.cpp 'printf("sum %d\n", N + outside());' '#include <outside.h>'
    program b/main.cpp 'printf("sum %d\n", outside());' 'int outside();'
    put b/lesson.json "{\"build\": [\"g++\", \"-o\", \"b\", \"main.cpp\", \"-L$TMPDIR\", \"-loutside\"]}"
    on_gpu 0
    shows a 'sum 6'
    library 2
    on_gpu 1
    holds '[.lessons[].drift[0].summary | test("6 -> 7|1 -> 2")] == [true, true]'
}

@test "a library of kernels that no program uses is built with its definitions" {
    project a 'add_library(k k.cu)' 'set_source_files_properties(k.cu PROPERTIES LANGUAGE CXX)' \
        'target_compile_options(k PRIVATE -xc++ -D__global__= -DTILE=4)'
    put a/k.cu '__global__ void k(int *p) { *p = TILE; }'
    on_gpu 0
    holds '.lessons[0].status == "built"'
}

@test "named runs share one build, with CMake or without" {
    project a 'add_executable(demo main.cpp)'
    for day in a b; do
        program $day/main.cpp 'puts(argv[1]);'
        put $day/lesson.json '{"runs": {"x": ["./main", "small"], "y": ["./main", "large"]}}'
    done
    on_gpu 0
    holds '[.lessons[].status] == ["passed", "passed", "passed", "passed"]'
    calls 'cmake --build cmake -S main.cpp'
    [ "$(wc -l <"$FAKE_NVCC_LOG")" = 1 ]
}

@test "moving to CMake keeps the baseline, and a difference is put down to the flags" {
    program a/main.cpp 'printf("tile %d\n", TILE);' $'#ifndef TILE\n#define TILE 8\n#endif'
    on_gpu 0
    project . 'add_executable(a a/main.cpp)' 'add_compile_definitions(TILE=32)'
    on_gpu 1
    holds '.lessons[0] | .name == "a" and [.causes[].what] == ["flags"]'
    run --separate-stderr "$GPUREC" why a --json
    holds '.blames == ["flags"]'
    "$GPUREC" export --out "$TMPDIR/night.jsonl"
    lines_match_schema "$TMPDIR/night.jsonl"
}

@test "why builds the past from its recipe alone" {
    project . 'add_subdirectory(lib)' 'add_executable(a a/main.cpp)' 'target_link_libraries(a lib)'
    put lib/CMakeLists.txt 'add_library(lib lib.cpp)'
    put lib/lib.cpp 'int one() { return 1; }'
    program a/main.cpp 'printf("got %d\n", one());' 'int one();'
    on_gpu 0
    sed -i s/1/2/ lib/lib.cpp
    rm -r "$XDG_CACHE_HOME"
    run --separate-stderr "$GPUREC" why a --json
    holds '.blames == ["source"]'
}

@test "with no cmake the lesson is skipped, and with no ninja it is built by make" {
    project a 'add_executable(a main.cpp)'
    program a/main.cpp 'puts("fine");'
    mkdir "$TMPDIR/few"
    for tool in sh bash env make g++ gcc as ld ar ranlib ctest uname echo printf; do
        ln -s "$(type -P "$tool")" "$TMPDIR/few"
    done
    run -0 --separate-stderr env PATH="$TMPDIR/few" "$GPUREC" run --json --no-trace
    holds '.lessons[0] | .status == "skipped" and .reason == "needs cmake, which is not installed"'
    run -0 --separate-stderr env PATH="$TMPDIR/few:$TMPDIR/bin" "$GPUREC" run --json --no-trace
    holds '.lessons[0].status == "passed"'
}

@test "on the host the build is inferred, and what needs CMake's settings is skipped" {
    project a 'add_executable(a main.cpp)'
    program a/main.cpp 'puts("fine");'
    project b 'add_executable(b main.cpp)' 'add_compile_definitions(TILE=32)'
    program b/main.cpp 'return TILE - 32;'
    project c 'add_executable(c main.cpp)'
    program c/main.cpp 'return oops;'
    night 4
    holds '[.lessons[].status] == ["passed", "skipped", "build-failed"]'
    holds '.lessons[1].reason | contains("CMake") and contains("TILE")'
}

@test "with nvcc, stale targets and toolkit paths give way, and registers survive an edit" {
    unset GPUREC_NVCC
    need_nvcc
    wrap_nvcc
    put 'a b/CMakeLists.txt' 'cmake_minimum_required(VERSION 3.20)' 'set(CMAKE_CUDA_ARCHITECTURES 35)' \
        'set(CMAKE_CUDA_COMPILER /usr/local/cuda-10.2/bin/nvcc)' 'project(a CUDA CXX)' \
        'add_library(k k.cu)' 'set_property(TARGET k PROPERTY CUDA_ARCHITECTURES native)' \
        'find_library(DEVICE_RUNTIME cudadevrt REQUIRED)' \
        'add_executable(a main.cu)' 'target_link_libraries(a k)' 'add_library(hopper hopper.cu)' \
        'target_compile_options(hopper PRIVATE -gencode=arch=compute_90a,code=sm_90a)' 'add_dependencies(a hopper)'
    put 'a b/hopper.cu' '#if defined __CUDA_ARCH__ && !defined __CUDA_ARCH_FEAT_SM90_ALL' '#error only for sm_90a' '#endif'
    put 'a b/k.cu' '__global__ void fill(int *p) { *p = 1; }'
    put 'a b/main.cu' 'constexpr const char *file = __FILE__;' "static_assert(*file == 'm');" "$MAIN"
    run -0 "$GPUREC" run --build-only --arch sm_90
    shows 'a b' "can't build for sm_35; built for sm_90"
    echo '// edited' >>'a b/main.cu'
    run -0 "$GPUREC" run --build-only --arch sm_90
    "$GPUREC" export --out "$TMPDIR/nights.jsonl"
    run -0 jq -sc '[.. | .usage? // empty | map(.name)]' "$TMPDIR/nights.jsonl"
    [ "$output" = '[["_Z4fillPi"],["_Z4fillPi"]]' ]
}
