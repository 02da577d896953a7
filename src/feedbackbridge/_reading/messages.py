"""Reads chat messages in the shapes that model providers and frameworks give them."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ..errors import InvalidInputError

_ROLES = {"human": "user", "ai": "assistant", "model": "assistant"}
_TOOL_ROLES = ("tool", "function")
_TOOL_PARTS = ("tool_use", "tool_result", "tool_call", "tool-call", "tool-result", "function_call")
_UNSPOKEN_PARTS = ("reasoning", "thinking")


class Said(NamedTuple):
    """The end of a conversation. Any part may be missing, since agents write one message, two or all."""

    earlier_answer: str | None = None
    question: str | None = None
    answer: str | None = None


def last_exchange(messages: Sequence[object]) -> Said:
    """Finds the last question, the answer to it, and the answer before it."""
    earlier_answer = question = answer = None
    for message in messages:
        if not isinstance(message, Mapping):
            continue
        role, text = _role(message), _text(message)
        if _is_tool_step(message):
            answer = None  # what came before it, such as "Let me check.", was not the answer
        elif role == "user" and text.strip():
            earlier_answer, question, answer = answer, text, None
        elif role == "assistant" and text.strip():
            answer = f"{answer}\n{text}" if answer else text  # some senders make a message of each part
    return Said(earlier_answer, question, answer)


def starts_turn(message: Mapping[str, Any]) -> bool:
    """Says whether a person sent it, even if it holds only a picture."""
    return _role(message) == "user" and not _is_tool_step(message)


def as_text(messages: object) -> list[dict[str, Any]]:
    """Checks messages, and gives those that have text, with a plain role and a string as their content."""
    if not isinstance(messages, Sequence) or not all(
        isinstance(each, Mapping)
        and {"role", "content"} <= each.keys()
        and isinstance(each["content"], str | list | tuple | Mapping | None)
        for each in messages
    ):
        raise InvalidInputError(
            "content must be a string, or a list of dicts with 'role' and 'content', "
            "where 'content' is a string, a list of parts or None."
        )
    return [
        {**each, "role": _role(each), "content": text}
        for each in messages
        if (text := _text(each)) or each["content"] == ""
    ]


def _role(message: Mapping[str, Any]) -> str:
    role = message.get("role", message.get("type"))
    return _ROLES.get(role, role) if isinstance(role, str) else ""


def _parts(message: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    content = message.get("content")
    listed = content if isinstance(content, list | tuple) else [content]
    return [part if isinstance(part, Mapping) else {"text": part} for part in listed]


def _text(message: Mapping[str, Any]) -> str:
    texts = (part.get("text") for part in _parts(message) if part.get("type") not in _UNSPOKEN_PARTS)
    return "\n".join(text for text in texts if isinstance(text, str))


def _is_tool_step(message: Mapping[str, Any]) -> bool:
    calls = message.get("tool_calls") or message.get("function_call")
    in_parts = any(part.get("type") in _TOOL_PARTS for part in _parts(message))
    return bool(calls) or in_parts or _role(message) in _TOOL_ROLES
