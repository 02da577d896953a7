"""Writes the exported log."""

from collections.abc import Generator, Iterator
from contextlib import closing
from typing import Any

from ..._ledger import Ledger, log
from ..._ledger.database import Session
from ..._ledger.paging import PAGE, Progress, no_progress
from ...bridge import Bridge
from .._access import Internals
from .._files import Output, write_json_lines
from . import schema


def export(bridge: Bridge, file: Output, *, progress: Progress = no_progress) -> int:
    """Writes the whole log as JSON Lines, as it stood at one moment, and gives the number of lines.

    Args:
        bridge: The bridge whose ledger is read.
        file: A path, compressed if it ends in `.gz`, or a file opened for text. It will hold users' text.
        progress: Called with the number of rows written since its last call.
    """
    inside = Internals(bridge)
    inside.finish_training()
    with closing(_framed(inside.ledger, progress)) as records:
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
    yield from map(schema.from_recall, log.all_recalls(session))
    for kind, model in schema.ROWS.items():
        names = list(model.model_fields)
        yield from (
            {"type": kind, **dict(zip(names, map(schema.spelled, row), strict=True))}
            for row in log.rows(session, kind, names)
        )
    for event, votes in log.events(session):
        listed = [{"recall_id": r, "memory_id": m or None, "implied": bool(i)} for r, m, i in votes]
        fields = event._asdict() | {"votes": listed}
        yield {"type": event.kind, **{name: fields[name] for name in schema.EVENTS[event.kind].model_fields}}
    for source, state in log.what_signals_taught(session):
        yield {"type": "model", "source": source, "state": schema.spelled(state)}
    yield from ({"type": "import", "mark": each} for each in log.imports(session))
