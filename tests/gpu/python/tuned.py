"""Which configuration wins is a matter of chance, and each adds in another order."""

import torch
import triton
import triton.language as tl


@triton.autotune([triton.Config({"BLOCK": size}) for size in (256, 512, 1024)], key=["width"])
@triton.jit
def sum_rows(rows, sums, width, BLOCK: tl.constexpr):
    total = tl.zeros([BLOCK], tl.float32)
    for start in range(0, width, BLOCK):
        total += tl.load(rows + tl.program_id(0) * width + start + tl.arange(0, BLOCK))
    tl.store(sums + tl.program_id(0), tl.sum(total))


def summed(rows: torch.Tensor) -> torch.Tensor:
    sums = torch.empty(len(rows), device="cuda")
    sum_rows[(len(rows),)](rows, sums, rows.shape[1])
    return sums


rows = torch.randn(64, 1024, device="cuda")
torch.testing.assert_close(summed(rows), rows.sum(1), atol=1e-3, rtol=1e-3)
print(f"{triton.testing.do_bench(lambda: summed(rows)):.4f} ms")
