"""Takes answers and follow-ups from the messages that pass through wrapped clients.

A message that could belong to another person's search is matched to nothing.
"""

import threading
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from typing import NamedTuple

from cachetools import FIFOCache

from .._ledger.database import Session
from .._ledger.searching import recent
from .._ledger.searching.recent import Search
from .._model.text import ONE_WORD, folded, overlap, words_of
from .._runtime.repair import fitted
from .._runtime.workers import PerProcess
from .._turns.turns import Caller
from ..adapter import Exchange
from ..errors import UnknownTargetError
from .answers import Answers
from .messages import Said, last_exchange

_KNOWN_CONVERSATIONS = 10_000


class _Writer(NamedTuple):
    """Who wrote the messages."""

    name: str
    """The turn's user if that is known, and else the scope, which is often named after them."""
    shares_scope: bool


class Exchanges(PerProcess):
    """Matches by what the ledger holds, so another process may have made the search."""

    def __init__(self, answers: Answers) -> None:
        super().__init__()
        self._answers = answers
        self._conversations = FIFOCache[str, str](_KNOWN_CONVERSATIONS)
        """By recall id, for the answers that this process has seen."""

    def _reset(self) -> None:
        self._lock = threading.Lock()

    def record(self, source: str, step: Exchange, caller: Caller, recall_ids: Sequence[str] = ()) -> None:
        """`recall_ids` are of the searches that the call itself made."""
        said = last_exchange(step.messages)
        if not (said.question or said.answer):
            return
        scope = fitted(step.scope)
        searches = self._read(lambda session: recent.of_scope(session, source, scope, step.one_source))
        with self._lock:
            held_in = {each.id: self._conversations.get(each.id) for each in searches}
        if step.conversation is not None:
            searches = [each for each in searches if held_in[each.id] in (None, step.conversation)]
        known = [each.id for each in searches if step.conversation and held_in[each.id]]
        searches, writer = _possibly_theirs(searches, caller.user, step.scope, step.shared, known)
        behind = self._behind(said, writer, searches, caller, recall_ids) if said.answer else []
        with suppress(UnknownTargetError):  # erased since it was found
            if said.answer and behind:
                self._answers.record_answer([each.id for each in behind], said.answer)
                if step.conversation is not None:
                    with self._lock:
                        self._conversations.update({each.id: step.conversation for each in behind})
                writer = writer._replace(name=behind[0].user or writer.name)
            # With an answer that was recorded before, its question has been dealt with too.
            if not any(each.answered for each in behind):
                self._follow_up(said, writer, searches, step.conversation)

    def _behind(
        self, said: Said, writer: _Writer, searches: list[Search], caller: Caller, recall_ids: Sequence[str]
    ) -> list[Search]:
        in_turn = self._of_turn(caller.turns[-1].id, caller.user) if caller.turns else []
        if made := [each for each in searches if each.id in recall_ids]:
            return list(dict.fromkeys(each for one in made for each in _with_its_turn(one, in_turn)))
        if caller.turns:
            # An open turn answers its own searches, and never replaces the answer of another turn.
            searches = [each for each in searches if (each in in_turn if in_turn else not each.answered)]
        # A search of the open turn is behind the answer, whatever its query was.
        waiting = [each for each in in_turn if each in searches and not each.answered]
        search = min(waiting, key=lambda each: not _is_same(each.query, said.question), default=None)
        search = search or _search_behind(said, searches, writer)
        return _with_its_turn(search, self._of_turn(search.turn_id, search.user)) if search else []

    def _follow_up(
        self, said: Said, writer: _Writer, searches: list[Search], conversation: str | None
    ) -> None:
        anyones = writer.shares_scope
        if writer.shares_scope and conversation:  # a conversation is one person's, whoever shares its scope
            searches = [each for each in searches if each.id in self._conversations]
            writer = writer._replace(shares_scope=False)
        if said.question and (search := _search_before(said, searches, writer)):
            before = _with_its_turn(search, self._of_turn(search.turn_id, search.user))
            name = "" if anyones else writer.name
            self._answers.record_followup([each.id for each in before], said.question, written_by=name)

    def _of_turn(self, turn_id: str | None, user: str | None) -> list[Search]:
        return self._read(lambda session: recent.of_turn(session, turn_id, user)) if turn_id else []

    def _read(self, find: Callable[[Session], list[Search]]) -> list[Search]:
        with self._answers.ledger.read() as session:
            found = find(session)
        kept = self._answers.texts.unstored
        return [
            each._replace(query=each.query or kept(each.id).query, answer=each.answer or kept(each.id).answer)
            for each in found
        ]


def _possibly_theirs(
    searches: Sequence[Search], user: str | None, scope: str, shared: bool, in_conversation: Collection[str]
) -> tuple[list[Search], _Writer]:
    """Works out who wrote to a scope, and keeps the searches that cannot be someone else's.

    Args:
        searches: The scope's recent ones.
        user: The user of the open turn.
        scope: Where the messages were written.
        shared: The vendor says that several people write there.
        in_conversation: The ids of the searches that are known to belong to the same conversation.
    """
    users = {each for each in (user, *(search.user for search in searches)) if each}
    if not (user or shared) and scope in users:
        user = scope
    writer = _Writer(user or scope, shared or (len(users) > 1 and user != scope))
    if writer.shares_scope:
        return [s for s in searches if s.user == user or (not user and s.id in in_conversation)], writer
    return [each for each in searches if not user or each.user in (None, user)], writer


def _search_behind(said: Said, searches: Sequence[Search], writer: _Writer) -> Search | None:
    """Picks the search that the answer was written from, out of the scope's recent ones, newest first."""
    asked = [each for each in searches if _is_same(each.query, said.question)]
    waiting = [each for each in asked if not each.answered]
    # Two turns that wait on one question cannot be told apart, nor can two strangers in a shared scope.
    if len({each.turn_id or (writer.shares_scope and each.id) for each in waiting} - {False}) > 1:
        return None
    if waiting:
        return waiting[0]
    open_ones = [] if writer.shares_scope else _since_last_answer(searches, writer.name)
    if question := said.question:
        # The query may be the question in other words.
        open_ones = sorted(open_ones, key=lambda each: -overlap(each.query or "", question))
        open_ones = [each for each in open_ones if overlap(each.query or "", question) > ONE_WORD]
    if open_ones:
        return open_ones[0]
    # The same answer again, or a regenerated one. In a shared scope, it could be someone else's.
    return asked[0] if asked and not writer.shares_scope else None


def _with_its_turn(search: Search, of_turn: Sequence[Search]) -> list[Search]:
    """Adds the other searches of the turn. Where it names no user, another scope may be another person's."""
    return [search] + [
        each
        for each in of_turn
        if each.id != search.id
        and (each.answered, each.answer) == (search.answered, search.answer)
        and each.user == search.user
        and (each.user is not None or each.scope == search.scope)
    ]


def _search_before(said: Said, searches: Sequence[Search], writer: _Writer) -> Search | None:
    """Picks the search whose answer the question follows."""
    answered = [each for each in searches if each.answered]
    if said.earlier_answer:
        answered = [each for each in answered if _is_same(each.answer, said.earlier_answer)]
    if writer.shares_scope:
        answered = [each for each in answered if each.user == writer.name]
    elif not said.earlier_answer:
        answered = [each for each in answered if each.user in (None, writer.name)]
    # A question that is written only after its answer was recorded does not follow that answer.
    if not answered or answered[0].followed_up or _is_same(answered[0].query, said.question):
        return None
    return answered[0]


def _since_last_answer(searches: Sequence[Search], name: str) -> list[Search]:
    own = [each for each in searches if each.user in (None, name)]
    return own[: next((at for at, each in enumerate(own) if each.answered), len(own))]


def _is_same(stored: str | None, written: str | None) -> bool:
    if not (stored and written):
        return False
    # Messages with no words, such as two emoji, are told apart as they stand.
    return (words_of(folded(stored)) or [stored]) == (words_of(folded(written)) or [written])
