"""Matches the messages that an agent writes back to the searches that they belong to.

A message that could belong to another person's search is matched to nothing.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from ..._ledger.searching.recent import Search
from ..._model.text import ONE_WORD, folded, overlap, words_of
from .messages import Said


class Writer(NamedTuple):
    """Who wrote the messages."""

    name: str
    """The turn's user if that is known, and else the scope, which is often named after them."""
    shares_scope: bool


def possibly_theirs(
    searches: Sequence[Search], user: str | None, scope: str, shared: bool, in_conversation: Collection[str]
) -> tuple[list[Search], Writer]:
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
    writer = Writer(user or scope, shared or (len(users) > 1 and user != scope))
    if writer.shares_scope:
        return [s for s in searches if s.user == user or (not user and s.id in in_conversation)], writer
    return [each for each in searches if not user or each.user in (None, user)], writer


def search_in_turn(said: Said, searches: Sequence[Search], of_turn: Sequence[Search]) -> Search | None:
    """Picks one of the writer's recent `searches` from the open turn, whatever its query was."""
    waiting = [each for each in of_turn if each in searches and not each.answered]
    return min(waiting, key=lambda each: not _is_same(each.query, said.question), default=None)


def search_behind(said: Said, searches: Sequence[Search], writer: Writer) -> Search | None:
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


def with_its_turn(search: Search, of_turn: Sequence[Search]) -> list[Search]:
    """Adds the other searches of the turn. Where it names no user, another scope may be another person's."""
    return [search] + [
        each
        for each in of_turn
        if each.id != search.id
        and (each.answered, each.answer) == (search.answered, search.answer)
        and each.user == search.user
        and (each.user is not None or each.scope == search.scope)
    ]


def search_before(said: Said, searches: Sequence[Search], writer: Writer) -> Search | None:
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
