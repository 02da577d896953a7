"""Makes a vendor's reply fit our limits, so that one odd item cannot turn withholding off for the rest."""

import hashlib
from dataclasses import replace

from .._model.validation import MAX_ID, MAX_QUERY, is_aware, usable_score
from .._model.values import Candidate
from ..adapter import Rank
from ..errors import InvalidInputError


def repaired(request: Rank) -> tuple[Rank, set[int]]:
    """Gives a request with the same positions, and the positions of candidates that got another id.

    A repeated id is numbered and not dropped, since the caller would have had every result.
    """
    candidates = [_repaired(each) for each in request.candidates]
    taken, last_number = {each.id for each in candidates}, dict[str, int]()
    for index, each in enumerate(candidates):
        number = last_number.get(each.id, 0) + 1
        if number > 1:
            while (numbered := fitted(f"{each.id}#{number}")) in taken:
                number += 1
            candidates[index] = replace(each, id=numbered)
        last_number[each.id] = number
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
