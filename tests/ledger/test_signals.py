"""How answers and follow-ups are stored, and what they do to thumbs."""

import pytest

from feedbackbridge import Bridge, MemoryNotShownError, UnknownTargetError
from feedbackbridge._learning.windows import read_window
from feedbackbridge._ledger.searching import turns
from feedbackbridge._model.records import Signal
from tests.support.toy import ask, order, pool

from .helpers import assert_replays, contents, delete_memories, mentions, rows, size


def answer(bridge, target, used, text=None, **options):
    view = bridge._ledger.turn_view(target)
    by_recall = {recall.id: list(used) for recall in view.recalls}
    return bridge._ledger.store_answer(view, text or f"From {used}.", by_recall, **options)


def withheld(bridge):
    return {memory_id for (memory_id,) in rows(bridge, "SELECT memory_id FROM fb_holds")}


def test_the_same_answer_counts_once_and_a_regenerated_one_replaces_it(bridge):
    recall = ask(bridge)
    assert not bridge._ledger.is_rated("default")
    assert answer(bridge, recall.id, "b")
    assert bridge._ledger.is_rated("default")
    first = contents(bridge)
    assert not answer(bridge, recall.id, "b")
    assert contents(bridge) == first

    assert answer(bridge, recall.id, "c")
    view = bridge._ledger.turn_view(recall.id)
    assert (view.answer, view.signals) == ("From c.", {recall.id: Signal(recall.id, ("c",))})
    assert view.texts == {recall.id: {each: f"memory {each}" for each in "abc"}}
    second = contents(bridge)
    assert second["fb_blends"] == first["fb_blends"], "only the first answer trains"
    old, new = (sorted(each["fb_signal_windows"]) for each in (first, second))
    assert old != new
    assert [len(row[3]) for row in old] == [len(row[3]) for row in new]
    assert not {"fb_events", "fb_votes", "fb_marks", "fb_holds", "fb_outbox"} & set(second)


def test_a_judge_has_the_last_word_on_a_text_but_cannot_bring_an_old_one_back(bridge):
    target = ask(bridge).id
    answer(bridge, target, "a", "first")
    assert answer(bridge, target, "b", "first", read_by="judge")
    assert not answer(bridge, target, "a", "first")
    assert answer(bridge, target, "c", "second")
    assert not answer(bridge, target, "b", "first", read_by="judge")
    assert bridge._ledger.turn_view(target).signals[target].used == ("c",)


def test_a_followup_may_come_before_its_answer(bridge):
    target = ask(bridge).id
    assert bridge._ledger.store_followup(bridge._ledger.turn_view(target), "No, Porto.", "correction")
    answer(bridge, target, "a")
    view = bridge._ledger.turn_view(target)
    assert (view.followup, view.signals[target]) == ("No, Porto.", Signal(target, ("a",), "correction"))
    assert not withheld(bridge)


@pytest.mark.parametrize("thumb_first", [True, False])
def test_a_thumb_goes_to_what_was_used_in_either_order(bridge, thumb_first):
    def credits():
        windows = rows(bridge, "SELECT memory_id, entries FROM fb_evidence")
        return {memory_id: read_window(window)["entry"]["credit"].sum() for memory_id, window in windows}

    target = ask(bridge).id
    steps = [lambda: answer(bridge, target, "b"), lambda: bridge.outcome(target, True)]
    for step in steps[:: -1 if thumb_first else 1]:
        step()
    assert max(credits(), key=credits().get) == "b"
    assert_replays(bridge)
    answer(bridge, target, "c")
    assert max(credits(), key=credits().get) == "c"
    assert_replays(bridge)


@pytest.mark.parametrize(
    ("story", "is_withheld"),
    [
        ("used wrong", True),
        ("wrong used", True),
        ("unused wrong", False),
        ("wrong unused", False),
        ("used wrong unused", False),
        ("unused used wrong", True),
        ("unused wrong used", False),
        ("wrong unused used", False),
        ("wrong unused used wrong", True),
        ("wrong unused wrong", False),
        ("wrong unused named", True),
        ("wrong named unused", True),
        ("named wrong unused", True),
    ],
)
def test_a_bare_wrong_withholds_only_what_the_answer_used_and_a_signal_never_does(bridge, story, is_withheld):
    target = ask(bridge, k=1).id
    steps = {
        "used": lambda: answer(bridge, target, "a"),
        "unused": lambda: answer(bridge, target, ""),
        "wrong": lambda: bridge.outcome(target, "wrong"),
        "named": lambda: bridge.outcome(target, "wrong", memory_ids=["a"]),
    }
    for step in story.split():
        steps[step]()
    assert ("a" not in order(ask(bridge, k=6))) == is_withheld
    assert_replays(bridge)


def test_an_answer_that_used_one_of_several_does_not_make_a_bare_wrong_name_it(bridge):
    answer(bridge, (target := ask(bridge).id), "a")
    assert bridge.outcome(target, "wrong").withheld == ()


def test_a_bare_wrong_that_is_sent_again_after_the_answer_counts_once(bridge):
    first = bridge.outcome(target := ask(bridge, k=1).id, "wrong")
    answer(bridge, target, "")
    assert bridge.outcome(target, "wrong").id == first.id


def test_what_signals_taught_outlives_their_recalls_and_a_rebuild(bridge):
    for _ in range(3):
        answer(bridge, ask(bridge).id, "c", "a secret answer")
    taught = contents(bridge, ["fb_signal_windows", "fb_blends"])
    assert bridge.prune(0) == 3
    bridge.rebuild()
    assert (size(bridge, "fb_signals"), mentions(bridge, "secret")) == (0, [])
    assert contents(bridge, ["fb_signal_windows", "fb_blends"]) == taught
    assert len(taught) == 2


def test_without_text_an_answer_is_still_known_again(ledger_location):
    with Bridge(ledger_location, strict=True, store_text=False) as bridge:
        target = ask(bridge).id
        assert [answer(bridge, target, "a", "a secret") for _ in range(2)] == [True, False]
        assert mentions(bridge, "secret") == []


@pytest.mark.parametrize("when", ["before", "while it is read", "after"])
def test_an_answer_that_may_quote_a_deleted_memory_is_not_kept(bridge, when):
    with bridge.turn("turn"):
        ask(bridge)
        ask(bridge, candidates=pool("xyz"), scope="handbook")

    def delete(now):
        if now == when:
            delete_memories(bridge, "default", ["a"])

    delete("before")
    view = bridge._ledger.turn_view("turn")
    delete("while it is read")
    bridge._ledger.store_answer(view, "a secret", {recall.id: ["a", "x"] for recall in view.recalls})
    delete("after")
    assert mentions(bridge, "secret") == []
    assert sorted(row[2] for row in contents(bridge)["fb_signal_windows"]) == list("bcxyz")


def test_an_answer_that_was_being_read_when_its_scope_was_erased_leaves_nothing(bridge):
    view = bridge._ledger.turn_view(ask(bridge).id)
    bridge.erase(scope="ana")
    assert not bridge._ledger.store_answer(view, "a secret", {view.recalls[0].id: ["a"]})
    assert not {"fb_signals", "fb_signal_windows", "fb_blends"} & set(contents(bridge))


def test_a_thumb_on_a_turn_that_searched_nothing_is_stored_and_blames_nothing(bridge):
    with bridge.turn("small talk", user="ana"):
        pass
    receipt = bridge.outcome("small talk", "wrong", reason="a secret")
    assert (receipt.recall_ids, receipt.withheld, receipt.forwarding) == ((), (), {})
    assert bridge.outcome("small talk", "wrong", reason="a secret") == receipt
    assert bridge.retract(receipt).retracted
    assert bridge.outcome("small talk", "wrong", reason="a secret").id != receipt.id
    assert not {"fb_votes", "fb_blends"} & set(contents(bridge))
    assert_replays(bridge)
    with pytest.raises(MemoryNotShownError):
        bridge.outcome("small talk", "wrong", memory_ids=["a"])
    with pytest.raises(UnknownTargetError):
        bridge.outcome("small tlak", "wrong")
    bridge.erase(scope="ana")
    assert not {"fb_events", "fb_turn_states"} & set(contents(bridge))


def test_a_turn_that_is_known_to_be_incomplete_implies_no_name(bridge):
    with bridge.turn("turn"):
        ask(bridge, k=1)
    for incomplete in (True, False):
        bridge._ledger.database.append(turns.note(["turn"], None, incomplete=incomplete))
    assert bridge.outcome("turn", "wrong").withheld == ()
    with bridge.turn("small talk"):
        pass
    bridge.prune(0)
    assert rows(bridge, "SELECT turn_id FROM fb_turn_states") == [("turn",)]
    assert bridge.outcome("turn", "wrong", memory_ids=["a"]).withheld == ("a",)
