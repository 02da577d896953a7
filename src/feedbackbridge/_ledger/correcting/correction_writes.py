"""Lets one call at a time, in any process, write a corrected fact. Call each inside `Database.write`."""

import time
from typing import NamedTuple

from ..database import Session, first
from . import corrections, facts

_CLAIM_SECONDS = 300
"""After this long, the call that claimed a write is taken to have died."""
_QUEUE_SECONDS = 600
"""For so long, a fact that the vendor has queued may not be found."""
_FAILED = 0.0
_OURS = "scope = ? AND seq = (SELECT seq FROM fb_events WHERE id = ?)"


class Claim(NamedTuple):
    """What is known of a fact's writes. Unless it is `busy` or `written`, the caller holds the claim."""

    busy: bool
    written: bool
    """By this correction, or by the same one given earlier on its recall."""
    tried_before: bool
    written_by_another: bool
    """Since the corrected search, which therefore could not have found it."""
    queued_by_another: bool


def claim(session: Session, outcome_id: str, scope: str, searched_at: float) -> Claim:
    rows = session.all(
        f"""SELECT o.recall_id = c.recall_id, o.written, o.queued, o.claimed_at
            FROM (SELECT * FROM fb_corrections WHERE {_OURS}) c
            JOIN fb_corrections o USING (source, scope) WHERE {facts.are_copies_in_sql("o", "c")}""",
        [scope, outcome_id],
    )
    now = time.time()
    attempts = [(ours, at) for ours, written, _, at in rows if not written and at is not None]
    writes = [(ours, queued, at or 0.0) for ours, written, queued, at in rows if written]
    found = Claim(
        busy=any(at > now - _CLAIM_SECONDS for _, at in attempts),
        written=any(ours for ours, _, _ in writes),
        tried_before=any(ours for ours, _ in attempts),
        written_by_another=any(at > searched_at for _, _, at in writes),
        queued_by_another=any(queued and at > now - _QUEUE_SECONDS for _, queued, at in writes),
    )
    if not (found.busy or found.written):
        session.run(f"UPDATE fb_corrections SET claimed_at = ? WHERE {_OURS}", [now, scope, outcome_id])
    return found


def settle(
    session: Session, outcome_id: str, scope: str, *, written: bool, tried: bool = True, queued: bool = False
) -> None:
    """Ends the claim. Its time then says when the fact was written, or that a write failed."""
    at = time.time() if written else _FAILED if tried else None
    session.run(
        f"UPDATE fb_corrections SET written = ?, queued = ?, claimed_at = ? WHERE {_OURS}",
        [int(written), int(queued), at, scope, outcome_id],
    )
    seq = first(session, "SELECT seq FROM fb_events WHERE id = ?", [outcome_id])
    facts.refresh(session, corrections.places_of(session, [seq]))
