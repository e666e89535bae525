"""What the benchmarks that take any course share: its lessons, its nights and its record."""

import json
import os
import sqlite3
import subprocess
import time
from collections import Counter
from pathlib import Path
from typing import Any

Document = dict[str, Any]


def ask(gpurec: str, course: Path, *arguments: str, **variables: str) -> Document:
    done = subprocess.run(
        [gpurec, *arguments, "--json"],
        cwd=course,
        env=os.environ | variables,
        capture_output=True,
        check=False,
    )
    if done.returncode in (2, 3):
        raise SystemExit(done.stderr.decode()[-1000:])
    document: Document = json.loads(done.stdout)
    return document


def timed(gpurec: str, course: Path, *arguments: str) -> tuple[float, Document]:
    start = time.perf_counter()
    document = ask(gpurec, course, *arguments)
    return time.perf_counter() - start, document


def planned(gpurec: str, course: Path) -> list[Document]:
    """The lessons that have a source and a recipe."""
    return [
        each for each in ask(gpurec, course, "plan")["lessons"] if each["recipe"] and each["source"]
    ]


def built_trees(course: Path) -> dict[str, Path]:
    """Each lesson's folder in the build cache."""
    cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "gpurec", "builds")
    rows = sqlite3.connect(course / ".gpurec/evidence.db").execute(
        "SELECT lesson, build_key FROM outlines o JOIN cells c ON c.key = o.cell"
    )
    return {name: cache / key / "tree" for name, key in rows if key}


def states(lessons: list[Document]) -> Counter[str]:
    """How many lessons have each status and verdict."""
    return Counter(f"{lesson['status']} and {lesson['verdict']}" for lesson in lessons)


def save(document: Document, path: Path) -> None:
    path.write_text(json.dumps(document))
