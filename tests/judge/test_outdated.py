"""Old facts give way with no call from the user, and come back when they should."""

import asyncio
import json
import threading
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from feedbackbridge import Bridge, InvalidInputError, UnknownTargetError, insights
from feedbackbridge._model.validation import MAX_CANDIDATES
from feedbackbridge.adapter import Stored

from .support import (
    AUSTIN,
    BOSTON,
    DENVER,
    DOG,
    HOME,
    QUESTION,
    AsyncStore,
    Knows,
    Store,
    StoreAdapter,
    memory,
    outdated,
    page,
    settled,
    texts,
    wrapped,
)

MARKED = [DENVER, DOG, outdated(AUSTIN)]


@pytest.mark.parametrize("store_text", [True, False])
def test_a_pool_that_is_new_to_us_is_judged_for_the_next_search(bridge_with, store_text):
    bridge = bridge_with(judge=(judge := Knows()), store_text=store_text)
    assert page(bridge, HOME[::-1]) == [DENVER, DOG, AUSTIN]
    bridge.flush()
    assert judge.asked == [[AUSTIN, DOG, DENVER]]
    assert page(bridge) == MARKED
    assert page(bridge, k=2) == [DENVER, outdated(AUSTIN)]
    assert page(bridge_with()) == MARKED, "a process with no judge of its own"


def test_explain_gives_the_reason(bridge_with):
    settled(bridge := bridge_with(judge=Knows()))
    [recall] = bridge.explain(bridge.rank(QUESTION, HOME, scope="ana")).recalls
    [old] = [each for each in recall.candidates if each.id == AUSTIN]
    assert old.mark == "outdated"
    assert f"the judge found that a later memory replaces it; {DENVER} takes its place" in old.why


@pytest.mark.parametrize("store_text", [True, False])
def test_the_first_search_after_a_write_is_right(bridge_with, store_text):
    bridge = bridge_with(judge=Knows(), store_text=store_text)
    client = wrapped(bridge, store := Store(AUSTIN, DOG))
    client.add(DENVER)
    assert texts(bridge, client) == MARKED
    assert list(store.users["ana"].values()) == [AUSTIN, DOG, DENVER]


async def test_with_an_async_client_and_an_async_judge(bridge_with):
    class Awaited(Knows):
        async def outdated(self, memories):
            return super().outdated(memories)

    bridge = bridge_with(judge=Awaited())
    client = wrapped(bridge, AsyncStore(AUSTIN, DOG))
    await client.add(DENVER)
    await bridge.aflush()
    assert [each.text for each in await client.search(QUESTION)] == MARKED


def test_with_an_async_client_whose_loop_has_ended(bridge_with):
    bridge = bridge_with(judge=Knows())
    client = wrapped(bridge, AsyncStore(AUSTIN, DOG))
    asyncio.run(client.add(DENVER))
    bridge.flush()
    assert [each.text for each in asyncio.run(client.search(QUESTION))] == MARKED


def test_writes_in_quick_succession_keep_their_order(bridge_with):
    bridge = bridge_with(judge=Knows({AUSTIN: [DENVER], DENVER: [AUSTIN]}))
    client = wrapped(bridge, Store())
    for text in (AUSTIN, DOG, DENVER):
        client.add(text)
    assert texts(bridge, client) == MARKED


def test_a_replacement_is_fetched_from_far_down(bridge_with):
    bridge = bridge_with(judge=Knows())
    client = wrapped(bridge, Store(AUSTIN, *(f"Filler {n}" for n in range(80))))
    client.add(DENVER)
    assert texts(bridge, client, k=3) == [DENVER, "Filler 0", outdated(AUSTIN)]


def test_the_first_search_shows_the_judge_a_replacement_that_is_just_off_the_page(bridge_with):
    class Dated(Store):
        def search(self, query, user="ana", k=10):
            return HOME[:k]

    bridge = bridge_with(judge=Knows())
    client = wrapped(bridge, Dated())
    assert texts(bridge, client, k=2) == [AUSTIN, DOG]
    assert texts(bridge, client, k=2) == [DENVER, outdated(AUSTIN)]


def test_memories_that_came_in_different_searches_are_compared(bridge_with):
    bridge = bridge_with(judge=Knows())
    settled(bridge, HOME[2:])
    settled(bridge, HOME[:2])
    assert page(bridge) == MARKED


def test_the_two_ends_of_a_large_pool_are_compared_in_bounded_calls(bridge_with):
    bridge = bridge_with(judge=(judge := Knows()))
    found = [HOME[0], *(memory(f"{n} " + "word " * 2000, 30, id=n) for n in range(98)), HOME[2]]
    assert settled(bridge, found, k=2) == [DENVER, outdated(AUSTIN)]
    assert len(judge.asked) == 6
    assert all(len(each) <= 50 and len("".join(each)) <= 24_000 for each in judge.asked)


@pytest.mark.parametrize("days", [(None, None), (90, None), (5, 90), (5, 5)])
def test_nothing_ends_a_memory_unless_it_is_known_to_be_newer(bridge_with, days):
    bridge = bridge_with(judge=Knows())
    assert settled(bridge, [memory(AUSTIN, days[0]), memory(DENVER, days[1])]) == [AUSTIN, DENVER]


def test_no_fact_ends_one_of_another_scope_or_agent(bridge_with):
    bridge = bridge_with(judge=(judge := Knows()))
    found = [memory(AUSTIN, 90, owner="handbook"), memory(DENVER, 5, owner="ana")]
    assert settled(bridge, found) == [AUSTIN, DENVER]
    assert sorted(judge.asked) == [[AUSTIN], [DENVER]]
    found = [memory(AUSTIN, 90, agent="travel"), memory(DENVER, 5, agent="work")]
    assert settled(bridge, found, scope="ben") == [AUSTIN, DENVER]


def test_a_passing_fact_lapses_when_its_time_comes(bridge_with):
    now = datetime.now(UTC)
    bridge = bridge_with(judge=Knows({}, {AUSTIN: now - timedelta(hours=1), DOG: now + timedelta(hours=1)}))
    assert settled(bridge) == [DOG, DENVER, outdated(AUSTIN)]


def test_a_fact_that_is_true_again_returns(bridge_with):
    back = "Moved back to Austin"
    bridge = bridge_with(judge=(judge := Knows({AUSTIN: [DENVER]})))
    client = wrapped(bridge, Store(AUSTIN))
    client.add(DENVER)
    assert texts(bridge, client) == [DENVER, outdated(AUSTIN)]
    judge.ends = {DENVER: [back]}
    client.add(back)
    assert texts(bridge, client) == [AUSTIN, back, outdated(DENVER)]


@pytest.mark.parametrize("memory_id", [AUSTIN, "another id"])
def test_a_fact_that_is_stated_anew_returns(bridge_with, memory_id):
    bridge = bridge_with(judge=Knows({AUSTIN: [DENVER], DENVER: [AUSTIN]}))
    client = wrapped(bridge, Store(AUSTIN))
    client.add(DENVER)
    assert texts(bridge, client) == [DENVER, outdated(AUSTIN)]
    client.add(AUSTIN, memory_id=memory_id)
    assert texts(bridge, client) == [AUSTIN, outdated(DENVER)]


def test_a_judge_that_wavers_does_not_lift_a_mark(bridge_with):
    settled(bridge := bridge_with(judge=(judge := Knows())))
    judge.ends = {}
    assert settled(bridge, [*HOME, memory("Plays chess", 1)])[-1] == outdated(AUSTIN)


@pytest.mark.parametrize(
    ("deleted", "left"), [(DENVER, [BOSTON, outdated(AUSTIN)]), (BOSTON, [DENVER, outdated(AUSTIN)])]
)
def test_of_three_in_a_row_the_newest_that_is_left_stands(bridge_with, deleted, left):
    bridge = bridge_with(judge=Knows())
    client = wrapped(bridge, Store(AUSTIN))
    for text in (DENVER, BOSTON):
        client.add(text)
        bridge.flush()
    assert texts(bridge, client, k=2) == [BOSTON, outdated(AUSTIN)]
    client.delete(deleted)
    assert texts(bridge, client) == left


@pytest.mark.parametrize(
    "end",
    [lambda client: client.delete(DENVER), lambda client: client.add("Visited Denver", memory_id=DENVER)],
    ids=["deleted", "edited"],
)
def test_a_mark_goes_with_its_cause(bridge_with, end):
    bridge = bridge_with(judge=Knows())
    client = wrapped(bridge, Store(AUSTIN))
    client.add(DENVER)
    assert outdated(AUSTIN) in texts(bridge, client)
    end(client)
    assert texts(bridge, client, k=1) == [AUSTIN]


def test_a_mark_goes_once_its_cause_is_found_deleted_behind_our_back(bridge_with):
    bridge = bridge_with(judge=Knows())
    client = wrapped(bridge, store := Store(AUSTIN))
    client.add(DENVER)
    assert texts(bridge, client) == [DENVER, outdated(AUSTIN)]
    bridge.flush()
    # A search that merely lacks the replacement is no proof.
    assert settled(bridge, [memory(AUSTIN, None)], source="store") == [outdated(AUSTIN)]
    store.delete(DENVER)
    bridge = bridge_with(judge=Knows())
    client = wrapped(bridge, store)
    client.search(QUESTION)
    assert texts(bridge, client) == [AUSTIN]


@pytest.mark.parametrize("change", [{"text": "Visited Denver"}, {"invalidated": True}])
def test_a_mark_goes_at_once_when_a_search_shows_that_its_cause_has_changed(bridge_with, change):
    settled(bridge := bridge_with(judge=Knows()))
    assert AUSTIN in page(bridge, [*HOME[:2], replace(HOME[2], **change)])
    bridge.flush()
    assert page(bridge, HOME[:1]) == [AUSTIN]


def test_an_edited_memory_loses_its_mark_and_counts_as_the_newest(bridge_with):
    settled(bridge := bridge_with(judge=Knows()))
    edited = [replace(HOME[0], text=BOSTON), *HOME[1:]]
    assert page(bridge, edited) == [BOSTON, DOG, DENVER]
    assert settled(bridge, edited) == [BOSTON, DOG, outdated(DENVER)]


def test_a_mark_goes_while_its_cause_is_withheld(bridge_with):
    settled(bridge := bridge_with(judge=Knows()))
    receipt = bridge.outcome(bridge.rank(QUESTION, HOME, scope="ana"), "wrong", memory_ids=[DENVER])
    assert sorted(settled(bridge)) == [DOG, AUSTIN]
    assert page(bridge, HOME[:1]) == [AUSTIN]
    bridge.retract(receipt)
    assert page(bridge)[-1] == outdated(AUSTIN)


def test_a_persons_undo_holds_for_good(bridge_with):
    settled(bridge := bridge_with(judge=Knows()))
    bridge.release(AUSTIN)
    assert AUSTIN in page(bridge)
    bridge.prune(0)
    bridge.rebuild()
    assert AUSTIN in settled(bridge_with(judge=Knows()), [*HOME, memory(BOSTON, 1)])
    with pytest.raises(UnknownTargetError):
        bridge.release(AUSTIN)


def test_a_release_from_being_withheld_is_no_shield_against_a_later_change(bridge_with):
    bridge = bridge_with(judge=Knows())
    bridge.outcome(bridge.rank(QUESTION, HOME[:2], scope="ana"), "wrong", memory_ids=[AUSTIN])
    bridge.release(AUSTIN)
    assert settled(bridge)[-1] == outdated(AUSTIN)


def test_what_the_vendor_has_superseded_is_marked_and_ends_nothing(bridge_with):
    bridge = bridge_with(judge=(judge := Knows()))
    assert settled(bridge, [replace(HOME[2], invalidated=True), HOME[0]]) == [AUSTIN, outdated(DENVER)]
    assert judge.asked == [[AUSTIN]]


def test_on_outdated_withhold(bridge_with):
    bridge = bridge_with(judge=Knows(), on_outdated="withhold")
    assert settled(bridge, k=2) == [DENVER, DOG]
    [recall] = bridge.explain(bridge.rank(QUESTION, HOME, scope="ana")).recalls
    assert [each.mark for each in recall.candidates if each.id == AUSTIN] == ["outdated"]
    assert page(bridge_with(holdout=1, on_outdated="withhold")) == [AUSTIN, DOG, DENVER]
    bridge.release(AUSTIN)
    assert AUSTIN in page(bridge)
    with pytest.raises(InvalidInputError, match="on_outdated"):
        bridge_with(on_outdated="hide")


def test_what_was_left_out_as_outdated_is_not_listed_as_a_copy(bridge_with):
    settled(bridge := bridge_with(judge=Knows(), on_outdated="withhold"))
    listing = str(bridge.explain(bridge.rank(QUESTION, HOME, scope="ana")))
    assert f"1 -> out  {AUSTIN!r}" in listing and "copy" not in listing


def test_a_reply_that_is_too_long_to_rank_keeps_its_marks(bridge_with):
    bridge = bridge_with(judge=Knows(), on_wrong="demote", strict=False)
    client = wrapped(bridge, store := Store(AUSTIN, DOG))
    client.add(DENVER)
    bridge.outcome(client.search(QUESTION), "wrong", memory_ids=[DOG])
    fillers = [store.add(f"Filler {n}").text for n in range(MAX_CANDIDATES)]
    shown = texts(bridge, client, k=2 * MAX_CANDIDATES)
    assert shown == [DENVER, *fillers, outdated(AUSTIN), f"[disputed] {DOG}"]


def test_writes_to_several_scopes_are_judged_though_a_thread_could_not_start(bridge_with, monkeypatch):
    class ForEveryone(StoreAdapter):
        def _add(self, call):
            stored = yield call
            yield Stored([replace(stored, owner=owner) for owner in ("ben", "ana")], "")

    def refuse(thread):
        raise RuntimeError("can't start new thread")

    bridge = bridge_with(judge=(judge := Knows()), strict=False)
    client = bridge.wrap(Store(AUSTIN), adapter=ForEveryone())
    with monkeypatch.context() as patch:
        patch.setattr(threading.Thread, "start", refuse)
        client.add(DOG)
    client.add(DENVER)
    bridge.flush()
    assert [AUSTIN, DOG, DENVER] in judge.asked


def test_marks_outlast_pruning_a_rebuild_and_an_export(bridge_with, tmp_path):
    settled(bridge := bridge_with(judge=Knows()))
    bridge.prune(0)
    bridge.rebuild()
    assert page(bridge_with()) == MARKED
    insights.export(bridge, log := tmp_path / "log.jsonl")
    with Bridge(tmp_path / "restored.db", judge=(judge := Knows())) as restored:
        insights.import_file(restored, log)
        assert settled(restored) == MARKED
    assert judge.asked == []


def test_a_language_model_names_replacements_and_last_days(bridge_with):
    def day(days):
        return (datetime.now(UTC) + timedelta(days=days)).date().isoformat()

    prompts, reply = [], json.dumps({"replaced": {"1": 4, "4": 1}, "expires": {"2": day(-2), "3": day(0)}})
    bridge = bridge_with(judge=lambda prompt: prompts.append(prompt) or f"```json\n{reply}\n```")
    found = [*HOME, memory("Has an exam today", 30)]
    assert settled(bridge, found) == [DENVER, "Has an exam today", outdated(AUSTIN), outdated(DOG)]
    [prompt] = prompts
    assert f'1. ({HOME[0].created_at:%a %Y-%m-%d}) "{AUSTIN}"' in prompt


@pytest.mark.external
def test_real_mem0_with_the_model_that_it_is_configured_with(mem0, ledger_path):
    from mem0.llms.openai import OpenAILLM

    from tests.support.model_server import CHAT_MODEL, ModelServer

    def respond(prompt):
        return {"replaced": {"1": 2} if DENVER in prompt.text else {}, "expires": {}}

    with ModelServer(respond=respond) as models:
        mem0.llm = OpenAILLM({"model": CHAT_MODEL, "api_key": "none", "openai_base_url": models.url})
        with Bridge(ledger_path, judge=mem0.llm, strict=True) as bridge:
            client = bridge.wrap(mem0)
            for text in (AUSTIN, DENVER):
                client.add(text, user_id="moves", infer=False)
            bridge.flush()
            hits = client.search(QUESTION, filters={"user_id": "moves"})["results"]
    assert [hit["memory"] for hit in hits] == [DENVER, outdated(AUSTIN)]
