"""What the adapters share in filing a fact: when it was stored, and which labels it takes over."""

import re
from collections.abc import Collection, Mapping
from datetime import UTC, datetime
from typing import Any

from feedbackbridge.adapter import Fact


def moment(given: object) -> datetime | None:
    """Reads a vendor's time: a datetime, ISO 8601 or epoch seconds. One without a zone is in UTC."""
    try:
        if isinstance(given, int | float):
            return datetime.fromtimestamp(given, UTC)
        parsed = datetime.fromisoformat(given) if isinstance(given, str) else given
    except (ValueError, OverflowError, OSError):
        return None
    if not isinstance(parsed, datetime):
        return None
    return parsed if parsed.tzinfo else parsed.replace(tzinfo=UTC)


def search_context(scope: str | None, **found: Any) -> dict[str, Any]:
    """The context of a search of one scope, from what was `found` in it. It is empty for a plain search."""
    context = {name: value for name, value in found.items() if value}
    return context and {**context, "searched": scope}


def context_for(fact: Fact) -> Mapping[str, Any]:
    """The corrected search may have been of another scope, whose filters say nothing of this one."""
    return fact.context if fact.context.get("searched") in (None, fact.scope) else {}


def inherited(
    metadata: Mapping[str, Any] | None, old: str | None, new: str, *, filtered: Collection[str] = ()
) -> dict[str, Any]:
    """The metadata that a fact takes over from the memory it replaces.

    A value that repeats what was corrected, such as `city: Lisbon`, is left out, unless the search
    `filtered` by it and so could not find the fact without it.
    """
    return {
        key: value
        for key, value in (metadata or {}).items()
        if key in filtered or not _was_corrected(value, old or "", new)
    }


def new_words(old: str, new: str) -> str:
    """The words of a corrected fact that the old one lacked, such as "Porto"."""
    had = _words(old)
    return " ".join(word for word in re.findall(r"\w+", new) if word.casefold() not in had)


def _was_corrected(value: object, old: str, new: str) -> bool:
    if isinstance(value, bool) or not isinstance(value, str | int | float) or not (text := str(value)):
        return False
    whole = re.compile(rf"(?<![A-Za-z0-9]){re.escape(text)}(?![A-Za-z0-9])")
    if not whole.search(old) or whole.search(new):
        return False
    # A common word, such as the category "food", may just be missing from the new wording.
    return not text.islower() or _words(old) - _words(new) == _words(text)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))
