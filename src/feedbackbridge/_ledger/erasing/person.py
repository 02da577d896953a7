"""The one definition of what is a person's. Erasure removes it, and the count and the export report it.

A person is a name. Theirs are the scopes that go by it, the turns that they took, the memories that only
they can own, and what they said as a rater. whose_rows.py says which rows of other tables follow from those.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from ..._learning.signals import without_asker
from ..._model.records import NAMESAKE, NO_USERS
from .. import recalls
from ..database import BATCH, Row, Rows, Session, batches, first, select_in
from ..owners import NO_USER, no_users_in

RECALL_SIZES = "SELECT r.id, length(r.pool), r.scope, r.user_id FROM fb_recalls r"

_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_RATED = "SELECT 1 FROM fb_votes v JOIN fb_recalls r ON r.id = v.recall_id WHERE v.seq = e.seq"
GRANTED_AFTER = "trust_granted_after"
"""The setting with the last seq before format 3. Up to there, every rater had full trust by default."""
_GRANTED = f"""e.trust >= 1 AND e.seq > coalesce(
    (SELECT CAST(value AS BIGINT) FROM fb_meta WHERE name = '{GRANTED_AFTER}'), 0)"""
_AS_STAFF = f"""(e.trust >= 1 AND coalesce(e.scope, '') <> e.rater
    AND NOT EXISTS ({_RATED} AND coalesce(r.user_id, r.scope) = e.rater)
    AND ({_GRANTED} OR e.scope IS NOT NULL OR EXISTS ({_RATED} AND r.user_id IS NOT NULL)))"""
"""The event `e` was given with full trust, and about somebody else's turn."""
_OF_A_NAMESAKE = f"""replace(r.context, '"{NAMESAKE}"', '') <> r.context"""
_SEARCHERS = """SELECT DISTINCT r.user_id FROM fb_recall_scopes s JOIN fb_recalls r ON r.id = s.recall_id
    WHERE s.scope = ? AND r.source = ? LIMIT 2"""
_SAID = "e.rater = ? AND e.kind IN ('outcome', 'release', 'review')"


class Memory(NamedTuple):
    source: str
    scope: str
    id: str


class Scope(NamedTuple):
    name: str
    source: str | None
    """None for every source."""
    spared: tuple[str, ...] = ()
    """The sources in which the name is also that of a scope that is no user's. That scope stays."""

    def covers(self, source: str) -> bool:
        return self.source in (None, source) and source not in self.spared

    def unspared(self, column: str) -> str:
        """Gives a condition on a column of sources, whose values are `spared`."""
        return " AND ".join([f"{column} <> ?"] * len(self.spared)) or "1 = 1"

    def recalls(self, session: Session, limit: int = 2**62) -> Rows:
        """Gives those that hold the scope's memories, and all that a user of its name asked."""
        in_source, sources = ("1 = 1", []) if self.source is None else ("r.source = ?", [self.source])
        # One vendor's delete leaves the user's own scope at the others, which still have their memories.
        by_user = f"{RECALL_SIZES} WHERE r.user_id = ? AND (r.scope <> ? OR {in_source})"
        by_scope = f"""{RECALL_SIZES} JOIN fb_recall_scopes s ON s.recall_id = r.id WHERE s.scope = ?
                       AND {in_source} AND ({self.unspared("r.source")} OR {_OF_A_NAMESAKE})"""
        found = [
            *session.all(f"{by_user} LIMIT {limit}", [self.name, self.name, *sources]),
            *session.all(f"{by_scope} LIMIT {limit}", [self.name, *sources, *self.spared]),
        ]
        return list(dict.fromkeys(found))

    def asked(self, found: Sequence[Row]) -> list[str]:
        """Picks its own. Where no user was named, a turn belongs to each scope that it searched."""
        return [key for key, _, searched, user in found if self.name and (user or searched) == self.name]

    def beside(self, session: Session, asked: Collection[str], limit: int = 2**62) -> Rows:
        """Gives the recalls of those turns that name no user, and searched other scopes."""
        sql = f"""{RECALL_SIZES} WHERE r.user_id IS NULL AND r.scope <> ? AND r.id IN ({_TURN_MATES})
                  LIMIT {limit}"""
        return select_in(session, sql, [self.name], asked)

    def sources_in(self, session: Session, table: str) -> list[str]:
        """Hops from each source to the next along an index, which then finds a scope's rows too."""
        if self.source is not None:
            return [self.source] if self.covers(self.source) else []
        rows = session.all(
            f"""WITH RECURSIVE seen (name) AS (
                    SELECT min(source) FROM {table} UNION ALL
                    SELECT (SELECT min(source) FROM {table} WHERE source > name) FROM seen
                    WHERE name IS NOT NULL
                ) SELECT name FROM seen WHERE name IS NOT NULL"""
        )
        return [name for (name,) in rows if self.covers(name)]


_TURN_MATES = """SELECT other.recall_id FROM fb_turns t JOIN fb_turns other ON other.turn_id = t.turn_id
                 WHERE t.recall_id IN (?)"""


_OF_A_PERSON = (
    "fb_recalls WHERE user_id = ?",
    "fb_turn_states WHERE user_id = ?",
    "fb_events WHERE rater = ? AND trust < 1",
    "fb_namesakes WHERE rater = ?",
)
_OF_A_SCOPE = ("fb_recall_scopes WHERE scope = ?", "fb_memories WHERE scope = ?")
_OWN_SEARCHES = (
    f"fb_recall_scopes s JOIN fb_recalls r ON r.id = s.recall_id WHERE s.scope = ? AND {_OF_A_NAMESAKE}"
)


@dataclass(frozen=True)
class Person:
    name: str
    scopes: list[Scope]
    """That of their name, and then those that a vendor keeps for them under an id of its own."""
    is_rater: bool
    """False for a vendor's delete, which leaves what they said about their memories at other vendors."""
    is_user: bool
    """They are an end user, so a staff member of the same name is taken to be somebody else."""

    @classmethod
    def named(
        cls,
        session: Session,
        name: str,
        source: str | None = None,
        *,
        staff: bool = False,
        personal: bool = False,
    ) -> Self:
        """With a `source`, it is that vendor's name for a scope, and only that vendor's scopes are found.

        `personal` then says that the vendor means a user.
        """
        # An agent or a graph that only this person has searched is their own.
        spared = tuple(
            at
            for at in no_users_in(session, name)
            if {user for (user,) in session.all(_SEARCHERS, [name, at])} != {name}
        )
        if source is not None:
            sql = "SELECT user_id FROM fb_owners WHERE source = ? AND scope = ?"
            owner = first(session, sql, [source, name])
            names = [owner, name] if owner and owner != NO_USER else [name]
            scopes = [Scope(each, source, no_users_in(session, each)) for each in names[:-1]]
            scopes.append(Scope(name, source, spared if personal else ()))
            return cls(names[0], scopes, is_rater=False, is_user=True)
        sql = "SELECT scope, source FROM fb_owners WHERE user_id = ? AND user_id NOT IN ('', ?) ORDER BY 1, 2"
        linked = session.all(sql, [name, NO_USER])

        def has(*traces: str) -> bool:
            return any(first(session, f"SELECT 1 FROM {each} LIMIT 1", [name]) for each in traces)

        is_person = not staff and has(*_OF_A_PERSON, *([_OWN_SEARCHES] if spared else []))
        is_user = is_person or (not staff and (bool(linked) or has(*_OF_A_SCOPE)))
        # If no person has the name, it is the scope that is meant.
        spared = spared if is_person else ()
        own = [Scope(scope, at) for scope, at in linked if at not in spared or _is_a_users(session, scope)]
        return cls(name, [Scope(name, None, spared), *own], bool(name), is_user)

    @property
    def shares_a_name(self) -> bool:
        """Whether a scope that is not theirs has their name."""
        return any(scope.source in (None, *scope.spared) for scope in self.scopes if scope.spared)

    def note_namesake(self, session: Session) -> None:
        """Keeps a staff member or a scope of the same name from being taken for them, once they are gone."""
        if not self.is_user:
            session.run("DELETE FROM fb_namesakes WHERE rater = ?", [self.name])
        elif (self.is_rater and self.shares_a_name) or (
            self.name
            and session.all(f"SELECT 1 FROM fb_events e WHERE {_SAID} AND {_AS_STAFF} LIMIT 1", [self.name])
        ):
            session.run("INSERT INTO fb_namesakes (rater) VALUES (?) ON CONFLICT DO NOTHING", [self.name])

    def said(self, session: Session) -> list[int]:
        """Gives the seqs of what they said. For a vendor's delete, ask once their recalls are gone."""
        sql = f"SELECT seq FROM fb_events e WHERE {_SAID}"
        if not self.is_rater:
            sql += f" AND e.trust < 1 AND NOT EXISTS ({_RATED} AND r.scope <> '{recalls.ERASED}')"
        elif self.is_user:
            sql += f" AND NOT {_AS_STAFF}"
        return sorted(seq for (seq,) in session.all(sql, [self.name]))

    def rated_alone(self, session: Session) -> list[list[str]]:
        """Gives the recalls of each turn that names no user, and that nobody else can have taken."""
        sql = """SELECT DISTINCT r.id FROM fb_votes v JOIN fb_recalls r ON r.id = v.recall_id
                 WHERE r.user_id IS NULL AND r.scope <> ? AND v.seq IN (?)"""
        others = f"""SELECT e.rater FROM fb_votes v JOIN fb_events e ON e.seq = v.seq
                     WHERE e.rater NOT IN ('', ?) AND NOT ({_GRANTED} AND ? = 1) AND v.recall_id IN (?)"""
        # A scope that has a user's name makes it that user's turn.
        users = """SELECT 1 FROM fb_recalls r WHERE r.scope <> ?
                   AND EXISTS (SELECT 1 FROM fb_recalls u WHERE u.user_id = r.scope) AND r.id IN (?)"""
        turns, seen = [], set[str]()
        for (recall_id,) in sorted(select_in(session, sql, [recalls.ERASED], self.said(session))):
            if recall_id not in seen:
                turn = {
                    recall_id,
                    *(row[0] for row in Scope(recalls.ERASED, None).beside(session, [recall_id])),
                }
                seen |= turn
                raters = select_in(session, others, [self.name, int(self.is_user)], turn)
                if not (raters or select_in(session, users, [self.name], turn)):
                    turns.append(sorted(turn))
        return turns

    def found_alone(self, session: Session) -> set[Memory]:
        """Gives the memories that only their searches have found, where the scope does not say whose it is.

        That is no scope at all, or an id that a vendor made up and that seems to be theirs alone, or a name
        that they share with a scope that is no user's.
        """
        mixed = self._found_under_shared_name(session) if self.shares_a_name else set()
        if not self.is_rater:
            return mixed
        theirs = {key for (key,) in session.all("SELECT id FROM fb_recalls WHERE user_id = ?", [self.name])}
        theirs.update(*self.rated_alone(session))
        by_scope = defaultdict(set)
        for memory in _found_by(session, theirs):
            by_scope[memory.scope].add(memory)
        named = {scope.name for scope in self.scopes}
        alone = mixed
        for scope in by_scope.keys() - named:
            found = by_scope[scope]
            if scope and not all(self._may_own(session, each, scope) for each in {m.source for m in found}):
                continue
            for others in _searches_of(session, scope, but=theirs):
                found = set() if scope else found.difference(_found_by(session, others))
                if not found:
                    break
            alone |= found
        return alone

    def _found_under_shared_name(self, session: Session) -> set[Memory]:
        theirs = {key for scope in self.scopes for key in scope.asked(scope.recalls(session))}
        places = {
            (at, scope.name) for scope in self.scopes for at in scope.spared if scope.source in (None, at)
        }
        found = {memory for memory in _found_by(session, theirs) if memory[:2] in places}
        for scope in {memory.scope for memory in found}:
            for others in _searches_of(session, scope, but=theirs):
                found.difference_update(_found_by(session, others))
        return found

    def answered_about(self, session: Session) -> set[Memory]:
        """Gives the shared memories that keep something of their answers, which outlasts those."""
        key, after, found = "source, scope, memory_id", ("", "", ""), set()
        sql = f"""SELECT {key}, entries FROM fb_signal_windows w WHERE ({key}) > (?, ?, ?)
                  AND NOT EXISTS (SELECT 1 FROM fb_recalls WHERE user_id = w.scope)
                  ORDER BY {key} LIMIT {BATCH}"""
        while page := session.all(sql, after):
            after = page[-1][:3]
            found |= {Memory(*row[:3]) for row in page if without_asker(row[3], self.name) != row[3]}
        return found

    def approved(self, session: Session, seqs: Collection[int]) -> set[int]:
        """Picks the outcomes whose correction belongs to a shared scope, since someone with a say gave it."""
        sql = """SELECT e.seq, e.rater, p.source, p.scope, CASE WHEN {granted} THEN 1 ELSE 0 END
                 FROM fb_events e JOIN {table} p ON p.seq = e.seq
                 WHERE e.correction IS NOT NULL AND e.trust >= 1 AND {also} AND e.seq IN (?)"""
        rows = [
            row
            for table, also in (("fb_corrections", "1 = 1"), ("fb_holds", "e.rater <> ''"))
            for row in select_in(session, sql.format(granted=_GRANTED, table=table, also=also), [], seqs)
        ]
        return {
            seq
            for seq, rater, source, scope, granted in rows
            if scope
            and not any(each.name == scope and source not in each.spared for each in self.scopes)
            and (granted or not (rater in ("", self.name) or recalls.is_erased(rater)))
            and not self._alone_in(session, source, scope)
        }

    def _alone_in(self, session: Session, source: str, scope: str) -> bool:
        sql = f"""{RECALL_SIZES} JOIN fb_recall_scopes s ON s.recall_id = r.id
                  WHERE s.scope = ? AND r.scope <> ? AND coalesce(r.user_id, '') <> ? LIMIT 1"""
        others = [scope, recalls.ERASED, self.name]
        return self._may_own(session, source, scope) and not session.all(sql, others)

    def _may_own(self, session: Session, source: str, scope: str) -> bool:
        """Says whether a scope that nobody else has searched can be taken for theirs.

        It cannot if it is known to be shared or another's, or if they have a known scope at that vendor.
        """
        if not _UUID.search(scope):
            return False
        own = [each.name for each in self.scopes if each.source in (None, source)]
        is_owned = "SELECT 1 FROM fb_owners WHERE source = ? AND scope = ? AND user_id <> ?"
        has_own = "SELECT 1 FROM fb_memories WHERE source = ? AND scope = ? LIMIT 1"
        return not (
            session.all(is_owned, [source, scope, NO_USER])
            or session.all("SELECT 1 FROM fb_recalls WHERE user_id = ? LIMIT 1", [scope])
            or any(session.all(has_own, [source, name]) for name in own)
        )


def _is_a_users(session: Session, scope: str) -> bool:
    """Tells apart two scopes that a vendor keeps under one name, by the newest search of one."""
    newest = first(session, "SELECT max(recall_id) FROM fb_recall_scopes WHERE scope = ?", [scope])
    recall = recalls.load(session, newest) if newest else None
    return recall is not None and scope not in recall.context.get(NO_USERS, ())


def _found_by(session: Session, recall_ids: Collection[str]) -> Iterator[Memory]:
    for ids in batches(recall_ids):
        for recall in recalls.load_all(session, ids):
            yield from (Memory(recall.source, member.scope, member.id) for member in recall.pool)


def _searches_of(session: Session, scope: str, *, but: Collection[str]) -> Iterator[list[str]]:
    sql = f"""SELECT s.recall_id, r.scope FROM fb_recall_scopes s JOIN fb_recalls r ON r.id = s.recall_id
              WHERE s.scope = ? AND s.recall_id > ? ORDER BY s.recall_id LIMIT {BATCH}"""
    after = ""
    while page := session.all(sql, [scope, after]):
        after = page[-1][0]
        if others := [key for key, searched in page if key not in but and searched != recalls.ERASED]:
            yield others
