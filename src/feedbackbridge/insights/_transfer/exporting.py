"""Writes the exported log."""

from collections import defaultdict
from collections.abc import Generator, Iterator
from contextlib import closing
from typing import Any

from ..._learning.state import without_outcomes
from ..._ledger import Ledger, log, recalls
from ..._ledger.database import Session
from ..._ledger.feedback import learning
from ..._ledger.paging import PAGE, Progress, no_progress, paged, pages
from ..._model.records import Event
from ...bridge import Bridge, parts_of
from .._access import finish_training
from .._files import Output, write_json_lines
from . import schema

_VOTES = """SELECT seq, recall_id, memory_id, implied FROM fb_votes
            WHERE seq BETWEEN ? AND ? ORDER BY seq, recall_id, memory_id"""


def export(bridge: Bridge, file: Output, *, progress: Progress = no_progress) -> int:
    """Writes the whole log as JSON Lines, as it stood at one moment, and gives the number of lines.

    Args:
        bridge: The bridge whose ledger is read.
        file: A path, compressed if it ends in `.gz`, or a file opened for text. It will hold users' text.
        progress: Called with the number of rows written since its last call.
    """
    finish_training(ledger := parts_of(bridge).ledger)
    with closing(_framed(ledger, progress)) as records:
        return write_json_lines(file, records)


def _framed(ledger: Ledger, progress: Progress) -> Generator[dict[str, Any], None, None]:
    # The session is opened in here, or a full disk or a closed pipe would be reported as the ledger's fault.
    with ledger.read(consistent=True) as session:
        key, seq = log.identity(session)
        yield {
            "type": "header",
            "format": schema.FORMAT,
            "version": schema.VERSION,
            "key": key,
            "seq": seq,
            "trust_granted_after": log.trust_granted_after(session),
        }
        count = 0
        for count, record in enumerate(_records(session), 1):
            yield record
            if count % PAGE == 0:
                progress(PAGE)
    progress(count % PAGE)
    yield {"type": "end", "records": count}


def _records(session: Session) -> Iterator[dict[str, Any]]:
    for row in paged(session, "fb_recalls", recalls.COLUMNS):
        yield schema.from_recall(recalls.from_row(row))
    for kind, model in schema.ROWS.items():
        names = list(model.model_fields)
        for row in paged(session, log.TABLES[kind], ", ".join(names)):
            yield {"type": kind, **dict(zip(names, map(schema.spelled, row), strict=True))}
    yield from _events(session)
    # Only what signals taught a model cannot be derived again, since answers expire.
    for source, state in session.all("SELECT source, state FROM fb_blends ORDER BY source"):
        yield {"type": "model", "source": source, "state": schema.spelled(without_outcomes(state))}
    yield from ({"type": "import", "mark": each} for each in log.imports(session))


def _events(session: Session) -> Iterator[dict[str, Any]]:
    for page in pages(session, "fb_events", learning.EVENT_COLUMNS):
        votes = defaultdict(list)
        for seq, recall_id, memory_id, implied in session.all(_VOTES, [page[0][0], page[-1][0]]):
            votes[seq].append(
                {"recall_id": recall_id, "memory_id": memory_id or None, "implied": bool(implied)}
            )
        for event in map(Event._make, page):
            fields = event._asdict() | {"votes": votes[event.seq]}
            yield {
                "type": event.kind,
                **{name: fields[name] for name in schema.EVENTS[event.kind].model_fields},
            }
