import pytest

from feedbackbridge import Bridge, Candidate, LimitExceededError
from feedbackbridge._ledger import database
from feedbackbridge._model.validation import MAX_CANDIDATES, MAX_ID, MAX_NOTE, MAX_QUERY
from tests.support.toy import Toy, ToyAdapter, ask

from .helpers import contents


def candidates(count):
    return [Candidate(f"m{n}", f"memory {n}") for n in range(count)]


@pytest.mark.slow
def test_all_that_is_within_the_limits_works(bridge, monkeypatch):
    monkeypatch.setattr(database, "URGENT_WAIT", 60)  # this is about size, not speed
    bridge.outcome(ask(bridge).id, "helpful")
    longest = "s" * MAX_ID
    with bridge.turn(longest):
        recall = ask(bridge, "q" * MAX_QUERY, candidates(MAX_CANDIDATES), scope=longest)
    note = "n" * MAX_NOTE
    bridge.outcome(longest, "wrong", memory_ids=["m0"], rater=longest, reason=note, correction=note)
    assert ask(bridge, "q", candidates(MAX_CANDIDATES), scope=longest).items[:2] == recall.items[1:]


@pytest.mark.parametrize(
    ("call", "limit"),
    [
        (lambda bridge: ask(bridge, "q" * (MAX_QUERY + 1)), MAX_QUERY),
        (lambda bridge: ask(bridge, candidates=candidates(MAX_CANDIDATES + 1)), MAX_CANDIDATES),
        (lambda bridge: ask(bridge, scope="s" * (MAX_ID + 1)), MAX_ID),
        (lambda bridge: bridge.outcome("turn", "wrong", reason="r" * (MAX_NOTE + 1)), MAX_NOTE),
        (lambda bridge: bridge.outcome("turn", "wrong", correction="c" * (MAX_NOTE + 1)), MAX_NOTE),
        (
            lambda bridge: bridge.outcome("turn", "missing", memory_ids=map(str, range(MAX_CANDIDATES + 1))),
            MAX_CANDIDATES,
        ),
    ],
)
def test_past_a_limit_the_call_is_refused_and_writes_nothing(ledger_path, call, limit):
    with Bridge(ledger_path) as bridge:
        with bridge.turn("turn"):
            ask(bridge)
        before = contents(bridge)
        with pytest.raises(LimitExceededError, match=f"{limit:,}") as raised:
            call(bridge)
        assert len(str(raised.value)) < 200
        assert contents(bridge) == before


def test_past_the_limit_on_candidates_a_wrapped_search_gives_the_vendors_order_and_withholds(
    ledger_path, caplog
):
    query, limit = "q", MAX_CANDIDATES + 1
    toy = Toy(MAX_CANDIDATES + 10)
    with Bridge(ledger_path) as bridge:
        wrapped = bridge.wrap(toy, adapter=ToyAdapter())
        bridge.outcome(wrapped.search("q"), "wrong", memory_ids=["m0"])
        assert wrapped.search(query, limit) == toy.memories[1:limit]
    assert "Could not" in caplog.text
