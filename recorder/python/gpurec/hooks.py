"""Adjusting a package once the lesson has imported it, and telling the lesson's code from others'."""

import contextlib
import os
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec
from typing import Any

Hook = Callable[[Any], None]

ROOT = os.environ["GPUREC_PYTHON_ROOT"] + os.sep  # of the scratch copy
CACHE = os.environ["GPUREC_PYTHON_CACHE"]

hooks: dict[str, list[Hook]] = {}


def is_lesson_file(path: str) -> bool:
    """A notebook's cells count too."""
    return path.startswith(ROOT) or f"{os.sep}ipykernel_{os.getpid()}{os.sep}" in path


def called_by_lesson() -> bool:
    """Whether the function that asks was called from the lesson's own code."""
    caller = sys._getframe(1).f_back
    return bool(caller and is_lesson_file(caller.f_code.co_filename))


def without_path(function: Any) -> Any:
    """Tracebacks get into transcripts, and this file lies under the user's home."""
    function.__code__ = function.__code__.replace(co_filename="<gpurec>")
    return function


def run_hooks(name: str) -> None:
    for hook in hooks.pop(name, []):
        # Another version of the package may lack what the hook adjusts.
        with contextlib.suppress(AttributeError, KeyError):
            hook(sys.modules[name])


def after_import(name: str, hook: Hook) -> None:
    hooks.setdefault(name, []).append(hook)
    if name in sys.modules:
        run_hooks(name)


class Finder:
    """Leaves the finding to the other finders, and runs the hooks after the module's own code."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: Any = None
    ) -> ModuleSpec | None:
        if name not in hooks:
            return None
        others = (each for each in sys.meta_path if each is not self and hasattr(each, "find_spec"))
        spec = next(filter(None, (each.find_spec(name, path, target) for each in others)), None)
        loader: Any = spec and spec.loader
        if loader:
            execute = loader.exec_module

            def execute_and_adjust(module: Any) -> None:
                execute(module)
                run_hooks(module.__name__)

            loader.exec_module = without_path(execute_and_adjust)
        return spec


sys.meta_path.insert(0, Finder())
