# Day 25: what does fusing five kernels into one buy?
#
# Computes the softmax of each row of a matrix three ways: as five PyTorch operations, with
# PyTorch's own kernel, and with one Triton kernel. It checks each against float64 and times it.
# A row must fit in one block's registers, and there is no backward pass.
#
# Run: python3 softmax.py

import sys
from collections.abc import Callable

SKIPPED = 77

try:
    import torch
    import triton
    import triton.language as tl
except ModuleNotFoundError as missing:
    print(f"Skipped: this day needs PyTorch and Triton, and {missing.name} is not installed")
    sys.exit(SKIPPED)

ROWS, COLUMNS = 8192, 2000
TOLERANCE = 1e-5  # Of each value's own size.

Softmax = Callable[[torch.Tensor], torch.Tensor]


# snippet: steps
def softmax_in_steps(x: torch.Tensor) -> torch.Tensor:
    largest = x.amax(dim=1, keepdim=True)
    powers = (x - largest).exp()
    return powers / powers.sum(dim=1, keepdim=True)
    # end snippet


# snippet: kernel
@triton.jit
def softmax_rows(source: tl.tensor, target: tl.tensor, columns: int, BLOCK: tl.constexpr) -> None:
    start = tl.program_id(0).to(tl.int64) * columns
    places = tl.arange(0, BLOCK)
    inside = places < columns
    row = tl.load(source + start + places, mask=inside, other=-float("inf"))
    powers = tl.exp(row - tl.max(row, axis=0))
    tl.store(target + start + places, powers / tl.sum(powers, axis=0), mask=inside)


def softmax_fused(x: torch.Tensor) -> torch.Tensor:
    rows, columns = x.shape
    out = torch.empty_like(x)
    softmax_rows[(rows,)](x, out, columns, BLOCK=triton.next_power_of_2(columns))
    return out
    # end snippet


def softmax_built_in(x: torch.Tensor) -> torch.Tensor:
    return torch.softmax(x, dim=1)


def is_right(softmax: Softmax, x: torch.Tensor) -> bool:
    want = torch.softmax(x.double(), dim=1)
    # PyTorch reuses freed memory, so an unwritten output could hold an earlier, right answer.
    torch.full_like(x, torch.nan)
    return bool(torch.allclose(softmax(x).double(), want, rtol=TOLERANCE, atol=0))


def time_ms(softmax: Softmax, x: torch.Tensor, repeats: int = 20) -> float:
    start, stop = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    softmax(x)  # The first call compiles or loads the kernel.
    start.record()
    for _ in range(repeats):
        softmax(x)
    stop.record()
    stop.synchronize()
    return float(start.elapsed_time(stop)) / repeats


def main() -> int:
    if not torch.cuda.is_available():
        print("Skipped: this day needs a GPU, and PyTorch finds none")
        return SKIPPED
    torch.manual_seed(1)
    x = torch.randn(ROWS, COLUMNS, device="cuda")
    inputs = {
        "the timed matrix": x,
        "one column": x[:3, :1].contiguous(),
        "one column past a power of two": x[:3, :1025].contiguous(),
        "values whose exp overflows": x[:3] + 1000,
    }
    ways = {
        "five operations": softmax_in_steps,
        "torch.softmax": softmax_built_in,
        "Triton, fused": softmax_fused,
    }

    print(f"{ROWS} rows of {COLUMNS} floats\n")
    wrong = 0
    for name, softmax in ways.items():
        for case, values in inputs.items():
            if not is_right(softmax, values):
                print(f"FAIL: {name} is wrong for {case}")
                wrong += 1
        ms = time_ms(softmax, x)
        print(f"{name:18} {ms * 1000:8.1f} us {2 * x.nbytes / ms / 1e6:8.1f} GB/s")
    checks = len(ways) * len(inputs)
    print(f"\nFAIL: {wrong} of {checks} checks" if wrong else f"\nChecks passed: {checks}")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
