"""Copies, rewordings, and memories beyond the vendor's first results."""

import pytest

from feedbackbridge import Bridge, Candidate
from feedbackbridge.adapter import Rank, Widen
from tests.support.notebook import Notebook, NotebookAdapter, notebook, texts

from .helpers import delete_memories

ASK = "Where do parcels go?"
NORTH, REWORDED = "Parcels go to the north depot", "Parcels go to the depot in the north"
MARKED = f"[disputed] {REWORDED}"
SPARED = ["Parcels do not go to the north depot", "Parcels go to the south depot", "Returns are free"]
PAGE = "Customers may send an item back in its box, and we pay the postage. " * 5


@pytest.fixture(params=[True, False], ids=["text", "no text"])
def either(ledger_path, request):
    with Bridge(ledger_path, strict=True, store_text=request.param) as opened:
        yield opened


@pytest.fixture
def plain(ledger_path):
    with Bridge(ledger_path, strict=True) as opened:
        yield opened


def rank(bridge, *said, prefix="new", k=None, scope="ana", agent=None, query=ASK):
    found = [Candidate(f"{prefix}{n}", text, agent=agent) for n, text in enumerate(said)]
    return bridge.rank(query, found, scope=scope, k=k)


def report(bridge, text, verdict="wrong", **options):
    return bridge.outcome(rank(bridge, text, "Other", prefix="old", **options), verdict, memory_ids=["old0"])


def test_a_copy_stays_gone(either):
    pairs = [
        ("We close at six", "We close at six."),
        ("我们六点关门", "我们六点关门。"),
        ("Ana's dog is Rex", "Ana’s dog is Rex"),
        ("Open 9-17", "Open 9–17"),
        ("Room 12", "Room １２"),
        ("ana lives in lisbon", "Ana  lives in Lisbon"),
    ]
    for text, copy in pairs:
        report(either, text)
        assert texts(rank(either, copy, "Other")) == ["Other"]
        assert texts(rank(either, copy, "Other", scope="ben")) == [copy, "Other"]


@pytest.mark.parametrize(
    ("text", "near"),
    [
        (f"{PAGE} Revision 41", f"{PAGE} Revision 42"),
        ("It runs at 100 Mb/s", "It runs at 100 MB/s"),
        ("Draws 5 MW", "Draws 5 mW"),
    ],
    ids=["stamp", "unit", "first letter"],
)
@pytest.mark.parametrize("prefix", ["new", "old"], ids=["new id", "edited"])
def test_a_near_copy_is_marked_and_never_merged(either, text, near, prefix):
    report(either, text)
    assert texts(rank(either, text, near, scope="ben")) == [text, near]
    assert texts(rank(either, near, "Other", prefix=prefix)) == ["Other", f"[disputed] {near}"]


def test_a_copy_stays_gone_after_a_delete_and_returns_with_a_release(bridge):
    report(bridge, NORTH)
    delete_memories(bridge, "default", ["old0"])
    bridge.flush()
    bridge.rebuild()
    assert texts(rank(bridge, f"{NORTH}.", REWORDED, "Other", k=3)) == ["Other", MARKED]
    bridge.release("new0")
    assert texts(rank(bridge, f"{NORTH}.", REWORDED, "Other")) == [f"{NORTH}.", REWORDED, "Other"]


def test_a_hold_stays_with_its_agent(bridge):
    report(bridge, "We close at six", "stale", agent="shop")
    assert (
        texts(rank(bridge, "We close at six", "Other", agent="cafe", prefix="cafe"))[0] == "We close at six"
    )
    assert texts(rank(bridge, "We close at six", "Other", agent="shop")) == ["Other"]
    assert texts(rank(bridge, "We close at six.", "Other")) == ["Other"]


def test_a_rewording_goes_last_until_it_is_released(bridge):
    wrong = report(bridge, NORTH)
    page = rank(bridge, REWORDED, *SPARED)
    assert texts(page) == [*SPARED, MARKED]
    assert list(bridge.explain(page))[-1].why
    assert texts(bridge.preview(page)[0]) == texts(page)
    assert texts(rank(bridge, REWORDED, *SPARED, scope="ben"))[0] == REWORDED

    bridge.release("new0")
    assert texts(rank(bridge, REWORDED, NORTH, *SPARED)) == [REWORDED, *SPARED]
    bridge.retract(wrong)
    report(bridge, NORTH)
    assert texts(rank(bridge, REWORDED, *SPARED))[-1] == MARKED


def test_a_rewording_is_seen_without_stored_text_while_the_vendor_offers_the_false_one(either):
    wrong = report(either, NORTH)
    assert texts(rank(either, REWORDED, NORTH, *SPARED)) == [*SPARED, MARKED]
    either.retract(wrong)
    assert texts(rank(either, REWORDED, NORTH, *SPARED))[0] == REWORDED


def test_copies_share_their_evidence_and_one_slot(bridge):
    others = ["Likes jazz", "Likes figs", "Likes rain"]
    memory = notebook(bridge, *["Likes tea", "likes tea.", "Likes tea!"] * 12, *others)
    first = memory.search("What does Ana like?")
    assert len({each.id for each in first}) == 3

    bridge.outcome(first, "unhelpful", memory_ids=[each.id for each in first])
    assert texts(memory.search("What does Ana like?")) == others
    page = memory.search("Anything to drink?")
    assert texts(page) == ["Likes tea", *others[:2]]
    left_out = [each for each in bridge.explain(page) if each.final_position is None]
    assert {(each.withheld, each.why) for each in left_out} == {
        (False, "left out as a copy of another result")
    }


def test_evidence_follows_a_text_to_a_new_id(either):
    report(either, "Likes tea", "unhelpful")
    assert texts(rank(either, "Likes tea.", "Likes jazz")) == ["Likes jazz", "Likes tea."]


def test_a_control_turn_keeps_its_copies(ledger_path):
    with Bridge(ledger_path, strict=True, holdout=1) as bridge:
        report(bridge, NORTH)
        assert texts(rank(bridge, REWORDED, "Tea", "Tea", NORTH)) == [REWORDED, "Tea", "Tea"]


def deep(bridge):
    return notebook(bridge, *(f"Note {n}" for n in range(300)))


def test_a_missing_memory_returns_from_far_down(bridge):
    memory = deep(bridge)
    bridge.outcome(memory.search(ASK), "missing", memory_ids=["m250"])
    for query in (ASK, "Where do the parcels go to now?"):
        memory.limits.clear()
        page = memory.search(query)
        assert "Note 250" in texts(page)
        assert (len(page), memory.limits) == (3, [30, 500])
    [explained] = [each for each in bridge.explain(page) if each.id == "m250"]
    assert (explained.vendor_position, "deeper search" in explained.why) == (251, True)
    assert len(list(bridge.explain(page))) == 31

    memory.limits.clear()
    assert texts(memory.search("What is the printer's name?")) == ["Note 0", "Note 1", "Note 2"]
    assert texts(memory.search(ASK, without={"m250"})) == ["Note 0", "Note 1", "Note 2"]
    assert memory.limits == [30, 30, 500]


class AsksAgainAfterNone(NotebookAdapter):
    """Goes deeper as the released protocol said to, without `FetchMore`."""

    def _search(self, call):
        depth = 3
        while True:
            depth = yield Widen(depth)
            hits = yield call.replace(limit=depth)
            shown = yield Rank(ASK, hits, k=3, scope="ana", deeper=len(hits) == depth, reaches=True)
            if shown is not None:
                return [hits[n] for n in shown]


def test_an_adapter_that_asks_again_after_none_reaches_as_far(plain):
    memory = plain.wrap(deep(plain), adapter=AsksAgainAfterNone())
    plain.outcome(memory.search(ASK), "missing", memory_ids=["m250"])
    assert "Note 250" in texts(memory.search(ASK))


@pytest.mark.parametrize("undo", ["retraction", "unhelpful"])
def test_the_vendor_is_not_asked_again_once_the_need_is_gone(plain, undo):
    memory = deep(plain)
    receipt = plain.outcome(memory.search(ASK), "missing", memory_ids=["m250"])
    if undo == "retraction":
        plain.retract(receipt)
    else:
        plain.outcome(memory.search(ASK), undo, memory_ids=["m250"])
    memory.limits.clear()
    assert "Note 250" not in texts(memory.search(ASK))
    assert memory.limits == [30]


@pytest.mark.parametrize("named", [True, False], ids=["named", "thumbs on its answers"])
def test_a_proven_memory_returns_after_newer_ones_bury_it(plain, named):
    memory = notebook(plain, "Returns are free", NORTH, "The shop closes at six")
    for _ in range(1 if named else 2):
        asked = memory.search(ASK)
        plain.record_answer(asked, "To the north depot.")
        plain.outcome(asked, "helpful", memory_ids=["m1"] if named else None)
    for n in range(60):
        memory.add(f"Note {n}", at=0)
    assert NORTH in texts(memory.search(ASK))


def test_a_corrected_fact_is_fetched_from_far_down(plain):
    memory = deep(plain)
    plain.correct(memory.search(ASK), NORTH, client=memory)
    assert texts(memory.search(ASK)) == [NORTH, "Note 0", "Note 1"]


def test_a_fruitless_search_is_not_repeated_when_each_call_brings_its_own_callback(plain):
    class Relaying(Notebook):
        def search(self, query, send=None, limit=3, without=()):
            return super().search(query, limit=limit, without=without)

    memory = plain.wrap(Relaying(*(f"Note {n}" for n in range(300))), adapter=NotebookAdapter())
    plain.outcome(memory.search(ASK), "missing", memory_ids=["m250"])
    memory.limits.clear()
    for send in [lambda: None for _ in range(3)]:
        memory.search(ASK, send, without={"m250"})
    assert memory.limits == [30, 500, 30, 30]
