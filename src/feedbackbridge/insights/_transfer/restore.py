"""Restores an exported log."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ..._ledger.database import Session
from ..._ledger.views import log
from ..._ledger.views.paging import PAGE, Progress
from ..._model.records import Event
from ..._model.validation import quote
from ...errors import InvalidInputError
from .._files import Line, at_line, parse_json
from . import schema

_NEW_LEDGER = "Restore into a new ledger, and point your application at that."


def is_header(line: str) -> bool:
    """Whether a file that begins so is a log, even one whose header was cut off."""
    kinds = "|".join(("header", "recall", *schema.ROWS))
    if not re.search(f'"type"\\s*:\\s*"({kinds})"', line):
        return False
    try:
        return "target" not in json.loads(line)
    except (ValueError, RecursionError):
        return schema.FORMAT in line


def restore(
    session: Session, lines: Iterator[Line], progress: Progress, *, store_text: bool
) -> tuple[int, int, int]:
    """Gives the number of records, of outcomes among them, and of those that are new.

    Only another, empty ledger is written to. Two logs cannot be merged, since each has its own order and
    key, and adding an older log to its own ledger would bring back what was erased there since.
    """
    records = ((line[0], parse_json(line)) for line in lines if line[1].strip())
    key, last_seq = _header(*next(records))
    own = key == log.identity(session)[0]
    if not own and not log.is_empty(session):
        raise InvalidInputError(
            f"This ledger is not empty, and the file is another ledger's log. {_NEW_LEDGER}"
        )
    writer = log.Writer(session)
    count = outcomes = 0
    for number, record in records:
        if (kind := record.get("type")) == "end":
            break
        try:
            fields = schema.check(record)
            if not own:
                _add(session, writer, kind, fields if store_text else _without_text(fields), last_seq)
            elif kind in ("recall", *schema.EVENTS) and not log.has(session, kind, fields["id"]):
                raise ValueError(
                    f"This ledger wrote the log, but lacks the {kind} {quote(fields['id'])}, "
                    f"which may have been erased or pruned. {_NEW_LEDGER}"
                )
        except (AttributeError, TypeError, ValueError, OverflowError) as error:
            raise at_line(number, f"{str(error).rstrip('.')}.") from None
        count, outcomes = count + 1, outcomes + (kind == "outcome")
        if count % PAGE == 0:
            writer.flush()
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
    if not own:
        try:
            writer.finish(key, last_seq, progress)
        except (ValueError, IndexError) as error:
            problem = f"A recall's sketch or trace is damaged ({error}). Nothing was imported."
            raise InvalidInputError(problem) from error
    return count, outcomes, 0 if own else outcomes


def _header(number: int, record: dict[str, Any]) -> tuple[str, int]:
    if record.get("format") != schema.FORMAT:
        raise at_line(number, "This is part of an exported log, without its header line.")
    if (version := record.get("version")) != schema.VERSION:
        problem = f"The log has version {quote(version)}, and this release reads {schema.VERSION}."
        raise at_line(number, f"{problem} Upgrade feedbackbridge.")
    try:
        header = schema.Header.model_validate(record)
    except ValueError:
        raise at_line(number, "The header's key or seq is damaged.") from None
    return header.key, header.seq


def _without_text(record: dict[str, Any]) -> dict[str, Any]:
    if record.get("route"):
        texts = record["route"].get("texts", ())
        record["context"] = {key: value for key, value in record["context"].items() if key not in texts}
    return record | dict.fromkeys(record.keys() & {"query", "text"})


def _add(session: Session, writer: log.Writer, kind: Any, fields: dict[str, Any], last_seq: int) -> None:
    if kind == "recall":
        writer.add_recall(schema.to_recall(fields))
    elif kind == "import":
        log.note_import(session, fields["mark"])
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
