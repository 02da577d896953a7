"""Terminal output. Whatever users wrote is shown as text: never as markup, never as an escape sequence."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any, NamedTuple, TypeAlias

from ..insights._text import printable, to_json

_PIPE_WIDTH = 160
_UUID_WIDTH = 36


class Table(NamedTuple):
    """A heading that starts with ">" aligns its column to the right. A list in a cell gives several lines."""

    columns: Sequence[str]
    rows: Iterable[Sequence[object]]
    title: str = ""


Lines: TypeAlias = Iterator[str | Table]


class Result(NamedTuple):
    """What a command has to say."""

    value: object
    """For --json."""
    text: str | Iterable[str | Table]

    def show(self, as_json: bool) -> None:
        if as_json:
            print(to_json(self.value, indent=2), flush=True)
            return
        for each in [self.text] if isinstance(self.text, str) else self.text:
            if isinstance(each, Table):
                _print_table(*each)
            else:
                say(each)


def say(text: str = "", *, err: bool = False) -> None:
    """Prints one line. Control characters in it, line breaks too, are spelled out."""
    print(printable(text), file=sys.stderr if err else sys.stdout, flush=True)


def warn(text: str) -> None:
    say(f"warning: {text}", err=True)


def _print_table(columns: Sequence[str], rows: Iterable[Sequence[object]], title: str) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table as RichTable
    from rich.text import Text

    console = Console(width=None if sys.stdout.isatty() else _PIPE_WIDTH, highlight=False)
    table = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    cells = [[Text(_cell(value)) for value in row] for row in rows]
    headings = [Text(column.removeprefix(">")) for column in columns]
    sizes = [console.measure(Text("\n").join(column)) for column in zip(headings, *cells, strict=True)]
    widths = _widths(sizes, console.width - 3 * (len(columns) - 1))
    for column, heading, width in zip(columns, headings, widths, strict=True):
        justify: Any = "right" if column.startswith(">") else "left"
        table.add_column(heading, justify=justify, width=width, overflow="fold")
    for row in cells:
        table.add_row(*row)
    with console.capture() as captured:
        if title:
            console.print(Text(printable(title), style="bold"))
        console.print(table)
    print(*map(str.rstrip, captured.get().splitlines()), sep="\n", flush=True)


def _widths(sizes: Sequence[tuple[int, int]], room: int) -> list[int]:
    """Wraps prose first, so that an id can be copied. Rich's own choice breaks ids, or drops columns."""
    words, widths = [min(word, _UUID_WIDTH) for word, _ in sizes], [line for _, line in sizes]
    while sum(widths) > max(room, len(widths)):
        widths[max(range(len(widths)), key=lambda n: (widths[n] > words[n], widths[n]))] -= 1
    return [max(1, width) for width in widths]


@contextmanager
def progress(label: str) -> Iterator[Callable[[int], None]]:
    """Gives a function that counts finished rows. It shows only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TimeElapsedColumn

    columns = SpinnerColumn(), "{task.description}", "{task.completed:,.0f} rows", TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as display:
        task = display.add_task(label, total=None)
        yield lambda rows: display.advance(task, rows)


def _cell(value: object) -> str:
    if isinstance(value, list):
        return "\n".join(map(_cell, value)) or "-"
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M}"
    if isinstance(value, int) and not isinstance(value, bool):
        return f"{value:,}"
    return "-" if value is None or value == "" else printable(str(value))
