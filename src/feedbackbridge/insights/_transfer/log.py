"""The exported log's format, and the export. Every released version of the format must stay readable."""

import json
import re
from base64 import b64encode
from collections import defaultdict
from collections.abc import Generator, Iterator, Mapping
from contextlib import closing
from types import NoneType
from typing import Any, NamedTuple

from ..._ledger import Ledger, learning, recalls
from ..._ledger.database import Session, first
from ..._model.records import Event, RecallRecord
from ...bridge import Bridge
from .._access import PAGE, Progress, ledger_of, no_progress, paged
from .._files import Output, write_json_lines

FORMAT = "feedbackbridge-log"
VERSION = 1
IMPORT_MARK = "import:"

Fields = Mapping[str, tuple[type, ...]]
TEXT, WHOLE, NUMBER = (str,), (int,), (int, float)
MAYBE_TEXT = (str, NoneType)


class Table(NamedTuple):
    """A record that is one row of a table. Its first `key` fields are the table's primary key."""

    name: str
    key: int
    fields: Fields


TABLES: Mapping[str, Table] = {
    "memory": Table(
        "fb_memories",
        4,
        dict.fromkeys(("source", "memory_id", "scope", "digest"), TEXT)
        | {"times_shown": WHOLE, "last_day": WHOLE, "text": MAYBE_TEXT},
    ),
    "turn": Table("fb_turns", 2, {"turn_id": TEXT, "recall_id": TEXT}),
    "dropped": Table("fb_dropped", 1, {"recall_id": TEXT}),
    "annotation": Table("fb_annotations", 2, {"recall_id": TEXT, "id": TEXT, "context": TEXT}),
    "echo": Table("fb_echoes", 3, {"recall_id": TEXT, "seq": WHOLE, "memory_id": TEXT}),
    "deleted": Table("fb_forgotten", 3, {"source": TEXT, "memory_id": TEXT, "scope": TEXT, "at": NUMBER}),
    "pruned": Table(
        "fb_counts",
        3,
        {"day": WHOLE, "source": TEXT, "arm": TEXT}
        | dict.fromkeys(("recalls", "turns", "distinct_turns"), WHOLE),
    ),
}

_ANY_EVENT: Fields = {"seq": WHOLE, "id": TEXT, "at": NUMBER, "rater": TEXT}
_ABOUT_A_TEXT: Fields = {**_ANY_EVENT, **dict.fromkeys(("source", "scope", "memory_id", "digest"), TEXT)}
EVENTS: Mapping[str, Fields] = {
    "outcome": {
        **_ANY_EVENT,
        **{"verdict": TEXT, "value": NUMBER, "trust": NUMBER, "reason": MAYBE_TEXT, "correction": MAYBE_TEXT},
    },
    "retraction": {**_ANY_EVENT, "retracts": WHOLE},
    "release": _ABOUT_A_TEXT,
    "review": _ABOUT_A_TEXT,
}
RECALL: Fields = {
    "id": TEXT,
    "at": NUMBER,
    "source": TEXT,
    "scope": TEXT,
    "turn_id": MAYBE_TEXT,
    "arm": TEXT,
    "query": MAYBE_TEXT,
    "order": (list,),
    "shown": (list,),
    "seen_seq": WHOLE,
    "ranking": TEXT,
    "account": TEXT,
    "route": (dict, NoneType),
    "context": (dict,),
}


def export(bridge: Bridge, file: Output, *, progress: Progress = no_progress) -> int:
    """Writes the whole log as JSON Lines, as it stood at one moment, and gives the number of lines.

    The file holds users' text. A path that ends in `.gz` is compressed.
    """
    with closing(_framed(ledger_of(bridge), progress)) as records:
        return write_json_lines(file, records)


def is_header(line: str) -> bool:
    """Whether a file that begins so is a log, even one whose header was cut off."""
    kinds = "|".join(("header", "recall", *TABLES))
    if not re.search(f'"type"\\s*:\\s*"({kinds})"', line):
        return False
    try:
        return "target" not in json.loads(line)
    except (ValueError, RecursionError):
        return FORMAT in line


def setting(session: Session, name: str) -> str:
    return str(first(session, "SELECT value FROM fb_meta WHERE name = ?", [name]))


def import_marks(session: Session) -> list[str]:
    rows = session.all("SELECT name FROM fb_meta WHERE name LIKE ? ORDER BY name", [f"{IMPORT_MARK}%"])
    return [name.removeprefix(IMPORT_MARK) for (name,) in rows]


def _framed(ledger: Ledger, progress: Progress) -> Generator[dict[str, Any], None, None]:
    # The session is opened in here, or a full disk or a closed pipe would be reported as the ledger's fault.
    with ledger.read(consistent=True) as session:
        key, seq = setting(session, "key"), int(setting(session, "seq"))
        yield {"type": "header", "format": FORMAT, "version": VERSION, "key": key, "seq": seq}
        count = 0
        for count, record in enumerate(_records(session), 1):
            yield record
            if count % PAGE == 0:
                progress(PAGE)
    progress(count % PAGE)
    yield {"type": "end", "records": count}


def _records(session: Session) -> Iterator[dict[str, Any]]:
    for row in paged(session, "fb_recalls", recalls.COLUMNS.split(", "), ["id"]):
        yield _recall(recalls.from_row(row))
    for kind, table in TABLES.items():
        names = list(table.fields)
        for row in paged(session, table.name, names, names[: table.key]):
            yield {"type": kind, **dict(zip(names, row, strict=True))}
    yield from _events(session)
    yield from ({"type": "import", "mark": mark} for mark in import_marks(session))


def _recall(recall: RecallRecord) -> dict[str, Any]:
    """A candidate leaves out what is usual: the recall's own scope, no score, not invalidated or held."""
    candidates: list[dict[str, Any]] = []
    for member in recall.pool:
        candidate: dict[str, Any] = {"id": member.id, "digest": member.digest}
        if member.score is not None:
            candidate["score"] = member.score
        if member.scope != recall.scope:
            candidate["scope"] = member.scope
        if member.invalidated:
            candidate["invalidated"] = True
        candidates.append(candidate)
    for index, seq in recall.withheld.items():
        candidates[index]["held_by"] = seq
    return {
        "type": "recall",
        **{name: getattr(recall, name) for name in RECALL},
        "order": list(recall.order),
        "shown": list(recall.shown),
        "candidates": candidates,
        "sketch": b64encode(recall.fingerprint).decode(),
        "trace": b64encode(recall.trace).decode(),
    }


def _events(session: Session) -> Iterator[dict[str, Any]]:
    after = 0
    while rows := session.all(
        f"SELECT {learning.EVENT_COLUMNS} FROM fb_events WHERE seq > ? ORDER BY seq LIMIT {PAGE}", [after]
    ):
        votes = defaultdict(list)
        for seq, recall_id, memory_id, implied in session.all(
            """SELECT seq, recall_id, memory_id, implied FROM fb_votes
               WHERE seq > ? AND seq <= ? ORDER BY seq, recall_id, memory_id""",
            [after, rows[-1][0]],
        ):
            votes[seq].append(
                {"recall_id": recall_id, "memory_id": memory_id or None, "implied": bool(implied)}
            )
        for event in map(Event._make, rows):
            record = {"type": event.kind, **{name: getattr(event, name) for name in EVENTS[event.kind]}}
            yield record | {"votes": votes[event.seq]} if event.kind == "outcome" else record
        after = rows[-1][0]
