"""Writes a corrected fact where the search that was corrected will find it."""

from collections.abc import Mapping, Sequence
from typing import Any

from feedbackbridge.adapter import Fact, Flow, Invoke

from ._filters import OWNER_KEYS, conditions

# A run is left out: a fact that returns in the next run is still the same agent's.
AGENT_KEYS = ("agent_id", "app_id")
_LONGEST_NAME = 512


def agent_of(hit: Mapping[str, Any], filtered: Mapping[str, str]) -> str | None:
    """Gives a name for the agent that keeps a memory among its user's. `filtered` fills in missing ids."""
    names = [str(name) for key in AGENT_KEYS if (name := hit.get(key) or filtered.get(key))]
    return (
        " ".join(names)[:_LONGEST_NAME] if names and (hit.get("user_id") or filtered.get("user_id")) else None
    )


def filing(filters: object, owners: Mapping[str, str], hits: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """Gives the context from which a fact can be filed later. It is empty for a plain search of one user."""
    fields = {key for key, _ in conditions(filters) if key not in owners and key not in ("OR", "NOT")}
    fields |= {key for key in AGENT_KEYS if key not in owners and any(hit.get(key) for hit in hits)}
    if not owners:
        fields.add("user_id")
    plain = owners.keys() == {"user_id"} and not fields
    return {} if plain else {"owners": dict(owners), "inherits": sorted(fields)}


def write(client: Any, fact: Fact) -> Flow[Any]:
    """Stores the text as it is. Inference might reword it, drop it, or change other memories."""
    filed: dict[str, Any] = dict(fact.context.get("owners") or {})
    if fact.like and (inherits := fact.context.get("inherits")):
        like = (yield Invoke(client.get, fact.like)) or {}
        filed |= {key: like[key] for key in OWNER_KEYS if key in inherits and like.get(key)}
        stored = like.get("metadata") or {}
        # Only the fields that the search filtered by, since the rest describe the old fact.
        if metadata := {
            key: value for key, value in stored.items() if key in inherits or "metadata" in inherits
        }:
            filed["metadata"] = metadata
    if fact.scope not in filed.values():
        filed["user_id"] = fact.scope
    return (yield Invoke(client.add, [{"role": "user", "content": fact.text}], infer=False, **filed))
