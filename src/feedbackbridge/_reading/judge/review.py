"""Puts some memories of one scope before the judge, and stores which of them are outdated."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from typing import NamedTuple

from ..._ledger import Ledger
from ..._ledger.database import Session
from ..._ledger.erasing import tombstones
from ..._ledger.feedback import training
from ..._ledger.judging import judged
from ..._ledger.judging.judged import Judged, Place
from ..._ledger.judging.replies import Subject
from ..._ledger.searching.recalls import DAY
from ..._model.marks import unmarked
from ..._model.text import overlap
from ..._model.validation import is_aware
from ..._model.values import Candidate
from . import endings
from .asking import MOST_MEMORIES, Asker

_FROM_THE_LEDGER = 20
_COMPARED_CHARACTERS = 300


class Sighting(NamedTuple):
    memory: Candidate
    at: float
    written: bool = False
    """A wrapped write stored it at that time."""
    listed_date: datetime | None = None
    """The date that a search gives for a memory whose write gave none."""


@dataclass
class Review:
    """Make one for each list of memories. It blocks, so it belongs in a job or a command."""

    asker: Asker
    ledger: Ledger
    place: Place
    is_divided: bool = False
    """Filters may be all that keeps users apart in the scope, so its other memories must not be added."""
    _texts: dict[str, str] = field(default_factory=dict)
    _since: float = field(default_factory=time.time)

    def judge(self, found: Sequence[Sighting], *, are_nearest: bool = False) -> bool:
        """Says whether all that was due has been dealt with."""
        return all(self.ask(batch) for batch in self.plan(found, are_nearest=are_nearest))

    def plan(self, found: Sequence[Sighting], *, are_nearest: bool = False) -> list[list[Judged]]:
        """Notes what was found, best first, and gives the calls that it needs: none, if nothing is new.

        `are_nearest`: the vendor chose the rest as the most like those that were written.
        """
        self._since = min([self._since, *(each.at for each in found)])
        present, now = self._note(found), time.time()
        due = [each for each in present if each.due_at is not None and each.due_at <= now]
        if not due:
            return []
        others = [each for each in present if each not in due]
        if self.is_divided:
            return endings.in_batches(due, others, MOST_MEMORIES)
        with self.ledger.read() as session:
            # What they have ended may be true again.
            known = judged.linked(session, self.place, present)
            # A memory and its replacement may never have come in one search.
            if not (are_nearest and all(each.stated_at for each in due)):
                known += self._most_like(due, judged.recent(session, self.place))
        for each, text in known:
            if each.memory_id not in self._texts:
                self._texts[each.memory_id] = text
                others.append(each)
        return endings.in_batches(due, others, MOST_MEMORIES)

    def ask(self, batch: Sequence[Judged]) -> bool:
        """Makes one of the calls. False if the judge did not reply."""
        ids = [each.memory_id for each in batch]
        asked = sorted(
            endings.newest_copies(batch).values(),
            key=lambda each: (each.age_order, self._texts[each.memory_id]),
        )
        found = None
        if has_dates := any(each.dated_at is not None for each in asked):
            sent = [self._as_candidate(each) for each in asked]
            found, replied = self.asker.endings(Subject(*self.place, self._since, ids), sent)
            if not replied:
                return False
        with self.ledger.write() as session:
            # A memory may have been edited or erased since, and another batch may have ended it.
            now = judged.load(session, self.place, ids)
            if any(each.memory_id not in now or now[each.memory_id][:5] != each[:5] for each in batch):
                return False
            if found is None and has_dates:
                again = time.time() + DAY
                results = [each._replace(due_at=again) for each in now.values() if each.due_at is not None]
            else:
                results = endings.concluded(
                    [now[each.memory_id] for each in asked], found or {}, now.values()
                )
            judged.put(session, self.place, [each for each in results if each != now[each.memory_id]])
            if any(each.ended_by or each.lapses_at for each in results):
                # Searches read the ledger only for a source that has a model.
                training.add_models(session, [self.place[0]])
        return True

    def accept(self, memory: Sighting, end: Sighting | datetime) -> bool:
        """Stores an ending that the judge has found before. False if the memory is not to be marked."""
        present = [
            each.memory_id for each in self._note([memory, end] if isinstance(end, Sighting) else [memory])
        ]
        with self.ledger.write() as session:
            now = judged.load(session, self.place, present)
            old = now.get(memory.memory.id)
            if old is None or old.vouched or (isinstance(end, Sighting) and end.memory.id not in now):
                return False
            if isinstance(end, Sighting):
                ended = old._replace(due_at=None, ended_by=end.memory.id)
            else:
                ended = old._replace(due_at=None, lapses_at=end.timestamp())
            judged.put(session, self.place, [ended])
            training.add_models(session, [self.place[0]])
        return True

    def _note(self, found: Sequence[Sighting]) -> list[Judged]:
        """Gives what the ledger now holds of those that may be judged."""
        # Of two sightings of one memory, the last write counts, or else the first.
        by_id = {each.memory.id: each for each in (*reversed(found), *(e for e in found if e.written))}
        found = [by_id[key] for key in dict.fromkeys(each.memory.id for each in found)]
        with self.ledger.read() as session:
            present, changed, superseded = self._compare(session, found)
        if not (changed or superseded):
            return present
        with self.ledger.write() as session:
            erased = partial(tombstones.erased_since, session, self._since, self.place[0], [self.place[1]])
            if erased(by_id):
                found = [each for each in found if not erased([each.memory.id])]
            self._since = time.time()
            present, changed, superseded = self._compare(session, found)
            judged.remove(session, self.place, superseded)
            earlier = judged.load(session, self.place, [each.memory_id for each in changed])
            judged.unlink(session, self.place, earlier)
            judged.put(session, self.place, changed)
        return present

    def _compare(
        self, session: Session, found: Sequence[Sighting]
    ) -> tuple[list[Judged], list[Judged], list[str]]:
        """Gives those that may be judged, those that are new or changed, and the ids that no longer count."""
        known = judged.load(session, self.place, [each.memory.id for each in found])
        seen = [self._as_seen(each, each.memory.id in known) for each in found]
        withheld = judged.withheld(session, self.place, {each.digest for each in seen})
        present, changed, superseded = [], [], []
        for sighting, each in zip(found, seen, strict=True):
            before = known.get(each.memory_id)
            if sighting.memory.invalidated or not each.copy_key:
                superseded += [each.memory_id] if before else []
                continue
            if (after := endings.updated(before, each)) != before:
                changed.append(after)
            if after.digest == each.digest and each.digest not in withheld:
                present.append(after)
        return present, changed, superseded

    def _as_seen(self, sighting: Sighting, is_known: bool) -> Judged:
        memory = sighting.memory
        text = self._texts[memory.id] = unmarked(memory.text)
        # Written under an id that we know, it has been edited or stated anew, whatever its first date.
        date = memory.created_at or (None if is_known else sighting.listed_date)
        return Judged(
            memory_id=memory.id,
            digest=self.ledger.text_digest(text, memory.id),
            copy_key=self.ledger.copy_key(text, memory.agent),
            created_at=date.timestamp() if date and is_aware(date) else None,
            stated_at=sighting.at if sighting.written else None,
            seen_at=sighting.at,
            due_at=0.0,
        )

    def _most_like(
        self, due: Sequence[Judged], known: Sequence[tuple[Judged, str]]
    ) -> list[tuple[Judged, str]]:
        words = " ".join(self._texts[each.memory_id][:_COMPARED_CHARACTERS] for each in due)

        def likeness(other: tuple[Judged, str]) -> tuple[float, tuple[float, float], str]:
            return overlap(other[1][:_COMPARED_CHARACTERS], words), other[0].age_order, other[1]

        absent = [each for each in known if each[0].memory_id not in self._texts]
        return sorted(absent, key=likeness, reverse=True)[:_FROM_THE_LEDGER]

    def _as_candidate(self, memory: Judged) -> Candidate:
        date = None if memory.dated_at is None else datetime.fromtimestamp(memory.dated_at, UTC)
        return Candidate(
            memory.memory_id, self._texts[memory.memory_id], owner=self.place[1], created_at=date
        )
