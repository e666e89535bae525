"""Shows what gpurec says of a course when it is unchanged, rebuilt with other arithmetic, or edited.

usage: course_changes.py GPUREC WORK [CHANGE...]

WORK is a folder that course_cost.py made, on this card or another of its model. The changes are
unchanged, edit, fast-math and no-fma. Each night's JSON goes to WORK/.gpurec. Changed nights run
in several parts at once, so their times mean nothing. A program that runs out of time or loses its
trace there is recorded again, alone on the card.
"""

import json
import os
import random
import re
import shutil
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from course import Document, ask, planned, save, states

PARTS = 12
FLAGS = {"fast-math": "--use_fast_math", "no-fma": "-fmad=false", "edit": ""}
SWAPS = {"+": "-", "-": "+", "*": "+", "/": "*", "+=": "-="}
COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
OPERATOR = re.compile(r"(?<=[\w\])] )(\+=|[-+*/])(?= [\w(])")
BOUND = re.compile(r"\b(?:if \(|for \([^;]*; )\w+ < \w+(?=[ );])")

Edit = tuple[int, int, str]


def kernel_lines(text: str) -> list[tuple[int, str]]:
    """The offset and text of each line in a kernel's body, with its comments blanked."""
    code = COMMENT.sub(lambda found: re.sub(r"[^\n]", " ", found[0]), text)
    lines = []
    for kernel in re.finditer(r"__global__[^;{]*\{", code):
        depth, end = 1, kernel.end()
        while depth and end < len(code):
            depth += {"{": 1, "}": -1}.get(code[end], 0)
            end += 1
        lines += [
            (kernel.end() + line.start(), line[0])
            for line in re.finditer(r"[^\n]+", code[kernel.end() : end])
        ]
    return lines


def possible_edits(text: str) -> list[Edit]:
    """A bound made one less, or another operator in arithmetic that is no index."""
    edits = []
    for start, line in kernel_lines(text):
        edits += [
            (start + found.end(), start + found.end(), " - 1") for found in BOUND.finditer(line)
        ]
        if re.search(r"\b(?:for|if|while|int|size_t|unsigned|dim3|__shared__)\b|Idx", line):
            continue
        for found in OPERATOR.finditer(line):
            before = line[: found.start()]
            if before.count("[") == before.count("]"):
                edits.append((start + found.start(), start + found.end(), SWAPS[found[0]]))
    return edits


def edit_kernel(course: Path, lesson: Document) -> str | None:
    """Makes one edit in one of the lesson's own sources, and returns the line as it then reads."""
    files = [course / name for name in lesson["recipe"]["files"] if name.endswith((".cu", ".cuh"))]
    texts = {
        file: file.read_text(errors="surrogateescape")
        for file in files
        if file.is_relative_to(course / lesson["folder"])
    }
    edits = [(file, *edit) for file, text in texts.items() for edit in possible_edits(text)]
    if not edits:
        return None
    file, start, end, new = random.Random(lesson["name"]).choice(edits)
    text: str = texts[file][:start] + new + texts[file][end:]
    file.write_text(text, errors="surrogateescape")
    return text.split("\n")[text.count("\n", 0, start)].strip()


def digests(gpurec: str, course: Path) -> dict[str, list[list[str]]]:
    """For each lesson, the digests of each complete trace, from its baseline's to the latest."""
    bundle = course / ".gpurec/record.jsonl"
    ask(gpurec, course, "export", "--out", str(bundle))
    found: dict[str, list[list[str]]] = {}
    for result in (json.loads(line).get("result") for line in bundle.open()):
        for trace in (sample.get("trace", {}) for sample in (result or {}).get("samples", [])):
            if trace.get("state") == "complete":
                data = trace.get("copies", []) + trace.get("memory", [])
                found.setdefault(result["lesson"], []).append([each["digest"] for each in data])
    return found


def run_part(gpurec: str, work: Path, change: str, part: list[Document]) -> list[Document]:
    with tempfile.TemporaryDirectory() as scratch:
        course = shutil.copytree(work, Path(scratch, "course"))
        edited = {}
        for lesson in part:
            if line := edit_kernel(course, lesson) if change == "edit" else change:
                edited[lesson["name"]] = line
        if not edited:
            return []
        # A lock in TMPDIR gives a card to one recorder at a time.
        variables = {"TMPDIR": scratch, "GPUREC_SIDE_BY_SIDE": "1"}
        if FLAGS[change]:
            variables["NVCC_APPEND_FLAGS"] = FLAGS[change]
        only = [f"--only={name}" for name in edited]
        night = ask(gpurec, course, "run", "--no-sanitize", "--timeout", "30", *only, **variables)
        seen = digests(gpurec, course)
    lessons = [lesson for lesson in night["lessons"] if lesson["name"] in edited]
    for lesson in lessons:
        traces = seen.get(lesson["name"], [[]])
        steady = all(trace == traces[0] for trace in traces[:4])
        lesson |= {
            "edit": edited[lesson["name"]],
            "moved": traces[-1] != traces[0] if steady else None,
        }
    return lessons


def lost_trace(lesson: Document) -> bool:
    return bool(lesson["status"] == "passed" and lesson["trace"]["state"] != "complete")


def run_changed(gpurec: str, work: Path, change: str) -> list[Document]:
    plan = planned(gpurec, work)
    with ThreadPoolExecutor(PARTS) as pool:
        parts = [pool.submit(run_part, gpurec, work, change, plan[n::PARTS]) for n in range(PARTS)]
    lessons = {lesson["name"]: lesson for part in parts for lesson in part.result()}
    # On a shared card, a program that waits for each of many launches takes far longer.
    late = {
        name for name, each in lessons.items() if each["status"] == "timeout" or lost_trace(each)
    }
    for lesson in run_part(gpurec, work, change, [each for each in plan if each["name"] in late]):
        lessons[lesson["name"]] = lesson
    return list(lessons.values())


def of_results(lesson: Document) -> list[Document]:
    return [finding for finding in lesson["drift"] if finding["kind"] == "result"]


def tell_doubts(lessons: list[Document]) -> None:
    """Lists what a person has to read: each doubt, each failure and each unfinished sanitizer."""
    passed = [lesson for lesson in lessons if lesson["status"] == "passed"]
    print(
        f"doubts in {sum(bool(lesson['doubts']) for lesson in passed)} of {len(passed)} that pass"
    )
    for lesson in lessons:
        lines = [f"{doubt['kind']} doubt: {doubt['summary']}" for doubt in lesson["doubts"]]
        lines += [f"{lesson['status']}: {lesson['reason']}"] if lesson["reason"] else []
        lines += [
            f"{t['tool']} did not finish" for t in lesson["sanitizer"] if t["findings"] is None
        ]
        for line in lines:
            print(f"  {lesson['name']}: {line}")


def tell_unchanged(lessons: list[Document]) -> None:
    print(states(lessons))
    copying = [each for each in lessons if each["status"] == "passed" and each["trace"]["copies"]]
    lacking = [
        lesson["name"]
        for lesson in copying
        if any(
            note["kind"] == "result" and "not compared" in note["summary"]
            for note in lesson["notes"] + lesson["unsure"]
        )
    ]
    print(
        f"all results compared in {len(copying) - len(lacking)} of {len(copying)}; not in {lacking}"
    )
    tell_doubts(lessons)


def tell_rebuilt(lessons: list[Document]) -> None:
    print(states(lessons))
    changed = [lesson for lesson in lessons if of_results(lesson)]
    large = [
        lesson["name"]
        for lesson in changed
        if any(finding["size"] != "rounding" for finding in of_results(lesson))
    ]
    print(
        f"results changed in {len(changed)}; rounding in {len(changed) - len(large)}; not in {large}"
    )


def outcome_of_edit(lesson: Document) -> str:
    sizes = {finding["size"] for finding in of_results(lesson)}
    if lesson["status"] in ("build-failed", "missing", "timeout"):
        return str(lesson["status"])
    if sizes:
        return "result drift, rounding" if sizes == {"rounding"} else "result drift, not rounding"
    if lesson["status"] != "passed":
        return "fails" if lesson["verdict"] == "drift" else "failed already"
    if lost_trace(lesson):
        return "no complete trace"
    if lesson["moved"]:
        return "missed"
    if any(finding["kind"] == "output" for finding in lesson["drift"]):
        return "output drift only"
    return "no drift in results that vary" if lesson["moved"] is None else "changes no result"


def tell_edited(lessons: list[Document]) -> None:
    print(Counter(map(outcome_of_edit, lessons)))
    for lesson in lessons:
        if (outcome := outcome_of_edit(lesson)) != "result drift, not rounding":
            print(f"  {outcome}: {lesson['name']}: {lesson['edit']}")


def main() -> None:
    changes = sys.argv[3:] or ["unchanged", *FLAGS]
    if len(sys.argv) < 3 or set(changes) - {"unchanged", *FLAGS}:
        sys.exit(__doc__)
    gpurec, work = os.path.abspath(sys.argv[1]), Path(sys.argv[2]).resolve()
    for change in changes:
        start = time.perf_counter()
        if change == "unchanged":
            lessons = ask(gpurec, work, "run")["lessons"]
        else:
            lessons = run_changed(gpurec, work, change)
        save({"lessons": lessons}, work / f".gpurec/{change}.json")
        print(f"{change}: {len(lessons)} programs, in {time.perf_counter() - start:.0f} s")
        {"unchanged": tell_unchanged, "edit": tell_edited}.get(change, tell_rebuilt)(lessons)
        sys.stdout.flush()


if __name__ == "__main__":
    main()
