"""Makes a vendor's reply fit our limits, so that one odd item cannot turn withholding off for the rest."""

import hashlib
from dataclasses import replace

from .._model.validation import MAX_ID, MAX_QUERY, is_aware, usable_score
from .._model.values import Candidate
from ..adapter import Rank, numbered
from ..errors import InvalidInputError


def repaired(request: Rank) -> tuple[Rank, set[int]]:
    """Gives a request with the same positions, and the positions of candidates that got another id."""
    candidates = numbered(map(_repaired, request.candidates))
    # A number may have made an id too long again.
    candidates = [
        each if len(each.id) <= MAX_ID else replace(each, id=fitted(each.id)) for each in candidates
    ]
    renamed = {n for n, each in enumerate(request.candidates) if str(each.id) != candidates[n].id}
    scope = request.scope and fitted(request.scope)
    return replace(request, query=request.query[:MAX_QUERY], candidates=candidates, scope=scope), renamed


def fitted(name: str) -> str:
    """Shortens an id or a scope that is too long for the ledger, keeping different ones different."""
    if len(name) <= MAX_ID:
        return name
    return f"{name[:64]}#{hashlib.sha256(name.encode(errors='surrogatepass')).hexdigest()}"


def _repaired(candidate: Candidate) -> Candidate:
    try:
        score = usable_score(candidate)
    except InvalidInputError:
        score = None
    return replace(
        candidate,
        id="#" if candidate.id in (None, "") else fitted(str(candidate.id)),
        text="" if candidate.text is None else str(candidate.text),
        score=score,
        owner=None if candidate.owner is None else fitted(str(candidate.owner)),
        created_at=candidate.created_at if is_aware(candidate.created_at) else None,
    )
