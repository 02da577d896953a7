"""Writers that overlap, the training queue, and a rebuild that lets others work."""

import cProfile
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace

import pytest

from feedbackbridge import Bridge, Candidate
from feedbackbridge._bridge import reports
from feedbackbridge._learning.state import without_outcomes
from feedbackbridge._ledger.backends import pipeline
from feedbackbridge._ledger.database import Sessions
from feedbackbridge._ledger.feedback import outcomes, replay, retraining, training
from feedbackbridge._model.records import RecallRecord
from feedbackbridge.testing import run_inline
from tests.support.postgres import shared_cluster
from tests.support.relay import Relay
from tests.support.toy import ask, order, pool

from .helpers import DERIVED_TABLES, Store, StoreAdapter, assert_replays, contents, size
from .test_signals import answer


@pytest.fixture
def on_postgres(postgres_url):
    with Bridge(postgres_url, strict=True, retention_days=None) as opened:
        yield opened


@contextmanager
def uncommitted(bridge, target):
    """An outcome that has drawn its seq and holds its locks."""
    with bridge._ledger.database.write(concurrent=True) as session:
        request = replace(reports.checked(bridge._parts, target, "helpful"), trust=1.0)
        outcomes.store(session, request, bridge._parts.forwarder.options)
        yield


@pytest.mark.parametrize("routed", [False, True])
def test_an_outcome_or_an_answer_takes_at_most_four_round_trips(postgres_url, routed):
    with (
        Relay(shared_cluster().port) as relay,
        Bridge(relay.reroute(postgres_url), strict=True, retention_days=None) as bridge,
    ):
        bridge._parts.forwarder.close()  # its thread would add round trips of its own
        client = bridge.wrap(Store(ana="xyz", team="uvw"), adapter=StoreAdapter(routed=routed))
        for turn in ("one", "two"):
            with bridge.turn(turn):
                client.search("Where?", "ana")
                client.search("Where?", "team")
        bridge.flush()
        for write in (
            lambda: answer(bridge, "one", ["ana-1"]),
            lambda: bridge.outcome("one", "helpful"),
            lambda: bridge.outcome("two", "helpful", memory_ids=["ana-1", "team-0"]),
            lambda: bridge.outcome("two", "wrong", memory_ids=["ana-1"]),
            lambda: bridge.outcome("two", "unhelpful", rater="bob"),
            lambda: answer(bridge, "two", ["team-2"]),
        ):
            start = relay.round_trips
            assert write()
            assert relay.round_trips - start <= 4
        assert_replays(bridge)


def test_an_outcome_does_not_wait_for_another_scopes_and_training_keeps_the_logs_order(on_postgres):
    bridge = on_postgres
    bridge.outcome(ask(bridge).id, "helpful")
    slow, other = ask(bridge), ask(bridge, scope="bob")
    with uncommitted(bridge, slow.id):
        bridge.outcome(other.id, "helpful", memory_ids=["c"])
        bridge.outcome(other.id, "wrong", memory_ids=["a"])
        answer(bridge, ask(bridge, scope="cy").id, "b")
        assert order(ask(bridge, scope="bob")) == "cbd", "evidence and withholding do not wait"
        assert size(bridge, "fb_training") == 3
    bridge.outcome(ask(bridge).id, "unhelpful")
    assert size(bridge, "fb_training") == 0
    assert_replays(bridge, weights=True)


def test_a_flush_anywhere_trains_on_what_was_left_but_not_on_what_was_retracted(on_postgres, monkeypatch):
    monkeypatch.setattr(training, "_AT_ONCE", 1)
    bridge = on_postgres
    bridge.outcome(ask(bridge).id, "helpful")
    with uncommitted(bridge, ask(bridge).id):
        left = [bridge.outcome(ask(bridge, scope="bob").id, "helpful") for _ in range(3)]
    bridge.retract(left[1])
    bridge._ledger._left_training = False  # as in another process
    bridge.flush()
    assert size(bridge, "fb_training") == 0
    assert_replays(bridge, weights=True)


def test_racing_outcomes_and_answers_on_the_same_recalls_lose_no_update(bridge):
    targets = [ask(bridge).id for _ in range(3)]

    def work(seed):
        draw = random.Random(seed)
        for _ in range(12):
            target, memory_id = draw.choice(targets), draw.choice("abc")
            if draw.random() < 0.4:
                answer(bridge, target, memory_id)
            else:
                verdict = draw.choice(["helpful", "unhelpful", "wrong"])
                bridge.outcome(
                    target, verdict, memory_ids=draw.choice([None, [memory_id]]), rater=draw.choice("xy")
                )

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(work, range(4)))
    assert_replays(bridge)


def test_racing_retries_count_once(bridge):
    with bridge.turn("small talk"):
        pass
    start = threading.Barrier(4)

    def send(target):
        start.wait()
        return bridge.outcome(target, "helpful").id

    for target in (ask(bridge).id, "small talk"):
        with ThreadPoolExecutor(4) as threads:
            assert len(set(threads.map(send, [target] * 4))) == 1


def test_a_changed_outcome_with_many_ids_does_work_in_proportion(bridge):
    """Counts function calls, and how often a pool is gone through."""

    def work(number):
        found = [Candidate(f"m{n}", f"text {n}") for n in range(number)]
        recall, named = bridge.rank("query", found, scope=str(number)), [each.id for each in found]
        bridge.outcome(recall.id, "helpful", memory_ids=named)
        with cProfile.Profile() as profile:
            bridge.outcome(recall.id, "unhelpful", memory_ids=named)
        return {each.code: each.callcount for each in profile.getstats()}

    few, many = work(60), work(600)
    assert sum(many.values()) <= 12 * sum(few.values())
    a_pass = RecallRecord.shown_ids.fget.__code__
    assert many.get(a_pass) == few.get(a_pass)
    assert_replays(bridge)


def test_a_rebuild_lets_others_write_and_keeps_withholding_throughout(
    bridge, ledger_location, short_waits, monkeypatch
):
    monkeypatch.setattr(replay, "_VOTES_AT_ONCE", 2)
    monkeypatch.setattr(retraining, "_PAGE", 2)
    for _ in range(4):
        bridge.outcome(ask(bridge).id, "helpful")
    bridge.outcome(ask(bridge, k=6).id, "wrong", memory_ids=["a"])
    served = []
    with Bridge(ledger_location, strict=True, retention_days=None) as other:

        def meanwhile(_):
            recall = ask(other, k=6)
            served.append(order(recall))
            if len(served) < 8:
                answer(other, recall.id, "b")
                other.outcome(recall.id, "helpful", memory_ids=["b"])

        bridge._ledger.rebuild(meanwhile)
    assert len(served) > 6
    assert not any("a" in each for each in served)
    assert size(bridge, "fb_training") == 0
    assert_replays(bridge, weights=True)


def test_a_rebuild_mends_rows_that_are_missing_wrong_or_stray(bridge):
    bridge.outcome(ask(bridge).id, "wrong", memory_ids=["a"])
    bridge.outcome(ask(bridge).id, "helpful")
    good = contents(bridge, DERIVED_TABLES)
    with bridge._ledger.write() as session:
        session.run("UPDATE fb_holds SET seq = 99")
        session.run("UPDATE fb_live_votes SET recall_id = 'stray' || recall_id")
        session.run("UPDATE fb_marks SET recall_id = 'a stray' WHERE memory_id = 'b'")
        session.run("UPDATE fb_evidence SET memory_id = 'stray' WHERE memory_id = 'c'")
        session.run("DELETE FROM fb_blends")
    bridge.rebuild()
    assert contents(bridge, DERIVED_TABLES) == good


def test_a_retraining_that_is_interrupted_is_finished_by_a_flush(bridge):
    bridge.outcome(ask(bridge).id, "helpful")
    wanted = contents(bridge, ["fb_blends"])
    bridge.retract(bridge.outcome(ask(bridge).id, "unhelpful"))

    def interrupt(_):
        if size(bridge, "fb_retraining"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        bridge._ledger.rebuild(interrupt)
    assert contents(bridge, ["fb_blends"]) != wanted
    bridge.flush()
    assert contents(bridge, ["fb_blends", "fb_retraining"]) == wanted


def test_only_a_signal_that_changes_no_vote_skips_the_wait_for_the_disk(on_postgres, monkeypatch):
    settings, send = [], pipeline.Pipeline.send

    def spy(self):
        if self._queued and self._queued[-1][0] == "COMMIT":
            commit = self._queued.pop()
            settings.append(self.ask("SHOW synchronous_commit"))
            self._queued.append(commit)
        send(self)

    recall = ask(on_postgres)
    monkeypatch.setattr(pipeline.Pipeline, "send", spy)
    answer(on_postgres, recall.id, "a")
    on_postgres.outcome(recall.id, "wrong")
    answer(on_postgres, recall.id, "b")
    assert [rows()[0][0] for rows in settings] == ["off", "on", "on"]


def rated_by_each(bridge, scopes):
    for scope in scopes:
        bridge.outcome(bridge.rank("q", pool(), scope=scope, k=2), "helpful", rater=scope)


def test_on_a_large_ledger_no_caller_waits_for_retraining_and_one_run_serves_all(
    bridge, ledger_location, monkeypatch
):
    monkeypatch.setattr(retraining, "_FEW_EVENTS", 2)
    rated_by_each(bridge, "abcdef")
    before, runs, afresh = contents(bridge, ["fb_blends"]), [], without_outcomes
    monkeypatch.setattr(retraining, "without_outcomes", lambda state: runs.append(state) or afresh(state))
    for scope in "abc":
        bridge.erase(scope=scope)
        bridge.flush()
    assert (runs, contents(bridge, ["fb_blends"])) == ([], before)

    with Bridge(ledger_location, strict=True, retention_days=None) as other, run_inline(other):
        ask(other)
    assert size(bridge, "fb_retraining") == 0
    assert len(runs) == 1
    assert contents(bridge, ["fb_blends"]) != before
    assert_replays(bridge, weights=True)


def test_an_erasure_lets_a_retraining_finish_and_asks_for_another(bridge):
    rated_by_each(bridge, "abc")
    bridge.retract(bridge.outcome(ask(bridge).id, "unhelpful"))
    before = contents(bridge, ["fb_blends"])
    retraining.run(Sessions(bridge._ledger.database), ["default"], lambda _: bridge.erase(scope="a"))
    assert contents(bridge, ["fb_blends"]) != before
    assert size(bridge, "fb_retraining") == 1
    assert_replays(bridge, weights=True)


UUID = "0b7e52c1-93fa-4d06-8c2e-5a1f7d9e3b4"


@pytest.mark.parametrize(
    ("ids", "scores"),
    [
        (["é\n", "[", "\x00"], [None] * 3),
        ([f"{UUID}{n}" for n in "012"], [0.5, None, -2.0]),
        ([f"passage-{UUID}{n}" for n in "012"], [0.1, 1e300, 5e-324]),
        ([f"{UUID}0", f"{UUID}1".upper(), f"{UUID}2"], [0.0, 1.0, 2.0]),
        ([f"a{UUID}0", f"b{UUID}0", f"{UUID}0"], [0.0, 1.0, 2.0]),
    ],
)
def test_a_pool_is_packed_without_loss(bridge, ids, scores):
    found = [Candidate(name, name, score) for name, score in zip(ids, scores, strict=True)]
    [stored] = bridge._ledger.turn_view(ask(bridge, candidates=found).id).recalls
    assert [(each.id, each.score) for each in stored.pool] == [(each.id, each.score) for each in found]
    assert bridge._ledger.turn_view(ask(bridge, candidates=pool("")).id).recalls[0].pool == []
