#!/usr/bin/env bats
# What Python lessons compute: their seeds, arrays and tuners, in scripts and in notebooks.
load python_helpers

setup() {
    setup_python
    need_module numpy
    package jax 1.0
}

unseeded_lesson() {
    put day/go.py 'import jax, random, time, numpy as np' \
        'def scaled(x):' '    out = np.empty(1010, "f4")' '    out[:1000] = x[:1000] * 3' '    return out' \
        'def main():' '    random.seed(time.time())' \
        '    x = np.random.rand(1000) + np.random.default_rng().random() + random.random()' \
        '    reference = scaled(x)' '    times = np.array([time.perf_counter()])' \
        '    print(reference.shape)' 'main()'
}

@test "an array that changed is seen with its type and size, though only its shape is printed" {
    unseeded_lesson
    night 0
    holds '.lessons[0] | .doubts == [] and .notes == []'
    night 0
    holds '.lessons[0] | .verdict == "same" and .notes == []'
    sed -i 's/:1000\]/:999]/g' day/go.py
    night 1
    holds '.lessons[0].drift[0] | .size == "large" and (.summary | test("^the array scaled\\(\\)")) and
        (.values | .type == "f32" and .count == 1010 and .changed == 1 and .first == 999)'
    sed -i 's/:999\]/:1000]/g; s/\* 3$/* 3.0000003/' day/go.py
    night 1
    holds '[.lessons[0].drift[].size] == ["rounding", "rounding"]'
}

@test "a result that equalled its reference is not mistaken for it" {
    put day/go.py 'import jax, numpy as np' 'want = np.arange(9) * 2' 'got = np.arange(9) * 2' 'print(1)'
    night 0
    sed -i '/^got/s/2/3/' day/go.py
    night 1
    holds '[.lessons[0].drift[].summary[:13]] == ["the array got"]'
}

@test "each call of a function that tries several kernels is compared" {
    put day/go.py 'import jax, sys, numpy as np' 'def trial(step):' '    out = np.arange(9) * step' \
        '    if step != 1: sys.exit(0)' 'for step in 1, 1, 1, 2: trial(step)'
    night 0
    sed -i 's/1, 2:/1, 3:/' day/go.py
    night 1
    holds '[.lessons[0].drift[].summary[:19]] == ["the array trial.out"]'
}

@test "an attribute is compared, and so is what an extension returns" {
    package torch 2.0 'class compiler:' '    is_compiling = bool'
    put "$SITE/torch/utils/cpp_extension.py" 'import numpy, types' 'load_inline = None' \
        'def load(): return types.SimpleNamespace(ramp=numpy.arange)'
    put day/go.py 'from torch.utils.cpp_extension import load' 'import numpy' 'class Box: pass' \
        'box = Box()' 'box.out = numpy.arange(1, 9)' 'print(load().ramp(1, 9).shape)'
    night 0
    sed -i 's/1, 9/2, 10/' day/go.py
    night 1
    holds '[.lessons[0].drift[].summary | split(" ")[2]] == ["arange()", "box.out"]'
}

@test "renaming an array is no drift, and losing one is a doubt" {
    put day/go.py 'import jax, numpy as np' 'a = np.arange(9)' 'b = a + 1' 'print(1)'
    night 0
    sed -i 's/^b/later/' day/go.py
    night 0
    holds '.lessons[0].verdict == "same"'
    sed -i 's/^later = a + 1/other = a + 2/' day/go.py
    night 0
    holds '.lessons[0] | .verdict == "unsure" and (.doubts[0].summary | test("array b .* is gone"))'
}

@test "with \"pin\": false the seeds are left alone" {
    put day/go.py 'import jax, numpy as np' 'x = np.random.rand(9)' 'print(1)'
    put day/lesson.json '{"pin": false}'
    night 0
    night 0
    holds '.lessons[0].notes[0].summary | test("the array x .* not compared")'
}

@test "a lesson that the hooks break is run without them, and says so" {
    put day/go.py 'import jax, time' 'assert time.time() != 1_800_000_000'
    night 0
    holds '.lessons[0] | .status == "passed" and (.notes[0].summary | test("not pinned"))'
}

@test "an autotuner's trials, and another winner, are no drift" {
    package triton 3.0
    put "$SITE/triton/runtime/autotuner.py" 'import json, os' 'class Autotuner:' \
        '    def launch(self, block):' '        if "GPUREC_TRACE" in os.environ:' \
        '            event = {"event": "kernel", "name": "k", "grid": [1], "block": [block]}' \
        '            print(json.dumps(event), file=open(os.environ["GPUREC_TRACE"], "a"))' \
        '    def _bench(self, config):' '        fastest = int(os.environ["FASTEST"])' \
        '        for _ in range(fastest): self.launch(config)' \
        '        return [float("inf") if config == 16 else abs(config - fastest)] * 3' \
        '    def run(self):' '        self.nargs = {}' \
        '        best = min((16, 32, 64), key=lambda config: self._bench(config=config))' \
        '        self.launch(best)' '        return best'
    put day/go.py 'import numpy as np' 'from triton.runtime.autotuner import Autotuner' \
        'autotune = Autotuner()' 'out = np.full(4, autotune.run())' 'print("block", out[0])'
    FASTEST=32 night 0
    FASTEST=64 night 0
    holds '.lessons[0] | .verdict == "same" and
        any(.notes[]; .summary | test("launches are not compared"))'
    grep -q 'block 64' day/evidence/*
}

@test "a notebook is run by Jupyter, installs nothing, and has its arrays and exceptions read" {
    need_module nbclient
    need_module ipykernel
    notebook day/a.ipynb '!pip install nothing-of-this-name' 'import numpy as np' \
        $'x = np.random.rand(50) + 1\nprint("made")' 'x.shape'
    night 0
    holds '.lessons[0] | .status == "passed" and .doubts == []'
    [[ $(grep -A2 '^\$ python3' day/evidence/* | tail -n 2) == $'    made\n    (50,)' ]]
    sed -i 's/+ 1/+ 2/' day/a.ipynb
    night 1
    holds '.lessons[0].drift | length == 1 and .[0].values.changed == 50'
    sed -i 's/x.shape/x.size_of/' day/a.ipynb
    night 4 --no-trace
    holds '.lessons[0].reason | test("^AttributeError: .*size_of.* \\(a.ipynb, cell 4\\)$")'
}

@test "a notebook has each value of a name compared, and its output in the order written" {
    need_module nbclient
    need_module ipykernel
    notebook day/a.ipynb $'%%writefile m.py\nN = 2' $'import m, os, sys, numpy as np\nout = np.ones(3) * m.N' \
        $'out = np.zeros(3)\nprint(1); print(2, file=sys.stderr); os.write(1, b"3\\n"); print(4)' \
        $'%%bash\npip install nothing-of-this-name' 'pip install nothing-of-this-name'
    night 0
    [[ $(grep -A5 '^\$ python3' day/evidence/* | tail -n 4 | tr -d ' \n') == 1234 ]]
    sed -i 's/N = 2/N = 3/' day/a.ipynb
    night 1
    holds '[.lessons[0].drift[].summary[:13]] == ["the array out"]'
}

@test "a shell line or a %run that fails fails its notebook" {
    need_module nbclient
    need_module ipykernel
    notebook a/a.ipynb 'code = 3' $'!exit {code}\n!true'
    notebook b/b.ipynb '%run helper.py' 'print("done")'
    put b/helper.py '{}["rows"]'
    notebook c/c.ipynb '%load_ext nothing_of_this_name'
    night 4 --no-trace
    holds '[.lessons[].reason] == [
        "CalledProcessError: Command \u0027exit 3\u0027 returned non-zero exit status 3. (a.ipynb, cell 2)",
        "KeyError: \u0027rows\u0027 (b.ipynb, cell 1)",
        "it imports nothing_of_this_name, which neither the course nor this Python has"]'
}

@test "nested arrays and a model's parameters are compared, and a product is no time" {
    put "$SITE/torch/nn.py" 'import numpy' 'class Module:' \
        '    def named_parameters(self): yield "weight", numpy.ones(2) * self.k'
    put day/go.py 'import torch.nn, numpy as np' 'K = 1' 'model = torch.nn.Module()' 'model.k = K' \
        'tree = {"layer": [(np.ones(3) * K,)]}' 'a_times_b = np.ones(4) * K' \
        'gpu_times = np.ones(5) * K' 'print(1)'
    night 0
    sed -i 's/K = 1/K = 2/' day/go.py
    night 1
    holds '[.lessons[0].drift[].summary | split(" ")[2]] | sort ==
        ["a_times_b", "model.weight", "tree[\u0027layer\u0027][0][0]"]'
}

@test "%timeit prints nothing that comes and goes with the clock" {
    need_module nbclient
    need_module ipykernel
    notebook day/a.ipynb $'import time\nwaits = [0.001, 0.2]' '%timeit -n 1 -r 2 time.sleep(waits.pop())' '1 / 0'
    night 4 --no-trace
    grep -q 'per loop (mean .* of 2 runs)$' day/evidence/*
    run -1 grep slowest day/evidence/*
}
