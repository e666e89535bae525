"""Times the first night and a quiet night of any course, beside a plain loop over its programs.

usage: course_cost.py GPUREC COURSE WORK

The course is copied to the new folder WORK, which keeps the record and each night's JSON. Programs
that don't build, don't exit 0 or take over three seconds are left out on both sides.
"""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from course import Document, built_trees, planned, save, states, timed

LONGEST_SECONDS = 3


def play(lesson: Document, tree: Path, variables: dict[str, str]) -> float | None:
    start = time.perf_counter()
    try:
        subprocess.run(
            lesson["recipe"]["run"],
            cwd=tree / lesson["recipe"]["folder"],
            env=os.environ | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=LONGEST_SECONDS,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return time.perf_counter() - start


def loop(lessons: list[Document], work: Path, **variables: str) -> dict[str, float]:
    """The seconds of each program that ran well, each in a copy of its build."""
    trees, seconds = built_trees(work), {}
    for lesson in lessons:
        tree = trees.get(lesson["name"])
        if not tree or not tree.exists():
            continue
        copy = shutil.copytree(tree, work / ".loop", symlinks=True)
        if (took := play(lesson, copy, variables)) is not None:
            seconds[lesson["name"]] = took
        shutil.rmtree(copy)
    return seconds


def describe(night: Document) -> str:
    lessons = night["lessons"]
    runs = sum(each["runs"] for each in lessons)
    return f"{runs} runs; " + ", ".join(
        f"{count} {state}" for state, count in states(lessons).items()
    )


def main() -> None:
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    gpurec, work = os.path.abspath(sys.argv[1]), Path(sys.argv[3]).resolve()
    shutil.copytree(sys.argv[2], work, ignore=shutil.ignore_patterns(".git", ".gpurec"))
    database = ("--db", str(work / ".gpurec/evidence.db"))
    lessons = planned(gpurec, work)
    building, _ = timed(gpurec, work, "run", "--build-only", *database)
    plain = loop(lessons, work)
    for lesson in lessons:
        if lesson["name"] not in plain:
            (work / lesson["source"]).unlink()
    kept = [lesson for lesson in lessons if lesson["name"] in plain]
    one_queue = sum(loop(kept, work, CUDA_DEVICE_MAX_CONNECTIONS="1").values())
    # Builds are not to be timed. Dropping a source can change those of other programs, and the
    # tracer is built on first use.
    timed(gpurec, work, "run", "--build-only", *database)
    timed(gpurec, work, "run", "--only", min(plain, key=lambda name: plain[name]), *database)
    shutil.rmtree(work / ".gpurec")
    base = sum(plain.values())
    print(f"{len(kept)} of {len(lessons)} programs, built in {building:.0f} s")
    print(f"plain loop            {base:6.1f} s")
    print(f"the same, one queue   {one_queue:6.1f} s  {one_queue / base:4.2f} x", flush=True)
    for name in ("first", "quiet"):
        seconds, night = timed(gpurec, work, "run", "--no-sanitize", *database)
        save(night, work / f".gpurec/{name}.json")
        print(
            f"{name} night           {seconds:6.1f} s  {seconds / base:4.2f} x  {describe(night)}",
            flush=True,
        )


if __name__ == "__main__":
    main()
