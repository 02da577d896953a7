"""Turns a file's rows into checked outcomes, each with an identity by which it is known again."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ..._bridge import reports
from ..._bridge.parts import Parts
from ..._model.records import OutcomeRequest
from ..._model.validation import MAX_NOTE, check_id, check_rater, quote
from ...errors import InvalidInputError, InvalidVerdictError
from .._files import at_line
from .._text import shorten
from . import cells
from .layouts import Layouts
from .sheets import Row

_NAMES_LISTED = 20


class Rating(NamedTuple):
    place: int | str
    targets: list[str]
    """The first that the ledger knows is rated."""
    request: OutcomeRequest
    fields: dict[str, Any]
    """The row's, of which some can be settled only with the ledger."""
    time: float | None
    said: str
    """Its values, spelled the same whatever the file's encoding and layout."""
    vote: str
    """Equal for ratings of which the later replaces the earlier."""


@dataclass
class Reader:
    """Some faults show only in the file as a whole, so nothing may be stored until `ratings` has ended."""

    _parts: Parts
    _layouts: Layouts
    _scale: tuple[float, float] | None
    _score_name: str | None
    _skip_unknown: bool

    def __post_init__(self) -> None:
        if self._scale is not None and not _is_range(self._scale):
            expected = "the worst score and the best, such as (0, 1) or (1, 5)"
            raise InvalidInputError(f"scale must be {expected}, not {quote(self._scale)}.")
        self.rows = self.left_out = 0
        self._names: Counter[str] = Counter()
        self._low = self._fraction = self._negative = False

    def ratings(self, rows: Iterable[Row]) -> Iterator[Rating]:
        fault = None
        for place, fields in rows:
            self.rows += 1
            if not self._is_wanted(fields):
                self.left_out += 1
            elif not fault:
                try:
                    yield self._rating(place, fields)
                except InvalidInputError as error:
                    fault = at_line(place, error)
            # A bad value may only mean that the file holds other kinds of score too, so those are read on.
            if fault and not self._names:
                break
        for field, path in self._layouts.never_found.items() if self.rows else ():
            problem = f"No row has {quote(path)}, which is mapped to {field}."
            raise InvalidInputError(f"{problem} Nothing was imported.")
        self._check_names()
        if fault:
            raise fault
        self._check_scale()

    def _is_wanted(self, fields: dict[str, Any]) -> bool:
        if "score_name" in fields or self._score_name is not None:
            self._names[name := str(fields.get("score_name", ""))] += 1
            if self._score_name not in (None, name):
                return False
        if not self._layouts.is_foreign:
            return True
        # Programs also export messages and comments with no rating, and ratings of a whole session.
        return bool(fields.keys() & {"verdict", "label"}) and ("target" in fields or not self._skip_unknown)

    def _rating(self, place: int | str, fields: dict[str, Any]) -> Rating:
        verdict = self._verdict(fields)
        for needed, given in (("target", fields.get("target")), ("verdict", verdict)):
            if given is None:
                where = self._layouts.current.paths[needed][0]
                advice = "Fill it in, or remove the row" if where == needed else f"It belongs in {where!r}"
                raise InvalidInputError(f"The row has no {needed}, only {quote(fields)}. {advice}.")
        targets = [check_id("The target", cells.identifier(each)) for each in fields["target"]]
        ids = cells.identifier(fields.get("memory_ids"))
        is_list = cells.may_be_several(ids)  # only the recall can tell those ids apart
        named = [cells.identifier(each) for each in ids] if isinstance(ids, list) else ids
        request = reports.checked(
            self._parts,
            targets[0],
            verdict,
            None if is_list else named,
            cells.identifier(fields.get("rater")),
            cells.number_or_word(fields.get("trust")),
            self._note(fields.get("reason")),
            self._note(fields.get("correction")),
        )
        self._negative |= request.value < 0
        ids = sorted(map(str, cells.split_ids(ids, ())) if is_list else request.memory_ids)
        # The first release hashed exactly this text, and its imports must be known again.
        values = (request.verdict, request.value, ids, request.rater, request.reason, request.correction)
        said = ascii((request.target, *values)) + ascii(fields.get("trust") and request.trust)
        time = cells.latest(fields.get("dates") or [fields.get("time")])
        request = replace(request, rater=request.rater or self._unnamed_rater(fields))
        return Rating(place, targets, request, fields, time, said, ascii((targets, ids, request.rater)))

    def _unnamed_rater(self, fields: dict[str, Any]) -> str:
        """A score that names no author is its trace's user's, unless a model or the staff made it."""
        kind = str(fields.get("annotator_kind", "human")).lower()
        made_by = str(fields.get("made_by", "api")).lower() if kind == "human" else kind
        if made_by != "api":
            return check_rater(f"{self._layouts.current.tool}:{made_by}".lower())
        return check_rater(cells.identifier(fields.get("trace_user")))

    def _note(self, cell: object) -> str | None:
        # One user's endless comment in a tool must not stop every later pull from it.
        text = cells.note(cell)
        return shorten(text, MAX_NOTE) if text and self._layouts.current.tool else text

    def _verdict(self, fields: dict[str, Any]) -> Any:
        data_type = str(fields.get("data_type")).upper()
        # A category's number is only its place in a list.
        labelled = "label" in fields and (data_type == "CATEGORICAL" or "verdict" not in fields)
        given = cells.number_or_word(fields.get("label" if labelled else "verdict"))
        if (data_type == "BOOLEAN" or self._layouts.current.only_thumbs) and given in (0, 1):
            given = bool(given)
        if isinstance(given, bool):
            return not given if self._scale and self._scale[0] > self._scale[1] else given
        if not isinstance(given, int | float):
            return given
        if self._scale is None:
            self._low |= 0 <= given < 0.5
            self._fraction |= 0 < given < 1
        worst, best = self._scale or (-1, 1)
        if not min(worst, best) <= given <= max(worst, best):
            raise InvalidVerdictError(
                f"The verdict {quote(given)} is outside {worst:g}..{best:g}. "
                "Give the worst and the best score, as in --scale 1..5."
            )
        return given if (worst, best) == (-1, 1) else round(2 * (given - worst) / (best - worst) - 1, 12)

    def _check_names(self) -> None:
        listed = ", ".join(
            f"{quote(name)} ({rows:,})" for name, rows in self._names.most_common(_NAMES_LISTED)
        )
        if self._score_name is None and len(self._names) > 1:
            problem = f"The file has scores of several names: {listed}."
        elif self._names and self._score_name not in (None, *self._names):
            problem = f"No score is named {quote(self._score_name)}. The file has: {listed}."
        else:
            return
        raise InvalidInputError(f"{problem} Choose the ratings with --score-name. Nothing was imported.")

    def _check_scale(self) -> None:
        # A score under a half is bad on a scale from 0, and not on one from -1.
        in_doubt = self._low or (self._fraction and self._layouts.current.any_scale)
        scores = "lie between 0 and 1" if self._fraction else "are only 0 and 1"
        if in_doubt and not self._negative:
            raise InvalidInputError(
                f"The scores {scores}, so the scale is not known. Pass --scale 0..1 if 0 is a thumb down, or "
                "--scale -1..1 if it is neutral; in Python, scale=(0, 1). Nothing was imported."
            )


def _is_range(scale: object) -> bool:
    if not isinstance(scale, tuple | list) or len(scale) != 2:
        return False
    return all(isinstance(end, int | float) and math.isfinite(end) for end in scale) and scale[0] != scale[1]
