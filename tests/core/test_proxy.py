import asyncio
import copy
import inspect
import pickle
import subprocess
import sys
import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pydantic
import pytest

from feedbackbridge import Bridge, LearnedBlend, UnsupportedClientError
from tests.support.toy import QUERY, Toy, ToyAdapter, ask, ids, pool


@pytest.fixture
def wrapped(bridge):
    """With m0 withheld, so that a bare client is easy to tell."""
    client = bridge.wrap(Toy(), adapter=ToyAdapter())
    bridge.outcome(client.search(QUERY, 1), "wrong")
    return client


def test_it_passes_for_the_client(bridge):
    class Settings(pydantic.BaseModel, arbitrary_types_allowed=True):
        client: Toy

    bare = Toy()
    wrapped = bridge.wrap(bare, adapter=ToyAdapter())
    wrapped.note = "set through the proxy"
    assert Settings(client=wrapped).client is wrapped
    assert (wrapped, repr(wrapped), bare.note) == (bare, repr(bare), "set through the proxy")
    assert not callable(wrapped)
    assert not hasattr(wrapped, "absent")


async def test_it_survives_with_copy_and_clones(wrapped):
    with wrapped as entered:
        async with wrapped as awaited:
            clients = [entered, awaited, copy.copy(wrapped), copy.deepcopy(wrapped), wrapped.with_options()]
    assert [ids(client.search(QUERY, 1)) for client in clients] == [["m1"]] * 5
    assert wrapped.closed


def test_wrapping_twice_records_once(bridge, wrapped):
    with bridge.turn("turn"):
        assert ids(bridge.wrap(wrapped).search(QUERY, 1)) == ["m1"]
    assert len(bridge.explain("turn").recalls) == 1


def test_pickling_fails_clearly(wrapped):
    with pytest.raises(UnsupportedClientError, match="cannot be pickled"):
        pickle.dumps(wrapped)


async def test_async_calls_never_touch_the_ledger_on_the_event_loop(bridge, monkeypatch):
    threads = []
    database = bridge._ledger.database

    def spy(real, *args, **kwargs):
        threads.append(threading.current_thread())
        return real(*args, **kwargs)

    for name in ("read", "write", "append"):
        monkeypatch.setattr(database, name, partial(spy, getattr(database, name)))
    wrapped = bridge.wrap(Toy(), adapter=ToyAdapter())
    assert inspect.iscoroutinefunction(wrapped.asearch)
    async with bridge.turn("turn") as turn:
        hits = await wrapped.asearch(QUERY)
        await turn.adrop(await bridge.arank(QUERY, pool()))
        await turn.aadd_id("message")
    receipt = await bridge.aoutcome("message", "stale", memory_ids=["m0"])
    assert receipt.recall_ids == (bridge.recall_id(hits),)
    assert [item.id for item in (await bridge.asearch(wrapped, QUERY, scope="x", k=1)).items] == ["m1"]
    assert next(iter(await bridge.aexplain(hits))).id == "m0"
    await bridge.aretract(receipt)
    assert ids(await wrapped.asearch(QUERY, 1)) == ["m0"]
    assert threads
    assert threading.current_thread() not in threads


def test_sync_code_can_search_an_async_client_inside_a_turn(bridge, wrapped):
    with bridge.turn("turn"):
        recall = bridge.search(wrapped, QUERY, scope="x", k=2)
    assert [item.id for item in recall.items] == ["m1", "m2"]
    assert bridge.outcome("turn", "helpful").recall_ids == (recall.id,)


async def test_concurrent_turns_keep_their_own_recalls(bridge, wrapped):
    async def chat(turn_id):
        with bridge.turn(turn_id):
            await asyncio.sleep(0)
            return bridge.recall_id(await wrapped.asearch(QUERY))

    recall_ids = await asyncio.gather(*(chat(f"turn {n}") for n in range(20)))
    assert [bridge.explain(f"turn {n}").recalls[0].id for n in range(20)] == recall_ids


async def test_a_dropped_stream_does_not_leave_its_turn_open(bridge, wrapped):
    closed = asyncio.Event()

    async def answer():
        try:
            with bridge.turn("ana"):
                yield await wrapped.asearch(QUERY)
        finally:
            closed.set()

    async for _ in answer():
        break
    await closed.wait()
    with bridge.turn("ben"):
        await wrapped.asearch(QUERY)
    assert [len(bridge.explain(turn).recalls) for turn in ("ana", "ben")] == [1, 1]


async def test_a_task_started_in_a_turn_stays_in_it(bridge, wrapped):
    with bridge.turn("turn"):
        task = asyncio.create_task(wrapped.asearch(QUERY))
    recall_id = bridge.recall_id(await task)
    assert bridge.explain("turn").recalls[0].id == recall_id


def test_threads_may_enter_one_turn(bridge):
    def search(_):
        with turn:
            together.wait(30)
            return ask(bridge).id

    together = threading.Barrier(2)
    with bridge.turn("turn") as turn, ThreadPoolExecutor(2) as threads:
        made = [*threads.map(search, range(2)), ask(bridge).id]
    ask(bridge)
    assert [each.id for each in bridge.explain("turn").recalls] == sorted(made)


def test_closing_ends_a_wait_for_an_async_client(bridge):
    started, errors = threading.Event(), []

    class Stuck(Toy):
        async def asearch(self, query, limit):
            started.set()
            await asyncio.Event().wait()

    def search():
        try:
            bridge.search(bridge.wrap(Stuck(), adapter=ToyAdapter()), QUERY, scope="x")
        except CancelledError as error:
            errors.append(error)

    thread = threading.Thread(target=search, daemon=True)
    thread.start()
    assert started.wait(30)
    bridge.close()
    thread.join(30)
    assert errors


def test_a_turn_takes_later_ids_and_covers_nested_turns(bridge):
    with bridge.turn("outer") as outer:
        first = ask(bridge)
        outer.add_id("early")
        with bridge.turn("inner"):
            second = ask(bridge)
        unseen = ask(bridge)
    ask(bridge)
    bridge.turn("outer").add_id("late")
    outer.drop(unseen)
    for turn_id in ("outer", "early", "late"):
        assert bridge.outcome(turn_id, "helpful").recall_ids == (first.id, second.id)
    assert bridge.outcome("inner", "helpful").recall_ids == (second.id,)


@pytest.mark.slow
def test_importing_loads_no_vendor_or_framework():
    code = "import sys, feedbackbridge; print(*{name.partition('.')[0] for name in sys.modules})"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    heavy = {"mem0", "zep_cloud", "cognee", "letta_client", "langchain", "llama_index", "mcp", "psycopg"}
    assert "feedbackbridge" in loaded.split()
    assert heavy.isdisjoint(loaded.split())


@pytest.mark.slow
def test_the_static_type_is_kept(tmp_path):
    (tmp_path / "consumer.py").write_text(
        "from typing import assert_type\n"
        "from feedbackbridge import Bridge, Candidate, Receipt\n"
        "class Client:\n"
        "    def search(self) -> list[str]: return []\n"
        "bridge = Bridge()\n"
        "assert_type(bridge.wrap(Client()), Client)\n"
        "assert_type(bridge.outcome(bridge.wrap(Client()).search(), 'helpful'), Receipt)\n"
        "assert_type(bridge.rank('q', [Candidate(id='a', text='b')]).items[0], Candidate)\n"
        "async def twins() -> None:\n"
        "    assert_type(await bridge.aoutcome('id', 'helpful', rater='ana'), Receipt)\n"
        "    await bridge.aoutcome('id', 'helpful', ratter='ana')  # type: ignore[call-arg]\n"
        "    await bridge.turn().aannotate('no mapping')  # type: ignore[arg-type]\n"
    )
    cache = Path(__file__).parents[2] / ".mypy_cache" / "consumer"
    command = [sys.executable, "-m", "mypy", "--strict", "--cache-dir", cache, "consumer.py"]
    checked = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert checked.returncode == 0, checked.stdout


def test_text_features_widen_from_the_first_search(ledger_path):
    toy = Toy()
    toy.memories[8]["text"] = "Ana lives in Porto"
    with Bridge(ledger_path, strict=True, policy=LearnedBlend(text_features=True)) as bridge:
        assert toy.memories[8] in bridge.wrap(toy, adapter=ToyAdapter()).search("Does Ana live in Porto?")


def test_of_a_long_prompt_only_the_question_is_embedded(ledger_path):
    embedded = []

    def embed(text):
        embedded.append(text)
        return [len(text), sum(map(ord, text)) % 97, text.count("e")]

    with Bridge(ledger_path, strict=True, embedder=embed) as bridge:
        bridge.wrap(Toy(), adapter=ToyAdapter()).search(f"user: Hello\nassistant: Hi!\nuser: {QUERY}")
    assert embedded[-1].strip() == QUERY
