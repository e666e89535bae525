"""The recorder on a real GPU. See harness.py."""

import json
import shutil
import time
from pathlib import Path

from harness import edit, gpurec, kinds, main, night

HERE = Path(__file__).resolve().parent


def add_lesson(course, name):
    (course / name).mkdir()
    return Path(shutil.copy(HERE / "lessons" / f"{name}.cu", course / name))


def test_doctor_traces_a_launch(course):
    checks = gpurec(course, "doctor", code=0)["checks"]
    tracers = [check for check in checks if check["part"] == "tracer"]
    assert {check["state"] for check in tracers} == {"ok"}, checks
    assert "traced a launch" in tracers[0]["detail"], tracers
    return tracers[0]["detail"]


def test_fast_math_is_result_drift_where_the_output_stays(course):
    add_lesson(course, "roots")
    assert night(course, code=0)["trace"]["state"] == "complete"
    (course / "gpurec.json").write_text('{"build_flags": ["--use_fast_math"]}')
    lesson = night(course, code=1)
    assert "result" in kinds(lesson) and "output" not in kinds(lesson), lesson
    summary = lesson["drift"][0]["summary"]
    assert "16384 bytes, after roots" in summary, summary
    assert gpurec(course, "why", "roots", code=1)["blames"] == ["flags"]
    return summary


def test_an_unchecked_bad_launch_that_prints_pass_has_failed(course):
    edit(add_lesson(course, "careless"), "threads = 64", "threads = 4096")
    lesson = night(course, code=4)
    assert lesson["status"] == "failed" and "cudaLaunchKernel" in lesson["reason"], lesson
    assert lesson["reason"].startswith("every traced run: "), lesson
    assert "failed with cudaErrorInvalid" in lesson["reason"], lesson
    return lesson["reason"]


def test_a_kernel_ten_percent_slower_is_timing_drift_from_the_source(course):
    source = add_lesson(course, "careless")
    night(course, code=0)
    edit(source, "steps = 20000", "steps = 22000")
    lesson = night(course, code=1)
    assert kinds(lesson) == {"timing"}, lesson
    assert gpurec(course, "why", "careless", code=1)["blames"] == ["source"]
    return lesson["drift"][0]["summary"]


def describe_cap(course):
    """What the recorder saw of the card after each traced run."""
    gpurec(course, "export", "--out", "all.jsonl", code=0)
    lines = map(json.loads, (course / "all.jsonl").read_text().splitlines())
    states = [
        sample.get("after", {})
        for line in lines
        for part in ("samples", "duel_old", "duel_new")
        for sample in line.get("result", {}).get(part, [])
        if "trace" in sample
    ]
    capped = sum(bool(state.get("throttle", 0) & 0x4) for state in states)
    clocks = [state.get("sm_mhz", 0) for state in states]
    return (
        f"the power cap was seen after {capped} of {len(states)} traced runs, "
        f"at {min(clocks)} to {max(clocks)} MHz"
    )


def test_a_power_capped_loop_ten_percent_slower_is_timing_drift(course):
    started = time.monotonic()
    source = add_lesson(course, "capped")
    night(course, "--no-sanitize", code=0)
    try:
        unchanged = night(course, "--no-sanitize", code=0)
        assert unchanged["verdict"] == "same", unchanged
        edit(source, "int depth = 8192", "int depth = 9024")
        lesson = night(course, "--no-sanitize", code=1)
    finally:
        print(f"# {describe_cap(course)}, in {time.monotonic() - started:.0f} s", flush=True)
    # Where cuBLAS picks another kernel for the new depth, there is launch drift as well.
    assert "timing" in kinds(lesson), lesson
    return next(finding["summary"] for finding in lesson["drift"] if finding["kind"] == "timing")


def test_comment_edits_raise_no_alarm(course):
    source = add_lesson(course, "many")
    night(course, code=0)
    comparisons = unsure = 0
    while comparisons < 200:
        source.write_text(f"// Edit {comparisons}\n{source.read_text()}")
        lesson = night(course, "--no-sanitize", code=0)
        assert not lesson["doubts"], lesson
        assert lesson["runs"] >= 10, f"there was no duel: {lesson}"
        assert not any(
            "not compared with history" in note["summary"] for note in lesson["notes"]
        ), lesson
        comparisons += lesson["trace"]["kernels"]
        unsure += len(lesson["unsure"])
    assert night(course, code=0)["runs"] <= 8, "the duel was held again"
    return f"0 alarms and {unsure} unsure in {comparisons} kernel comparisons"


def test_an_out_of_bounds_write_is_found(course):
    source = add_lesson(course, "careless")
    edit(source, "elements = 64", "elements = 63")
    edit(source, "steps = 20000", "steps = 2")
    for flags in ([], ["--sanitize"]):
        lesson = night(course, *flags, code=4)
        memcheck = lesson["sanitizer"][0]
        assert memcheck["findings"] > 0 and "careless.cu:12" in memcheck["report"], lesson
    return lesson["reason"]


def test_luck_is_doubted_until_a_person_has_looked(course):
    add_lesson(course, "lucky")
    doubts = night(course, code=0)["doubts"]
    assert {doubt["kind"] for doubt in doubts} == {"sanitizer", "nonfinite"}, doubts
    said = "; ".join(doubt["summary"] for doubt in doubts)
    assert "initcheck" in said and "racecheck" in said and "lucky.cu:" in said, said
    assert [each["kind"] for each in gpurec(course, "gate", code=1)["obstacles"]] == ["doubt"]
    gpurec(course, "accept", "lucky", "--reason", "on purpose", code=0)
    assert night(course, code=0)["doubts"] == []
    gpurec(course, "gate", code=0)
    return said


if __name__ == "__main__":
    main(globals())
