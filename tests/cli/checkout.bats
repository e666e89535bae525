#!/usr/bin/env bats
# The scratch copy behaves like the checkout.
load helpers
load plan_helpers
load fake_driver

setup() {
    setup_course
    mkdir .git
    use_fake_driver
    use_fake_nvcc
}

# program PATH CONDITION: one that passes where the condition holds.
program() {
    put "$1" '#include <stdio.h>' "int main() { return !($2); }"
}

all_pass() {
    run -0 --separate-stderr "$GPUREC" run --json --no-sanitize "$@"
    holds 'all(.lessons[]; .status == "passed")'
}

@test "empty folders are there, and are no part of the identity" {
    program a/a.cu 'fopen("out/a.txt", "w") && fopen("deep/er/b.txt", "w") && fopen("../results/c.txt", "w")'
    before=$(identity)
    put a/out/.gitkeep
    mkdir -p a/deep/er results
    [ "$(identity)" = "$before" ]
    all_pass
}

@test "a folder that a run by hand has left is not in the way of a lesson that makes it" {
    script_lesson a 'mkdir out && touch out/x kept/x'
    mkdir a/out
    put a/kept/.gitkeep
    all_pass
}

@test "a path from the repository's root is found, wherever the course starts" {
    program days/d1/d1.cu 'fopen("days/d1/table.txt", "r") && fopen("d1/table.txt", "r") && fopen("table.txt", "r")'
    put days/d1/table.txt 1
    all_pass
    all_pass days
    all_pass days/d1
}

@test "a program with its folder's name is not in the way of a path from the root" {
    program scan/main.cu 'fopen("scan/in.txt", "r")'
    sed -i '1i // Build: nvcc -o scan main.cu' scan/main.cu
    put scan/in.txt 1
    builds_with 'nvcc -o scan main.cu && mv scan ./scan.out'
    all_pass
}

@test "a shared file that is named from the root goes along" {
    program a/a.cu 'fopen("data/in.txt", "r") && fopen("./top.txt", "r")'
    put data/in.txt 1
    put data/other.txt 1
    put top.txt 1
    plan 0
    holds '.lessons[0].recipe.files == ["a/a.cu", "data/in.txt", "top.txt"]'
    all_pass
}

@test "a file goes along whose folder and name are joined at run time" {
    put a/a.cu '#include <fstream>' 'using S = std::string;' \
        'int main() { return !std::ifstream(S("../data/") + "in.txt") || !std::ifstream(S("shared/") + "b.txt") ||' \
        '    !std::ofstream(S("../results/") + "sum.txt"); }'
    for file in data/in.txt data/other.txt shared/b.txt results/sum.txt; do put $file 1; done
    plan 0
    holds '.lessons[0].recipe.files == ["a/a.cu", "data/in.txt", "shared/b.txt"]'
    all_pass
}

@test "what a run by hand has written into the root is no input" {
    put a/a.cu 'int main() { save_png("out.png"); const char *log = "log.txt"; fopen("data/sum.txt", "w"); }'
    before=$(identity)
    for file in out.png log.txt data/sum.txt; do put $file 1; done
    [ "$(identity)" = "$before" ]
}

@test "a Python script's paths from the root count too" {
    put a/a.py 'import torch' 'print(open("data/in.txt").read())'
    put data/in.txt 1
    plan 0
    holds '.lessons[0].recipe.files == ["a/a.py", "data/in.txt"]'
}

@test "a module that is named from the root is built" {
    put d/main.cu 'int main() { cuModuleLoad(&m, "d/kernel.ptx"); }'
    put d/kernel.cu '__global__ void k() {}'
    builds_with 'nvcc -arch=native -ptx -o kernel.ptx kernel.cu && nvcc -o main main.cu -lcuda'
    put d/Makefile 'all: main kernel.ptx' 'main: main.cu' $'\tnvcc -o $@ $<' '%.ptx: %.cu' $'\tnvcc -ptx $<'
    builds_with 'make kernel.ptx && make main'
}
