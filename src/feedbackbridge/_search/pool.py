"""A search's candidates, with what is known of them: which are withheld, copies, marked or corrected."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import TypeVar

from .._learning.history import shared_window
from .._learning.queries import ALIKE, strict_similarity
from .._learning.restating import LONGEST, names_another, rewords
from .._learning.windows import last_objection
from .._model.facts import TEXT_PART, Fact, Facts, Kind, Proof, agent_part, are_copies
from .._model.marks import Mark
from .._model.records import Member, Snapshot
from .._model.text import memoised, near_form, text_cache
from .marking import DOUBTED, OVERTAKEN, REWORDED, SUPERSEDED, Outdated, outdated_in, reworded_in

_OFFERED_TEXTS = 100

Past = TypeVar("Past", Fact, Proof)


class Pool:
    """All indices are into `members` and `texts`, which are in the vendor's order."""

    def __init__(
        self, members: list[Member], texts: list[str], snapshot: Snapshot, earlier: Collection[int] = ()
    ) -> None:
        """`earlier` are the candidates that earlier pages dealt with."""
        self.members, self.texts, self.snapshot = members, texts, snapshot
        self.facts = Facts() if snapshot.model is None else snapshot.facts
        self.copies: set[int] = set()
        """Candidates for which another with the same text stands."""
        self.marks: dict[int, Mark] = {}
        self.hidden: set[int] = set()
        """Marked candidates that are left off the page, under `on_outdated="withhold"`."""
        self.absent: dict[int, tuple[str, str]] = {}
        """For each outdated candidate near the page, the scope and the id of its absent replacement."""
        self.stated_by: dict[int, list[Fact]] = {}
        """The corrections that each candidate states."""
        self._stands_for: dict[int, int] = {}
        if snapshot.model is None:
            return
        if self.facts.rows:
            self._withhold_first_format_copies()
            for fact in self.facts.of(Kind.STATED, Kind.WRITTEN):
                for index in stating(fact, members, texts):
                    self.stated_by.setdefault(index, []).append(fact)
        if self.facts.copies or len({each.copy_key for each in members}) < len(members):
            self._share_evidence(earlier)
        if self.withheld or self.facts.rows or self.facts.copies:
            self._mark_suspects()

    @property
    def withheld(self) -> Mapping[int, int]:
        return self.snapshot.withheld

    def for_ranking(self) -> Snapshot:
        """Gives the snapshot to rank by, in which the copies are out of the running."""
        if not self.copies:
            return self.snapshot
        return self.snapshot._replace(withheld={**dict.fromkeys(self.copies, 0), **self.withheld})

    def _mark(self, index: int, mark: Mark) -> None:
        """Marks a candidate, unless a person has since vouched for it. Of two marks, the newer stands."""
        if index in self.withheld or self._is_vouched_for(index, mark.seq):
            return
        index, mark = self._for_copies(index, mark)
        if mark.replacement != index and mark.seq >= self.marks.get(index, mark).seq:
            self.marks[index] = mark

    def _is_vouched_for(self, index: int, since: int) -> bool:
        """Says whether a release or a correction has stood up for a candidate since that outcome."""
        member = self.members[index]
        released = any(
            each.seq >= since and (each.scope, each.digest) == (member.scope, member.digest)
            for each in self.facts.of(Kind.RELEASED)
        )
        return released or any(
            each.seq >= since and are_copies(each.copy_key, member.copy_key)
            for each in self.stated_by.get(index, ())
        )

    def _mark_suspects(self) -> None:
        """Marks what an outcome may have been about, though it did not name it."""
        facts, found = self.facts, list[tuple[int, Mark]]()
        if by_age := sorted(facts.of(Kind.DOUBTED, Kind.REWORDED), key=lambda each: each.seq):
            newest = {(each.scope, each.digest): each for each in by_age}
            for index, member in enumerate(self.members):
                if stored := newest.get((member.scope, member.digest)):
                    mark = REWORDED if stored.kind == Kind.REWORDED else DOUBTED
                    found.append((index, mark._replace(seq=stored.seq)))
        for known, mark in ((self._false_texts(), REWORDED), (facts.of(Kind.OVERTAKEN), OVERTAKEN)):
            if known:
                reworded = reworded_in(known, self.members, self.texts)
                found += [(index, mark._replace(seq=seq)) for index, seq in reworded.items()]
        for index, mark in found:
            # What the outcome says is true is the replacement.
            stated = (n for n, said in self.stated_by.items() if any(each.seq == mark.seq for each in said))
            self._mark(index, mark._replace(replacement=next(stated, None)))

    def mark_outdated(self, near: int, *, superseded: bool, hide: bool, filtered: bool) -> None:
        """Marks what the judge has found outdated and, if asked, what the vendor has `superseded`.

        The first `near` candidates count as near the page.
        """
        invalidated = [n for n, each in enumerate(self.members) if superseded and each.invalidated]
        found = {index: Outdated(SUPERSEDED) for index in invalidated if index not in self.copies}
        found |= outdated_in(self.members, self.facts.endings, self.withheld)
        for index, (mark, absent) in found.items():
            if absent and (filtered or not absent[0]):
                continue  # a replacement that this search cannot see may be another user's
            index, mark = self._for_copies(index, mark)
            if index in self.withheld or mark.replacement == index:
                continue
            # A correction's mark stands, unless it cannot say what is true instead.
            if index not in self.marks or self.marks[index].replacement is None:
                self.marks[index] = mark
            if hide:
                self.hidden.add(index)
            if absent and index < near:
                self.absent[index] = absent

    def _for_copies(self, index: int, mark: Mark) -> tuple[int, Mark]:
        """Gives a mark to the candidate that stands for a copy, and names the one that stands for another."""
        after = None if mark.replacement is None else self._stands_for.get(mark.replacement, mark.replacement)
        return self._stands_for.get(index, index), mark._replace(replacement=after)

    def new_suspicions(self) -> list[Fact]:
        """Gives the suspicions that the review queue does not have yet."""
        known = {(each.scope, each.digest, each.seq) for each in self.facts.of(Kind.DOUBTED, Kind.REWORDED)}
        marked = [(self.members[index], mark) for index, mark in self.marks.items()]
        return [
            Fact(Kind.REWORDED, member.scope, mark.seq, digest=member.digest, memory_id=member.id)
            for member, mark in marked
            if mark.reason == REWORDED.reason and (member.scope, member.digest, mark.seq) not in known
        ]

    def corrected(self, query: str, fingerprint: bytes) -> list[int]:
        """Gives the candidates that state what a correction said for a like query, newest first."""
        found = []
        for index, stated in self.stated_by.items():
            # "Where does Ben live?" is much like "Where does Ana live?".
            least = 1 if names_another(query, self.texts[index]) else 0
            newest = max(
                (fact.seq for fact, share in alike(fingerprint, stated) if share >= least), default=0
            )
            if newest > last_objection(self.snapshot.evidence[index]):
                found.append((-newest, index))
        return [index for _, index in sorted(found)]

    def may_rise(self, index: int) -> bool:
        return not (index in self.marks or index in self.withheld or self.members[index].invalidated)

    def _withhold_first_format_copies(self) -> None:
        """A hold from the first format has no copy key, so its text is compared."""
        withheld, false = dict(self.withheld), self.facts.of(Kind.FALSE)
        unkeyed = {(f.scope, _near_form(f.text)): f.seq for f in false if f.text and not f.copy_key}
        for index, member in enumerate(self.members) if unkeyed else ():
            if seq := unkeyed.get((member.scope, _near_form(self.texts[index]))):
                withheld.setdefault(index, seq)
        self.snapshot = self.snapshot._replace(withheld=withheld)

    def _false_texts(self) -> list[Fact]:
        """The vendor's own texts serve where the ledger keeps none."""
        offered = [
            Fact(Kind.FALSE, self.members[n].scope, seq, self.members[n].copy_key, self.texts[n])
            for n, seq in list(self.withheld.items())[:_OFFERED_TEXTS]
        ]
        near = [
            Fact(Kind.FALSE, f.scope, f.withheld_by, f.copy_key) for f in self.facts.copies if f.withheld_by
        ]
        return [*self.facts.of(Kind.FALSE, Kind.WITHDRAWN), *offered, *near]

    def _share_evidence(self, earlier: Collection[int]) -> None:
        """Lets the first of a text's copies stand for them all, with all their evidence."""
        groups: dict[tuple[str, str], list[int]] = defaultdict(list)
        for index, member in enumerate(self.members):
            if member.copy_key and index not in self.withheld:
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
            kept = min(group, key=lambda index: (index not in earlier, self.members[index].invalidated))
            self.copies.update(index for index in group if index != kept)
            self._stands_for.update(dict.fromkeys(group, kept))
            for windows, others in ((evidence, elsewhere.get(key, [])), (signals, [])):
                known = [*((self.members[n], windows[n]) for n in group if windows and windows[n]), *others]
                if any(member is not self.members[kept] for member, _ in known):
                    windows[kept] = shared_window(self.members[kept], known)
        self.snapshot = self.snapshot._replace(evidence=evidence, signals=signals)


_near_form = memoised(near_form)


def stating(fact: Fact, pool: Sequence[Member], texts: Sequence[str]) -> list[int]:
    """Gives the candidates that are a corrected fact: as it was written, or else as the vendor has put it."""
    ours = [index for index, member in enumerate(pool) if member.scope == fact.scope]
    return [index for index in ours if are_copies(fact.copy_key, pool[index].copy_key)] or [
        index for index in ours if len(texts[index]) <= LONGEST and _is_reworded(fact.text, texts[index])
    ]


@partial(text_cache, size=8192)
def _is_reworded(fact: str, text: str) -> bool:
    return rewords(fact, text) and rewords(text, fact)


def alike(fingerprint: bytes, past: Sequence[Past]) -> list[tuple[Past, float]]:
    """Keeps what was said for a like query, with the similarity."""
    known = [each for each in past if each.fingerprint]
    similarity = strict_similarity(fingerprint, [each.fingerprint for each in known]) if known else ()
    return [(each, share) for each, share in zip(known, similarity, strict=True) if share >= ALIKE]
