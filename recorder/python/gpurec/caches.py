"""Keeps what a lesson compiles while it runs, although each run has a new scratch folder.

The recorder gives each version of a lesson a cache of its own, so nothing in it is ever stale.
"""

import contextlib
import fcntl
import functools
import os
from collections.abc import Callable, Iterator
from typing import Any

from gpurec.hooks import CACHE, ROOT, after_import, without_path

FOLDERS = {
    "TRITON_CACHE_DIR": "triton",
    "TORCH_EXTENSIONS_DIR": "extensions",
    "TORCHINDUCTOR_CACHE_DIR": "inductor",
    "CUPY_CACHE_DIR": "cupy",
    "NUMBA_CACHE_DIR": "numba",
    "JAX_COMPILATION_CACHE_DIR": "jax",
}
SOURCES = (".c", ".cc", ".cpp", ".cxx", ".cu", ".cuh", ".h", ".hh", ".hpp", ".inl", ".inc")
MIRROR = os.path.join(CACHE, "sources", "")


def read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def mirror_sources() -> None:
    """ninja goes by paths and times, so a file is written only where it differs."""
    for folder, _, names in os.walk(ROOT):
        os.makedirs(mirrored(folder), exist_ok=True)
        for path in (os.path.join(folder, name) for name in names if name.endswith(SOURCES)):
            if not os.path.exists(mirrored(path)) or read(mirrored(path)) != read(path):
                with open(mirrored(path), "wb") as file:
                    file.write(read(path))


def mirrored(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [mirrored(each) for each in value]
    if isinstance(value, str | os.PathLike):
        return os.fspath(value).replace(ROOT[:-1], MIRROR[:-1])
    return value


@contextlib.contextmanager
def building() -> Iterator[None]:
    os.makedirs(CACHE, exist_ok=True)
    with open(os.path.join(CACHE, "extensions.lock"), "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        # PyTorch would wait for ever on the lock file of a run that was stopped.
        for folder, _, names in os.walk(os.path.join(CACHE, "extensions")):
            if "lock" in names:
                os.remove(os.path.join(folder, "lock"))
        mirror_sources()
        here = os.getcwd()
        os.chdir(mirrored(here))
        try:
            yield
        finally:
            os.chdir(here)


def built_in_cache(load: Callable[..., Any]) -> Any:
    @functools.wraps(load)
    def load_from_mirror(*args: Any, **options: Any) -> Any:
        options.pop("build_directory", None)
        with building():
            return load(*mirrored(args), **{key: mirrored(each) for key, each in options.items()})

    return without_path(load_from_mirror)


def keep_extensions(extension: Any) -> None:
    extension.load = built_in_cache(extension.load)
    extension.load_inline = built_in_cache(extension.load_inline)


def keep_numba_functions(caching: Any) -> None:
    """Numba files a function under its source's folder and time, which are new in every run."""
    locator = caching.UserProvidedCacheLocator
    subpath, stamp = locator.get_suitable_cache_subpath, locator.get_source_stamp
    locator.get_suitable_cache_subpath = staticmethod(lambda path: subpath(mirrored(path)))
    locator.get_source_stamp = lambda self: 0 if self._py_file.startswith(ROOT) else stamp(self)


def start() -> None:
    os.environ.update({name: os.path.join(CACHE, folder) for name, folder in FOLDERS.items()})
    os.environ.setdefault("JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS", "0")
    after_import("torch.utils.cpp_extension", keep_extensions)
    after_import("numba.core.caching", keep_numba_functions)
