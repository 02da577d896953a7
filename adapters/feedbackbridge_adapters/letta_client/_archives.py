"""Which archive holds a passage. The archive is the passage's owner, because agents can share one."""

from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import quote

from feedbackbridge.adapter import Flow, Invoke, Warn

from .. import _shared

_REMEMBERED = 50_000
_MOST_AGENTS = 10


class Archives:
    """An agent's searches do not name the archive, so the server is asked.

    Answers are kept by passage, not by agent: an agent can be given another archive at any time, but a
    passage never moves, and one search reads one archive.
    """

    def __init__(self) -> None:
        self._by_passage = _shared.Remembered[str](_REMEMBERED)

    def note(self, archive_id: str, passage_ids: Sequence[str]) -> None:
        for each in passage_ids:
            self._by_passage.put(each, archive_id)

    def holding(self, client: Any, agent_id: str, passage_ids: Sequence[str]) -> Flow[str | None]:
        """The archive behind one of this agent's results. None if it cannot be told."""
        archive_id = next(filter(None, map(self._by_passage.get, passage_ids)), None)
        if archive_id is None and passage_ids:
            archive_id = yield from _attached(client, agent_id)
        if archive_id is not None:
            self.note(archive_id, passage_ids)
        return archive_id


def _attached(client: Any, agent_id: str) -> Flow[str | None]:
    """None on failure, which must not stand in the way of the caller's own call."""
    try:
        page = yield Invoke(briefly(client).archives.list, agent_id=agent_id)
        # Letta refuses to search an agent that has several.
        return page.items[0].id if len(page.items) == 1 else None
    except Exception:
        yield Warn(
            "Could not ask Letta which archive an agent uses (`archives.list` failed). Until that works, "
            "outcomes on its passages are kept under the agent's id, apart from the archive's."
        )
        return None


def owner(client: Any, scope: str, user: str) -> Flow[str | None]:
    """An archive is a user's if all its agents are. An agent is if its archive is, since it writes there."""
    archive_id = scope if scope.startswith("archive-") else (yield from _attached(client, scope))
    if archive_id is None:
        return None
    # The SDK has no method for this route.
    options = {"params": {"limit": _MOST_AGENTS, "include": "agent.identities"}}
    path = f"/v1/archives/{quote(archive_id, safe='')}/agents"
    agents = yield Invoke(briefly(client).get, path, cast_to=object, options=options)
    if 0 < len(agents) < _MOST_AGENTS and all(user in _names(agent) for agent in agents):
        return user
    return "" if len(agents) > 1 else None


def _names(agent: Mapping[str, Any]) -> set[str]:
    """What an agent's one user may be called: its id, its name, or the key of its only user identity."""
    people = {
        each["identifier_key"] for each in agent.get("identities") or () if each["identity_type"] == "user"
    }
    return set() if len(people) > 1 else {agent["id"], agent["name"], *people}


def briefly(client: Any) -> Any:
    """For our own look-ups, which the caller is waiting behind."""
    return client.with_options(max_retries=0, timeout=_shared.REQUEST_SECONDS)
