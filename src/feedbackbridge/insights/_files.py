"""Opens the files that we read and write, whatever saved them and without ever leaving half of one."""

import gzip
import io
import json
import os
import re
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import chain, count
from pathlib import Path
from typing import IO, Any, BinaryIO, TextIO, TypeAlias, cast

from .._model.validation import quote
from ..errors import FeedbackBridgeError, InvalidInputError
from ._text import to_json

Input: TypeAlias = str | os.PathLike[str] | BinaryIO
Output: TypeAlias = str | os.PathLike[str] | TextIO
Line: TypeAlias = tuple[int, str]

_SQLITE = b"SQLite format 3\x00"
_NOT_TEXT = {
    b"PK\x03\x04": "a spreadsheet or a zip archive. Save the sheet as CSV",
    b"\xd0\xcf\x11\xe0": "an old Excel workbook. Save the sheet as CSV",
    _SQLITE: "a SQLite database. To move a ledger, export it first",
}
_GZIP = b"\x1f\x8b"
MOST_AT_ONCE = 40_000_000
"""Characters: in one line, or in one JSON document."""
_MOST_VALUES = 2_000_000
"""In as much. A parsed value takes up to a hundred times the room of its text."""
_VISIBLE = re.compile(r"\S")


def at_line(place: int | str, problem: str | FeedbackBridgeError) -> FeedbackBridgeError:
    """`place` is a line's number, or words such as "Record 3"."""
    kind = InvalidInputError if isinstance(problem, str) else type(problem)
    return kind(f"{'Line ' * isinstance(place, int)}{place}: {problem} Nothing was imported.")


def _check_size(number: int, text: str) -> None:
    """Refuses a line or a JSON document, which starts on line `number`, that would not fit in memory."""
    if len(text) >= MOST_AT_ONCE:
        problem = f"{MOST_AT_ONCE:,} characters"
    elif len(text) > _MOST_VALUES and sum(map(text.count, ",[{")) > _MOST_VALUES:
        problem = f"{_MOST_VALUES:,} values"
    else:
        return
    advice = "Put one record on each line, for instance with jq -c '.[]'."
    raise at_line(number, f"What starts here has over {problem}. {advice}")


def json_values(lines: Iterator[Line]) -> Iterator[tuple[int, object]]:
    """The file's JSON values: one on each line, or else each spread over any number of lines."""
    for position, line in enumerate(line for line in lines if line[1].strip()):
        try:
            value = json.loads(line[1])
        except (ValueError, RecursionError):
            yield from _documents(line[0], [line] if position else chain([line], lines))
        else:
            yield line[0], value


def unlisted(values: Iterable[tuple[int, object]]) -> Iterator[tuple[int | str, dict[str, Any]]]:
    """Gives each JSON object with its place, whether it stands alone or in a list."""
    counter = count(1)
    for number, value in values:
        for each in value if isinstance(value, list) else [value]:
            place = f"Record {next(counter)}" if isinstance(value, list) else number
            if not isinstance(each, dict):
                raise at_line(place, f"{quote(each)} is not a JSON object.")
            yield place, each


def _documents(number: int, lines: Iterable[Line]) -> Iterator[tuple[int, object]]:
    document = io.StringIO()
    for _, line in lines:
        document.write(line)
        if document.tell() >= MOST_AT_ONCE:
            break
    _check_size(number, text := document.getvalue())
    text, first, start, end = text.rstrip(), number, 0, 0
    while visible := _VISIBLE.search(text, end):
        number, start = number + text.count("\n", start, visible.start()), visible.start()
        try:
            value, end = json.JSONDecoder().raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            place, at = first + getattr(error, "lineno", 1) - 1, getattr(error, "pos", start)
            found = f"at {quote(text[at : at + 40])}" if text[at:].strip() else "where it ends"
            problem = (
                f"The file is not JSON {found} ({getattr(error, 'msg', error)}). Was it edited or cut short?"
            )
            raise at_line(place, problem) from None
        yield number, value


def write_json_lines(file: Output, records: Iterable[object]) -> int:
    written = 0
    with writing(file) as stream:
        for record in records:
            stream.write(to_json(record) + "\n")
            written += 1
    return written


@contextmanager
def writing(file: Output) -> Iterator[IO[str]]:
    """A path is replaced only once all is written, by a file that only its owner can read."""
    if not isinstance(file, str | os.PathLike):
        if not isinstance(file, io.TextIOBase) and not hasattr(file, "encoding"):
            raise InvalidInputError(f"Give a path or a file opened for text, not {quote(file)}.")
        yield file
        return
    if os.fspath(file).endswith(("/", os.sep)):
        raise InvalidInputError(f"{os.fspath(file)!r} names a folder. Add a file's name.")
    path = Path(file).expanduser()
    try:
        with ExitStack() as stack:
            # A device or a pipe, such as /dev/stdout, cannot be replaced.
            special = path.exists() and not path.is_file()
            target = path if special else stack.enter_context(_draft_of(path.resolve()))
            binary: Any = stack.enter_context(target.open("wb"))
            if path.suffix == ".gz":
                binary = gzip.GzipFile("", "wb", 1, binary, mtime=0)
            yield stack.enter_context(io.TextIOWrapper(binary, encoding="utf-8", newline="\n"))
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InvalidInputError(f"Cannot write {os.fspath(file)!r}: {error.strerror}.") from error


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    # Opening a live SQLite file here would drop this process's locks on it, so its WAL is checked first.
    database = path.with_name(re.sub("-(wal|shm|lock)$", "", path.name))
    if Path(f"{database}-wal").exists() or (path.is_file() and _is_database(path)):
        raise InvalidInputError(f"{str(path)!r} is a database, and was left untouched. Name another file.")
    with tempfile.TemporaryDirectory(prefix=".feedbackbridge-", dir=path.parent) as folder:
        (draft := Path(folder, "draft")).touch(0o600)
        yield draft
        draft.replace(path)


def _is_database(path: Path) -> bool:
    with path.open("rb") as existing:
        return existing.read(len(_SQLITE)) == _SQLITE


@contextmanager
def reading(file: Input, encoding: str | None) -> Iterator[Iterator[Line]]:
    """The numbered lines of a text file, which may be gzipped. Each ends in a line feed, or the file does."""
    with ExitStack() as stack:
        with _read_errors(file):
            if isinstance(file, str | os.PathLike):
                binary: Any = stack.enter_context(Path(file).expanduser().open("rb"))
            elif hasattr(file, "readinto"):
                binary = io.BufferedReader(cast(io.RawIOBase, file))
                stack.callback(binary.detach)  # the caller's file stays open
            else:
                raise InvalidInputError(f"Give a path or a file opened in binary mode, not {quote(file)}.")
            if binary.peek(2).startswith(_GZIP):
                binary = gzip.GzipFile(fileobj=binary)
            start = binary.peek(len(_SQLITE))
        for signature, what in _NOT_TEXT.items():
            if start.startswith(signature):
                raise InvalidInputError(f"The file is {what}.")
        # A script may name one encoding for all its files, so a file that shows its own goes by that.
        own = json.detect_encoding(start)
        try:
            text = io.TextIOWrapper(binary, encoding if encoding and own == "utf-8" else own)
        except LookupError:
            raise InvalidInputError(f"Unknown encoding {quote(encoding)}. Try utf-8 or cp1252.") from None
        yield _lines(file, text)


@contextmanager
def _read_errors(file: Input) -> Iterator[None]:
    try:
        yield
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InvalidInputError(f"The gzip file is damaged: {error}. Nothing was imported.") from error
    except OSError as error:
        name = repr(os.fspath(file)) if isinstance(file, str | os.PathLike) else "the file"
        raise InvalidInputError(f"Cannot read {name}: {error.strerror or error}.") from error


def _lines(file: Input, text: TextIO) -> Iterator[Line]:
    number, encoding = 0, text.encoding.upper().removesuffix("-SIG")
    try:
        with _read_errors(file):
            for number, line in enumerate(iter(partial(text.readline, MOST_AT_ONCE), ""), 1):
                _check_size(number, line)
                # Files that were joined end to end have a byte order mark at each seam.
                yield number, line.lstrip("\ufeff")
    except UnicodeError as error:
        # A block is decoded at once, so the lines in it before the fault have not been counted.
        sound = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
        *whole, begun = re.split("\r\n?|\n", sound.decode(getattr(error, "encoding", "ascii"), "replace"))
        problem = (
            f"What follows {quote(begun[-60:])} is not {encoding} text. Save the file as UTF-8, "
            "or name its encoding (Excel's plain CSV is often --encoding cp1252)."
        )
        raise at_line(number + 1 + len(whole), problem) from None
