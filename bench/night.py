"""Times a quiet night beside its peers, by turns, and prints medians.

usage: night.py GPUREC gpu    days 02 to 05, beside a shell loop over the prebuilt lessons
       night.py GPUREC host   100 trivial lessons, beside a shell loop and cram
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
Contenders = dict[str, list[str]]


def measure(command: list[str], folder: Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def peak_mib(command: list[str], folder: Path) -> float:
    report = subprocess.run(
        ["time", "-f", "%M", *command],
        cwd=folder,
        check=True,
        capture_output=True,
        text=True,
    )
    return int(report.stderr.split()[-1]) / 1024


def gpu_contenders(gpurec: str, folder: Path) -> Contenders:
    shutil.copytree(REPOSITORY / "kernels", folder / "kernels")
    shutil.copy(REPOSITORY / "gpurec.json", folder)
    (folder / "prebuilt").mkdir()
    builds = []
    for source in sorted(REPOSITORY.glob("lessons/day0[2-5]*/*.cu")):
        lesson = folder / "lessons" / source.parent.name
        shutil.copytree(source.parent, lesson, ignore=shutil.ignore_patterns("evidence"))
        binary = str(folder / "prebuilt" / source.stem)
        builds.append(
            subprocess.Popen(["nvcc", "-std=c++17", "-O3", "-arch=sm_75", "-o", binary, source])
        )
    if any(build.wait() for build in builds):
        sys.exit("a lesson did not build")
    loop = ["sh", "-ec", "for lesson in prebuilt/*; do $lesson; done"]
    return {
        "shell loop": loop,
        "shell loop, one queue": ["env", "CUDA_DEVICE_MAX_CONNECTIONS=1", *loop],
        "gpurec": [gpurec, "run"],
        "gpurec --no-trace": [gpurec, "run", "--no-trace"],
    }


def host_contenders(gpurec: str, folder: Path) -> Contenders:
    (folder / "cram").mkdir()
    for number in range(100):
        lesson = folder / "course" / f"day{number:03}"
        lesson.mkdir(parents=True)
        (lesson / "play.sh").write_text(f"echo sum {number}\n")
        (lesson / "lesson.json").write_text('{"run": ["sh", "play.sh"]}')
        (folder / "cram" / f"{lesson.name}.t").write_text(
            f"  $ sh {lesson}/play.sh\n  sum {number}\n"
        )
    return {
        "shell loop": [
            "sh",
            "-ec",
            "for lesson in course/*/play.sh; do sh $lesson; done",
        ],
        "cram": ["cram3", "cram"],
        "gpurec": [gpurec, "run", "course", "--device", "host"],
    }


def main() -> None:
    if len(sys.argv) != 3 or sys.argv[2] not in ("gpu", "host"):
        sys.exit(__doc__)
    on_gpu = sys.argv[2] == "gpu"
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        prepare = gpu_contenders if on_gpu else host_contenders
        contenders = prepare(os.path.abspath(sys.argv[1]), folder)
        times: dict[str, list[float]] = {name: [] for name in contenders}
        for _ in range(6 if on_gpu else 16):
            for name, command in contenders.items():
                time.sleep(0.2)  # so that nobody inherits a warm driver
                times[name].append(measure(command, folder))
        # The first turn builds, and makes the baselines.
        medians = {name: statistics.median(seconds[1:]) for name, seconds in times.items()}
        for name, median in medians.items():
            memory = "" if on_gpu else f"  {peak_mib(contenders[name], folder):5.1f} MiB"
            print(f"{name:22} {median:6.3f} s  {median / medians['shell loop']:5.2f} x{memory}")


if __name__ == "__main__":
    main()
