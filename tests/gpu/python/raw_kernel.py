import cupy

square = cupy.RawKernel(
    'extern "C" __global__ void square(const float *x, float *y) {'
    " y[threadIdx.x] = x[threadIdx.x] * x[threadIdx.x]; }",
    "square",
)
x = cupy.random.rand(256, dtype=cupy.float32)
y = cupy.empty_like(x)
square((1,), (256,), (x, y))
assert cupy.allclose(y, x * x)
print(y.shape)
