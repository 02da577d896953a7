"""Sets a rater's past outcomes aside, and reinstates them."""

from ..._model.validation import quote
from ...errors import UnknownTargetError
from .. import outbox
from ..database import Sessions, first
from . import outcomes, replay, retraining

_RECALLS_AT_ONCE = 100


def set_aside(database: Sessions, rater: str, forwarding: outbox.Options, *, undo: bool) -> int:
    """Gives the number of outcomes that this takes out of learning, or puts back.

    The event is logged first, and the recalls follow a few at a time. Repeating the call completes it.
    """
    with database.read() as session:
        if not first(
            session, "SELECT 1 FROM fb_events WHERE rater = ? AND kind = 'outcome' LIMIT 1", [rater]
        ):
            raise UnknownTargetError(f"No outcome has the rater {quote(rater)}. Check the spelling.")
    with database.write() as session:
        event = outcomes.append(session, "reinstatement" if undo else "set_aside", rater=rater)
    with database.read() as session:
        rated = session.all(
            """SELECT DISTINCT r.id, r.source FROM fb_events e
               JOIN fb_votes v ON v.seq = e.seq JOIN fb_recalls r ON r.id = v.recall_id WHERE e.rater = ?""",
            [rater],
        )
    moved = set()
    for start in range(0, len(rated), _RECALLS_AT_ONCE):
        ids = [recall_id for recall_id, _ in rated[start : start + _RECALLS_AT_ONCE]]
        with database.write() as session:
            changes = replay.rederive_for(session, ids, rater)
            earlier = outbox.ask_earlier(session, [change.after.recall for change in changes], rater)
            outbox.enqueue(session, event, changes, earlier, forwarding)
        moved |= {vote.seq for change in changes for vote in (*change.added, *change.removed)}
    retraining.run(database, {source for _, source in rated})
    return len(moved)
