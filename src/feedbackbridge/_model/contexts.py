"""A recall's context holds what is needed later to forward a rating or to file a correction."""

from collections.abc import Mapping
from typing import Any


def without_texts(context: Mapping[str, Any], route: Mapping[str, Any] | None) -> dict[str, Any]:
    """Leaves out what may hold a user's words: the values of a search's filters, and the route's `texts`."""
    wordy = {"filters", *(route.get("texts", ()) if route else ())}
    return {key: value for key, value in context.items() if key not in wordy}


def is_filtered(context: Mapping[str, Any]) -> bool:
    """Says whether a call reached only a part of its scope."""
    return bool(context.get("filters") or context.get("tags"))
