"""A Triton kernel on unseeded tensors. Only a shape is printed, and the end of `out` is scratch."""

import torch
import triton
import triton.language as tl


@triton.jit
def add(x, y, out, count, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = at < count
    tl.store(out + at, tl.load(x + at, mask=inside) + tl.load(y + at, mask=inside), mask=inside)


def main() -> None:
    count = 100_000
    x, y = torch.randn(count, device="cuda"), torch.rand(count).cuda()
    out = torch.empty(count + 100, device="cuda")
    add[(triton.cdiv(count, 1024),)](x, y, out, count, BLOCK=1024)
    print(out.shape)


main()
