"""What a ledger does, on SQLite and on PostgreSQL alike."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial

import pytest

from feedbackbridge import Bridge, Candidate, InvalidInputError, LearnedBlend, LedgerError, UnknownTargetError
from feedbackbridge._ledger import migrations, recalls
from tests.support.postgres import shared_cluster
from tests.support.relay import Relay
from tests.support.toy import QUERY, Toy, ToyAdapter, ask, ids, order, pool

from .helpers import assert_replays, contents, delete_memories, mentions, rows, size


def test_an_outcome_changes_the_next_search_until_it_is_retracted(bridge):
    receipt = bridge.outcome(ask(bridge).id, "wrong", memory_ids=["a"])
    assert order(ask(bridge)) == "bcd"
    assert bridge.retract(receipt.id).retracted
    assert order(ask(bridge)) == "abc"


def test_a_retry_counts_once_and_a_changed_vote_replaces(bridge):
    recall = ask(bridge)
    first = bridge.outcome(recall.id, "stale", memory_ids=["c"], reason="moved")
    assert bridge.outcome(recall.id, "stale", memory_ids=["c"], reason="moved") == first
    bridge.outcome(recall.id, "helpful", memory_ids=["c"])
    assert (size(bridge, "fb_events"), size(bridge, "fb_live_votes")) == (2, 1)
    assert order(ask(bridge)).index("c") < 2
    assert_replays(bridge)


def test_a_release_lets_a_memory_back(bridge):
    bridge.outcome(ask(bridge).id, "wrong", memory_ids=["a"])
    bridge.release("a")
    assert "a" in order(ask(bridge))
    assert_replays(bridge)


@pytest.mark.parametrize("way_back", ["release", "erase"])
def test_a_verdict_on_a_bare_id_holds_whatever_text_it_comes_with(bridge, way_back):
    bare = ask(bridge, candidates=[Candidate("a"), Candidate("b", " ")])
    assert bridge.outcome(bare.id, "wrong", memory_ids=["a"]).withheld == ("a",)
    assert order(ask(bridge)) == "bcd"
    assert order(ask(bridge, scope="bob")) == "abc"
    delete_memories(bridge, "default", ["a"])
    assert_replays(bridge)
    assert order(ask(bridge)) == "bcd"
    bridge.release("a") if way_back == "release" else bridge.erase(scope="ana")
    assert order(ask(bridge)) == "abc"


def test_turns_take_ids_drops_and_annotations(bridge):
    with bridge.turn("question") as turn:
        seen, unseen = ask(bridge), ask(bridge)
    turn.add_id("answer")
    turn.drop(unseen.id)
    turn.annotate({"trace": "t1"})
    assert bridge.outcome("answer", "helpful").recall_ids == (seen.id,)
    with bridge._ledger.read() as session:
        assert recalls.context_of(session, recalls.load(session, seen.id)) == {"trace": "t1"}


async def test_async_code_can_annotate_a_turn(bridge):
    async with bridge.turn("question") as turn:
        seen = ask(bridge)
    await turn.aannotate({"trace": "t1"})
    with bridge._ledger.read() as session:
        assert recalls.context_of(session, recalls.load(session, seen.id)) == {"trace": "t1"}


@pytest.mark.parametrize("way_back", ["release", "erase"])
async def test_async_code_can_let_a_memory_back_in_one_scope(bridge, way_back):
    for scope in ("ana", "bob"):
        bridge.outcome(ask(bridge, scope=scope).id, "wrong", memory_ids=["a"])
    await (bridge.arelease("a", scope="ana") if way_back == "release" else bridge.aerase(scope="ana"))
    assert (order(ask(bridge)), order(ask(bridge, scope="bob"))) == ("abc", "bcd")


def test_a_recall_reads_back_as_it_was_made(bridge):
    candidates = [
        Candidate("a", "one", 0.1 + 0.2),
        Candidate("b\n", "two", None, owner="team", invalidated=True),
        Candidate("c", "", -1e300),
    ]
    recall = bridge.rank("q", candidates, scope="ana", k=2)
    with bridge._ledger.read() as session:
        stored = recalls.load(session, recall.id)
        assert recalls.texts(session, stored) == ["one", "two", ""]
    assert [(each.id, each.scope, each.score, each.invalidated) for each in stored.pool] == [
        (each.id, each.owner or "ana", each.score, each.invalidated) for each in candidates
    ]
    assert stored.shown_ids == ["a", "b\n"]


@pytest.mark.parametrize(
    "text", ["'; DROP TABLE fb_meta; -- ? $1 %s", "nul\x00 lone\ud800 \ufdd00041 日本語 🎉"]
)
def test_text_stays_text(bridge, text):
    with bridge.turn(text):
        bridge.rank(text, [Candidate(text, text)], scope=text, source=text)
    bridge.outcome(text, "wrong", rater=text, reason=text)
    [found] = bridge.explain(bridge.rank(text, [Candidate(text, text)], scope=text, source=text).id)
    assert (found.id, found.text, found.scope, found.outcomes[0].reason, found.withheld) == (
        *[text] * 4,
        True,
    )
    bridge.erase(scope=text)
    assert size(bridge, "fb_recalls") == 0


def test_being_shown_is_counted(ledger_location):
    with Bridge(ledger_location, strict=True, policy=LearnedBlend(popularity=0.1)) as bridge:
        for _ in range(3):
            ask(bridge, candidates=pool("ab"), k=1)
        assert rows(bridge, "SELECT memory_id, times_shown FROM fb_memories ORDER BY 1") == [
            ("a", 3),
            ("b", 0),
        ]
        [(total, mean)] = rows(bridge, "SELECT sum(times_shown), avg(times_shown) FROM fb_memories")
    assert (type(total), type(mean)) == (int, float)


def test_a_failed_write_leaves_nothing(bridge):
    before = contents(bridge)
    for error, fail in [
        (ZeroDivisionError, lambda _: 1 / 0),
        (LedgerError, lambda s: s.run("no such statement")),
    ]:
        with pytest.raises(error), bridge._ledger.write() as session:
            session.run("INSERT INTO fb_dropped VALUES ('x')")
            fail(session)
    with pytest.raises(LedgerError):
        bridge._ledger.database.append(
            [
                ("INSERT INTO fb_dropped VALUES (?)", [["x"]]),
                ("INSERT INTO fb_meta VALUES (?, ?)", [["key", ""]]),
            ]
        )
    assert contents(bridge) == before
    assert order(ask(bridge)) == "abc"


def test_a_consistent_read_does_not_see_later_writes(bridge):
    with bridge._ledger.read(consistent=True) as session:
        assert session.all("SELECT id FROM fb_recalls") == []
        bridge.outcome(ask(bridge).id, "helpful")
        assert session.all("SELECT id FROM fb_recalls") == []


def test_more_threads_than_connections(bridge):
    def work(n):
        return bridge.outcome(ask(bridge, f"question {n % 3}").id, "helpful").id

    with ThreadPoolExecutor(12) as threads:
        assert len(set(threads.map(work, range(48)))) == size(bridge, "fb_events") == 48


def test_use_after_close_is_named(ledger_location):
    with Bridge(ledger_location) as bridge:
        recall = ask(bridge)
    with pytest.raises(LedgerError, match="is closed"):
        bridge.outcome(recall.id, "helpful")
    assert order(ask(bridge)) == "abc"
    bridge.close()


def test_without_text_it_learns_all_the_same(ledger_location):
    with Bridge(ledger_location, strict=True, store_text=False) as bridge:
        recall = ask(bridge)
        bridge.outcome(recall.id, "wrong", memory_ids=["a"])
        bridge.outcome(recall.id, "helpful", memory_ids=["c"])
        again = ask(bridge, candidates=[Candidate("z", "Memory  A"), *pool()])
        assert set(order(again)) == set("bcd")
        assert order(again)[0] == "c"
        assert {each.text for each in bridge.explain(again.id)} == {None}
        assert mentions(bridge, QUERY) == mentions(bridge, "memory a") == []
        assert_replays(bridge)


def test_a_release_that_could_mean_two_memories_lists_them(bridge):
    for scope in ("ana", "bob"):
        bridge.outcome(ask(bridge, scope=scope), "wrong", memory_ids=["a"])
    with pytest.raises(InvalidInputError, match=r"'ana', 'default'.*'bob', 'default'"):
        bridge.release("a")
    bridge.release("a", scope="bob")
    assert ["a" in order(ask(bridge, scope=scope)) for scope in ("ana", "bob")] == [False, True]


def test_a_verdict_on_a_turn_of_two_sources_trains_as_a_rebuild_does(bridge):
    with bridge.turn("t"):
        for source in ("one", "two", "one"):
            ask(bridge, source=source)
    bridge.outcome("t", "helpful")
    assert [
        source for source, state in rows(bridge, "SELECT source, state FROM fb_blends ORDER BY 1") if state
    ] == ["one", "two"]
    assert_replays(bridge, weights=True)


def test_an_unknown_target_is_refused(bridge):
    with pytest.raises(UnknownTargetError):
        bridge.outcome("nothing", "helpful")


def test_every_table_has_a_known_key(ledger_path):
    with Bridge(ledger_path) as bridge:
        created = [name for (name,) in rows(bridge, "SELECT name FROM sqlite_master WHERE type = 'table'")]
    assert sorted(migrations.primary_keys()) == sorted(created)


@pytest.mark.parametrize("urgent", [True, False], ids=["searches", "others"])
def test_neither_searches_nor_outcomes_crowd_the_other_out_on_postgres(postgres_url, urgent):
    with Bridge(postgres_url, strict=True, retention_days=None) as bridge, ThreadPoolExecutor(1) as other:
        recall = ask(bridge)
        with ExitStack() as busy:
            for _ in range(10):
                busy.enter_context(bridge._ledger.database.read(urgent=urgent))
            job = partial(bridge.outcome, recall.id, "helpful") if urgent else partial(ask, bridge)
            assert other.submit(job).result().id


def test_a_search_takes_two_round_trips_on_postgres(postgres_url):
    with (
        Relay(shared_cluster().port) as relay,
        Bridge(relay.reroute(postgres_url), strict=True, retention_days=None) as bridge,
    ):
        wrapped = bridge.wrap(Toy(), adapter=ToyAdapter())

        def cost():
            before = relay.round_trips
            with bridge.turn():
                hits = wrapped.search("q")
            return relay.round_trips - before, hits

        assert [cost()[0] for _ in range(8)] == [2] * 8
        bridge.outcome(cost()[1], "wrong", memory_ids=["m0"])
        assert cost()[0] <= 3  # once, to learn that the source is rated
        assert [cost()[0] for _ in range(8)] == [2] * 8
        assert "m0" not in ids(cost()[1])
        assert relay.connections == 1
