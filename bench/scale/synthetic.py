"""A course of script lessons on the fake driver, and the cost of a command."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Cost:
    wall: float
    cpu: float
    mib: float


def cost_of(*command: str | Path, exit_code: int = 0) -> Cost:
    start = time.monotonic()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    said = child.stderr.read() if child.stderr else b""
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != exit_code:
        sys.exit(f"{command} exited {child.returncode}:\n{said.decode(errors='replace')[-2000:]}")
    return Cost(
        time.monotonic() - start,
        usage.ru_utime + usage.ru_stime,
        usage.ru_maxrss / 1024,
    )


def write_course(course: Path, lessons: int) -> None:
    for day in range(1, lessons + 1):
        lesson = course / f"day{day:03}"
        lesson.mkdir(parents=True)
        shutil.copy(Path(__file__).with_name("play.awk"), lesson)
        run = ["sh", "-c", f"exec awk -v day={day} -v seed=$$ -f play.awk"]
        (lesson / "lesson.json").write_text(json.dumps({"run": run}))
    (course / "gpurec.json").write_text(json.dumps({"release": {"models": ["Fake GPU*"]}}))


def summary(costs: list[Cost]) -> Cost:
    return Cost(
        statistics.median(cost.wall for cost in costs),
        statistics.median(cost.cpu for cost in costs),
        max(cost.mib for cost in costs),
    )


def record_seed(build: Path, work: Path, lessons: int) -> None:
    """Makes WORK/course the current folder, and records it twice in WORK/seed.db."""
    shutil.rmtree(work, ignore_errors=True)
    write_course(work / "course", lessons)
    os.chdir(work / "course")
    os.environ.pop("CUDA_VISIBLE_DEVICES", None)
    os.environ.update(
        LD_LIBRARY_PATH=str(build / "fake"),
        FAKE_GPUS="Fake GPU:9.0",
        XDG_CACHE_HOME=str(work / "cache"),
        GPUREC_REPEAT_AT_ONCE="1",
    )
    for _ in range(2):
        cost_of(build / "gpurec", "run", "--db", work / "seed.db")
