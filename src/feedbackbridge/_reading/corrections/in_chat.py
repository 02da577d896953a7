"""Gives effect to a correction that the judge has read in a user's next message.

Being inferred, it marks and never withholds. Where its speaker has no say it does nothing more: the
follow-up is in the review queue already, as a proposal.
"""

from dataclasses import dataclass
from functools import partial

from ..._ledger.feedback.signals import TurnView
from ..._ledger.judging.judged import IN_CHAT
from ..._ledger.searching import owners
from ..._model.marks import unmarked
from ..._model.records import OutcomeRequest, RecallRecord
from ..._model.say import UNGRANTED, Address
from ..._model.text import overlap
from ..._model.validation import MAX_NOTE
from ..._runtime import flows
from ..._runtime.workers import Workers
from ..answers.rereading import Speaker
from ..judge.asking import Asker
from ..judge.watch import Watch
from .planning import Choices
from .service import CorrectionService, Writer


@dataclass
class ChatCorrections:
    corrections: CorrectionService
    asker: Asker
    watch: Watch
    workers: Workers

    def __call__(self, view: TurnView, speaker: Speaker, message: str, fact: str | None) -> None:
        """Blocks, so it runs on one of the judge's threads."""
        # A fact with nothing of the message in it is the judge's own invention.
        fact = fact if fact and (fact in message or overlap(fact, message)) else None
        text = unmarked(fact or message)
        scopes = {recall.pool[index].scope for recall in view.recalls for index in recall.shown}
        trust = UNGRANTED if not speaker.name and self._may_be_shared(scopes) else speaker.trust
        if len(text) > MAX_NOTE or not (
            picked := self.corrections.planner.denied_by(text, view, speaker.name, trust)
        ):
            return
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
            self._correct(request, choices, recall, may_write=bool(fact) and not speaker.told_the_vendor)

    def _may_be_shared(self, scopes: set[str]) -> bool:
        """With nobody named, the words are still an end user's, who speaks for one person's scope at most."""
        with self.corrections.ledger.read() as session:
            return len(scopes) > 1 or any(owners.is_shared(session, scope) for scope in scopes)

    def _correct(
        self, request: OutcomeRequest, choices: Choices, recall: RecallRecord, *, may_write: bool
    ) -> None:
        """The fact is written through the client that this process used last, if that made the search."""
        vendor = self.watch.last_used.get(recall.source) if may_write else None
        ledger = self.corrections.ledger
        if vendor and ledger.account_digest(vendor.adapter.account(vendor.client)) == recall.account:
            flow = self.corrections.correct(
                request, Writer(recall.source, vendor.adapter, vendor.client), choices
            )
            self.asker.within_time(partial(vendor.run, flow))
        else:
            flows.run(self.corrections.correct(request, None, choices), self.workers)
