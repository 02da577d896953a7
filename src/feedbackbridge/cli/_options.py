"""The options that commands share."""

import inspect
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Annotated, Any, TextIO, TypeAlias

import typer

from .._ledger.backends.location import DEFAULT_FILE, ENVIRONMENT_VARIABLE

Settings: TypeAlias = dict[str, Any]
Command: TypeAlias = Callable[..., Any]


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


Ledger = Annotated[
    str | None,
    typer.Option(
        "--ledger",
        metavar="PATH|URL",
        help=f"A SQLite path or a postgresql:// URL. By default ${ENVIRONMENT_VARIABLE}, "
        f"else {DEFAULT_FILE} in the working folder.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON instead of text.")]
Scope = Annotated[str | None, typer.Option("--scope", help="Only this user or other scope.")]
Source = Annotated[str | None, typer.Option("--source", help="Only this source, such as mem0.")]
WrapName = Annotated[
    str | None, typer.Option("--source", help="The name that your application gives in wrap(), if any.")
]
Rater = Annotated[str | None, typer.Option("--rater", help="Who says so.")]
Limit = Annotated[int, number_option("--limit", int, "The most rows in a table.", least=1, most=10**9)]
Trim = Annotated[
    bool, typer.Option("--trim", help="Show fewer memories, once answers show that the rest go unused.")
]
Judge = Annotated[
    str | None,
    typer.Option(
        "--judge",
        metavar="MODULE:NAME|openai:MODEL",
        help="Your language model, to find outdated memories and read answers. "
        "openai:MODEL reads $OPENAI_BASE_URL and $OPENAI_API_KEY.",
    ),
]
CLIENT = typer.Option(metavar="MODULE:NAME", help="Your memory client, or a function that makes one.")
Client = Annotated[str | None, CLIENT]
Encoding = Annotated[str | None, typer.Option(help="Needed if the file is neither UTF-8 nor UTF-16.")]
Output = Annotated[
    str,
    typer.Option("--output", "-o", metavar="FILE", help="Where to write: - is stdout, and .gz compresses."),
]


def _shared(
    forward: Annotated[bool, typer.Option(help="Queue native feedback for the vendor.")] = True,
    forward_reasons: Annotated[bool, typer.Option(help="Send the reason's text along.")] = True,
    holdout: Annotated[
        float | None, number_option("--holdout", float, "The share of turns in the vendor's order.", most=1)
    ] = None,
    interleave: Annotated[
        float | None,
        number_option("--interleave", float, "The share of turns that compare both orders.", most=1),
    ] = None,
    retention_days: Annotated[
        int | None,
        number_option("--retention-days", int, "How long the ledger keeps unrated recalls; 0 is for ever."),
    ] = None,
    judge: Judge = None,
    trim: Trim = False,
    ledger: Ledger = None,
    as_json: Json = False,
) -> None: ...


def with_settings(*names: str) -> Callable[[Command], Command]:
    """Adds these options of `_shared` to a command. Its first argument gets those that the user gave."""
    added = [inspect.signature(_shared).parameters[name] for name in names]

    def decorate(function: Command) -> Command:
        @wraps(function)
        def command(**given: Any) -> None:
            settings = {each.name: given[each.name] for each in added if given[each.name] != each.default}
            function(settings, **{name: value for name, value in given.items() if name not in names})

        _, *own = inspect.signature(function).parameters.values()
        command.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
        return command

    return decorate


def destination(output: str) -> str | TextIO:
    return sys.stdout if output == "-" else output


def narrowing(scope: str | None, source: str | None) -> str:
    """For a message that nothing was found, so that a mistyped filter shows."""
    given = [
        f"{name} {value!r}" for name, value in (("scope", scope), ("source", source)) if value is not None
    ]
    return f" for the {' and '.join(given)}" if given else ""
