#!/usr/bin/env bats
# Which Python files are lessons, and what goes into each.
load python_helpers

setup() {
    setup_course
}

@test "scripts, tests and notebooks are lessons, and every other file has its reason" {
    put a/softmax.py 'import triton, shared' 'shared.kernel[(1,)]()'
    put a/shared.py 'import torch' 'print("loaded")'
    put a/plot.py 'import torch, matplotlib.pyplot as plt' 'plt.plot(torch.load("times.pt"))'
    put a/tidy.py 'import os' 'os.remove("x")'
    put a/unused.py 'import torch' 'torch.manual_seed(0)' 'DEVICE = torch.device("cuda")' \
        '"""' 'print(1)' '"""' 'def f():' '    print(2)'
    put b/test_sum.py 'def test_sum():' '    assert True'
    put b/test_by_hand.py 'import cupy' 'def test_it(): pass' 'if __name__ == "__main__":' '    test_it()'
    notebook 'c/my notes.ipynb' 'import jax'
    notebook c/.ipynb_checkpoints/old.ipynb 'import jax'
    put env/pyvenv.cfg 'home = /usr/bin'
    put env/run.py 'import torch' 'print(1)'
    planned
    matches_schema plan
    holds '[.lessons[] | [.name, (.recipe.run | join(" "))]] == [
        ["a", "python3 softmax.py"], ["b/test_by_hand", "python3 test_by_hand.py"],
        ["b/test_sum", "python3 -m pytest -qs -rsfE --tb=short test_sum.py"],
        ["c", "python3 -m gpurec.notebook my notes.ipynb"]]'
    holds '[.left_out[] | [.path, .reason]] == [
        ["a/plot.py", "it plots, and uses no GPU"],
        ["a/tidy.py", "it imports no GPU package that gpurec knows; a Run line would make it a lesson"],
        ["a/unused.py", "a Python file that only defines things, and no lesson imports it"]]'
}

@test "a lesson has what it imports and names, and nothing of its neighbours" {
    put day/go.py 'import sys, os' 'sys.path.append(os.path.join("..", "lib"))' \
        'import triton.language as tl' 'from ops import (' '    scan,  # import ghost' ')' \
        'import far; import near as n' 'load(sources=["k.cu"]); open("table.txt")' 'print(1)' \
        'plt.savefig("plot.png")'
    put day/ops/__init__.py
    put day/ops/scan.py 'from . import inner' 'from .deep import x'
    put day/k.cu '#include "k.cuh"'
    put day/other.py 'import torch' 'print(2)'
    for file in day/{near,ghost,ops/inner,ops/deep,ops/idle}.py lib/far.py triton/notes.py \
        day/{k.cuh,table.txt,plot.png,build/k.cu,stray.csv}; do put "$file"; done
    planned
    holds '.lessons[] | select(.name == "day/go").recipe.files == ["day/go.py", "day/k.cu",
        "day/k.cuh", "day/near.py", "day/ops/__init__.py", "day/ops/deep.py", "day/ops/inner.py",
        "day/ops/scan.py", "day/table.txt", "lib/far.py"]'
}

@test "an identity follows a local import, and not line endings or what a notebook showed" {
    notebook day/a.ipynb 'import torch, sizes'
    put day/sizes.py 'N = 4'
    first=$(identity)
    printf '\xef\xbb\xbfN = 4\r\n' >day/sizes.py
    jq '.cells[0].outputs = [{text: "ran sizes.txt"}] | .cells += [{cell_type: "markdown", source: "Hi"}]' \
        day/a.ipynb >edited && mv edited day/a.ipynb
    [[ $(identity) == "$first" ]]
    put day/sizes.py 'N = 5'
    [[ $(identity) != "$first" ]]
}

@test "Run and Build lines are read, after a docstring too" {
    put a/go.py '#!/usr/bin/env python3' '"""Day 1.' '"""' '# Build: nvcc -shared -o k.so k.cu' \
        "# Run: python go.py \\" '#     --size 4 [repeats]' 'print(1)'
    put a/k.cu
    put b/go.py '# Run: it twice' 'import torch' 'print(1)' '# Run: python3 late.py'
    planned
    holds '[.lessons[].recipe.run] == [["python", "go.py", "--size", "4"], ["python3", "go.py"]]'
    holds '.lessons[0].recipe | .build == [["nvcc", "-shared", "-o", "k.so", "k.cu"]] and
        .files == ["a/go.py", "a/k.cu"]'
}

@test "an extension is built for the script that imports it, or else only loaded" {
    for day in a b; do
        put $day/setup.py 'import torch' "setup(ext_modules=[CUDAExtension('fast', ['k.cu'])])"
        put $day/k.cu
    done
    put a/use.py 'import fast' 'fast.go()'
    put c/use.py 'import ctypes' 'ctypes.CDLL("./libk.so").go()'
    put c/k.cu
    planned
    holds '[.lessons[] | [.name, .recipe.build[0][-1], .recipe.run[-1]]] == [
        ["a", "--inplace", "use.py"], ["b", "--inplace", "import torch, fast"], ["c", "k.cu", "use.py"]]'
    holds '.left_out == []'
}

@test "a damaged notebook is named" {
    put day/a.ipynb '{"cells": ['
    planned 4
    holds '.lessons[0].problem == "a.ipynb is not a notebook of format 4"'
}

@test "what a lesson starts by name is part of it, and what a sentence names is not" {
    put day/go.py '"""See other.py' '"""' 'import torch, course.ops' 'runpy.run_path("a.py")' \
        'os.system("python3 sub/b.py 4")' 'importlib.import_module("c")' 'print("as in other.py")'
    put day/sub/b.py 'import beside'
    notebook notes/n.ipynb '%run -i d.py'
    for file in day/{a,c,other,sub/beside}.py src/course/{__init__,ops}.py notes/d.py; do put "$file"; done
    planned
    holds '[.lessons[].recipe.files] == [["day/a.py", "day/c.py", "day/go.py", "day/sub/b.py",
        "day/sub/beside.py", "src/course/__init__.py", "src/course/ops.py"], ["notes/d.py", "notes/n.ipynb"]]'
}

@test "what a run by hand leaves behind is not in the identity" {
    identities() { "$GPUREC" plan "$COURSE" --json | jq -ec '[.lessons[].recipe.identity | strings] | select(length == 2)'; }
    put a/use.py 'import ctypes' 'ctypes.CDLL("./k.so").go()'
    put a/k.cu
    notebook b/n.ipynb $'%%writefile add.cu\n// none' $'%%writefile m.py\nN = 1' 'import m' \
        '!nvcc -o add add.cu && ./add'
    first=$(identities)
    cp /bin/true a/k.so
    cp /bin/true b/add
    put b/add.cu '// none'
    put b/m.py 'N = 1'
    [[ $(identities) == "$first" ]]
}

@test "tests that a file never calls are run by pytest, or the plan says that they are not" {
    for file in a/test_it.py b/bench.py; do
        put $file 'import torch' 'def test_it(): pass' 'if __name__ == "__main__":' '    print(1)'
    done
    planned
    holds '[.lessons[].recipe.run[1]] == ["-m", "bench.py"]'
    holds '.lessons[1] | tostring | test("tests that it never calls")'
}

@test "a Run line is read in any letter case and with any launcher, and a Build line installs nothing" {
    put 'a b/my go.py' $'\xef\xbb\xbf# run: timeout 9 python "my go.py" 3\r' $'print(1)\r'
    put c/use.py '# Build: python setup.py install' 'import fast' 'fast.go()'
    put c/setup.py "setup(ext_modules=[Extension('fast', ['k.c'])])"
    planned
    holds '.lessons[0].recipe.run == ["timeout", "9", "python", "my go.py", "3"]'
    holds '.lessons[1].recipe.build == [["python3", "setup.py", "--quiet", "build_ext", "--inplace"]]'
}
