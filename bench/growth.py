"""Shows how time and memory grow with the input, and what they come to at the limits.

usage: growth.py GPUREC [WORD...]

Each case records a baseline and then a night that drifts after an edit, with a duel where anything
is timed. It then reads that night with each command, all under a cap on the address space. With
WORDs, only the cases whose names hold one are run.
"""

import os
import random
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from itertools import product
from pathlib import Path
from string import ascii_letters

CAP_BYTES = 512 << 20
OUTPUT_BYTES = (8 << 20) - 64  # leaves room for the last line
RUNS = 8
KERNEL = '{"event":"kernel","name":"%s","grid":[1,1,1],"block":[32,1,1]}\n'
TIMED_KERNEL = '{"event":"kernel","name":"k","grid":[1],"block":[32],"ns":50000}\n'
COPY = '{"event":"result","thread":%d,"bytes":4,"digest":"%016x","xxh3":"%016x","type":"f32"}\n'
PLAYER = """read -r run < {0}/next; echo $(((run + 1) % {1})) > {0}/next
cat {0}/output-{2}-$run; cat {0}/events >> "${{GPUREC_TRACE:-/dev/null}}"
"""
COMMANDS = [
    "diff",
    "diff --full",
    "diff --full --json",
    "report --out ../report",
    "export --out ../nights.jsonl",
    "import ../nights.jsonl --db ../merged.db --evidence ../evidence",
]

# What one run prints, in about this many bytes, before (0) and after (1) the lesson changes.
Printer = Callable[[int, int, random.Random], bytes]


def lines(texts: Iterable[str]) -> bytes:
    return "".join(f"{text}\n" for text in texts).encode()


def random_bytes(size: int, alphabet: bytes, chance: random.Random) -> bytes:
    return chance.randbytes(size).translate((alphabet * 256)[:256])


def spaced(items: bytes, separator: bytes) -> bytes:
    text = bytearray(separator * (2 * len(items)))
    text[::2] = items
    return bytes(text)


def empty_lines(size: int, _edit: int, _chance: random.Random) -> bytes:
    return b"\n" * size


def all_changed(size: int, edit: int, _chance: random.Random) -> bytes:
    return (b"b\n" if edit else b"a\n") * (size // 2)


def random_digits(size: int, _edit: int, chance: random.Random) -> bytes:
    return spaced(random_bytes(size // 2, b"0123456789", chance), b"\n")


def one_line(size: int, _edit: int, chance: random.Random) -> bytes:
    return spaced(random_bytes(size // 2, b"0001", chance), b" ")


def marks(size: int, edit: int, _chance: random.Random) -> bytes:
    return (b"#." if edit else b"<>") * (size // 2)


def fractions(size: int, _edit: int, chance: random.Random) -> bytes:
    return lines(" ".join(f"{chance.random():.5f}" for _ in range(8)) for _ in range(size // 64))


def times(size: int, _edit: int, chance: random.Random) -> bytes:
    return lines(f"row {n:06}: {chance.random():.3f} ms" for n in range(size // 21))


def words(count: int, chance: random.Random) -> list[str]:
    initials = chance.sample(ascii_letters, 13)
    found = ["".join(word) for word in product(initials, *[ascii_letters] * 3)][:count]
    return [word for word in found if word.lower() not in ("fail", "stub")]


def own_wordings(size: int, _edit: int, chance: random.Random) -> bytes:
    return lines(words(size // 5 - chance.randrange(1000), chance))


def shuffled(size: int, _edit: int, chance: random.Random) -> bytes:
    found = words(size // 5, random.Random(0))
    chance.shuffle(found)
    return lines(found)


def varying_number(size: int, edit: int, chance: random.Random) -> bytes:
    return random_digits(size - chance.randrange(1000), edit, chance)


def binary_line(size: int, _edit: int, chance: random.Random) -> bytes:
    return random_bytes(size, bytes(range(0xF8, 0x100)), chance)


def binary_lines(size: int, _edit: int, chance: random.Random) -> bytes:
    return random_bytes(size, b"\n" + bytes(range(0x80, 0xC0)), chance)


def launches(count: int) -> Iterable[str]:
    return (KERNEL % f"k{n % 50}" for n in range(count))


def copies(count: int) -> Iterable[str]:
    yield TIMED_KERNEL
    yield from (COPY % (n // 2000, n, n) for n in range(count))


def long_names(count: int) -> Iterable[str]:
    return (KERNEL % f"k{n}".ljust(250_000, "x") for n in range(count))


OUTPUTS: dict[str, Printer] = {
    "empty lines": empty_lines,
    "one-letter lines, all changed": all_changed,
    "a random digit on each line": random_digits,
    "random digits on one line": one_line,
    "marks on one line, all changed": marks,
    "a table of random fractions": fractions,
    "a time on each line": times,
    "a wording for each line": own_wordings,
    "shuffled lines": shuffled,
    "lines whose number varies": varying_number,
    "binary bytes on one line": binary_line,
    "binary bytes in lines": binary_lines,
}
TRACES: dict[str, tuple[Callable[[int], Iterable[str]], int]] = {
    "trace: launches": (launches, 2_000_000),
    "trace: copies": (copies, 256 * 2000),
    "trace: long names": (long_names, 4096),
}


def cap_memory() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (CAP_BYTES, CAP_BYTES))


def cost(gpurec: str, command: str, folder: Path, exit_codes: tuple[int, ...]) -> str:
    report = subprocess.run(
        ["time", "-f", "%U %S %M", gpurec, *command.split()],
        cwd=folder,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        preexec_fn=cap_memory,
        check=False,
    )
    if report.returncode not in exit_codes:
        sys.exit(f"{command} exited {report.returncode}: {report.stderr[-300:]!r}")
    user, system, kib = map(float, report.stderr.split()[-3:])
    return f"{user + system:6.1f} s {kib / 1024:3.0f} MiB"


def measure(gpurec: str, printer: Printer, size: int, events: Iterable[str]) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        tape, course = Path(scratch), Path(scratch, "course")
        lesson = course / "lesson"
        lesson.mkdir(parents=True)
        (lesson / "lesson.json").write_text('{"run": ["sh", "play.sh"]}')
        with (tape / "events").open("w") as file:
            file.writelines(events)
        for edit in (0, 1):
            (lesson / "play.sh").write_text(PLAYER.format(tape, RUNS, edit))
            (tape / "next").write_text("0\n")
            for run in range(RUNS):
                output = printer(size, edit, random.Random(edit * RUNS + run))
                # Every run differs, and one value is wrong after the change.
                last = f"\nrun {edit * RUNS + run}, total {edit}\n"
                (tape / f"output-{edit}-{run}").write_bytes(output + last.encode())
            night = cost(gpurec, "run --device host", course, (edit,))
        return " | ".join([night, *(cost(gpurec, text, course, (0, 1)) for text in COMMANDS)])


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    os.environ["GPUREC_REPEAT_AT_ONCE"] = "1"
    gpurec, wanted = os.path.abspath(sys.argv[1]), sys.argv[2:] or [""]
    print(" | ".join(["case", "share of the limit", "run", *COMMANDS]), flush=True)
    for name, share in product([*OUTPUTS, *TRACES], (0.1, 1)):
        if not any(word in name for word in wanted):
            continue
        if name in OUTPUTS:
            figures = measure(gpurec, OUTPUTS[name], int(OUTPUT_BYTES * share), [])
        else:
            events, count = TRACES[name]
            figures = measure(gpurec, empty_lines, 0, events(int(count * share)))
        print(f"{name:30} | {share:4.0%} | {figures}", flush=True)


if __name__ == "__main__":
    main()
