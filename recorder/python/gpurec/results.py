"""Reports the arrays that a lesson computes, as `memory` events of the trace.

The tracer can't tell them: it sees only the pools of a caching allocator, and kernels that have no
types in their names. So arrays are read where the lesson's code lets go of them.
"""

import contextlib
import ctypes
import functools
import itertools
import json
import os
import re
import sys
import threading
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from types import BuiltinFunctionType, CodeType, FrameType
from typing import Any

from gpurec.arrays import Array, array_of, is_instance
from gpurec.hooks import CACHE, ROOT, after_import, is_lesson_file

MOST_CALLS, MOST_ITEMS, MOST_DEPTH, MOST_PARTS = 32, 16, 3, 64
READINGS_OF_SMALL, READINGS_OF_LARGE, LARGE_BYTES = 8, 2, 16 << 20
MOST_ARRAYS, MOST_BYTES = 500, 2 << 30
MONITOR = 4  # an id that sys.monitoring has not set aside
TIMES = re.compile(
    r"(?i)(?<!_)times_|times?(?![a-z_])|time_|timing|elapsed|latenc|duration|speedup|flops"
    r"|(_|\b)[mun]s\b"
)
MOST_TIMES_BYTES = 8000
TORCH_OWN = ("_parameters", "_buffers", "_modules")

calls: Counter[object] = Counter()
readings: Counter[tuple[str, tuple[int, ...]]] = Counter()
spent: Counter[str] = Counter()
after_last_cell: dict[str, Any] = {}
library = ctypes.CDLL(os.environ["GPUREC_PYTHON_DIGESTS"])
trace, process = os.environ["GPUREC_TRACE"], os.getpid()


def emit(**event: Any) -> None:
    with open(trace, "a") as file:
        file.write(json.dumps(event) + "\n")


def digest(array: Array) -> str | None:
    """Also keeps the values. tracer/capture/values.h has the two calls, and their Region."""
    copy, address = array.fetch()
    if not address:
        return None
    region = (ctypes.c_size_t * 6)(address, array.bytes, 1, 1, 0, 0)
    xxh3 = ctypes.c_uint64()
    library.values_digest(region, None, b"typed", ctypes.byref(xxh3), None)
    library.values_keep(region, None, b"typed", xxh3)
    del copy
    return f"{xxh3.value:016x}"


def holds_times(name: str, array: Array) -> bool:
    small = not array.on_device and array.bytes <= MOST_TIMES_BYTES
    return small and bool(TIMES.search(name.rpartition(".")[2]))


def report(name: str, array: Array, depth: int) -> None:
    """What lies deep is read once, or a training loop would use up the run's allowance."""
    readings[name, array.shape] += 1
    most = 1 if depth > 1 else READINGS_OF_LARGE if array.bytes > LARGE_BYTES else READINGS_OF_SMALL
    if readings[name, array.shape] > most or spent["arrays"] > MOST_ARRAYS:
        return
    if not array.bytes or holds_times(name, array):
        return
    spent["arrays"] += 1
    xxh3 = None  # the recorder then says that it was not compared
    if spent["arrays"] <= MOST_ARRAYS and spent["bytes"] + array.bytes <= MOST_BYTES:
        spent["bytes"] += array.bytes
        xxh3 = digest(array)
    emit(event="memory", name=name, bytes=array.bytes, xxh3=xxh3, type=array.type, parameter=-1)


def is_lesson_object(value: Any) -> bool:
    home = type(value).__module__
    return home == "__main__" or is_lesson_file(
        getattr(sys.modules.get(home), "__file__", None) or ""
    )


def parts(name: str, value: Any, depth: int = 0) -> Iterator[tuple[str, Array, int]]:
    """Each array that the value is or holds, with how deep it lies."""
    members: Iterable[tuple[str, Any]] = ()
    if array := array_of(value):
        yield name, array, depth
        if is_instance(value, "torch", "Tensor") and value.is_leaf and depth <= 1:
            members = [(".grad", value.grad)]
    elif issubclass(type(value), list | tuple):
        members = ((f"[{index}]", item) for index, item in enumerate(value[:MOST_ITEMS]))
    elif issubclass(type(value), dict):
        items = itertools.islice(value.items(), MOST_ITEMS)
        members = ((f"[{key!r}]", item) for key, item in items if type(key) in (str, int))
    elif is_instance(value, "torch.nn", "Module"):
        # A model that is still being made may have parameters with no values yet.
        weights = () if name.endswith(".self") else value.named_parameters()
        for key, weight in itertools.islice(weights, MOST_ITEMS):
            yield from parts(f"{name}.{key}", weight, MOST_DEPTH)
        members = ((f".{key}", item) for key, item in vars(value).items() if key not in TORCH_OWN)
    elif is_lesson_object(value):
        members = ((f".{key}", item) for key, item in getattr(value, "__dict__", {}).items())
    if depth < MOST_DEPTH:
        for suffix, member in members:
            yield from parts(name + suffix, member, depth + 1)


def report_all(prefix: str, values: Mapping[str, Any]) -> bool:
    """Returns whether there was an array among them."""
    found = False
    for variable, value in list(values.items()):
        # An array may be deleted, or valid only inside a transformation such as vmap.
        with contextlib.suppress(Exception):
            for part in itertools.islice(parts(prefix + variable, value), MOST_PARTS):
                found = True
                report(*part)
    return found


def is_due(function: object) -> bool:
    """Counts a call. A forked worker's are left out."""
    calls[function] += 1
    return calls[function] <= MOST_CALLS and os.getpid() == process


def on_return(frame: FrameType, value: Any) -> bool:
    """Returns whether later calls of this function are still of interest."""
    code = frame.f_code
    if not is_lesson_file(code.co_filename) or code.co_name.startswith(("<", "torch_dynamo_")):
        return False
    if not is_due(code):
        return False
    function = getattr(code, "co_qualname", code.co_name).rpartition("<locals>.")[2]
    # Beside an array that is returned, the others are steps on the way to it.
    if not report_all(function, {"()": value}):
        report_all(f"{function}.", frame.f_locals)
    return True


def lesson_globals() -> dict[str, Any]:
    """IPython keeps earlier values under names such as _3 and Out."""
    names = vars(sys.modules["__main__"])
    return {key: names[key] for key in names if key[0] != "_" and key != "Out"}


@functools.cache
def report_globals() -> None:
    """Only once."""
    if os.getpid() == process:
        report_all("", lesson_globals())


def report_replaced(_: object) -> None:
    """For after each cell, since notebooks use a name again and again."""
    now = lesson_globals()
    report_all("", {key: old for key, old in after_last_cell.items() if now.get(key) is not old})
    after_last_cell.clear()
    after_last_cell.update(now)


def watch_returns() -> None:
    monitoring: Any = getattr(sys, "monitoring", None)

    def monitor(code: CodeType, offset: int, value: Any) -> Any:
        return None if on_return(sys._getframe(1), value) else monitoring.DISABLE

    def monitor_exit(code: CodeType, offset: int, exception: BaseException) -> None:
        if isinstance(exception, SystemExit):
            on_return(sys._getframe(1), None)

    def profile(frame: FrameType, event: str, value: Any) -> None:
        if event == "return":
            on_return(frame, value)

    if monitoring:
        monitoring.use_tool_id(MONITOR, "gpurec")
        monitoring.register_callback(MONITOR, monitoring.events.PY_RETURN, monitor)
        monitoring.register_callback(MONITOR, monitoring.events.PY_UNWIND, monitor_exit)
        monitoring.set_events(MONITOR, monitoring.events.PY_RETURN | monitoring.events.PY_UNWIND)
    else:
        threading.setprofile(profile)
        sys.setprofile(profile)


def watch_extensions(extension: Any) -> None:
    """What a compiled function returns may never be held by a variable."""

    def watched(function: Any) -> Any:
        def call(*args: Any, **options: Any) -> Any:
            value = function(*args, **options)
            if not sys.modules["torch"].compiler.is_compiling() and is_due(function):
                report_all(function.__name__, {"()": value})
            return value

        return functools.wraps(function)(call)

    def watching(load: Any) -> Any:
        def load_and_watch(*args: Any, **options: Any) -> Any:
            module = load(*args, **options)
            for name, member in list(getattr(module, "__dict__", {}).items()):
                if isinstance(member, BuiltinFunctionType):
                    setattr(module, name, watched(member))
            return module

        return functools.wraps(load)(load_and_watch)

    extension.load, extension.load_inline = (
        watching(extension.load),
        watching(extension.load_inline),
    )


def take_over(package: Any) -> None:
    """From now on the tracer passes over the copies and failed calls of installed packages."""
    os.environ["GPUREC_OWN_CODE"] = f"{ROOT}\n{os.path.join(CACHE, 'extensions')}"


def start() -> None:
    emit(event="watch")
    for package in ("torch", "cupy", "jax", "numba.cuda"):
        after_import(package, take_over)
    after_import("torch.utils.cpp_extension", watch_extensions)
    watch_returns()
    # Unlike atexit's, these run before any package has shut its GPU down.
    threading._register_atexit(report_globals)  # type: ignore[attr-defined]
