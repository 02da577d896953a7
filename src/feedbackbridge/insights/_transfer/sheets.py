"""Reads the rows of a CSV, JSON or JSON Lines file, as tools, people and spreadsheets save them."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import chain, product
from typing import Any, TypeAlias

from ..._model.validation import parse_verdict, quote
from ...errors import InvalidInputError
from .._files import MOST_AT_ONCE, Line, at_line, unlisted
from . import open_webui
from .cells import number_or_word
from .layouts import TOOL_NAMES, Layouts

Row: TypeAlias = tuple[int | str, dict[str, Any]]
"""Its place in the file, and its fields that have a value."""

_SEPARATORS = ",;\t|"
HEADER_WITHIN = 50
_JSON = re.compile(r'\s*(\{\s*("|$)|\[\s*(\{|\]?\s*$))')
# How databases and R write a cell that has no value.
_NO_VALUE = ("NULL", "\\N", "NA")
_HOW_TO_MAP = (
    f"Nor is it an export of {TOOL_NAMES}. Say where they are, as in --column target=message_id "
    "--column verdict=rating."
)


def is_json(head: Sequence[Line]) -> bool:
    return bool(_JSON.match(next((text for _, text in head if text.strip()), "")))


def csv_rows(head: Sequence[Line], rest: Iterator[Line], layouts: Layouts) -> Iterator[Row]:
    """The header is the first line that some separator splits into columns that we know."""
    for (position, (number, text)), separator in product(enumerate(head), _SEPARATORS):
        if layout := layouts.recognise(header := _cells(text, separator)):
            layouts.adopt(layout, header, number)
            _check_title(head[:position], separator, header, layouts)
            return _under_header(chain(head[position:], rest), separator, number, layouts)
    written = [line for line in head if line[1].strip()]
    if not written:
        raise InvalidInputError("The file is empty. It needs a header with the columns target and verdict.")
    if any(_JSON.match(text) for _, text in written):
        number, text = written[0]
        raise at_line(number, f"{quote(text.strip())} is not JSON, unlike the lines below it. Remove it.")
    number, text = next((line for line in written if re.search("(?i)target|verdict", line[1])), written[0])
    if any(open_webui.is_feedback_csv(_cells(text.strip(), separator)) for separator in _SEPARATORS):
        raise at_line(number, open_webui.CSV_ADVICE)
    raise at_line(
        number,
        f"Found {quote(text.strip())}, but no header with the columns 'target' and 'verdict', separated by "
        f"commas, semicolons, tabs or bars. {_HOW_TO_MAP}",
    )


def _check_title(lines: Sequence[Line], separator: str, header: Sequence[str], layouts: Layouts) -> None:
    """Sorting a file moves its header down, and the rows above it must not pass for a title."""
    for number, text in lines:
        row = layouts.pick(dict(zip(header, _cells(text, separator), strict=False)))
        try:
            if not isinstance(verdict := number_or_word(row.get("verdict")), float):
                parse_verdict(verdict)
        except InvalidInputError:
            continue
        problem = f"{quote(text.strip())} looks like a row, but is above the header. Move the header up."
        raise at_line(number, problem)


def _cells(text: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([text], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        return []


def _under_header(lines: Iterator[Line], separator: str, start: int, layouts: Layouts) -> Iterator[Row]:
    # An export may quote a whole conversation in one cell. The limit is the process's, so it is only raised.
    csv.field_size_limit(max(csv.field_size_limit(), MOST_AT_ONCE))
    reader = csv.reader((text for _, text in lines), delimiter=separator, skipinitialspace=True, strict=True)
    advice = f"Put quotes around text that has a {separator!r}."
    first_with: dict[int, int] = {}
    number = start
    try:
        header = next(reader)
        # Cells past the last heading belong to no column, however many separators end the header.
        width = max(position for position, heading in enumerate(header, 1) if heading.strip())
        number = start + reader.line_num
        for cells in reader:
            if extra := [cell for cell in cells[width:] if cell.strip()]:
                raise at_line(number, f"{quote(extra[0])} is under no column. {advice}")
            given = ("" if cell in _NO_VALUE else cell for cell in cells)
            if cells != header and (row := layouts.pick(dict(zip(header, given, strict=False)))):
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


def json_rows(values: Iterator[tuple[int, object]], layouts: Layouts) -> Iterator[Row]:
    layout, checked = None, None
    for place, value in unlisted((number, _unwrapped(value, layouts)) for number, value in values):
        for record in filter(None, open_webui.records_in(value)):
            if (keys := list(record)) != checked:
                # Later records may lack what the first was known by.
                if not (layout := layout or layouts.recognise(keys, sparse=True)):
                    problem = f"Found the keys {quote(keys)}, but no 'target' and 'verdict'."
                    raise at_line(place, f"{problem} {_HOW_TO_MAP}")
                layouts.adopt(layout, checked := keys, place)
            yield place, layouts.pick(record)


def _unwrapped(value: object, layouts: Layouts) -> object:
    """An export or a page of an API's results wraps its list in an object."""
    if not isinstance(value, dict) or "chat" in value or "target" in value:
        return value
    lists = [each for each in value.values() if isinstance(each, list)]
    has_records = len(lists) == 1 and all(isinstance(each, dict) for each in lists[0])
    return lists[0] if has_records and not layouts.recognise(list(value), sparse=True) else value
