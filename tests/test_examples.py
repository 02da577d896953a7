"""Every program in examples/ runs with no key, and checks or prints its own result."""

import pytest

from tests.support.programs import ROOT, check, run_python

EXAMPLES = sorted((ROOT / "examples").glob("*.py"))
OWN_ENVIRONMENT = {"crewai_crew"}  # run by `make test-crewai`

FAILS_OPEN = """
import logging
from feedbackbridge import Bridge, Candidate

logging.getLogger("feedbackbridge").addHandler(logging.NullHandler())
open("plain-file", "w").close()
print(Bridge("plain-file/ledger.db").rank("Where?", [Candidate("m1", "Lisbon")]).items[0].text)
"""


def test_there_are_examples():
    assert EXAMPLES


@pytest.mark.slow
@pytest.mark.parametrize(
    "example",
    [
        pytest.param(path, marks=[pytest.mark.live] if path.stem in OWN_ENVIRONMENT else [])
        for path in EXAMPLES
    ],
    ids=lambda path: path.stem,
)
def test_example(example, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))  # CrewAI keeps its tasks' outputs there
    ran = run_python(example, folder=tmp_path)
    check(ran)
    assert ran.stdout.strip(), "An example should print what it shows."


def test_an_example_whose_search_fails_open_is_caught(tmp_path):
    ran = run_python("-c", FAILS_OPEN, folder=tmp_path)
    assert (ran.returncode, ran.stdout, ran.stderr) == (0, "Lisbon\n", ""), "It should look as if it worked."
    with pytest.raises(AssertionError, match="strict=True"):
        check(ran)
