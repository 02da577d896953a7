"""Records the archival searches that an agent makes inside the server, from the messages that it sends."""

import ast
import json
from collections.abc import AsyncIterator, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from letta_client import AsyncStream, Stream

from feedbackbridge.adapter import Annotate, Call, Candidate, Exchange, Flow, Invoke, Rank, Route, Warn

from .. import _shared
from ._archives import Archives, briefly

ANSWER_STEP = Route(name="answer step", rates="recall", slot="step_id", needs=("step_id",))
# A key of its own, so that the answer's step, which is added to the whole turn, does not replace it.
SEARCH_STEP = Route(name="search step", rates="recall", slot="search_step_id", needs=("search_step_id",))

_TOOL = "archival_memory_search"


def send(archives: Archives, call: Call, *, records_answers: bool = False) -> Flow[Any]:
    result = yield call
    transcript = _Transcript(archives, call, result, records_answers)
    # The stream itself is kept, with its type, its `response` and its `close`.
    if isinstance(result, Stream):
        result._iterator = transcript.watch(result._iterator)
    elif isinstance(result, AsyncStream):
        result._iterator = transcript.awatch(result._iterator)
    else:
        yield from transcript.read(result.messages)
        yield from transcript.finish()
    return result


@dataclass
class _ToolCall:
    name: str = ""
    arguments: str = ""


class _Transcript:
    """The messages of one request. A streamed tool call may come a few characters at a time."""

    def __init__(self, archives: Archives, call: Call, result: Any, records_answers: bool) -> None:
        self._archives, self._call, self._result = archives, call, result
        self._agent_id: str | None = None
        self._answer_step: str | None = None
        self._tool_calls: dict[str, _ToolCall] = {}
        self._latest = _ToolCall()
        self._records_answers = records_answers
        self._searches: list[Rank] = []
        self._replies: dict[str, str] = {}

    def watch(self, messages: Iterator[Any]) -> Iterator[Any]:
        for message in messages:
            self._call.resume(self.read([message]))
            yield message
        self._call.resume(self.finish())

    async def awatch(self, messages: AsyncIterator[Any]) -> AsyncIterator[Any]:
        async for message in messages:
            await self._call.resume(self.read([message]))
            yield message
        await self._call.resume(self.finish())

    def read(self, messages: Iterable[Any]) -> Flow[Any]:
        """Gives the caller's result, which thereby stands for the searches that were recorded."""
        for message in messages:
            match getattr(message, "message_type", None):
                case "tool_call_message":
                    self._note_calls(_fields(message))
                case "tool_return_message":
                    fields = _fields(message)
                    for returned in fields.get("tool_returns") or [fields]:
                        yield from self._record({**fields, **returned})
                case "assistant_message":
                    if self._records_answers:
                        self._note_reply(_fields(message))
                    if message.step_id not in (None, self._answer_step):
                        self._answer_step = message.step_id
                        yield Annotate({"step_id": message.step_id})
                case "stop_reason":  # a caller may stop reading here
                    yield from self.finish()
        return self._result

    def finish(self) -> Flow[None]:
        """Passes on the request's messages with the whole reply, once."""
        if not self._records_answers:
            return
        self._records_answers = False
        sent, text = self._call.get("messages"), self._call.get("input")
        messages = [*sent] if isinstance(sent, list | tuple) else [{"role": "user", "content": text}]
        messages.append({"role": "assistant", "content": "\n".join(self._replies.values())})
        conversation, agent_id = self._call.get("conversation_id"), (yield from self._agent())
        # An agent with several conversations may have a person in each.
        yield Exchange(messages, agent_id, conversation, shared=bool(conversation), ranks=self._searches)

    def _note_reply(self, message: Mapping[str, Any]) -> None:
        content, key = message.get("content", ""), message.get("id", "")
        text = content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
        self._replies[key] = self._replies.get(key, "") + text

    def _note_calls(self, message: Mapping[str, Any]) -> None:
        parts = message.get("tool_calls") or message["tool_call"]
        for part in parts if isinstance(parts, list) else [parts]:
            if part.get("tool_call_id"):
                self._latest = self._tool_calls.setdefault(part["tool_call_id"], _ToolCall())
            if part.get("name") != self._latest.name:
                self._latest.name += part.get("name", "")
            self._latest.arguments += part.get("arguments", "")

    def _record(self, returned: Mapping[str, Any]) -> Flow[None]:
        # The call is absent if it awaited approval in an earlier request, or if the caller filters messages.
        tool_call = self._tool_calls.pop(returned["tool_call_id"], _ToolCall(returned.get("name", "")))
        if tool_call.name != _TOOL or returned["status"] != "success":
            return
        passages = _passages(returned["tool_return"])
        if passages is None:
            yield Warn(f"Could not read the passages that Letta's {_TOOL} returned, so they cannot be rated.")
            return
        yield _shared.not_reranked(
            f"Letta's {_TOOL}",
            "it runs inside the server",
            "Pass it in `client_tools` and answer it with `agents.passages.search` instead.",
        )
        agent_id = yield from self._agent()
        owner = yield from self._archives.holding(self._call.client, agent_id, [id_ for id_, _ in passages])
        search = Rank(
            _query(tool_call.arguments),
            [Candidate(id_, text, owner=owner) for id_, text in passages],
            scope=agent_id,
            observe=True,
            route=SEARCH_STEP,
            context={"search_step_id": returned["step_id"]} if "step_id" in returned else {},
        )
        yield search
        self._searches.append(search)

    def _agent(self) -> Flow[str]:
        if self._agent_id is None:
            conversation = self._call.get("conversation_id", "")
            if conversation.startswith("conv-"):
                with suppress(Exception):
                    found = yield Invoke(briefly(self._call.client).conversations.retrieve, conversation)
                    self._agent_id = found.agent_id
            self._agent_id = self._agent_id or self._call.get("agent_id") or conversation
        return self._agent_id


def _fields(message: Any) -> dict[str, Any]:
    """A message that the SDK cannot validate arrives as the wrong class, with plain dicts inside."""
    return dict(message.model_dump(exclude_none=True, warnings=False))


def _passages(returned: object) -> list[tuple[str, str]] | None:
    """Ids and texts. The server prints them as a Python list, not as JSON."""
    for parse in (ast.literal_eval, json.loads):
        with suppress(ValueError, SyntaxError, TypeError, KeyError, RecursionError):
            if isinstance(returned, str) and isinstance(passages := parse(returned), list):
                return [(each["id"], each["content"]) for each in passages]
    return None


def _query(arguments: str) -> str:
    with suppress(ValueError, TypeError, KeyError):
        return str(json.loads(arguments)["query"])
    return ""
