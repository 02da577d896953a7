"""`record_answers=True` with Letta's real SDK, against canned replies."""

import json

import httpx
import pytest
from letta_client import AsyncLetta, Letta

from feedbackbridge import Bridge
from tests.signals.support import ANSWER, CORRECTION, FACTS, QUESTION, reactions, stored

from .test_letta_faults import TOOL, called, returned

SEARCH = [
    called(tool_call_id="call-1", name=TOOL, arguments='{"query": "residence"}'),
    returned(json.dumps([{"id": id_, "content": text} for id_, text in FACTS.items()])),
]
STOP = {"message_type": "stop_reason", "stop_reason": "end_turn"}


def reply(text):
    return {"message_type": "assistant_message", "id": "message-1", "content": text, "step_id": "step-2"}


# A word is split between two pieces, as it is when tokens are streamed.
PIECES = [*SEARCH, reply("She is based in Li"), reply("sbon."), STOP]


@pytest.fixture
def bridge(ledger_path):
    with Bridge(ledger_path, strict=True, record_answers=True) as opened:
        yield opened


def connect(bridge, *replies, kind=Letta):
    waiting = list(replies)

    def respond(request):
        if request.method == "GET":
            found = {"agent_id": "agent-1"} if "conversations" in request.url.path else []
            return httpx.Response(200, json=found)
        if json.loads(request.content).get("streaming") or "conversations" in request.url.path:
            return httpx.Response(
                200, text="".join(f"data: {json.dumps(each)}\n\n" for each in waiting.pop(0))
            )
        return httpx.Response(200, json={"messages": waiting.pop(0)})

    http = (httpx.Client if kind is Letta else httpx.AsyncClient)(transport=httpx.MockTransport(respond))
    return bridge.wrap(kind(base_url="http://127.0.0.1", api_key="key", http_client=http))


def test_a_reply_and_the_next_message(bridge):
    messages = connect(
        bridge, [*SEARCH, reply([{"type": "text", "text": ANSWER}])], [reply("Noted.")]
    ).agents.messages
    response = messages.create("agent-1", input=QUESTION)
    assert stored(bridge, response) == [FACTS["home"]]
    messages.create("agent-1", messages=[{"role": "user", "content": CORRECTION}])
    assert (stored(bridge, response), reactions(bridge, response)) == ([FACTS["home"]], {"correction"})


def test_a_stream_that_is_read_up_to_its_stop_reason(bridge):
    with connect(bridge, PIECES).agents.messages.create("agent-1", input=QUESTION, streaming=True) as stream:
        next(each for each in stream if each.message_type == "stop_reason")
    assert stored(bridge, stream) == [FACTS["home"]]


def test_half_an_answer_is_not_recorded(bridge):
    with connect(bridge, PIECES).agents.messages.create("agent-1", input=QUESTION, streaming=True) as stream:
        next(each for each in stream if each.message_type == "assistant_message")
    assert stored(bridge, stream) is None


async def test_an_async_stream(bridge):
    client = connect(bridge, PIECES[:-1], kind=AsyncLetta)
    stream = await client.agents.messages.create("agent-1", input=QUESTION, streaming=True)
    assert len([each async for each in stream]) == 4
    assert stored(bridge, stream) == [FACTS["home"]]


def test_the_conversations_of_one_agent_are_kept_apart(bridge):
    messages = connect(bridge, PIECES, [reply("Sorry.")], [reply("Noted.")]).conversations.messages
    list(stream := messages.create("conv-ana", input=QUESTION))
    list(messages.create("conv-bob", input="That's wrong."))
    assert (stored(bridge, stream), reactions(bridge, stream)) == ([FACTS["home"]], set())
    list(messages.create("conv-ana", input=CORRECTION))
    assert reactions(bridge, stream) == {"correction"}
