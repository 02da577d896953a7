"""Matches the messages that an agent writes back to the searches that they belong to.

A message that could belong to another person's search is matched to nothing.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from .terms import ONE_WORD, folded, overlap, words_of


class Search(NamedTuple):
    """A recall, as far as matching needs it. Texts are None where they are not known."""

    id: str
    scope: str
    turn_id: str | None
    user: str | None
    query: str | None
    answered: bool
    answer: str | None
    followed_up: bool


class Writer(NamedTuple):
    """Who wrote the messages."""

    name: str
    """The turn's user if that is known, and else the scope, which is often named after them."""
    shares_scope: bool


class Said(NamedTuple):
    """The end of a conversation. Any part may be missing, since agents write one message, two or all."""

    earlier_answer: str | None = None
    question: str | None = None
    answer: str | None = None


def last_exchange(messages: Sequence[object]) -> Said:
    """Finds the last question, the answer to it, and the answer before it."""
    earlier_answer = question = answer = None
    for message in messages:
        if not (isinstance(message, Mapping) and (text := _text(message.get("content")))):
            continue
        if message.get("role") == "user":
            earlier_answer, question, answer = answer, text, None
        elif message.get("role") == "assistant" and not message.get("tool_calls"):
            answer = text
    return Said(earlier_answer, question, answer)


def _text(content: object) -> str:
    if isinstance(content, list):  # parts, of which some may be images
        texts = (part.get("text") for part in content if isinstance(part, Mapping))
        content = "\n".join(text for text in texts if isinstance(text, str))
    return content if isinstance(content, str) and content.strip() else ""


def search_in_turn(said: Said, searches: Sequence[Search], of_turn: Sequence[Search]) -> Search | None:
    """Picks one of the writer's recent `searches` from the open turn, whatever its query was."""
    waiting = [each for each in of_turn if each in searches and not each.answered]
    return min(waiting, key=lambda each: not _is_same(each.query, said.question), default=None)


def search_behind(said: Said, searches: Sequence[Search], writer: Writer) -> Search | None:
    """Picks the search that the answer was written from, out of the scope's recent ones, newest first."""
    asked = [each for each in searches if _is_same(each.query, said.question)]
    waiting = [each for each in asked if not each.answered]
    if len({each.user for each in waiting or asked}) > 1:
        # Several people asked this, so only one who is known to be the writer will do.
        return next((each for each in waiting if each.user == writer.name), None)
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
