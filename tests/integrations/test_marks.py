"""A judge's marks reach the model through every integration, on copies, and so does trimming."""

from statistics import median

import pytest
from langchain.agents import create_agent
from langchain_core.documents import Document
from langchain_core.messages import AIMessage
from langchain_core.runnables import RunnableLambda
from langgraph.store.memory import InMemoryStore
from llama_index.core.memory import Memory
from llama_index.core.schema import NodeWithScore, TextNode

from feedbackbridge import Bridge
from feedbackbridge.adapter import Adapter, Invoke, rerank
from feedbackbridge.integrations import langchain, llamaindex
from tests.support import desk
from tests.support.moves import MovesJudge

from .langchain_support import ScriptedModel, as_user, asking
from .support import BAD, QUESTION
from .test_llamaindex_memory import Chat

pytestmark = pytest.mark.filterwarnings("ignore::pydantic.PydanticDeprecationWarning")

MOVED = "Ana moved to Porto in May."
DATED = {BAD: {"created_at": "2020-01-01"}, MOVED: {"created_at": 1_700_000_000}}
JUDGED = [MOVED, f"[outdated] {BAD}"]


@pytest.fixture
def bridge(ledger_path):
    with Bridge(ledger_path, strict=True, judge=MovesJudge()) as opened:
        yield opened


def once_judged(bridge, search):
    search()
    bridge.flush()
    return search()


def test_documents_are_marked_once_and_on_copies(bridge):
    documents = [Document(text, metadata=dates) for text, dates in DATED.items()]
    retriever = langchain.FeedbackRetriever(bridge=bridge, retriever=RunnableLambda(lambda _: documents))
    found = once_judged(bridge, lambda: retriever.invoke(QUESTION))
    again = langchain.FeedbackCompressor(bridge=bridge).compress_documents(found, QUESTION)
    assert [each.page_content for each in found] == [each.page_content for each in again] == JUDGED
    assert documents[0].page_content == BAD


def test_nodes_are_marked_on_copies(bridge):
    nodes = [NodeWithScore(node=TextNode(text=text, metadata=dates)) for text, dates in DATED.items()]
    last_step = llamaindex.FeedbackPostprocessor(bridge=bridge)
    found = once_judged(bridge, lambda: last_step.postprocess_nodes(nodes, query_str=QUESTION))
    assert [each.text for each in found] == JUDGED
    assert (found[1].node_id, nodes[0].text) == (nodes[0].node_id, BAD)


def test_a_stores_items_are_marked_on_every_read_and_never_stored_so(bridge):
    inner, space = InMemoryStore(), ("memories", "ana")
    store = langchain.FeedbackStore(bridge, inner)
    for key, text in (("home", BAD), ("move", MOVED)):
        store.put(space, key, {"kind": "A fact about where somebody is", "content": {"content": text}})
    found = once_judged(bridge, lambda: store.search(space, query=QUESTION))
    assert [each.value["content"]["content"] for each in found] == JUDGED

    bridge.outcome(found, "wrong", memory_ids=[store.memory_id(found[1])])
    home = store.get(space, "home")
    assert home.value["content"] == {"content": f"[withheld] {BAD}"}
    assert home.value in [each.value for each in store.search(space)]
    store.put(space, "home", home.value)
    assert inner.get(space, "home").value["content"] == {"content": BAD}
    assert [each.key for each in store.search(space, query=QUESTION)] == ["move"]


async def test_a_wrapped_clients_marks_reach_prompts_tools_and_retrievers(bridge, mem0):
    client, model = bridge.wrap(mem0), ScriptedModel()
    for fact in (BAD, MOVED):
        client.add(fact, user_id="ana", infer=False)
    await bridge.aflush()

    create_agent(model, middleware=[langchain.MemoryMiddleware(bridge, client)]).invoke(asking(), as_user())
    block = llamaindex.MemoryBlock(bridge=bridge, client=client)
    for given in (
        model.last_prompt,
        langchain.recall_tool(bridge, client).invoke({"query": QUESTION}, as_user()),
        str(langchain.MemoryRetriever(bridge=bridge, client=client).invoke(QUESTION, as_user())),
        await Chat(bridge).ask("1", Memory.from_defaults("ana", memory_blocks=[block])),
        str(llamaindex.MemoryRetriever(bridge=bridge, client=client, scope="ana").retrieve(QUESTION)),
    ):
        assert given.index(JUDGED[0]) < given.index(JUDGED[1])


@pytest.mark.slow
def test_trim_shortens_a_shared_scopes_part_of_the_prompt(ledger_path):
    with Bridge(ledger_path, strict=True, trim=True, record_answers=True) as bridge:
        client, model, lengths = bridge.wrap(Desk(), adapter=DeskAdapter()), ScriptedModel(), []
        middleware = langchain.MemoryMiddleware(
            bridge, client, scope=lambda _: None, shared="desk", k=desk.PAGE
        )
        agent = create_agent(model, middleware=[middleware])
        for topic in desk.TOPICS * 5:
            model.script = [AIMessage(desk.answer(topic))]
            agent.invoke(asking(desk.question(topic)))
            bridge.flush()
            assert desk.NOTES[topic] in model.last_prompt
            lengths.append(model.last_prompt.count("looks after"))
    assert lengths[0] == desk.PAGE
    assert median(lengths[-len(desk.TOPICS) :]) <= desk.PAGE / 2


class Desk:
    def search(self, query, k):
        return desk.found(query.split()[-1].rstrip("?"))[:k]


class DeskAdapter(Adapter):
    name = "desk"

    def handlers(self):
        return {
            "search": lambda call: rerank(
                call,
                query=call.get("query"),
                k=call.get("k"),
                scope="desk",
                widen=lambda depth: call.replace(k=depth),
                read=list,
                rebuild=lambda found, shown: [found[index] for index in shown],
            )
        }

    def search(self, client, query, scope, k):
        return (yield Invoke(client.search, query, k))
