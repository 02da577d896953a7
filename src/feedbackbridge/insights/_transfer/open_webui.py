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


def records_in(chat: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Gives a chat's messages, most unrated, in the shape of the feedback export. Any other record stays."""
    if (messages := messages_of(chat)) is None:
        yield chat
    for message in messages or ():
        yield {
            "id": message.get("feedbackId") or message.get("id"),
            "user_id": chat.get("user_id"),
            "meta": {"message_id": message.get("id")},
            "data": message.get("annotation"),
            "updated_at": chat.get("updated_at"),
        }


def answers_in(
    messages: Sequence[Mapping[str, Any]],
) -> Iterator[tuple[Mapping[str, Any] | None, Mapping[str, Any], Mapping[str, Any] | None]]:
    """Gives each answer between its question and the user's next message. A regenerated one counts too."""
    from_user = [each for each in messages if each.get("role") == "user"]
    by_id = {str(each.get("id")): each for each in from_user if each.get("id")}
    by_parent = {str(each.get("parentId")): each for each in reversed(from_user) if each.get("parentId")}
    for each in messages:
        if each.get("role") == "assistant":
            yield by_id.get(str(each.get("parentId"))), each, by_parent.get(str(each.get("id")))
