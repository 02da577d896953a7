"""Restores an exported log.

A file that is cut short, has lost a line or holds a malformed record is refused whole. The log is restored
under `TMPDIR` first, and then copied in short transactions. If that is interrupted, `doctor` fails until the
same log is imported again. The result ranks as the original does after a `rebuild`.
"""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from ..._bridge.parts import Parts
from ..._ledger import Ledger, log
from ..._ledger.database import Session
from ..._ledger.paging import PAGE, Progress
from ..._model.records import Event, without_texts
from ..._model.validation import quote
from ...errors import InvalidInputError, LedgerError
from .._files import at_line, unlisted
from . import schema

_NEW_LEDGER = "Restore into a new ledger, and point your application at that."


def is_log(first: object) -> bool:
    """Whether a file that begins with this value is a log, even one whose header was cut off."""
    first = first[0] if isinstance(first, list) and first else first
    kinds = ("header", "recall", *schema.ROWS)
    return isinstance(first, dict) and "target" not in first and first.get("type") in kinds


def restore(
    parts: Parts, values: Iterator[tuple[int, object]], progress: Progress, *, dry_run: bool
) -> tuple[int, int, int]:
    """Gives the number of records, of outcomes among them, and of those that are new.

    Only another, empty ledger is written to. Two logs cannot be merged, since each has its own order and
    key, and adding an older log to its own ledger would bring back what was erased there since.
    """
    records = unlisted(values)
    key, last_seq, granted_after = _header(*next(records))
    with parts.ledger.read() as session:
        if _has_it_already(session, key, last_seq):
            return *_read(records, partial(_expect, session), progress), 0
    # The log is restored aside first: that checks all of it, and the rebuild holds up nobody.
    with (
        tempfile.TemporaryDirectory(prefix="feedbackbridge-") as folder,
        closing(Ledger(Path(folder, "draft.db"))) as draft,
    ):
        writer = log.Writer(draft.database)

        def flush(rows: int) -> None:
            writer.flush()
            progress(rows)

        count, outcomes = _read(records, partial(_add, writer, last_seq, parts.options.store_text), flush)
        try:
            writer.finish(key, last_seq, granted_after, progress)
        except (ValueError, IndexError) as error:
            problem = f"A recall's sketch, trace or signal is damaged ({error}). Nothing was imported."
            raise InvalidInputError(problem) from error
        if dry_run or _store(parts.ledger, draft, key, last_seq, progress):
            return count, outcomes, outcomes
    return count, outcomes, 0


def _has_it_already(session: Session, key: str, last_seq: int) -> bool:
    """Refuses a ledger that can neither take the log nor have it."""
    if key != log.identity(session)[0]:
        if log.is_empty(session) and log.unfinished_restore(session) is None:
            return False
        raise InvalidInputError(
            f"This ledger is not empty, and the file is another ledger's log. {_NEW_LEDGER}"
        )
    if (unfinished := log.unfinished_restore(session)) not in (None, last_seq):
        raise InvalidInputError(f"This ledger holds part of another export of that ledger. {_NEW_LEDGER}")
    return unfinished is None


def _store(ledger: Ledger, draft: Ledger, key: str, last_seq: int, progress: Progress) -> bool:
    with ledger.write() as session:
        if _has_it_already(session, key, last_seq):  # by another process, while this one read
            return False
        if log.unfinished_restore(session) is None:
            log.begin_restore(session, key, last_seq)
    try:
        with draft.read() as origin:
            log.copy_restored(origin, ledger.database, progress)
    except LedgerError as error:
        raise type(error)(
            f"{error} The restore is unfinished. Import the same log again to complete it."
        ) from error
    ledger.is_rated("")  # reads the key that the ledger has just taken on
    return True


def _read(
    records: Iterator[tuple[int | str, dict[str, Any]]],
    take: Callable[[Any, dict[str, Any]], None],
    progress: Progress,
) -> tuple[int, int]:
    """Checks each record and hands it on. Gives their number, and that of the outcomes among them."""
    count = outcomes = 0
    for number, record in records:
        if (kind := record.get("type")) == "end":
            break
        try:
            take(kind, schema.check(record))
        except (AttributeError, TypeError, ValueError, OverflowError) as error:
            raise at_line(number, f"{str(error).rstrip('.')}.") from None
        count, outcomes = count + 1, outcomes + (kind == "outcome")
        if count % PAGE == 0:
            progress(PAGE)
    else:
        problem = f"The log is cut short: no 'end' line follows its {count:,} records."
        raise InvalidInputError(f"{problem} Nothing was imported.")
    if (stated := record.get("records")) != count:
        raise at_line(
            number, f"The log had {quote(stated)} records when it was written, and has {count} now."
        )
    if extra := next(records, None):
        raise at_line(extra[0], "There is more after the log's end. Import one log at a time.")
    progress(count % PAGE)
    return count, outcomes


def _expect(session: Session, kind: Any, fields: dict[str, Any]) -> None:
    if kind in ("recall", *schema.EVENTS) and not log.has(session, kind, fields["id"]):
        raise ValueError(
            f"This ledger wrote the log, but lacks the {kind} {quote(fields['id'])}, "
            f"which may have been erased or pruned. {_NEW_LEDGER}"
        )


def _header(number: int | str, record: dict[str, Any]) -> tuple[str, int, int]:
    if record.get("format") != schema.FORMAT:
        raise at_line(number, "This is part of an exported log, without its header line.")
    if isinstance(version := record.get("version"), int) and version > schema.VERSION:
        problem = f"The log has version {version}, and this release reads up to {schema.VERSION}."
        raise at_line(number, f"{problem} Upgrade feedbackbridge.")
    try:
        header = schema.validated(schema.Header, record)
    except ValueError as error:
        raise at_line(number, f"The header's version, key or seq is damaged. {error}.") from None
    # A log from before format 3 does not say, since all of its raters had full trust by default.
    granted_after = header.seq if header.trust_granted_after is None else header.trust_granted_after
    return header.key, header.seq, granted_after


def _without_text(record: dict[str, Any]) -> dict[str, Any]:
    if "route" in record and record.get("context"):
        record["context"] = without_texts(record["context"], record["route"])
    return record | dict.fromkeys(record.keys() & schema.TEXTS)


def _add(writer: log.Writer, last_seq: int, store_text: bool, kind: Any, fields: dict[str, Any]) -> None:
    fields = fields if store_text else _without_text(fields)
    if kind == "recall":
        writer.add_recall(schema.to_recall(fields))
    elif kind == "import":
        writer.add_import(fields["mark"])
    elif kind == "model":
        writer.add_model(**fields)
    elif kind in schema.ROWS:
        writer.add_row(kind, fields)
    else:
        votes = [
            (each.recall_id, each.memory_id or "", int(each.implied)) for each in fields.pop("votes", ())
        ]
        event = Event(kind=kind, **fields)
        if not (0 < event.seq <= last_seq and abs(event.value) <= 1 and 0 <= event.trust <= 1):
            raise ValueError(f"The seq, value or trust of {quote(event.id)} is out of range")
        writer.add_event(event, votes)
