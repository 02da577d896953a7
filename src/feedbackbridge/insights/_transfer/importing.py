"""Imports a file: an exported log, or outcomes in bulk. Nothing is stored until all of it is checked."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain, islice
from typing import Literal

from ..._ledger.paging import Progress, no_progress, scratch
from ...bridge import Bridge, parts_of
from .._access import finish_training
from .._files import Input, json_values, reading
from . import sheets
from .bulk import SCHEMA, BulkImport
from .layouts import Layouts
from .ratings import Reader
from .restore import is_log, restore


@dataclass(frozen=True, kw_only=True)
class Imported:
    kind: Literal["log", "outcomes"]
    rows: int
    outcomes: int
    """Those in the file. Other rows are a log's recalls and the like, other scores, or were skipped."""
    new_outcomes: int
    """Those that the ledger did not have yet."""
    ignored_columns: tuple[str, ...] = ()
    tool: str | None = None
    """The tool whose export the file was recognised as."""
    unknown_targets: tuple[str, ...] = ()
    """Those whose rows were skipped."""


def import_file(
    bridge: Bridge,
    file: Input,
    *,
    encoding: str | None = None,
    dry_run: bool = False,
    again: bool = False,
    columns: Mapping[str, str] | None = None,
    scale: tuple[float, float] | None = None,
    score_name: str | None = None,
    skip_unknown: bool = False,
    progress: Progress = no_progress,
) -> Imported:
    """Restores what `export` wrote, or stores the ratings in a CSV, JSON or JSON Lines file.

    Exports of Dify, Open WebUI, Langfuse, LangSmith, Chainlit and Phoenix are recognised. The whole file is
    checked first, and then written in short transactions. If that is interrupted, importing the file again
    completes it.

    A file of ratings may be as untidy as spreadsheets make it:

    - It may be UTF-8 or UTF-16, with or without a byte order mark, and have any line ending.
    - Cells may be separated by commas, semicolons, tabs or bars, and a number may have a decimal comma.
    - Headings may come in any order, letter case or spacing, such as `Memory IDs`. An unknown column is
      ignored with a warning, but one that looks like a misspelt column of ours is refused.
    - Blank rows and spaces around a cell are skipped. In CSV, so are a repeated header and a title within
      the first 50 lines, and a cell that is exactly `NULL`, `NA` or a backslash and `N` is read as empty.
    - Of two rows for one vote, the later stands: by any column of dates, or else by the order of the rows.
    - Memory ids may be separated by commas, semicolons, bars or spaces, or be a JSON list or a PostgreSQL
      array. A candidate's id that contains a separator stays whole.

    It refuses, with the cause, a workbook, a JSON document of over 40 million characters or 2 million
    values, an unclosed quotation mark, and a row that has too many cells or stands above the header.

    Args:
        bridge: The bridge whose ledger takes them.
        file: A path, or a file opened in binary mode. It may be gzipped.
        encoding: Needed only if the file is neither UTF-8 nor UTF-16.
        dry_run: Check the file, and store nothing.
        again: Also apply the rows that an earlier import applied. By default they are skipped, even if
            they were retracted or outvoted since.
        columns: Where the file keeps `target`, `verdict`, `memory_ids`, `rater`, `trust`, `reason`,
            `correction`, and a row's own `id`, `time` and `score_name`. A dot leads into a nested object.
        scale: The worst score and the best, such as (0, 1) or (1, 5). With (1, 0), true is a thumb down.
        score_name: In a file with several kinds of score, the name or key of the one to import.
        skip_unknown: Leave out the rows whose turn the ledger does not know, instead of refusing the file.
        progress: Called with the number of rows done since its last call.
    """
    parts, layouts = parts_of(bridge), Layouts(columns)
    reader = Reader(parts, layouts, scale, score_name, skip_unknown)
    with reading(file, encoding) as lines, scratch(SCHEMA) as work:
        head = list(islice(lines, sheets.HEADER_WITHIN))
        if sheets.is_json(head):
            values = json_values(chain(head, lines))
            if is_log((first := next(values))[1]):
                count, total, new = restore(parts, chain([first], values), progress, dry_run=dry_run)
                return Imported(kind="log", rows=count, outcomes=total, new_outcomes=new)
            rows = sheets.json_rows(chain([first], values), layouts)
        else:
            rows = sheets.csv_rows(head, lines, layouts)
        bulk = BulkImport(parts, work, layouts, again, progress)
        bulk.read(reader.ratings(rows))
        new = bulk.check()
        if not skip_unknown:
            bulk.refuse_unknown()
        if not dry_run:
            new = bulk.store()
            parts.forwarder.wake()
            finish_training(parts.ledger)
    return Imported(
        kind="outcomes",
        rows=reader.rows,
        outcomes=reader.rows - reader.left_out - bulk.skipped,
        new_outcomes=new,
        ignored_columns=tuple(sorted(layouts.ignored)),
        tool=layouts.current.tool,
        unknown_targets=tuple(bulk.unknown),
    )
