"""Erasing a user takes all that they asked and were told, whichever scopes their turns searched."""

import pytest

from feedbackbridge import Bridge, LedgerError, UnknownTargetError
from feedbackbridge._ledger.erasing import erasure

from .helpers import Store, StoreAdapter, assert_replays, mentions, rows, size

MARK = "zq7marker"
HANDBOOK = ["Sick leave needs a doctor's note", "Holidays need two weeks of notice", "Lunch is free"]


@pytest.fixture
def client(bridge):
    return wrap(bridge)


def wrap(bridge, name=None):
    vendor = Store(ana=["Ana takes insulin"], bob=["Bob cycles"], handbook=HANDBOOK)
    return bridge.wrap(vendor, name=name, adapter=StoreAdapter())


def converse(bridge, client, word, *scopes, user=None, rated=True):
    """One turn, with the word in every place that takes text."""
    with bridge.turn(f"{word}-turn", user=user, context={"trace": word}):
        for scope in scopes:
            client.search(f"Does {word} count as being ill?", scope)
    bridge.record_answer(f"{word}-turn", f"With {word}, sick leave needs a doctor's note.")
    bridge.record_followup(f"{word}-turn", f"Thanks, {word} it is.")
    if rated:
        bridge.outcome(
            f"{word}-turn", "stale", memory_ids=["handbook-2"], reason=word, correction=word, rater=""
        )
    bridge.flush()


def refuse(*arguments, **options):
    raise LedgerError("The ledger is down.")


def windows(bridge):
    return rows(bridge, "SELECT * FROM fb_signal_windows ORDER BY source, scope, memory_id")


@pytest.mark.parametrize("rated", [False, True], ids=["unrated", "rated"])
@pytest.mark.parametrize("how", ["erase", "delete_all"])
@pytest.mark.parametrize(
    ("user", "scopes"),
    [("ana", ["ana", "handbook"]), ("ana", ["handbook"]), (None, ["ana", "handbook"])],
    ids=["named", "only the handbook", "not named"],
)
def test_nothing_of_their_turns_is_left(bridge, client, user, scopes, how, rated):
    converse(bridge, client, "flu", "bob", "handbook", user=user and "bob", rated=False)
    others = windows(bridge)
    converse(bridge, client, MARK, *scopes, user=user, rated=rated)
    assert windows(bridge) != others
    bridge.erase(scope="ana") if how == "erase" else client.delete_all("ana")

    assert mentions(bridge, MARK) == mentions(bridge, "'ana'") == []
    assert windows(bridge) == others
    assert len(bridge.explain("flu-turn").recalls) == 2
    assert "fb_signals" in mentions(bridge, "With flu")
    with pytest.raises(UnknownTargetError):
        bridge.record_answer(f"{MARK}-turn", MARK)
    assert_replays(bridge)
    assert len(client.search("q", "handbook")) == (2 if rated else 3), "What was withheld must stay so."


def test_a_vendors_delete_follows_the_user_into_another_source(bridge, client):
    with bridge.turn("turn", user="ana"):
        client.search(MARK, "ana"), wrap(bridge, "wiki").search(MARK, "handbook")
    client.delete_all("ana")
    assert mentions(bridge, MARK) == []


def test_erasing_a_shared_scope_leaves_a_named_users_own_recalls(bridge, client):
    converse(bridge, client, "flu", "bob", "handbook", user="bob")
    bridge.erase(scope="handbook")
    assert [each.query for each in bridge.explain("flu-turn").recalls] == ["Does flu count as being ill?"]
    assert mentions(bridge, "doctor's note") == [], "The answer quoted the handbook."


def test_a_turn_that_searched_nothing(bridge):
    with bridge.turn(f"{MARK}-turn", user="ana"):
        pass
    bridge.outcome(f"{MARK}-turn", "unhelpful", reason=MARK)
    bridge.erase(scope="ana")
    assert mentions(bridge, MARK) == mentions(bridge, "'ana'") == []


def test_an_answer_goes_with_a_memory_that_it_may_quote(bridge, client):
    converse(bridge, client, "flu", "ana", "handbook", rated=False)
    client.delete("handbook-0")
    assert mentions(bridge, "doctor's note") == []
    bridge.record_answer("flu-turn", "Again: sick leave needs a doctor's note.")
    assert mentions(bridge, "doctor's note") == []


def test_deletes_in_a_much_answered_scope_share_one_later_search_of_its_answers(
    bridge, client, ledger_location, monkeypatch
):
    for word in ("flu", "gout"):
        converse(bridge, client, word, "handbook", rated=False)
    converse(bridge, client, "cramp", "bob", rated=False)
    searches, search = [], erasure._showing
    monkeypatch.setattr(erasure, "_FEW_ANSWERS", 1)

    def counted(*given):
        searches.extend([1] if given[-1] is erasure._ANSWERED else [])
        return search(*given)

    monkeypatch.setattr(erasure, "_showing", counted)
    client.delete("handbook-1")
    client.delete("handbook-2")
    assert (searches, mentions(bridge, "Lunch")) == ([], [])
    assert len(bridge._ledger.erasures.due()) == 2

    with Bridge(ledger_location, strict=True) as another:
        another.flush()
    assert (searches, bridge._ledger.erasures.due()) == ([1], [])
    assert [bool(mentions(bridge, f"With {word}")) for word in ("flu", "gout", "cramp")] == [0, 0, 1]


def test_erase_says_whether_anything_matched(bridge, client):
    converse(bridge, client, "flu", "handbook", user="ana")
    bridge.outcome(client.search("q", "bob"), "helpful", rater="cyd")
    assert [bool(bridge.erase(scope=name)) for name in ("anna", "ana", "ana", "cyd")] == [
        False,
        True,
        False,
        True,
    ]


@pytest.mark.parametrize("user", ["ana", None])
@pytest.mark.parametrize("what", ["scope", "memory", "source"])
def test_a_record_that_waited_out_an_outage_is_not_written_after_its_erasure(
    bridge, ledger_location, monkeypatch, what, user
):
    with Bridge(ledger_location, retention_days=None) as other:
        waiting = wrap(other)
        waiting.search("before", "bob")
        other.flush()
        with monkeypatch.context() as outage:
            # As for a process on another machine, which alone cannot reach the ledger.
            outage.setattr(other._ledger.database, "write", refuse)
            outage.setattr(other._ledger.database, "append", refuse)
            with other.turn(f"{MARK}-turn", user=user):
                waiting.search(MARK, "handbook"), waiting.search(MARK, "ana")
            waiting.search("meanwhile", "bob")
            client = wrap(bridge)
            {
                "scope": lambda: client.delete_all("ana"),
                "memory": lambda: client.delete("ana-0"),
                "source": client.reset,
            }[what]()
        other.flush()
    assert mentions(bridge, "insulin") == []
    assert size(bridge, "fb_recalls") == {"scope": 2, "memory": 3, "source": 0}[what]
    assert ("fb_recalls" in mentions(bridge, MARK)) == (what == "memory")
    assert bool(mentions(bridge, MARK)) == (what != "scope"), "A turn that stays is marked as incomplete."
