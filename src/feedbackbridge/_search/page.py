"""Applies what is known of a scope's facts around a ranking: copies, rewordings, corrections and reach."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, TypeVar

from .._learning import ranking
from .._learning.restating import LONGEST, names_another, rewords
from .._model.facts import (
    NAMED_PROOF,
    TEXT_PART,
    Facts,
    FalseText,
    Proof,
    StatedFact,
    Suspicion,
    Wanted,
    agent_part,
    are_copies,
)
from .._model.marks import Mark
from .._model.records import Member, Snapshot
from .._model.text import near_form
from . import rewordings
from .outdated import SUPERSEDED, Outdated, outdated_in

MOVED = "feedbackbridge.moved"
"""The key in a recall's context under which `explain` finds why a candidate was put on the page."""

WITHHELD = Mark("withheld", "reported wrong or stale")
DEMOTED = Mark("disputed", "reported wrong or stale")
DOUBTED = Mark("disputed", "a correction may have replaced it")
REWORDED = Mark("disputed", "it seems to repeat a text that is withheld")
OVERTAKEN = Mark("outdated", "it is what a correction said, and a later word has replaced that")
_OFFERED_TEXTS = 100

Past = TypeVar("Past", StatedFact, Proof)


@dataclass(slots=True)
class Page:
    """One pool on its way to being a page. `snapshot` is complete once this is made."""

    pool: Sequence[Member]
    texts: Sequence[str]
    snapshot: Snapshot
    earlier: Collection[int] = ()
    """Candidates that earlier pages dealt with."""
    facts: Facts = field(default_factory=Facts)
    copies: set[int] = field(default_factory=set)
    """Candidates for which another with the same text stands."""
    marks: dict[int, Mark] = field(default_factory=dict)
    """Add to them with `mark`."""
    absent: set[tuple[str, str]] = field(default_factory=set)
    """The scope and the id of each replacement that is not in the pool, and is worth a deeper search."""
    _stated_by: dict[int, list[StatedFact]] = field(default_factory=dict)
    hidden: set[int] = field(default_factory=set)
    """Marked candidates that are left off the page, under `on_outdated="withhold"`."""
    _outdated: dict[int, Outdated] = field(default_factory=dict)
    _stands_for: dict[int, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.snapshot.model is None or self.snapshot.facts is None:
            return
        self.facts = self.snapshot.facts
        self._withhold_copies()
        self._share_evidence()
        for fact in self.facts.stated:
            for index in stating(fact, self.pool, self.texts):
                self._stated_by.setdefault(index, []).append(fact)
        stored = {
            (each.scope, each.digest): each for each in sorted(self.facts.suspicions, key=lambda s: s.seq)
        }
        for index, member in enumerate(self.pool) if stored else ():
            if found := stored.get((member.scope, member.digest)):
                self.suspect({index: found.seq}, REWORDED if found.reworded else DOUBTED)
        self.suspect(rewordings.by_words(self._false_texts(), self.pool, self.texts))
        self.suspect(rewordings.by_words(self.facts.overtaken, self.pool, self.texts), OVERTAKEN)

    def for_ranking(self) -> Snapshot:
        """Gives the snapshot to rank by, in which the copies are out of the running."""
        return self.snapshot._replace(withheld={**dict.fromkeys(self.copies, 0), **self.snapshot.withheld})

    def mark(self, index: int, mark: Mark) -> None:
        """Marks a candidate, unless a person has since vouched for it. Of two marks, the newer stands."""
        member = self.pool[index]
        released = [*self.facts.releases, *(self.facts.restatements if mark.seq else ())]
        vouched = [each.seq for each in released if (each.scope, each.digest) == member[1:3]]
        stated = self._stated_by.get(index, ()) if mark.seq else ()
        vouched += [each.seq for each in stated if are_copies(each.copy_key, member.copy_key)]
        if index in self.snapshot.withheld or any(seq >= mark.seq for seq in vouched):
            return
        index = self._stands_for.get(index, index)
        if mark.replacement is not None:
            mark = mark._replace(replacement=self._stands_for.get(mark.replacement, mark.replacement))
        if mark.replacement != index and mark.seq >= self.marks.get(index, mark).seq:
            self.marks[index] = mark

    def mark_outdated(self, *, superseded: bool, hide: bool, filtered: bool = False) -> None:
        """Marks what the judge has found outdated and, if asked, what the vendor has `superseded`."""
        found = {
            n: Outdated(SUPERSEDED) for n, each in enumerate(self.pool) if superseded and each.invalidated
        }
        found = {n: each for n, each in found.items() if n not in self.copies}
        found |= outdated_in(self.pool, self.facts.endings, self.snapshot.withheld)
        for index, (mark, absent) in found.items():
            if absent and (filtered or not absent[0]):
                continue  # a replacement that this search cannot see may be another user's
            index, after = self._stands_for.get(index, index), mark.replacement
            after = None if after is None else self._stands_for.get(after, after)
            if index not in self.snapshot.withheld and after != index:
                self._outdated[index] = Outdated(mark._replace(replacement=after), absent)
                # A correction's mark stands, unless it cannot say what is true instead.
                if index not in self.marks or self.marks[index].replacement is None:
                    self.marks[index] = self._outdated[index].mark
        self.hidden = set(self._outdated) if hide else set()

    def absent_replacements(self, among_first: int) -> dict[int, tuple[str, str]]:
        """Only of outdated memories near the page: a search on behalf of one further down would be wasted."""
        return {n: each.absent for n, each in self._outdated.items() if n < among_first and each.absent}

    def suspect(self, found: dict[int, int], mark: Mark = REWORDED) -> None:
        """Marks candidates on account of outcomes. What such an outcome says is true is the replacement."""
        for index, seq in found.items():
            stating = (n for n, stated in self._stated_by.items() if any(each.seq == seq for each in stated))
            self.mark(index, mark._replace(seq=seq, replacement=next(stating, None)))

    def new_suspicions(self) -> list[Suspicion]:
        """Gives the suspicions that the review queue does not have yet."""
        known = {(each.scope, each.digest, each.seq) for each in self.facts.suspicions}
        found = [(self.pool[n], mark.seq) for n, mark in self.marks.items() if mark.reason == REWORDED.reason]
        return [Suspicion(m.scope, m.id, m.digest, seq) for m, seq in found if (*m[1:3], seq) not in known]

    def _corrected(self, query: str, fingerprint: bytes) -> list[int]:
        """Gives the candidates that state what a correction said for a like query, newest first."""
        found = []
        for index, stated in self._stated_by.items():
            # "Where does Ben live?" is much like "Where does Ana live?".
            least = 1 if names_another(query, self.texts[index]) else 0
            newest = max(
                (fact.seq for fact, alike in _alike(fingerprint, stated) if alike >= least), default=0
            )
            if newest > ranking.last_objection(self.snapshot.evidence[index]):
                found.append((-newest, index))
        return [index for _, index in sorted(found)]

    def wanted(self, fingerprint: bytes, depth: int) -> Wanted | None:
        """Gives what should be on the page, and is not in the pool."""
        offered = {fact.seq for stated in self._stated_by.values() for fact in stated}
        absent = [fact for fact in self.facts.stated if fact.written and fact.seq not in offered]
        weights: dict[tuple[str, str], int] = {}
        for proof, _ in _alike(fingerprint, sorted(set(self.facts.proofs), key=lambda each: each.seq)):
            weights[proof[:2]] = proof.weight and weights.get(proof[:2], 0) + proof.weight
        proven = {key for key, weight in weights.items() if weight >= NAMED_PROOF} | self.absent
        stated = [fact for fact, _ in _alike(fingerprint, absent)]
        return Wanted(proven, stated, depth) if proven or stated else None

    def lift(
        self, order: list[int], query: str, fingerprint: bytes, reached: Mapping[int, int], k: int | None
    ) -> tuple[list[int], dict[str, Any]]:
        """Puts corrected facts first, and what was fetched from further down into the page's last places.

        Also gives what `explain` will need to say so.
        """
        if not (self._stated_by or reached):
            return order, {}
        first = [n for n in self._corrected(query, fingerprint) if n in order and self._may_rise(n)]
        order, size = [*first, *(index for index in order if index not in first)], k or len(order)
        far = [index for index in order[size:] if index in reached and self._may_rise(index)][
            : max(1, size // 2)
        ]
        rest = [index for index in order if index not in far]
        at = max(size - len(far), min(len(first), size))
        moved = {"corrected": first, "reached": [list(each) for each in reached.items()]}
        return [*rest[:at], *far, *rest[at:]], moved if first or reached else {}

    def _may_rise(self, index: int) -> bool:
        return not (index in self.marks or index in self.snapshot.withheld or self.pool[index].invalidated)

    def _withhold_copies(self) -> None:
        withheld = dict(self.snapshot.withheld)
        # A hold from the first format has no copy key, so its text is compared.
        unkeyed = {
            (f.scope, _near_form(f.text)): f.seq for f in self.facts.false_texts if f.text and not f.copy_key
        }
        for index, member in enumerate(self.pool) if unkeyed else ():
            if seq := unkeyed.get((member.scope, _near_form(self.texts[index]))):
                withheld.setdefault(index, seq)
        self.snapshot = self.snapshot._replace(withheld=withheld)

    def _false_texts(self) -> list[FalseText]:
        """The vendor's own texts serve where the ledger keeps none."""
        offered = [
            FalseText(self.pool[n].scope, self.pool[n].copy_key, self.texts[n], seq)
            for n, seq in list(self.snapshot.withheld.items())[:_OFFERED_TEXTS]
        ]
        near = [FalseText(f.scope, f.copy_key, "", f.withheld_by) for f in self.facts.copies if f.withheld_by]
        return list(dict.fromkeys((*self.facts.false_texts, *self.facts.withdrawn, *offered, *near)))

    def _share_evidence(self) -> None:
        """Lets the first of a text's copies stand for them all, with all their evidence."""
        if not self.facts.copies and len({member.copy_key for member in self.pool}) == len(self.pool):
            return
        groups: dict[tuple[str, str], list[int]] = defaultdict(list)
        for index, member in enumerate(self.pool):
            if member.copy_key and index not in self.snapshot.withheld:
                groups[member.scope, member.copy_key].append(index)
        near, elsewhere = defaultdict(list), defaultdict(list)
        for scope, copy_key in groups:
            near[scope, copy_key[:TEXT_PART]].append(copy_key)
        for each in self.facts.copies:
            if each.window:
                copy = Member(each.memory_id, each.scope, each.digest, None, False)
                for ours in near.get((each.scope, each.copy_key[:TEXT_PART]), ()):
                    if are_copies(ours, each.copy_key) and agent_part(ours) == agent_part(each.copy_key):
                        elsewhere[each.scope, ours].append((copy, each.window))
        evidence, signals = list(self.snapshot.evidence), list(self.snapshot.signals)
        for key, group in groups.items():
            if len(group) == 1 and key not in elsewhere:
                continue
            kept = min(group, key=lambda index: (index not in self.earlier, self.pool[index].invalidated))
            self.copies.update(index for index in group if index != kept)
            self._stands_for.update(dict.fromkeys(group, kept))
            for windows, others in ((evidence, elsewhere.get(key, [])), (signals, [])):
                known = [*((self.pool[n], windows[n]) for n in group if windows and windows[n]), *others]
                if any(member is not self.pool[kept] for member, _ in known):
                    windows[kept] = ranking.shared_window(self.pool[kept], known)
        self.snapshot = self.snapshot._replace(evidence=evidence, signals=signals)


_near_form = lru_cache(maxsize=256)(near_form)


def stating(fact: StatedFact, pool: Sequence[Member], texts: Sequence[str]) -> list[int]:
    """Gives the candidates that are a corrected fact: as it was written, or else as the vendor has put it."""
    ours = [index for index, member in enumerate(pool) if member.scope == fact.scope]
    return [index for index in ours if are_copies(fact.copy_key, pool[index].copy_key)] or [
        index for index in ours if len(texts[index]) <= LONGEST and _is_reworded(fact.text, texts[index])
    ]


@lru_cache(maxsize=8192)
def _is_reworded(fact: str, text: str) -> bool:
    return rewords(fact, text) and rewords(text, fact)


def _alike(fingerprint: bytes, past: Sequence[Past]) -> list[tuple[Past, float]]:
    """Keeps what was said for a like query, with the similarity."""
    known = [each for each in past if each.fingerprint]
    similarity = ranking.strict_similarity(fingerprint, [each.fingerprint for each in known]) if known else ()
    return [(each, alike) for each, alike in zip(known, similarity, strict=True) if alike >= ranking.ALIKE]
