import json
import random

import pytest
from langchain.agents import create_agent
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.store.base import GetOp, InvalidNamespaceError, Item, ListNamespacesOp, PutOp, SearchOp
from langgraph.store.memory import InMemoryStore
from langmem import create_manage_memory_tool, create_search_memory_tool

from feedbackbridge import Bridge, UnknownTargetError
from feedbackbridge.adapter import unmarked
from feedbackbridge.integrations.langchain import FeedbackStore, MemoryMiddleware

from .langchain_support import ScriptedModel, WordEmbeddings, as_user, asking, calling
from .support import BAD, FACTS, QUESTION, call, rate_elsewhere, report, shown

ANA, BOB = ("memories", "ana"), ("memories", "bob")
both_ways = pytest.mark.parametrize("method", ["search", "asearch"])


class Inner(InMemoryStore):
    """Keeps the operations that reach it."""

    def __init__(self):
        super().__init__(index={"dims": 64, "embed": WordEmbeddings()})
        self.ops = []

    def batch(self, ops):
        self.ops += ops
        return super().batch(ops)

    async def abatch(self, ops):
        return self.batch(ops)


@pytest.fixture
def inner():
    inner = Inner()
    for owner in (ANA, BOB):
        inner.batch([PutOp(owner, str(n), {"text": fact}) for n, fact in enumerate(FACTS)])
    return inner


@pytest.fixture
def store(bridge, inner):
    return FeedbackStore(bridge, inner)


def texts(items):
    return [item.value["text"] for item in items]


def comparable(result):
    if isinstance(result, list):
        return [comparable(each) for each in result]
    if isinstance(result, Item):
        return type(result), result.namespace, result.key, result.value, getattr(result, "score", None)
    return result


def any_operation(draw):
    pick = draw.choice
    namespace, key = pick([ANA, BOB, ("other",)]), pick("abcd")
    # InMemoryStore cannot embed one text twice in a batch.
    value = {"text": pick(FACTS), "kind": pick([0, 1]), "serial": draw.random()}
    put = PutOp(namespace, key, value, pick([None, None, False]))
    search = SearchOp(
        pick([namespace, (), ("memories",)]),
        pick([None, {"kind": 1}]),
        pick(range(6)),
        pick(range(3)),
        pick([None, "", QUESTION, "tea"]),
    )
    return pick(
        [put, put, search, search, PutOp(namespace, key, None), GetOp(namespace, key), ListNamespacesOp()]
    )


@pytest.mark.slow
@pytest.mark.parametrize("method", ["batch", "abatch"])
async def test_without_outcomes_it_behaves_like_the_store_inside(bridge, method):
    draw, plain, store, hits = random.Random(0), Inner(), FeedbackStore(bridge, Inner()), 0
    for _ in range(200):
        ops = [any_operation(draw) for _ in range(draw.randrange(6))]
        expected = plain.batch(ops)
        assert comparable(await call(store, method, iter(ops))) == comparable(expected)
        hits += sum(len(found) for op, found in zip(ops, expected, strict=True) if getattr(op, "query", None))
    assert hits > 50


def test_a_search_goes_out_unchanged_until_there_are_outcomes(store, inner):
    store.search(ANA, query=QUESTION, limit=2, offset=1)
    assert inner.ops[-1] == SearchOp(ANA, None, 2, 1, QUESTION)
    with pytest.raises(InvalidNamespaceError):
        store.put(("a.b",), "key", {})
    assert store.index_config is inner.index_config


@both_ways
async def test_an_outcome_changes_the_next_search_of_that_namespace_only(bridge, store, inner, method):
    hits = await call(store, method, ANA, query=QUESTION, limit=2)
    assert texts(hits)[0] == BAD
    assert store.memory_id(hits[0]) == "memories.ana/0"
    bridge.outcome(hits, "wrong", memory_ids=[store.memory_id(hits[0])])
    after = await call(store, method, ANA, query=QUESTION, limit=2)
    assert comparable(after) == comparable(inner.search(ANA, query=QUESTION, limit=2, offset=1))
    assert BAD in texts(await call(store, method, BOB, query=QUESTION, limit=2))
    everyones = await call(store, method, ("memories",), query=QUESTION, limit=20)
    assert [item.namespace for item in everyones if item.value["text"] == BAD] == [BOB]
    assert inner.get(ANA, "0").value == {"text": BAD}


def test_a_listing_is_neither_ranked_nor_recorded_but_an_empty_query_is(bridge, store):
    report(bridge, store.search(ANA, query=QUESTION), "wrong", BAD)
    with bridge.turn("listing"):
        assert texts(store.search(ANA)) == [f"[withheld] {BAD}", *FACTS[1:]]
    with pytest.raises(UnknownTargetError):
        bridge.explain("listing")
    assert BAD not in texts(store.search(ANA, query=""))


@pytest.mark.slow
@pytest.mark.parametrize("on_wrong", ["withhold", "demote"])
@pytest.mark.parametrize("size", [100, 127])
def test_paging_neither_loses_nor_repeats(ledger_path, on_wrong, size):
    with Bridge(ledger_path, strict=True, on_wrong=on_wrong) as bridge:
        store, notes = FeedbackStore(bridge, InMemoryStore()), [f"note {n}" for n in range(size)]
        store.batch([PutOp(ANA, note, {"text": note}) for note in notes])
        everything, wrong = store.search(ANA, query="notes", limit=200), [notes[0], *notes[45:53], notes[99]]
        report(bridge, everything, "wrong", *wrong)
        report(bridge, everything, "helpful", notes[35], notes[70])
        report(bridge, everything, "unhelpful", notes[3])

        whole = texts(store.search(ANA, query="notes", limit=200))
        marked = [f"[disputed] {note}" for note in wrong if on_wrong == "demote"]
        assert sorted(whole) == sorted([*set(notes) - set(wrong), *marked])
        assert whole.index(notes[35]) < whole.index(notes[34])
        for limit in (7, 50, 64):
            for offset in range(0, size + limit, limit):
                page = store.search(ANA, query="notes", limit=limit, offset=offset)
                assert texts(page) == whole[offset : offset + limit]
                assert sorted(shown(bridge, page)) == sorted(map(unmarked, texts(page)))


def test_a_whole_block_can_be_withheld(bridge):
    store, notes = FeedbackStore(bridge, InMemoryStore()), [f"note {n}" for n in range(60)]
    store.batch([PutOp(ANA, note, {"text": note}) for note in notes])
    report(bridge, store.search(ANA, query="notes", limit=55), "wrong", *notes[:55])
    assert texts(store.search(ANA, query="notes", limit=2)) == notes[55:57]


@pytest.mark.parametrize("method", ["delete", "adelete"])
async def test_a_delete_erases_our_copy_of_that_item_alone(bridge, store, method):
    anas, bobs = (store.search(owner, query=QUESTION) for owner in (ANA, BOB))
    report(bridge, bobs, "wrong", BAD)
    await call(store, method, ANA, "0")
    assert BAD not in shown(bridge, anas)
    assert BAD in shown(bridge, bobs)
    assert BAD not in texts(store.search(BOB, query=QUESTION))


def test_an_edited_item_comes_back(bridge, store):
    report(bridge, store.search(ANA, query=QUESTION), "stale", BAD)
    store.put(ANA, "0", {"text": "Ana lives in Porto."})
    assert "Ana lives in Porto." in texts(store.search(ANA, query=QUESTION))


def test_scope_and_text_can_be_chosen(bridge, inner):
    store = FeedbackStore(
        bridge, inner, scope=lambda namespace: namespace[1], text=lambda value: value["text"]
    )
    report(bridge, store.search(ANA, query=QUESTION), "wrong", BAD)
    store.put(ANA, "0", {"text": BAD, "seen": 2})
    assert BAD not in texts(store.search(ANA, query=QUESTION))
    assert len(store.search(("memories",), query=QUESTION, limit=20)) == 2 * len(FACTS) - 1
    bridge.erase(scope="ana")
    assert BAD in texts(store.search(ANA, query=QUESTION))


def test_only_the_items_returned_have_their_lives_extended(bridge, inner):
    inner.supports_ttl, inner.ttl_config = True, {"default_ttl": 5}
    store = FeedbackStore(bridge, inner)
    store.put(ANA, "new", {"text": "Ana rows."}, ttl=1)
    store.put(ANA, "newer", {"text": "Ana sails."})
    assert [op.ttl for op in inner.ops[-2:]] == [1, 5]
    bridge.outcome(store.search(ANA, query=QUESTION), "helpful")
    inner.ops.clear()
    hits = store.search(ANA, query=QUESTION, limit=2)
    assert [op for op in inner.ops if op.refresh_ttl] == [GetOp(ANA, hit.key, True) for hit in hits]


def test_a_store_that_refuses_a_wider_search_still_serves(bridge, store, inner):
    def capped(ops):
        if any(op.limit > 10 for op in ops):
            raise ValueError("limit is too large")
        return InMemoryStore.batch(inner, ops)

    report(bridge, store.search(ANA, query=QUESTION), "wrong", BAD)
    inner.batch = capped
    assert sorted(texts(store.search(ANA, query=QUESTION))) == sorted(FACTS[1:])


def test_a_broken_ledger_leaves_a_working_store(broken_bridge, inner):
    store = FeedbackStore(broken_bridge, inner)
    assert store.search(ANA, query=QUESTION, limit=2) == inner.search(ANA, query=QUESTION, limit=2)
    store.delete(ANA, "0")
    assert inner.get(ANA, "0") is None


@pytest.mark.parametrize("method", ["invoke", "ainvoke"])
async def test_langmems_own_tools(bridge, ledger_path, method):
    namespace, thread = ("memories", "{user_id}"), as_user(thread_id="1")
    model, store = ScriptedModel(), FeedbackStore(bridge, Inner())
    agent = create_agent(
        model,
        [create_manage_memory_tool(namespace), create_search_memory_tool(namespace)],
        middleware=[MemoryMiddleware(bridge)],
        store=store,
        checkpointer=InMemorySaver(),
    )

    async def search():
        model.script = [calling("search_memory", query=QUESTION, limit=2)]
        result = await call(agent, method, asking(), thread)
        return json.loads(result["messages"][-2].content), result["messages"][-1].id

    model.script = [calling("manage_memory", content=fact) for fact in FACTS]
    await call(agent, method, asking("Remember these."), as_user(thread_id="0"))
    _, message_id = await search()
    assert BAD in model.last_prompt

    rate_elsewhere(ledger_path, message_id, "stale", BAD)

    found, message_id = await search()
    assert len(found) == 2
    assert BAD not in model.last_prompt

    model.script = [calling("manage_memory", action="delete", id=found[0]["key"])]
    await call(agent, method, asking("Forget that."), thread)
    assert store.get(ANA, found[0]["key"]) is None
    assert found[0]["value"]["content"] not in shown(bridge, message_id)
