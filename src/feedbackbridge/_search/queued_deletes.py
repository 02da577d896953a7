"""Keeps a search from undoing an erasure while the vendor has yet to carry out the delete."""

from dataclasses import replace

from .._ledger.erasing import queued_deletes
from .service import Search, SearchService, Served


def serve_around_deletes(service: SearchService, search: Search) -> Served | None:
    """Serves a search without the deleted memories that were withheld, and stores no text of the others."""
    request, deleted = search.request, queued_deletes.Deleted(set(), set())
    with service.failing_open("read the ledger"):
        pool = service.pool(search)
        with service.ledger.database.read(urgent=True) as session:
            deleted = queued_deletes.among(session, search.source, pool)
    if not any(deleted):
        return service.serve(search)
    dropped = () if request.observe or service.shadow else deleted.withheld
    kept = [index for index in range(len(request.candidates)) if index not in dropped]
    textless = {*search.textless, *deleted.all, *deleted.withheld}
    rest = replace(
        request,
        candidates=[request.candidates[index] for index in kept],
        earlier={place for place, index in enumerate(kept) if index in request.earlier},
    )
    served = service.serve(
        replace(
            search,
            request=rest,
            scores=[search.scores[index] for index in kept],
            textless={place for place, index in enumerate(kept) if index in textless},
        )
    )
    return served and served._replace(shown=[kept[place] for place in served.shown])
