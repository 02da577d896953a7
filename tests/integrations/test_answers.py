"""`record_answers=True` in LangChain and LlamaIndex, on real Mem0 with scripted models."""

import pytest
from langchain.agents import create_agent
from langchain_core.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver
from llama_index.core.agent.workflow import FunctionAgent
from llama_index.core.chat_engine import SimpleChatEngine
from llama_index.core.llms import ChatMessage
from llama_index.core.memory import Memory
from llama_index.memory.mem0 import Mem0Memory

from feedbackbridge import Bridge, Candidate, insights
from feedbackbridge.integrations.langchain import MemoryMiddleware
from feedbackbridge.integrations.llamaindex import MemoryBlock, SkipFinalSearch
from tests.signals.support import reactions, stored

from .langchain_support import ScriptedModel, as_user, asking
from .support import BAD, BOBS, QUESTION, script_extractor
from .test_llamaindex_memory import Chat, calling_the_clock

ANSWER, CORRECTION = "She is based in Lisbon.", "No, she left last year."

pytestmark = pytest.mark.filterwarnings("ignore::pydantic.PydanticDeprecationWarning")


@pytest.fixture
def bridge(request, ledger_path):
    with Bridge(ledger_path, strict=True, record_answers=getattr(request, "param", True)) as opened:
        yield opened


def langchain_agent(bridge, client, **options):
    model = ScriptedModel(script=[AIMessage(ANSWER, id="answer-1")])
    middleware = [MemoryMiddleware(bridge, client, **options)]
    return create_agent(model, middleware=middleware, checkpointer=InMemorySaver())


async def run(agent, method, text, thread="1"):
    arguments = asking(text), as_user(thread_id=thread)
    match method:
        case "stream":
            return list(agent.stream(*arguments, stream_mode="messages"))
        case "astream":
            return [each async for each in agent.astream(*arguments, stream_mode="messages")]
        case "ainvoke":
            return await agent.ainvoke(*arguments)
    return agent.invoke(*arguments)


@pytest.mark.parametrize("method", ["invoke", "ainvoke", "stream", "astream"])
async def test_langchain_records_the_answer_and_the_followup(bridge, client, method):
    agent = langchain_agent(bridge, client)
    await run(agent, method, QUESTION)
    assert stored(bridge, "answer-1") == [BAD]
    await run(agent, method, CORRECTION)
    assert reactions(bridge, "answer-1") == {"correction"}


@pytest.mark.parametrize("remember", [True, "user"])
async def test_writing_the_exchange_back_takes_no_followup_from_another_thread(
    bridge, client, stocked, remember
):
    stocked.llm.generate_response = lambda *args, **options: '{"memory": []}'
    agent = langchain_agent(bridge, client, remember=remember)
    await run(agent, "invoke", QUESTION)
    await run(agent, "invoke", "That's wrong.", thread="2")
    assert (stored(bridge, "answer-1"), reactions(bridge, "answer-1")) == ([BAD], set())


@pytest.mark.parametrize("bridge", [False], indirect=True)
async def test_neither_framework_records_unless_asked(bridge, client):
    await run(langchain_agent(bridge, client), "invoke", QUESTION)
    await Chat(bridge).ask("msg-1", llamaindex_memory(bridge, client))
    assert (stored(bridge, "answer-1"), stored(bridge, "msg-1")) == (None, None)


def llamaindex_memory(bridge, client):
    return Memory.from_defaults("ana", memory_blocks=[MemoryBlock(bridge=bridge, client=client)])


@pytest.mark.parametrize("streaming", [True, False])
async def test_a_llamaindex_agent(bridge, client, streaming):
    chat, memory = Chat(bridge), llamaindex_memory(bridge, client)
    chat.agent.streaming = streaming
    chat.script += [calling_the_clock(), ChatMessage(role="assistant", content=ANSWER)]
    await chat.ask("msg-1", memory)
    assert (stored(bridge, "msg-1"), reactions(bridge, "msg-1")) == ([BAD], set())
    await chat.agent.run(CORRECTION, memory=memory)
    assert reactions(bridge, "msg-1") == {"correction"}


async def test_a_llamaindex_chat_engine_is_caught_up_with_at_the_next_message(bridge, client):
    chat = Chat(bridge)
    chat.script.append(ChatMessage(role="assistant", content=ANSWER))
    engine = SimpleChatEngine.from_defaults(llm=chat.llm, memory=llamaindex_memory(bridge, client))
    with bridge.turn("msg-1"):
        await engine.achat(QUESTION)
    await engine.achat(CORRECTION)
    assert (stored(bridge, "msg-1"), reactions(bridge, "msg-1")) == ([BAD], {"correction"})


async def test_the_official_mem0_memory(bridge, client, stocked):
    script_extractor(stocked)
    official = Mem0Memory(primary_memory=Memory.from_defaults(), context={"user_id": "ana"}, client=client)
    chat, memory = Chat(bridge), SkipFinalSearch(official)
    chat.script.append(ChatMessage(role="assistant", content=ANSWER))
    await chat.ask("msg-1", memory)
    await chat.agent.run(CORRECTION, memory=memory)
    assert (stored(bridge, "msg-1"), reactions(bridge, "msg-1")) == ([BAD], {"correction"})


HANDBOOK = "Staff based abroad get a rail pass."


@pytest.mark.parametrize("streaming", [True, False])
async def test_a_llamaindex_answer_goes_to_every_search_of_its_turn(bridge, client, streaming):
    async def clock() -> str:
        """Looks in the handbook."""
        return (await bridge.arank("benefits", [Candidate("h1", HANDBOOK)], scope="handbook")).items[0].text

    chat, memory = Chat(bridge), llamaindex_memory(bridge, client)
    chat.agent = FunctionAgent(llm=chat.llm, tools=[clock], streaming=streaming)
    chat.script += [calling_the_clock(), ChatMessage(role="assistant", content="Lisbon, with a rail pass.")]
    await chat.ask("msg-1", memory)
    assert sorted(stored(bridge, "msg-1")) == [BAD, HANDBOOK]
    await chat.agent.run(CORRECTION, memory=memory)
    assert [each.reaction for each in bridge._ledger.turn_view("msg-1").signals.values()] == [
        "correction"
    ] * 2


async def test_a_llamaindex_turn_that_spans_two_people_keeps_their_answers_apart(bridge, client):
    chat = Chat(bridge)
    chat.script += [ChatMessage(role="assistant", content=text) for text in (ANSWER, "In Oslo.")]
    for user in ("ana", "bob"):
        block = MemoryBlock(bridge=bridge, client=client)
        await chat.ask("batch", Memory.from_defaults(user, memory_blocks=[block]))
    turns = sorted(insights.find_turns(bridge, id_prefix="batch"), key=lambda each: each.user)
    assert [stored(bridge, each.matched[0]) for each in turns] == [[BAD], [BOBS]]
