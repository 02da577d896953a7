"""Reads a chat log into turns. All of it is checked, and kept in a temporary file, before any is replayed."""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from ..._ledger.paging import Scratch
from ..._model.say import Address
from ..._model.text import normalised
from ..._model.validation import MAX_NOTE, MAX_QUERY, check_id, quote
from ..._reading.answers import MAX_MESSAGE
from ..._reading.messages import last_exchange, starts_turn
from ...errors import InvalidInputError
from .._files import Input, at_line, json_values, reading, unlisted
from . import open_webui
from .cells import identifier

SCHEMA = """
    CREATE TABLE turns (
        user, question, answer, followup, rating INTEGER, reason, at DEFAULT 0, history, is_last);
    CREATE INDEX by_history ON turns (history, is_last);
    CREATE TABLE recalls (id PRIMARY KEY)"""
# Turns with the same history are numbered, to tell them apart.
_IN_ORDER = """SELECT printf('replay-%s-%d', history, row_number() OVER same - 1),
        user, question, answer, followup, rating, reason
    FROM turns WINDOW same AS (PARTITION BY history ORDER BY rowid) ORDER BY at, rowid"""

_ROLES = ("user", "assistant", "system", "developer", "tool", "function", "human", "ai", "model")
_SHAPE = 'Give each chat as {"user": ..., "messages": [...]}, or use Open WebUI\'s chat export.'
# Open WebUI keeps a model's reasoning and tool calls inside the text of its answer.
_UNSPOKEN = re.compile(r'<details type="\w+"(?:(?!<details).)*?</details>', re.DOTALL)


class LoggedTurn(NamedTuple):
    id: str
    """The same for this turn in any log that has it, so that no ledger learns it twice."""
    user: str | None
    question: str
    answer: str
    followup: str | None
    rating: int | None
    reason: str | None

    @property
    def address(self) -> Address:
        return Address(self.id, self.user, exact=bool(self.user))


@dataclass
class ChatLog:
    work: Scratch
    needs_user: bool
    incomplete: int = 0
    """Questions without an answer, and answers without a question."""

    def read(self, file: Input, encoding: str | None) -> None:
        try:
            with reading(file, encoding) as lines:
                for place, chat in unlisted(json_values(lines)):
                    try:
                        self._add_chat(chat)
                    except InvalidInputError as error:
                        raise at_line(place, error) from None
        except InvalidInputError as error:
            raise InvalidInputError(str(error).replace("was imported.", "was replayed.")) from None
        if not len(self):
            raise InvalidInputError(f"The log has no question with an answer. {_SHAPE}")

    def __len__(self) -> int:
        [(count,)] = self.work.rows("SELECT count(*) FROM turns")
        return int(count)

    def __iter__(self) -> Iterator[LoggedTurn]:
        """By time where the log gives it, and else in the log's order."""
        return map(LoggedTurn._make, self.work.rows(_IN_ORDER))

    def _add_chat(self, chat: dict[str, Any]) -> None:
        tree = open_webui.messages_of(chat)
        messages = _checked(chat.get("messages") if tree is None else tree, chat)
        metadata = chat["metadata"] if isinstance(chat.get("metadata"), dict) else {}
        names = (chat.get("user"), chat.get("user_id"), metadata.get("user_id"))
        if (name := next((each for each in names if each is not None), None)) is None and self.needs_user:
            raise InvalidInputError(
                "The chat has no 'user', so there is no scope to search. Add it, or name a shared scope."
            )
        user = None if name is None else normalised("NFC", check_id("The user", identifier(name)))
        if tree is None:
            self._add_conversation(user, messages)
        else:
            self._add_tree(user, messages)

    def _add_conversation(self, user: str | None, messages: Sequence[Mapping[str, Any]]) -> None:
        starts = [n for n, each in enumerate(messages) if starts_turn(each)]
        said = [last_exchange(messages[start:end]) for start, end in pairwise([*starts, len(messages)])]
        histories, history = [], _digest(user)
        for each in said:
            histories.append(history := _digest(history, each.question, each.answer))
        start = self._continued(histories[:-1], [each.question for each in said[1:]])
        last = max((n for n, each in enumerate(said) if each.answer), default=0)
        for n in range(start, len(said)):
            followup = said[n + 1].question if n + 1 < len(said) else None
            self._add(histories[n], user, (said[n].question, said[n].answer, followup), is_last=n == last)

    def _continued(self, histories: Sequence[str], followups: Sequence[str | None]) -> int:
        """Counts the turns that an earlier line had. A log of requests repeats the whole chat each time."""
        sql = "SELECT rowid FROM turns WHERE history = ? AND is_last = 1 LIMIT 1"
        for n in reversed(range(len(histories))):
            for (row,) in list(self.work.rows(sql, [histories[n]])):
                update = "UPDATE turns SET is_last = 0, followup = ? WHERE rowid = ?"
                self.work.many(update, [((followups[n] or "")[:MAX_MESSAGE], row)])
                return n + 1
        return 0

    def _add_tree(self, user: str | None, messages: Sequence[Mapping[str, Any]]) -> None:
        for before, message, after in open_webui.answers_in(messages):
            said = last_exchange([before, message])
            answer, followup = _UNSPOKEN.sub("", said.answer or "").strip(), last_exchange([after]).question
            note = message["annotation"] if isinstance(message.get("annotation"), dict) else {}
            if (rating := note.get("rating") or 0) not in (0, 1, -1, "1", "-1"):
                raise InvalidInputError(f"The rating {quote(rating)} is neither 1 nor -1.")
            reason = str(note.get("comment") or note.get("reason") or "")[:MAX_NOTE] or None
            at = message.get("timestamp")
            at = at if isinstance(at, int | float) and abs(at) < 1e18 else 0
            history = _digest(user, message.get("id"), said.question, answer)
            self._add(history, user, (said.question, answer, followup), rating=rating, reason=reason, at=at)

    def _add(self, history: str, user: str | None, texts: Sequence[str | None], **more: object) -> None:
        question, answer, followup = texts
        if not (question and answer):
            self.incomplete += 1
            return
        kept = question[:MAX_QUERY], answer[:MAX_MESSAGE], followup and followup[:MAX_MESSAGE]
        columns = f"history, user, question, answer, followup, {', '.join(more)}"
        self.work.add("turns", columns, [(history, user, *kept, *more.values())])


def _checked(messages: object, chat: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    if not isinstance(messages, list):
        raise InvalidInputError(f"Found the keys {quote(list(chat))}, but no list of 'messages'. {_SHAPE}")
    for number, each in enumerate(messages, 1):
        if not isinstance(each, dict) or each.get("role") not in _ROLES:
            role = each.get("role") if isinstance(each, dict) else None
            problem = f"the role {quote(role)}" if role else "no 'role'"
            raise InvalidInputError(f"Message {number} has {problem}. Use user, assistant, system or tool.")
        calls = each.get("tool_calls") or each.get("function_call")
        if not (isinstance(each.get("content", 0), str | list | dict | None) or calls):
            raise InvalidInputError(f"Message {number} needs a 'content' that is a text or a list of parts.")
    return messages


def _digest(*parts: object) -> str:
    return hashlib.blake2b(ascii(parts).encode(), digest_size=12).hexdigest()
