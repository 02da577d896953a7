"""Counts and exports what erasing a person would remove."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from ..._model.values import Erased
from .. import migrations, recalls
from ..database import Row, Session, batches, select_in
from .person import Memory, Person
from .whose_rows import TABLES, Rows


@dataclass(frozen=True)
class PersonalData:
    """The keys of all that is one person's."""

    person: Person
    asked: set[str]
    """The recalls of their turns."""
    memories: set[Memory]
    said: set[int]
    """The events that they gave, or that their turns gave without naming a rater."""

    @staticmethod
    def of(session: Session, name: str, *, staff: bool) -> "PersonalData":
        person = Person.named(session, name, staff=staff)
        asked = set[str]().union(*person.rated_alone(session))
        memories = person.found_alone(session)
        said = set(person.said(session))
        # Decisions to set them aside go with their name, which stays while a namesake has outcomes.
        rated: dict[int, str] = dict(
            session.all("SELECT seq, kind FROM fb_events WHERE rater = ? AND rater <> ''", [name])
        )
        if said.issuperset(seq for seq, kind in rated.items() if kind == "outcome"):
            said.update(seq for seq, kind in rated.items() if kind in ("set_aside", "reinstatement"))
        for scope in person.scopes:
            found = scope.recalls(session)
            own = scope.asked(found) if scope.name else [row[0] for row in found if not row[2]]
            asked.update(own, (row[0] for row in scope.beside(session, scope.asked(found))))
            sql = "SELECT source, scope, memory_id FROM fb_memories WHERE scope = ?"
            listed = map(Memory._make, session.all(sql, [scope.name]))
            memories.update(each for each in listed if scope.covers(each.source))
            sql = "SELECT seq FROM fb_events WHERE scope = ? AND rater = '' AND kind = 'outcome'"
            said.update(seq for (seq,) in session.all(sql, [scope.name]))
        sql = """SELECT e.seq FROM fb_votes v JOIN fb_events e ON e.seq = v.seq
                 WHERE e.rater = '' AND v.recall_id IN (?)"""
        said.update(seq for (seq,) in select_in(session, sql, [], asked))
        return PersonalData(person, asked, memories, said)

    def count(self, session: Session) -> Erased:
        others = sum(map(len, self._other_rows(session).values()))
        return Erased(len(self.asked), len(self.memories), len(self.said), others)

    def export(self, session: Session) -> dict[str, Any]:
        return {
            "user": self.person.name,
            "scopes": [scope.name for scope in self.person.scopes],
            "recalls": [each for ids in batches(sorted(self.asked)) for each in _recalls(session, ids)],
            "memories": _memories(session, self.memories),
            "outcomes": self._outcomes(session),
            "other": self._other_rows(session),
        }

    def _outcomes(self, session: Session) -> list[dict[str, Any]]:
        sql = """SELECT seq, id, kind, at, verdict, value, reason, correction, turn_id,
                     (SELECT count(*) FROM fb_events r WHERE r.retracts = e.seq)
                 FROM fb_events e WHERE seq IN (?)"""
        found = {
            seq: {
                **{"id": key, "kind": kind, "at": _moment(at), "verdict": verdict, "value": value},
                **{"reason": reason, "correction": correction, "turn_id": turn_id},
                **{"retracted": bool(retractions), "votes": []},
            }
            for seq, key, kind, at, verdict, value, reason, correction, turn_id, retractions in sorted(
                select_in(session, sql, [], self.said)
            )
        }
        sql = "SELECT seq, recall_id, memory_id FROM fb_votes WHERE seq IN (?)"
        for seq, recall_id, memory_id in sorted(select_in(session, sql, [], found)):
            found[seq]["votes"].append({"recall_id": recall_id, "memory_id": memory_id or None})
        return list(found.values())

    def _other_rows(self, session: Session) -> dict[str, list[dict[str, Any]]]:
        """Gives their rows of each table that is exported as it is, less the binary columns."""
        found = {}
        for table, kind in TABLES.items():
            if Rows.EXPORTED in kind:
                names = [name for name, each in migrations.columns(table).items() if each.type != "BLOB"]
                if rows := self._rows(session, table, f"SELECT {', '.join(names)} FROM {table} WHERE"):
                    found[table] = [dict(zip(names, row, strict=True)) for row in sorted(rows, key=repr)]
        return found

    def _rows(self, session: Session, table: str, select: str) -> set[Row]:
        kind, rows = TABLES[table], set[Row]()
        for scope in self.person.scopes:
            for source in scope.sources_in(session, table) if Rows.OF_SCOPE in kind else ():
                rows.update(session.all(f"{select} source = ? AND scope = ?", [source, scope.name]))
        if Rows.OF_USER in kind:
            rows.update(session.all(f"{select} user_id = ?", [self.person.name]))
        if Rows.OF_ASKER in kind:
            rows.update(select_in(session, f"{select} recall_id IN (?)", [], self.asked))
        return rows


def _recalls(session: Session, ids: list[str]) -> list[dict[str, Any]]:
    sql = "SELECT recall_id, answer, followup, fact FROM fb_signals WHERE recall_id IN (?)"
    signals = {key: texts for key, *texts in select_in(session, sql, [], ids)}
    return [
        {
            **{"id": each.id, "at": _moment(each.at), "source": each.source, "scope": each.scope},
            **{"turn_id": each.turn_id, "query": each.query, "context": dict(each.context)},
            **dict(zip(("answer", "followup", "fact"), signals.get(each.id, [None] * 3), strict=True)),
            "shown": each.shown_ids,
        }
        for each in sorted(recalls.load_all(session, ids), key=lambda each: each.id)
    ]


def _memories(session: Session, memories: Collection[Memory]) -> list[dict[str, Any]]:
    """Gives an entry for each text that a memory has had."""
    sql = """SELECT source, scope, memory_id, text, times_shown FROM fb_memories
             WHERE source = ? AND scope = ? AND memory_id IN (?)"""
    rows = [
        row
        for place in sorted({each[:2] for each in memories})
        for row in select_in(session, sql, place, sorted(each.id for each in memories if each[:2] == place))
    ]
    return [dict(zip(("source", "scope", "id", "text", "times_shown"), row, strict=True)) for row in rows]


def _moment(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).isoformat()
