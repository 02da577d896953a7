"""Training data from the outcomes that still stand, and if asked, from answers."""

import json
from collections.abc import Iterator
from itertools import chain, groupby
from typing import Any, Literal, TypeAlias, get_args

from ..._ledger.database import Row, Session
from ..._ledger.paging import Progress, no_progress, paged, pages, scratch
from ..._ledger.recalls import ANY_TEXT, load_all
from ..._model.records import Member, RecallRecord
from ..._model.validation import quote
from ...bridge import Bridge, parts_of
from ...errors import InvalidInputError
from .._access import check_filters
from .._files import Output, write_json_lines
from .._votes import rated_ids, rated_recalls

Form: TypeAlias = Literal["triples", "pairs", "preference", "unpaired"]
_Label: TypeAlias = tuple[RecallRecord, Member, int, float]
"""A memory in a recall, with the strength of the evidence about it, and its weight."""

FORMS = get_args(Form)
NEGATIVES_PER_POSITIVE = 5
_NAMES = {"triples": ("query", "positive", "negative"), "preference": ("prompt", "chosen", "rejected")}

_SCHEMA = """
    CREATE TABLE labels (source, scope, query, digest, strength, weight);
    CREATE TABLE texts (source, scope, digest, text, PRIMARY KEY (source, scope, digest));
    CREATE TABLE holds (source, scope, digest, PRIMARY KEY (source, scope, digest))"""
_EVERY_TEXT = "SELECT source, scope, digest FROM fb_memories WHERE source = ? AND memory_id = ? AND scope = ?"
# Weaker evidence settles a label only where there is no other.
_NAMED, _WEAK, _INFERRED = 2, 1, 0
# Each text with whether it is good and whether that is inferred. The surest negatives come first.
_LABELLED = f"""
    SELECT source, scope, query, text, balance > 0, strongest = {_INFERRED} FROM (
        SELECT source, scope, query, digest, max(strength) AS strongest, coalesce(
            sum(CASE WHEN strength = {_NAMED} THEN weight END),
            sum(CASE WHEN strength = {_WEAK} THEN weight END), sum(weight)
        ) AS balance
        FROM labels GROUP BY source, scope, query, digest
    ) JOIN texts USING (source, scope, digest) LEFT JOIN holds USING (source, scope, digest)
    WHERE balance < -1e-9 OR (balance > 1e-9 AND holds.digest IS NULL)
    ORDER BY source, scope, query, balance > 0, strongest = {_INFERRED}, balance, text"""
_UNCHALLENGED = """(
    SELECT recall_id, used FROM fb_signals g
    WHERE used <> '[]' AND coalesce(reaction, 'positive') = 'positive'
    AND NOT EXISTS (SELECT 1 FROM fb_live_votes l JOIN fb_events e ON e.seq = l.seq
                    WHERE l.recall_id = g.recall_id AND e.value < 0 AND e.trust > 0)) answers"""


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
    with scratch(_SCHEMA) as work:
        with parts_of(bridge).ledger.read(consistent=True) as session:
            found = chain(
                _voted(session, source, weak, progress), _inferred(session, source) if inferred else ()
            )
            labels = (
                (recall.source, member.scope, recall.query, member.digest, strength, weight)
                for recall, member, strength, weight in found
                if scope in (None, member.scope) and (recall.query or "").strip()
            )
            work.add("labels", "source, scope, query, digest, strength, weight", labels)
            memories = paged(session, "fb_memories", "source, scope, digest, text")
            work.add(
                "texts", "source, scope, digest, text", (row for row in memories if (row[3] or "").strip())
            )
            work.add("holds", "source, scope, digest", _withheld(session))
        examples = _examples(work.rows(_LABELLED), form)
        return write_json_lines(
            file, ({**example, "inferred": guessed} if inferred else example for example, guessed in examples)
        )


def _voted(session: Session, source: str | None, weak: bool, progress: Progress) -> Iterator[_Label]:
    rated = (rated_recalls(session, ids, source) for ids in rated_ids(session, progress))
    for recall, votes in chain.from_iterable(rated):
        shown = [recall.pool[index] for index in recall.shown]
        for vote in (each for each in votes if each.lean):
            weight = vote.lean * vote.trust
            if vote.memory_id:
                yield recall, recall.member(vote.memory_id), _NAMED, weight
                passed_over = [each for each in shown if each.id != vote.memory_id]
                for member in passed_over if weak and weight > 0 else ():
                    yield recall, member, _WEAK, -weight / len(shown)
            elif weak or len(shown) == 1:
                for member in (among := vote.subjects(recall)):
                    yield recall, member, _NAMED if len(shown) == 1 else _WEAK, weight / len(among)


def _inferred(session: Session, source: str | None) -> Iterator[_Label]:
    """Used is not right, so an answer gives no label once its user has objected or voted it down."""
    for page in pages(session, _UNCHALLENGED, "recall_id, used", "recall_id"):
        used = {recall_id: json.loads(indices) for recall_id, indices in page}
        for recall in load_all(session, list(used)):
            for index in recall.shown if source in (None, recall.source) else ():
                yield recall, recall.pool[index], _INFERRED, 1 if index in used[recall.id] else -1


def _withheld(session: Session) -> Iterator[Row]:
    for source, scope, digest, memory_id in paged(session, "fb_holds", "source, scope, digest, memory_id"):
        yield source, scope, digest
        if digest.startswith(ANY_TEXT):
            yield from session.all(_EVERY_TEXT, [source, memory_id, scope])


def _examples(labelled: Iterator[tuple[Any, ...]], form: Form) -> Iterator[tuple[dict[str, object], bool]]:
    """With each, whether any of its labels is inferred."""
    for (_, _, query), group in groupby(labelled, key=lambda row: row[:3]):
        negatives: list[tuple[str, bool]] = []
        for *_, text, good, guessed in group:
            if form == "pairs":
                yield {"query": query, "passage": text, "label": float(good)}, bool(guessed)
            elif form == "unpaired":
                yield {"prompt": query, "completion": text, "label": bool(good)}, bool(guessed)
            elif good:
                for bad, bad_guessed in negatives:
                    example = dict(zip(_NAMES[form], (query, text, bad), strict=True))
                    yield example, bool(guessed or bad_guessed)
            elif len(negatives) < NEGATIVES_PER_POSITIVE:
                negatives.append((text, guessed))
