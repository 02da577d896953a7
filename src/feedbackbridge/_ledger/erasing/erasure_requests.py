"""What is to be erased, and the table that lists it until all of it is gone."""

import json
import time
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import cache
from typing import TYPE_CHECKING

from ..._model.records import new_id
from ..database import Session, first, run_in

if TYPE_CHECKING:
    from pydantic import TypeAdapter


@dataclass(frozen=True)
class Erasure:
    source: str | None
    """The source whose vendor deleted something. None for `bridge.erase`, which covers every source."""
    scopes: Sequence[str] = ()
    memory_ids: Sequence[str] = ()
    everything: bool = False
    vendor_queues: bool = False
    """The vendor may go on returning what it is deleting."""
    vendor_reuses_scopes: bool = True
    unconfirmed: bool = False
    """The vendor never answered, and may have kept it all. What is withheld must then stay so."""
    staff: bool = False
    """It also takes what was said under that name as staff, and a scope of that name that is no user's."""
    personal: bool = False
    """What the vendor deleted is a user's."""
    only_answers: bool = False
    """The memories are gone, and what is left is to find the answers and follow-ups that may quote them."""
    rewrite_up_to: float = 0
    """Set once the rows are gone: the size in bytes up to which a SQLite file is then rewritten."""
    id: str = field(default_factory=lambda: new_id("er"))
    at: float = field(default_factory=lambda: time.time())

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @staticmethod
    def from_json(text: str | bytes) -> "Erasure":
        """Raises ValueError for anything that `to_json` did not write."""
        return _reader().validate_python(json.loads(text))


@cache
def _reader() -> "TypeAdapter[Erasure]":
    from pydantic import TypeAdapter  # slow to load, and seldom needed

    return TypeAdapter(Erasure)


def add(session: Session, erasures: Collection[Erasure]) -> None:
    session.many(
        "INSERT INTO fb_erasures (id, request) VALUES (?, ?) ON CONFLICT DO NOTHING",
        [(each.id, each.to_json()) for each in erasures],
    )


def listed(session: Session) -> list[Erasure]:
    found = []
    for (text,) in session.all("SELECT request FROM fb_erasures ORDER BY id"):
        with suppress(ValueError):  # an edited log can bring in anything, which must not hold up the rest
            found.append(Erasure.from_json(text))
    return found


def is_listed(session: Session, erasure: Erasure) -> bool:
    return bool(first(session, "SELECT 1 FROM fb_erasures WHERE id = ?", [erasure.id]))


def remove(session: Session, erasures: Collection[Erasure]) -> None:
    run_in(session, "DELETE FROM fb_erasures WHERE id IN (?)", [each.id for each in erasures])
