"""The service's record of its tokens and ended sessions, by id. A token itself is never stored."""

import time
from collections.abc import Collection
from typing import NamedTuple

from .database import Session, insert, select_in


class Token(NamedTuple):
    id: str
    expires: float
    made_from: str = ""
    """The ids of the tokens that it comes from, separated by spaces."""
    user_id: str | None = None
    """The end user whose erasure removes the row. An ended token has none, so that it stays ended."""
    holder: str | None = None
    """Its rater, scopes and rights, as JSON. Without this it is not listed."""
    ended: int = 0


_COLUMNS = ", ".join(Token._fields)
_UPSERT = f"{insert('fb_tokens', _COLUMNS)} ON CONFLICT (id) DO UPDATE SET"
_MADE_FROM = "replace(made_from, ?, '') <> made_from"


def add(session: Session, token: Token) -> None:
    """Leaves an ended token ended."""
    session.run(
        f"{_UPSERT} user_id = excluded.user_id, holder = excluded.holder WHERE fb_tokens.ended = 0", token
    )


def end(session: Session, token: Token) -> None:
    """Ends a token and those made from it. Only their ids are kept."""
    ending = "ended = 1, user_id = NULL, holder = NULL"
    session.run(f"{_UPSERT} {ending}", Token(token.id, token.expires, token.made_from, ended=1))
    session.run(f"UPDATE fb_tokens SET {ending} WHERE {_MADE_FROM}", [token.id])


def find(session: Session, ids: Collection[str]) -> dict[str, Token]:
    rows = select_in(session, f"SELECT {_COLUMNS} FROM fb_tokens WHERE id IN (?)", [], ids)
    return {row[0]: Token(*row) for row in rows}


def listed(session: Session, *, above: str, below: str, made_from: str | None, limit: int) -> list[Token]:
    """Gives the tokens in force whose ids lie between two bounds, the highest first."""
    narrower, makers = ("", []) if made_from is None else (f"AND {_MADE_FROM}", [made_from])
    rows = session.all(
        f"""SELECT {_COLUMNS} FROM fb_tokens
            WHERE id > ? AND id < ? AND holder IS NOT NULL AND expires > ? {narrower}
            ORDER BY id DESC LIMIT ?""",
        [above, below, time.time(), *makers, limit],
    )
    return [Token(*row) for row in rows]
