"""Python imports this at its start, since the recorder puts this folder on PYTHONPATH."""

import os
import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec


def run_the_hidden_one() -> None:
    """The system or the environment may have a module of this name too."""
    elsewhere = [folder for folder in sys.path if folder != os.path.dirname(__file__)]
    spec = PathFinder.find_spec(__name__, elsewhere)
    if spec and spec.loader:
        spec.loader.exec_module(module_from_spec(spec))


def prepare_lesson() -> None:
    from gpurec import caches

    caches.start()
    if "GPUREC_PYTHON_PIN" in os.environ:
        from gpurec import seeds, tuners

        seeds.start()
        tuners.start()
    if "GPUREC_PYTHON_DIGESTS" in os.environ:
        from gpurec import results

        results.start()


run_the_hidden_one()
if "GPUREC_PYTHON_ROOT" in os.environ and sys.hexversion >= 0x030A0000:
    prepare_lesson()
