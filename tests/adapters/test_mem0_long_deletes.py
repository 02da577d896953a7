"""A delete of more than real Mem0's store will list at once."""

import pytest

from feedbackbridge import insights
from feedbackbridge_adapters.mem0 import _deletes

ANA = {"user_id": "ana"}


@pytest.fixture
def memory(bridge, mem0, monkeypatch):
    """The store lists 3 at most, as Supabase lists 1,000."""
    listing = mem0.vector_store.list
    monkeypatch.setattr(
        mem0.vector_store, "list", lambda filters=None, top_k=3: listing(filters, min(top_k, 3))
    )
    monkeypatch.setattr(_deletes, "_STORE_LIMIT", 3)
    for number in range(8):
        mem0.add(f"Ana told the bot secret {number}.", user_id="ana", agent_id="bot", infer=False)
    mem0.add("Ana has a dog.", user_id="ana", infer=False)
    wrapped = bridge.wrap(mem0)
    wrapped.search("What did Ana tell the bot?", filters=ANA, threshold=0)
    assert len(insights.find_memories(bridge, containing="secret")) == 8
    return wrapped


@pytest.mark.parametrize("filters", [{"agent_id": "bot"}, {"agent_id": "bot", **ANA}], ids=["agent", "both"])
def test_every_deleted_text_leaves_the_ledger(bridge, memory, mem0, filters):
    memory.delete_all(**filters)
    assert [hit["memory"] for hit in mem0.get_all(filters=ANA)["results"]] == ["Ana has a dog."]
    assert [each.text for each in insights.find_memories(bridge, containing="Ana")] == ["Ana has a dog."]


def test_a_store_that_refuses_raises_its_own_error_and_loses_no_text(bridge, memory, mem0, monkeypatch):
    def refuse(vector_id):
        raise PermissionError

    monkeypatch.setattr(mem0.vector_store, "delete", refuse)
    with pytest.raises(PermissionError):
        memory.delete_all(agent_id="bot")
    bridge.flush()
    assert len(insights.find_memories(bridge, containing="secret")) == 8
