#!/usr/bin/env bats
# What goes into the recipe of a CMake lesson. Nothing is configured or built.
# shellcheck disable=SC2016,SC2154
load helpers
load plan_helpers

setup() { setup_course; }

PROJECT=('cmake_minimum_required(VERSION 3.20)' 'project(course CUDA)')
SUITE=('#include <gtest/gtest.h>' 'TEST(Scan, Adds) { EXPECT_EQ(1, 1); }')

day() {
    put "$1/CMakeLists.txt" "add_executable($1 main.cu)" "${@:2}"
    put "$1/main.cu" "$MAIN"
}

has_files() {
    plan 0 --only "$1"
    holds ".lessons[0].recipe.files | join(\" \") == \"$2\""
}

@test "a day under its parent needs no cmake to be planned, and leaves the course alone" {
    put CMakeLists.txt "${PROJECT[@]}" 'add_subdirectory(day1)'
    day day1
    before=$(find . | sort)
    PATH=/nowhere run -0 "$GPUREC" plan --json
    holds '.lessons[0].recipe.build[0] == ["cmake", "-S", "..", "-B", "../cmake-build"]'
    matches_schema plan
    [ "$(find . | sort)" = "$before" ]
}

@test "adding, editing or breaking another day leaves a day's identity alone" {
    put CMakeLists.txt "${PROJECT[@]}" 'add_subdirectory(day1)'
    day day1
    first=$(identity)
    day day2 'this is ( not CMake'
    put day3/CMakeLists.txt 'add_library(kernels k.cu)' 'find_package(Absent REQUIRED)'
    put day3/k.cu '__global__ void k() {}'
    printf '\n# More days\nADD_SUBDIRECTORY( "day2" )\nadd_subdirectory(day3)\nadd_subdirectory(gone)\n' >>CMakeLists.txt
    [ "$(identity)" = "$first" ]
    echo 'add_compile_definitions(N=2)' >>CMakeLists.txt
    [ "$(identity)" != "$first" ]
}

@test "where one file has every day's target, a day takes no other day's program" {
    put CMakeLists.txt "${PROJECT[@]}" 'add_library(util util/util.cu)' \
        'add_executable(one day1/one.cu)' 'target_link_libraries(one util)'
    put util/util.cu 'int util() { return 1; }'
    put day1/one.cu "$MAIN"
    put day2/two.cu "$MAIN"
    put day2/k.cu 'int k() { return 2; }'
    printf '%s\n' 'add_library(k day2/k.cu)' 'add_executable(two day2/two.cu)' \
        'target_link_libraries(two k util)' 'add_test(NAME t COMMAND two 4)' \
        'set_tests_properties(t PROPERTIES TIMEOUT 5)' 'install(TARGETS two DESTINATION bin)' >>CMakeLists.txt
    has_files day1 'CMakeLists.txt day1/one.cu day2/k.cu util/util.cu'
    has_files day2 'CMakeLists.txt day2/k.cu day2/two.cu util/util.cu'
}

@test "nor where the days are a list, a glob or calls of a function" {
    for form in 'foreach(d DAYS)\nadd_subdirectory(${d})\nendforeach()' \
        'file(GLOB all day*)\nforeach(d ${all})\nadd_subdirectory(${d})\nendforeach()' \
        'function(lesson n)\nadd_executable(${n} ${n}/main.cu)\nendfunction()\nCALLS'; do
        day day1
        day day2
        text=${form/DAYS/day1 day2}
        printf 'project(c CUDA)\n%b\n' "${text/CALLS/lesson(day1) lesson(day2)}" >CMakeLists.txt
        plan 0
        holds '[.lessons[].recipe.files[] | select(endswith(".cu"))] == ["day1/main.cu", "day2/main.cu"]'
        holds 'all(.lessons[]; .recipe.build[0][:3] == ["cmake", "-S", ".."])'
    done
}

@test "a day takes along the libraries, modules, templates and data that its project names" {
    put CMakeLists.txt "${PROJECT[@]}" 'list(APPEND CMAKE_MODULE_PATH ${CMAKE_SOURCE_DIR}/cmake)' \
        'include(Flags)' 'add_subdirectory(common)' 'add_subdirectory(day1)' 'add_subdirectory(day2)'
    put cmake/Flags.cmake 'configure_file(${CMAKE_CURRENT_LIST_DIR}/config.h.in config.h)'
    put cmake/config.h.in ''
    put cmake/Unused.cmake ''
    put common/CMakeLists.txt 'file(GLOB sources src/*.cu)' 'add_library(common ${sources})' \
        'target_include_directories(common PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/inc>)'
    put common/src/a.cu '#include "a.h"'
    put common/inc/a.h ''
    put data/in.png ''
    day day1 'target_link_libraries(day1 common)' 'file(COPY ../data DESTINATION .)'
    day day2
    has_files day1 "CMakeLists.txt cmake/Flags.cmake cmake/config.h.in common/CMakeLists.txt \
common/inc/a.h common/src/a.cu data/in.png day1/CMakeLists.txt day1/main.cu"
    has_files day2 'CMakeLists.txt cmake/Flags.cmake cmake/config.h.in day2/CMakeLists.txt day2/main.cu'
}

@test "a library of an earlier day goes along, without that day's program" {
    put CMakeLists.txt "${PROJECT[@]}" 'add_subdirectory(day1)' 'add_subdirectory(day2)'
    day day1 'add_library(scan scan.cu)'
    put day1/scan.cu 'int scan() { return 1; }'
    day day2 'target_link_libraries(day2 scan)'
    has_files day2 'CMakeLists.txt day1/CMakeLists.txt day1/scan.cu day2/CMakeLists.txt day2/main.cu'
}

@test "a parent's function may name a day's sources" {
    put CMakeLists.txt "${PROJECT[@]}" 'function(lesson n)' \
        'add_executable(${n} main.cu ${CMAKE_SOURCE_DIR}/lib/${n}.cu)' 'endfunction()' 'add_subdirectory(a)'
    put a/CMakeLists.txt 'lesson(scan)'
    put a/main.cu "$MAIN"
    put lib/scan.cu 'int scan;'
    has_files a 'CMakeLists.txt a/CMakeLists.txt a/main.cu lib/scan.cu'
}

@test "a CMake file in other letter case is pointed out" {
    put a/cmakelists.txt "${PROJECT[@]}" 'add_executable(a main.cu)'
    put a/main.cu "$MAIN"
    plan 0
    holds '.lessons[0].reasons | any(startswith("cmakelists.txt is not used"))'
}

@test "a file of kernels is compiled by CMake if a target has it, and else on its own" {
    put a/CMakeLists.txt "${PROJECT[@]}" 'add_executable(a main.cu)'
    put a/main.cu "$MAIN"
    put a/spare.cu '__global__ void k() {}'
    put b/CMakeLists.txt "${PROJECT[@]}" 'add_library(b k.cu)'
    put b/k.cu '__global__ void k() {}'
    plan 0
    holds '[.lessons[] | .name + " " + .recipe.build[0][0]] == ["a cmake", "a/spare nvcc", "b cmake"]'
    holds '.lessons[2].recipe.files == ["b/CMakeLists.txt", "b/k.cu"]'
}

@test "another day's CMake file goes along only if the parent needs its target" {
    put CMakeLists.txt "${PROJECT[@]}" 'add_subdirectory(day1)' 'add_custom_target(docs SOURCES README.md)'
    put README.md 'One day'
    day day1
    first=$(identity)
    day day2
    printf '%s\n' 'add_subdirectory(day2)' 'install(TARGETS day1 day2)' >>CMakeLists.txt
    put README.md 'Two days'
    cp /bin/true day1/day1
    [ "$(identity)" = "$first" ]
    echo 'add_dependencies(docs day1 day2)' >>CMakeLists.txt
    has_files day1 'CMakeLists.txt README.md day1/CMakeLists.txt day1/main.cu day2/CMakeLists.txt'
}

@test "a library that nothing links is a lesson, and a program with no CUDA is listed" {
    day a 'add_library(spare spare.cu)' 'add_library(linked linked.cu)' 'target_link_libraries(a linked)' \
        'add_executable(ref ref.cpp)'
    put a/spare.cu '__global__ void k() {}'
    put a/linked.cu '__global__ void l() {}'
    put a/ref.cpp "$MAIN"
    plan 0
    holds '[.lessons[].name] == ["a", "a/spare"] and [.left_out[].path] == ["a/ref.cpp"]'
}

@test "a list or a glob with no extension leads to a source" {
    for sources in 'set(S "x.cu;main.cu")' 'file(GLOB_RECURSE S *)'; do
        put a/CMakeLists.txt "${PROJECT[@]}" "$sources" 'add_executable(a ${S})'
        put a/main.cu "$MAIN"
        plan 0
        holds '.lessons[0].recipe.build[0][0] == "cmake"'
    done
}

@test "another folder goes along if it tests, adjusts or serves the lesson's target" {
    put CMakeLists.txt "${PROJECT[@]}" 'function(part n)' 'add_library(${n} ${ARGN})' 'endfunction()' \
        'add_subdirectory(a)' 'add_subdirectory(b)'
    day a 'target_link_libraries(a util)' 'add_custom_command(OUTPUT t.h COMMAND $<TARGET_FILE:gen>)'
    for line in 'add_test(NAME t COMMAND a 4)' 'target_compile_definitions(a PRIVATE N)' 'part(util u.cu)'; do
        day b "$line"
        has_files a 'CMakeLists.txt a/CMakeLists.txt a/main.cu b/CMakeLists.txt'
    done
    day b 'add_test(NAME a COMMAND b)' 'target_link_libraries(b util)'
    has_files a 'CMakeLists.txt a/CMakeLists.txt a/main.cu'
    day b 'add_executable(gen gen.cpp)'
    put b/gen.cpp "$MAIN"
    has_files a 'CMakeLists.txt a/CMakeLists.txt a/main.cu b/CMakeLists.txt b/gen.cpp'
}

@test "paths in variables, globs, templates and definitions are followed" {
    put CMakeLists.txt "${PROJECT[@]}" 'set(LIB ${CMAKE_SOURCE_DIR}/deep/lib)' 'add_subdirectory(${LIB} lib)' \
        'file(GLOB modules cmake/*.cmake)' 'add_subdirectory(a)'
    put cmake/flags.cmake 'configure_file(k.h.in k.h)'
    put k.h.in '#include "inc/n.h"'
    put deep/lib/CMakeLists.txt 'add_compile_definitions(DATA="${CMAKE_SOURCE_DIR}/data")'
    for file in inc/n.h data/1.txt cases/big; do put $file ''; done
    day a 'file(GLOB cases ../cases/*)'
    has_files a "CMakeLists.txt a/CMakeLists.txt a/main.cu cases/big cmake/flags.cmake data/1.txt \
deep/lib/CMakeLists.txt inc/n.h k.h.in"
}

@test "line endings and a BOM in CMake files change no identity" {
    put CMakeLists.txt "${PROJECT[@]}" 'add_subdirectory(day1)'
    day day1
    first=$(identity)
    sed -i 's/$/\r/; 1s/^/\xef\xbb\xbf/' CMakeLists.txt day1/CMakeLists.txt
    [ "$(identity)" = "$first" ]
}

@test "a stated build comes first, and a source that CMake does not name is inferred" {
    put CMakeLists.txt "${PROJECT[@]}" 'add_executable(a a/a.cu)' '# add_executable(b b/b.cu)'
    put a/a.cu '// Build: nvcc -o a a.cu' "$MAIN"
    put b/b.cu "$MAIN"
    plan 0
    holds '[.lessons[].recipe.build[0][0]] == ["nvcc", "nvcc"]'
    holds '.lessons[1].reasons | any(startswith("../CMakeLists.txt is not used"))'
    first=$(identity b)
    rm CMakeLists.txt
    [ "$(identity b)" = "$first" ]
}

@test "test cases are a program without CMake, and get their library and a main" {
    put a/scan_test.cu "${SUITE[@]}"
    put b/scan_test.cu "${SUITE[@]}"
    put b/run.cpp '#include <gtest/gtest.h>' 'int main() { return RUN_ALL_TESTS(); }'
    put c/scan_test.cu '#include <catch2/catch.hpp>' 'TEST_CASE("adds", "[scan]") { REQUIRE(1); }'
    put d/scan_test.cu '#include <catch2/catch_test_macros.hpp>' 'SCENARIO("adds") {}'
    put e/plain_test.cpp "${SUITE[@]}"
    plan 0
    holds '[.lessons[] | .name + ": " + (.recipe.build[0][6:] | join(" "))] == [
        "a: scan_test.cu -lgtest_main -lgtest", "b: scan_test.cu run.cpp -lgtest",
        "c: scan_test.cu -DCATCH_CONFIG_MAIN", "d: scan_test.cu -lCatch2Main -lCatch2"]'
    [[ $output == *"tests that do not use CUDA"* ]]
}
