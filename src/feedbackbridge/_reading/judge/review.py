"""Puts some memories of one scope before the judge, and stores which of them are outdated."""

import time
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from itertools import combinations
from typing import NamedTuple, TypeVar

from ..._ledger import Ledger
from ..._ledger.database import Session
from ..._ledger.erasing import tombstones
from ..._ledger.feedback import training
from ..._ledger.judging import judged
from ..._ledger.judging.judged import Judged, Place
from ..._ledger.judging.replies import Subject
from ..._ledger.recalls import DAY
from ..._model.marks import unmarked
from ..._model.text import overlap
from ..._model.validation import is_aware
from ..._model.values import Candidate
from .asking import MOST_MEMORIES, Asker
from .protocol import Endings

_FROM_THE_LEDGER = 20
_COMPARED_CHARACTERS = 300
T = TypeVar("T")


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
        """Notes what was found, best first, and asks about what is new. False if some of that is still due.

        `are_nearest`: the vendor chose the rest as the most like those that were written.
        """
        self._since = min([self._since, *(each.at for each in found)])
        present, now = self._note(found), time.time()
        due = [each for each in present if each.due_at is not None and each.due_at <= now]
        if not due:
            return True
        others = [each for each in present if each not in due]
        known = []
        if not self.is_divided:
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
        return all(map(self._ask, in_batches(due, others, MOST_MEMORIES)))

    def _ask(self, batch: Sequence[Judged]) -> bool:
        """Makes one of the calls. False if the judge did not reply."""
        ids = [each.memory_id for each in batch]
        asked = sorted(
            _newest_copies(batch).values(),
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
                results = _concluded([now[each.memory_id] for each in asked], found or {}, now.values())
            judged.put(session, self.place, [each for each in results if each != now[each.memory_id]])
            if any(each.ended_by or each.lapses_at for each in results):
                # Searches read the ledger only for a source that has a model.
                training.add_models(session, [self.place[0]])
        return True

    def accept(self, memory: Sighting, end: Sighting | datetime) -> bool:
        """Stores an ending that the judge has found before. False if the memory is not to be marked."""
        found = [memory, end] if isinstance(end, Sighting) else [memory]
        present = [each.memory_id for each in self._note(found)]
        with self.ledger.write() as session:
            now = judged.load(session, self.place, present)
            if any(each.memory.id not in now for each in found) or (old := now[memory.memory.id]).vouched:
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
            if (after := _updated(before, each)) != before:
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


def _updated(known: Judged | None, seen: Judged) -> Judged:
    """Gives what to keep of a memory that was just `seen`. One that has changed is due, with no ending."""
    if known is None:
        return seen
    vouched = known.vouched if seen.digest == known.digest else 0
    if seen.stated_at is not None:
        return seen._replace(vouched=vouched)
    if seen.digest != known.digest:
        if seen.seen_at < known.seen_at:  # read before the edit
            return known
        # Some vendors keep a memory's first date when its text changes.
        redated = seen.created_at is not None and seen.created_at > (known.dated_at or 0) + 1
        return seen if redated else seen._replace(created_at=seen.seen_at)
    gains_a_date = known.dated_at is None and seen.created_at is not None
    return seen._replace(vouched=vouched) if gains_a_date else known


def in_batches(due: Sequence[T], others: Sequence[T], size: int) -> list[list[T]]:
    """Divides memories among calls, so that each that is due meets all the rest and the first `others`."""
    half = size // 2
    together = [*due, *others[: max(half, size - len(due))]]
    if len(together) <= size:
        return [together] if due else []
    starts = range(0, len(together), half)
    return [
        together[a : a + half] + together[b : b + half] for a, b in combinations(starts, 2) if a < len(due)
    ]


def _newest_copies(memories: Iterable[Judged]) -> dict[str, Judged]:
    """Gives, by copy key, the memory that stands for the copies of its text."""
    return {each.copy_key: each for each in sorted(memories, key=lambda each: each.age_order)}


def _concluded(asked: Sequence[Judged], endings: Endings, copies: Collection[Judged]) -> list[Judged]:
    """Applies a reply about the memories `asked`, oldest first, to `copies`: them and their copies."""
    keys = {each.memory_id: each.copy_key for each in copies}
    causes = {
        asked[old].copy_key: asked[end].memory_id
        for old, end in endings.items()
        if isinstance(end, int) and asked[end].may_end(asked[old])
    }
    results = []
    for position, memory in enumerate(asked):
        end, same = endings.get(position), [each for each in copies if each.copy_key == memory.copy_key]
        lapses_at = end.timestamp() if isinstance(end, datetime) else memory.lapses_at
        cause, vouched = _cause(memory, causes, keys), max(each.vouched for each in same)
        results += [
            each._replace(due_at=None, ended_by=cause, lapses_at=lapses_at, vouched=vouched) for each in same
        ]
    return results


def _cause(memory: Judged, causes: Mapping[str, str], keys: Mapping[str, str]) -> str | None:
    """An earlier finding stands, so that a judge that wavers does not make marks come and go."""
    found = causes.get(memory.copy_key)
    if memory.ended_by is None or memory.ended_by not in keys:
        return found or memory.ended_by
    is_true_again = found is None and keys[memory.ended_by] in causes
    return None if is_true_again else memory.ended_by
