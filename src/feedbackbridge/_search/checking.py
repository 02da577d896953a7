"""Says what is known against memories that were read without a search, such as a listing."""

from dataclasses import replace

from .._ledger import owners
from .._model.marks import MARKS, without_marks
from .._model.records import Snapshot, new_id
from .._model.values import Candidate, Recall
from .._runtime.repair import repaired
from ..adapter import Check, Rank, Shown, Standing
from ..errors import LedgerError
from .marking import DEMOTED, WITHHELD
from .page import Page
from .pool import Pool
from .search import Served
from .service import SearchService

_AT_ONCE = 1000


def standing_of(service: SearchService, source: str, step: Check, *, queues_deletes: bool) -> Standing:
    """Records nothing, and fails open."""
    withheld: set[int] = set()
    prefixes: dict[int, str] = {}
    if service.options.shadow:
        return Standing(withheld, prefixes)
    for start in range(0, len(step.candidates), _AT_ONCE):
        with service.failing_open("read the ledger"):
            given = step.candidates[start : start + _AT_ONCE]
            request, _ = repaired(Rank("", given, scope=step.scope))
            # A repeated id was numbered, but what is withheld under the id is withheld each time.
            found = [_as_named(each, old) for each, old in zip(request.candidates, given, strict=True)]
            if step.scope is None:
                found = _with_owners(service, source, found)
            pool = _pool(service, source, found, request.scope or "")
            held = set(pool.withheld)
            if queues_deletes:
                with service.failing_open("read the ledger"):
                    held.update(service.deleted(source, pool.members).withheld)
            if not service.demote:
                withheld.update(start + index for index in held)
            withheld.update(start + index for index in pool.hidden)
            marks = pool.marks | dict.fromkeys(held, DEMOTED if service.demote else WITHHELD)
            for index, mark in marks.items():
                if not found[index].text.startswith(MARKS):
                    prefixes[start + index] = mark.prefix
    return Standing(withheld, prefixes)


def unranked(service: SearchService, source: str, request: Rank, *, queues_deletes: bool) -> Served:
    """Serves a reply that cannot be ranked or recorded, such as a very long one. It withholds and marks."""
    step = Check([] if request.observe else request.candidates, request.scope)
    standing, page = standing_of(service, source, step, queues_deletes=queues_deletes), Page(request, {})
    page.withhold(dict.fromkeys(standing.withheld, 0), "out")
    page.finish()
    marks = {index: standing.marks[index] for index in page.shown if index in standing.marks}
    shown = sorted(page.shown, key=lambda index: index in marks)
    return Served(Recall(new_id("rc"), [request.candidates[index] for index in shown]), Shown(shown, marks))


def _as_named(candidate: Candidate, given: Candidate) -> Candidate:
    return replace(candidate, id=given.id) if candidate.id.startswith(f"{given.id}#") else candidate


def _with_owners(service: SearchService, source: str, found: list[Candidate]) -> list[Candidate]:
    """Some vendors' `get` takes an id alone, and does not say whose the memory is."""
    known: dict[str, str] = {}
    if unowned := [each.id for each in found if each.owner is None]:
        with service.failing_open("read the ledger"), service.ledger.database.read(urgent=True) as session:
            known = owners.by_id(session, source, unowned)
    return [replace(each, owner=each.owner or known.get(each.id)) for each in found] if known else found


def _pool(service: SearchService, source: str, found: list[Candidate], scope: str) -> Pool:
    found = without_marks(found)
    members = service.ledger.members(found, [None] * len(found), scope)
    try:
        snapshot = service.ledger.snapshot(source, members, with_counts=False, scope=scope)
    except LedgerError as error:
        service.fail_open("read the ledger", error)
        snapshot = Snapshot.blank(len(members))._replace(withheld=service.ledger.holds.among(source, members))
    return service.pool(members, [each.text for each in found], snapshot)
