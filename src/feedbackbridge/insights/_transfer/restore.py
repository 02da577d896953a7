"""Restores an exported log. It writes the log's tables directly, so nothing is sent to a vendor again."""

from base64 import b64decode
from collections import defaultdict
from collections.abc import Iterator
from types import NoneType
from typing import Any, get_args

from ..._ledger import learning, recalls
from ..._ledger.database import Row, Session, first, placeholders
from ..._model.records import Arm, Event, Member, RecallRecord
from ..._model.validation import quote
from ..._model.values import Verdict
from ...errors import InvalidInputError
from .._access import PAGE, Progress
from .._files import Line, at_line, parse_json
from . import log
from .log import MAYBE_TEXT, NUMBER, TEXT, WHOLE, Fields

_HEADER: Fields = {"key": TEXT, "seq": WHOLE}
_VOTE: Fields = {"recall_id": TEXT, "memory_id": MAYBE_TEXT, "implied": (bool,)}
_CANDIDATE_TYPES = {(str, str, str, score, bool) for score in (float, int, NoneType)}
_IN_USE = ("fb_recalls", "fb_memories", "fb_events")
_NEW_LEDGER = "Restore into a new ledger, and point your application at that."


def restore(
    session: Session, lines: Iterator[Line], progress: Progress, *, store_text: bool
) -> tuple[int, int, int]:
    """Gives the number of records, of outcomes among them, and of those that are new.

    Only another, empty ledger is written to. Two logs cannot be merged, since each has its own order and
    key, and adding an older log to its own ledger would bring back what was erased there since.
    """
    records = ((line[0], parse_json(line)) for line in lines if line[1].strip())
    key, last_seq = _header(*next(records))
    own = key == log.setting(session, "key")
    if not own and any(first(session, f"SELECT 1 FROM {name} LIMIT 1") for name in _IN_USE):
        raise InvalidInputError(
            f"This ledger is not empty, and the file is another ledger's log. {_NEW_LEDGER}"
        )
    writer = _Writer(session, last_seq)
    count = outcomes = 0
    for number, record in records:
        if (kind := record.get("type")) == "end":
            break
        try:
            if own:
                _expect(session, record)
            else:
                writer.add(record if store_text else _without_text(record))
        except KeyError as error:
            raise InvalidInputError(
                at_line(number, f"The {quote(kind)} record has no field {error}.")
            ) from None
        except (AttributeError, TypeError, ValueError, OverflowError) as error:
            raise InvalidInputError(at_line(number, f"{str(error).rstrip('.')}.")) from None
        count, outcomes = count + 1, outcomes + (kind == "outcome")
        if count % PAGE == 0:
            writer.flush()
            progress(PAGE)
    else:
        raise InvalidInputError(
            f"The log is cut short: no 'end' line follows its {count:,} records. Nothing was imported."
        )
    if record.get("records") != count:
        problem = (
            f"The log had {quote(record.get('records'))} records when it was written, and has {count} now."
        )
        raise InvalidInputError(at_line(number, problem))
    if extra := next(records, None):
        raise InvalidInputError(
            at_line(extra[0], "There is more after the log's end. Import one log at a time.")
        )
    progress(count % PAGE)
    if not own:
        writer.flush()
        _take_over(session, key, last_seq, progress)
    return count, outcomes, 0 if own else outcomes


def _header(number: int, record: dict[str, Any]) -> tuple[str, int]:
    if record.get("format") != log.FORMAT:
        raise InvalidInputError(at_line(number, "This is part of an exported log, without its header line."))
    if record.get("version") != log.VERSION:
        problem = f"The log has version {quote(record.get('version'))}, and this release reads {log.VERSION}."
        raise InvalidInputError(at_line(number, f"{problem} Upgrade feedbackbridge."))
    try:
        key, seq = _values(record, _HEADER)
        if len(bytes.fromhex(key)) != 16:
            raise ValueError(key)
    except (KeyError, ValueError):
        raise InvalidInputError(at_line(number, "The header's key or seq is damaged.")) from None
    return key, seq


def _expect(session: Session, record: dict[str, Any]) -> None:
    kind = record["type"]
    table = "fb_recalls" if kind == "recall" else "fb_events" if kind in log.EVENTS else None
    if table and not first(session, f"SELECT 1 FROM {table} WHERE id = ?", _values(record, {"id": TEXT})):
        raise ValueError(
            f"This ledger has the same origin as the log, but lacks the {kind} {quote(record['id'])}, "
            f"which may have been erased or pruned. {_NEW_LEDGER}"
        )


def _without_text(record: dict[str, Any]) -> dict[str, Any]:
    if record.get("route"):
        texts = record["route"].get("texts", ())
        record["context"] = {key: value for key, value in record["context"].items() if key not in texts}
    return record | {"query": None, "text": None}


def _take_over(session: Session, key: str, last_seq: int, progress: Progress) -> None:
    seq = max(last_seq, int(log.setting(session, "seq")))
    session.many("UPDATE fb_meta SET value = ? WHERE name = ?", [(key, "key"), (str(seq), "seq")])
    session.run("DELETE FROM fb_meta WHERE name = 'pruned_to'")
    try:
        learning.rebuild(session, progress)
    except (ValueError, IndexError) as error:
        raise InvalidInputError(
            f"A recall's sketch or trace is damaged ({error}). Nothing was imported."
        ) from error


def _values(record: dict[str, Any], fields: Fields) -> list[Any]:
    values = [record[name] for name in fields]
    for name, value in zip(fields, values, strict=True):
        # The range also turns away NaN, and whole numbers that a database cannot hold.
        if type(value) not in fields[name] or (type(value) in NUMBER and not -1e15 < value < 1e15):
            raise ValueError(f"The field {name!r} cannot be {quote(value)}")
    return values


class _Writer:
    """Checks records, and gathers their rows into batches."""

    def __init__(self, session: Session, last_seq: int) -> None:
        self._session, self._last_seq = session, last_seq
        self._batches: dict[tuple[str, str], list[Row]] = defaultdict(list)

    def add(self, record: dict[str, Any]) -> None:
        kind = record["type"]
        if kind == "recall":
            self._add_recall(record)
        elif kind in log.EVENTS:
            self._add_event(kind, record)
        elif table := log.TABLES.get(kind):
            self._batches[table.name, ", ".join(table.fields)].append(_values(record, table.fields))
        elif kind == "import":
            self._batches["fb_meta", "name, value"].append((log.IMPORT_MARK + record["mark"], ""))
        else:
            raise ValueError(f"Unknown type of record {quote(kind)}")

    def flush(self) -> None:
        for (table, columns), rows in self._batches.items():
            marks = placeholders(len(rows[0]))
            self._session.many(
                f"INSERT INTO {table} ({columns}) VALUES ({marks}) ON CONFLICT DO NOTHING", rows
            )
        self._batches.clear()

    def _add_recall(self, record: dict[str, Any]) -> None:
        fields = dict(zip(log.RECALL, _values(record, log.RECALL), strict=True))
        scope, candidates = fields["scope"], record["candidates"]
        pool = [
            Member(
                each["id"],
                each.get("scope", scope),
                each["digest"],
                each.get("score"),
                each.get("invalidated", False),
            )
            for each in candidates
        ]
        places = {*fields["order"], *fields["shown"]}
        if not {tuple(map(type, member)) for member in pool} <= _CANDIDATE_TYPES or not places <= set(
            range(len(pool))
        ):
            raise ValueError(f"The candidates of the recall {quote(fields['id'])} are damaged")
        if fields["arm"] not in get_args(Arm):
            raise ValueError(f"Unknown arm {quote(fields['arm'])}")
        recall = RecallRecord(
            **fields,
            pool=pool,
            withheld={
                index: int(each["held_by"]) for index, each in enumerate(candidates) if "held_by" in each
            },
            fingerprint=b64decode(record["sketch"], validate=True),
            trace=b64decode(record["trace"], validate=True),
        )
        self._batches["fb_recalls", recalls.COLUMNS].append(recalls.to_row(recall))
        self._batches["fb_recall_scopes", "scope, recall_id"] += [
            (each, recall.id) for each in recalls.scopes_of(recall) if each != recalls.ERASED
        ]

    def _add_event(self, kind: Any, record: dict[str, Any]) -> None:
        fields = log.EVENTS[kind]
        event = Event(kind=kind, **dict(zip(fields, _values(record, fields), strict=True)))
        if event.verdict not in get_args(Verdict):
            raise ValueError(f"Unknown verdict {quote(event.verdict)}")
        if not (0 < event.seq <= self._last_seq and abs(event.value) <= 1 and 0 <= event.trust <= 1):
            raise ValueError(f"The seq, value or trust of {quote(event.id)} is out of range")
        self._batches["fb_events", learning.EVENT_COLUMNS].append(event)
        for vote in record["votes"] if kind == "outcome" else ():
            recall_id, memory_id, implied = _values(vote, _VOTE)
            self._batches["fb_votes", "seq, recall_id, memory_id, implied"].append(
                (event.seq, recall_id, memory_id or "", int(implied))
            )
