"""Makes what a lesson leaves to chance the same in every pinned run."""

import functools
import os
import random
import sys
import time
from collections.abc import Callable
from typing import Any

from gpurec.hooks import after_import, called_by_lesson, is_lesson_file

SEED = 20261225  # baselines depend on it
FIRST_NS = 1_800_000_000 * 10**9

entropy = random.Random(SEED + 1)


def pin_random(module: Any) -> None:
    """Only the lesson's own generators: tempfile, for one, needs real chance."""
    seed, urandom = module.Random.seed, os.urandom

    def pinned_seed(self: Any, a: Any = None, version: int = 2) -> None:
        caller = sys._getframe(1)
        if caller.f_globals is vars(module) and caller.f_back:
            caller = caller.f_back
        drawn = a is None and is_lesson_file(caller.f_code.co_filename)
        seed(self, entropy.getrandbits(64) if drawn else a, version)

    def pinned_urandom(size: int) -> bytes:
        caller = sys._getframe().f_back
        by_cupy = caller and caller.f_globals.get("__name__", "").startswith("cupy.random")
        return entropy.randbytes(size) if by_cupy or called_by_lesson() else urandom(size)

    module.Random.seed = pinned_seed
    module.seed = module._inst.seed
    module.seed(SEED)
    os.urandom = pinned_urandom


def pin_clock(module: Any) -> None:
    """The lesson's first reading is always the same. From there the clock runs as usual."""
    seconds, nanoseconds = module.time, module.time_ns
    start = functools.cache(nanoseconds)

    def pinned() -> int:
        first = not start.cache_info().currsize
        return FIRST_NS - int(start()) + int(start() if first else nanoseconds())

    def pinned_time() -> Any:
        return pinned() / 1e9 if called_by_lesson() else seconds()

    def pinned_time_ns() -> Any:
        return pinned() if called_by_lesson() else nanoseconds()

    # As callable objects, since a class may hold one of these and must not bind it.
    module.time, module.time_ns = staticmethod(pinned_time), staticmethod(pinned_time_ns)


def cleared(make: Callable[..., Any], clear: Callable[[Any], Any]) -> Callable[..., Any]:
    """A caching allocator hands out blocks with old data, which would pass for a result."""

    @functools.wraps(make)
    def make_cleared(*args: Any, **options: Any) -> Any:
        array = make(*args, **options)
        if called_by_lesson():
            clear(array)
        return array

    return make_cleared


def clear_empty_arrays(module: Any) -> None:
    def clear(array: Any) -> None:
        if array.dtype.kind in "biufc":
            array.fill(0)

    module.empty = cleared(module.empty, clear)
    module.empty_like = cleared(module.empty_like, clear)


def pin_numpy(module: Any) -> None:
    module.bit_generator.randbits = entropy.getrandbits
    module.seed(SEED)


def pin_torch(torch: Any) -> None:
    def clear(tensor: Any) -> None:
        tensor.detach().zero_()

    torch.manual_seed(SEED)
    torch.seed = lambda: torch.manual_seed(entropy.getrandbits(32)).initial_seed()
    torch.Tensor.new_empty = cleared(torch.Tensor.new_empty, clear)
    for name in ("empty", "empty_like", "empty_strided"):
        setattr(torch, name, cleared(getattr(torch, name), clear))
        torch.jit._builtins._register_builtin(getattr(torch, name), f"aten::{name}")


def start() -> None:
    pin_random(random)
    pin_clock(time)
    after_import("numpy", clear_empty_arrays)
    after_import("numpy.random", pin_numpy)
    after_import("cupy", clear_empty_arrays)
    after_import("torch", pin_torch)
