"""Checks what people report about a recall, settles who says it, and hands it to the part that stores it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from .._ledger import recalls
from .._ledger.database import Sessions
from .._ledger.feedback import raters
from .._model.marks import unmarked
from .._model.records import Fix, OutcomeRequest
from .._model.validation import (
    MAX_NOTE,
    check_id,
    check_memory_ids,
    check_rater,
    check_scope,
    check_share,
    check_text,
    parse_verdict,
)
from .._model.values import Correction, Id, Receipt
from .._reading.judge.watch import Vendor
from .._reading.planning import Choices
from .._runtime.flows import Work
from .._turns.turns import address
from ..errors import InvalidInputError
from .clients import wrapping_of
from .parts import Parts

Signal = TypeVar("Signal")


def checked(
    parts: Parts,
    target: object,
    verdict: object,
    memory_ids: Iterable[Id] | None = None,
    rater: Id | None = None,
    trust: float | None = None,
    reason: str | None = None,
    correction: str | None = None,
) -> OutcomeRequest:
    """Checks an outcome without the ledger, which is needed to settle its rater and trust."""
    word, value = parse_verdict(verdict)
    name = check_rater(rater)
    return OutcomeRequest(
        target=address(parts.recorder, target, name),
        verdict=word,
        value=value,
        memory_ids=check_memory_ids(memory_ids),
        rater=name,
        trust=0.0 if trust is None else check_share("trust", trust),
        reason=None if reason is None else check_text("The reason", reason, MAX_NOTE),
        correction=None if correction is None else check_text("The correction", correction, MAX_NOTE),
    )


def store(parts: Parts, request: OutcomeRequest, rater: Id | None, trust: float | None) -> Receipt:
    if request.correction:
        request = replace(request, fix=Fix(parts.ledger.copy_key(request.correction, None)))
    return parts.store_outcome(_with_trust(parts, request, rater, trust))


def _with_trust(
    parts: Parts, request: OutcomeRequest, rater: Id | None, stated: float | None
) -> OutcomeRequest:
    if rater is None:
        return replace(request, trust_of=partial(parts.trust.of, stated=stated))
    return replace(request, trust=parts.trust.of(request.rater, stated))


def correction(
    parts: Parts,
    target: object,
    text: str,
    memory_ids: Iterable[Id] | None,
    scope: Id | None,
    rater: Id | None,
    trust: float | None,
) -> tuple[OutcomeRequest, Choices]:
    if not (text := unmarked(check_text("The correction", text, MAX_NOTE))).strip():
        raise InvalidInputError("The correction is blank. Say what is true, or report 'wrong' instead.")
    none = isinstance(memory_ids, list | tuple | set) and not memory_ids
    request = checked(parts, target, 0, None if none else memory_ids, rater, trust, correction=text)
    request = _with_trust(parts, request, rater, trust)
    if rater is None:
        with parts.ledger.database.read() as session:
            request = request.by_default_of(recalls.user_of(session, request.target))
    return request, Choices(check_scope(scope), replaces_nothing=none)


def correct(parts: Parts, client: object, *said: Any) -> Work[Correction]:
    """`said` are the arguments of `correction`."""
    writer = None
    if client is not None:
        wrapping = wrapping_of(parts, client)
        writer = Vendor(wrapping.source, wrapping.adapter, wrapping.client)
    request, choices = yield partial(correction, parts, *said)
    return (yield from parts.corrections.correct(request, writer, choices))


def signal(
    parts: Parts,
    record: Callable[[Sequence[str], str, str | None, float | None], Signal],
    target: object,
    text: str,
    rater: Id | None,
    trust: float | None,
) -> Signal:
    name = None if rater is None else check_rater(rater)
    return record([address(parts.recorder, target, name or "")], text, name, trust)


def outcome_id(given: str | Receipt | Correction) -> str:
    return check_id("The outcome id", given.id if isinstance(given, Receipt | Correction) else given)


def retract(parts: Parts, outcome: str | Receipt | Correction) -> Receipt:
    receipt = parts.ledger.retract(outcome_id(outcome), parts.forwarder.options)
    parts.forwarder.wake()
    return receipt


def release(parts: Parts, memory_id: Id, scope: Id | None, source: str | None, rater: Id | None) -> None:
    parts.ledger.release(check_id("The memory id", memory_id), check_scope(scope), source, check_rater(rater))


def set_aside(parts: Parts, rater: str, *, undo: bool) -> int:
    if rater is None:
        raise InvalidInputError("The rater is None. Name one, or pass '' for outcomes that named none.")
    outcomes = raters.set_aside(
        Sessions(parts.ledger.database), check_rater(rater), parts.forwarder.options, undo=undo
    )
    parts.forwarder.wake()
    return outcomes
