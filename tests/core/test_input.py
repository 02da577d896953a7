import asyncio
import copy
import math
import pickle
import sqlite3
import sys
import uuid
from contextlib import closing, nullcontext

import numpy as np
import pytest

import feedbackbridge as fb
from feedbackbridge import Bridge, Candidate
from feedbackbridge._turns.recorder import RECENT_RESULTS
from feedbackbridge.adapter import require_version
from tests.support.toy import QUERY, Toy, ToyAdapter, ask, dump, order, pool


def toy(bridge):
    return bridge.wrap(Toy(), adapter=ToyAdapter())


BAD_CALLS = {
    "unknown id": (lambda b, r: b.outcome("nope", "helpful"), fb.UnknownTargetError, "'nope'"),
    "no target": (lambda b, r: b.outcome(None, "helpful"), fb.UnknownTargetError, "recall_id"),
    "unknown verdict": (lambda b, r: b.outcome(r, "great"), fb.InvalidVerdictError, "'great'"),
    "number as text": (lambda b, r: b.outcome(r, "1"), fb.InvalidVerdictError, "'1'"),
    "no verdict": (lambda b, r: b.outcome(r, None), fb.InvalidVerdictError, "None"),
    "nan": (lambda b, r: b.outcome(r, math.nan), fb.InvalidVerdictError, "NaN"),
    "too high": (lambda b, r: b.outcome(r, 5), fb.InvalidVerdictError, "outside -1..1"),
    "too low": (lambda b, r: b.outcome(r, -math.inf), fb.InvalidVerdictError, "outside -1..1"),
    "below the cut": (
        lambda b, r: b.outcome(r, "wrong", memory_ids=["a", "f"]),
        fb.MemoryNotShownError,
        "'f' was not shown",
    ),
    "no ids": (lambda b, r: b.outcome(r, "wrong", memory_ids=[]), fb.InvalidInputError, "pass None"),
    "bad trust": (lambda b, r: b.outcome(r, "wrong", trust=2), fb.InvalidInputError, "0 to 1"),
    "long reason": (lambda b, r: b.outcome(r, 1, reason="x" * 10**6), fb.LimitExceededError, "reason"),
    "unknown outcome": (lambda b, r: b.retract(r.id), fb.UnknownTargetError, "No outcome"),
    "not withheld": (lambda b, r: b.release("a"), fb.UnknownTargetError, "No withheld memory"),
    "explain unknown": (lambda b, r: b.explain("nope"), fb.UnknownTargetError, "'nope'"),
    "duplicate ids": (lambda b, r: b.rank("q", pool("aba")), fb.InvalidInputError, "Duplicate.*'a'"),
    "not a candidate": (lambda b, r: b.rank("q", [{"id": "a"}]), fb.InvalidInputError, "Candidate"),
    "id not text": (lambda b, r: b.rank("q", [Candidate(1.5)]), fb.InvalidInputError, "id must be a string"),
    "bad score": (lambda b, r: b.rank("q", [Candidate("a", "", "x")]), fb.InvalidInputError, "score"),
    "negative k": (lambda b, r: b.rank("q", pool(), k=-1), fb.InvalidInputError, "k must"),
    "no query": (lambda b, r: b.rank(None, pool()), fb.InvalidInputError, "query"),
    "empty turn id": (lambda b, r: b.turn(""), fb.InvalidInputError, "turn id"),
    "unknown client": (lambda b, r: b.wrap(Toy()), fb.UnsupportedClientError, "Supported.*mem0"),
    "id as a bool": (lambda b, r: b.outcome(True, "helpful"), fb.InvalidInputError, "an integer or a UUID"),
    "attach an id": (lambda b, r: b.attach([], r.id), fb.InvalidInputError, "Recall"),
    "search for none": (lambda b, r: b.search(toy(b), None, scope="a"), fb.InvalidInputError, "query"),
    "not messages": (lambda b, r: b.remember(toy(b), ["hi"], scope="a"), fb.InvalidInputError, "'role'"),
    "pickled": (lambda b, r: pickle.dumps(b), fb.UnsupportedClientError, "each process"),
    "not wrapped": (lambda b, r: b.search(Toy(), "q", scope="a"), fb.UnsupportedClientError, "wrap"),
}


@pytest.mark.parametrize(("call", "error", "message"), BAD_CALLS.values(), ids=BAD_CALLS)
def test_bad_input_is_named_and_writes_nothing(ledger_path, call, error, message):
    with Bridge(ledger_path) as bridge:
        recall = ask(bridge)
        before = dump(bridge)
        with pytest.raises(error, match=message) as caught:
            call(bridge, recall)
        assert isinstance(caught.value, fb.FeedbackBridgeError)
        assert dump(bridge) == before


@pytest.mark.parametrize(
    "options",
    [
        {"on_wrong": "hide"},
        {"holdout": 10},
        {"trust": {"a": -1}},
        {"trust": {1.5: 0.5}},
        {"embedder": "bert"},
        {"embedder": asyncio.sleep},
        {"policy": "plain"},
        {"store_text": "false"},
    ],
    ids=lambda options: next(iter(options)),
)
def test_a_bad_option_is_named_and_creates_no_ledger(ledger_path, options):
    with pytest.raises(fb.InvalidInputError, match=next(iter(options))):
        Bridge(ledger_path, **options)
    assert not ledger_path.exists()


def test_a_folder_is_no_ledger(tmp_path):
    with pytest.raises(fb.IncompatibleLedgerError, match="folder"):
        Bridge(tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_another_database_is_left_untouched(ledger_path):
    with closing(sqlite3.connect(ledger_path)) as other:
        other.execute("CREATE TABLE invoices (amount)")
    before = ledger_path.read_bytes()
    with pytest.raises(fb.IncompatibleLedgerError, match="not a feedbackbridge ledger"):
        Bridge(ledger_path)
    assert ledger_path.read_bytes() == before


@pytest.mark.slow
def test_a_result_resolves_by_identity_while_it_is_recent(bridge):
    wrapped = toy(bridge)
    first, second = wrapped.search(QUERY), wrapped.search(QUERY)
    kept = bridge.recall_id(first)
    assert first == second
    assert kept != bridge.recall_id(second)
    with pytest.raises(fb.UnknownTargetError, match=r"copy.*recall_id.*turn"):
        bridge.outcome(copy.copy(first), "helpful")
    newer = [wrapped.search(QUERY, 1) for _ in range(RECENT_RESULTS)]
    assert bridge.recall_id(newer[0]) != kept
    with pytest.raises(fb.UnknownTargetError, match="expired"):
        bridge.outcome(first, "helpful")
    assert bridge.outcome(kept, "helpful").recall_ids == (kept,)


@pytest.mark.parametrize(
    ("given", "verdict", "value"),
    [
        *[(each, "helpful", 1) for each in ("POSITIVE", "Useful", "success", True, np.True_, 1)],
        *[(each, "unhelpful", -1) for each in ("negative", "NOT_USEFUL", "failure", False, -1.0)],
        *[(each, "wrong", -1) for each in ("VERY_NEGATIVE", "incorrect")],
        ("Outdated", "stale", -1),
        (np.float32(0.5), "helpful", 0.5),
        (0, "neutral", 0),
    ],
)
def test_the_vendors_words_and_numbers_are_accepted(bridge, given, verdict, value):
    receipt = bridge.outcome(ask(bridge), given)
    assert (receipt.verdict, receipt.value) == (verdict, value)


@pytest.mark.parametrize(
    "text",
    ["アナはどこに住んでいますか", "🙂🏠", "a\x00b", "\ud83d", "\ufdd00000", "'; DROP TABLE x; --", "?"],
    ids=ascii,
)
def test_any_text_works_in_every_field(bridge, text):
    candidates = [Candidate(f"{text}{n}", f"{text} {n}") for n in range(3)]
    with bridge.turn(text):
        bridge.rank(text, candidates, scope=text, source=text)
    bridge.outcome(text, "helpful", memory_ids=[f"{text}2"], rater=text, reason=text, correction=text)
    recall = bridge.rank(text, candidates, scope=text, source=text)
    assert recall.items.index(candidates[2]) < 2
    [lifted] = [each for each in bridge.explain(recall) if each.id == f"{text}2"]
    assert (lifted.text, lifted.scope) == (f"{text} 2", text)
    assert [(past.query, past.reason, past.rater) for past in lifted.outcomes] == [(text, text, text)]


@pytest.mark.parametrize("verdict", ["missing", "helpful", "wrong"])
def test_empty_results_and_queries_can_be_rated(bridge, verdict):
    bridge.outcome(bridge.rank("", []), verdict)
    bridge.outcome(bridge.rank("", pool(), k=0), verdict)
    assert bridge.rank("", []).items == []
    assert list(bridge.explain(bridge.rank(QUERY, []))) == []
    assert order(bridge.rank("", pool())) == "abcdef"


def test_missing_may_name_a_memory_that_was_no_candidate(bridge):
    bridge.outcome(ask(bridge, candidates=pool("abc")), "missing", memory_ids="f")
    assert "f" in order(ask(bridge))


def test_search_takes_a_numpy_count(bridge):
    assert len(bridge.search(toy(bridge), QUERY, scope="a", k=np.int64(2)).items) == 2


@pytest.mark.parametrize(
    ("installed", "supported"),
    [("1.6.6", True), ("1.7", True), ("1.10.0.dev3+g1", True), ("1.6.5", False), ("2rc1", False)],
)
def test_an_sdk_version_is_compared_in_full(monkeypatch, installed, supported):
    monkeypatch.setattr("importlib.metadata.version", lambda _: installed)
    with nullcontext() if supported else pytest.raises(fb.UnsupportedClientError, match=r"sdk>=1\.6\.6,<2"):
        require_version("sdk", at_least=(1, 6, 6), below=(2,))


def test_an_sdk_too_old_for_its_adapter_to_load_is_named(bridge, monkeypatch):
    monkeypatch.setitem(sys.modules, "feedbackbridge_adapters.letta_client", None)
    with pytest.raises(fb.UnsupportedClientError, match="version of letta_client"):
        bridge.wrap(type("Letta", (), {"__module__": "letta_client.client"})())


@pytest.mark.parametrize("name", [7, np.int64(7), uuid.UUID(int=7)], ids=repr)
def test_an_integer_or_uuid_stands_for_its_spelling_as_any_id_scope_or_rater(ledger_path, name):
    with fb.Bridge(ledger_path, strict=True, trust={name: 0.5, 8: 1}) as bridge:
        candidates = [fb.Candidate(name, "Lisbon", owner=name), fb.Candidate("other", "Porto")]
        with bridge.turn(name, user=name):
            assert bridge.rank("Where?", candidates, scope=name).items[0].id == str(name)
        assert bridge.outcome(name, "wrong", memory_ids=[name], rater=8).withheld == (str(name),)
        bridge.release(name, scope=name, rater=name)
        with bridge.turn("not theirs"):
            bridge.rank("Where?", candidates, scope=str(name))
        assert bridge.outcome("not theirs", "wrong", memory_ids=name, rater=str(name)).withheld == ()
        bridge.erase(scope=name)
        with pytest.raises(fb.UnknownTargetError):
            bridge.outcome(str(name), "helpful")


def test_the_words_that_chat_tools_use_for_thumbs_are_taken(bridge):
    recall = bridge.rank("Where?", [fb.Candidate("m1", "Lisbon")])
    for verdict, words in {
        "helpful": ["like", "thumbsUp", "Thumbs up", "THUMBS_UP", "👍", "👍🏽", "👍\ufe0f", "correct"],
        "unhelpful": ["dislike", "thumbsDown", "thumbs-down", "👎", "👎🏿"],
    }.items():
        assert {bridge.outcome(recall, word).verdict for word in words} == {verdict}
