"""Runs the `feedbackbridge` command as a service of our own, on a port that the system picks."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from typing import NamedTuple

TOKEN = "an-operator-token-for-tests"


class Running(NamedTuple):
    url: str
    printed: str
    process: subprocess.Popen


@contextmanager
def running(*arguments, token=TOKEN, cwd=None):
    """The address is read from what the process prints, so it cannot be another server's."""
    command = [sys.executable, "-m", "feedbackbridge", *map(str, arguments), "--port", "0"]
    environment = os.environ | {"FEEDBACKBRIDGE_TOKEN": token or ""}
    with subprocess.Popen(command, env=environment, cwd=cwd, stdout=subprocess.PIPE, text=True) as process:
        try:
            printed = ""
            while "Sign in" not in printed:
                line = process.stdout.readline()
                assert line, f"The service stopped, having printed {printed!r}."
                printed += line
            yield Running(re.search(r"Serving on (\S+)", printed)[1], printed, process)
        finally:
            process.terminate()
            try:
                process.wait(30)
            except subprocess.TimeoutExpired:
                process.kill()
                raise
