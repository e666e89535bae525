"""Python lessons on a real GPU. $GPUREC is the binary. Prints TAP.

It needs PyTorch, Triton, CuPy, JAX, pytest and ninja in the Python that gpurec chooses. A lesson
whose package is absent is skipped.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
# For each lesson, an array that must be seen, and the copies that its own code makes.
EXPECTED = {
    "shapes": ("main.out", 0),
    "tuned": ("summed()", 0),
    "raw_kernel": ("y", 0),
    "extension": ("x", 1),
    "product": ("b", 0),
    "test_softmax": ("test_rows_add_up_to_one.shares", 0),
}

Lessons = dict[str, Any]


def gpurec(course: Path, *arguments: str) -> Any:
    environment = {**os.environ, "XDG_CACHE_HOME": str(course / ".cache")}
    command = [os.environ["GPUREC"], *arguments, "--json"]
    start = time.monotonic()
    done = subprocess.run(
        command, cwd=course, env=environment, stdout=subprocess.PIPE, text=True, check=False
    )
    print(f"# gpurec {arguments[0]}: exit {done.returncode}, {time.monotonic() - start:.0f} s")
    return json.loads(done.stdout)


def night(course: Path, *flags: str) -> Lessons:
    """Each lesson's entry, with its stored traces and the end of its transcript."""
    run = gpurec(course, "run", *flags)
    assert "lessons" in run, run
    lessons = {lesson["name"]: lesson for lesson in run["lessons"]}
    gpurec(course, "export", "--out", ".all.jsonl")
    for line in (course / ".all.jsonl").read_text().splitlines():
        result = json.loads(line).get("result", {})
        if result.get("lesson") in lessons:
            samples = result.get("samples", [])
            lessons[result["lesson"]]["traces"] = [
                one["trace"] for one in samples if "trace" in one
            ]
    for lesson in lessons.values():
        lesson["section"] = (course / lesson["transcript"]).read_text().split("==== run ")[-1]
    return lessons


def is_quiet(lesson: Any, verdict: str) -> bool:
    """The machine may make a time suspect, which is no alarm."""
    unsure = {finding["kind"] for finding in lesson["unsure"]}
    calm = lesson["verdict"] == verdict or (lesson["verdict"] == "unsure" and unsure == {"timing"})
    pinned = "not pinned" not in lesson["section"]
    return lesson["status"] == "passed" and calm and pinned and not lesson["doubts"]


def is_watched(lesson: Any) -> bool:
    array, copies = EXPECTED[lesson["name"]]
    return len(lesson["traces"]) > 1 and all(
        trace["state"] == "complete"
        and trace.get("kernels")
        and len(trace.get("copies", [])) == copies
        and any(one["path"] == array and one["type"] == "f32" for one in trace.get("memory", []))
        for trace in lesson["traces"]
    )


def checks(course: Path) -> Iterator[tuple[str, Any, bool]]:
    for name, lesson in night(course).items():
        yield f"{name} passes on its first night", lesson, is_quiet(lesson, "new")
        yield f"{name} has its kernels and arrays seen", lesson, is_watched(lesson)
    for name, lesson in night(course).items():
        yield f"{name} is the same on its second night", lesson, is_quiet(lesson, "same")
    source = course / "shapes.py"
    source.write_text(source.read_text().replace("at < count", "at < count - 1"))
    lesson = night(course, "--only", "shapes")["shapes"]
    found = [
        (finding["size"], finding["values"]["type"], finding["values"]["changed"])
        for finding in lesson["drift"]
        if finding["kind"] == "result" and finding["values"]
    ]
    yield "one value lost in a Triton kernel is large drift", lesson, found == [("large", "f32", 1)]


def main() -> None:
    print(f"1..{3 * len(EXPECTED) + 1}")
    failed = False
    with tempfile.TemporaryDirectory() as folder:
        course = Path(shutil.copytree(HERE / "python", Path(folder) / "course"))
        for number, (title, lesson, holds) in enumerate(checks(course), 1):
            if "neither the course nor this Python has" in (lesson["reason"] or ""):
                print(f"ok {number} - {title} # SKIP {lesson['reason']}")
            elif holds:
                print(f"ok {number} - {title} # {len(lesson['traces'])} traced runs", flush=True)
            else:
                failed = True
                details = json.dumps({**lesson, "section": None})[:6000] + "\n" + lesson["section"]
                print(f"not ok {number} - {title}", *details.splitlines(), sep="\n# ", flush=True)
    sys.exit(failed)


if __name__ == "__main__":
    main()
