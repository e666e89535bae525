"""What the suites of this folder share. $GPUREC is the binary.

A suite calls main(globals()), which gives each test_* function an empty course and prints TAP.
$GPUREC_TEST_ONLY chooses the tests whose names hold that text.
"""

import json
import os
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path

GPUREC = os.environ["GPUREC"]


def gpurec(course, *arguments, code):
    done = subprocess.run(
        [GPUREC, *arguments, "--json"],
        cwd=course,
        capture_output=True,
        text=True,
        check=False,
        env={**os.environ, "GPUREC_REPEAT_AT_ONCE": "1"},
    )
    assert done.returncode == code, f"exit {done.returncode}\n{done.stderr}\n{done.stdout}"
    return json.loads(done.stdout)


def night(course, *flags, code):
    (lesson,) = gpurec(course, "run", *flags, code=code)["lessons"]
    return lesson


def edit(source, old, new):
    assert old in source.read_text()
    source.write_text(source.read_text().replace(old, new))


def kinds(lesson):
    return {finding["kind"] for finding in lesson["drift"]}


def main(names):
    only = os.environ.get("GPUREC_TEST_ONLY", "")
    tests = [test for name, test in names.items() if name.startswith("test_") and only in name]
    print(f"1..{len(tests)}")
    failed = 0
    for number, test in enumerate(tests, 1):
        title = f"{number} - {test.__name__[5:].replace('_', ' ')}"
        with tempfile.TemporaryDirectory() as course:
            try:
                print(f"ok {title} # {test(Path(course))}", flush=True)
            except (AssertionError, LookupError, ValueError):
                failed += 1
                print(f"not ok {title}\n{traceback.format_exc()}", flush=True)
    sys.exit(failed > 0)
