"""Runs `feedbackbridge proxy` in front of a stand-in, on a port that the system picks."""

import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from .service import Running

ROOT = Path(__file__).parents[2]


@contextmanager
def proxying(upstream, *arguments, program=(sys.executable, "-m", "feedbackbridge"), **settings):
    """The address is read from what the process prints, so it cannot be another server's."""
    command = [*program, "proxy", "--upstream", upstream, "--port", "0", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **{"cwd": ROOT, **settings}) as process:
        try:
            printed = process.stdout.readline()
            address = re.match(r"Serving on (\S+)", printed)
            assert address, f"The proxy printed {printed!r}."
            yield Running(address[1], printed, process)
        finally:
            process.terminate()
            try:
                process.wait(60)
            except subprocess.TimeoutExpired:
                process.kill()
                raise
