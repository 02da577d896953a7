"""Sums up the labels for training data."""

from collections.abc import Iterator, Sequence
from typing import Any

from ..database import Row, Session
from ..recalls import ANY_TEXT
from .paging import Scratch
from .votes import holds, memories

SCHEMA = """
    CREATE TABLE labels (source, scope, query, digest, named, weight);
    CREATE TABLE texts (source, scope, digest, text, PRIMARY KEY (source, scope, digest));
    CREATE TABLE holds (source, scope, digest, PRIMARY KEY (source, scope, digest))"""
_EVERY_TEXT = "SELECT source, scope, digest FROM fb_memories WHERE source = ? AND memory_id = ? AND scope = ?"
# Weak evidence settles a label only where there is no other.
_LABELLED = """
    SELECT source, scope, query, text, balance > 0 FROM (
        SELECT source, scope, query, digest,
            coalesce(sum(CASE WHEN named THEN weight END), sum(weight)) AS balance
        FROM labels GROUP BY source, scope, query, digest
    ) JOIN texts USING (source, scope, digest) LEFT JOIN holds USING (source, scope, digest)
    WHERE balance < -1e-9 OR (balance > 1e-9 AND holds.digest IS NULL)
    ORDER BY source, scope, query, balance, text"""


def settle(session: Session, work: Scratch, labels: Iterator[Row]) -> Iterator[tuple[Any, ...]]:
    """Gives source, scope, query, text and whether it is good, for each query the surest negatives first."""
    work.add("labels", "source, scope, query, digest, named, weight", labels)
    texts = ((*row[:2], *row[3:]) for row in memories(session, "text") if row[4] and row[4].strip())
    work.add("texts", "source, scope, digest, text", texts)
    work.add("holds", "source, scope, digest", _withheld(session))
    return work.rows(_LABELLED)


def _withheld(session: Session) -> Iterator[Sequence[Any]]:
    for source, scope, digest, _, _, memory_id in holds(session):
        yield source, scope, digest
        if digest.startswith(ANY_TEXT):
            yield from session.all(_EVERY_TEXT, [source, memory_id, scope])
