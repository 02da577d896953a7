"""Delivery while the vendor, the network or our own process fails."""

import email.utils
import logging
import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest

from feedbackbridge import Bridge, InvalidInputError
from feedbackbridge._forwarding import claims, delivery
from feedbackbridge.adapter import Invoke
from feedbackbridge.insights import retry_outbox

from .shelf import (
    ADDS_UP,
    FINAL_SLOT,
    ONE_SLOT,
    Shelf,
    ShelfAdapter,
    entries,
    eventually,
    status,
    wrap,
)


@pytest.fixture
def bridge(either_bridge):
    return either_bridge


def queue(bridge, server, route=ONE_SLOT, memory_ids=("m1",), **options):
    hits = wrap(bridge, Shelf(server.url, **options), route, name="shelf").search("q")
    return hits, bridge.outcome(hits, "helpful", memory_ids=memory_ids)


@pytest.mark.slow
def test_429_then_503_then_down_across_a_restart_applies_each_rating_once(impatient, ledger_location, server):
    script = """if True:
        import os, sys
        from feedbackbridge import Bridge
        from tests.forwarding.shelf import Shelf, wrap
        bridge = Bridge(sys.argv[1])
        hits = wrap(bridge, Shelf(sys.argv[2])).search("q")
        bridge.outcome(hits, "helpful", memory_ids=hits)
        sys.stdin.readline()
        bridge.flush(1)
        bridge.close()
    """
    server.fail(429, retry_after=1, path="/rate")
    server.fail(503, times=1000, path="/rate")
    command = [sys.executable, "-c", script, str(ledger_location), server.url]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
        eventually(lambda: len(server.received("/rate")) >= 2, 90)
        server.stop()
        process.communicate(b"\n")
    assert process.returncode == 0
    server.recover()
    with Bridge(ledger_location) as bridge:
        wrap(bridge, Shelf(server.url))
        bridge.flush()
        assert [each.status for each in entries(bridge)] == ["queued"] * 3
        server.start()
        eventually(lambda: {each.status for each in entries(bridge)} == {"sent"})
    assert sorted(server.said) == [("m1", "helpful"), ("m2", "helpful"), ("m3", "helpful")]
    attempts = server.received("/rate")
    assert [each.status for each in attempts[:2]] == [429, 503]
    assert len({each.json["key"] for each in attempts}) == 3


@pytest.mark.parametrize("failure", [429, 503, None])
def test_the_background_retries_a_passing_failure(impatient, bridge, server, failure):
    server.fail(failure, times=2, path="/rate")
    _, receipt = queue(bridge, server)
    eventually(lambda: status(bridge, receipt) == "sent")
    assert (len(server.said), entries(bridge)[0].attempts) == (1, 3)


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_rests_the_account_in_every_process(inline, bridge, ledger_location, server, as_date):
    later = email.utils.formatdate(time.time() + 600, usegmt=True) if as_date else 600
    server.fail(429, retry_after=later, path="/rate")
    queue(bridge, server, memory_ids=["m1", "m2"])
    bridge.flush()
    with Bridge(ledger_location) as other:
        wrap(other, Shelf(server.url))
        other.flush()
        _, unaffected = queue(other, server, account="other")
        other.flush()
        assert status(other, unaffected) == "sent"
    assert [each.json["account"] for each in server.received("/rate")] == ["acme", "other"]
    assert entries(bridge)[0].next_try.timestamp() == pytest.approx(time.time() + 600, abs=120)


@pytest.mark.slow
def test_a_flush_waits_out_a_short_retry_after(by_hand, bridge, server):
    times = []
    server.gate = lambda: times.append(time.time())
    server.fail(429, retry_after=1, path="/rate")
    _, receipt = queue(bridge, server)
    bridge.flush()
    assert status(bridge, receipt) == "sent"
    assert times[1] - times[0] >= 1


def test_a_flush_goes_on_for_as_long_as_it_gets_somewhere(inline, by_hand, bridge, server):
    server.gate = lambda: len(server.requests) % 2 and server.fail(429, path="/rate")
    shelf = wrap(bridge, Shelf(server.url), ADDS_UP)
    for _ in range(4):
        hits = shelf.search("q")
        bridge.outcome(hits, "helpful", memory_ids=hits)
    bridge.flush(60)
    assert len(server.said) == 12 < len(server.received("/rate")) - 10


def test_the_backoff_grows_is_jittered_and_has_a_ceiling():
    waits = {attempts: {delivery.retry_wait(attempts) for _ in range(200)} for attempts in (1, 6, 5000)}
    assert min(map(len, waits.values())) > 100
    assert max(waits[1]) < max(waits[6]) < max(waits[5000]) <= 900


@pytest.mark.parametrize("code", [401, 409])
def test_a_refusal_is_final_visible_discreet_and_can_be_retried(inline, bridge, server, caplog, code):
    server.fail(code, path="/rate", body={"message": "key sk-secret may not rate 'Ana lives in Lisbon'"})
    with caplog.at_level(logging.DEBUG, "feedbackbridge"):
        _, receipt = queue(bridge, server)
        bridge.flush()
        bridge.flush()
    assert "feedbackbridge outbox" in caplog.text
    assert (status(bridge, receipt), len(server.received("/rate"))) == ("failed", 1)
    assert [each.note for each in entries(bridge, statuses=["failed"])] == [f"HTTPStatusError (HTTP {code})"]
    assert "sk-secret" not in caplog.text
    assert (retry_outbox(bridge, source="another"), retry_outbox(bridge)) == (0, 1)
    assert status(bridge, receipt) == "sent"


def test_a_failed_rating_that_was_overtaken_is_not_retried(by_hand, bridge, server):
    server.fail(400, path="/rate")
    hits, _ = queue(bridge, server)
    bridge.flush()
    bridge.outcome(hits, "wrong", memory_ids=["m1"])
    assert retry_outbox(bridge, unknown=True) == 0
    bridge.flush()
    assert server.said == [("m1", "wrong")]


def test_an_outage_of_days_ends_as_failed(inline, bridge, server):
    server.fail(503, times=99, path="/rate")
    _, receipt = queue(bridge, server)
    for _ in range(5):
        bridge.flush()
    assert (status(bridge, receipt), len(server.received("/rate"))) == ("queued", 26)
    with mock.patch("time.time", return_value=time.time() + 4 * 86_400):
        bridge.flush()
    assert (status(bridge, receipt), len(server.received("/rate"))) == ("failed", 27)


def test_an_entry_that_the_vendor_chokes_on_holds_up_no_other(inline, by_hand, bridge, server):
    server.fail(500, path="/rate")
    queue(bridge, server, memory_ids=["m1", "m2"])
    bridge.flush()
    first, second, third = (each.json["memory_id"] for each in server.received("/rate"))
    assert first == third != second


@pytest.mark.parametrize("failure", [503, None])
def test_what_may_have_applied_is_not_repeated_where_that_would_count_twice(inline, bridge, server, failure):
    server.fail(failure, applied=True, path="/rate")
    _, receipt = queue(bridge, server, ADDS_UP)
    bridge.flush()
    assert (retry_outbox(bridge), status(bridge, receipt), len(server.said)) == (0, "unknown", 1)
    assert retry_outbox(bridge, unknown=True) == 1


def test_what_provably_did_not_apply_is_repeated_on_any_route(inline, by_hand, bridge, server):
    _, receipt = queue(bridge, server, ADDS_UP, headers={"Connection": "close"})
    server.stop()
    bridge.flush()
    assert entries(bridge)[0].note == "ConnectError"
    server.start().fail(429, path="/rate")
    bridge.flush()
    assert (status(bridge, receipt), len(server.said)) == ("sent", 1)


def test_a_rating_of_two_calls_is_not_repeated_once_the_first_has_applied(inline, by_hand, bridge, server):
    class TwoCalls(ShelfAdapter):
        def forward(self, client, delivery):
            yield from super().forward(client, delivery)
            yield Invoke(client.search, "q")

    hits = bridge.wrap(Shelf(server.url), adapter=TwoCalls(ADDS_UP)).search("q")
    server.fail(429, path="/search")
    receipt = bridge.outcome(hits, "helpful", memory_ids=["m1"])
    bridge.flush()
    assert (status(bridge, receipt), len(server.said)) == ("unknown", 1)


def test_a_retraction_is_sent_if_the_rating_may_have_arrived(inline, by_hand, bridge, server):
    server.fail(503, applied=True, times=50, path="/rate")
    _, receipt = queue(bridge, server)
    bridge.flush()
    server.recover()
    bridge.retract(receipt)
    bridge.flush()
    assert server.said[-1] == ("m1", None)


@pytest.mark.slow
def test_a_slow_vendor_holds_up_neither_outcomes_nor_a_flush_and_keeps_its_claim(
    impatient, bridge, ledger_location, server, stalled, monkeypatch
):
    monkeypatch.setattr(delivery, "LEASE_SECONDS", 8)
    hits, _ = queue(bridge, server, timeout=60)
    assert stalled.arrived.wait(30)
    server.gate = None

    def lease():
        with bridge._ledger.read() as session:
            return session.all("SELECT due FROM fb_outbox WHERE status = 'sending'")[0][0]

    changed, granted = bridge.outcome(hits, "wrong", memory_ids=["m1"]), lease()
    bridge.flush(0.1)
    with Bridge(ledger_location) as other:
        wrap(other, Shelf(server.url))
        eventually(lambda: lease() > granted + 0.5)
    assert server.said == []
    stalled.go.set()
    eventually(lambda: status(bridge, changed) == "sent")
    assert server.said == [("m1", "helpful"), ("m1", "wrong")]


@pytest.mark.parametrize("route", [FINAL_SLOT, ADDS_UP], ids=["final", "adds up"])
def test_a_vote_retracted_on_its_way_is_dropped_if_that_attempt_fails(bridge, server, stalled, route):
    server.fail(429, path="/rate")
    _, receipt = queue(bridge, server, route, timeout=60)
    assert stalled.arrived.wait(30)
    assert bridge.retract(receipt).forwarding == {"shelf": "unsupported"}
    stalled.go.set()
    bridge.flush()
    assert (status(bridge, receipt), server.said) == (None, [])


@pytest.mark.parametrize(
    ("route", "expected"), [(ONE_SLOT, "sent"), (ADDS_UP, "unknown")], ids=["safe", "not"]
)
def test_the_claim_of_a_crashed_process_lapses(inline, by_hand, bridge, server, route, expected):
    _, receipt = queue(bridge, server, route)
    with bridge._ledger.write() as session:
        [account] = claims.accounts(session)
        claim = claims.claim(session, account, time.time(), 600)
    bridge.flush()
    assert (status(bridge, receipt), server.said) == ("queued", [])
    with bridge._ledger.write() as session:
        claims.renew(session, [claim.entry], time.time() - 1)
    bridge.flush()
    assert (status(bridge, receipt), len(server.said)) == (expected, expected == "sent")


def test_several_senders_share_a_backlog_without_repeating_an_entry(bridge, ledger_location, server):
    def send(_):
        with Bridge(ledger_location) as sender:
            wrap(sender, Shelf(server.url), ADDS_UP)
            sender.flush(60)

    with Bridge(ledger_location) as searcher:
        recall_id = searcher.recall_id(wrap(searcher, Shelf(server.url), ADDS_UP).search("q"))
    for n in range(1, 16):
        bridge.outcome(recall_id, n / 16, memory_ids=["m1", "m2"], rater=f"rater {n}")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(send, range(4)))
    for memory_id in ("m1", "m2"):
        values = [each["value"] for each in server.ratings if each["memory_id"] == memory_id]
        assert values == [n / 16 for n in range(1, 16)]


@pytest.mark.parametrize("seed", range(2))
def test_whatever_happens_one_slot_ends_up_with_the_best_live_vote(impatient, bridge, server, seed):
    draw, live = random.Random(seed), {}
    shelf = wrap(bridge, Shelf(server.url))
    recalls = [bridge.recall_id(shelf.search("q")) for _ in range(2)]
    for n in range(1, 41):
        if draw.random() < 0.3:
            failure = draw.choice([429, 503, None])
            server.fail(failure, applied=failure != 429 and draw.random() < 0.5, path="/rate")
        if live and draw.random() < 0.4:
            bridge.retract(live.pop(draw.choice(sorted(live)))[1])
        else:
            key = recall_id, rater, memory_id = (
                draw.choice(recalls),
                draw.choice(["op", "guest"]),
                f"m{n % 2 + 1}",
            )
            live[key] = n, bridge.outcome(recall_id, n / 64, memory_ids=[memory_id], rater=rater)
        time.sleep(draw.random() / 50)
    server.recover()
    eventually(lambda: not entries(bridge, statuses=["queued"]))
    for memory_id in ("m1", "m2"):
        votes = [(rater == "op", n) for (_, rater, rated), (n, _) in live.items() if rated == memory_id]
        held = [each["value"] for each in server.ratings if each["memory_id"] == memory_id]
        assert [0, *held][-1] == max(votes, default=(0, 0))[1] / 64


@pytest.mark.parametrize("timeout", [-1, float("nan"), "5", None])
def test_a_bad_timeout_is_refused(ledger_path, timeout):
    with Bridge(ledger_path) as bridge, pytest.raises(InvalidInputError, match="timeout"):
        bridge.flush(timeout)
