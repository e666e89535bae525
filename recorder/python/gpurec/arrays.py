"""Reading the arrays of PyTorch, CuPy, Numba, JAX and NumPy, wherever they are held."""

import sys
from collections.abc import Callable
from typing import Any, NamedTuple

TYPES = {"bool": "u8", "bfloat16": "bf16", "complex64": "f32", "complex128": "f64"}
TYPES |= {f"float{bits}": f"f{bits}" for bits in (16, 32, 64)}
TYPES |= {
    f"{kind}{bits}": f"{kind[0]}{bits}" for kind in ("int", "uint") for bits in (8, 16, 32, 64)
}


class Array(NamedTuple):
    type: str  # as trace events name it
    shape: tuple[int, ...]
    bytes: int
    on_device: bool
    # Gives a copy on the host in row order, which must be kept alive, and its address.
    fetch: Callable[[], tuple[Any, int]]


def is_instance(value: Any, module: str, name: str) -> bool:
    """By its real type, since a proxy may claim another. Imports nothing."""
    return issubclass(type(value), getattr(sys.modules.get(module), name, ()))


def of_torch(tensor: Any, torch: Any) -> Array | None:
    def fetch() -> tuple[Any, int]:
        if torch.cuda.is_initialized():
            torch.cuda.synchronize()
        copy = tensor.detach().cpu().resolve_conj().resolve_neg().contiguous()
        return copy, copy.data_ptr()

    # The others stand in for tensors while a compiler traces the code.
    if type(tensor) not in (torch.Tensor, torch.nn.Parameter) or tensor.layout != torch.strided:
        return None
    if tensor.is_meta or (torch.cuda.is_initialized() and torch.cuda.is_current_stream_capturing()):
        return None
    name = TYPES.get(str(tensor.dtype).removeprefix("torch."), "bytes")
    size = tensor.numel() * tensor.element_size()
    return Array(name, tuple(tensor.shape), size, tensor.is_cuda, fetch)


def like_numpy(array: Any, on_device: bool, to_host: Callable[[], Any]) -> Array | None:
    def fetch() -> tuple[Any, int]:
        copy = sys.modules["numpy"].ascontiguousarray(to_host())
        return copy, copy.ctypes.data

    name = TYPES.get(array.dtype.name)
    return Array(name, tuple(array.shape), array.nbytes, on_device, fetch) if name else None


def of_cupy(array: Any, cupy: Any) -> Array | None:
    def to_host() -> Any:
        array.device.synchronize()
        return array.get()

    return (
        None if cupy.cuda.get_current_stream().is_capturing() else like_numpy(array, True, to_host)
    )


def array_of(value: Any) -> Array | None:
    """None for anything else, and for an array that can't be read just now."""
    if is_instance(value, "torch", "Tensor"):
        return of_torch(value, sys.modules["torch"])
    if is_instance(value, "cupy", "ndarray"):
        return of_cupy(value, sys.modules["cupy"])
    if is_instance(value, "numpy", "ndarray"):
        return like_numpy(value, False, lambda: value)
    if is_instance(value, "jax._src.array", "ArrayImpl"):
        return like_numpy(value, True, lambda: value)
    if hasattr(type(value), "copy_to_host"):
        return like_numpy(value, True, value.copy_to_host)
    return None
