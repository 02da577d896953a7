"""A CrewAI agent recalls through a tool. The crew's answer is recorded, and rated by message id.

Needs crewai, and no key: the memories are a list and the model is scripted.
"""

import json
import os
from tempfile import TemporaryDirectory

# CrewAI reads these as it is imported.
os.environ["CREWAI_DISABLE_TELEMETRY"] = "true"
os.environ["CREWAI_DISABLE_VERSION_CHECK"] = "true"
os.environ["CREWAI_TRACING_ENABLED"] = "false"

from crewai import Agent, BaseLLM, Crew, Task
from crewai.tools import tool

from feedbackbridge import Bridge, Candidate

MEMORIES = {"ana": [Candidate("m1", "Ana lives in Lisbon."), Candidate("m2", "Ana moved to Porto in May.")]}


class FirstMemory(BaseLLM):
    """Calls the tool, then answers with the first memory that it gave. Put your own model in its place."""

    def call(self, messages, *args, **kwargs):
        said = "\n".join(each["content"] for each in messages if each["role"] == "assistant")
        if observed := said.partition("Observation: ")[2]:
            return f"Final Answer: {json.loads(observed.splitlines()[0])[0]}"
        return 'Action: recall\nAction Input: {"query": "Where does Ana live?"}'


def chat(bridge, message_id, user, question):
    @tool
    def recall(query: str) -> str:
        """Searches what is known about the user."""
        # With a wrapped client, this is bridge.search(memory, query, scope=user, k=2).
        found = bridge.rank(query, MEMORIES[user], scope=user, k=2)
        return json.dumps([item.text for item in found.items], ensure_ascii=False)

    model = FirstMemory(model="scripted")
    agent = Agent(role="Assistant", goal="Answer", backstory="You know the user.", llm=model, tools=[recall])
    task = Task(description=question, expected_output="One sentence", agent=agent)
    # A cached tool result would belong to no turn, and could hold a memory that is withheld by now.
    crew = Crew(agents=[agent], tasks=[task], cache=False, tracing=False)
    with bridge.turn(message_id, user=user):
        answer = crew.kickoff().raw
    bridge.record_answer(message_id, answer)
    return answer


with TemporaryDirectory() as folder, Bridge(f"{folder}/ledger.db") as bridge:
    before = chat(bridge, "msg-1", "ana", "Where does Ana live?")
    # Later, in any process. The thumb names no memory: it goes to the one that the answer used.
    bridge.outcome("msg-1", "thumbsDown", rater="ana")
    after = chat(bridge, "msg-2", "ana", "Where does Ana live?")
    print(f"Before: {before}\nAfter:  {after}")
    assert "Lisbon" in before and "Porto" in after
