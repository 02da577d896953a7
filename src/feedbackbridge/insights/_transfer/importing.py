"""Imports a file: an exported log, or outcomes in bulk. All of it is applied, or none."""

import hashlib
import pickle
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from typing import IO, Any, Literal, NamedTuple

from ..._ledger import outcomes, recalls
from ..._ledger.database import Session
from ..._ledger.views import log
from ..._ledger.views.paging import Progress, no_progress
from ..._model.records import OutcomeRequest
from ..._model.validation import check_id, check_memory_ids, quote
from ...bridge import Bridge
from ...errors import FeedbackBridgeError, InvalidInputError, LedgerError
from .._access import Internals
from .._files import Input, Line, at_line, reading
from . import sheets
from .restore import is_header, restore


@dataclass(frozen=True, kw_only=True)
class Imported:
    kind: Literal["log", "outcomes"]
    rows: int
    outcomes: int
    """Those in the file. In a log, the other rows are recalls, memories and the like."""
    new_outcomes: int
    """Those that the ledger did not have yet."""
    ignored_columns: tuple[str, ...] = ()


class _Row(NamedTuple):
    line: int
    report: OutcomeRequest
    id_cell: str | None
    """Memory ids that can be told apart only by looking at the recall."""


class _RollBackError(Exception):
    """Ends a dry run's transaction."""


def import_file(
    bridge: Bridge,
    file: Input,
    *,
    encoding: str | None = None,
    dry_run: bool = False,
    again: bool = False,
    progress: Progress = no_progress,
) -> Imported:
    """Restores what `export` wrote, or stores the outcomes in a CSV or JSON Lines file.

    The ledger is locked for writing while the rows are applied.

    Args:
        bridge: The bridge whose ledger takes them.
        file: A path, or a file opened in binary mode. It may be gzipped.
        encoding: Needed only if the file is neither UTF-8 nor UTF-16.
        dry_run: Check the file, and store nothing.
        again: Also apply the rows that an earlier import applied. By default they are skipped, even if
            they were retracted or outvoted since.
        progress: Called with the number of rows done since its last call.
    """
    inside = Internals(bridge)
    ledger = inside.ledger
    with reading(file, encoding) as lines, suppress(_RollBackError):
        head = []
        for line in lines:
            head.append(line)
            if line[1].strip():
                break
        lines = chain(head, lines)
        if head and is_header(head[-1][1]):
            with ledger.write() as session:
                rows, total, new = restore(session, lines, progress, store_text=inside.store_text)
                done = Imported(kind="log", rows=rows, outcomes=total, new_outcomes=new)
                if dry_run:
                    raise _RollBackError
            ledger.is_rated("")  # reads the key that the ledger has just adopted
        else:
            # The file is read and checked first, so that a slow pipe or a late typo never holds the lock.
            with tempfile.TemporaryFile() as spool:
                done, skipped, file_hash = _spool(inside, lines, spool, again, progress)
                with ledger.write() as session:
                    # Another process may have imported this very file since we looked.
                    if again or file_hash not in log.imports(session):
                        new = _apply(inside, session, _unspool(spool, skipped), file_hash, progress)
                        done = replace(done, new_outcomes=new)
                    if dry_run:
                        raise _RollBackError
            inside.forwarder.wake()
    return done


def _spool(
    inside: Internals, lines: Iterator[Line], spool: IO[bytes], again: bool, progress: Progress
) -> tuple[Imported, int, str]:
    """Also gives the offset of the first row that no earlier import applied, and this file's hash.

    It is a running hash of the rows' values. So a file is known again in any encoding or layout,
    and one that has grown is picked up where it ended.
    """
    with inside.ledger.read() as session:
        imported = set() if again else set(log.imports(session))
        running = hashlib.blake2b(key=bytes.fromhex(log.identity(session)[0]), digest_size=16)
    ignored: set[str] = set()
    rows = skipped = 0
    for number, cells in sheets.rows(lines, ignored):
        try:
            row = _check(inside, number, cells)
        except InvalidInputError as error:
            raise at_line(number, error) from None
        said = row.report
        ids = sorted(map(str, sheets.split_ids(row.id_cell, ())) if row.id_cell else said.memory_ids)
        running.update(
            ascii(
                (said.target, said.verdict, said.value, ids, said.rater, said.reason, said.correction)
            ).encode()
        )
        running.update(ascii(cells.get("trust") and said.trust).encode())
        pickle.dump(row, spool)
        if imported and running.hexdigest() in imported:
            skipped = spool.tell()
        rows += 1
        progress(1)
    done = Imported(
        kind="outcomes", rows=rows, outcomes=rows, new_outcomes=0, ignored_columns=tuple(sorted(ignored))
    )
    return done, skipped, running.hexdigest()


def _unspool(spool: IO[bytes], offset: int) -> Iterator[_Row]:
    end = spool.tell()
    spool.seek(offset)
    while spool.tell() < end:
        yield pickle.load(spool)


def _check(inside: Internals, line: int, cells: dict[str, Any]) -> _Row:
    for needed in ("target", "verdict"):
        if needed not in cells:
            raise InvalidInputError(
                f"The row has no {needed}, only {quote(cells)}. Fill it in, or remove the row."
            )
    ids = sheets.identifier(cells.get("memory_ids"))
    id_cell = str(ids) if sheets.may_be_several(ids) else None
    named = [sheets.identifier(each) for each in ids] if isinstance(ids, list) else ids
    rater = sheets.identifier(cells.get("rater"))
    trust = sheets.number_or_word(cells.get("trust"))
    report = inside.check_outcome(
        check_id("The target", sheets.identifier(cells["target"])),
        sheets.number_or_word(cells["verdict"]),
        None if id_cell else named,
        rater,
        trust,
        cells.get("reason"),
        cells.get("correction"),
    )
    return _Row(line, report, id_cell)


def _apply(
    inside: Internals, session: Session, rows: Iterator[_Row], file_hash: str, progress: Progress
) -> int:
    start = newest = log.identity(session)[1]
    for line, report, id_cell in rows:
        try:
            if id_cell:
                known = {
                    member.id for each in recalls.resolve(session, report.target) for member in each.pool
                }
                report = replace(
                    report, memory_ids=check_memory_ids(sheets.split_ids(id_cell, known) or None)
                )
            newest = max(newest, outcomes.store(session, report, inside.forwarder.options).event.seq)
        except LedgerError:
            raise
        except FeedbackBridgeError as error:
            raise at_line(line, error) from None
        progress(1)
    if newest > start:
        log.note_import(session, file_hash)
    return newest - start
