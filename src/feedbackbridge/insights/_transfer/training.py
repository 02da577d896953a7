"""Training data from the outcomes that still stand."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, Literal, TypeAlias, get_args

from ..._ledger.database import Session
from ..._ledger.recalls import ANY_TEXT
from ..._model.records import Member, RecallRecord
from ..._model.validation import quote
from ...bridge import Bridge
from ...errors import InvalidInputError
from .._access import LiveVote, Progress, holds, ledger_of, memories, no_progress, rated_recalls, scratch
from .._files import Output, write_json_lines

Form: TypeAlias = Literal["triples", "pairs", "preference", "unpaired"]

FORMS = get_args(Form)
NEGATIVES_PER_POSITIVE = 5
_SCHEMA = """
    CREATE TABLE labels (source, scope, query, digest, named, weight);
    CREATE TABLE texts (source, scope, digest, text, PRIMARY KEY (source, scope, digest));
    CREATE TABLE holds (source, scope, digest, PRIMARY KEY (source, scope, digest))"""
_EVERY_TEXT = "SELECT source, scope, digest FROM fb_memories WHERE source = ? AND memory_id = ? AND scope = ?"
# Weak evidence settles a label only where there is no other.
_LABELLED = """
    SELECT source, scope, query, text, balance > 0 FROM (
        SELECT source, scope, query, digest,
            coalesce(sum(CASE WHEN named THEN weight END), sum(weight)) AS balance
        FROM labels GROUP BY source, scope, query, digest
    ) JOIN texts USING (source, scope, digest) LEFT JOIN holds USING (source, scope, digest)
    WHERE balance < -1e-9 OR (balance > 1e-9 AND holds.digest IS NULL)
    ORDER BY source, scope, query, balance, text"""


def export_training(
    bridge: Bridge,
    file: Output,
    *,
    form: Form = "triples",
    weak: bool = False,
    scope: str | None = None,
    source: str | None = None,
    progress: Progress = no_progress,
) -> int:
    """Writes examples as JSON Lines, and gives their number.

    `triples` and `pairs` are for sentence-transformers, `preference` and `unpaired` for TRL. Labels come
    from votes that name a memory, or rate a recall that showed only one. `weak` adds the rest: a vote
    on a whole recall labels all that it showed, and what was shown beside a helpful memory is a negative.
    """
    if form not in FORMS:
        raise InvalidInputError(f"Unknown form {quote(form)}. Use one of: {', '.join(FORMS)}.")
    with scratch(_SCHEMA) as work:
        with ledger_of(bridge).read(consistent=True) as session:
            labels = (
                (recall.source, member.scope, recall.query, member.digest, *label)
                for recall, votes in rated_recalls(session, source, progress)
                if recall.query and recall.query.strip()
                for member, label in _labels(recall, votes, weak)
                if scope in (None, member.scope)
            )
            work.many("INSERT INTO labels VALUES (?, ?, ?, ?, ?, ?)", labels)
            work.many("INSERT OR IGNORE INTO texts VALUES (?, ?, ?, ?)", _texts(session))
            work.many("INSERT OR IGNORE INTO holds VALUES (?, ?, ?)", _withheld(session))
        return write_json_lines(file, _examples(work.rows(_LABELLED), form))


def _labels(
    recall: RecallRecord, votes: Sequence[LiveVote], weak: bool
) -> Iterator[tuple[Member, tuple[bool, float]]]:
    """With each memory, whether the evidence is about it alone, and its weight."""
    shown = [recall.pool[index] for index in recall.shown]
    for vote in votes:
        if vote.overruled or not (weight := vote.lean * vote.trust):
            continue
        if vote.memory_id:
            yield recall.member(vote.memory_id), (True, weight)
            if weak and weight > 0:
                yield from (
                    (each, (False, -weight / len(shown))) for each in shown if each.id != vote.memory_id
                )
        elif weak or len(shown) == 1:
            yield from ((each, (len(shown) == 1, weight / len(shown))) for each in shown)


def _texts(session: Session) -> Iterator[Sequence[Any]]:
    for source, scope, _, digest, text in memories(session, "text"):
        if text and text.strip():
            yield source, scope, digest, text


def _withheld(session: Session) -> Iterator[Sequence[Any]]:
    for source, scope, digest, _, _, memory_id in holds(session):
        yield source, scope, digest
        if digest.startswith(ANY_TEXT):
            yield from session.all(_EVERY_TEXT, [source, memory_id, scope])


def _examples(labelled: Iterator[tuple[Any, ...]], form: Form) -> Iterator[dict[str, object]]:
    for (_, _, query), group in groupby(labelled, key=lambda row: row[:3]):
        negatives: list[str] = []
        # Negatives come first, the surest of them first.
        for *_, text, good in group:
            if form == "pairs":
                yield {"query": query, "passage": text, "label": float(good)}
            elif form == "unpaired":
                yield {"prompt": query, "completion": text, "label": bool(good)}
            elif good:
                names = (
                    ("query", "positive", "negative")
                    if form == "triples"
                    else ("prompt", "chosen", "rejected")
                )
                yield from (dict(zip(names, (query, text, each), strict=True)) for each in negatives)
            elif len(negatives) < NEGATIVES_PER_POSITIVE:
                negatives.append(text)
