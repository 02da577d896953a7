"""Whose turn a LangChain or LlamaIndex run is, on real Mem0 with scripted models."""

import pytest
from langchain.agents import create_agent
from langchain_core.messages import AIMessage
from llama_index.core.memory import Memory

from feedbackbridge import Bridge, Candidate, UnknownTargetError
from feedbackbridge.integrations.langchain import MemoryMiddleware
from feedbackbridge.integrations.llamaindex import MemoryBlock
from tests.support.notebook import Notebook, NotebookAdapter

from .langchain_support import ScriptedModel, as_user, asking
from .support import BAD, QUESTION
from .test_llamaindex_memory import Chat

pytestmark = pytest.mark.filterwarnings("ignore::pydantic.PydanticDeprecationWarning")


@pytest.fixture
def bridge(request, ledger_path):
    options = {"record_answers": getattr(request, "param", True), "trust": lambda rater: 0.5}
    with Bridge(ledger_path, strict=True, **options) as opened:
        yield opened


async def langchain(bridge, client, user_id="ana", **options):
    agent = create_agent(ScriptedModel(), middleware=[MemoryMiddleware(bridge, client, **options)])
    with bridge.turn("msg-1"):
        await agent.ainvoke(asking(QUESTION), as_user(user_id))


async def llamaindex(bridge, client, user_id="ana", **options):
    block = MemoryBlock(bridge=bridge, client=client, **options)
    await Chat(bridge).ask("msg-1", Memory.from_defaults(user_id, memory_blocks=[block]))


both = pytest.mark.parametrize("run", [langchain, llamaindex])


def users(bridge):
    return [recall.user for recall in bridge._ledger.turn_view("msg-1").recalls]


@both
@pytest.mark.parametrize("bridge", [True, False], indirect=True)
async def test_people_own_their_facts(bridge, client, run):
    await run(bridge, client)
    named = [each.id for each in bridge.explain("msg-1") if each.text == BAD]
    assert not bridge.outcome("msg-1", "wrong", memory_ids=named, rater="bob").withheld
    assert len(bridge.outcome("msg-1", "wrong", memory_ids=named, rater="ana").withheld) == 1


async def test_a_verdict_on_a_users_run_is_theirs_and_not_the_programs(ledger_path):
    with Bridge(ledger_path, strict=True) as bridge:
        client = bridge.wrap(Notebook("Ten days.", scope="handbook"), adapter=NotebookAdapter())
        await langchain(bridge, client, scope="handbook")
        assert not bridge.outcome("msg-1", "wrong", memory_ids=["m0"]).withheld


@pytest.mark.parametrize("scope", ["handbook", lambda *config: "handbook"], ids=["fixed", "function"])
@pytest.mark.parametrize(("run", "user"), [(langchain, "ana"), (llamaindex, None)])
async def test_a_scope_that_was_set_is_never_taken_for_the_user(bridge, client, run, user, scope):
    await run(bridge, client, scope=scope)
    assert users(bridge) == [user]


@both
async def test_the_user_of_the_callers_own_turn_wins(bridge, client, run):
    with bridge.turn(user="carla"):
        await run(bridge, client)
    assert users(bridge) == ["carla"]


@pytest.mark.parametrize("user_id", [None, "", 1.5, "x" * 100_000], ids=["none", "empty", "float", "long"])
async def test_a_user_id_that_is_no_id_does_not_fail_a_run_with_its_own_scope(bridge, client, user_id):
    await langchain(bridge, client, user_id, scope="handbook")
    assert users(bridge) == [None]


def test_erasing_a_user_takes_what_their_langchain_tools_asked_of_a_shared_scope(bridge):
    def handbook() -> str:
        """Looks in the handbook."""
        return bridge.rank("Ana's sick leave", [Candidate("h1", "Ten days.")], scope="handbook").id

    script = [AIMessage("", tool_calls=[{"name": "handbook", "args": {}, "id": "1"}])]
    agent = create_agent(ScriptedModel(script=script), [handbook], middleware=[MemoryMiddleware(bridge)])
    recall_id = agent.invoke(asking(QUESTION), as_user())["messages"][-2].text
    assert bridge.explain(recall_id).recalls[0].query == "Ana's sick leave"
    bridge.erase(scope="ana")
    with pytest.raises(UnknownTargetError):
        bridge.explain(recall_id)
