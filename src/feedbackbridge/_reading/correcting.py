"""Stores a correction as one outcome, and writes its fact to the vendor once."""

import time
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from .._ledger import Ledger, owners, recalls
from .._ledger.correcting import corrections
from .._ledger.feedback.signals import TurnView
from .._ledger.judging.judged import IN_CHAT
from .._model.facts import agent_part, are_copies
from .._model.marks import unmarked
from .._model.records import Fix, OutcomeRequest, RecallRecord
from .._model.say import UNGRANTED, Address
from .._model.text import overlap
from .._model.validation import MAX_NOTE
from .._model.values import Candidate, Correction, CorrectionPlan, Receipt
from .._runtime import flows
from .._runtime.telemetry import count, log
from ..adapter import Fact, Written
from ..errors import UnsupportedClientError, WriteRefusedError
from .answers import Speaker
from .judge.watch import Vendor, Watch
from .planning import Choices, Plan, Planner, Shown

_NEAREST = 10
_WAIT_SECONDS = 30.0
_POLL_SECONDS = 0.05
_NO_CLIENT = "no client was given. Pass client= to have the fact written"
_WITHHELD = "that text is withheld in the scope. Release it, if it is true"
_BUSY = "another call is still writing the same fact. Call again later"


class _Unwritten(NamedTuple):
    fact: Fact
    key: str
    """The copy key that it will have."""
    searched_at: float


@dataclass(kw_only=True)
class Corrections:
    ledger: Ledger
    planner: Planner
    watch: Watch | None
    store_outcome: Callable[[OutcomeRequest], Receipt]

    def preview(self, request: OutcomeRequest, choices: Choices) -> CorrectionPlan:
        plan = self.planner.plan(request, choices, None)
        return CorrectionPlan(
            withheld=_ids(plan.aim.replaced),
            demoted=_ids(plan.aim.doubted),
            scope=plan.place.scope if plan.place else None,
            needs_review=plan.needs_review,
        )

    def correct(
        self, request: OutcomeRequest, writer: Vendor | None, choices: Choices
    ) -> Generator[Any, Any, Correction]:
        """Our side comes first, so that the old fact is withheld even if the vendor is down."""
        stored: tuple[Correction, _Unwritten | None] = yield partial(self._store, request, writer, choices)
        result, unwritten = stored
        if unwritten and writer:
            result = yield from self._write_once(result, unwritten, writer)
        if result.write == "failed":
            log.warning(
                "The correction %s is stored, but its fact is not written: %s", result.id, result.error
            )
        return result

    def correct_in_chat(self, view: TurnView, speaker: Speaker, message: str, fact: str | None) -> None:
        """Takes a correction that the judge has read in a follow-up. Blocks, so it belongs in a judge's job.

        Being inferred, it marks and never withholds. Where its speaker has no say it does nothing more: the
        follow-up is in the review queue already, as a proposal.
        """
        # A fact with nothing of the message in it is the judge's own invention.
        fact = fact if fact and (fact in message or overlap(fact, message)) else None
        text = unmarked(fact or message)
        scopes = {recall.pool[index].scope for recall in view.recalls for index in recall.shown}
        trust = UNGRANTED if not speaker.name and self._may_be_shared(scopes) else speaker.trust
        picked = self.planner.denied_by(text, view, speaker.name, trust) if len(text) <= MAX_NOTE else []
        for recall in {each.recall.id: each.recall for each in picked}.values():
            request = OutcomeRequest(
                target=Address(recall.id, recall.user, exact=True),
                verdict="correction",
                value=0.0,
                memory_ids=(),
                rater=speaker.name,
                trust=trust,
                reason=None,
                correction=text,
                origin=IN_CHAT,
            )
            choices = Choices(picked[0].scope, inferred={each.ids for each in picked})
            self._correct_now(request, choices, recall, may_write=bool(fact) and not speaker.told_the_vendor)

    def _may_be_shared(self, scopes: set[str]) -> bool:
        """With nobody named, the words are still an end user's, who speaks for one person's scope at most."""
        with self.ledger.read() as session:
            return len(scopes) > 1 or any(owners.is_shared(session, scope) for scope in scopes)

    def _correct_now(
        self, request: OutcomeRequest, choices: Choices, recall: RecallRecord, *, may_write: bool
    ) -> None:
        """The fact is written through the client that this process used last, if that made the search."""
        assert self.watch and self.planner.judge
        vendor = self.watch.last_used.get(recall.source) if may_write else None
        if vendor and self.ledger.account_digest(vendor.adapter.account(vendor.client)) == recall.account:
            self.planner.judge.within_time(partial(vendor.run, self.correct(request, vendor, choices)))
        else:
            flows.run(self.correct(request, None, choices), self.ledger.workers)

    def _store(
        self, request: OutcomeRequest, writer: Vendor | None, choices: Choices
    ) -> tuple[Correction, _Unwritten | None]:
        plan = self.planner.plan(request, choices, writer.source if writer else None)
        text, recall = request.correction or "", plan.recall
        with self.ledger.read() as session:
            keys = [key for key, _ in corrections.copy_keys_and_texts(session, recall)]
        scope = plan.place.scope if plan.place else None
        known = {
            each.id: key for each, key in zip(recall.pool, keys, strict=True) if key and each.scope == scope
        }
        replaced, doubted = ([each.member.id for each in some if each.recall is recall] for some in plan.aim)
        like = next((each for each in (*replaced, *doubted, *recall.shown_ids) if each in known), None)
        key = self.ledger.copy_key(text, None) + (agent_part(known[like]) if like else "")

        receipt = self.store_outcome(_as_outcome(request, plan, key, inferred=choices.inferred is not None))
        with self.ledger.read() as session:
            done = corrections.effects_of(session, receipt.id)
            holds = corrections.holds_in(session, recall.source, [] if scope is None else [scope])
            context = recalls.context_of(session, recall)
        held = any(each.covers(key, self.ledger.text_digest(text, "")) for each in holds)
        result = Correction(
            id=receipt.id,
            withheld=receipt.withheld,
            demoted=done.doubted,
            restored=done.restored,
            needs_review=plan.needs_review or held,
            scope=scope,
            write="skipped",
            error=None,
        )
        if scope is None or held:
            return replace(result, error=plan.refusal or _WITHHELD), None
        current = [known[each.id] for each in recall.pool if each.id in known and not each.invalidated]
        if done.written or any(are_copies(each, key) for each in current):
            return replace(result, write="written" if done.written else "present"), None
        if writer is None:
            return replace(result, error=_NO_CLIENT), None
        fact = Fact(text=text, scope=scope, like=like, context=context, replaces=like in replaced)
        return result, _Unwritten(fact, key, recall.at)

    def _write_once(
        self, result: Correction, unwritten: _Unwritten, writer: Vendor
    ) -> Generator[Any, Any, Correction]:
        fact, give_up_at = unwritten.fact, time.monotonic() + _WAIT_SECONDS
        ask = partial(self._in_ledger, corrections.claim, result.id, fact.scope, unwritten.searched_at)
        claim: corrections.Claim = yield ask
        while claim.busy:
            if time.monotonic() > give_up_at:
                return replace(result, write="failed", error=_BUSY)
            yield partial(time.sleep, _POLL_SECONDS)
            claim = yield ask
        if claim.written:
            return replace(result, write="written")

        settle = partial(self._in_ledger, corrections.settle, result.id, fact.scope)
        nearest = yield from _nearest(writer, fact)
        has_it = yield partial(self._has_copy, nearest, unwritten.key)
        if has_it or claim.queued_by_another or (claim.written_by_another and not nearest):
            # A write that seemed to fail may have arrived, and undoing the correction must then reach it.
            ours = has_it and claim.tried_before
            yield partial(settle, written=ours, tried=False)
            return replace(result, write="written" if ours else "present")
        try:
            written = yield from writer.adapter.write_fact(writer.client, fact)
        except Exception as error:
            count("failures", action="write a correction", error=type(error).__name__)
            yield partial(settle, written=False)
            return replace(result, write="failed", error=_safe_cause(error))
        yield partial(settle, written=True, queued=isinstance(written, Written) and written.queued)
        return replace(result, write="written")

    def _has_copy(self, memories: Iterable[Candidate], key: str) -> bool:
        current = (each for each in memories if not each.invalidated)
        return any(are_copies(self.ledger.copy_key(each.text or "", each.agent), key) for each in current)

    def _in_ledger(self, function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        with self.ledger.write() as session:
            return function(session, *args, **kwargs)


def _as_outcome(request: OutcomeRequest, plan: Plan, key: str, *, inferred: bool) -> OutcomeRequest:
    """A correction that replaces memories is a verdict on them, or without the say a proposed one."""
    named = [*plan.aim.replaced, *plan.proposed]
    fix = Fix(
        key,
        plan.place,
        replaced={each.ids for each in named},
        doubted=[each.ids for each in plan.aim.doubted],
        needs_review=plan.needs_review,
        inferred=inferred,
    )
    if memory_ids := request.memory_ids or _ids(named):
        return replace(request, verdict="stale", value=-1.0, memory_ids=memory_ids, fix=fix)
    return replace(request, verdict="correction", value=0.0, fix=fix)


def _nearest(writer: Vendor, fact: Fact) -> Generator[Any, Any, Sequence[Candidate]]:
    """A second copy does less harm than a lost fact, so a search that fails does not stop the write."""
    try:
        return (yield from writer.adapter.nearest(writer.client, fact, _NEAREST))
    except Exception as error:
        count("failures", action="look for a corrected fact", error=type(error).__name__)
        return ()


def _ids(memories: Iterable[Shown]) -> tuple[str, ...]:
    return tuple(sorted({each.member.id for each in memories}))


def _safe_cause(error: Exception) -> str:
    """Leaves out a vendor's message, which may quote a key."""
    if isinstance(error, UnsupportedClientError | WriteRefusedError):
        return str(error)
    status = getattr(error, "status_code", None)
    return f"{type(error).__name__}{f' (HTTP {status})' if isinstance(status, int) else ''}"
