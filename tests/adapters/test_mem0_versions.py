"""Whichever mem0ai is installed. `make test-older-mem0` runs these on 0.1, 1 and the first release of 2.

The open-source engine is real, on local Qdrant. Only its embedder is ours, so that no model is needed.
"""

import asyncio
import inspect
import re
import zlib

import mem0
import pytest
from mem0.configs.base import MemoryConfig
from qdrant_client import QdrantClient

from feedbackbridge import UnknownTargetError
from feedbackbridge.testing import MEMORIES, QUERY, AdapterContract, Vendor
from feedbackbridge_adapters.mem0 import Mem0Adapter, _deletes
from tests.support.flows import DATES
from tests.support.mem0_platform import Mem0Platform
from tests.support.sdk_methods import check_classified

VERSION = tuple(map(int, re.findall(r"\d+", mem0.__version__)))
BEFORE_2 = VERSION < (2,)
DIMENSIONS = 64


def embed(text, memory_action=None):
    vector = [0.0] * DIMENSIONS
    for word in re.findall(r"\w+", text.lower()):
        vector[zlib.crc32(word.removesuffix("s").encode()) % DIMENSIONS] += 1 + len(word) / 10
    return vector


def open_source(folder, kind=mem0.Memory, location=":memory:"):
    # Mem0 builds both of these clients, and neither is called.
    unused = {"provider": "openai", "config": {"api_key": "unused"}}
    store = {"path": str(folder), "embedding_model_dims": DIMENSIONS}
    store |= {"client": QdrantClient(location)} if location else {}
    config = {"embedder": unused, "llm": unused, "vector_store": {"provider": "qdrant", "config": store}}
    memory = kind(MemoryConfig(**config, history_db_path=":memory:"))
    memory.embedding_model.embed = embed
    # Keyword scoring would download a model.
    memory.vector_store._bm25_encoder = False
    return memory


def arguments(count=None, **owners):
    """As a program written for the installed version spells them."""
    counted = {} if count is None else {"limit" if BEFORE_2 else "top_k": count}
    return (owners if BEFORE_2 else {"filters": owners}) | counted


def ids(result):
    return [hit["id"] for hit in (result if isinstance(result, list) else result["results"])]


def add(memory, texts, **owners):
    return ids(memory.add([{"role": "user", "content": text} for text in texts], infer=False, **owners))


def is_erased(bridge, result):
    try:
        return not any(each.text for each in bridge.explain(result))
    except UnknownTargetError:
        return True


class OpenSource(Vendor):
    dated = corrects = True

    def __init__(self, client):
        self.client = client

    async def seed(self, name, texts):
        for text in texts:
            if inspect.isawaitable(added := self.client.add(text, user_id=name, infer=False)):
                await added
        return name

    def search(self, client, query, owner, k):
        return client.search(query, **arguments(k, user_id=owner))

    def ids(self, result):
        return ids(result)

    def texts(self, result):
        return [hit["memory"] for hit in (result if isinstance(result, list) else result["results"])]

    def fail(self, client):
        return client.search("no owner")


class Hosted(OpenSource):
    def __init__(self, server, kind):
        self.server, self.client = server, kind(api_key="key", host=server.url)

    def seed(self, name, texts):
        for text, date in zip(texts, DATES, strict=False):
            self.server.memories[self.server.store(text, user_id=name)]["created_at"] = date
        return name

    def search(self, client, query, owner, k):
        named = {"user_id": owner} if VERSION < (1,) else {"filters": {"user_id": owner}}
        return client.search(query, **named, **({} if k is None else {"top_k": k}))

    def comparable(self, result):
        return result


# On the newest release, test_mem0_contract.py runs the suite.
@pytest.mark.live
class TestContract(AdapterContract):
    @pytest.fixture(scope="class", params=["Memory", "AsyncMemory", "MemoryClient", "AsyncMemoryClient"])
    @classmethod
    def vendor(cls, request, tmp_path_factory):
        kind = getattr(mem0, request.param)
        with Mem0Platform() as server:
            hosted = request.param.endswith("Client")
            yield (
                Hosted(server, kind)
                if hosted
                else OpenSource(open_source(tmp_path_factory.mktemp("m"), kind))
            )


@pytest.fixture
def bare(tmp_path):
    return open_source(tmp_path / "store")


@pytest.fixture
def memory(bridge, bare):
    return bridge.wrap(bare, adapter=Mem0Adapter(bare, withhold_in_get_all=True))


@pytest.fixture
def server():
    with Mem0Platform() as started:
        for text in MEMORIES:
            started.store(text, user_id="ana")
        yield started


def test_the_bridges_own_search_and_remember(bridge, memory, bare, monkeypatch):
    real = bare.add
    monkeypatch.setattr(bare, "add", lambda *args, **kwargs: real(*args, **kwargs, infer=False))
    bridge.remember(memory, "Bo likes tea", scope="bo")
    assert [each.text for each in bridge.search(memory, "tea", scope="bo").items] == ["Bo likes tea"]


def test_graph_relations_are_kept_with_a_warning(bridge, bare, monkeypatch, caplog):
    add(bare, MEMORIES, user_id="ana")
    real, relations = bare.search, [{"source": "ana", "relationship": "lives_in", "destination": "lisbon"}]
    monkeypatch.setattr(bare, "search", lambda query, **how: real(query, **how) | {"relations": relations})
    memory = bridge.wrap(bare)
    bridge.outcome(first := memory.search(QUERY, **arguments(1, user_id="ana")), "wrong")
    second = memory.search(QUERY, **arguments(1, user_id="ana"))
    assert (len(ids(second)), second["relations"]) == (1, relations)
    assert ids(second) != ids(first)
    assert "`relations`" in caplog.text


def test_get_all_withholds_refills_keeps_its_order_and_can_be_rated(bridge, memory, bare):
    add(memory, MEMORIES, user_id="ana")
    everything = ids(bare.get_all(**arguments(user_id="ana")))
    first = memory.get_all(**arguments(3, user_id="ana"))
    assert first == bare.get_all(**arguments(3, user_id="ana"))
    bridge.outcome(first, "wrong", memory_ids=everything[:1])
    bridge.outcome(first, "helpful", memory_ids=everything[2:3])
    assert ids(memory.get_all(**arguments(3, user_id="ana"))) == everything[1:4]
    assert everything[0] not in ids(memory.search(QUERY, **arguments(user_id="ana")))
    assert ids(bridge.wrap(bare).get_all(**arguments(user_id="ana"))) == everything


def test_deleting_a_user_erases_exactly_what_mem0_deleted(bridge, memory, bare):
    """Version 0.1.118 takes every other user along."""
    for name in "ana", "bo":
        add(memory, MEMORIES[:2], user_id=name)
    anas, bos = (memory.search(QUERY, **arguments(user_id=name)) for name in ("ana", "bo"))
    memory.delete_all(user_id="ana")
    assert is_erased(bridge, anas)
    assert is_erased(bridge, bos) == (not ids(bare.get_all(**arguments(user_id="bo")))) == (VERSION < (1,))


@pytest.mark.skipif(VERSION < (1,), reason="This version empties the whole store.")
def test_survivors_of_a_partial_delete_stay_withheld(bridge, memory, bare, monkeypatch, caplog):
    add(memory, [f"Ana lives in town {n}" for n in range(110)], user_id="ana")
    if VERSION >= (2, 0, 15):
        page = ids(bare.get_all(**arguments(100, user_id="ana")))
        monkeypatch.setattr(bare, "delete_all", lambda **_: [bare.delete(each) for each in page])
    everything = memory.get_all(**arguments(200, user_id="ana"))
    bridge.outcome(everything, "wrong", memory_ids=ids(everything)[-1:])
    memory.delete_all(user_id="ana")
    left = ids(bare.get_all(**arguments(user_id="ana")))
    assert left == ids(everything)[100:]
    assert ids(memory.get_all(**arguments(user_id="ana"))) == left[:-1]
    assert [each.id for each in bridge.explain(everything) if each.text] == left
    assert "Repeat the delete" in caplog.text


@pytest.mark.skipif(VERSION < (1,), reason="This version empties the whole store.")
@pytest.mark.parametrize("refuses", [False, True], ids=["cuts it, as Supabase does", "refuses, as S3 does"])
def test_a_listing_that_the_store_limits_is_not_taken_for_complete(
    bridge, memory, bare, monkeypatch, caplog, refuses
):
    add(memory, MEMORIES, user_id="ana", agent_id="bot")
    hits, real = memory.get_all(**arguments(user_id="ana")), bare.get_all

    def limited(**given):
        if refuses and given.get("limit", given.get("top_k")) > 4:
            raise ValueError("maxResults is too large")
        return {"results": real(**given)["results"][:4]}

    monkeypatch.setattr(_deletes, "_STORE_LIMIT", 4)
    monkeypatch.setattr(bare, "get_all", limited)
    memory.delete_all(agent_id="bot")
    assert [each.id for each in bridge.explain(hits) if each.text] == []
    assert len(ids(hits)) > 4
    assert "Could not list" not in caplog.text


@pytest.mark.parametrize("kind", [mem0.MemoryClient, mem0.AsyncMemoryClient])
async def test_a_hosted_rating_is_sent_once_and_a_delete_is_followed(server, bridge, kind):
    memory = bridge.wrap(await asyncio.to_thread(kind, api_key="key", host=server.url))
    recall = await bridge.asearch(memory, QUERY, scope="ana", k=2)
    receipt = await bridge.aoutcome(recall, "stale", memory_ids=[recall.items[0].id], reason="moved")
    await bridge.aflush()
    assert bridge.receipt(receipt).forwarding == {"mem0": "sent"}
    assert [each.json["feedback"] for each in server.received("/feedback")] == ["VERY_NEGATIVE"]
    if inspect.isawaitable(deleting := memory.delete_all(user_id="ana")):
        await deleting
    assert is_erased(bridge, recall)


@pytest.mark.skipif(not BEFORE_2, reason="Only programs for the older clients pass `limit`.")
def test_a_hosted_limit_is_kept(server, bridge):
    memory = bridge.wrap(mem0.MemoryClient(api_key="key", host=server.url))
    how = {"filters": {"user_id": "ana"}, "version": "v2"}
    bridge.outcome(first := memory.search(QUERY, top_k=1, **how), "wrong")
    found = ids(memory.search(QUERY, limit=2, **how))
    assert len(found) == 2 and ids(first)[0] not in found
    assert server.received("/search")[-1].json["limit"] == 30


def test_every_public_method_is_classified(tmp_path, server):
    for kind in mem0.Memory, mem0.AsyncMemory:
        check_classified(open_source(tmp_path / kind.__name__, kind), "mem0", "mem0")
    for kind in mem0.MemoryClient, mem0.AsyncMemoryClient:
        check_classified(kind(api_key="key", host=server.url), "mem0", "mem0")
