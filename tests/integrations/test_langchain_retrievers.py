import pytest
from langchain.agents import create_agent
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever
from langchain_core.runnables import RunnableLambda
from langchain_core.tools import create_retriever_tool
from langchain_core.vectorstores import InMemoryVectorStore
from langchain_tests.integration_tests import RetrieversIntegrationTests

from feedbackbridge import InvalidInputError
from feedbackbridge.integrations.langchain import (
    FeedbackCompressor,
    FeedbackRetriever,
    MemoryMiddleware,
    MemoryRetriever,
)

from .langchain_support import ScriptedModel, WordEmbeddings, as_user, asking, both_ways, calling
from .support import BAD, BOBS, FACTS, QUESTION, call, refuse, report, shown, spy


def texts(documents):
    return [document.page_content for document in documents]


class Listed(BaseRetriever):
    """Has a count of its own, like BM25Retriever, and documents without ids."""

    contents: list[str]
    k: int = 2
    most: int = 1000

    def _get_relevant_documents(self, query):
        if self.k > self.most:
            raise ValueError("k is too large")
        return [Document(text) for text in self.contents[: self.k]]


@pytest.fixture
def vectors():
    return InMemoryVectorStore.from_texts(list(FACTS), WordEmbeddings())


class TestMemoryRetrieverIsStandard(RetrieversIntegrationTests):
    retriever_constructor = MemoryRetriever
    retriever_query_example = QUESTION
    retriever_constructor_params = None

    @pytest.fixture(autouse=True)
    def _params(self, bridge, client):
        self.retriever_constructor_params = {"bridge": bridge, "client": client, "scope": "ana"}


class TestFeedbackRetrieverIsStandard(RetrieversIntegrationTests):
    retriever_constructor = FeedbackRetriever
    retriever_query_example = QUESTION
    retriever_constructor_params = None

    @pytest.fixture(autouse=True, params=["unrated", "rated"])
    def _params(self, request, bridge, vectors):
        self.retriever_constructor_params = {"bridge": bridge, "retriever": vectors.as_retriever()}
        if request.param == "rated":
            report(
                bridge, FeedbackRetriever(**self.retriever_constructor_params).invoke(QUESTION), "wrong", BAD
            )


@both_ways
async def test_documents_from_a_client_are_a_target(bridge, client, method):
    retriever = MemoryRetriever(bridge=bridge, client=client)
    documents = await call(retriever, method, QUESTION, as_user(), k=2)
    assert texts(documents)[0] == BAD
    assert bridge.recall_id(documents) not in repr(documents)
    bridge.outcome(documents, "wrong", memory_ids=[documents[0].id])
    after = texts(await call(retriever, method, QUESTION, as_user(), k=2))
    assert len(after) == 2
    assert BAD not in after


def test_the_scope_is_per_call(bridge, client):
    retriever = MemoryRetriever(bridge=bridge, client=client, k=1)
    assert texts(retriever.invoke(QUESTION, scope="bob")) == [BOBS]
    assert (retriever | texts).batch([QUESTION] * 2, [as_user("ana"), as_user("bob")]) == [[BAD], [BOBS]]
    assert retriever.invoke(QUESTION, as_user(7)) == []
    with pytest.raises(InvalidInputError, match="whose memories"):
        retriever.invoke(QUESTION)
    with pytest.raises(InvalidInputError, match="A scope must be"):
        retriever.invoke(QUESTION, as_user(""))
    with pytest.raises(InvalidInputError, match="not filter"):
        retriever.invoke(QUESTION, as_user(), filter={"kind": "home"})


def test_a_retriever_tool_drops_metadata_and_the_answer_is_still_a_target(bridge, client):
    tool = create_retriever_tool(MemoryRetriever(bridge=bridge, client=client, k=1), "look_up", "Looks up.")
    model = ScriptedModel(script=[calling("look_up", query=QUESTION)])
    result = create_agent(model, [tool], middleware=[MemoryMiddleware(bridge)]).invoke(asking(), as_user())
    assert shown(bridge, result["messages"][-1].id) == [BAD]


@both_ways
async def test_another_retriever_is_left_alone_until_there_are_outcomes(bridge, vectors, monkeypatch, method):
    inner = vectors.as_retriever(search_kwargs={"k": 2})
    retriever, plain = FeedbackRetriever(bridge=bridge, retriever=inner), inner.invoke(QUESTION)
    calls = spy(monkeypatch, vectors, "_similarity_search_with_score_by_vector")
    documents = await call(retriever, method, QUESTION)
    assert documents == plain
    report(bridge, documents, "wrong", BAD)
    after = texts(await call(retriever, method, QUESTION))
    assert len(after) == 2
    assert BAD not in after
    first, second = (kwargs.get("k") or args[1] for args, kwargs in calls)
    assert first == 2 < second
    assert inner.search_kwargs == {"k": 2}


def test_the_default_count_and_other_keywords_are_kept(bridge, vectors):
    retriever = FeedbackRetriever(bridge=bridge, retriever=vectors.as_retriever())
    bridge.outcome(retriever.invoke(QUESTION), "helpful")
    assert len(retriever.invoke(QUESTION)) == 4
    assert texts(retriever.invoke(QUESTION, filter=lambda each: "tea" in each.page_content)) == [FACTS[-1]]


@both_ways
async def test_documents_without_ids_and_a_long_run_of_withheld_ones(bridge, method):
    notes = [f"note {n}" for n in range(80)]
    retriever = FeedbackRetriever(bridge=bridge, retriever=Listed(contents=notes))
    report(bridge, await call(retriever, method, "notes", k=40), "wrong", *notes[:40])
    assert texts(await call(retriever, method, "notes")) == notes[40:42]


def test_repeated_and_overlong_ids_are_all_kept(bridge):
    given = [
        Document("a", id="1"),
        Document("b", id="1"),
        Document("c"),
        Document("c"),
        Document("d", id="x" * 999),
        Document("e", id="1#2"),
    ]
    retriever = FeedbackRetriever(bridge=bridge, retriever=RunnableLambda(lambda query: given))
    documents = retriever.invoke("letters")
    assert documents == given
    report(bridge, documents, "wrong", "b", "d")
    assert texts(retriever.invoke("letters")) == ["a", "c", "e"]  # a re-ranked page shows one of each text
    assert len(retriever.invoke("letters", k=1)) == 1


@both_ways
async def test_a_retriever_that_refuses_a_wider_search_still_serves(bridge, caplog, method):
    retriever = FeedbackRetriever(bridge=bridge, retriever=Listed(contents=["a", "b", "c"], most=10))
    report(bridge, retriever.invoke("letters"), "wrong", "a")
    assert texts(await call(retriever, method, "letters")) == ["b"]
    assert "30 results failed with ValueError" in caplog.text


@both_ways
async def test_the_inner_retrievers_error_is_unchanged(bridge, method):
    with pytest.raises(ConnectionError, match="down"):
        await call(FeedbackRetriever(bridge=bridge, retriever=RunnableLambda(refuse)), method, QUESTION)


@pytest.mark.parametrize(("scope", "bob_sees"), [(None, ["a", "b"]), ("handbook", ["b", "c"])])
def test_outcomes_stay_with_the_user_unless_the_scope_is_shared(bridge, scope, bob_sees):
    retriever = FeedbackRetriever(bridge=bridge, retriever=Listed(contents=["a", "b", "c"]), scope=scope)
    report(bridge, retriever.invoke("letters", as_user("ana")), "wrong", "a")
    assert texts(retriever.invoke("letters", as_user("ana"))) == ["b", "c"]
    assert texts(retriever.invoke("letters", as_user("bob"))) == bob_sees


def test_the_inner_retriever_gets_the_config_and_is_traced_as_a_child(bridge):
    runs = []

    class Tracer(BaseCallbackHandler):
        def on_retriever_start(self, serialized, query, *, run_id, parent_run_id=None, **rest):
            runs.append((run_id, parent_run_id))

    FeedbackRetriever(bridge=bridge, retriever=Listed(contents=["a"])).invoke("a", {"callbacks": [Tracer()]})
    [(outer, _), (_, parent)] = runs
    assert parent == outer
    inner = RunnableLambda(lambda query, config: [Document(config["configurable"]["user_id"])])
    assert texts(FeedbackRetriever(bridge=bridge, retriever=inner).invoke("who", as_user())) == ["ana"]


@pytest.mark.parametrize("method", ["compress_documents", "acompress_documents"])
async def test_the_compressor_ranks_before_it_cuts(bridge, method):
    compressor, given = FeedbackCompressor(bridge=bridge, k=2), [Document(text) for text in "abcd"]
    kept = await call(compressor, method, given, "letters")
    assert kept == given[:2]
    report(bridge, kept, "helpful", "b")
    kept = await call(compressor, method, given, "letters")
    assert texts(kept) == ["b", "a"]
    report(bridge, kept, "wrong", "a")
    assert texts(await call(compressor, method, given, "letters")) == ["b", "c"]
    assert await call(compressor, method, [], "letters") == []


def test_a_broken_ledger_gives_the_plain_order_at_the_asked_count(broken_bridge):
    retriever = FeedbackRetriever(bridge=broken_bridge, retriever=Listed(contents=["a", "b", "c"]))
    assert texts(retriever.invoke("letters")) == ["a", "b"]
    compressor = FeedbackCompressor(bridge=broken_bridge, k=1)
    assert texts(compressor.compress_documents([Document("a"), Document("b")], "x" * 200_000)) == ["a"]
