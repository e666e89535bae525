"""Plays each scene under the tracer, checks its trace and prints TAP. Usage: check.py BUILD_DIR."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections import Counter, defaultdict
from functools import partial
from pathlib import Path

BUILD = Path(sys.argv[1]).resolve()
TIME_LIMIT_S = 30
ILLEGAL_ADDRESS = 700
INVALID_DEVICE = 101


class Traced:
    """One traced run of a scene."""

    def __init__(self, program, scene):
        trace = BUILD / f"{program}-{scene}.jsonl"
        trace.write_text("")
        tracing = {
            "CUDA_INJECTION64_PATH": str(BUILD / "tracer.so"),
            "GPUREC_TRACE": str(trace),
        }
        started = time.monotonic()
        with subprocess.Popen(
            [BUILD / program, scene],
            env=os.environ | tracing,
            stdout=subprocess.PIPE,
            text=True,
        ) as process:
            watchdog = threading.Timer(TIME_LIMIT_S, process.kill)
            watchdog.start()
            self.expected = process.stdout.read().splitlines()
            _, status, usage = os.wait4(process.pid, 0)
            watchdog.cancel()
        self.seconds = time.monotonic() - started
        self.status = os.waitstatus_to_exitcode(status)
        self.peak_mib = usage.ru_maxrss / 1024
        self.trace_bytes = trace.stat().st_size
        events = defaultdict(list)
        for event in map(json.loads, trace.read_text().splitlines()):
            events[event["event"]].append(event)
        self.kernels = events["kernel"]
        self.states = [event["state"] for event in events["trace"]]
        self.errors = [(event["call"], event["code"]) for event in events["error"]]
        self.results = defaultdict(list)
        for event in events["result"]:
            self.results[event.get("thread", 0)].append("{bytes} {digest} {after}".format(**event))
        self.launches = Counter()
        for event in self.kernels:
            self.launches[event["name"]] += event.get("count", 1)


def same(actual, expected):
    assert actual == expected, f"got {actual}, expected {expected}"


def clean(program, scene):
    run = Traced(program, scene)
    same((run.status, run.states, run.errors), (0, ["begin", "end"], []))
    return run


def exact(program, scene, **launches):
    run = clean(program, scene)
    same(run.results[0], run.expected)
    if launches:
        same(dict(run.launches), launches)


def threads(program):
    run = clean(program, "threads")
    expected = [run.expected[first : first + 50] for first in range(0, 200, 50)]
    same(sorted(run.results.values()), sorted(expected))
    same(run.launches, {"fill": 200})


def shapes():
    idle, spin = clean("kernels", "shapes").kernels
    same((idle["name"], idle["grid"], idle["block"]), ("_Z4idlei", [2, 3, 4], [8, 4, 2]))
    assert idle["registers"] > 0
    assert 0 < idle["ns"] < spin["ns"]


def million():
    some, run = clean("kernels", "some"), clean("kernels", "million")
    print(f"# peak {run.peak_mib:.0f} MiB, and {some.peak_mib:.0f} MiB for a tenth of the launches")
    print(f"# {run.trace_bytes} bytes of trace in {run.seconds:.1f} s")
    same(run.launches, {"_Z4idlei": 1_000_000})
    same(len(run.kernels), 1999)
    assert all(event["ns"] for event in run.kernels)
    assert run.peak_mib < some.peak_mib + 32


def crash():
    run = Traced("kernels", "crash")
    same((run.status, run.states), (-signal.SIGSEGV, ["begin"]))
    same(run.results[0], run.expected)
    assert run.launches["fill"] >= 1


def incomplete(program, scene):
    run = Traced(program, scene)
    same((run.status, run.errors), (0, []))
    same(set(run.states), {"begin", "incomplete", "end"})


def fails(scene, *errors):
    run = Traced("errors", scene)
    same((run.status, run.states, run.errors), (0, ["begin", "end"], list(errors)))


def bad_launch():
    run = Traced("errors", "bad_launch")
    same((run.status, [call for call, _ in run.errors]), (0, ["cudaLaunchKernel"]))


def fault_then_copy():
    run = Traced("errors", "fault_then_copy")
    same((run.status, run.results[0], run.states[-1]), (0, [], "end"))
    same({code for _, code in run.errors}, {ILLEGAL_ADDRESS})


def blas():
    run, again = clean("blas", "multiply"), clean("blas", "multiply")
    product, _dot = run.results[0]
    assert product in [f"{run.expected[0]} {name}" for name in run.launches], product
    same(run.results, again.results)


def all_checks():
    for program in ("copies", "copies_per_thread"):
        for scene in ("synchronous", "pitched", "reuse", "streams", "gated", "batch", "inward"):
            yield f"{program}: {scene}", partial(exact, program, scene)
        yield f"{program}: threads", partial(threads, program)
    yield "a captured graph", partial(exact, "graphs", "captured", fill=7, spin=3)
    yield "an edited graph", partial(exact, "graphs", "edited", fill=4)
    yield "a graph that overwrites a copy", partial(incomplete, "graphs", "overwriting")
    yield "a kernel's name, shape and duration", shapes
    yield (
        "other ways to launch",
        partial(exact, "kernels", "launchers", fill=2, count_call=1),
    )
    yield "a call during exit", partial(exact, "kernels", "late")
    yield "a million launches", million
    yield "a crash", crash
    yield "a fork", partial(exact, "kernels", "forked", fill=2)
    yield "a kernel left running", partial(incomplete, "kernels", "abandoned")
    yield "an unchecked bad launch", bad_launch
    yield (
        "a failed first call",
        partial(fails, "first_call", ("cudaSetDevice", INVALID_DEVICE)),
    )
    yield (
        "a fault never asked about",
        partial(fails, "fault", ("exit", ILLEGAL_ADDRESS)),
    )
    yield (
        "a fault before a reset",
        partial(fails, "fault_then_reset", ("cudaDeviceReset", ILLEGAL_ADDRESS)),
    )
    yield "a fault before a copy", fault_then_copy
    yield (
        "repeats",
        partial(fails, "repeated", *[("cudaSetDevice", INVALID_DEVICE)] * 10),
    )
    yield (
        "a driver call",
        partial(fails, "own_driver_call", ("cuDeviceGet", INVALID_DEVICE)),
    )
    yield "answers that are no failures", partial(exact, "errors", "harmless", spin=1)
    yield "a program with no runtime", partial(exact, "errors", "driver_only")
    yield "cuBLAS", blas


def main():
    checks = list(all_checks())
    failed = False
    print(f"1..{len(checks)}")
    for number, (name, check) in enumerate(checks, 1):
        try:
            check()
            print(f"ok {number} - tracer: {name}", flush=True)
        except (AssertionError, LookupError, OSError, ValueError) as failure:
            failed = True
            print(f"not ok {number} - tracer: {name}")
            print(
                "#",
                traceback.format_exception_only(failure)[-1].strip()[:500],
                flush=True,
            )
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
