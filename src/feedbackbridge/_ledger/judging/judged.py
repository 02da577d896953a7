"""Keeps which memories the judge has seen, and what ends each. No text is stored here."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from ..._model.facts import Ending, Kind, may_be_one_agents
from ..._model.records import Member
from ..correcting.facts import are_copies_in_sql
from ..database import Later, Session, insert, placeholders, select_in

Place = tuple[str, str]
"""A source and a scope."""

IN_CHAT = "followup"
"""The origin of a correction that the judge read in a follow-up. Being inferred, it is no rating."""


class Judged(NamedTuple):
    """What the ledger keeps of a memory that has been, or is to be, put before the judge."""

    memory_id: str
    digest: str
    copy_key: str
    created_at: float | None
    """When its present text was stored, if that is known."""
    stated_at: float | None
    """When a wrapped write stored it, if one did."""
    seen_at: float
    due_at: float | None
    """From when it is to be judged. None once it has been."""
    ended_by: str | None = None
    lapses_at: float | None = None
    vouched: int = 0
    """A person has undone its mark, so this text gets no other."""

    @property
    def dated_at(self) -> float | None:
        return self.stated_at if self.created_at is None else self.created_at

    @property
    def age_order(self) -> tuple[float, float]:
        """A memory with no date is at least as old as our first sight of it."""
        return self.seen_at if self.dated_at is None else self.dated_at, self.stated_at or 0.0

    def may_end(self, other: "Judged") -> bool:
        is_newer = self.dated_at is not None and self.age_order > other.age_order
        return is_newer and may_be_one_agents(self.copy_key, other.copy_key)


_COLUMNS = ", ".join(Judged._fields)
_HERE = "source = ? AND scope = ?"
IS_ENDED = "(ended_by IS NOT NULL OR lapses_at IS NOT NULL)"
_WITHHELD = """EXISTS (
    SELECT 1 FROM fb_holds h WHERE h.source = j.source AND h.scope = j.scope AND h.digest = j.digest)"""
_KNOWN_SINCE = "CASE WHEN j.created_at < j.seen_at THEN j.created_at ELSE j.seen_at END"
_CONFIRMED_AT = f"""coalesce((
    SELECT max(e.at) FROM fb_facts f JOIN fb_events e ON e.seq = f.seq
    WHERE f.source = j.source AND f.scope = j.scope AND f.kind IN ({Kind.STATED}, {Kind.WRITTEN})
        AND {are_copies_in_sql("f", "j")}), 0)"""
_WITH_TEXT = f"""SELECT {_COLUMNS}, (
        SELECT text FROM fb_memories m
        WHERE m.source = j.source AND m.memory_id = j.memory_id AND m.scope = j.scope AND m.digest = j.digest)
    FROM fb_judged j WHERE {_HERE} AND NOT {_WITHHELD}"""
_RECENT = 200


def load(session: Session, place: Place, memory_ids: Collection[str]) -> dict[str, Judged]:
    sql = f"SELECT {_COLUMNS} FROM fb_judged WHERE {_HERE} AND memory_id IN (?)"
    return {row[0]: Judged(*row) for row in select_in(session, sql, place, memory_ids)}


def withheld(session: Session, place: Place, digests: Collection[str]) -> set[str]:
    sql = f"SELECT digest FROM fb_holds WHERE {_HERE} AND digest IN (?)"
    return {digest for (digest,) in select_in(session, sql, place, digests)}


def linked(session: Session, place: Place, memories: Collection[Judged]) -> list[tuple[Judged, str]]:
    """Gives the memories that these end or are ended by, with their texts, where the ledger has those."""
    ids, causes = [each.memory_id for each in memories], {each.ended_by for each in memories} - {None}
    rows = select_in(session, f"{_WITH_TEXT} AND ended_by IN (?)", place, ids)
    rows += select_in(session, f"{_WITH_TEXT} AND memory_id IN (?)", place, causes)
    return [(Judged(*row[:-1]), row[-1]) for row in rows if row[-1]]


def text_of(session: Session, place: Place, memory_id: str) -> str | None:
    """Gives None unless a search has returned the memory, and the ledger keeps texts."""
    rows = session.all(f"{_WITH_TEXT} AND memory_id = ?", [*place, memory_id])
    return rows[0][-1] if rows else None


def recent(session: Session, place: Place) -> list[tuple[Judged, str]]:
    """Gives the memories that were seen last, with their texts, where the ledger has those."""
    rows = session.all(f"{_WITH_TEXT} ORDER BY seen_at DESC LIMIT {_RECENT}", place)
    return [(Judged(*row[:-1]), row[-1]) for row in rows if row[-1]]


def put(session: Session, place: Place, memories: Iterable[Judged]) -> None:
    changes = ", ".join(f"{name} = excluded.{name}" for name in Judged._fields[1:])
    session.many(
        f"""{insert("fb_judged", f"source, scope, {_COLUMNS}")}
            ON CONFLICT (source, scope, memory_id) DO UPDATE SET {changes}""",
        [(*place, *each) for each in memories],
    )


def unlink(session: Session, place: Place, memory_ids: Collection[str]) -> None:
    """Call before these memories change or go. What they ended passes to what ends them, or is due again."""
    for memory_id in sorted(memory_ids):
        session.run(
            f"""UPDATE fb_judged SET due_at = 0,
                    ended_by = (SELECT c.ended_by FROM fb_judged c WHERE {_HERE} AND memory_id = ?)
                WHERE {_HERE} AND ended_by = ?""",
            [*place, memory_id] * 2,
        )


def remove(session: Session, place: Place, memory_ids: Collection[str]) -> None:
    unlink(session, place, memory_ids)
    session.many(f"DELETE FROM fb_judged WHERE {_HERE} AND memory_id = ?", [(*place, n) for n in memory_ids])


def releasable(session: Session, memory_id: str) -> set[tuple[str, str, str]]:
    """Gives the source, scope and digest under which a memory is marked, or will be when it lapses."""
    sql = f"SELECT source, scope, digest FROM fb_judged WHERE memory_id = ? AND {IS_ENDED} AND vouched = 0"
    return set(session.all(sql, [memory_id]))


def vouch(session: Session, place: Place, digest: str) -> None:
    sql = f"UPDATE fb_judged SET vouched = 1 WHERE {_HERE} AND digest = ? AND {IS_ENDED}"
    session.run(sql, [*place, digest])


def ask_endings(session: Session, source: str, pool: Sequence[Member]) -> Later[list[Ending]]:
    """Asks for the candidates that something ends, and for all that follows each in turn."""
    if not pool:
        return list
    scopes, ids = {member.scope for member in pool}, {member.id for member in pool}
    same = "j.source = c.source AND j.scope = c.scope AND j.memory_id = c.memory_id"
    rows = session.ask(
        f"""WITH RECURSIVE chain (source, scope, memory_id) AS (
                SELECT source, scope, memory_id FROM fb_judged
                WHERE source = ? AND scope IN ({placeholders(len(scopes))})
                    AND memory_id IN ({placeholders(len(ids))}) AND {IS_ENDED}
                UNION SELECT c.source, c.scope, (SELECT ended_by FROM fb_judged j WHERE {same})
                FROM chain c WHERE c.memory_id IS NOT NULL
            )
            SELECT j.scope, j.memory_id, digest, ended_by, lapses_at, vouched, {_WITHHELD},
                {_KNOWN_SINCE}, {_CONFIRMED_AT}
            FROM chain c CROSS JOIN fb_judged j WHERE {same}""",
        [source, *scopes, *ids],
    )
    return lambda: [Ending(*row) for row in rows()]
