"""Shows how time and memory grow with the input: each case at a size, and at ten times that.

usage: growth.py GPUREC
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

KERNEL = '{"event":"kernel","name":"k%d","grid":[1,1,1],"block":[32,1,1],"ns":%d}\n'
# What a lesson prints and traces at a size, before (0) and after (1) an edit.
Tape = Callable[[int, int], tuple[str, str]]


def few_changes(size: int, edit: int) -> tuple[str, str]:
    return "".join(f"row {n}: {n + edit * (n % 997 == 0)} in 1.5 ms\n" for n in range(size)), ""


def all_changed(size: int, edit: int) -> tuple[str, str]:
    return "".join(f"{'new' if edit else 'old'} row {n}\n" for n in range(size + edit)), ""


def one_line(size: int, edit: int) -> tuple[str, str]:
    return " ".join(str(n + edit * (n == size // 2)) for n in range(size)), ""


def launches(size: int, edit: int) -> tuple[str, str]:
    return "", "".join(KERNEL % (n % 50, 0) for n in range(size + edit))


CASES: list[tuple[str, int, Tape]] = [
    ("lines, a few changed", 20_000, few_changes),
    ("lines, all changed", 20_000, all_changed),
    ("values on one line", 50_000, one_line),
    ("trace events", 20_000, launches),
]


def cost(command: list[str], folder: Path) -> str:
    report = subprocess.run(
        ["time", "-f", "%U %S %M", *command], cwd=folder, capture_output=True, check=False
    )
    if report.returncode != 1:
        sys.exit(f"{command[1]} should have found drift: {report.stderr[-300:]!r}")
    user, system, kib = map(float, report.stderr.split()[-3:])
    return f"{user + system:6.2f} s {kib / 1024:4.0f} MiB"


def measure(gpurec: str, size: int, tape: Tape) -> str:
    night = [gpurec, "run", "--device", "host"]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        lesson = folder / "lesson"
        lesson.mkdir()
        (lesson / "lesson.json").write_text('{"run": ["sh", "play.sh"]}')
        (lesson / "play.sh").write_text('cat output; cat events >>"${GPUREC_TRACE:-/dev/null}"')
        for edit in (0, 1):
            output, events = tape(size, edit)
            (lesson / "output").write_text(output)
            (lesson / "events").write_text(events)
            if not edit:
                subprocess.run(night, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        return f"run {cost(night, folder)}   diff {cost([gpurec, 'diff'], folder)}"


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    os.environ["GPUREC_REPEAT_AT_ONCE"] = "1"
    for name, size, tape in CASES:
        for scaled in (size, 10 * size):
            figures = measure(os.path.abspath(sys.argv[1]), scaled, tape)
            print(f"{scaled:7} {name:22} {figures}", flush=True)


if __name__ == "__main__":
    main()
