#!/usr/bin/env bats
# Recording Python lessons.
# shellcheck disable=SC2016
load python_helpers
load fake_driver

setup() {
    setup_python
    package torch 2.0
}

@test "the course's environment is used, and its versions are in the transcript" {
    put day/go.py '# Run: PYTHONPATH=. python go.py 7' 'import sys, torch' 'print("got", sys.argv[1])'
    night 0
    holds '.lessons[0] | .status == "passed" and .runs == 4'
    grep -Eq '^Packages +Python 3\.[0-9.]+, torch 2\.0$' day/evidence/*.txt
    grep -q 'got 7' day/evidence/*.txt
    night 0
    holds '.lessons[0] | .verdict == "same" and .runs == 2'
    "$GPUREC" export --out "$BATS_TEST_TMPDIR/all.jsonl"
    lines_match_schema "$BATS_TEST_TMPDIR/all.jsonl"
    run -1 grep -r "$BATS_TEST_TMPDIR" day/evidence "$BATS_TEST_TMPDIR/all.jsonl"
}

@test "an active environment comes before .venv, and the setting before both" {
    put day/go.py 'import torch' 'print(1)'
    /usr/bin/python3 -m venv --without-pip "$BATS_TEST_TMPDIR/bare env"
    export VIRTUAL_ENV="$BATS_TEST_TMPDIR/bare env"
    night 0
    holds '.lessons[0].status == "skipped"'
    put gpurec.json '{"python": ".venv"}'
    night 0
    holds '.lessons[0].status == "passed"'
    put gpurec.json '{"python": "nowhere"}'
    night 2
    holds '.error | tostring | test("nowhere")'
}

@test "a missing package is a skip with its name, and drift where the lesson has passed" {
    put a/go.py 'import torch, cupy' 'print(1)'
    put b/go.py 'import torch' 'def main():' '    import jax' 'main()'
    put c/go.py 'import torch' 'try:' '    import jax' 'except ImportError:' '    print("fine")'
    night 0
    holds '[.lessons[] | [.status, (.reason // "" | .[:15])]] ==
        [["skipped", "it imports cupy"], ["skipped", "it imports jax,"], ["passed", ""]]'
    rm -r "$SITE"/torch*
    night 1 --only c
    holds '.lessons[0] | .status == "skipped" and .drift[0].kind == "status"'
}

@test "a module of the course that can't be imported is a failure" {
    put a/go.py 'import torch' 'from ops.gone import f' 'f()'
    put a/ops/__init__.py
    put b/go.py 'import torch, above' 'print(1)'
    put above.py
    night 4
    holds '[.lessons[] | .status == "failed" and (.reason | test("^ModuleNotFoundError"))] == [true, true]'
}

@test "the reason for a failure is the last exception, with its place in the lesson" {
    package torch 2.0 'class CompilationError(Exception): pass' 'def launch():' \
        '    raise CompilationError("at 2:4:\ndef k():\n    tl.tanh(x)\n    ^\nno tanh here")'
    put a/go.py 'import torch' 'try:' '    {}["n"]' 'except KeyError:' '    1 / 0' 'print(1)'
    put b/go.py 'import torch' 'print("ok")' 'torch.launch()'
    put c/go.py 'import torch' 'print(1 +)'
    put d/test_it.py 'def test_fine(): pass' 'def test_sum():' '    assert 1 + 1 == 3'
    need_module pytest
    night 4
    holds '[.lessons[].reason] == ["ZeroDivisionError: division by zero (go.py, line 5)",
        "torch.CompilationError: at 2:4: no tanh here (go.py, line 3)",
        "SyntaxError: invalid syntax (go.py, line 2)",
        "assert (1 + 1) == 3 (test_it.py, line 3); the failing case is test_it.py::test_sum"]'
    "$GPUREC" accept --all --reason known
    night 0
    holds 'all(.lessons[]; .known and .runs == 2)'
}

@test "an extension that doesn't compile has the compiler's error as its reason" {
    package torch 2.0 'def load(): raise RuntimeError("Error building extension \x27k\x27: [1/2] nvcc\n"' \
        '    "FAILED: k.o\n/far/away/k.cu(7): error: expected a \x27;\x27")'
    put day/go.py 'import torch' 'torch.load()'
    night 4
    holds '.lessons[0].reason | test("extension .k.: k.cu\\(7\\): error: expected a")'
}

@test "the time in pytest's tally is not followed" {
    script_lesson day 'echo "2 passed in ${SECONDS_TAKEN}s$CLOCK"'
    SECONDS_TAKEN=1.00 night 0
    SECONDS_TAKEN=9.00 night 0
    holds '.lessons[0] | .verdict == "same" and .notes == []'
    SECONDS_TAKEN=61.00 CLOCK=' (0:01:01)' night 0
    holds '.lessons[0].verdict == "same"'
}

@test "a script that asks for input says so, and takes it from lesson.json" {
    put day/go.py 'import torch' 'print(int(input("rows? ")) * 2)'
    night 4
    holds '.lessons[0].reason | test("^EOFError.*waiting for input")'
    put day/lesson.json '{"stdin": "21\n"}'
    night 0
    grep -q 'rows? 42' day/evidence/*
}

@test "with no GPU a lesson that needs one is skipped, and on a GPU it has failed" {
    package torch 2.0 'def randn(): raise RuntimeError("Found no NVIDIA driver on your system.")'
    put day/go.py 'import torch' 'torch.randn()'
    night 0
    holds '.lessons[0] | .status == "skipped" and (.reason | test("^it needs a GPU: RuntimeError"))'
    use_fake_driver
    night 4 --device gpu --no-trace
    holds '.lessons[0].status == "failed"'
}

@test "--build-only checks syntax and imports, and says that it did no more" {
    put a/go.py 'import torch' 'print(1 / 0)'
    put b/go.py 'import torch, broken' 'print(1)'
    put b/broken.py 'def'
    put c/go.py 'import cupy' 'print(1)'
    night 4 --build-only
    holds '[.lessons[] | [.status, .reason]] == [["built", "only its syntax and imports were checked"],
        ["build-failed", "SyntaxError: invalid syntax (broken.py, line 1)"],
        ["skipped", "it imports cupy, which neither the course nor this Python has"]]'
}

@test "a new version is no drift, and is blamed for what it changes" {
    package torch 2.0 'SUM = 3'
    put day/go.py 'import torch' 'print("sum", torch.SUM)'
    night 0
    package torch 2.1 'SUM = 3'
    night 0
    holds '.lessons[0].verdict == "same"'
    package torch 2.2 'SUM = 40'
    night 1
    holds '.lessons[0].causes == [{what: "package", summary: "torch went from 2.0 to 2.2"}]'
    run -1 --separate-stderr "$GPUREC" why day --device host --json
    matches_schema why
    holds '.blames == ["package"]'
    run -1 "$GPUREC" why day --device host
    [[ $output == *"A package made the difference: torch went from 2.0 to 2.2."* ]]
}

@test "a JIT cache lasts from run to run until an edit, and its messages are in no output" {
    export COMPILES=$BATS_TEST_TMPDIR/compiles
    package triton 3.0 'import os, pathlib' 'def jit(text):' \
        '    built = pathlib.Path(os.environ["TRITON_CACHE_DIR"], "kernel")' \
        '    if not built.exists():' '        print("compiling")' \
        '        print(text, file=open(os.environ["COMPILES"], "a"))' \
        '        built.parent.mkdir(parents=True); built.write_text(text)' \
        '    return built.read_text()'
    put day/go.py 'import triton' 'print(triton.jit("old"))'
    night 0
    night 0
    rm -r "$XDG_CACHE_HOME"
    night 0
    holds '.lessons[0].verdict == "same"'
    sed -i s/old/new/ day/go.py
    night 1
    [[ $(<"$COMPILES") == $'old\nold\nnew' ]]
    run -1 grep compiling day/evidence/*
}

@test "load() sees its sources at one place in every run" {
    put "$SITE/torch/utils/cpp_extension.py" 'import os' 'load_inline = None' \
        'def load(name, sources):' '    path = os.path.abspath(sources[0])' \
        '    print(open(path).read(), path, os.stat(path).st_mtime_ns, file=open(os.environ["SEEN"], "a"))'
    export SEEN=$BATS_TEST_TMPDIR/seen
    put day/go.py 'from torch.utils.cpp_extension import load' 'ext = load("k", sources=["k.cu"])'
    printf 'kernel' >day/k.cu
    night 0
    [[ $(wc -l <"$SEEN") -gt 3 && $(sort -u "$SEEN" | grep -c '^kernel ') == 1 ]]
}

@test "setup.py builds an extension, which is built again after an edit" {
    need_module setuptools
    [[ -e /usr/bin/python3-config ]] || skip_for_package python3-dev
    put day/setup.py 'from setuptools import setup, Extension' \
        'setup(ext_modules=[Extension("answer", ["answer.c"])])'
    put day/answer.c '#include <Python.h>' \
        'static PyModuleDef answer = {PyModuleDef_HEAD_INIT, "answer", "is 42"};' \
        'PyMODINIT_FUNC PyInit_answer(void) { return PyModule_Create(&answer); }'
    put day/go.py 'import answer' 'print(answer.__doc__)'
    night 0
    sed -i s/42/43/ day/answer.c
    night 1
    holds '.lessons[0].drift[0].summary | test("42 -> 43")'
}

@test "only --sanitize checks a Python lesson, and only with memcheck" {
    use_fake_driver
    use_fake_nvcc
    export PATH=$REPO/tests/fake/sanitizer:$PATH FAKE_SANITIZER_LOG=$TMPDIR/tools
    export FAKE_REPORTS=memcheck,initcheck
    put day/go.py 'import torch' 'print(1)'
    night 0 --device gpu
    night 4 --device gpu --sanitize
    [[ $(<"$FAKE_SANITIZER_LOG") == memcheck ]]
}

@test "an assertion with nothing on its own line is given its statement or its message" {
    put a/go.py 'import torch' 'assert 1 + 1 == 3'
    put b/go.py 'import torch' 'def check(): raise AssertionError("\nNot equal\nat all")' 'check()'
    night 4 --no-trace
    holds '[.lessons[].reason] == ["AssertionError: assert 1 + 1 == 3 (go.py, line 2)",
        "AssertionError: Not equal (go.py, line 2)"]'
}

@test "a script that checks for a GPU itself is skipped where there is none" {
    package torch 2.0 'class cuda:' '    is_available = bool'
    put a/go.py 'import torch' 'assert torch.cuda.is_available()'
    put b/go.py 'import torch, sys' 'sys.exit("This script requires a CUDA GPU")'
    put c/go.py 'import torch, sys' 'print("no GPU, so on the CPU")' 'sys.exit("too far off")'
    night 4 --no-trace
    holds '[.lessons[].status] == ["skipped", "skipped", "failed"]'
}

@test "tests that pytest skips say why, and are drift once they have passed" {
    need_module pytest
    package triton 3.0
    put a/test_it.py 'import pytest' 'pytest.importorskip("triton")' 'def test_it(): pass'
    put b/test_it.py 'import pytest' 'def test_it(): pass' 'def test_fp8(): pytest.skip("needs fp8")'
    night 0 --no-trace
    holds '[.lessons[].status] == ["passed", "passed"]'
    grep -q 'SKIPPED.*needs fp8' b/evidence/*
    rm -r "$SITE"/triton*
    night 1 --no-trace --only a
    holds '.lessons[0] | .status == "skipped" and (.reason | test("could not import .triton."))'
}

@test "a Python before 3.10 runs lessons without the hooks, and the night says so" {
    put "$SITE/old.pth" 'import sys; sys.version_info = (3, 9); sys.hexversion = 0x03090000'
    put a/go.py 'import os, torch' 'print("TRITON_CACHE_DIR" in os.environ)'
    put b/go.py 'import cupy' 'print(1)'
    night 0
    holds '[.lessons[].status] == ["passed", "skipped"]'
    holds '.lessons[0].notes[0].summary | test("reading arrays, needs Python 3.10")'
    grep -qx '    False' a/evidence/*
}

@test "CUDA_HOME names the toolkit behind a wrapper, unless the user has named one" {
    use_fake_driver
    use_fake_nvcc
    wrap_nvcc
    put day/go.py 'import os, torch' 'print("home is", os.path.basename(os.getenv("CUDA_HOME", "unset")))'
    night 0 --device gpu --no-trace
    grep -q 'home is fake$' day/evidence/*
    CUDA_HOME=/opt/mine night 1 --device gpu --no-trace
    grep -q 'home is mine$' day/evidence/*
    CUDA_PATH=/opt/mine night 1 --device gpu --no-trace
    grep -q 'home is unset$' day/evidence/*
}
