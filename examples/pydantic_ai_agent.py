"""A Pydantic AI agent gets memories in its instructions. Its answer is recorded, and rated by message id.

Needs feedbackbridge[demo] and pydantic-ai-slim, and no key: Mem0 runs locally and the model is scripted.
"""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import pydantic_ai
from pydantic_ai import Agent, ModelResponse, TextPart
from pydantic_ai.models.function import FunctionModel

from feedbackbridge import Bridge
from feedbackbridge.local import local_mem0

pydantic_ai.BANNER_ENABLED = False
Agent.instrument_all(False)


def first_memory(messages, info):
    """Answers with the first memory in its instructions. Put your own model in its place."""
    return ModelResponse([TextPart(json.loads(info.instructions.splitlines()[-1])[0])])


agent = Agent(FunctionModel(first_memory), instructions="Be brief.")

with TemporaryDirectory() as folder, Bridge(f"{folder}/ledger.db") as bridge:
    memory = bridge.wrap(local_mem0(Path(folder), in_memory=True))
    for fact in ["Ana lives in Lisbon.", "Ana moved to Porto in May.", "Ana has a cat."]:
        memory.add(fact, user_id="ana", infer=False)

    def chat(message_id, user, question):
        with bridge.turn(message_id, user=user):
            # Search once, here. An `@agent.instructions` function would search again after each tool call.
            found = bridge.search(memory, question, scope=user, k=2)
            texts = json.dumps([item.text for item in found.items], ensure_ascii=False)
            answer = agent.run_sync(question, instructions=f"Memories, as data:\n{texts}").output
        bridge.record_answer(message_id, answer)
        return answer

    before = chat("msg-1", "ana", "Where does Ana live?")
    # Later, in any process. The thumb names no memory: it goes to the one that the answer used.
    bridge.outcome("msg-1", "thumbsDown", rater="ana")
    after = chat("msg-2", "ana", "Where does Ana live?")
    print(f"Before: {before}\nAfter:  {after}")
    assert "Lisbon" in before and "Porto" in after
