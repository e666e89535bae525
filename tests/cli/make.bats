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

# all_pass: every lesson builds and passes on a fake card.
all_pass() {
    use_fake_driver
    use_fake_nvcc
    run -0 --separate-stderr "$GPUREC" run --json --no-sanitize
    holds 'all(.lessons[]; .status == "passed")'
}

@test "conditions, variables and included files work as make has them" {
    makefile mk/flags.mk 'ifeq ($(SMALL),1)' 'N = 2' 'else' 'N = 4096' 'endif'
    makefile common.mk 'ROOT := $(shell git rev-parse --show-toplevel)' 'include $(ROOT)/mk/flags.mk' \
        '%.o: %.cu' $'>nvcc -DN=$(N) -MMD -c $<\r'
    makefile a/Makefile 'include ../common.mk' 'demo: a.o' '>@echo linking' '>nvcc -o $@ $^' '>./demo'
    put a/a.cu "$MAIN"
    SMALL=1 builds_with 'nvcc -DN=4096 -c a.cu && nvcc -o demo a.o'
    holds '.lessons[0].recipe | .run == ["./demo"] and .files == ["a/Makefile", "a/a.cu", "common.mk", "mk/flags.mk"]'
    before=$(identity)
    sed -i s/4096/8/ mk/flags.mk
    [ "$(identity)" != "$before" ]
}

@test "one target makes several programs, and each gets only its own commands" {
    makefile p/Makefile 'all:' '>nvcc -c util.cu && nvcc a.cu util.o -o a.out' '>./a.out > a.txt' \
        '>nvcc -DB b.cu -o b.out 2>&1 | tee log' 'extra: c.cu' '>nvcc -DC $< -o third'
    for name in a b c; do put p/$name.cu "$MAIN"; done
    put p/util.cu 'int util;'
    builds_with 'nvcc -c util.cu && nvcc a.cu util.o -o a.out' 'nvcc -DB b.cu -o b.out' 'nvcc -DC c.cu -o third'
}

@test "a shell's loop makes a program of each source" {
    makefile 'a b/Makefile' 'all:' '>for f in *.cu; do \' '>  n=$$(basename $$f .cu); echo $$n; \' \
        '>  nvcc -I$(CURDIR) -DL $$f -o $$n.x || exit 1; \' '>done'
    put 'a b/x.cu' "$MAIN"
    put 'a b/y.cu' "$MAIN"
    builds_with 'nvcc -I. -DL x.cu -o x.x' 'nvcc -I. -DL y.cu -o y.x'
}

@test "of several programs from one source, the run command chooses" {
    makefile a/Makefile 'fast: a.cu' '>nvcc -O2 $< -o $@' 'bin/debug: a.cu' '>nvcc -G $< -o $@'
    put a/a.cu '// Run: bin/debug 3' "$MAIN"
    builds_with 'nvcc -G a.cu -o bin/debug'
    put a/a.cu '// Run: ./other' "$MAIN"
    builds_with 'nvcc -O2 a.cu -o fast && cp fast other'
}

@test "a pattern rule builds a program that no target names" {
    makefile a/makefile 'bin/%.x: %.cu' '>mkdir -p bin' '>nvcc -DP $< -o $@'
    put a/x.cu "$MAIN"
    put a/y.cu "$MAIN"
    builds_with 'nvcc -DP x.cu -o bin/x.x' 'nvcc -DP y.cu -o bin/y.x'
    all_pass
}

@test "a Makefile above builds the days, by its own rules or by calling theirs" {
    makefile Makefile 'export FLAGS = -DTOP' 'all: build/one' '>for d in two; do $(MAKE) -C $$d; done' \
        'build/%: %/main.cu lib/libu.a' '>nvcc $(FLAGS) -I$(CURDIR)/lib -o $@ $< -Llib lib/libu.a' \
        'lib/libu.a: lib/u.cu' '>cd lib && nvcc -c u.cu && ar rcs libu.a u.o' 'export CUDACC = nvcc'
    makefile two/Makefile 'two: main.cu' '>$(CUDACC) $(FLAGS) -o $@ $<'
    put lib/u.h 'int u();'
    put lib/u.cu 'int u() { return 0; }'
    put one/main.cu '#include "u.h"' 'int main() { return u(); }'
    put two/main.cu "$MAIN"
    put three/main.cu '#include "own.h"' 'int main() { return own(); }'
    put three/own.h 'int own();'
    put three/own.cu 'int own() { return 0; }'
    builds_with 'nvcc -c ../lib/u.cu && ar rcs ../lib/libu.a u.o && nvcc -DTOP -I../lib -o ../build/one main.cu -L../lib ../lib/libu.a' \
        'nvcc -o main main.cu own.cu' 'nvcc -DTOP -o two main.cu'
    all_pass
}

@test "a stale target is retargeted, and the other flags stay" {
    makefile a/Makefile 'a: a.cu' '>/usr/local/cuda-8.0/bin/nvcc -gencode arch=compute_52,code=sm_52 \' \
        '>  -ccbin g++-5 -I/usr/local/cuda-8.0/include -DN=4 -O1 -o $@ $<'
    put a/a.cu 'static_assert(N == 4);' "$MAIN"
    all_pass
    grep -qF '$ nvcc -arch=sm_90 -DN=4 -O1 -o a a.cu' a/evidence/*
}

@test "nvcc stands in for a host compiler that needs the toolkit, and does the device link" {
    makefile a/Makefile 'a: main.cpp k.cu' '>nvcc -arch=sm_80 -dc k.cu' '>nvcc -arch=sm_80 -dlink k.o -o link.o' \
        '>g++ -Wall -I$(CUDA_HOME)/include -c main.cpp' '>g++ main.o k.o link.o -L$(CUDA_ROOT)/lib64 -Wl,-z,now -lcudart -o a'
    put a/main.cpp '#include <cuda_runtime.h>' "$MAIN"
    put a/k.cu 'int k;'
    builds_with 'nvcc -arch=sm_80 -dc k.cu && nvcc -Xcompiler=-Wall -c main.cpp && nvcc main.o k.o -Xlinker=-z,now -lcudart -o a -arch=sm_80'
}

@test "a shell's patterns are expanded, and Thrust gets the dialect that it needs" {
    makefile a/Makefile 'all:' '>nvcc -std=c++11 *.cu `echo -DX` -o a'
    put a/a.cu '#include <thrust/sort.h>' "$MAIN"
    put a/b.cu 'int b;'
    builds_with 'nvcc -std=c++17 a.cu b.cu -DX -o a'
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

@test "plan leaves the course and TMPDIR as they were" {
    makefile a/Makefile 'X := $(shell date > stamp; echo x >> a.cu; touch ../up)' '-include conf.mk' \
        'a: a.cu' '>+touch plus' '>nvcc $(F) -o $@ $<' 'conf.mk:' '>echo F=-DMADE > $@'
    put a/a.cu "$MAIN"
    cp -a . "$BATS_TEST_TMPDIR/before"
    builds_with 'nvcc -DMADE -o a a.cu'
    diff -r . "$BATS_TEST_TMPDIR/before"
    [ -z "$(ls -A "$TMPDIR")" ]
}

@test "the identity is the same with any GPU, toolkit, variables or place" {
    makefile a/Makefile 'ifeq ($(shell which nvcc),)' '$(error no nvcc)' 'endif' 'OPT ?= -O2' \
        'SM := $(shell nvidia-smi --query-gpu=compute_cap | tr -d .)' \
        'a: a.cu' '>$(shell which nvcc) $(OPT) -arch=sm_$(SM) -DPID=$(shell echo $$$$) -o $@ $<'
    put a/a.cu "$MAIN"
    plan 0
    holds '.lessons[0].recipe.build[0][:3] == ["nvcc", "-O2", "-arch=native"]'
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
    builds_with 'nvcc -DA new.cu -o old' 'nvcc -DB -c new.cu && nvcc new.o -o b' 'nvcc -DC x.cu -o x' \
        'nvcc -DOLD y.cu -o old' 'nvcc -DD -o add add.cu' 'nvcc -o e e.cu gone.cu'
    holds '[.lessons[] | any(.reasons[]; contains("which is not there"))] == [true, true, false, true, true, false]'
}

@test "a Build line that calls make gets its goal and variables" {
    makefile a/Makefile 'N = 1' 'slow fast: a.cu' '>nvcc -arch=sm_35 -DN=$(N) -o $@ $<'
    put a/a.cu '// Build: make fast N=2' "$MAIN"
    builds_with 'nvcc -arch=sm_35 -DN=2 -o fast a.cu'
}

@test "a Makefile that make refuses, or that links two programs as one, is passed over with the reason" {
    put a/Makefile 'a: a.cu' '    nvcc -o a a.cu'
    put a/a.cu "$MAIN"
    makefile b/Makefile 'prog: $(wildcard *.cu)' '>nvcc $^ -o $@'
    put b/first.cu "$MAIN"
    put b/second.cu "$MAIN"
    builds_with 'nvcc -o a a.cu' 'nvcc -o first first.cu' 'nvcc -o second second.cu'
    holds 'any(.lessons[0].reasons[]; contains("Makefile is not used: missing separator"))'
}

@test "with no make, a lesson that has a Makefile says so" {
    makefile a/Makefile 'a: a.cu' '>nvcc -o $@ $<'
    put a/a.cu "$MAIN"
    run -4 env PATH=/nowhere "$GPUREC" plan
    [[ $output == *"make is not installed"* ]]
}
