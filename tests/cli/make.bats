#!/usr/bin/env bats
# Lessons that a Makefile builds.
# shellcheck disable=SC1003,SC2016,SC2154
load helpers
load plan_helpers
load fake_driver

setup() {
    setup_course
    mkdir .git
}

# makefile PATH LINE...: a line that starts with ">" is a recipe's.
makefile() {
    put "$@"
    sed -i 's/^>/\t/' "$1"
}

# record EXIT_CODE: a night on a fake card.
record() {
    use_fake_driver
    use_fake_nvcc
    run "-$1" --separate-stderr "$GPUREC" run --json --no-sanitize
}

all_pass() {
    record 0
    holds 'all(.lessons[]; .status == "passed")'
}

@test "conditions, variables and included files work as make has them" {
    makefile mk/flags.mk 'ifeq ($(SMALL),1)' 'N = 2' 'else' 'N = 4096' 'endif'
    makefile common.mk 'ROOT := $(shell git rev-parse --show-toplevel)' 'include $(ROOT)/mk/flags.mk' \
        '%.o: %.cu' $'>nvcc -DN=$(N) -MMD -c $<\r'
    makefile a/Makefile 'include ../common.mk' 'demo: a.o' '>@echo linking' '>nvcc -o $@ $^'
    put a/a.cu 'static_assert(N == 4096);' "$MAIN"
    builds_with 'make demo'
    holds '.lessons[0].recipe | .run == ["./demo"] and .files == ["a/Makefile", "a/a.cu", "common.mk", "mk/flags.mk"]'
    all_pass
    before=$(identity)
    sed -i s/4096/8/ mk/flags.mk
    [ "$(identity)" != "$before" ]
}

@test "one target makes several programs, and a broken one fails only its own lesson" {
    makefile p/Makefile 'all: a.cu b.cu' '>g++ -c tool.cc' '>g++ tool.o -o tool' '>nvcc -c b.cu && nvcc b.o -o b.out' '>./b.out' \
        '>nvcc -c util.cu && nvcc a.cu util.o -o a.out 2>&1 | tee log' 'extra: c.cu' '>nvcc -DC $< -o third'
    put p/a.cu "$MAIN"
    put p/b.cu '#error b is broken' "$MAIN"
    put p/c.cu "$MAIN"
    put p/util.cu 'int util;'
    put p/tool.cc '#error so is this'
    builds_with 'make all' 'make all' 'make extra'
    record 4
    holds '[.lessons[].status] == ["passed", "build-failed", "passed"]'
    [ "$(grep -c ' b\.cu' "$FAKE_NVCC_LOG")" = 1 ]
}

@test "a recipe that goes on to run, copy or remove the program does none of its work" {
    makefile a/Makefile 'all:' '>nvcc a.cu -o a && ./a' '>mkdir bin; cp a bin/a' '>./a | grep done'
    makefile b/Makefile '.ONESHELL:' 'all:' '>nvcc gone.cu -o b; ./b' '>nvcc b.cu -o b; ./b; rm b'
    body='int main() { puts("done"); return getenv("MAKELEVEL") && fopen("'$BATS_TEST_TMPDIR'/ran", "w"); }'
    put a/a.cu '// Run: bin/a' '#include <cstdio>' '#include <cstdlib>' "$body"
    tail -n +2 a/a.cu >b/b.cu
    all_pass
    grep -qx ' *done' a/evidence/*
    [ ! -e "$BATS_TEST_TMPDIR/ran" ]
}

@test "a step that fails before the link, or a module that fails after it, fails the build" {
    makefile a/Makefile 'all:' '>false' '>nvcc a.cu -o a'
    makefile b/Makefile 'all:' '>nvcc a.cu -o a' '>nvcc -ptx k.cu'
    makefile c/Makefile 'all:' '>nvcc -c gone.cu' '>nvcc a.cu gone.o -o a'
    makefile d/Makefile 'all:' '>nvcc a.cu -o a'
    for day in a b c; do put $day/a.cu "$MAIN"; done
    put b/k.cu '#error broken'
    put d/a.cu '// Run: sh run.sh' '#error broken' "$MAIN"
    put d/run.sh ./a
    record 4
    holds '[.lessons[].status] == ["build-failed", "build-failed", "build-failed", "build-failed"]'
}

@test "a program that only a shell's loop names is inferred, with the Makefile's flags" {
    makefile 'a b/Makefile' 'all:' '>for f in *.cu; do \' '>  nvcc -DL --use_fast_math $$f -o $$f.x || exit 1; \' '>done'
    put 'a b/x.cu' "$MAIN"
    put 'a b/y.cu' "$MAIN"
    builds_with 'nvcc -DL --use_fast_math -o x x.cu' 'nvcc -DL --use_fast_math -o y y.cu'
    holds 'all(.lessons[]; any(.reasons[]; contains("Makefile is not used")))'
}

@test "of several programs from one source, the run command chooses" {
    makefile a/Makefile 'fast: a.cu' '>nvcc -O2 $< -o $@' 'bin/debug: a.cu' '>nvcc -G $< -o $@'
    put a/a.cu '// Run: bin/debug 3' "$MAIN"
    builds_with 'make bin/debug'
    put a/a.cu '// Run: ./other' "$MAIN"
    builds_with 'make fast && cp fast other'
    all_pass
    put a/a.cu '// Run: ./a | cat' "$MAIN"
    builds_with 'make fast && cp fast a'
    all_pass
}

@test "a pattern rule builds a program that no target names" {
    makefile a/makefile 'bin/%.x: %.cu' '>mkdir -p bin' '>nvcc -DP $< -o $@'
    put a/x.cu "$MAIN"
    put a/y.cu "$MAIN"
    builds_with 'make bin/x.x' 'make bin/y.x'
    all_pass
}

@test "a pattern rule above builds a day's program by its path" {
    makefile Makefile '%: %.cu' '>nvcc -DP $< -o $@'
    put a/x.cu '#ifndef P' '#error no flags' '#endif' "$MAIN"
    builds_with 'make -C .. a/x'
    all_pass
    makefile Makefile 'bin/%: %/x.cu' '>nvcc -DP $< -o $@'
    builds_with 'make -C .. bin/a'
    all_pass
}

@test "a Makefile above builds the days, by its own rules or by calling theirs" {
    makefile Makefile 'export FLAGS = -DTOP' 'all: build/one' '>for d in two; do $(MAKE) -C $$d; done' \
        'build/%: %/main.cu lib/libu.a' '>nvcc $(FLAGS) -I$(CURDIR)/lib -o $@ $< -Llib lib/libu.a' \
        'lib/libu.a: lib/u.cu' '>cd lib && nvcc -c u.cu && ar rcs libu.a u.o' 'export CUDACC = nvcc'
    makefile two/Makefile 'two: main.cu' '>$(CUDACC) $(FLAGS) -o $@ $<'
    put lib/u.h 'int u();'
    put lib/u.cu 'int u() { return 0; }'
    put one/main.cu '#include "u.h"' 'int main() { return u() * TOP; }'
    put two/main.cu 'static_assert(TOP);' "$MAIN"
    put three/main.cu '#include "own.h"' 'int main() { return own(); }'
    put three/own.h 'int own();'
    put three/own.cu 'int own() { return 0; }'
    builds_with 'make -C .. build/one' 'nvcc -o main main.cu own.cu' 'make -C .. all'
    all_pass
}

@test "a library in another folder is built by its own Makefile, however make is called" {
    makefile lib/Makefile 'include ../flags.mk' 'libu.a: u.o' '>ar rcs $@ $^' 'u.o: u.cu' '>nvcc $(F) -c $<'
    put flags.mk 'F = -DU=5'
    put lib/u.cu 'int u() { return U; }'
    day() {
        makefile "$1/Makefile" 'a: a.cu ../lib/libu.a' '>nvcc $^ -o $@' '../lib/libu.a:' ">$2"
        put "$1/a.cu" 'int u();' 'int main() { return u() - 5; }'
    }
    day a '$(MAKE) -C ../lib'
    day b '@$(MAKE) --no-print-directory -C ../lib'
    day c 'cd ../lib && make'
    builds_with 'make a' 'make a' 'make a'
    all_pass
}

@test "the default goal's variables and preparations count, and a stale header does not" {
    makefile a/Makefile 'all: clean check config release' 'clean:' '>rm a >log.txt' 'check:' '>false' \
        'config:' '>echo "#define M 2" >config.h' 'debug: F = -DN=1' 'debug: a' 'release: F = -DN=2' \
        'release: a' 'a: a.cu' '>nvcc $(F) $< -o $@'
    put a/config.h '#define M 99'
    put a/a.cu '#include "config.h"' 'int main() { return N - M; }'
    builds_with 'make config && make release'
    all_pass
    sed -i 's/echo .*/sh gone.sh/' a/Makefile
    record 4
    holds '.lessons[0].status == "build-failed"'
}

@test "data that the default goal makes is there, and what the program makes is left to it" {
    makefile a/Makefile 'all: a in.txt out.txt' 'a: a.cu' '>nvcc $< -o $@' 'in.txt:' '>echo 7 >$@' 'out.txt:' '>./a'
    put a/a.cu '#include <cstdio>' 'int main() { return !fopen("in.txt", "r") || !fopen("out.txt", "w"); }'
    builds_with 'make in.txt && make a'
    all_pass
}

@test "a recipe that links one name twice runs no wrong program, and hides no failure" {
    makefile a/Makefile 'all:' '>nvcc a.cu -o a' '>nvcc -DBAD a.cu -o a'
    makefile b/Makefile 'all:' '>nvcc -DBAD a.cu -o a || nvcc a.cu -o a'
    makefile c/Makefile 'all:' '>nvcc a.cu -o a' '>./a' '>g++ cpu.cpp -o a' '>./a'
    for day in a b c; do put $day/a.cu '#ifdef BAD' '#error bad' '#endif' "$MAIN"; done
    put c/cpu.cpp 'int main() { return 1; }'
    record 4
    holds '[.lessons[].status] == ["build-failed", "passed", "passed"]'
}

@test "a Makefile's own shell flags still stop a recipe" {
    strict=('SHELL := bash' '.SHELLFLAGS := -eu -o pipefail -c' '.ONESHELL:' 'a: a.cu')
    makefile a/Makefile "${strict[@]}" '>false | cat' '>nvcc $< -o $@'
    makefile b/Makefile "${strict[@]}" '>true | cat' '>nvcc $< -o $@'
    for day in a b; do put $day/a.cu "$MAIN"; done
    record 4
    holds '[.lessons[].status] == ["build-failed", "passed"]'
}

@test "a path from CURDIR that the program keeps leads to its file" {
    makefile a/Makefile 'a: a.cu' '>nvcc -DDATA=\"$(CURDIR)/../data/in.txt\" $< -o $@'
    put data/in.txt 1
    put a/a.cu '#include <cstdio>' 'int main() { return !fopen(DATA, "r"); }'
    all_pass
}

@test "what make does not build is compiled apart or listed" {
    makefile a/Makefile 'a: a.cu' '>nvcc $< -o $@' 'old.o: old.cu' '>nvcc -c $<'
    makefile b/Makefile 'all:' '>nvcc *.cu -o a'
    for day in a b; do
        put $day/a.cu "$MAIN"
        put $day/old.cu '__global__ void k() {}'
    done
    put a/plot.py 'print(1)'
    plan 0
    holds '[.lessons[].name] == ["a", "a/old", "b"] and [.left_out[].path] == ["a/plot.py"]'
}

@test "a stale target and toolkit are replaced, and the transcript has the command that was run" {
    export XDG_CACHE_HOME="$BATS_TEST_TMPDIR/a cache"
    makefile a/Makefile 'SHELL := /bin/bash' 'a: a.cu' '>@[[ -e $< ]] && /usr/local/cuda-8.0/bin/nvcc \' \
        '>  -gencode arch=compute_52,code=sm_52 -DN=4 -O1 -o $@ $<'
    put a/a.cu 'static_assert(N == 4);' "$MAIN"
    all_pass
    grep -qFx '$ make a' a/evidence/*
    grep -qF '+ nvcc -arch=sm_90 -DN=4 -O1 -o a a.cu' a/evidence/*
    grep -q "^Retargeted.*can't build for sm_52" a/evidence/*
}

@test "build_flags reach every compilation, and the identity" {
    makefile Makefile 'a/a: a/a.cu' '>nvcc -arch=sm_$(NO_GPU) -ccbin g++-1 -c $< -o a.o' '>g++-1 a.o -o $@'
    put a/a.cu '#include <s.h>' 'static_assert(N == 4);' "$MAIN"
    put shared/s.h ''
    before=$(identity)
    put gpurec.json '{"build_flags": ["-DN=2 + 2", "-Ishared"]}'
    [ "$(identity)" != "$before" ]
    all_pass
    grep -qF '+ nvcc -arch=sm_90 -ccbin g++ -c' a/evidence/*
}

# A program whose main is compiled and linked by g++.
with_host_compiler() {
    makefile a/Makefile 'a: main.cpp k.cu' '>$(CUDA_HOME)/bin/nvcc -MMD -c k.cu' \
        '>g++ -Wall -I/usr/local/cuda-8.0/include -c main.cpp' '>g++ main.o k.o -L$(CUDA_ROOT)/lib64 -Wl,-z,now -lcudart -o a'
    put a/main.cpp '#include <cuda_runtime.h>' 'void go();' 'int main() { go(); return cudaDeviceSynchronize(); }'
    put a/k.cu '__global__ void k() {}' 'void go() { k<<<1, 1>>>(); }'
}

@test "a host compiler finds the toolkit, behind a wrapper too" {
    need_nvcc
    wrap_nvcc
    with_host_compiler
    run -0 --separate-stderr "$GPUREC" run --json --build-only --arch sm_90
    holds '.lessons[0].status == "built"'
}

@test "the host back end stands in for nvcc and the toolkit" {
    with_host_compiler
    makefile b/Makefile 'b: b.cu' '>nvcc -ptx $<' '>nvcc $< -o $@'
    put b/b.cu "$MAIN"
    run --separate-stderr "$GPUREC" run --json --device host
    holds '[.lessons[].status] == ["passed", "skipped"]'
}

@test "a shell's patterns are expanded, and a library gets the dialect that it needs" {
    makefile a/Makefile 'all:' '>nvcc -std=c++11 *.cu `echo -DX` -o a'
    put a/a.cu '#if __cplusplus < 201703' '#error Thrust requires at least C++17' '#endif' 'extern int b;' 'int main() { return b; }'
    put a/b.cu 'int b;'
    all_pass
    grep -qF '+ nvcc -std=c++17 a.cu b.cu -DX -o a' a/evidence/*
}

@test "headers that the Makefile seeks in vain are found by an inferred build" {
    makefile a/Makefile 'a: a.cu' '>nvcc -DA -I../../common/inc $< -o $@'
    put a/a.cu '#include <helper.h>' "$MAIN"
    put Common/helper.h ''
    builds_with 'nvcc -DA -I../Common -o a a.cu'
}

@test "generated headers are made, and building by hand changes no identity" {
    makefile a/Makefile 'a: a.cu n.h' '>$(info Linking it)' '>nvcc -o $@ $<' 'n.h: n.txt' '>echo making; sed s/^/int\ n=/ $< >$@' '-include a.d'
    put a/n.txt '0;'
    put a/a.cu '#include "n.h"' 'int main() { return n; }'
    makefile b/Makefile '$(shell echo "int n;" > n.h)' 'b: b.cu' '>nvcc -o $@ $<'
    cp a/a.cu b/b.cu
    all_pass
    before=$(identity)
    put a/n.h 'int n=0;'
    put a/a.d 'a: /gone.h'
    [ "$(identity)" = "$before" ]
}

@test "a program that writes a header is built and run, or else the header is not there" {
    makefile a/Makefile 'a: a.cu n.h' '>nvcc -o $@ $<' 'n.h: write' '>./write >$@' 'write: write.cu' '>nvcc -o $@ $<'
    makefile b/Makefile 'all:' '>nvcc -o write write.cu' '>./write >n.h' '>nvcc -o a a.cu'
    put a/write.cu '#include <cstdio>' 'int main() { puts("#define FAULT 0"); }'
    put a/a.cu '#include "n.h"' '#ifndef FAULT' '#define FAULT 1' '#endif' 'int main() { return FAULT; }'
    cp a/*.cu b
    record 4
    holds '[.lessons[].status] == ["passed", "passed", "build-failed", "passed"]'
    holds '.lessons[2].reason == "n.h is missing"'
}

@test "make runs as it is where lesson.json calls it" {
    makefile a/Makefile 'all:' '>nvcc a.cu -o a' '>./a >made.txt'
    put a/a.cu '#include <cstdio>' 'int main() { puts("in the build"); }'
    put a/lesson.json '{"build": ["make"], "run": ["sh", "-c", "./a | cmp - made.txt"]}'
    all_pass
}

@test "only an edit rebuilds: of a header, or of an included file" {
    makefile a/Makefile 'include ../common.mk' 'a: a.cu' '>nvcc $(FLAGS) -o $@ $<'
    put common.mk 'FLAGS = -I../include -DN=1'
    put include/m.h '#define M 1'
    put a/a.cu '#include <m.h>' 'int main() { return N - M; }'
    all_pass
    all_pass
    holds '.lessons[0].verdict == "same"'
    [ "$(wc -l <"$FAKE_NVCC_LOG")" = 1 ]
    sed -i s/1/2/ include/m.h
    record 4
    sed -i s/1/2/ common.mk
    all_pass
    [ "$(wc -l <"$FAKE_NVCC_LOG")" = 3 ]
}

@test "a changed header or library outside the course rebuilds, in whichever folder make works" {
    link="nvcc -I$TMPDIR -o \$@ \$< $TMPDIR/libn.a"
    makefile a/Makefile 'a: a.cu' ">$link"
    makefile Makefile 'b/b: b/b.cu' ">$link"
    put a/a.cu '#include <m.h>' 'int n();' 'int main() { return n() - M; }'
    put b/b.cu "$(<a/a.cu)"
    library() {
        g++ -xc++ -c -o "$TMPDIR/n.o" - <<<"int n() { return $1; }"
        ar rcs "$TMPDIR/libn.a" "$TMPDIR/n.o"
    }
    library 1
    put "$TMPDIR/m.h" '#define M 1'
    all_pass
    library 22
    record 4
    holds '[.lessons[].status] == ["failed", "failed"]'
    put "$TMPDIR/m.h" '#define M 22'
    all_pass
}

@test "the build and the run find empty folders, and paths from the root" {
    mkdir -p 'my course/'{.git,a/obj,a/out}
    cd 'my course'
    makefile a/Makefile 'a: obj/a.o' '>nvcc -o $@ $<' 'obj/%.o: %.cu' '>nvcc -c -o $@ $<'
    put a/a.cu '#include <cstdio>' 'int main() { return !fopen("a/in.txt", "r") || !fopen("out/o", "w") || getchar() != 49; }'
    put a/in.txt 1
    put a/lesson.json '{"stdin": "in.txt"}'
    builds_with 'make a && mv a ./a.out'
    all_pass
}

@test "moving to make keeps the baseline, and a difference is put down to the flags" {
    put a/a.cu '#include <cstdio>' '#ifndef N' '#define N 8' '#endif' 'int main() { printf("tile %d\n", N); }'
    all_pass
    put common.mk 'N = 32'
    makefile a/Makefile 'include ../common.mk' 'a: a.cu' '>nvcc -arch=sm_35 -DN=$(N) -o $@ $<'
    record 1
    holds '.lessons[0] | .name == "a" and [.causes[].what] == ["flags"]'
    "$GPUREC" export --out "$TMPDIR/night.jsonl"
    lines_match_schema "$TMPDIR/night.jsonl"
    run --separate-stderr "$GPUREC" why a --json
    holds '.blames == ["flags"]'
}

@test "plan leaves the course and TMPDIR as they were" {
    makefile a/Makefile 'X := $(shell date > stamp; echo x >> a.cu; touch ../up)' '-include conf.mk' \
        'a: a.cu' '>+touch plus' '>nvcc $(F) -o $@ $<' 'conf.mk:' '>echo F=-DMADE > $@'
    put a/a.cu "$MAIN"
    cp -a . "$BATS_TEST_TMPDIR/before"
    builds_with 'make a'
    diff -r . "$BATS_TEST_TMPDIR/before"
    [ -z "$(ls -A "$TMPDIR")" ]
}

@test "the identity is the same with any GPU, toolkit, variables or place" {
    makefile a/Makefile 'ifeq ($(shell which nvcc),)' '$(error no nvcc)' 'endif' 'OPT ?= -O2' \
        'SM := $(shell nvidia-smi --query-gpu=compute_cap | tr -d .)' \
        'a: a.cu' '>$(shell which nvcc) $(OPT) -arch=sm_$(SM) -DPID=$(shell echo $$$$) -o $@ $<'
    put a/a.cu "$MAIN"
    builds_with 'make a'
    before=$(identity)
    other="$TMPDIR/a b"
    put "$other/nvidia-smi" '#!/bin/sh' 'echo 8.6'
    chmod +x "$other/nvidia-smi"
    cp -r . "$other/other"
    [ "$(OPT=-G PATH="$other:/usr/bin:/bin" TMPDIR=$other identity "$other/other")" = "$before" ]
}

@test "a lesson that make built for an earlier release keeps its identity" {
    makefile a/Makefile 'demo: a.cu' '>nvcc -o $@ $<'
    put a/a.cu "$MAIN"
    [ "$(identity)" = 53ccafedfe19b588099eadbad1e2f8517fd0282cb07af9bb4aa95ec949d4c7fd ]
}

@test "a Makefile or Build line that names only an absent source builds the one at hand" {
    makefile a/Makefile 'old: old.cu old.h' '>nvcc -DA $< -o $@'
    makefile b/Makefile 'b: old.o' '>nvcc $^ -o $@' '%.o: %.cu' '>nvcc -DB -c $<'
    makefile c/Makefile 'all:' '>nvcc -DC x.cu -o x' '>nvcc -DOLD old.cu -o old'
    for source in a/new b/new c/x c/y; do put $source.cu "$MAIN"; done
    put d/add.cu '// Build: nvcc -DD -o add 03-add.cu' "$MAIN"
    put e/e.cu '// Build: nvcc -o e e.cu gone.cu' "$MAIN"
    builds_with 'nvcc -DA -o new new.cu' 'nvcc -DB -o new new.cu' 'make all' \
        'nvcc -DOLD -o y y.cu' 'nvcc -DD -o add add.cu' 'nvcc -o e e.cu gone.cu'
    holds '[.lessons[] | any(.reasons[]; contains("which is not there"))] == [true, true, false, true, true, false]'
}

@test "a Build line that calls make gets its goal and variables" {
    makefile a/Makefile 'N = 1' 'slow fast: a.cu' '>nvcc -arch=sm_35 -DN=$(N) -o $@ $<'
    put a/a.cu '// Build: make fast N=2' 'static_assert(N == 2);' "$MAIN"
    builds_with 'make fast N=2'
    all_pass
}

@test "a wildcard takes in no other lesson's main" {
    makefile b/Makefile 'prog: $(wildcard *.cu)' '>nvcc $^ -o $@'
    put b/first.cu "$MAIN"
    put b/second.cu "$MAIN"
    builds_with 'make prog' 'make prog'
    all_pass
}

@test "a Makefile that make refuses is passed over with the reason" {
    put a/Makefile 'a: a.cu' '    nvcc -o a a.cu'
    makefile b/Makefile 'include ../gone.mk' 'a: a.cu' '>nvcc -o a a.cu'
    for day in a b; do put $day/a.cu "$MAIN"; done
    builds_with 'nvcc -o a a.cu' 'nvcc -o a a.cu'
    holds 'any(.lessons[0].reasons[]; contains("Makefile is not used: missing separator"))'
    holds 'any(.lessons[1].reasons[]; test("Makefile is not used: .*gone.mk"))'
}

@test "with no make, a lesson that has a Makefile says so" {
    makefile a/Makefile 'a: a.cu' '>nvcc -o $@ $<'
    put a/a.cu "$MAIN"
    run -4 env PATH=/nowhere "$GPUREC" plan
    [[ $output == *"make is not installed"* ]]
}
