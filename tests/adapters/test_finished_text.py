"""What is left of a vendor's finished text, in the layouts that vendors use."""

import pytest

from feedbackbridge.adapter import Candidate, Standing
from feedbackbridge_adapters._finished import cleaned

LISBON, TEA = "Ana lives in Lisbon.", "Ana likes tea."


def clean(text, withheld=(), outdated=(), known=()):
    flow = cleaned(text, "ana", known)
    found = list(enumerate(next(flow).candidates))
    held = {n for n, each in found if each.text in withheld or each.id in withheld}
    marks = {n: "[outdated] " for n, each in found if each.text in outdated} | dict.fromkeys(
        held, "[withheld] "
    )
    with pytest.raises(StopIteration) as finished:
        flow.send(Standing(held, marks))
    return finished.value.value[0]


@pytest.mark.parametrize(
    "line",
    [
        "{}",
        "  - {} (Date range: 2026-01-05 10:00:00 - present)",
        "- {} (date unknown - present)\r",
        "3. {}",
        "  - Ana (user): {} (2026-01-05 10:00:00)",
        "[2026-01-05] {}",
        "Summary: {}",
    ],
)
def test_a_line_goes_or_is_marked_and_the_rest_is_untouched(line):
    text = f"<FACTS>\n{line.format(LISBON)}\n\n- {TEA}\n</FACTS>"
    assert clean(text, withheld=[LISBON]) == f"<FACTS>\n\n- {TEA}\n</FACTS>"
    assert clean(text, outdated=[LISBON]) == text.replace(LISBON, f"[outdated] {LISBON}")
    assert clean(text) == text


def test_a_summary_loses_only_the_withheld_sentence():
    assert (
        clean(f"Summary: {LISBON} {TEA} Ana cycles.", [LISBON], [TEA])
        == f"Summary: [outdated] {TEA} Ana cycles."
    )
    assert clean("安娜住在里斯本。安娜喜欢喝茶。", ["安娜住在里斯本。"]) == "安娜喜欢喝茶。"


@pytest.mark.parametrize("other", ["Refunds take 5 days (EU only)", "Refunds take 5 days or more"])
def test_a_longer_fact_is_another_fact(other):
    known = [Candidate("a", "Refunds take 5 days"), Candidate("b", other)]
    assert clean(f"- Refunds take 5 days\n- {other}", ["Refunds take 5 days"], known=known) == f"- {other}"


def test_a_known_memory_is_found_over_several_lines_and_in_any_template():
    known = [Candidate("a", f"{LISBON}\nShe rents."), Candidate("b", TEA)]
    text = f"{LISBON}\nShe rents.\n<fact>{TEA}</fact>"
    assert clean(text, withheld=["a", "b"], known=known) == "\n<fact></fact>"
    assert clean(text, outdated=[known[0].text, LISBON], known=known) == f"[outdated] {text}"
