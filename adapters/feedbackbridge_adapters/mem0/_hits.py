"""Reads Mem0's filters and the hits in its replies, and whose memories each of them means."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import UTC, datetime
from typing import Any

from feedbackbridge.adapter import Candidate

from .. import _marks
from .._filing import moment
from ._sdk import hits_in, with_hits

# In the order that decides a memory's owner.
OWNER_KEYS = ("user_id", "agent_id", "app_id", "run_id")
# The operators that their own operand satisfies.
_INCLUSIVE = ("eq", "in", "contains", "icontains", "gte", "lte")
# A run is left out: a fact that returns in the next run is still the same agent's.
AGENT_KEYS = ("agent_id", "app_id")
_LONGEST_NAME = 512

mark = _marks.on_field("memory")


def owners_of(hit: Mapping[str, Any], filtered: Mapping[str, str]) -> dict[str, str]:
    """Its ids, with the one that owns it first. `filtered` fills in those that the hit leaves out."""
    # Some of the hosted routes have another name for `run_id`.
    known = {"run_id": hit.get("session_id"), **filtered}
    return {key: str(id_) for key in OWNER_KEYS if (id_ := hit.get(key) or known.get(key))}


def owner_of(hit: Mapping[str, Any], filtered: Mapping[str, str]) -> str | None:
    if user := hit.get("user_id"):  # asked for every hit of every search, and nearly always so
        return str(user)
    return next(iter(owners_of(hit, filtered).values()), None)


def no_users(hits: Iterable[Mapping[str, Any]], filtered: Mapping[str, str]) -> set[str]:
    """The agents and apps that own a hit, or whose memories the filter asks for. A run may be one user's."""
    ids = (owners_of(hit, filtered) for hit in ({}, *hits) if not hit.get("user_id"))
    return {id_ for each in ids for key, id_ in list(each.items())[:1] if key in ("agent_id", "app_id")}


def conditions(filters: object) -> Iterator[tuple[str, Any]]:
    """All that a filter insists on, however it nests that."""
    for key, value in filters.items() if isinstance(filters, Mapping) else ():
        if isinstance(value, list | tuple) and (key == "AND" or (key == "OR" and len(value) == 1)):
            for part in value:
                yield from conditions(part)
        else:
            yield key, value


def required_owners(filters: object) -> dict[str, str]:
    named = ((key, _single_id(value)) for key, value in conditions(filters) if key in OWNER_KEYS)
    return {key: id_ for key, id_ in named if id_}


def named_owners(options: Mapping[str, Any]) -> dict[str, str]:
    """Those of a call, whose keywords override its filter."""
    return required_owners(options.get("filters")) | required_owners(options)


def fields_in(filters: object) -> set[str]:
    """Every field that a filter looks at, in any branch."""
    found: set[str] = set()
    for key, value in conditions(filters):
        if key in ("OR", "NOT", "metadata"):
            found.update(*map(fields_in, value if isinstance(value, list | tuple) else [value]))
        else:
            found.add(key)
    return found


def passing_values(filters: object) -> dict[str, Any]:
    """Values with which a new memory passes the filter, as far as that names any. Owners are left out."""
    found: dict[str, Any] = {}
    for key, value in conditions(filters):
        if key == "metadata":
            found |= passing_values(value)
        elif key == "OR":
            found |= next(filter(None, map(passing_values, value)), {})
        elif key != "NOT" and key not in OWNER_KEYS:
            if isinstance(value, Mapping):
                value = next((value[name] for name in _INCLUSIVE if name in value), None)
            if isinstance(value, list | tuple):
                value = next(iter(value), None)
            if isinstance(value, str | int | float) and value != "*":
                found[key] = value
    return found


def _single_id(value: object) -> str | None:
    if isinstance(value, Mapping) and len(value) == 1:
        value = value.get("eq", value.get("in"))
    if isinstance(value, list | tuple) and len(value) == 1:
        value = value[0]
    id_ = str(value).strip() if isinstance(value, str | int) else ""
    return None if id_ in ("", "*") else id_


def with_marks(result: Any, marks: Mapping[int, str]) -> Any:
    return with_hits(result, _marks.marked(hits_in(result), marks, mark))


def candidates(
    result: Any, filtered: Mapping[str, str], hosted: bool, under_threshold: Collection[str] = ()
) -> list[Candidate]:
    """`filtered` fills in the ids that the filter names and a hit leaves out."""
    found, agent_id, app_id = [], filtered.get("agent_id"), filtered.get("app_id")
    # This runs for every hit of every search, so what few hits have is looked into only where it is there.
    for hit in hits_in(result):
        # A reranker orders by its own score and leaves `score` as it was.
        reranked = hit.get("rerank_score")
        # An edited text is as new as its edit. The platform also moves `updated_at` for work of its own.
        edited = None if hosted else hit.get("updated_at")
        has_agent = agent_id or app_id or hit.get("agent_id") or hit.get("app_id")
        last_day = hit.get("expiration_date")
        found.append(
            Candidate(
                hit["id"],
                hit.get("memory") or "",
                hit.get("score") if reranked is None else reranked,
                owner=owner_of(hit, filtered),
                agent=_agent_of(hit, filtered) if has_agent else None,
                invalidated=bool(hit.get("replaced_by") or (last_day and _is_past(last_day))),
                created_at=moment(edited or hit.get("created_at")),
                under_threshold=hit["id"] in under_threshold,
            )
        )
    return found


def _agent_of(hit: Mapping[str, Any], filtered: Mapping[str, str]) -> str | None:
    """Gives a name for the agent that keeps a memory among its user's."""
    names = [str(name) for key in AGENT_KEYS if (name := hit.get(key) or filtered.get(key))]
    return " ".join(names)[:_LONGEST_NAME] if hit.get("user_id") or filtered.get("user_id") else None


def _is_past(day: object) -> bool:
    given = moment(day)
    return given is not None and given.date() < datetime.now(UTC).date()
