"""Keeps the clock from deciding what a pinned run launches, and so what it computes."""

import math
import os
from typing import Any

from gpurec.hooks import after_import


def fix_benchmark(testing: Any) -> None:
    """With no time to fill, it calls the function a fixed number of times."""
    do_bench = testing.do_bench

    def bench_briefly(fn: Any, warmup: Any = 0, rep: Any = 0, *args: Any, **options: Any) -> Any:
        return do_bench(fn, 0, 0, *args, **options)

    testing.do_bench = bench_briefly


def choose_first_config(autotuner: Any) -> None:
    """The first that can be launched wins, and the rest are not tried."""
    tuner = autotuner.Autotuner
    bench = tuner._bench

    def bench_until_one_works(self: Any, *args: Any, **options: Any) -> Any:
        # `nargs` is a new object for each call of the kernel.
        if getattr(self, "settled_call", None) is self.nargs:
            return [math.inf] * 3
        times = bench(self, *args, **options)
        if math.isinf(times[0] if isinstance(times, list | tuple) else times):
            return times
        self.settled_call = self.nargs
        return [0.0] * 3

    def tune_afresh(self: Any, key: Any, configs: Any, benchmark: Any) -> bool:
        benchmark()
        return False

    tuner._bench = bench_until_one_works
    tuner.check_disk_cache = tune_afresh


def use_cudnn_heuristics(cudnn: Any) -> None:
    vars(type(cudnn))["benchmark"].setter = lambda wanted: None


def start() -> None:
    os.environ["XLA_FLAGS"] = os.environ.get("XLA_FLAGS", "") + " --xla_gpu_autotune_level=0"
    os.environ["TORCHINDUCTOR_DETERMINISTIC"] = "1"
    after_import("triton.testing", fix_benchmark)
    after_import("triton.runtime.autotuner", choose_first_config)
    after_import("torch.backends.cudnn", use_cudnn_heuristics)
