"""A process keeps what it has read, and still ranks by what the ledger holds now."""

import gzip
import weakref

import pytest

from feedbackbridge import Bridge, insights
from feedbackbridge._learning.windows import HEADER
from feedbackbridge._ledger import owners
from feedbackbridge._ledger.database import stamp_of
from feedbackbridge._ledger.migrations import STAMPED
from feedbackbridge._ledger.searching import snapshots
from tests.fixtures import make_trained_v1
from tests.support.toy import ask, pool

from .helpers import delete_memories, rows
from .test_released_v2 import LEDGER, LOG


class Text(str):
    """Unlike a plain string, it can be watched through a weak reference."""


def read(bridge, scope="ana", source="default"):
    ledger, candidates = bridge._ledger, pool()
    members = ledger.members(candidates, [None] * len(candidates), scope)
    return ledger.snapshot(source, members, with_counts=False)


def assert_stamped(bridge):
    found = [
        row for each in STAMPED.items() for row in rows(bridge, "SELECT stamp, {1} FROM {0}".format(*each))
    ]
    assert len(found) > 1
    assert all(stamp == stamp_of(value) for stamp, value in found)


def test_every_change_by_another_bridge_reaches_the_next_search(bridge, ledger_location):
    with Bridge(ledger_location, strict=True, retention_days=None) as other:
        recall, receipts = ask(other), []
        for change in (
            lambda: receipts.append(other.outcome(recall, "helpful", memory_ids=["b"])),
            lambda: other.record_answer(recall, "memory c"),
            lambda: other.outcome(ask(other), "unhelpful", memory_ids=["a", "b"], rater="ana"),
            lambda: other.retract(receipts[0]),
            lambda: other.set_aside("ana"),
            lambda: delete_memories(other, "default", ["c"]),
            lambda: other.erase(scope="ana"),
        ):
            before = read(bridge)._replace(seq=0)
            change()
            other.flush()
            with Bridge(ledger_location, strict=True, retention_days=None) as new:
                assert read(bridge) == read(new)
            assert read(bridge)._replace(seq=0) != before


def test_only_what_has_changed_is_fetched_again(bridge):
    bridge.outcome(ask(bridge), "helpful", memory_ids=["a", "b"])
    first, second = read(bridge), read(bridge)
    assert second.model is first.model
    bridge.outcome(ask(bridge), "unhelpful", memory_ids=["b"])
    third = read(bridge)
    assert first.evidence[0]
    assert third.evidence[0] is first.evidence[0]
    assert third.evidence[1] != first.evidence[1]
    bridge.rebuild()
    assert_stamped(bridge)


def test_what_is_kept_of_a_memory_never_serves_its_id_in_another_scope_or_source(bridge):
    bridge.outcome(ask(bridge), "helpful", memory_ids=["a", "b"])
    assert any(read(bridge).evidence)
    assert not any(read(bridge, scope="ben").evidence)
    elsewhere = read(bridge, source="other")
    assert (elsewhere.model, any(elsewhere.evidence)) == (None, False)


def test_a_process_that_has_kept_too_much_reads_afresh(ledger_path, monkeypatch):
    with Bridge(ledger_path, strict=True) as bridge:
        bridge.outcome(ask(bridge), "helpful", memory_ids=["a", "b"])
        first = read(bridge)
        monkeypatch.setattr(snapshots, "_KEPT_BYTES", len(first.model))
        second = read(bridge)
    assert second == first
    assert second.model is not first.model


@pytest.mark.parametrize("released", [make_trained_v1.LEDGER, LEDGER], ids=["format 1", "format 2"])
def test_a_released_ledger_is_stamped_and_reshaped_once(released, ledger_path):
    ledger_path.write_bytes(gzip.decompress(released.read_bytes()))
    with Bridge(ledger_path, strict=True, retention_days=None) as upgraded:
        assert_stamped(upgraded)
        assert all(each.startswith(HEADER) for (each,) in rows(upgraded, "SELECT entries FROM fb_evidence"))


def test_a_released_log_is_stamped(bridge):
    insights.import_file(bridge, LOG)
    assert_stamped(bridge)


def test_a_process_does_not_keep_for_ever_the_texts_that_another_may_have_erased(ledger_path, monkeypatch):
    monkeypatch.setattr(snapshots, "_KEPT_SECONDS", -1)
    text = Text("Ana has diabetes.")
    kept = weakref.ref(text)
    with Bridge(ledger_path, strict=True) as bridge:
        bridge._ledger.text_digest(text, "m")
        del text
        ask(bridge, scope="ben")
        assert kept() is None


def test_an_adapters_word_of_a_namesake_outweighs_a_read_that_is_under_way(ledger_path, monkeypatch):
    with Bridge(ledger_path, strict=True) as bridge:
        ledger = bridge._ledger

        def overtaken(session, source, name):
            ledger.note_no_users(source, [name])
            return False

        monkeypatch.setattr(owners, "names_no_user", overtaken)
        ledger.is_namesake("default", "handbook")
        assert ledger.is_namesake("default", "handbook")
