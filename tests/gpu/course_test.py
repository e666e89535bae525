"""What the course's pages say of gpurec and of the profiler, on a real GPU. See harness.py."""

import csv
import json
import shutil
import subprocess
from pathlib import Path

from harness import edit, gpurec, kinds, main, night

REPO = Path(__file__).resolve().parent.parent.parent


def add_day(course, day):
    shutil.copytree(REPO / "kernels", course / "kernels")
    (source,) = REPO.glob(f"lessons/{day}-*/*.cu")
    folder = course / "lessons" / day
    folder.mkdir(parents=True)
    set_flags(course)
    return Path(shutil.copy(source, folder))


def set_flags(course, *flags):
    (course / "gpurec.json").write_text(json.dumps({"lessons": "lessons", "build_flags": flags}))


def summaries(findings):
    return "; ".join(finding["summary"] for finding in findings)


def test_day_04_edited_to_give_a_wrong_answer_is_flagged(course):
    source = add_day(course, "day04")
    night(course, code=0)
    edit(source, "thread % warpSize}", "thread % 16}")
    lesson = night(course, code=4)
    assert {"status", "output", "result"} <= kinds(lesson), lesson
    return lesson["reason"]


def test_day_23_shows_local_stores_before_the_mend_and_none_after(course):
    source = add_day(course, "day23")
    metric = "l1tex__t_sectors_pipe_lsu_mem_local_op_st.sum"
    subprocess.run(["nvcc", "-std=c++17", "-O3", "-arch=sm_75", source], cwd=course, check=True)
    profile = ["ncu", "--clock-control", "none", "--launch-skip", "5", "--launch-count", "2"]
    profile += ["--metrics", metric, "--csv", "--print-units", "base", "./a.out"]
    done = subprocess.run(profile, cwd=course, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    rows = csv.DictReader(line for line in done.stdout.splitlines() if line.startswith('"'))
    stores = {
        row["Kernel Name"].split("(")[0]: int(row["Metric Value"].replace(",", "")) for row in rows
    }
    assert stores["elect_slow"] > 0 and stores["elect_mended"] == 0, stores
    return stores


def test_day_24_is_quiet_with_atomics_and_rounding_with_other_flags(course):
    add_day(course, "day24")
    assert night(course, code=0)["doubts"] == []
    quiet = night(course, code=0)
    assert quiet["verdict"] == "same", quiet
    said = [f"unchanged: {summaries(quiet['notes'])}"]
    for flag in ("-fmad=false", "--use_fast_math"):
        set_flags(course, flag)
        lesson = night(course, "--no-sanitize", code=1)
        results = [finding for finding in lesson["drift"] if finding["kind"] == "result"]
        assert [finding["size"] for finding in results] == ["rounding"], lesson
        assert "output" not in kinds(lesson), lesson
        said.append(f"{flag}: {summaries(lesson['drift'])}")
    return " | ".join(said)


def test_day_24_seeded_from_the_clock_is_pinned_and_still_compared(course):
    source = add_day(course, "day24")
    night(course, "--no-sanitize", code=0)
    edit(source, "seed = 1;", "seed = std::time(nullptr);")
    assert night(course, "--no-sanitize", code=1)["doubts"] == []
    gpurec(course, "accept", "day24", "--reason", "other numbers", code=0)
    assert night(course, "--no-sanitize", code=0)["verdict"] == "same"
    edit(source, "scramble(seed) + global_thread()", "scramble(seed) - global_thread()")
    lesson = night(course, "--no-sanitize", code=1)
    assert ("result", "large") in {(each["kind"], each.get("size")) for each in lesson["drift"]}, (
        lesson
    )
    return summaries(lesson["drift"])


if __name__ == "__main__":
    main(globals())
