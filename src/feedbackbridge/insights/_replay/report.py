"""What a replay found, read back from the ledger that it filled."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ..._ledger.correcting import corrections
from ..._ledger.database import Session
from ..._ledger.feedback.signals import TurnView
from ..._ledger.judging import judged
from ..._model.records import RecallRecord
from ..._reading.words.uses import used_memories
from ..._search.marking import outdated_in
from .._gaps import Gap
from .._stats.judge import JudgeUsage

LIMITS = (
    "The answers are fixed, so this cannot show what the model would have said with our pages. No gain from "
    "order, or from a memory that the vendor's page lacked, is claimed.",
    "The searches ran on today's store, with each user's message as the query. A memory may have been added, "
    "changed or deleted since the chat.",
    "An answer can rest on a memory without showing it, so some losses are not seen.",
)


@dataclass(frozen=True, kw_only=True)
class Served:
    """A memory on the vendor's own pages."""

    id: str
    scope: str
    text: str
    times: int = 0


@dataclass(frozen=True, kw_only=True)
class Replay:
    """Our pages against the vendor's own, over the turns of a log."""

    turns: int
    resumed: int
    """Turns that the ledger had from an earlier run."""
    incomplete: int
    """Left out: questions without an answer, and answers without a question."""
    ratings: int
    judged: int
    """Turns whose answer the judge read. The rest were read by shared words."""
    characters: int
    vendor_characters: int
    characters_saved: int
    """Below 0 if our pages were the longer, as marks make them."""
    kept: int
    """Times that an answer used a fact on the vendor's page, and ours had it too."""
    lost: int
    """Times that ours lacked it."""
    lost_memories: list[Served]
    outdated: int
    """Times that the vendor's page held a memory that is now known to be outdated."""
    outdated_caught: int
    """Of those, the times that our page marked it or left it out. A first sighting comes before the judge."""
    outdated_memories: list[Served]
    gaps: list[Gap]
    empty_scopes: tuple[str, ...]
    """Some of the scopes in which no search found anything, the shared ones first."""
    judge: JudgeUsage
    """The calls of this run."""
    limits: tuple[str, ...] = LIMITS
    """What a replay cannot show."""


_TOTALS = ("ratings", "judged", "characters", "vendor_characters", "kept", "outdated_caught")


@dataclass
class Tally:
    totals: Counter[str] = field(default_factory=lambda: Counter(dict.fromkeys(_TOTALS, 0)))
    lost: Counter[Served] = field(default_factory=Counter)
    outdated: Counter[Served] = field(default_factory=Counter)
    found_in: Counter[str] = field(default_factory=Counter)
    """By scope, the candidates that its searches gave."""

    def figures(self) -> dict[str, Any]:
        """Gives its part of a `Replay`."""
        found: dict[str, Any] = dict(self.totals)
        found["characters_saved"] = found["vendor_characters"] - found["characters"]
        for name, counts in (("lost", self.lost), ("outdated", self.outdated)):
            found[name] = counts.total()
            found[f"{name}_memories"] = [replace(each, times=times) for each, times in counts.most_common()]
        return found

    def add(self, session: Session, view: TurnView, question: str, answer: str) -> None:
        """Goes by copy keys, so that leaving out a copy is no loss."""
        theirs: dict[str, Served] = {}
        ours: set[str] = set()
        needed: set[str] = set()
        for recall in view.recalls:
            stored = corrections.copy_keys_and_texts(session, recall)
            pool = [
                Served(id=m.id, scope=m.scope, text=text or "")
                for m, (_, text) in zip(recall.pool, stored, strict=True)
            ]
            keys = [key or each.id for (key, _), each in zip(stored, pool, strict=True)]
            theirs |= {keys[n]: pool[n] for n in recall.vendor_page}
            ours |= {keys[n] for n in recall.shown}
            if signal := view.signals.get(recall.id):
                named = {*(signal.used or ()), *signal.missed}
                needed |= {key for key, each in zip(keys, pool, strict=True) if each.id in named}
            self.totals.update(characters=recall.characters[0], vendor_characters=recall.characters[1])
            self.found_in[recall.scope] += len(pool)
            self._add_outdated(session, recall, pool)
        if left_out := theirs.keys() - ours:
            # The ledger read the answer against our page, but it was written from the vendor's.
            page, texts = list(theirs), [each.text for each in theirs.values()]
            needed |= left_out & {page[n] for n in used_memories(question, answer, texts)}
        self.lost.update(theirs[key] for key in needed & left_out)
        is_judged = any(each.judged for each in view.signals.values())
        self.totals.update(kept=len(needed & ours & theirs.keys()), judged=int(is_judged))

    def _add_outdated(self, session: Session, recall: RecallRecord, pool: Sequence[Served]) -> None:
        ended = outdated_in(recall.pool, judged.ask_endings(session, recall.source, recall.pool)(), ())
        served = [n for n in recall.vendor_page if n in ended or recall.pool[n].invalidated]
        self.outdated.update(pool[n] for n in served)
        self.totals.update(outdated_caught=sum(n in recall.marks or n not in recall.shown for n in served))
