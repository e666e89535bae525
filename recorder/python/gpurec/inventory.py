"""Prints as JSON what this Python has of some modules, and whether it can parse some files."""

import contextlib
import functools
import importlib.util
import json
import os
import platform
import sys
import warnings
from importlib import metadata

# These do the work of a package under another name.
ENGINES = {"torch": ["triton"], "jax": ["jaxlib"], "numba": ["llvmlite", "numba-cuda"]}

distributions = functools.cache(metadata.packages_distributions)


def installed_version(distribution: str) -> str | None:
    with contextlib.suppress(metadata.PackageNotFoundError):
        return metadata.version(distribution)
    return None


def version_of(module: str) -> str | None:
    """Importing takes seconds, so it comes last."""
    if version := installed_version(module):
        return version
    if names := distributions().get(module):
        return installed_version(min(names))
    with contextlib.suppress(Exception):
        return str(importlib.import_module(module).__version__)
    return None


def syntax_error(path: str) -> str | None:
    try:
        with open(path, "rb") as file, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            compile(file.read(), path, "exec")
    except (SyntaxError, ValueError) as error:
        return f"{type(error).__name__}: {error}"
    return None


def main(words: list[str]) -> None:
    """Each word is a module's name or a file's absolute path."""
    files = [word for word in words if os.path.isabs(word)]
    names = [word for word in words if word not in files and word not in sys.stdlib_module_names]
    absent = [name for name in names if not importlib.util.find_spec(name)]
    versions: dict[str, str | None] = {"Python": platform.python_version()}
    for name in (name for name in names if name not in absent):
        versions[name] = version_of(name)
        versions |= {
            engine: installed_version(engine)
            for engine in ENGINES.get(name, [])
            if engine not in names
        }
    known = [f"{name} {versions[name]}" for name in sorted(versions) if versions[name]]
    error = next(filter(None, map(syntax_error, files)), None)
    print("\ninventory", json.dumps({"versions": known, "absent": absent, "error": error}))
