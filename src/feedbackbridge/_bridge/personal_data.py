"""Erases or exports what the ledger holds of one person."""

import asyncio
from typing import Any

from .._ledger.erasing.erasure_requests import Erasure
from .._ledger.erasing.personal_data import PersonalData
from .._model.validation import check_name
from .._model.values import Erased, Id
from .._options import check_switches
from .parts import Parts


def erase(parts: Parts, scope: Id, *, staff: bool, dry_run: bool) -> Erased:
    check_switches(staff=staff, dry_run=dry_run)
    name = check_name("The scope", scope)
    if dry_run:
        with parts.ledger.read(consistent=True) as session:
            return PersonalData.of(session, name, staff=staff).count(session)
    return parts.ledger.erase(Erasure(None, [name], staff=staff)).result()


async def aerase(parts: Parts, scope: Id, *, staff: bool, dry_run: bool) -> Erased:
    check_switches(staff=staff, dry_run=dry_run)
    if dry_run:
        return await parts.workers.run(erase, parts, scope, staff=staff, dry_run=True)
    # Due before anything is awaited, so that cancelling the caller cannot stop it.
    erasure = Erasure(None, [check_name("The scope", scope)], staff=staff)
    return await asyncio.wrap_future(parts.ledger.erase(erasure))


def export(parts: Parts, name: Id, *, staff: bool) -> dict[str, Any]:
    check_switches(staff=staff)
    user = check_name("The user", name)
    with parts.ledger.read(consistent=True) as session:
        return PersonalData.of(session, user, staff=staff).export(session)
