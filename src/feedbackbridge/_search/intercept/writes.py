"""Learns from what is written through a wrapped client. None of it can fail the write."""

from collections.abc import Sequence

from ..._ledger import restatements
from ..._model.marks import MARKS
from ..._reading.judge.watch import Vendor
from ..._runtime.repair import repaired
from ..._turns.turns import Caller
from ...adapter import Exchange, Rank, Stored
from .wrapping import Wrapping


def record_exchange(
    wrapping: Wrapping, step: Exchange, caller: Caller, recall_ids: Sequence[str] = ()
) -> None:
    if wrapping.exchanges:
        with wrapping.service.failing_open("record an answer"):
            wrapping.exchanges.record(wrapping.source, step, caller, recall_ids)


def is_a_namesakes(wrapping: Wrapping, step: Stored) -> bool:
    """What a user stores for themselves says nothing about an agent's scope of the same name."""
    if step.personal:
        with wrapping.service.failing_open("find whose a scope is"):
            return wrapping.service.ledger.is_namesake(wrapping.source, step.scope)
    return False


def show_the_judge(wrapping: Wrapping, step: Stored) -> None:
    """Call in the caller's own thread. It returns at once."""
    if watch := wrapping.service.watch:
        with wrapping.service.failing_open("queue memories for the judge"):
            facts, _ = repaired(Rank("", step.memories, scope=step.scope))
            vendor = Vendor(wrapping.source, wrapping.adapter, wrapping.client)
            watch.stored(vendor, facts.scope or "", facts.candidates, step.context)


def note_restated(wrapping: Wrapping, step: Stored, caller: Caller) -> None:
    service, user = wrapping.service, caller.user
    with service.failing_open("look for stale facts that were stored anew"):
        # To hand back a text that we marked is not to state it anew.
        stored = [each for each in step.memories if not each.text.startswith(MARKS)]
        # In a user's turn, only their own scope is theirs to speak for.
        scopes = {each.owner or step.scope for each in stored}
        owners = wrapping.owners_of(scopes, user)
        ours = {scope for scope in scopes if user is None or user in (scope, owners.get(scope))}
        if user and service.ledger.is_namesake(wrapping.source, user):
            ours = {scope for scope in ours if scope != user and not wrapping.adapter.is_no_users(scope)}
        stored = [each for each in stored if (each.owner or step.scope) in ours]
        restatements.note(service.ledger, wrapping.source, step.scope, stored, user, caller.turn_ids)
