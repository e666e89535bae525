"""Runs a notebook with Jupyter's nbclient, and prints the text that its cells show.

usage: python3 -m gpurec.notebook FILE.ipynb

The kernel loads this module too, as an IPython extension.
"""

import os
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

INSTALL = re.compile(
    r"^([ \t]*)(?:[!%].*\b|sudo |python[\d.]* -m |uv )?(?:pip3?|conda|mamba|apt|apt-get)"
    r"(?: +-\S+)* +(?:install|uninstall|update)\b(?:.*\\\n)*.*",
    re.MULTILINE,
)
WRITE_FILE = re.compile(r"\s*%%(?:write)?file +(?:-a +)?(\S+)")
# What %timeit and %time say only on some runs.
BY_THE_CLOCK = re.compile(r"^(?:The slowest run took|Compiler|Parser) .*\n|, [\d,]+ loops? each")
KERNEL_OPTIONS = [
    "--IPKernelApp.extra_extensions=gpurec.notebook",
    "--IPKernelApp.reraise_ipython_extension_failures=True",
    "--IPKernelApp.capture_fd_output=False",
    "--IPKernelApp.log_level=CRITICAL",
]
# The kernel is not left to exit by itself.
LAST_CELL = "__import__('gpurec.results').results.report_globals()"


def load_ipython_extension(shell: Any) -> None:
    def run_checked(line: str) -> None:
        """Jupyter itself goes on after `!./a.out` has failed."""
        command = shell.var_expand(line, depth=1)
        subprocess.run(command, shell=True, executable="bash", stdin=subprocess.DEVNULL, check=True)

    def print_steadily(*words: object, **options: Any) -> None:
        line = " ".join(map(str, words)) + options.pop("end", "\n")
        print(BY_THE_CLOCK.sub("", line), end="", **options)

    shell.system = run_checked
    vars(import_module("IPython.core.magics.execution"))["print"] = print_steadily
    # Jupyter's streams are sent by timers, so their order varies, and a late printf is lost.
    os.dup2(1, 2)
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
    if "GPUREC_PYTHON_DIGESTS" in os.environ:
        shell.events.register("post_run_cell", import_module("gpurec.results").report_replaced)


def show(cell: Any, **_: Any) -> None:
    for output in cell.outputs:
        if output.output_type == "stream":
            print(output.text, end="", flush=True)
        elif output.output_type != "error":
            if "text/plain" in output.data:
                print(output.data["text/plain"], flush=True)
        elif "raises-exception" not in cell.metadata.get("tags", []):
            # %run shows an exception, and yet its cell succeeds.
            errors = import_module("nbclient.exceptions")
            raise errors.CellExecutionError("", output.ename, output.evalue)


def remove_written_sources(cells: Any) -> None:
    """Or the recorder would take them for results, and each edit of one for drift."""
    for match in filter(None, (WRITE_FILE.match(cell.source) for cell in cells)):
        path = Path(match[1]).resolve()
        if Path.cwd() in path.parents and path.is_file():
            path.unlink()


def main(path: str) -> int:
    nbclient, nbformat, jupyter = map(import_module, ("nbclient", "nbformat", "jupyter_client"))
    notebook = nbformat.read(path, as_version=4)
    for cell in notebook.cells:
        if cell.source.lstrip().startswith(("%%bash", "%%sh", "%%script")):
            cell.source = INSTALL.sub(r"\1:", cell.source)
        else:
            cell.source = INSTALL.sub(r"\1pass", cell.source)
    if "GPUREC_PYTHON_DIGESTS" in os.environ:
        notebook.cells.append(nbformat.v4.new_code_cell(LAST_CELL))
    os.environ["PYTHONUNBUFFERED"] = "1"
    os.environ["PYDEVD_DISABLE_FILE_VALIDATION"] = "1"  # or the kernel's debugger prints advice
    # With no folders to search, the only kernel is that of this very Python.
    specs = jupyter.kernelspec.KernelSpecManager(kernel_dirs=[])
    manager = jupyter.AsyncKernelManager(kernel_name="python3", kernel_spec_manager=specs)
    client = nbclient.NotebookClient(
        notebook, km=manager, on_cell_executed=show, extra_arguments=KERNEL_OPTIONS
    )
    try:
        # What the kernel says as it starts would vary from run to run.
        client.execute(cleanup_kc=True, stderr=subprocess.DEVNULL)
    except nbclient.exceptions.CellExecutionError as error:
        print(f'Traceback:\n  File "{path}", cell {client.code_cells_executed}')
        print(f"{error.ename}: {error.evalue}")
        return 1
    finally:
        remove_written_sources(notebook.cells)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
