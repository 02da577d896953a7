import dataclasses
import io
import json
import shutil
import sqlite3
from pathlib import Path
from typing import get_args

import pytest

from feedbackbridge import Bridge, Candidate, InvalidInputError, LedgerError, insights
from feedbackbridge._ledger import log
from feedbackbridge._ledger.database import insert
from feedbackbridge._ledger.erasing import erasure_requests
from feedbackbridge._ledger.migrations import columns, primary_keys
from feedbackbridge._model.records import Event, Member, RecallRecord
from feedbackbridge.insights._transfer import schema
from tests.ledger.helpers import DERIVED_TABLES, delete_memories

from .traffic import (
    DAY,
    MIXED,
    PLACES,
    Clock,
    ask,
    eventful,
    haphazard,
    ids,
    learn_from_answers,
    notes_on,
    signalled,
    simulate,
    suspect,
)

CARRIED_OTHERWISE = ("fb_recalls", "fb_recall_scopes", "fb_events", "fb_votes", "fb_meta", *DERIVED_TABLES)
NOT_RESTORED = ("fb_ballots", "fb_outbox", "fb_pauses", "fb_training", "fb_retraining", "fb_tombstones")


def exported(bridge):
    stream = io.StringIO()
    insights.export(bridge, stream)
    return stream.getvalue()


def restore(bridge, text, **options):
    return insights.import_file(bridge, io.BytesIO(text.encode()), **options)


def tables(bridge):
    with bridge._ledger.read() as session:
        return {
            name: sorted(session.all(f"SELECT * FROM {name}"), key=repr)
            for name in primary_keys().keys() - {"fb_meta", *NOT_RESTORED}
        }


def fill(path, clock):
    """Leaves a row in every table."""
    with Bridge(path, strict=True, retention_days=None, holdout=0.2) as bridge:
        ask(bridge, "long ago")
        clock.at += 5 * DAY
        bridge.prune(1)
        simulate(bridge, turns=12, seed=1, gain=True)
    with Bridge(path, strict=True, retention_days=None) as bridge:
        eventful(bridge)
        signalled(bridge)
        insights.import_file(bridge, io.BytesIO(b"target,verdict,rater\nmsg-2,like,kim"))
        with bridge.turn("hello", user="ana"):
            pass
        bridge.outcome("hello", "like")
        suspect(bridge, "porto")
        for text in ("Kim lives in Oslo", "Kim lives in Bergen"):
            homes = [Candidate("bergen", "Kim lives in Bergen"), Candidate("oslo", "Kim lives in Oslo")]
            bridge.correct(bridge.rank("Where does Kim live?", homes, scope="kim"), text)
        job = bridge.rank("Job?", [Candidate("job", "Kim cooks and sails")], scope="kim")
        bridge.record_answer(job, "Kim cooks and sails.")
        bridge.correct(job, "Kim never cooks")
        delete_memories(bridge, "default", ["billing-0"])
        insights.resolve(bridge, lambda item: "done" if item.memory_id == "lisbon" else None)
        with bridge._ledger.write() as session:
            session.run("INSERT INTO fb_queued_deletes VALUES ('kept', NULL), ('expiring', 2e9)")
            erasure_requests.add(session, [erasure_requests.Erasure("default", ["nobody"])])
            session.run("INSERT INTO fb_echoes SELECT recall_id, seq, memory_id FROM fb_votes WHERE seq = 2")
            for table in (
                "fb_tokens",
                "fb_namesakes",
                "fb_owners",
                "fb_judged",
                "fb_judge_calls",
                "fb_readings",
            ):
                filler = {"TEXT": "x", "DOUBLE": 2e9}  # a time that upkeep does not find expired
                row = {name: filler.get(each.type, 1) for name, each in columns(table).items()}
                session.run(insert(table, ", ".join(row)), list(row.values()))


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    """A filled ledger's file, and its clock. Each test gets a copy of both."""
    path, clock = tmp_path_factory.mktemp("history") / "ledger.db", Clock()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("time.time", clock.now)
        fill(path, clock)
    return path, clock.at


@pytest.fixture
def origin(history, tmp_path, clock):
    path, clock.at = history
    shutil.copy(path, tmp_path / "origin.db")
    with Bridge(tmp_path / "origin.db", strict=True, retention_days=None) as bridge:
        yield bridge


def test_a_restored_ledger_equals_the_rebuilt_original_and_ranks_alike(origin, either, shrink_pages):
    shrink_pages(7)
    text = exported(origin)
    done = restore(either, text)
    origin.rebuild()
    assert not [name for name, rows in tables(origin).items() if not rows], "the sample must fill every table"
    assert tables(either) == tables(origin)
    assert exported(either) == text
    assert done.new_outcomes == text.count('"type":"outcome"')
    assert insights.stats(either) == insights.stats(origin)
    for query in ("Where does Ana live?", "What does Ana drink?", "Something else"):
        assert ids(ask(either, query)) == ids(ask(origin, query)) != [each.id for each in PLACES[:3]]
    either.outcome("answer-1", "unhelpful", rater="late")


def test_the_log_forgets_no_table_and_no_field():
    accounted = {*log.TABLES.values(), *CARRIED_OTHERWISE, *NOT_RESTORED}
    assert accounted == primary_keys().keys(), "Put a new table in one of the three lists in _ledger/log.py."
    of_events = {name for model in schema.EVENTS.values() for name in model.model_fields}
    assert {*Event._fields} - {"kind"} <= of_events
    assert {*get_args(Event.__annotations__["kind"])} == schema.EVENTS.keys()
    assert {*Member._fields} - {"copy_key"} <= schema.Candidate.model_fields.keys()  # it goes with the memory
    of_recalls = {field.name for field in dataclasses.fields(RecallRecord) if field.init}
    assert of_recalls - {"pool", "withheld", "fingerprint", "trace"} == schema.RECALL.model_fields.keys()
    documented = (Path(__file__).parents[2] / "docs/tables.md").read_text()
    assert not [kind for kind in (*schema.ROWS, *schema.EVENTS) if f"`{kind}`" not in documented]


def test_what_answers_taught_is_restored_after_they_have_expired(tmp_path, either, clock):
    with Bridge(tmp_path / "origin.db", strict=True, retention_days=None) as origin:
        learn_from_answers(origin)
        clock.at += DAY
        assert origin.prune(0.5)
        restore(either, text := exported(origin))
        assert '"type":"signal",' not in text
        assert insights.stats(either).learning["default"].inputs == ("answers",)
        assert ids(ask(either, "billing", candidates=notes_on("billing"), k=4))[0] == "billing-2"


def test_a_restore_writes_in_short_transactions_and_can_be_completed(origin, either, monkeypatch):
    text, real, begun = exported(origin), either._ledger.database.write, []

    def write():
        begun.append(1)
        if len(begun) == 6:
            raise LedgerError("The ledger is down.")
        return real()

    monkeypatch.setattr(either._ledger.database, "write", write)
    restore(either, text, dry_run=True)
    assert not begun
    with pytest.raises(LedgerError, match="Import the same log again"):
        restore(either, text)
    assert any("restore is unfinished" in check.detail for check in insights.doctor(either))
    assert "lisbon" not in ids(ask(either, k=4)), "withholding comes first"
    assert restore(either, text).new_outcomes == text.count('"type":"outcome"')
    assert insights.doctor(either).ok
    assert insights.stats(either).verdicts == insights.stats(origin).verdicts


def test_a_log_with_an_erased_scope_restores_too(origin, bridge):
    origin.erase(scope="team")
    restore(bridge, exported(origin))
    origin.rebuild()
    assert tables(bridge) == tables(origin)


def test_restoring_twice_or_into_the_original_changes_nothing(origin, bridge):
    text = exported(origin)
    restore(bridge, text)
    bridge.outcome(ask(bridge), "helpful")
    for each in (bridge, origin):
        before = tables(each)
        assert restore(each, text).new_outcomes == 0
        assert tables(each) == before


def test_an_old_log_cannot_bring_back_what_was_erased(origin):
    text = exported(origin)
    origin.erase(scope="ana")
    with pytest.raises(InvalidInputError, match="may have been erased"):
        restore(origin, text)
    assert "Lisbon" not in exported(origin)


def test_nor_when_the_erasure_left_the_ledger_empty(bridge):
    bridge.outcome(ask(bridge), "helpful")
    text = exported(bridge)
    bridge.erase(scope="ana")
    with pytest.raises(InvalidInputError, match="may have been erased"):
        restore(bridge, text)


@pytest.mark.parametrize("store_text", [True, False])
@pytest.mark.parametrize("seed", range(3))
def test_a_random_history_restores_and_ranks_alike(tmp_path, bridge, seed, store_text):
    with Bridge(tmp_path / "origin.db", strict=True, store_text=store_text) as origin:
        haphazard(origin, seed)
        restore(bridge, exported(origin))
        assert insights.review(bridge, include_done=True) == insights.review(origin, include_done=True)
        assert insights.gaps(bridge) == insights.gaps(origin)
        origin.rebuild()
        assert tables(bridge) == tables(origin)
        orders = [
            [ids(ask(each, scope=scope, candidates=MIXED, k=8)) for scope in ("ana", "bob")]
            for each in (origin, bridge)
        ]
        assert orders[0] == orders[1] != [[each.id for each in MIXED]] * 2


def test_another_ledgers_log_is_refused(origin, bridge):
    ask(bridge)
    with pytest.raises(InvalidInputError, match="another ledger's log"):
        restore(bridge, exported(origin))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[: text.rindex('{"type":"end"')], "cut short"),
        (lambda text: text[: len(text) // 2], r"Line \d+: .* is not JSON"),
        (lambda text: text.split("\n", 1)[1], "without its header"),
        (lambda text: text + text, "more after the log's end"),
        (lambda text: text.replace('"version":2', '"version":3'), "version 3.*Upgrade"),
        (lambda text: text.replace('"version":2', '"version":"2"'), "'version' cannot be '2'"),
        (lambda text: text.replace('"key":"', '"key":"x'), "key or seq is damaged"),
        (
            lambda text: text.replace('"verdict":"stale"', '"verdict":"meh"'),
            r"Line \d+: Unknown verdict 'meh'",
        ),
        (lambda text: text.replace('"trust":0.5', '"trust":NaN'), "'trust' cannot be nan"),
        (lambda text: text.replace('"rater":"kim"', '"rater":7'), "'rater' cannot be 7"),
        (lambda text: text.replace('"shown":[0,', '"shown":[9,'), "candidates .* are damaged"),
        (lambda text: text.replace('"candidates":[', '"candidates":[3,'), r"Line 2: "),
        (lambda text: text.replace('"used":"[', '"used":"[x'), "'used' cannot be"),
        (lambda text: text.replace('"entries":"', '"entries":"!'), "'entries' cannot be"),
        (lambda text: text.replace('"sketch":', '"drawing":'), "Line 2: .* no field 'sketch'"),
        (lambda text: text.replace('"type":"turn"', '"type":"tern"'), "Unknown type of record 'tern'"),
        (
            lambda text: "".join(line for line in text.splitlines(True) if '"release"' not in line),
            "had .* records",
        ),
    ],
)
def test_a_damaged_log_is_refused_whole(origin, bridge, damage, message):
    before = exported(bridge)
    with pytest.raises(InvalidInputError, match=message):
        restore(bridge, damage(exported(origin)))
    assert exported(bridge) == before


def test_a_bridge_that_stores_no_text_restores_none_and_still_withholds(origin, ledger_path):
    with Bridge(ledger_path, strict=True, store_text=False) as bridge:
        restore(bridge, exported(origin))
        assert "Ana lives in Lisbon" not in exported(bridge)
        assert "Where does Ana live?" not in exported(bridge)
        assert "In Lisbon" not in exported(bridge)
        assert "I moved" not in exported(bridge)
        assert "lisbon" not in ids(ask(bridge))


def test_a_dry_run_restores_nothing(origin, bridge):
    before = exported(bridge)
    assert restore(bridge, exported(origin), dry_run=True).new_outcomes > 0
    assert exported(bridge) == before


def test_a_log_survives_gzip_a_windows_editor_and_indenting(origin, tmp_path):
    insights.export(origin, tmp_path / "log.jsonl.gz")
    (tmp_path / "log.txt").write_bytes(("\r\n" + exported(origin).replace("\n", "\r\n\r\n")).encode("utf-16"))
    assert (tmp_path / "log.jsonl.gz").stat().st_mode & 0o077 == 0
    records = [json.loads(line) for line in exported(origin).splitlines()]
    (tmp_path / "log.json").write_text(json.dumps(records, indent=2))
    for name in ("log.jsonl.gz", "log.txt", "log.json"):
        with Bridge(tmp_path / f"{name}.db") as other:
            insights.import_file(other, tmp_path / name)
            assert exported(other) == exported(origin)


def test_the_log_is_one_moment_even_while_outcomes_arrive(either):
    either.outcome(ask(either), "helpful")

    class Busy(io.StringIO):
        def write(self, text):
            either.outcome(ask(either), "unhelpful")
            return super().write(text)

    insights.export(either, stream := Busy())
    kinds = [json.loads(line)["type"] for line in stream.getvalue().splitlines()]
    assert (kinds.count("recall"), kinds.count("outcome")) == (1, 1)


def test_a_failed_export_leaves_the_earlier_file(origin, tmp_path):
    def interrupt(rows):
        raise KeyboardInterrupt

    (folder := tmp_path / "out").mkdir()
    (folder / "log.jsonl").write_text("earlier")
    with pytest.raises(KeyboardInterrupt):
        insights.export(origin, folder / "log.jsonl", progress=interrupt)
    assert [path.read_text() for path in folder.iterdir()] == ["earlier"]


def test_an_export_never_overwrites_a_database(origin, tmp_path):
    with sqlite3.connect(tmp_path / "other.db") as other:
        other.execute("CREATE TABLE t (x)")
    for name in ("origin.db", "origin.db-wal", "other.db"):
        with pytest.raises(InvalidInputError, match="is a database"):
            insights.export(origin, tmp_path / name)
