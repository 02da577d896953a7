import json

import pytest
from langchain.agents import create_agent
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.checkpoint.memory import InMemorySaver

from feedbackbridge.integrations.langchain import (
    MemoryMiddleware,
    correction_tool,
    feedback_tool,
    recall_tool,
)
from tests.support.notebook import Notebook, NotebookAdapter

from .langchain_support import ScriptedModel, as_user, asking, both_ways, calling, tool_result
from .support import BAD, BOBS, QUESTION, call, report, shown


@pytest.fixture
def recall(bridge, client):
    return recall_tool(bridge, client, k=2)


@pytest.fixture
def feedback(bridge):
    return feedback_tool(bridge)


def recalling():
    return calling("recall_memory", query=QUESTION)


def blaming_the_first(messages):
    found = tool_result(messages)
    return calling(
        "memory_feedback",
        recall_id=found["recall_id"],
        verdict="stale",
        memory_ids=[found["memories"][0]["id"]],
        reason="REASON",
        correction="CORRECTION",
    )


@both_ways
async def test_a_model_closes_the_loop_by_itself(bridge, recall, feedback, method):
    model = ScriptedModel(script=[recalling(), blaming_the_first, recalling()])
    await call(create_agent(model, [recall, feedback]), method, asking(), as_user())
    before, reply, after = (tool_result(prompt) for prompt in model.prompts[1:])
    assert before["memories"][0]["text"] == BAD
    assert reply == {"recorded": "stale", "withheld": [before["memories"][0]["id"]]}
    assert len(after["memories"]) == 2
    assert BAD not in str(after)
    assert "REASON" not in model.last_prompt
    [withheld] = [each for each in bridge.explain(after["recall_id"]) if each.withheld]
    assert (withheld.outcomes[0].rater, withheld.outcomes[0].reason) == ("agent", "REASON")


@both_ways
@pytest.mark.parametrize("expire", [True, False])
async def test_what_a_tool_fetched_does_not_linger_in_the_thread(bridge, recall, method, expire):
    model, thread = ScriptedModel(script=[recalling()]), as_user(thread_id="1")
    middleware = MemoryMiddleware(bridge) if expire else MemoryMiddleware(bridge, expire_tools=())
    agent = create_agent(model, [recall], middleware=[middleware], checkpointer=InMemorySaver())
    result = await call(agent, method, asking(), thread)
    assert BAD in model.last_prompt
    report(bridge, result["messages"][-1].id, "wrong", BAD)

    model.script = [recalling()]
    result = await call(agent, method, asking(), thread)
    assert (BAD not in model.last_prompt) == expire
    assert BAD in result["messages"][2].text, "the stored history is left as it was"


def test_an_answer_stands_for_injected_and_fetched_memories(bridge, client, recall):
    model = ScriptedModel(script=[calling("recall_memory", query="Her cat")])
    agent = create_agent(model, [recall], middleware=[MemoryMiddleware(bridge, client, k=1)])
    answer = agent.invoke(asking(), as_user())["messages"][-1]
    assert {each.query for each in bridge.explain(answer.id).recalls} == {QUESTION, "Her cat"}


def test_a_model_cannot_choose_whose_memories_it_reads(recall, feedback):
    assert list(recall.args) == ["query"]
    assert list(feedback.args) == ["recall_id", "verdict", "memory_ids", "reason", "correction"]
    found = recall.invoke({"query": QUESTION, "scope": "ana", "user_id": "ana"}, as_user("bob"))
    assert [each["text"] for each in json.loads(found)["memories"]] == [BOBS]


@both_ways
async def test_a_model_cannot_rate_another_users_recall(bridge, recall, feedback, method):
    anas = json.loads(recall.invoke({"query": QUESTION}, as_user("ana")))
    blame = {"verdict": "wrong", "memory_ids": [anas["memories"][0]["id"]]}
    replies = {
        await call(feedback, method, {"recall_id": target, **blame}, as_user("bob"))
        for target in (anas["recall_id"], "rc_never_made")
    }
    [reply] = replies
    assert reply.startswith("Not recorded")

    bobs = json.loads(recall.invoke({"query": QUESTION}, as_user("bob")))
    reply = await call(feedback, method, {"recall_id": bobs["recall_id"], **blame}, as_user("bob"))
    assert reply == "Not recorded: name only memories that this recall listed."
    assert BAD in recall.invoke({"query": QUESTION}, as_user("ana"))


def test_naming_another_users_memory_as_missing_reveals_and_moves_nothing(bridge, recall, feedback):
    before = json.loads(recall.invoke({"query": QUESTION}, as_user("ana")))
    bobs = json.loads(recall.invoke({"query": QUESTION}, as_user("bob")))
    missing = {"verdict": "missing", "memory_ids": [before["memories"][1]["id"]]}
    reply = feedback.invoke({"recall_id": bobs["recall_id"], **missing}, as_user("bob"))
    assert json.loads(reply) == {"recorded": "missing", "withheld": []}
    assert json.loads(recall.invoke({"query": QUESTION}, as_user("ana")))["memories"] == before["memories"]


def test_an_empty_list_rates_the_whole_recall(bridge, recall, feedback):
    recall_id = json.loads(recall.invoke({"query": QUESTION}, as_user()))["recall_id"]
    reply = feedback.invoke({"recall_id": recall_id, "verdict": "helpful", "memory_ids": []}, as_user())
    assert json.loads(reply)["recorded"] == "helpful"
    assert BAD in shown(bridge, recall_id)


@pytest.mark.parametrize(
    ("changes", "said"),
    [({"verdict": "banana"}, "banana"), ({"memory_id": "m1"}, "memory_id"), ({"recall_id": "msg-1"}, "rc_")],
)
def test_bad_feedback_goes_back_to_the_model(recall, feedback, changes, said):
    def rating(messages):
        arguments = {"recall_id": tool_result(messages)["recall_id"], "verdict": "wrong", **changes}
        return calling("memory_feedback", **arguments)

    agent = create_agent(ScriptedModel(script=[recalling(), rating]), [recall, feedback])
    *_, reply, answer = agent.invoke(asking(), as_user())["messages"]
    assert (reply.status, answer.text) == ("error", "Here you are.")
    assert said in reply.text


def test_the_model_is_told_the_verdicts(feedback):
    verdict = convert_to_openai_tool(feedback)["function"]["parameters"]["properties"]["verdict"]
    assert verdict["enum"] == ["helpful", "unhelpful", "wrong", "stale", "missing"]


def test_a_blank_query_does_not_end_the_run(recall):
    agent = create_agent(ScriptedModel(script=[calling("recall_memory", query=" ")]), [recall])
    *_, reply, answer = agent.invoke(asking(), as_user())["messages"]
    assert (reply.status, answer.text) == ("error", "Here you are.")


@both_ways
async def test_a_broken_ledger_is_told_to_the_model(broken_bridge, stocked, tmp_path, method):
    tools = [recall_tool(broken_bridge, broken_bridge.wrap(stocked)), feedback_tool(broken_bridge)]
    model = ScriptedModel(script=[recalling(), blaming_the_first])
    await call(create_agent(model, tools), method, asking(), as_user())
    assert BAD in model.last_prompt
    assert "Not recorded: feedback is unavailable" in model.last_prompt
    assert str(tmp_path) not in model.last_prompt


def test_a_run_without_memory(bridge, client):
    tool = recall_tool(bridge, client, scope=lambda config: None)
    assert tool.invoke({"query": QUESTION}) == "This conversation has no long-term memory."


@both_ways
async def test_a_model_corrects_a_fact_in_its_own_scope_only(bridge, method):
    client = bridge.wrap(Notebook("Ana lives in Lisbon."), adapter=NotebookAdapter())
    recall, asked = recall_tool(bridge, client, scope="ana"), {"query": "Where does Ana live?"}
    fix = {
        "recall_id": json.loads(await call(recall, method, asked))["recall_id"],
        "text": "Ana lives in Porto.",
    }
    assert "Not recorded" in await call(correction_tool(bridge, client, scope="bob"), method, fix)
    assert "The new fact is saved." in await call(correction_tool(bridge, client), method, fix, as_user())
    after = json.loads(await call(recall, method, asked))
    assert [each["text"] for each in after["memories"]] == ["Ana lives in Porto."]


@pytest.mark.parametrize(
    ("scope", "config", "withholds"),
    [
        (None, as_user(), True),
        ("ana", as_user(), True),
        ("ana", {}, False),
        ("handbook", as_user(), False),
        (lambda config: "handbook", as_user(), False),
        (lambda config: "handbook", {}, False),
    ],
)
def test_a_model_withholds_only_its_own_users_memories(bridge, scope, config, withholds):
    notebook = Notebook("Refunds take 30 days.")
    notebook.add("Shipping is free.", "handbook")
    client = bridge.wrap(notebook, adapter=NotebookAdapter())
    found = json.loads(recall_tool(bridge, client, scope=scope).invoke({"query": "Refunds?"}, config))
    said = {"recall_id": found["recall_id"], "verdict": "wrong", "memory_ids": [found["memories"][0]["id"]]}
    assert bool(json.loads(feedback_tool(bridge, scope=scope).invoke(said, config))["withheld"]) == withholds
