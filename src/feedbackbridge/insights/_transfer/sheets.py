"""Reads rows of outcomes from CSV or JSON Lines, as people and their spreadsheets save them."""

import csv
import difflib
import json
import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import Any

from ..._model.validation import parse_verdict, quote
from ...errors import InvalidInputError
from .._files import Line, at_line, parse_json

COLUMNS = ("target", "verdict", "memory_ids", "rater", "trust", "reason", "correction")

_SPELLINGS = {
    **{name.replace("_", ""): name for name in COLUMNS},
    **dict.fromkeys(("memoryid", "memory", "memories"), "memory_ids"),
}
_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 50
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
_BOOLS = {"true": True, "false": False}
# How databases and R write a cell that has no value.
_NO_VALUE = ("NULL", "\\N", "NA")


def rows(lines: Iterator[Line], ignored: set[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each row's line and its cells by column, without the empty ones. Fills `ignored` with other columns."""
    head = list(islice(lines, _HEADER_WITHIN))
    for position, (number, text) in enumerate(head):
        if re.match(r'\s*\{\s*("|$)', text):
            return _json_rows(chain(head, lines), ignored)
        if re.match(r"\s*\[\s*(\{|$)", text):
            problem = "This is a JSON array. Put one object on each line, for instance with jq -c '.[]'."
            raise at_line(number, problem)
        for separator in _SEPARATORS:
            columns = [_column(cell) for cell in _cells(text, separator)]
            if "target" in columns and "verdict" in columns:
                _check_title(head[:position], separator, columns)
                return _csv_rows(chain(head[position:], lines), separator, number, ignored)
    written = [line for line in head if line[1].strip()]
    if not written:
        raise InvalidInputError("The file is empty. It needs a header with the columns target and verdict.")
    number, text = next((line for line in written if re.search("(?i)target|verdict", line[1])), written[0])
    problem = f"Found {quote(text.strip())}, but no header with the columns 'target' and 'verdict'."
    raise at_line(number, f"{problem} Separate them by commas, semicolons, tabs or bars.")


def number_or_word(cell: object) -> Any:
    """A spreadsheet writes TRUE, and in many countries 0,5."""
    if not isinstance(cell, str):
        return cell
    text = cell.replace("−", "-").removeprefix("'")
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else _BOOLS.get(text.lower(), cell)


def identifier(cell: object) -> Any:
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


@lru_cache(maxsize=256)
def _column(heading: str) -> str | None:
    return _SPELLINGS.get(re.sub(r"[\W_]", "", heading.casefold()))


def _columns(headings: Sequence[str], line: int, ignored: set[str]) -> list[str | None]:
    columns = [_column(heading) for heading in headings]
    for heading, column in zip(headings, columns, strict=True):
        if column and columns.count(column) > 1:
            raise at_line(line, f"The column {quote(column)} is there twice. Remove one.")
        if not column and heading.strip() and heading.strip() not in ignored:
            # Without its misspelt memory_ids, a row would blame the whole recall.
            absent = [name for name in COLUMNS if name not in columns]
            if close := difflib.get_close_matches(heading.strip().casefold(), absent, 1, 0.8):
                problem = f"Unknown column {quote(heading)}. Rename it to {close[0]!r}, or remove it."
                raise at_line(line, problem)
            ignored.add(heading.strip())
    return columns


def _check_title(lines: Sequence[Line], separator: str, columns: Sequence[str | None]) -> None:
    """Sorting a file moves its header down, and the rows above it must not pass for a title."""
    for number, text in lines:
        row = _filled(columns, _cells(text, separator))
        try:
            parse_verdict(number_or_word(row.get("verdict")))
        except InvalidInputError:
            continue
        problem = f"{quote(text.strip())} looks like a row, but is above the header. Move the header up."
        raise at_line(number, problem)


def _filled(columns: Sequence[str | None], cells: Sequence[Any]) -> dict[str, Any]:
    stripped = (cell.strip() if isinstance(cell, str) else cell for cell in cells)
    return {
        name: cell
        for name, cell in zip(columns, stripped, strict=False)
        if name and cell not in (None, "", [])
    }


def _plain(cell: str) -> str:
    return "" if cell in _NO_VALUE else cell.replace("\r\n", "\n").replace("\r", "\n")


def _cells(text: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([text], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        return []


def _csv_rows(
    lines: Iterator[Line], separator: str, start: int, ignored: set[str]
) -> Iterator[tuple[int, dict[str, Any]]]:
    reader = csv.reader((text for _, text in lines), delimiter=separator, skipinitialspace=True, strict=True)
    advice = f"Put quotes around text that has a {separator!r}."
    first_with: dict[int, int] = {}
    number = start
    try:
        header = next(reader)
        columns = _columns(header, start, ignored)
        # Cells past the last heading belong to no column, however many separators end the header.
        width = max(position for position, heading in enumerate(header, 1) if heading.strip())
        number = start + reader.line_num
        for cells in reader:
            if extra := [cell for cell in cells[width:] if cell.strip()]:
                raise at_line(number, f"{quote(extra[0])} is under no column. {advice}")
            if cells != header and (row := _filled(columns, [_plain(cell) for cell in cells])):
                # A spare separator on every row is harmless. On only some, it may have shifted their cells.
                first_with.setdefault(max(len(cells), len(header)), number)
                if len(first_with) > 1:
                    problem = f"The row has {max(first_with)} cells, and the header {len(header)}. {advice}"
                    raise at_line(first_with[max(first_with)], problem)
                yield number, row
            number = start + reader.line_num
    except csv.Error as error:
        problem = f"The row is not valid CSV ({error}). Look for a quotation mark that has no partner."
        raise at_line(number, problem) from None


def _json_rows(lines: Iterator[Line], ignored: set[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, text in lines:
        if text.strip() and (record := parse_json((number, text))):
            columns = _columns(list(record), number, ignored)
            if not any(columns):
                raise at_line(number, f"Found the keys {quote(list(record))}, but no 'target' and 'verdict'.")
            yield number, _filled(columns, list(record.values()))
