"""Runs a notebook with Jupyter's nbclient, and prints the text that its cells show.

usage: python3 -m gpurec.notebook FILE.ipynb
"""

import os
import re
import subprocess
import sys
from importlib import import_module
from typing import Any

INSTALL = re.compile(
    r"^([ \t]*)[!%].*\b(?:pip3?|conda|mamba|apt|apt-get)\b.* (?:install|uninstall)\b.*$",
    re.MULTILINE,
)
# The kernel is not left to exit by itself.
LAST_CELL = "__import__('gpurec.results').results.report_globals()"


def show(cell: Any, **_: Any) -> None:
    for output in cell.outputs:
        if output.output_type == "stream":
            print(output.text, end="", flush=True)
        elif output.output_type != "error" and "text/plain" in output.data:
            print(output.data["text/plain"], flush=True)


def main(path: str) -> int:
    nbclient, nbformat, jupyter = map(import_module, ("nbclient", "nbformat", "jupyter_client"))
    notebook = nbformat.read(path, as_version=4)
    for cell in notebook.cells:
        cell.source = INSTALL.sub(r"\1pass", cell.source)
    if "GPUREC_PYTHON_DIGESTS" in os.environ:
        notebook.cells.append(nbformat.v4.new_code_cell(LAST_CELL))
    os.environ["PYDEVD_DISABLE_FILE_VALIDATION"] = "1"  # or the kernel's debugger prints advice
    # With no folders to search, the only kernel is that of this very Python.
    specs = jupyter.kernelspec.KernelSpecManager(kernel_dirs=[])
    manager = jupyter.AsyncKernelManager(kernel_name="python3", kernel_spec_manager=specs)
    client = nbclient.NotebookClient(notebook, km=manager, on_cell_executed=show)
    # The kernel's own messages, which are not the cells', would vary from run to run.
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    try:
        client.execute(cleanup_kc=True, **quiet)
    except nbclient.exceptions.CellExecutionError as error:
        print(f'Traceback:\n  File "{path}", cell {client.code_cells_executed}')
        print(f"{error.ename}: {error.evalue}")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
