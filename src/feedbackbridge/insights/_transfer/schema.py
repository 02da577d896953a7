"""The records of the exported log. Every released version of the format must stay readable.

A record has its table's columns, with binary ones in Base64, unless it is spelled out below. Of those:

- The header's `seq` is the last event's. Up to `trust_granted_after`, a trust of 1 was the default and does
  not mark staff.
- A recall's `candidates` are in the vendor's order, and `order` and `shown` index them. `held_by` is the
  event that withheld one, and `seen_seq` the newest that the ranking read. Only the version in `ranking` can
  read `sketch` and `trace`.
- An outcome has a `turn_id` in place of votes if its turn searched nothing. A vote's `memory_id` is null for
  the whole recall, and `implied` says that the memory was named only by being the one shown.
- `model` has the `state` that signals taught a source, and `import` the `mark` of an imported file.
"""

from base64 import b64decode, b64encode
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, PlainValidator, ValidationError, create_model

from ..._ledger import log, migrations
from ..._model.records import Arm, Member, Reaction, RecallRecord
from ..._model.validation import quote
from ..._model.values import Verdict

FORMAT = "feedbackbridge-log"
VERSION = 2
"""Version 2 only adds, so one reader takes both."""
TEXTS = {"query", "text", "answer", "followup", "fact"}
"""The fields that `store_text=False` leaves empty."""

# The range turns away NaN, and whole numbers that a database cannot hold.
Whole = Annotated[int, Field(gt=-(10**15), lt=10**15)]
Number = Annotated[float, Field(gt=-1e15, lt=1e15)]
MaybeText = str | None
Bytes = Annotated[
    bytes, PlainValidator(lambda text: b64decode(text if isinstance(text, str) else "?", validate=True))
]
_TYPES: dict[str, Any] = {"TEXT": str, "BIGINT": Whole, "INTEGER": Whole, "DOUBLE": Number, "BLOB": Bytes}
_Indices = Annotated[str, Field(pattern=r"^\[([0-9]+(, ?[0-9]+)*)?\]$")]
_NARROWER = {
    ("fb_signals", "used"): _Indices,
    ("fb_signals", "missed"): _Indices,
    ("fb_signals", "reaction"): Reaction,
}


class Record(BaseModel):
    model_config = ConfigDict(strict=True, defer_build=True)


def _record(base: type[Record] = Record, /, **fields: Any) -> Any:
    """A field is a type, or a type and its default."""
    stated: dict[str, Any] = {
        name: kind if isinstance(kind, tuple) else (kind, ...) for name, kind in fields.items()
    }
    return create_model("Record", __base__=base, **stated)


def _row(table: str) -> Any:
    """Follows the table, so that a new column is exported without anyone having to think of it."""
    fields = {}
    for name, column in migrations.columns(table).items():
        kind: Any = _NARROWER.get((table, name), _TYPES[column.type])
        fields[name] = (kind | None if column.nullable else kind, None if column.added_later else ...)
    return _record(**fields)


class Candidate(Record):
    """What is usual is left out: the recall's own scope, no score, neither invalidated nor withheld."""

    id: str
    digest: str
    score: float | None = None
    scope: MaybeText = None
    invalidated: bool = False
    held_by: Whole | None = None


RECALL = _record(
    id=str, at=Number, source=str, scope=str, turn_id=MaybeText, arm=Arm, query=MaybeText, order=list[int],
    shown=list[int], seen_seq=Whole, ranking=str, account=str, route=dict[Any, Any] | None,
    context=dict[Any, Any], user=(MaybeText, None), settings=(dict[Any, Any], {}),
)  # fmt: skip
_EVENT = _record(seq=Whole, id=str, at=Number, rater=str, origin=(str, "caller"), scope=(MaybeText, None))
_DECISION = _record(_EVENT, source=str, scope=str, memory_id=str, digest=str)
_VOTE = _record(recall_id=str, memory_id=MaybeText, implied=bool)

Header = _record(
    version=Annotated[int, Field(ge=1)],
    key=Annotated[str, Field(pattern="^[0-9a-fA-F]{32}$")],
    seq=Whole,
    trust_granted_after=(Whole | None, None),
)
EVENTS = {
    "outcome": _record(
        _EVENT, verdict=Verdict, value=Number, trust=Number, reason=MaybeText, correction=MaybeText,
        turn_id=(MaybeText, None),
        votes=list[_VOTE],  # type: ignore[valid-type]
    ),
    "retraction": _record(_EVENT, retracts=Whole),
    "release": _DECISION,
    "review": _DECISION,
    "set_aside": _EVENT,
    "reinstatement": _EVENT,
}  # fmt: skip
ROWS = {kind: _row(table) for kind, table in log.TABLES.items()}
_KINDS = {
    "recall": _record(RECALL, candidates=list[Candidate], sketch=Bytes, trace=Bytes),
    "model": _record(source=str, state=Bytes),
    "import": _record(mark=str),
    **EVENTS,
    **ROWS,
}


def check(record: dict[str, Any]) -> dict[str, Any]:
    """A record's fields, without its type. A ValueError says what is wrong with it."""
    if not isinstance(kind := record.get("type"), str) or kind not in _KINDS:
        raise ValueError(f"Unknown type of record {quote(kind)}")
    checked = validated(_KINDS[kind], record)
    # A row's column that an older log lacks is left to the table's default.
    return {name: value for name, value in checked if kind not in ROWS or name in record}


def validated(model: Any, record: dict[str, Any]) -> Any:
    try:
        return model.model_validate(record)
    except ValidationError as invalid:
        error = invalid.errors()[0]
        name = next(part for part in reversed(error["loc"]) if isinstance(part, str))
        if error["type"] == "missing":
            raise ValueError(f"The {quote(record['type'])} record has no field {name!r}") from None
        problem = f"Unknown {name}" if error["type"] == "literal_error" else f"The field {name!r} cannot be"
        raise ValueError(f"{problem} {quote(error['input'])}") from None


def spelled(value: object) -> object:
    return b64encode(value).decode() if isinstance(value, bytes) else value


def from_recall(recall: RecallRecord) -> dict[str, Any]:
    candidates = []
    for index, member in enumerate(recall.pool):
        unusual = {
            "score": member.score,
            "scope": None if member.scope == recall.scope else member.scope,
            "invalidated": member.invalidated or None,
            "held_by": recall.withheld.get(index),
        }
        stated = {name: value for name, value in unusual.items() if value is not None}
        candidates.append({"id": member.id, "digest": member.digest, **stated})
    return {
        "type": "recall",
        **{name: getattr(recall, name) for name in RECALL.model_fields},
        "candidates": candidates,
        "sketch": spelled(recall.fingerprint),
        "trace": spelled(recall.trace),
    }


def to_recall(fields: dict[str, Any]) -> RecallRecord:
    candidates, scope = fields["candidates"], fields["scope"]
    if not {*fields["order"], *fields["shown"]} <= set(range(len(candidates))):
        raise ValueError(f"The candidates of the recall {quote(fields['id'])} are damaged")
    return RecallRecord(
        **{name: fields[name] for name in RECALL.model_fields},
        pool=[
            Member(
                each.id,
                scope if each.scope is None else each.scope,
                each.digest,
                each.score,
                each.invalidated,
            )
            for each in candidates
        ],
        withheld={index: each.held_by for index, each in enumerate(candidates) if each.held_by is not None},
        fingerprint=fields["sketch"],
        trace=fields["trace"],
    )
