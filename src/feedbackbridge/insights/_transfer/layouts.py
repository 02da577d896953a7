"""Where each part of an outcome stands in a file: in ours, in another tool's export, or as the user says."""

import ast
import difflib
import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from ..._model.validation import quote
from ...errors import InvalidInputError
from .._files import at_line
from .cells import may_be_a_date

COLUMNS = ("target", "verdict", "memory_ids", "rater", "trust", "reason", "correction")
FIELDS = (*COLUMNS, "id", "time", "score_name")
"""What `columns` can map. In a file of our own, `id` and `score_name` are read only then."""


class Layout(NamedTuple):
    tool: str | None
    paths: Mapping[str, Sequence[str]]
    """For each field, where to look for it, in order. A dot leads into a nested object."""
    telltale: tuple[str, ...] = ("target", "verdict")
    """The fields by whose presence the layout is known."""
    any_scale: bool = False
    """The tool lets each team choose its own range of scores."""
    only_thumbs: bool = False
    """Its scores are 0 for a thumb down and 1 for a thumb up."""


def _paths(**fields: str) -> dict[str, list[str]]:
    return {name: paths.split() for name, paths in fields.items()}


_OURS = Layout(
    None, {name: [name] for name in COLUMNS} | _paths(memory_ids="memory_ids memory_id memory memories")
)
_TOOLS = (
    Layout(
        "Dify",
        _paths(
            target="message_id",
            verdict="feedback_rating_raw feedback_rating",
            rater="from_end_user_id from_account_name",
            end_user="from_end_user_id",
            reason="feedback_comment",
            id="feedback_id",
            time="feedback_date",
        ),
    ),
    Layout(
        "Open WebUI",
        _paths(
            target="meta.message_id",
            verdict="data.rating",
            rater="user_id",
            reason="data.comment data.reason",
            id="id",
            time="updated_at created_at",
        ),
        telltale=("target", "verdict", "rater", "time"),
    ),
    Layout(
        "Langfuse",
        # Version 3 of its API has `subject`, where earlier ones and the CSV export have the ids themselves.
        _paths(
            target="traceId observationId subject.traceId subject.id",
            verdict="value",
            label="stringValue",
            data_type="dataType",
            rater="authorUserId",
            trace_user="userId",
            made_by="source",
            reason="comment",
            id="id",
            time="updatedAt timestamp",
            score_name="name",
        ),
        telltale=("verdict", "data_type", "score_name"),
        any_scale=True,
    ),
    Layout(
        "LangSmith",
        _paths(
            target="run_id trace_id",
            verdict="score value",
            rater="feedback_source.user_id",
            reason="comment",
            correction="correction",
            id="id",
            time="modified_at created_at",
            score_name="key",
        ),
        telltale=("target", "verdict", "score_name"),
        any_scale=True,
    ),
    Layout(
        "Chainlit",
        # Its two database schemas name the rated step differently.
        _paths(target="forId stepId", verdict="value", reason="comment", id="id", time="updatedAt createdAt"),
        telltale=("target", "verdict", "reason", "id"),
        only_thumbs=True,
    ),
    Layout(
        "Phoenix",
        # Its `user_id` is the account that sent an annotation, which for an API key is not the rater.
        _paths(
            target="span_id trace_id",
            verdict="result.score",
            label="result.label",
            reason="result.explanation",
            made_by="source",
            annotator_kind="annotator_kind",
            id="id",
            time="updated_at created_at",
            score_name="annotation_name name",
        ),
        telltale=("target", "annotator_kind", "score_name"),
        any_scale=True,
    ),
)
TOOL_NAMES = ", ".join(str(layout.tool) for layout in _TOOLS)


class Layouts:
    """Recognises the layout of one file, and picks the fields from its rows."""

    def __init__(self, columns: Mapping[str, str] | None) -> None:
        if not isinstance(columns, Mapping | None):
            raise InvalidInputError(f"columns must map our fields to the file's, not {quote(columns)}.")
        for field, path in (columns or {}).items():
            if field not in FIELDS or not isinstance(path, str) or not _plain(path):
                raise InvalidInputError(
                    f"Cannot map {quote(field)} to {quote(path)}. Map one of {', '.join(FIELDS)} to a column."
                )
        self._mapped = {field: [path] for field, path in (columns or {}).items()}
        self.current = _OURS
        self.ignored: set[str] = set()
        self.never_found = dict(columns or {})

    @property
    def is_foreign(self) -> bool:
        """Whether the file is another program's, and not a list of outcomes made for us."""
        return bool(self.current.tool) or "verdict" in self._mapped

    def recognise(self, headings: Sequence[str], *, sparse: bool = False) -> Layout | None:
        """`sparse` headings are one record's, which lacks those of the fields that it has no value for."""
        present, mapped = set(map(_plain, headings)), _OURS._replace(paths={**_OURS.paths, **self._mapped})
        if sparse and "verdict" in self._mapped:
            mapped = mapped._replace(telltale=("target",))
        for layout in (_OURS, *_TOOLS, mapped):
            if all(present & _headings(layout.paths[field]) for field in layout.telltale):
                return layout._replace(paths={**layout.paths, **self._mapped})
        return None

    def adopt(self, layout: Layout, headings: Sequence[str], place: int | str) -> None:
        """Refuses headings that could be misread."""
        self.current, plain = layout, list(map(_plain, headings))
        for field, paths in layout.paths.items():
            # Ours are spellings of one column, where a tool's are different columns.
            found = [each for each in plain if each in map(_plain, paths)]
            if len(found) > (len(set(found)) if layout.tool else 1):
                raise at_line(place, f"The column {quote(field)} is there twice. Remove one.")
        used = _headings([path for paths in layout.paths.values() for path in paths])
        for heading in () if layout.tool else map(str.strip, headings):
            if heading and _plain(heading) not in used and heading not in self.ignored:
                # Without its misspelt memory_ids, a row would blame the whole recall.
                absent = [name for name in COLUMNS if not _headings(layout.paths[name]) & set(plain)]
                if close := difflib.get_close_matches(heading.casefold(), absent, 1, 0.8):
                    advice = f"Rename it to {close[0]!r}, or remove it."
                    raise at_line(place, f"Unknown column {quote(heading)}. {advice}")
                self.ignored.add(heading)

    def pick(self, record: Mapping[str, Any]) -> dict[str, Any]:
        """The fields that have a value. `target` is a list, since a tool may know a turn by several ids."""
        cells = {_plain(heading): cell for heading, cell in record.items()}
        fields = {}
        for field, paths in self.current.paths.items():
            found = [cell for path in paths for cell in _at(cells, path)]
            if found:
                self.never_found.pop(field, None)
            stripped = (cell.strip() if isinstance(cell, str) else cell for cell in found)
            if filled := [cell for cell in stripped if cell not in (None, "", [], {})]:
                fields[field] = filled if field == "target" else filled[0]
        # A column that we have no use for may still say which of two rows is the later.
        unused = ((heading, cell) for heading, cell in record.items() if heading.strip() in self.ignored)
        if "time" not in self.current.paths and (dates := [c for h, c in unused if may_be_a_date(h, c)]):
            fields["dates"] = dates
        return fields


@lru_cache(maxsize=1024)
def _plain(heading: str) -> str:
    """Equal for `meta.message_id`, `Meta Message ID` and `metaMessageId`."""
    return re.sub(r"[\W_]", "", heading.casefold())


def _headings(paths: Sequence[str]) -> set[str]:
    """The columns that could hold these paths: each by itself, or the object that it is nested in."""
    return {_plain(each) for path in paths for each in (path, path.partition(".")[0])}


def _at(cells: Mapping[str, Any], path: str) -> list[Any]:
    """The value at a path, in a list that is empty if there is none."""
    if _plain(path) in cells:
        return [cells[_plain(path)]]
    head, _, rest = path.partition(".")
    nested = cells.get(_plain(head))
    if isinstance(nested, str):
        nested = _parse_object(nested)
    if not isinstance(nested, dict):
        return []
    return _at({_plain(str(key)): value for key, value in nested.items()}, rest)


def _parse_object(cell: str) -> object:
    """In a CSV cell, a database writes a nested object as JSON, and pandas as Python."""
    for parse in (json.loads, ast.literal_eval) if cell.lstrip().startswith("{") else ():
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return parse(cell.strip())
    return None
