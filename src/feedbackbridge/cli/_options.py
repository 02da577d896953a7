"""The options that commands share, and the bridge that they open."""

import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any, TextIO

import typer

from .._ledger.backends.location import DEFAULT_FILE, ENVIRONMENT_VARIABLE, default_location, file_path
from .._ledger.erasing.retention import Period
from .._runtime.telemetry import log
from ..bridge import Bridge
from ..errors import InvalidInputError, UnknownTargetError


def number_option(
    name: str, kind: Callable[[str], float], text: str, *, least: float = 0, most: float = 20_000
) -> Any:
    """Typer's own message for a bad number does not quote it."""

    def parse(given: str) -> float:
        with suppress(ValueError):
            if least <= (value := kind(given)) <= most:
                return value
        what = "a whole number" if kind is int else "a number"
        raise typer.BadParameter(f"{given!r} is not {what} from {least:,} to {most:,}.")

    return typer.Option(name, parser=parse, metavar="N", help=text)


LedgerOption = Annotated[
    str | None,
    typer.Option(
        "--ledger",
        metavar="PATH|URL",
        help=f"A SQLite path or a postgresql:// URL. By default ${ENVIRONMENT_VARIABLE}, "
        f"else {DEFAULT_FILE} in the working folder.",
    ),
]
RetentionOption = Annotated[
    int | None,
    number_option("--retention-days", int, "Set how long the ledger keeps unrated recalls; 0 is for ever."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON instead of text.")]
ScopeOption = Annotated[str | None, typer.Option("--scope", help="Only this user or other scope.")]
SourceOption = Annotated[str | None, typer.Option("--source", help="Only this source, such as mem0.")]
RaterOption = Annotated[str | None, typer.Option("--rater", help="Who says so.")]
LimitOption = Annotated[int, number_option("--limit", int, "The most rows in a table.", least=1, most=10**9)]
TrimOption = Annotated[
    bool, typer.Option("--trim", help="Show fewer memories, once answers show that the rest go unused.")
]
JudgeOption = Annotated[
    str | None,
    typer.Option(
        "--judge",
        metavar="MODULE:NAME|openai:MODEL",
        help="Your language model, to find outdated memories and read answers. "
        "openai:MODEL reads $OPENAI_BASE_URL and $OPENAI_API_KEY.",
    ),
]
CLIENT = typer.Option(metavar="MODULE:NAME", help="Your memory client, or a function that makes one.")
ClientOption = Annotated[str | None, CLIENT]
EncodingOption = Annotated[str | None, typer.Option(help="Needed if the file is neither UTF-8 nor UTF-16.")]
OutputOption = Annotated[
    str,
    typer.Option("--output", "-o", metavar="FILE", help="Where to write: - is stdout, and .gz compresses."),
]
ForwardOption = Annotated[bool, typer.Option(help="Queue native feedback for the vendor.")]
ForwardReasonsOption = Annotated[bool, typer.Option(help="Send the reason's text along.")]


def retention_period(days: int | None) -> Period:
    """Reads --retention-days. Without it, the ledger's own period stands."""
    return "ledger" if days is None else days or None


def absence(ledger: str | None) -> str | None:
    """What to tell the user, if opening this ledger would create a file."""
    location = ledger_location(ledger)
    if location.startswith(("postgresql://", "postgres://")) or file_path(location).exists():
        return None
    return (
        f"There is no ledger at {location!r}. "
        f"Give your application's ledger with --ledger or ${ENVIRONMENT_VARIABLE}."
    )


def open_bridge(ledger: str | None, *, create: bool = False, **options: Any) -> Bridge:
    """A mistyped path must not leave an empty ledger behind, so only `create` makes one."""
    if not create and (problem := absence(ledger)):
        raise InvalidInputError(problem)
    # A ledger that is down is about to raise, so the warning that searches will go on only repeats that.
    was_disabled, log.disabled = log.disabled, not create
    try:
        return Bridge(ledger_location(ledger), **options)
    finally:
        log.disabled = was_disabled


@contextmanager
def importing_bridge(ledger: str | None, *, keep: bool, **options: Any) -> Iterator[Bridge]:
    """A ledger that does not exist yet is built aside, and gets its name only if the import succeeds."""
    if not (problem := absence(ledger)):
        with open_bridge(ledger, **options) as bridge:
            yield bridge
        return
    path = file_path(ledger_location(ledger))
    if (leftover := Path(f"{path}-wal")).exists():
        # SQLite would replay it over the new file.
        raise InvalidInputError(
            f"{str(leftover)!r} is left from an earlier ledger. Stop what uses it and move it away, "
            "or name another ledger."
        )
    nearest = next(folder for folder in path.parents if folder.exists())
    with tempfile.TemporaryDirectory(prefix=".feedbackbridge-", dir=nearest) as folder:
        draft = Path(folder, path.name)
        try:
            with open_bridge(str(draft), create=True, **options) as bridge:
                yield bridge
        except UnknownTargetError:
            raise InvalidInputError(problem) from None
        if keep:
            if path.exists():
                raise InvalidInputError(
                    f"Something else created {str(path)!r} meanwhile. Nothing was imported."
                )
            path.parent.mkdir(0o700, parents=True, exist_ok=True)
            draft.rename(path)


def destination(output: str) -> str | TextIO:
    return sys.stdout if output == "-" else output


def narrowing(scope: str | None, source: str | None) -> str:
    """For a message that nothing was found, so that a mistyped filter shows."""
    given = [
        f"{name} {value!r}" for name, value in (("scope", scope), ("source", source)) if value is not None
    ]
    return f" for the {' and '.join(given)}" if given else ""


def ledger_location(ledger: str | None) -> str:
    if ledger is not None and not ledger.strip():
        raise InvalidInputError(f"--ledger {ledger!r} is empty. Give a path or a postgresql:// URL.")
    return ledger or default_location()
