"""Plays made-up outputs as script lessons, and counts what gpurec gets wrong.

usage: outputs.py GPUREC SET.json...

A set lists programs. Each has a `name` and a `healthy` output, and may have a `failing` one, one
that is `changed` by an edit, and one from a `later` night with no edit. outputs/play fills in the
placeholders, such as @T@ for a time.
"""

import json
import os
import shlex
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from course import Document, ask, save

PLAY = Path(__file__).resolve().parent / "outputs" / "play"


def record(gpurec: str, course: Path, programs: list[Document], output: str) -> list[Document]:
    """Records a night, and gives the results of the programs that have this kind of output."""
    texts = {each["name"]: each[output] for each in programs if output in each}
    for name, text in texts.items():
        # It lies outside the course, so that another text is no edit.
        printed = course.with_name(f"{name}.txt")
        printed.write_text(text)
        script = shlex.join(["bash", str(PLAY), str(printed)]) + "\n"
        (course / name).mkdir(parents=True, exist_ok=True)
        (course / name / "main.sh").write_text(script + ("# edit\n" if output == "changed" else ""))
        save({"run": ["sh", "main.sh"]}, course / name / "lesson.json")
    lessons = ask(gpurec, course, "run", "--device", "host")["lessons"]
    return [lesson for lesson in lessons if lesson["name"] in texts]


def count(label: str, lessons: list[Document], is_wrong: Callable[[Document], object]) -> None:
    names = [lesson["name"] for lesson in lessons if is_wrong(lesson)]
    print(f"  {label}: {len(names)} of {len(lessons)}", *names, flush=True)


def score(gpurec: str, programs: list[Document], scratch: Path) -> None:
    count(
        "A failure that passes with no doubt",
        record(gpurec, scratch / "failing", programs, "failing"),
        lambda lesson: lesson["status"] == "passed" and not lesson["doubts"],
    )
    course = scratch / "healthy"
    first = record(gpurec, course, programs, "healthy")
    count("A healthy output that fails", first, lambda lesson: lesson["status"] != "passed")
    count("A healthy output that is doubted", first, lambda lesson: lesson["doubts"])
    for output, label in (("healthy", "the same output"), ("later", "a later night's output")):
        count(
            f"An alarm for {label}",
            record(gpurec, course, programs, output),
            lambda lesson: lesson["verdict"] == "drift",
        )
    count(
        "A change after an edit that is called same",
        record(gpurec, course, programs, "changed"),
        lambda lesson: lesson["verdict"] == "same",
    )


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    for path in sys.argv[2:]:
        print(path)
        with tempfile.TemporaryDirectory() as scratch:
            score(os.path.abspath(sys.argv[1]), json.loads(Path(path).read_text()), Path(scratch))


if __name__ == "__main__":
    main()
