import jax
import numpy

a = jax.numpy.asarray(numpy.random.default_rng().random((256, 256), dtype=numpy.float32))
b = jax.jit(lambda a: jax.numpy.tanh(a @ a / 256))(a)
print(b.shape, b.device.platform)
