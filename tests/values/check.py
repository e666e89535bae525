"""Records each lesson here, records it again, edits it, and checks what is said of the change.

Usage: check.py gpu|host. $GPUREC is the binary. Prints TAP.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

LESSONS = Path(__file__).resolve().parent / "lessons"
NEED_GPU = {"halves", "library"}


def finding(lesson, text="", kind="result"):
    (found,) = [f for f in lesson["drift"] if f["kind"] == kind and text in f["summary"]]
    return found


def expect(found, size, kernel, **values):
    assert (found["size"], found["kernel"]) == (size, kernel)
    assert {name: found["values"][name] for name in values} == values


def last_bit(lesson):
    expect(finding(lesson), "rounding", "thirds", type="f32", count=1024, nonfinite=0)
    assert 0 < finding(lesson)["values"]["scaled"] < 1.2e-7


def needle(lesson):
    expect(finding(lesson), "large", "ramp", count=10**8, changed=1, first=87654321, max_abs=1)


def new_nan(lesson):
    expect(finding(lesson), "large", "roots", type="f64", nonfinite=1, first=0)


def seeds(lesson):
    expect(finding(lesson), "large", "scale", type="i32", changed=96, scaled=0.5)


def atomics(lesson):
    expect(finding(lesson), "large", "tally", type="f32", changed=37)
    assert 0.009 < finding(lesson)["values"]["scaled"] < 0.011


def managed(lesson):
    expect(finding(lesson), "large", "count_up", type="u32", changed=1, first=9, max_abs=1)


def mapped(lesson):
    expect(finding(lesson), "large", "signs", type="i16", changed=31, first=1, max_abs=62)


def uncopied(lesson):
    expect(finding(lesson), "large", "halves", changed=1, first=127, max_abs=63.5)


def scratch(lesson):
    assert not [found for found in lesson["drift"] + lesson["unsure"] if found["kind"] == "result"]


waits = addresses = scratch


def pixels(lesson):
    expect(finding(lesson, "rounding if they are floats"), "unknown", "paint", changed=256)


def files(lesson):
    assert "19 -> 119" in finding(lesson, "table.txt", "file")["summary"]
    expect(finding(lesson, "shades.pgm", "file"), "large", "shade", changed=1, max_abs=100)
    expect(finding(lesson, "shades.raw", "file"), "unknown", "shade", type="bytes", first=20)


def amplified(lesson):
    expect(finding(lesson), "large", "thirds")
    assert "as rounding in thirds, and becomes large in residuals" in finding(lesson)["summary"]


def structs(lesson):
    expect(finding(lesson, "type inferred"), "large", "launch", type="f32", changed=64, first=2)


def halves(lesson):
    expect(finding(lesson, "copy 1"), "rounding", "narrow", type="f16", count=64, changed=32)
    expect(finding(lesson, "copy 2"), "large", "narrow", type="bf16", changed=32, max_abs=0.25)


def library(lesson):
    values = finding(lesson)["values"]
    assert (values["type"], values["changed"], values["scaled"]) == ("f32", 4096, 0.5)


def night(course, device):
    command = [os.environ["GPUREC"], "run", course, "--device", device, "--no-sanitize", "--json"]
    document = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    return {lesson["name"]: lesson for lesson in document["lessons"]}


def check(name, first, quiet, edited):
    assert first["status"] == "passed" and quiet["verdict"] in ("same", "unsure")
    # A kernel that pages in managed memory takes as long as the host does to serve it.
    assert not [found for found in quiet["unsure"] if found["kind"] != "timing"]
    notes = [note["summary"] for note in quiet["notes"] if note["kind"] != "timing"]
    assert not [note for note in notes if "not compared" in note]
    globals()[name](edited)


def main():
    device = sys.argv[1]
    names = sorted(
        {path.stem for path in LESSONS.glob("*.cu")} - (set() if device == "gpu" else NEED_GPU)
    )
    with tempfile.TemporaryDirectory() as course:
        sources = []
        for name in names:
            Path(course, name).mkdir()
            sources.append(Path(shutil.copy(LESSONS / f"{name}.cu", Path(course, name))))
        Path(course, "new_nan", "lesson.json").write_text('{"tolerance": 0.5}')
        nights = [night(course, device), night(course, device)]
        for source in sources:
            source.write_text(source.read_text().replace("EDITED 0", "EDITED 1"))
        nights.append(night(course, device))
    print(f"1..{len(names)}")
    failed = False
    for number, name in enumerate(names, 1):
        results = [each[name] for each in nights]
        try:
            check(name, *results)
            said = "; ".join(found["summary"] for found in results[2]["drift"])
            print(f"ok {number} - values: {name} # {said}")
        except (AssertionError, LookupError, TypeError, ValueError):
            failed = True
            print(f"not ok {number} - values: {name}")
            for result in results:
                told = {key: result[key] for key in ("reason", "drift", "unsure", "notes")}
                print("#", json.dumps(told))
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
