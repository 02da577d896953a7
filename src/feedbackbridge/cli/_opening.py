"""Opens the bridge that a command works on."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Any

from .._ledger.backends.location import ENVIRONMENT_VARIABLE, default_location, file_path
from .._runtime.telemetry import log
from ..bridge import Bridge
from ..errors import InvalidInputError, UnknownTargetError
from ._loading import load_judge
from ._options import Command, Settings, with_settings


def on_ledger(*names: str) -> Callable[[Command], Command]:
    """Makes a command of a function that takes an open bridge, and gives a result unless it wrote to stdout.

    The command gets --ledger and --json, and an option for each of the named settings of the bridge.
    """

    def decorate(function: Command) -> Command:
        @with_settings(*names, "ledger", "as_json")
        @wraps(function)
        def command(settings: Settings, **given: Any) -> None:
            as_json = settings.pop("as_json", False)
            with open_bridge(**settings) as bridge:
                result = function(bridge, **given)
            if result:
                result.show(as_json)

        return command

    return decorate


def absence(ledger: str | None) -> str | None:
    """What to tell the user, if opening this ledger would create a file."""
    location = ledger_location(ledger)
    if location.startswith(("postgresql://", "postgres://")) or file_path(location).exists():
        return None
    return (
        f"There is no ledger at {location!r}. "
        f"Give your application's ledger with --ledger or ${ENVIRONMENT_VARIABLE}."
    )


def open_bridge(ledger: str | None = None, *, create: bool = False, **options: Any) -> Bridge:
    """A mistyped path must not leave an empty ledger behind, so only `create` makes one."""
    if not create and (problem := absence(ledger)):
        raise InvalidInputError(problem)
    options["judge"] = load_judge(options.get("judge"))
    if options.get("retention_days") == 0:
        options["retention_days"] = None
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


def ledger_location(ledger: str | None) -> str:
    if ledger is not None and not ledger.strip():
        raise InvalidInputError(f"--ledger {ledger!r} is empty. Give a path or a postgresql:// URL.")
    return ledger or default_location()
