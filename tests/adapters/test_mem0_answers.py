"""`record_answers=True` on real open-source Mem0, and with the hosted client against its stand-in."""

import pytest
from mem0 import AsyncMemoryClient

from feedbackbridge import Bridge
from tests.signals.support import ANSWER, CORRECTION, FACTS, QUESTION, reactions, stored
from tests.support.mem0_platform import Mem0Platform

EXCHANGE = [{"role": "user", "content": QUESTION}, {"role": "assistant", "content": ANSWER}]


@pytest.fixture
def bridge(ledger_path):
    """Not strict, so that searches are recorded in the background, as they are in production."""
    with Bridge(ledger_path, record_answers=True) as opened:
        yield opened


@pytest.fixture
def memory(bridge, mem0):
    for owner in ({"user_id": "ana"}, {"user_id": "bob"}, {"agent_id": "handbook"}):
        for fact in FACTS.values():
            mem0.add(fact, infer=False, **owner)
    return bridge.wrap(mem0)


def test_add_records_the_answer_and_the_followup_for_their_own_user(bridge, memory):
    anas, bobs = (memory.search(QUESTION, filters={"user_id": name}) for name in ("ana", "bob"))
    assert len(memory.add(EXCHANGE, user_id="ana", infer=False)["results"]) == 2
    memory.add("That's wrong.", user_id="ana", infer=False)  # a fact to store, and no message
    memory.add(messages={"role": "user", "content": CORRECTION}, user_id="ana", infer=False)
    assert (stored(bridge, anas), reactions(bridge, anas)) == ([FACTS["home"]], {"correction"})
    assert stored(bridge, bobs) is None


def test_an_agents_scope_needs_the_very_question(bridge, memory):
    hits = memory.search(QUESTION, filters={"agent_id": "handbook"})
    memory.add(EXCHANGE[1:], agent_id="handbook", infer=False)
    assert stored(bridge, hits) is None
    memory.add(EXCHANGE, agent_id="handbook", infer=False)
    assert stored(bridge, hits) == [FACTS["home"]]


async def test_the_hosted_async_client(bridge):
    with Mem0Platform() as server:
        for fact in FACTS.values():
            server.store(fact, {}, user_id="ana")
        memory = bridge.wrap(AsyncMemoryClient(api_key="m0-key", host=server.url))
        hits = await memory.search(QUESTION, filters={"user_id": "ana"})
        await memory.add(EXCHANGE, user_id="ana")
        await bridge.aflush()
        assert stored(bridge, hits) == [FACTS["home"]]
        assert server.received("/feedback") == []
