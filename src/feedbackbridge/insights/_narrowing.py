"""Narrows a query to a period, a scope, a user or a source, without reading the whole ledger.

A filter by scope takes the recalls that involve that scope, and all that a user of its name made.

A user has few recalls, and a query starts from those. A shared scope may have nearly all, so a query
starts from the newest rows, and keeps those that are in it.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any, NamedTuple, Self

from .._ledger.database import Session, first
from .._ledger.store import Ledger
from .._model.validation import check_id, quote
from ..errors import InvalidInputError
from ._access import check_filters

AFTER_ALL = "\U0010ffff"
_FEW_RECALLS = 2000


class Scopes(str):
    """Several scopes as one filter, for the `scope` of `stats`, `review`, `gaps` and the `find_` functions.

    A pattern that ends in `*` stands for all scopes that start that way, so `Scopes("acme/*")` is a tenant.
    """

    patterns: tuple[str, ...]

    def __new__(cls, *patterns: str) -> Self:
        if not patterns:
            raise InvalidInputError("Scopes needs at least one pattern. For all scopes, pass None.")
        checked = tuple(check_id("A scope's pattern", each) for each in patterns)
        scopes = super().__new__(cls, ", ".join(checked)[:200])
        scopes.patterns = checked
        return scopes


class Sql(NamedTuple):
    text: str
    values: list[str]


class Selection(NamedTuple):
    """Which recalls count."""

    since: float = 0.0
    until: float = math.inf
    scope: str | None = None
    source: str | None = None
    small_scope: bool = False

    def condition(self) -> tuple[str, list[Any]]:
        taken = takes(self.scope, self.source, small=self.small_scope)
        # The sum keeps the planner off the index by time, where the scope's recalls are the shorter way.
        at = "r.at + 0" if self.small_scope else "r.at"
        if self.until == math.inf:
            return f"{at} >= ? AND {taken.text}", [self.since, *taken.values]
        return f"{at} >= ? AND {at} < ? AND {taken.text}", [self.since, self.until, *taken.values]


def select(
    since: datetime | None, until: datetime | None, scope: str | None, source: str | None
) -> Selection:
    start, end = _seconds("since", since, 0.0), _seconds("until", until, math.inf)
    if since and end < start:
        raise InvalidInputError(f"until ({until}) is before since ({since}). Swap them.")
    return Selection(start, end, *check_filters(scope, source))


def _seconds(name: str, given: datetime | None, default: float) -> float:
    if not isinstance(given, datetime | None):
        raise InvalidInputError(f"{name} must be a datetime, not {quote(given)}.")
    try:
        return given.timestamp() if given else default
    except (ValueError, OverflowError, OSError):
        raise InvalidInputError(f"{name} is out of range: {given}. Leave it out for no limit.") from None


def matches(scope: str | None, *names: str | None) -> bool:
    """Whether a filter lets any of these scopes or users through."""
    if not isinstance(scope, Scopes):
        return scope is None or scope in names
    return any(
        name.startswith(each[:-1]) if each.endswith("*") else name == each
        for name in filter(None, names)
        for each in scope.patterns
    )


def among(column: str, scope: str | None) -> Sql:
    """Gives `matches` as a condition on a column."""
    if not isinstance(scope, Scopes):
        return Sql("1 = 1", []) if scope is None else Sql(f"{column} = ?", [scope])
    parts = [
        Sql(f"({column} >= ? AND {column} < ?)", [each[:-1], each[:-1] + AFTER_ALL])
        if each.endswith("*")
        else among(column, each)
        for each in scope.patterns
    ]
    return _joined("({})", " OR ", *parts)


def recalls_of(scope: str) -> Sql:
    """Gives a query for the ids of the recalls that a filter takes. Some come twice."""
    owned, made = among("scope", scope), among("user_id", scope)
    return Sql(
        f"""SELECT recall_id FROM fb_recall_scopes WHERE {owned.text}
            UNION ALL SELECT id FROM fb_recalls WHERE {made.text}""",
        owned.values + made.values,
    )


def takes(scope: str | None, source: str | None = None, *, small: bool = False) -> Sql:
    """Gives the condition on the recall `r`. With `small`, the query starts from the scope's own recalls."""
    parts = []
    if scope is not None and small:
        parts.append(_joined("r.id IN ({})", "", recalls_of(scope)))
    elif scope is not None:
        # These hide the indexes by user and by scope, which would make the query sort all that they find.
        user = among("r.user_id || ''", scope)
        found = Sql("EXISTS (SELECT 1 FROM fb_recall_scopes WHERE scope = ? AND recall_id = r.id)", [scope])
        parts.append(
            _joined("({})", " OR ", user, among("r.scope", scope) if isinstance(scope, Scopes) else found)
        )
    if source is not None:
        parts.append(among("r.source || ''" if small else "r.source", source))
    return _joined("{}", " AND ", *parts) if parts else Sql("1 = 1", [])


@contextmanager
def reading(ledger: Ledger, *, by_index: bool) -> Iterator[Session]:
    """A consistent read. `by_index` keeps PostgreSQL from scanning a table for a few thousand rows."""
    with ledger.read(consistent=True) as session:
        if by_index and ledger.location.startswith(("postgresql://", "postgres://")):
            settings = ("enable_seqscan", "enable_hashjoin", "enable_mergejoin", "jit")
            session.all("SELECT " + ", ".join(f"set_config('{name}', 'off', true)" for name in settings))
        yield session


def is_small(session: Session, scope: str | None) -> bool:
    return scope is not None and _are_few(session, recalls_of(scope))


def few_recalls(session: Session, scope: str | None, source: str | None) -> Sql | None:
    """Gives a query for the ids of all recalls that the filters may take, if those are few."""
    of_scope = None if scope is None else recalls_of(scope)
    of_source = None if source is None else Sql("SELECT id FROM fb_recalls WHERE source = ?", [source])
    return next((each for each in (of_scope, of_source) if each and _are_few(session, each)), None)


def newest_outcomes(
    session: Session, scope: str | None, condition: str, most: int, source: str | None = None
) -> Sql:
    """Gives a query for the seqs of the newest outcomes that meet a condition and pass the filters."""
    # An outcome on a turn that searched nothing has no votes and no source, and its user as its scope.
    unsearched = among("scope", scope) if scope is not None and source is None else Sql("1 = 0", [])
    if few := few_recalls(session, scope, source):
        narrowed = Sql(
            f"""seq IN (SELECT seq FROM fb_votes WHERE recall_id IN ({few.text})
                        UNION ALL SELECT seq FROM fb_events WHERE {unsearched.text})""",
            few.values + unsearched.values,
        )
    elif scope is None and source is None:
        narrowed = Sql("1 = 1", [])
    else:
        taken = takes(scope, source)
        narrowed = Sql(
            f"""({unsearched.text} OR EXISTS (SELECT 1 FROM fb_votes v CROSS JOIN fb_recalls r
                 WHERE v.seq = fb_events.seq AND r.id = v.recall_id AND {taken.text}))""",
            unsearched.values + taken.values,
        )
    sql = f"SELECT seq FROM fb_events WHERE {condition} AND {narrowed.text} ORDER BY seq DESC LIMIT {most}"
    return Sql(sql, narrowed.values)


def _are_few(session: Session, ids: Sql) -> bool:
    # Twice as many, since a user's search of their own scope is listed twice.
    sql = f"SELECT count(*) FROM ({ids.text} LIMIT {2 * _FEW_RECALLS + 1}) found"
    return bool(first(session, sql, ids.values) <= 2 * _FEW_RECALLS)


def _joined(frame: str, between: str, *parts: Sql) -> Sql:
    text = frame.format(between.join(each.text for each in parts))
    return Sql(text, [value for each in parts for value in each.values])
