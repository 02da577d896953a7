"""An agent of the OpenAI Agents SDK recalls through a tool. Its answer is recorded, and rated by message id.

Needs feedbackbridge[demo] and openai-agents, and no key: Mem0 runs locally and the model is scripted.
"""

import asyncio
import json
from pathlib import Path
from tempfile import TemporaryDirectory

from agents import (
    Agent,
    Model,
    ModelResponse,
    RunContextWrapper,
    Runner,
    Usage,
    function_tool,
    set_tracing_disabled,
)
from openai.types.responses import ResponseFunctionToolCall, ResponseOutputMessage, ResponseOutputText

from feedbackbridge import Bridge
from feedbackbridge.local import local_mem0

set_tracing_disabled(True)


class FirstMemory(Model):
    """Calls the tool, then answers with the first memory that it gave. Put your own model in its place."""

    async def get_response(self, system_instructions, input, *args, **kwargs):
        if "output" in input[-1]:
            text = ResponseOutputText(
                type="output_text", text=json.loads(input[-1]["output"])[0], annotations=[]
            )
            item = ResponseOutputMessage(
                type="message", id="1", role="assistant", status="completed", content=[text]
            )
        else:
            query = json.dumps({"query": input[-1]["content"]})
            item = ResponseFunctionToolCall(type="function_call", call_id="1", name="recall", arguments=query)
        return ModelResponse(output=[item], usage=Usage(), response_id=None)

    def stream_response(self, *args, **kwargs):
        raise NotImplementedError("This scripted model does not stream.")


async def main(bridge, memory):
    @function_tool
    async def recall(run: RunContextWrapper[str], query: str) -> str:
        """Searches what is known about the user."""
        # The user comes from the run's context, so the model cannot choose whose memories it reads.
        found = await bridge.asearch(memory, query, scope=run.context, k=2)
        return json.dumps([item.text for item in found.items], ensure_ascii=False)

    agent = Agent(name="Assistant", model=FirstMemory(), tools=[recall])

    async def chat(message_id, user, question):
        async with bridge.turn(message_id, user=user):
            answer = (await Runner.run(agent, question, context=user)).final_output
        await bridge.arecord_answer(message_id, answer)
        return answer

    before = await chat("msg-1", "ana", "Where does Ana live?")
    # Later, in any process. The thumb names no memory: it goes to the one that the answer used.
    await bridge.aoutcome("msg-1", "thumbsDown", rater="ana")
    after = await chat("msg-2", "ana", "Where does Ana live?")
    print(f"Before: {before}\nAfter:  {after}")
    assert "Lisbon" in before and "Porto" in after


with TemporaryDirectory() as folder, Bridge(f"{folder}/ledger.db") as bridge:
    memory = bridge.wrap(local_mem0(Path(folder), in_memory=True))
    for fact in ["Ana lives in Lisbon.", "Ana moved to Porto in May.", "Ana has a cat."]:
        memory.add(fact, user_id="ana", infer=False)
    asyncio.run(main(bridge, memory))
