"""Reads a chat log into turns. All of it is checked, and kept in a temporary file, before any is replayed."""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from ..._ledger.paging import Scratch
from ..._model.text import normalised
from ..._model.validation import MAX_NOTE, MAX_QUERY, check_id, quote
from ..._reading.answers import MAX_MESSAGE
from ..._reading.messages import last_exchange, starts_turn
from ...errors import InvalidInputError
from .._files import Input, at_line, json_values, reading
from .._transfer import open_webui
from .._transfer.cells import identifier

SCHEMA = """
    CREATE TABLE turns (id, user, question, answer, followup, rating, reason, at, history, repeat, is_last);
    CREATE INDEX by_repeat ON turns (history, repeat);
    CREATE INDEX by_history ON turns (history, is_last);
    CREATE TABLE recalls (id PRIMARY KEY)"""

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
    followup: str | None = None
    rating: int | None = None
    reason: str | None = None


@dataclass
class ChatLog:
    work: Scratch
    needs_user: bool
    incomplete: int = 0
    """Questions without an answer, and answers without a question."""

    def read(self, file: Input, encoding: str | None) -> None:
        try:
            with reading(file, encoding) as lines:
                for number, value in json_values(lines):
                    for position, chat in enumerate(value if isinstance(value, list) else [value], 1):
                        try:
                            self._add_chat(chat)
                        except InvalidInputError as error:
                            listed = isinstance(value, list)
                            raise at_line(
                                f"Chat {position} from line {number}" if listed else number, error
                            ) from None
        except InvalidInputError as error:
            raise InvalidInputError(str(error).replace("was imported.", "was replayed.")) from None
        if not len(self):
            raise InvalidInputError(f"The log has no question with an answer. {_SHAPE}")

    def __len__(self) -> int:
        [(count,)] = self.work.rows("SELECT count(*) FROM turns")
        return int(count)

    def __iter__(self) -> Iterator[LoggedTurn]:
        """By time where the log gives it, and else in the log's order."""
        rows = self.work.rows(f"SELECT {', '.join(LoggedTurn._fields)} FROM turns ORDER BY at, rowid")
        return (LoggedTurn(*row) for row in rows)

    def _add_chat(self, chat: object) -> None:
        if not isinstance(chat, dict):
            raise InvalidInputError(f"{quote(chat)} is not a JSON object. {_SHAPE}")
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
            turn = LoggedTurn("", user, said[n].question or "", said[n].answer or "", followup)
            self._add(turn, histories[n], is_last=n == last)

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
            if (rating := note.get("rating")) not in (None, "", 0, 1, -1, "1", "-1"):
                raise InvalidInputError(f"The rating {quote(rating)} is neither 1 nor -1.")
            reason = str(note.get("comment") or note.get("reason") or "")[:MAX_NOTE] or None
            turn = LoggedTurn("", user, said.question or "", answer, followup, int(rating or 0), reason)
            at = message.get("timestamp")
            history = _digest(user, message.get("id"), said.question, answer)
            self._add(turn, history, at=at if isinstance(at, int | float) and abs(at) < 1e18 else 0)

    def _add(self, turn: LoggedTurn, history: str, *, at: float = 0, is_last: bool = False) -> None:
        if not (turn.question and turn.answer):
            self.incomplete += 1
            return
        [(repeats,)] = self.work.rows(
            "SELECT coalesce(max(repeat), 0) FROM turns WHERE history = ?", [history]
        )
        turn = turn._replace(
            id=f"replay-{history}-{repeats}",
            question=turn.question[:MAX_QUERY],
            answer=turn.answer[:MAX_MESSAGE],
            followup=turn.followup and turn.followup[:MAX_MESSAGE],
        )
        columns = f"{', '.join(LoggedTurn._fields)}, at, history, repeat, is_last"
        self.work.add("turns", columns, [(*turn, at, history, repeats + 1, int(is_last))])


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
