"""It leaves PyTorch's headers out, which would take a minute to compile."""

import torch
from torch.utils.cpp_extension import load_inline

KERNEL = """
__global__ void twice(float *x) { x[threadIdx.x] *= 2; }
float double_all(unsigned long address) {
    float first = 0;
    twice<<<1, 256>>>((float *)address);
    cudaMemcpy(&first, (float *)address, sizeof first, cudaMemcpyDeviceToHost);
    return first;
}
"""
BINDING = """
#include <pybind11/pybind11.h>
float double_all(unsigned long address);
PYBIND11_MODULE(TORCH_EXTENSION_NAME, module) { module.def("double_all", &double_all); }
"""

twice = load_inline("twice", BINDING, KERNEL, verbose=True, no_implicit_headers=True)
x = torch.randn(256, device="cuda")
assert twice.double_all(x.data_ptr()) == x[0].item()
print(x.shape)
