"""The guide's scheduled pulls, through the real SDKs, against stand-ins."""

import pytest

from feedbackbridge import insights
from tests.support.page_standins import STAND_INS
from tests.support.pages import ROOT, Page

from .exports import THUMBS, langfuse, langsmith, thumb, uuid
from .test_tool_exports import OLDEST_FIRST, records, said
from .traffic import ask

pytestmark = pytest.mark.external


@pytest.mark.parametrize(("tool", "make"), [("Langfuse", langfuse), ("LangSmith", langsmith)])
def test_each_pull_adds_only_what_is_new(bridge, ledger_path, monkeypatch, tool, make):
    monkeypatch.setenv("FEEDBACKBRIDGE_LEDGER", str(ledger_path))
    [code] = [
        each.code for each in Page(ROOT / "docs/guides/data.md").blocks if f"from {tool.lower()}" in each.code
    ]
    for turn in (1, 2):
        with bridge.turn(uuid(turn)):
            ask(bridge)
    with STAND_INS[f"a {tool} key"]({}) as held:
        held[:] = []
        exec(code, {})
        held[:] = [make(thumb(9, 2, False), "toxicity"), make(thumb(8, 7, True)), *map(make, THUMBS)]
        exec(code, {})
        assert said(bridge) == OLDEST_FIRST
        bridge.retract(records(bridge, "outcome")[-1]["id"])
        held.insert(0, make(thumb(10, 1, False, rater="kim")))
        exec(code, {})
    assert insights.stats(bridge).verdicts == {"unhelpful": 2}
