"""The path of one search: read the ledger, rank, cut, record. It fails open."""

import hashlib
import random
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from .. import _ranking as ranking
from .._ledger import Ledger, recalls
from .._model.records import Arm, Member, RecallRecord, Snapshot, new_id
from .._model.validation import MAX_CANDIDATES, MAX_ID, MAX_QUERY, check_count, check_text, usable_score
from .._model.values import Candidate, Recall
from .._runtime.telemetry import RareWarnings, cause_of, count, span
from ..adapter import Rank, Widen
from .embedding import QueryEmbedder
from .turns import check_context, open_turns

MIN_DEPTH = 30
WIDENING = 3


class Served(NamedTuple):
    recall_id: str
    shown: list[int]


def check_request(request: Rank) -> list[float | None]:
    """Checks a request whose candidates have passed `check_candidates`, and gives their scores."""
    check_text("The query", request.query, MAX_QUERY)
    if request.scope is not None:
        check_text("The scope", request.scope, MAX_ID)
    if request.k is not None:
        check_count("k", request.k)
    check_count("offset", request.offset)
    return [usable_score(candidate) for candidate in request.candidates]


def cut(order: Sequence[int], request: Rank) -> list[int]:
    return [index for index in order if index not in request.earlier][request.offset :][: request.k]


def vendor_order(request: Rank) -> Served:
    """Gives what the caller gets when we fail. The ledger will not know this recall id."""
    return Served(new_id("rc"), cut(range(len(request.candidates)), request))


@dataclass(kw_only=True)
class SearchService:
    ledger: Ledger
    policy: ranking.Policy
    embedder: QueryEmbedder | None
    demote: bool
    strict: bool
    shadow: bool
    holdout: float
    keep_texts: Callable[[RecallRecord, str, Sequence[Candidate]], None] | None = None
    """Is given each recall's texts, where the ledger does not store them."""

    def __post_init__(self) -> None:
        self.counts_retrievals = self.policy.popularity > 0
        self._warnings = RareWarnings()

    @contextmanager
    def failing_open(self, action: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.fail_open(action, error)

    def fail_open(self, action: str, error: Exception) -> None:
        if self.strict:
            raise error
        count("failures", action=action, error=type(error).__name__)
        message = f"Could not {action}, and went on without it (strict=True raises): {cause_of(error)}"
        self._warnings.warn(message, key=(action, type(error)))

    def knows_depth(self, source: str) -> bool:
        """Says whether `depth` can answer without the ledger."""
        return self.shadow or self.counts_retrievals or self.ledger.known_rated(source)

    def depth(self, source: str, step: Widen) -> int:
        if self.shadow:
            return step.k
        with self.failing_open("read the ledger"):
            if self.counts_retrievals or self.ledger.is_rated(source):
                cap = min(step.cap or MAX_CANDIDATES, MAX_CANDIDATES)
                return max(step.k, min(cap, max(MIN_DEPTH, WIDENING * step.k)))
        return step.k

    def serve(
        self, source: str, request: Rank, scores: Sequence[float | None], account: str, rated_is_fresh: bool
    ) -> Served | None:
        """Ranks and records one list. Gives None if the request offers to go deeper, and has to."""
        with self.failing_open("rank and record a recall"), span("rank") as attributes:
            rated = self.ledger.known_rated(source) if rated_is_fresh else self.ledger.is_rated(source)
            recall = self._rank(source, request, scores, account, rated)
            if request.peek:
                return Served(recall.id, list(recall.shown))
            left = len(recall.pool) - len({*recall.withheld, *request.earlier})
            if request.deeper and recall.withheld and left < request.offset + (request.k or 0):
                return None
            turn_ids = [each for turn in open_turns(self.ledger) for each in turn._ids]
            self.ledger.record(recall, [candidate.text for candidate in request.candidates], turn_ids)
            if self.keep_texts:
                self.keep_texts(recall, request.query, request.candidates)
            attributes.update(
                source=source, arm=recall.arm, candidates=len(recall.pool), shown=len(recall.shown)
            )
            count("recalls", source=source, arm=recall.arm)
            count("withheld", len(recall.pool) - len(recall.order), source=source)
            return Served(recall.id, list(recall.shown))
        return vendor_order(request)

    def _rank(
        self, source: str, request: Rank, scores: Sequence[float | None], account: str, rated: bool
    ) -> RecallRecord:
        scope, turns = request.scope or "", open_turns(self.ledger)
        pool = [self._member(each, scope, s) for each, s in zip(request.candidates, scores, strict=True)]
        if rated or self.counts_retrievals:
            snapshot = self.ledger.snapshot(source, pool, with_counts=self.counts_retrievals)
        else:
            snapshot = Snapshot.blank(len(pool))
        texts = [candidate.text for candidate in request.candidates]
        fingerprint = ranking.fingerprint_of(request.query, pool, self._embed(request.query))
        ranked = ranking.rank(self.policy, request.query, fingerprint, pool, texts, snapshot)

        turn_id = turns[0].id if turns else None
        arm = "observed" if request.observe else self._arm(turn_id)
        order = self._order(arm, ranked.order, snapshot)
        if request.earlier:
            order.sort(key=lambda index: index not in request.earlier)
        context = {key: value for turn in turns for key, value in turn._context.items()}
        context |= check_context(request.context) if request.context else {}
        route = request.route
        if route and route.moves_ranking and self.shadow and request.observe:
            # Its arm will not say "shadow", and a shadow bridge must not move the vendor's ranking.
            route = None
        return RecallRecord(
            id=new_id("rc"),
            at=time.time(),
            source=source,
            scope=scope,
            turn_id=turn_id,
            arm=arm,
            query=request.query,
            pool=pool,
            order=order,
            shown=cut(order, request),
            withheld=snapshot.withheld,
            seen_seq=snapshot.seq,
            ranking=ranked.version,
            fingerprint=fingerprint,
            trace=ranked.trace,
            account=self.ledger.account_digest(account),
            route=vars(route) if route else None,
            context=context,
        )

    def preview(self, target: str) -> list[Recall]:
        with self.ledger.read() as session:
            stored = [(each, recalls.texts(session, each)) for each in recalls.resolve(session, target)]
        return [self._rank_again(recall, [text or "" for text in texts]) for recall, texts in stored]

    def _rank_again(self, recall: RecallRecord, texts: Sequence[str]) -> Recall:
        pool = recall.pool
        snapshot = self.ledger.snapshot(recall.source, pool, with_counts=self.counts_retrievals)
        ranked = ranking.rank(self.policy, recall.query or "", recall.fingerprint, pool, texts, snapshot)
        arm: Arm = "observed" if recall.arm == "observed" else "shadow" if self.shadow else "ranked"
        items = [
            Candidate(
                pool[n].id, texts[n], pool[n].score, owner=pool[n].scope, invalidated=pool[n].invalidated
            )
            for n in self._order(arm, ranked.order, snapshot)
        ]
        return Recall(recall.id, items)

    def _order(self, arm: Arm, ranked: list[int], snapshot: Snapshot) -> list[int]:
        if arm in ("observed", "shadow"):
            return list(range(len(snapshot.evidence)))
        order = ranked if arm == "ranked" else sorted(ranked)
        return order + sorted(snapshot.withheld) if self.demote else order

    def _member(self, candidate: Candidate, scope: str, score: float | None) -> Member:
        digest = self.ledger.text_digest(candidate.text, candidate.id)
        return Member(candidate.id, candidate.owner or scope, digest, score, bool(candidate.invalidated))

    def _embed(self, query: str) -> ranking.Meaning | None:
        if self.embedder is not None:
            with self.failing_open("embed the query"):
                return self.embedder(query)
        return None

    def _arm(self, turn_id: str | None) -> Arm:
        if self.shadow:
            return "shadow"
        if not self.holdout:
            return "ranked"
        if turn_id is None:
            # Not the shared generator: a program that seeds it would fix our draws, and we would shift its.
            draw = random.SystemRandom().random()
        else:
            digest = hashlib.blake2b(turn_id.encode(errors="surrogatepass"), digest_size=8).digest()
            draw = int.from_bytes(digest) / 2**64
        return "holdout" if draw < self.holdout else "ranked"
