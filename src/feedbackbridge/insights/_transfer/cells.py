"""Reads the values in a file's cells."""

import json
import re
from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from typing import Any

_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
_DATE = re.compile(r"\s*\d{1,4}([-/.])\d{1,2}\1\d{1,4}([T\s,].{0,30})?")
_TIME_HEADING = re.compile(r"(?i:^time|timestamp|date|^ts|created|updated|[\W_]at)$|[a-z]At$")
_BOOLS = {"true": True, "false": False}
_SECONDS = (1e9, 1e10)
"""Since 1970: the years 2001 to 2286."""


def number_or_word(cell: object) -> Any:
    """A spreadsheet writes TRUE, and in many countries 0,5."""
    if not isinstance(cell, str):
        return cell
    text = cell.replace("−", "-").removeprefix("'")
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else _BOOLS.get(text.lower(), cell)


def identifier(cell: object) -> Any:
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53:
        cell = int(cell)  # pandas makes floats of a column that has gaps
    return str(cell).strip() if type(cell) in (int, str) else cell


def may_be_several(cell: object) -> bool:
    return isinstance(cell, str) and re.search(r"[\s,;|\[{]", cell) is not None


def split_ids(cell: str, known: Collection[str]) -> list[Any]:
    """The ids in one cell. An id that is `known` stays whole, whatever it contains."""
    if cell in known:
        return [cell]
    if cell.startswith("[") and cell.endswith("]"):
        try:
            return [identifier(each) for each in json.loads(cell)]
        except (ValueError, RecursionError):
            cell = cell[1:-1]
    elif cell.startswith("{") and cell.endswith("}"):  # a PostgreSQL array
        cell = cell[1:-1]
    pieces = [piece.strip() for piece in re.split(r"[,;|\r\n]", cell)]
    words = [word for piece in pieces for word in ([piece] if piece in known else piece.split())]
    return [word if word in known else word.strip("'\"") for word in words]


def note(cell: object) -> str | None:
    """A tool may keep a number or an object where we keep text."""
    return cell if isinstance(cell, str | None) else json.dumps(cell, ensure_ascii=False)


def may_be_a_date(heading: str, cell: object) -> bool:
    """A bare number or a date in words counts only under a heading that says so."""
    return cell not in (None, "") and bool(
        _DATE.fullmatch(str(cell)) or _TIME_HEADING.search(heading.strip())
    )


def latest(cells: Sequence[object]) -> float | None:
    """Gives the latest of a row's times, since a rating comes after all else that its row dates."""
    return max((time for time in map(timestamp, cells) if time is not None), default=None)


def timestamp(cell: object) -> float | None:
    """Reads ISO 8601, or seconds or milliseconds since 1970. Gives None for the ambiguous 01/02/2026."""
    if isinstance(number := number_or_word(cell), int | float):
        return next(
            (number / unit for unit in (1, 1000) if _SECONDS[0] * unit < number < _SECONDS[1] * unit), None
        )
    try:
        moment = datetime.fromisoformat(str(cell).strip().replace("/", "-"))
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except (ValueError, OverflowError):
        return None
