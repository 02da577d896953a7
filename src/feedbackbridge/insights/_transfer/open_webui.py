"""Open WebUI's exports that are not a plain list of ratings."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

CSV_ADVICE = (
    "This looks like Open WebUI's CSV export, which does not say which message was rated. "
    "Export the feedback as JSON instead."
)


def is_feedback_csv(headings: Sequence[str]) -> bool:
    return {"chat_id", "rating"} <= set(headings) and not any("message" in each for each in headings)


def messages_of(chat: Mapping[str, Any]) -> list[dict[str, Any]] | None:
    """Gives the messages of an exported chat, on every branch. None if the record is no such chat."""
    found: Any = chat
    for key in ("chat", "history", "messages"):
        found = found.get(key) if isinstance(found, Mapping) else None
    return [each for each in found.values() if isinstance(each, dict)] if isinstance(found, dict) else None


def feedback_in(chat: Mapping[str, Any], messages: Sequence[Mapping[str, Any]]) -> Iterator[dict[str, Any]]:
    """Gives each message in the shape of the feedback export. Most have no rating."""
    for message in messages:
        yield {
            "id": message.get("feedbackId") or message.get("id"),
            "user_id": chat.get("user_id"),
            "meta": {"message_id": message.get("id")},
            "data": message.get("annotation"),
            "updated_at": chat.get("updated_at"),
        }
