import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
UV = Path(sys.executable).with_name("uv")


def outside(folder):
    """The variables of a process in which nothing leads back to the checkout or its environment."""
    inherited = {k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "VIRTUAL_ENV")}
    return inherited | {"FEEDBACKBRIDGE_LEDGER": str(folder / "ledger.db"), "COLUMNS": "200"}


def run(*command, folder, check=True):
    ran = subprocess.run(
        command,
        cwd=folder,
        env=outside(folder),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=1200,
    )
    assert not (check and ran.returncode), f"{command} failed:\n{ran.stdout}{ran.stderr}"
    return ran


class Environment:
    """A new virtual environment that holds one requirement, at the versions in constraints.txt."""

    def __init__(self, folder, requirement):
        self.folder = folder
        run(UV, "venv", "--python", sys.executable, "venv", folder=folder)
        pinned = ("--constraints", ROOT / "constraints.txt")
        run(UV, "pip", "install", "--python", "venv/bin/python", *pinned, requirement, folder=folder)

    def run(self, program, *arguments, check=True):
        return run(self.folder / "venv" / "bin" / program, *arguments, folder=self.folder, check=check)

    def python(self, code):
        return self.run("python", "-c", code).stdout


@pytest.fixture(scope="package")
def wheel(tmp_path_factory):
    """Built from the sdist, so a file that the sdist leaves out is missing here too."""
    folder = tmp_path_factory.mktemp("dist")
    run(UV, "build", "--sdist", "--python", sys.executable, "--out-dir", folder, ROOT, folder=folder)
    [sdist] = folder.glob("*.tar.gz")
    run(UV, "build", "--wheel", "--python", sys.executable, "--out-dir", folder, sdist, folder=folder)
    [built] = folder.glob("*.whl")
    return built


@pytest.fixture
def repository(tmp_path_factory):
    """The working tree's package as a Git repository, so that uncommitted changes are tested too."""
    folder = tmp_path_factory.mktemp("repository")
    for name in ("src", "adapters"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    author = ("-c", "user.name=Tests", "-c", "user.email=tests@example.com", "-c", "commit.gpgsign=false")
    for step in (("init",), ("add", "."), ("commit", "--message", "Add the package")):
        run("git", *author, *step, folder=folder)
    return folder
