"""Training data from the outcomes that still stand."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, Literal, TypeAlias, get_args

from ..._ledger.views import labels
from ..._ledger.views.paging import Progress, no_progress, scratch
from ..._ledger.views.votes import LiveVote, rated_recalls
from ..._model.records import Member, RecallRecord
from ..._model.validation import quote
from ...bridge import Bridge
from ...errors import InvalidInputError
from .._access import Internals
from .._files import Output, write_json_lines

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
    scope: str | None = None,
    source: str | None = None,
    progress: Progress = no_progress,
) -> int:
    """Writes examples as JSON Lines, and gives their number.

    Labels come from votes that name a memory, or rate a recall that showed only one.

    Args:
        bridge: The bridge whose ledger is read.
        file: A path, or a file opened for text.
        form: `triples` or `pairs` for sentence-transformers, `preference` or `unpaired` for TRL.
        weak: Add the other votes: one on a whole recall labels all that it showed, and what was shown
            beside a helpful memory is a negative.
        scope: Only the memories of this scope.
        source: Only this source.
        progress: Called with the number of rows read since its last call.
    """
    if form not in FORMS:
        raise InvalidInputError(f"Unknown form {quote(form)}. Use one of: {', '.join(FORMS)}.")
    with scratch(labels.SCHEMA) as table:
        with Internals(bridge).ledger.read(consistent=True) as session:
            found = (
                (recall.source, member.scope, recall.query, member.digest, *label)
                for recall, votes in rated_recalls(session, source, progress)
                if recall.query and recall.query.strip()
                for member, label in _labels(recall, votes, weak)
                if scope in (None, member.scope)
            )
            settled = labels.settle(session, table, found)
        return write_json_lines(file, _examples(settled, form))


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
                yield from (dict(zip(_NAMES[form], (query, text, each), strict=True)) for each in negatives)
            elif len(negatives) < NEGATIVES_PER_POSITIVE:
                negatives.append(text)
