"""Ranks a stored recall's candidates again, by what is known now. Nothing is recorded."""

from collections.abc import Sequence
from dataclasses import replace

from .._learning.history import Listener
from .._ledger import recalls
from .._ledger.correcting import corrections
from .._model.records import NO_USERS, RATER, RecallRecord
from .._model.values import Candidate, Recall
from .._turns.turns import Caller
from ..adapter import Rank
from .page import Page
from .search import Search
from .service import SearchService


def preview(service: SearchService, target: str) -> list[Recall]:
    with service.ledger.read() as session:
        found = recalls.resolve_searched(session, target)
        stored = [(each, corrections.copy_keys_and_texts(session, each)) for each in found]
    return [_ranked_again(service, recall, known) for recall, known in stored]


def _ranked_again(
    service: SearchService, recall: RecallRecord, known: Sequence[tuple[str | None, str | None]]
) -> Recall:
    query, texts = recall.query or "", [text or "" for _, text in known]
    members = [each._replace(copy_key=key or "") for each, (key, _) in zip(recall.pool, known, strict=True)]
    under = {each.candidate for each in recall.placements if each.reason == "under"}
    items = [
        Candidate(m.id, text, m.score, owner=m.scope, invalidated=m.invalidated, under_threshold=n in under)
        for n, (m, text) in enumerate(zip(members, texts, strict=True))
    ]
    snapshot = service.ledger.snapshot(recall.source, members, with_counts=service.counts_retrievals)
    pool, request = service.pool(members, texts, snapshot), Rank(query, items, peek=True)
    search, page = Search(recall.source, request, Caller([], may_defer=False)), Page(request, {})
    is_ranked = recall.arm != "observed" and not service.options.shadow
    search.arm, search.fingerprint = "ranked" if is_ranked else "observed", recall.fingerprint
    if is_ranked:
        user, no_users = recall.context.get(RATER, recall.user), recall.context.get(NO_USERS, ())
        ranked = service.rank(search, pool, Listener(user, len(recall.shown), no_users))
        page.follow(ranked, pool, recall.fingerprint)
    # An observed recall withholds too, since it may be one that was served in an outage.
    page.withhold(pool.withheld, service.place_of_withheld("shadow" if service.options.shadow else "ranked"))
    page.finish()
    prefixes = {index: mark.prefix for index, mark in page.marks.items()}
    return Recall(recall.id, [replace(items[n], text=prefixes.get(n, "") + texts[n]) for n in page.shown])
