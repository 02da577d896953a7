"""The records of the exported log. Every released version of the format must stay readable."""

from base64 import b64decode, b64encode
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model

from ..._model.records import Arm, Member, RecallRecord
from ..._model.validation import quote
from ..._model.values import Verdict

FORMAT = "feedbackbridge-log"
VERSION = 1

# The range turns away NaN, and whole numbers that a database cannot hold.
Whole = Annotated[int, Field(gt=-(10**15), lt=10**15)]
Number = Annotated[float, Field(gt=-1e15, lt=1e15)]
MaybeText = str | None


class Record(BaseModel):
    model_config = ConfigDict(strict=True, defer_build=True)


def _record(base: type[Record] = Record, /, **fields: Any) -> Any:
    required: dict[str, Any] = {name: (kind, ...) for name, kind in fields.items()}
    return create_model("Record", __base__=base, **required)


class Candidate(Record):
    """What is usual is left out: the recall's own scope, no score, neither invalidated nor withheld."""

    id: str
    digest: str
    score: float | None = None
    scope: MaybeText = None
    invalidated: bool = False
    held_by: Whole | None = None


_RECALL = _record(
    id=str, at=Number, source=str, scope=str, turn_id=MaybeText, arm=Arm, query=MaybeText, order=list[int],
    shown=list[int], seen_seq=Whole, ranking=str, account=str, route=dict[Any, Any] | None,
    context=dict[Any, Any],
)  # fmt: skip
_EVENT = _record(seq=Whole, id=str, at=Number, rater=str)
_DECISION = _record(_EVENT, source=str, scope=str, memory_id=str, digest=str)
_VOTE = _record(recall_id=str, memory_id=MaybeText, implied=bool)

Header = _record(key=Annotated[str, Field(pattern="^[0-9a-fA-F]{32}$")], seq=Whole)
EVENTS = {
    "outcome": _record(
        _EVENT, verdict=Verdict, value=Number, trust=Number, reason=MaybeText, correction=MaybeText,
        votes=list[_VOTE],  # type: ignore[valid-type]
    ),
    "retraction": _record(_EVENT, retracts=Whole),
    "release": _DECISION,
    "review": _DECISION,
}  # fmt: skip
ROWS = {
    "memory": _record(
        source=str, memory_id=str, scope=str, digest=str, times_shown=Whole, last_day=Whole, text=MaybeText
    ),
    "turn": _record(turn_id=str, recall_id=str),
    "dropped": _record(recall_id=str),
    "annotation": _record(recall_id=str, id=str, context=str),
    "echo": _record(recall_id=str, seq=Whole, memory_id=str),
    "deleted": _record(source=str, memory_id=str, scope=str, at=Number),
    "queued_delete": _record(hash=str, expires=Number | None),
    "pruned": _record(day=Whole, source=str, arm=str, recalls=Whole, turns=Whole, distinct_turns=Whole),
}
_KINDS = {
    "recall": _record(_RECALL, candidates=list[Candidate], sketch=str, trace=str),
    "import": _record(mark=str),
    **EVENTS,
    **ROWS,
}


def check(record: dict[str, Any]) -> dict[str, Any]:
    """A record's fields, without its type. A ValueError says what is wrong with it."""
    if not isinstance(kind := record.get("type"), str) or kind not in _KINDS:
        raise ValueError(f"Unknown type of record {quote(kind)}")
    try:
        return dict(_KINDS[kind].model_validate(record))
    except ValidationError as invalid:
        error = invalid.errors()[0]
        name = next(part for part in reversed(error["loc"]) if isinstance(part, str))
        if error["type"] == "missing":
            raise ValueError(f"The {quote(kind)} record has no field {name!r}") from None
        problem = f"Unknown {name}" if error["type"] == "literal_error" else f"The field {name!r} cannot be"
        raise ValueError(f"{problem} {quote(error['input'])}") from None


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
        **{name: getattr(recall, name) for name in _RECALL.model_fields},
        "candidates": candidates,
        "sketch": b64encode(recall.fingerprint).decode(),
        "trace": b64encode(recall.trace).decode(),
    }


def to_recall(fields: dict[str, Any]) -> RecallRecord:
    candidates, scope = fields["candidates"], fields["scope"]
    if not {*fields["order"], *fields["shown"]} <= set(range(len(candidates))):
        raise ValueError(f"The candidates of the recall {quote(fields['id'])} are damaged")
    return RecallRecord(
        **{name: fields[name] for name in _RECALL.model_fields},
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
        fingerprint=b64decode(fields["sketch"], validate=True),
        trace=b64decode(fields["trace"], validate=True),
    )
