"""Training data from the outcomes that still stand, and if asked, from answers."""

from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from typing import Any, Literal, TypeAlias, get_args

from ..._ledger.database import Row, Session
from ..._ledger.paging import Progress, no_progress, scratch
from ..._model.records import Member, RecallRecord
from ..._model.validation import quote
from ...bridge import Bridge
from ...errors import InvalidInputError
from .._access import Internals, check_filters
from .._files import Output, write_json_lines
from .._votes import LiveVote, rated_ids, rated_recalls
from . import labels

Form: TypeAlias = Literal["triples", "pairs", "preference", "unpaired"]

FORMS = get_args(Form)
NEGATIVES_PER_POSITIVE = 5
_NAMES = {"triples": ("query", "positive", "negative"), "preference": ("prompt", "chosen", "rejected")}


def export_training(
    bridge: Bridge,
    file: Output,
    *,
    form: Form = "triples",
    weak: bool = False,
    inferred: bool = False,
    scope: str | None = None,
    source: str | None = None,
    progress: Progress = no_progress,
) -> int:
    """Writes examples as JSON Lines, and gives their number.

    Labels come from votes that name a memory, or rate a recall that showed only one. Where an answer is
    recorded, a vote on the whole recall labels only what that used.

    A memory's label for a query is the sign of its standing votes, weighted by trust, over all recalls of
    that exact query in one scope. Scopes are never paired with each other. Each positive is paired with up
    to five negatives, the surest first.

    Retracted, replaced and erased outcomes are left out, as are deleted memories and a `wrong` or `stale`
    whose memory was released. A withheld memory is never a positive. The columns of each form are:

    - `triples`: `query`, `positive`, `negative`, as in sentence-transformers' triplets.
    - `pairs`: `query`, `passage`, `label` (1.0 or 0.0), as for a cross-encoder.
    - `preference`: `prompt`, `chosen`, `rejected`, as for TRL's DPO. The prompt is the query, and the
      others are memories.
    - `unpaired`: `prompt`, `completion`, `label` (a bool), as for TRL's KTO.

    Args:
        bridge: The bridge whose ledger is read.
        file: A path, or a file opened for text.
        form: `triples` or `pairs` for sentence-transformers, `preference` or `unpaired` for TRL.
        weak: Add the other votes: one on a whole recall labels all that it showed, and what was shown
            beside a helpful memory is a negative. These labels never outvote the others.
        inferred: Add labels from answers: what one used is a positive, and what it passed over a negative,
            unless the user objected or voted it down. Any vote overrules these. Every example then has a
            last column, `inferred`, which you must drop before a trainer that reads columns by position.
        scope: Only the memories of this scope.
        source: Only this source.
        progress: Called with the number of rows read since its last call.
    """
    if form not in FORMS:
        raise InvalidInputError(f"Unknown form {quote(form)}. Use one of: {', '.join(FORMS)}.")
    scope, source = check_filters(scope, source)
    with scratch(labels.SCHEMA) as table:
        with Internals(bridge).ledger.read(consistent=True) as session:
            found = chain(
                _voted(session, source, weak, progress), _inferred(session, source) if inferred else ()
            )
            settled = labels.settle(
                session, table, (row for row in found if scope in (None, row[1]) and row[2].strip())
            )
        return write_json_lines(
            file,
            (
                {**example, "inferred": guessed} if inferred else example
                for example, guessed in _examples(settled, form)
            ),
        )


def _voted(session: Session, source: str | None, weak: bool, progress: Progress) -> Iterator[Row]:
    for recall, votes in rated_recalls(session, rated_ids(session), source, progress):
        for member, (named, weight) in _labels(recall, votes, weak):
            strength = labels.NAMED if named else labels.WEAK
            yield recall.source, member.scope, recall.query or "", member.digest, strength, weight


def _inferred(session: Session, source: str | None) -> Iterator[Row]:
    """Used is not right, so an answer gives no label once its user has objected or voted it down."""
    for recall, used in labels.unchallenged_answers(session):
        for index in recall.shown if source in (None, recall.source) else ():
            member, weight = recall.pool[index], 1 if index in used else -1
            yield recall.source, member.scope, recall.query or "", member.digest, labels.INFERRED, weight


def _labels(
    recall: RecallRecord, votes: Sequence[LiveVote], weak: bool
) -> Iterator[tuple[Member, tuple[bool, float]]]:
    """With each memory, whether the evidence is about it alone, and its weight."""
    shown = [recall.pool[index] for index in recall.shown]
    for vote in votes:
        if vote.overruled(recall) or not (weight := vote.lean * vote.trust):
            continue
        if vote.memory_id:
            yield recall.member(vote.memory_id), (True, weight)
            if weak and weight > 0:
                yield from (
                    (each, (False, -weight / len(shown))) for each in shown if each.id != vote.memory_id
                )
        elif weak or len(shown) == 1:
            among = vote.subjects(recall)
            yield from ((each, (len(shown) == 1, weight / len(among))) for each in among)


def _examples(labelled: Iterator[tuple[Any, ...]], form: Form) -> Iterator[tuple[dict[str, object], bool]]:
    """With each, whether any of its labels is inferred."""
    for (_, _, query), group in groupby(labelled, key=lambda row: row[:3]):
        negatives: list[tuple[str, bool]] = []
        # Negatives come first, the surest of them first.
        for *_, text, good, guessed in group:
            if form == "pairs":
                yield {"query": query, "passage": text, "label": float(good)}, bool(guessed)
            elif form == "unpaired":
                yield {"prompt": query, "completion": text, "label": bool(good)}, bool(guessed)
            elif good:
                for bad, bad_guessed in negatives:
                    yield (
                        dict(zip(_NAMES[form], (query, text, bad), strict=True)),
                        bool(guessed or bad_guessed),
                    )
            elif len(negatives) < NEGATIVES_PER_POSITIVE:
                negatives.append((text, guessed))
