import random
from contextlib import suppress

import pytest

from feedbackbridge import Bridge, Candidate, InvalidInputError, LedgerError, UnknownTargetError
from feedbackbridge._learning.windows import read_window
from feedbackbridge._ledger import migrations
from feedbackbridge._ledger.backends import sqlite
from feedbackbridge._ledger.database import insert
from feedbackbridge._ledger.erasing import erasure, erasure_queue, erasure_requests
from feedbackbridge._ledger.erasing.erasure_requests import Erasure
from feedbackbridge._ledger.erasing.whose_rows import Rows, having
from feedbackbridge._model.text import rater_tag
from tests.support.toy import ask, order, pool

from .helpers import (
    Store,
    StoreAdapter,
    assert_replays,
    contents,
    delete_memories,
    mentions,
    on_disk,
    rows,
    size,
)

MARK = "zq7marker"


def wrap(bridge, name="store", **options):
    vendor = Store(
        **{MARK: [f"{MARK} fact {n}" for n in range(4)]}, bob=[f"bob's fact {n}" for n in range(4)]
    )
    return bridge.wrap(vendor, name=name, adapter=StoreAdapter(**options))


def fill(bridge, client, owner):
    """Puts the owner's name in every place that takes text."""
    with bridge.turn(f"{owner}-turn", context={"trace": owner}) as turn:
        hits = client.search(f"{owner} asks", owner)
        turn.drop(client.search(f"{owner} asks again", owner))
    turn.add_id(f"{owner}-answer")
    turn.annotate({"step": owner})
    view = bridge._ledger.turn_view(f"{owner}-answer")
    bridge._ledger.store_answer(view, f"{owner} is told", {view.recalls[0].id: [f"{owner}-2"]})
    notes = {"rater": owner, "reason": f"{owner} says", "correction": f"{owner} corrects"}
    bridge.outcome(hits, "wrong", memory_ids=[f"{owner}-0", f"{owner}-1"], **notes)
    bridge.release(
        f"{owner}-1", rater=owner, source=rows(bridge, "SELECT source FROM fb_recalls ORDER BY id DESC")[0][0]
    )
    bridge.outcome(hits, "helpful", memory_ids=[f"{owner}-2"], **notes)
    bridge.outcome(hits, "missing", memory_ids=[f"{owner}-elsewhere"], **notes)
    bridge.retract(bridge.outcome(f"{owner}-answer", "unhelpful", **notes))
    return hits


@pytest.mark.parametrize("how", ["erase", "delete_all"])
def test_a_scope_leaves_no_trace_and_others_are_untouched(bridge, tmp_path, ledger_location, how):
    client = wrap(bridge, routed=True)
    fill(bridge, client, "bob")
    before = contents(bridge)
    hits = fill(bridge, client, MARK)
    client.delete(f"{MARK}-3")
    assert len(mentions(bridge, MARK)) > 8
    bridge.erase(scope=MARK) if how == "erase" else client.delete_all(MARK)
    bridge.flush()

    if not ledger_location.startswith("postgresql:"):
        assert on_disk(tmp_path, [MARK, "bob"]) == ["bob"]
    shared = {"fb_meta": None, "fb_tombstones": None, "fb_blends": None}
    assert contents(bridge) | shared == before | shared
    for target in (hits, f"{MARK}-answer"):
        with pytest.raises(UnknownTargetError):
            bridge.outcome(target, "wrong", reason=MARK)
    assert mentions(bridge, MARK) == []
    assert_replays(bridge)


def test_a_copy_and_a_reset_each_cover_every_table(bridge, tmp_path):
    client = wrap(bridge, routed=True)
    client.search("expires", "bob")
    bridge.prune(0)
    fill(bridge, client, MARK)
    client.delete(f"{MARK}-1")
    with bridge.turn("searched nothing"):
        pass
    with bridge._ledger.write() as session:  # what the calls above do not leave
        session.run("INSERT INTO fb_training SELECT 1, id, source, 'answer' FROM fb_recalls")
        session.run("INSERT INTO fb_echoes SELECT recall_id, seq, memory_id FROM fb_votes")
        erasure_requests.add(session, [Erasure("store", ["nobody"])])
    for table in migrations.primary_keys().keys() - contents(bridge).keys():
        columns = migrations.columns(table)
        row = [{"TEXT": "store", "BLOB": b""}.get(each.type, 1) for each in columns.values()]
        with bridge._ledger.write() as session:
            session.run(insert(table, ", ".join(columns)), row)
    with Bridge(tmp_path / "copy.db") as copy:
        bridge._ledger.copy_to(copy._ledger)
        # PostgreSQL keeps part of the last seq in a sequence, and a copy keeps all of it in fb_meta.
        assert contents(copy) | {"fb_meta": None} == contents(bridge) | {"fb_meta": None}
        meta = """SELECT name, value FROM fb_meta WHERE name <> 'seq'
                  UNION SELECT 'seq', CAST(seq AS TEXT) FROM fb_last_seq"""
        assert sorted(rows(copy, meta)) == sorted(rows(bridge, meta))
    client.reset()
    bridge.flush()
    of_no_source = {*having(Rows.NOBODYS), *having(Rows.OF_USER), "fb_namesakes"}
    assert set(contents(bridge)) == of_no_source


def test_real_mem0s_deletes_reach_the_file(mem0, ledger_path):
    with Bridge(ledger_path, strict=True) as bridge:
        memory = bridge.wrap(mem0)
        for text in ("Ana lives in firstsecret", "Ana works at secondsecret"):
            memory.add(text, user_id=MARK, infer=False)
        hits = memory.search("Where does Ana live, thirdsecret?", filters={"user_id": MARK})
        bridge.outcome(hits, "stale", memory_ids=[hits["results"][0]["id"]], reason="fourthsecret")
        secrets = ["firstsecret", "secondsecret", "thirdsecret", "fourthsecret", MARK]
        assert on_disk(ledger_path.parent, secrets) == secrets
        memory.delete(hits["results"][0]["id"])
        assert on_disk(ledger_path.parent, secrets) == ["secondsecret", "thirdsecret", MARK]
        memory.delete_all(user_id=MARK)
        assert on_disk(ledger_path.parent, secrets) == []


@pytest.mark.slow
def test_no_copy_is_left_where_rows_moved_between_pages(ledger_path):
    draw = random.Random(1)
    scopes = [f"<{draw.getrandbits(40):x}>" for _ in range(60)]
    with Bridge(ledger_path, strict=True) as bridge:
        for n in range(600):
            scope = draw.choice(scopes)
            found = [
                Candidate(f"{scope}{each}", scope + "x" * each * 9) for each in draw.sample(range(20), 4)
            ]
            with bridge.turn(f"{scope}{n}"):
                bridge.rank(scope, found, scope=scope)
        for scope in scopes[:45]:
            bridge.erase(scope=scope)
            assert on_disk(ledger_path.parent, [scope, scopes[-1]]) == [scopes[-1]]


@pytest.mark.slow
def test_a_search_during_the_rewrite_withholds_and_is_recorded_afterwards(ledger_path, monkeypatch):
    served, attempt = [], sqlite._try

    def search_once():
        if not served:
            served.append(ask(other))

    def watched(session, sql):
        if sql == "VACUUM":
            session.connection.set_progress_handler(search_once, 100)  # called from inside the statement
        return attempt(session, sql)

    with Bridge(ledger_path, strict=True) as bridge, Bridge(ledger_path) as other:
        bridge.outcome(ask(bridge), "wrong", memory_ids=["a"])
        ask(bridge, scope=MARK)
        monkeypatch.setattr(sqlite, "_try", watched)
        bridge.erase(scope=MARK)
        assert [order(each) for each in served] == ["bcd"]
        assert other.outcome(served[0], "helpful").recall_ids == (served[0].id,)


def test_a_delete_does_not_rewrite_a_large_file_and_says_so(ledger_path, monkeypatch, caplog):
    monkeypatch.setattr(erasure_queue, "_REWRITE_AFTER_DELETE_ALL", 1000)
    with Bridge(ledger_path, strict=True) as bridge:
        client = wrap(bridge)
        fill(bridge, client, MARK)
        client.delete_all(MARK)
        assert mentions(bridge, MARK) == []
    assert "bridge.erase() clears them" in caplog.text


def test_erase_raises_while_a_reader_keeps_the_old_pages(ledger_path, short_waits):
    with Bridge(ledger_path, strict=True, retention_days=None) as bridge:
        fill(bridge, wrap(bridge), MARK)
        with bridge._ledger.read(consistent=True) as session:
            session.all("SELECT * FROM fb_recalls")
            with pytest.raises(LedgerError, match="once the read has ended"):
                bridge.erase(scope=MARK)
        bridge.erase(scope=MARK)
        assert on_disk(ledger_path.parent, [MARK]) == []


def test_a_vendors_delete_erases_only_that_source(bridge):
    one, other = wrap(bridge, "one"), wrap(bridge, "other")
    with bridge.turn("both"):
        one.search("q", MARK), other.search("q", MARK)
    one.search("q", "bob")
    receipt = bridge.outcome("both", "wrong", memory_ids=[f"{MARK}-0"], reason="quotes it")
    one.delete_all(MARK)
    assert rows(bridge, "SELECT source, scope FROM fb_recalls ORDER BY 1") == [
        ("one", "bob"),
        ("other", MARK),
    ]
    assert bridge.receipt(receipt).withheld == (f"{MARK}-0",)
    assert mentions(bridge, "quotes it") == []
    other.reset()
    assert mentions(bridge, "other") == mentions(bridge, MARK) == []
    assert size(bridge, "fb_recalls") == 1
    assert_replays(bridge)


def test_a_scope_larger_than_a_batch(bridge, monkeypatch):
    monkeypatch.setattr(erasure, "RECALLS", 4)
    for n in range(14):
        recall = ask(bridge)
        if n % 5 == 0:
            bridge.outcome(recall.id, "helpful")
    bridge.erase(scope="ana")
    assert set(contents(bridge)) <= {"fb_meta", "fb_blends", "fb_tombstones"}


@pytest.mark.parametrize("how", ["erase", "delete", "reset"])
def test_unsent_forwards_go_too(bridge, ledger_location, how):
    with Bridge(ledger_location, strict=True) as searcher:
        client = wrap(searcher, routed=True)
        targets = {owner: searcher.recall_id(client.search("q", owner)) for owner in (MARK, "bob")}
    for owner, target in targets.items():
        assert bridge.outcome(target, "helpful", memory_ids=[f"{owner}-0"]).forwarding == {"store": "queued"}
    {
        "erase": lambda: bridge.erase(scope=MARK),
        "delete": lambda: delete_memories(bridge, "store", [f"{MARK}-0"]),
        "reset": lambda: bridge._ledger.erase(Erasure("store", everything=True)).result(),
    }[how]()
    assert rows(bridge, "SELECT memory_id FROM fb_outbox") == ([] if how == "reset" else [("bob-0",)])


class TestOneMemory:
    def test_its_text_notes_and_evidence_go(self, bridge):
        recall = ask(bridge)
        bridge.outcome(recall.id, "helpful", memory_ids=["b", "c"], reason="names it")
        bridge.retract(bridge.outcome(recall.id, "unhelpful", correction="shows it"))
        bridge.outcome(recall.id, "helpful", memory_ids=["a"], reason="about another")
        delete_memories(bridge, "default", ["c", "never seen"])
        for text in ("memory c", "names it", "shows it", "never seen"):
            assert mentions(bridge, text) == []
        assert mentions(bridge, "about another") == ["fb_events"]
        assert rows(bridge, "SELECT memory_id FROM fb_evidence ORDER BY 1") == [("a",), ("b",)]
        assert_replays(bridge)

    def test_late_feedback_recreates_nothing(self, bridge):
        recall = ask(bridge)
        delete_memories(bridge, "default", ["a"])
        with pytest.raises(UnknownTargetError, match="has been deleted"):
            bridge.outcome(recall.id, "wrong", memory_ids=["a"], reason="memory a")
        bridge.outcome(recall.id, "unhelpful", reason="memory a")
        assert mentions(bridge, "memory a") == []
        assert rows(bridge, "SELECT memory_id FROM fb_evidence ORDER BY 1") == [("b",), ("c",)]

    @pytest.mark.parametrize("way_back", ["release old", "release new", "retract", "erase"])
    def test_withheld_text_stays_withheld_if_it_returns(self, bridge, way_back):
        receipt = bridge.outcome(ask(bridge).id, "wrong", memory_ids=["a"])
        delete_memories(bridge, "default", ["a"])
        assert mentions(bridge, "memory a") == []
        assert_replays(bridge)
        returned = [Candidate("z", "Memory  A"), *pool("bc")]
        assert order(ask(bridge, candidates=returned)) == "bc"
        {
            "release old": lambda: bridge.release("a"),
            "release new": lambda: bridge.release("z"),
            "retract": lambda: bridge.retract(receipt),
            "erase": lambda: bridge.erase(scope="ana"),
        }[way_back]()
        assert order(ask(bridge, candidates=returned)) == "zbc"

    def test_a_new_memory_under_the_same_id_can_be_rated(self, bridge):
        ask(bridge)
        delete_memories(bridge, "default", ["c"])
        bridge.outcome(ask(bridge).id, "helpful", memory_ids=["c"])
        assert order(ask(bridge)).index("c") < 2
        assert_replays(bridge)


class TestSharedRecalls:
    MIXED = (
        *pool("ab", owner="team"),
        Candidate(f"{MARK}-id", f"{MARK} text", owner=MARK),
        *pool("cd", owner="team"),
    )

    @pytest.mark.parametrize("asker", [MARK, None])
    def test_what_the_scope_taught_about_others_stays(self, bridge, asker):
        with bridge.turn(f"{MARK}-turn", context={"user": MARK}):
            recall = ask(bridge, f"{MARK} asks", self.MIXED, scope=asker, k=5)
        for verdict, named in [
            ("helpful", "d"),
            ("wrong", f"{MARK}-id"),
            ("missing", f"{MARK}-x"),
        ]:
            bridge.outcome(recall.id, verdict, memory_ids=[named], rater=MARK, reason=MARK)
        bridge.outcome(recall.id, "wrong", memory_ids=["a"], reason=MARK)
        bridge.outcome(recall.id, "helpful", correction=MARK)

        def teams():
            sql = "SELECT entries FROM fb_evidence WHERE scope = 'team' ORDER BY memory_id"
            windows = [read_window(window).copy() for (window,) in rows(bridge, sql)]
            raters = {int(tag) for window in windows for tag in window["entry"]["rater"]}
            for window in windows:
                window["entry"]["rater"] = 0
            return [window.tobytes() for window in windows], rater_tag(MARK) in raters

        learned, is_theirs = teams()
        assert is_theirs
        bridge.erase(scope=MARK)

        assert mentions(bridge, MARK) == []
        assert learned
        assert teams() == (learned, False)
        with pytest.raises(UnknownTargetError):
            bridge.outcome(recall.id, "unhelpful", reason=MARK)
        assert_replays(bridge)
        again = ask(bridge, "other", pool("abcd"), scope="team")
        assert [each.id for each in bridge.explain(again.id) if each.withheld] == ["a"]
        bridge.erase(scope="team")
        assert set(contents(bridge)) <= {"fb_meta", "fb_blends", "fb_tombstones"}

    def test_another_scopes_recall_keeps_its_query_and_can_still_be_rated(self, bridge):
        with bridge.turn("team-turn"):
            ask(bridge, "the team asks", self.MIXED, scope="team", k=5)
        bridge.outcome("team-turn", "wrong", memory_ids=[f"{MARK}-id"], reason=MARK)
        bridge.erase(scope=MARK)
        assert mentions(bridge, MARK) == []
        assert bridge.explain("team-turn").recalls[0].query == "the team asks"
        assert bridge.outcome("team-turn", "stale", memory_ids=["b"]).withheld == ("b",)
        bridge.outcome("team-turn", "helpful")
        assert rows(bridge, "SELECT DISTINCT scope FROM fb_evidence") == [("team",)]
        assert_replays(bridge)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_any_history_replays_to_the_live_state(bridge, seed):
    draw = random.Random(seed)
    scopes, sources = ["ana", "bob", "cyd", ""], ["one", "two"]
    memories = [
        Candidate(f"{owner}{n}", f"text {n}", owner=owner or None) for owner in scopes for n in range(2)
    ]
    targets, receipts = [], []

    def search():
        with bridge.turn(f"turn {draw.randrange(12)}") as turn:
            found = draw.sample(memories, draw.randrange(1, 5))
            recall = ask(
                bridge,
                f"q{draw.randrange(3)}",
                found,
                draw.choice(scopes),
                draw.randrange(1, 4),
                source=draw.choice(sources),
            )
        targets.extend((each, [item.id for item in recall.items]) for each in (recall.id, turn.id))

    def rate():
        target, shown = draw.choice(targets[-10:])
        verdict = draw.choice(["helpful", "unhelpful", "wrong", "missing"])
        named = draw.choice(
            [None, [draw.choice([each.id for each in memories] if verdict == "missing" else shown or ["x"])]]
        )
        receipts.append(
            bridge.outcome(target, verdict, memory_ids=named, rater=draw.choice(scopes), reason="why")
        )

    def erase():
        if draw.random() < 0.5:
            delete_memories(bridge, draw.choice(sources), [draw.choice(memories).id])
        else:
            bridge._ledger.erase(
                Erasure(scopes=[draw.choice(scopes)], source=draw.choice([None, *sources]))
            ).result()
        assert_replays(bridge)

    def undo():
        if receipts and draw.random() < 0.6:
            bridge.retract(draw.choice(receipts[-5:]))
        else:
            bridge.release(draw.choice(memories).id)

    search()
    for step in draw.choices([search, rate, undo, erase], [6, 12, 3, 2], k=90):
        with suppress(UnknownTargetError, InvalidInputError):
            step()
    assert len(receipts) > 10
    for scope in scopes:
        bridge.erase(scope=scope)
    assert set(contents(bridge)) <= {"fb_meta", "fb_blends", "fb_tombstones"}
