"""Griffe finds no change to the public API that breaks a program written against the first release."""

import subprocess
from pathlib import Path

import griffe
import pytest

ROOT = Path(__file__).parent.parent
RELEASE = "a8c9819"
FOLDERS = {"feedbackbridge": "src", "feedbackbridge_adapters": "adapters"}
# The release documented these as private, though their names had no underscore.
PRIVATE = ("ledger", "ranking", "forwarding", "proxy")


def load(root):
    loader = griffe.GriffeLoader(
        search_paths=[root / each for each in FOLDERS.values()], allow_inspection=False
    )
    packages = {name: loader.load(name, try_relative_path=False) for name in FOLDERS}
    loader.resolve_aliases(external=False)
    return packages


def breaks(old, new):
    return [each.explain() for name in FOLDERS for each in griffe.find_breaking_changes(old[name], new[name])]


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    archive = subprocess.run(["git", "archive", RELEASE, *FOLDERS.values()], cwd=ROOT, capture_output=True)
    assert archive.returncode == 0, f"This needs a clone with its history: {archive.stderr.decode()}"
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=folder, check=True)
    packages = load(folder)
    for name in PRIVATE:
        packages["feedbackbridge"][name].public = False
    return packages


def test_nothing_breaks(released):
    assert not (found := breaks(released, load(ROOT))), "\n".join(found)


def test_a_removed_method_is_noticed(released):
    changed = load(ROOT)
    del changed["feedbackbridge"]["bridge.Bridge"].members["retract"]
    assert any("retract" in each for each in breaks(released, changed))
