"""Takes answers and follow-ups from the messages that pass through wrapped clients."""

from collections import OrderedDict
from collections.abc import Callable, Sequence
from contextlib import suppress

from ..._ledger.database import Session
from ..._ledger.searching import recent
from ..._ledger.searching.recent import Search
from ..._runtime.repair import fitted
from ..._turns.turns import Caller
from ...adapter import Exchange
from ...errors import UnknownTargetError
from ..words import matching
from ..words.matching import Writer
from ..words.messages import Said, last_exchange
from .service import SignalService

_KNOWN_CONVERSATIONS = 10_000


class Exchanges:
    """Matches by what the ledger holds, so another process may have made the search."""

    def __init__(self, signals: SignalService) -> None:
        self._signals = signals
        self._conversations: OrderedDict[str, str] = OrderedDict()
        """By recall id, for the answers that this process has seen."""

    def record(self, source: str, step: Exchange, caller: Caller, recall_ids: Sequence[str] = ()) -> None:
        """`recall_ids` are of the searches that the call itself made."""
        said = last_exchange(step.messages)
        if not (said.question or said.answer):
            return
        scope = fitted(step.scope)
        searches = [
            each
            for each in self._read(lambda session: recent.of_scope(session, source, scope, step.one_source))
            if step.conversation in (None, self._conversations.get(each.id, step.conversation))
        ]
        known = [each.id for each in searches if step.conversation and each.id in self._conversations]
        searches, writer = matching.possibly_theirs(searches, caller.user, step.scope, step.shared, known)
        behind = self._behind(said, writer, searches, caller, recall_ids) if said.answer else []
        with suppress(UnknownTargetError):  # erased since it was found
            if said.answer and behind:
                self._signals.record_answer([each.id for each in behind], said.answer)
                self._note_conversation(behind, step.conversation)
                writer = writer._replace(name=behind[0].user or writer.name)
            # With an answer that was recorded before, its question has been dealt with too.
            if not any(each.answered for each in behind):
                self._follow_up(said, writer, searches, step.conversation)

    def _behind(
        self, said: Said, writer: Writer, searches: list[Search], caller: Caller, recall_ids: Sequence[str]
    ) -> list[Search]:
        in_turn = self._of_turn(caller.turns[-1].id, caller.user) if caller.turns else []
        if made := [each for each in searches if each.id in recall_ids]:
            return list(dict.fromkeys(each for one in made for each in matching.with_its_turn(one, in_turn)))
        if caller.turns:
            # An open turn answers its own searches, and never replaces the answer of another turn.
            searches = [each for each in searches if (each in in_turn if in_turn else not each.answered)]
        search = matching.search_in_turn(said, searches, in_turn)
        search = search or matching.search_behind(said, searches, writer)
        return matching.with_its_turn(search, self._of_turn(search.turn_id, search.user)) if search else []

    def _follow_up(
        self, said: Said, writer: Writer, searches: list[Search], conversation: str | None
    ) -> None:
        anyones = writer.shares_scope
        if writer.shares_scope and conversation:  # a conversation is one person's, whoever shares its scope
            searches = [each for each in searches if each.id in self._conversations]
            writer = writer._replace(shares_scope=False)
        if said.question and (search := matching.search_before(said, searches, writer)):
            before = matching.with_its_turn(search, self._of_turn(search.turn_id, search.user))
            name = "" if anyones else writer.name
            self._signals.record_followup([each.id for each in before], said.question, written_by=name)

    def _of_turn(self, turn_id: str | None, user: str | None) -> list[Search]:
        return self._read(lambda session: recent.of_turn(session, turn_id, user)) if turn_id else []

    def _read(self, find: Callable[[Session], list[Search]]) -> list[Search]:
        with self._signals.ledger.read() as session:
            found = find(session)
        kept = self._signals.unstored.of
        return [
            each._replace(query=each.query or kept(each.id).query, answer=each.answer or kept(each.id).answer)
            for each in found
        ]

    def _note_conversation(self, searches: list[Search], conversation: str | None) -> None:
        if conversation is not None:
            self._conversations.update({each.id: conversation for each in searches})
        with suppress(KeyError):  # another thread got there first
            while len(self._conversations) > _KNOWN_CONVERSATIONS:
                self._conversations.popitem(last=False)
