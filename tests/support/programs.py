"""Runs an example or a page of the docs as its reader would, with no API key."""

import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]


class Ran(NamedTuple):
    returncode: int
    stdout: str
    stderr: str
    warnings: list[str]
    """Logged by feedbackbridge, in the program or its children. Failing open shows nowhere else."""


def run_python(*arguments, folder):
    scratch, warnings = folder / "scratch", folder / "warnings.txt"
    scratch.mkdir()
    warnings.touch()
    imports = [str(Path(__file__).with_name("startup")), str(ROOT), os.environ.get("PYTHONPATH")]
    environment = {name: value for name, value in os.environ.items() if not name.endswith("_API_KEY")}
    environment |= {
        "FEEDBACKBRIDGE_LEDGER": str(folder / "default-ledger.db"),
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        "PYTHONPATH": os.pathsep.join(filter(None, imports)),
        "TEST_WARNINGS_FILE": str(warnings),
    }
    ran = subprocess.run(
        [sys.executable, *arguments],
        cwd=scratch,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=900,
    )
    return Ran(ran.returncode, ran.stdout, ran.stderr, warnings.read_text(encoding="utf-8").splitlines())


def check(ran, expected_warnings=()):
    """Fails unless the program worked. Each expected warning is given by a few of its words."""
    assert ran.returncode == 0, f"{ran.stdout[-2000:]}\n{ran.stderr}"
    assert "Traceback" not in ran.stderr, ran.stderr
    unexpected = [line for line in ran.warnings if not any(words in line for words in expected_warnings)]
    assert not unexpected, f"feedbackbridge warned: {unexpected}"
