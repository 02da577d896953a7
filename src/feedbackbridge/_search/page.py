"""Applies what is known of a scope's facts around a ranking: copies, rewordings, corrections and reach."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, TypeVar

from .. import _ranking as ranking
from .._feedback.facts.copies import canonical
from .._feedback.facts.replacement import asks_about_another
from .._model.facts import (
    NAMED_PROOF,
    TEXT_PART,
    Facts,
    FalseText,
    Proof,
    StatedFact,
    Suspicion,
    Wanted,
    may_be_one_agents,
)
from .._model.records import Member, Snapshot
from . import rewordings

MOVED = "feedbackbridge.moved"
"""The key in a recall's context under which `explain` finds why a candidate was put on the page."""

Past = TypeVar("Past", StatedFact, Proof)


Gist = Callable[[str, str], str]
"""From a text and its scope, gives the key of the fact that it states."""


@dataclass(slots=True)
class Page:
    """One pool on its way to being a page. `snapshot` is complete once this is made."""

    pool: Sequence[Member]
    texts: Sequence[str]
    snapshot: Snapshot
    gist: Gist
    earlier: Collection[int] = ()
    """Candidates that earlier pages dealt with."""
    facts: Facts = field(default_factory=Facts)
    copies: set[int] = field(default_factory=set)
    """Candidates for which another with the same text stands."""
    suspected: dict[int, int] = field(default_factory=dict)
    """For each candidate that goes last, the seq of the outcome that casts the suspicion."""
    false_texts: list[FalseText] = field(default_factory=list)
    open_pairs: Sequence[rewordings.OpenPair] = ()
    """What to ask the judge about."""
    _stated_by: dict[int, list[StatedFact]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.snapshot.model is None or self.snapshot.facts is None:
            return
        self.facts = self.snapshot.facts
        self._withhold_copies()
        self._share_evidence()
        for index, member in enumerate(self.pool) if self.facts.stated else ():
            gist = self.gist(self.texts[index], member.scope)
            if stated := [
                each for each in self.facts.stated if each.is_stated_by(member.scope, member.copy_key, gist)
            ]:
                self._stated_by[index] = stated
        if self.facts.suspicions:
            stored = {
                (each.scope, each.digest): each.seq
                for each in sorted(self.facts.suspicions, key=lambda s: s.seq)
            }
            self.suspect(
                {n: seq for n, m in enumerate(self.pool) if (seq := stored.get((m.scope, m.digest)))}
            )
        if self.false_texts:
            self.suspect(rewordings.by_words(self.false_texts, self.pool, self.texts))

    def for_ranking(self) -> Snapshot:
        """Gives the snapshot to rank by, in which the copies are out of the running."""
        withheld = {**dict.fromkeys(self.copies, 0), **self.snapshot.withheld}
        return self.snapshot._replace(withheld=withheld, suspected=self.suspected.keys())

    def suspect(self, found: dict[int, int]) -> None:
        """Sends candidates last, unless a release or a correction has since vouched for them."""
        for index, seq in found.items():
            member = self.pool[index]
            vouched = [each.seq for each in self._stated_by.get(index, ())]
            vouched += [each.seq for each in self.facts.releases if (each.scope, each.digest) == member[1:3]]
            if index not in self.snapshot.withheld and seq > max(vouched, default=0):
                self.suspected[index] = max(seq, self.suspected.get(index, 0))

    def new_suspicions(self) -> list[Suspicion]:
        """Gives the suspicions that the review queue does not have yet."""
        known = {(each.scope, each.digest, each.seq) for each in self.facts.suspicions}
        found = [(self.pool[index], seq) for index, seq in self.suspected.items() if index not in self.copies]
        return [Suspicion(m.scope, m.id, m.digest, seq) for m, seq in found if (*m[1:3], seq) not in known]

    def _corrected(self, query: str, fingerprint: bytes) -> list[int]:
        """Gives the candidates that state what a correction said for a like query, newest first."""
        found = []
        for index, stated in self._stated_by.items():
            # "Where does Ben live?" is much like "Where does Ana live?".
            least = 1 if asks_about_another(query, self.texts[index]) else 0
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
        proven = {key for key, weight in weights.items() if weight >= NAMED_PROOF}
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

    def unsuspected(self, most: int) -> list[int]:
        """Gives the vendor's first candidates that are neither out of the running nor suspected yet."""
        out = {*self.copies, *self.suspected, *self.snapshot.withheld, *self._stated_by}
        return [index for index in range(len(self.pool)) if index not in out][:most]

    def _may_rise(self, index: int) -> bool:
        return not (
            index in self.suspected or index in self.snapshot.withheld or self.pool[index].invalidated
        )

    def _withhold_copies(self) -> None:
        facts, withheld = self.facts, dict(self.snapshot.withheld)
        holds = defaultdict(list)
        for each in facts.copies:
            if each.withheld_by:
                holds[each.scope, each.copy_key[:TEXT_PART]].append((each.withheld_by, each.copy_key))
        # A hold from the first format has no copy key, so its text is compared.
        unkeyed = {
            (f.scope, _canonical(f.text)): f.seq for f in facts.false_texts if f.text and not f.copy_key
        }
        for index, member in enumerate(self.pool) if holds or unkeyed else ():
            on_text = holds.get((member.scope, member.copy_key[:TEXT_PART]), ())
            seq = max((seq for seq, key in on_text if may_be_one_agents(key, member.copy_key)), default=None)
            if unkeyed and not seq:
                seq = unkeyed.get((member.scope, _canonical(self.texts[index])))
            if seq:
                withheld.setdefault(index, seq)
        self.snapshot = self.snapshot._replace(withheld=withheld)
        # The vendor's own texts serve where the ledger keeps none.
        offered = [
            FalseText(self.pool[n].scope, self.pool[n].copy_key, self.texts[n], seq)
            for n, seq in withheld.items()
        ]
        self.false_texts = list(dict.fromkeys(each for each in (*facts.false_texts, *offered) if each.text))

    def _share_evidence(self) -> None:
        """Lets the first of a text's copies stand for them all, with all their evidence."""
        if not self.facts.copies and len({member.copy_key for member in self.pool}) == len(self.pool):
            return
        groups: dict[tuple[str, str], list[int]] = defaultdict(list)
        for index, member in enumerate(self.pool):
            if member.copy_key and index not in self.snapshot.withheld:
                groups[member.scope, member.copy_key].append(index)
        elsewhere = defaultdict(list)
        for each in self.facts.copies:
            if each.window:
                elsewhere[each[:2]].append(
                    (Member(each.memory_id, each.scope, each.digest, None, False), each.window)
                )
        evidence, signals = list(self.snapshot.evidence), list(self.snapshot.signals)
        for key, group in groups.items():
            if len(group) == 1 and key not in elsewhere:
                continue
            kept = min(group, key=lambda index: (index not in self.earlier, self.pool[index].invalidated))
            self.copies.update(index for index in group if index != kept)
            for windows, others in ((evidence, elsewhere.get(key, [])), (signals, [])):
                known = [*((self.pool[n], windows[n]) for n in group if windows and windows[n]), *others]
                if any(member is not self.pool[kept] for member, _ in known):
                    windows[kept] = ranking.shared_window(self.pool[kept], known)
        self.snapshot = self.snapshot._replace(evidence=evidence, signals=signals)


_canonical = lru_cache(maxsize=256)(canonical)


def _alike(fingerprint: bytes, past: Sequence[Past]) -> list[tuple[Past, float]]:
    """Keeps what was said for a like query, with the similarity."""
    known = [each for each in past if each.fingerprint]
    similarity = ranking.strict_similarity(fingerprint, [each.fingerprint for each in known]) if known else ()
    return [(each, alike) for each, alike in zip(known, similarity, strict=True) if alike >= ranking.ALIKE]
