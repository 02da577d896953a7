"""Erases or exports what the ledger holds of one person."""

from concurrent.futures import Future
from typing import Any

from .._ledger.erasing.erasure_requests import Erasure
from .._ledger.erasing.personal_data import PersonalData
from .._model.validation import check_name
from .._model.values import Erased, Id
from .._options import check_switches
from .._runtime.workers import in_thread
from .parts import Parts


def erase(parts: Parts, scope: Id, *, staff: bool, dry_run: bool) -> Future[Erased]:
    """The erasure is due before anything is awaited, so cancelling the caller cannot stop it."""
    check_switches(staff=staff, dry_run=dry_run)
    name = check_name("The scope", scope)

    def count() -> Erased:
        with parts.ledger.read(consistent=True) as session:
            return PersonalData.of(session, name, staff=staff).count(session)

    return in_thread("count", count) if dry_run else parts.ledger.erase(Erasure(None, [name], staff=staff))


def export(parts: Parts, name: Id, *, staff: bool) -> dict[str, Any]:
    check_switches(staff=staff)
    user = check_name("The user", name)
    with parts.ledger.read(consistent=True) as session:
        return PersonalData.of(session, user, staff=staff).export(session)
