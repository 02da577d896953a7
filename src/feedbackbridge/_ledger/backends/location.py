"""From what the user names as the ledger to a database. No message here repeats a URL's password."""

import os
import re
from pathlib import Path

import platformdirs

from ..._model.validation import quote
from ...errors import IncompatibleLedgerError, InvalidInputError
from ..database import Database
from .sqlite import SQLiteDatabase

ENVIRONMENT_VARIABLE = "FEEDBACKBRIDGE_LEDGER"
DEFAULT_FILE = "feedbackbridge.db"

_ADVICE = "Give a file's path, such as ledger.db, or a URL that starts with postgresql://."
# One slash too, since pathlib folds two into one. A single letter is a Windows drive.
_OTHER_URL = re.compile(r"""[\s"']*([a-z][\w+.:-]+?):/|(file):""", re.IGNORECASE)
_KEYWORDS = re.compile(r"(^|\s)(host|dbname|password)\s*=")


def earlier_default() -> Path:
    """Where release 0.1 kept the one ledger of all an account's applications."""
    return platformdirs.user_data_path("feedbackbridge") / "ledger.db"


def default_location() -> str:
    if given := os.environ.get(ENVIRONMENT_VARIABLE):
        return given
    here, earlier = Path(DEFAULT_FILE).absolute(), earlier_default()
    # Only the user knows whose ledger that is, and an empty one would serve all that it withholds.
    if os.path.exists(earlier) and not os.path.exists(here):  # noqa: PTH110
        raise IncompatibleLedgerError(
            f"The default ledger is {str(here)!r}, which does not exist, but release 0.1 left one at "
            f"{str(earlier)!r}. Name the one that this application should use, as Bridge's first argument, "
            f"with --ledger or in ${ENVIRONMENT_VARIABLE}."
        )
    return str(here)


def open_database(location: str | os.PathLike[str] | None, *, create: bool, fsync: bool) -> Database:
    given = _text(default_location() if location is None else location)
    if given.startswith(("postgresql://", "postgres://")):
        try:
            from .postgres import PostgresDatabase
        except ImportError as error:
            raise IncompatibleLedgerError(
                "A PostgreSQL ledger needs the package psycopg. Install feedbackbridge's 'postgres' extra."
            ) from error
        return PostgresDatabase(given)
    path = file_path(given)
    # os.path answers False where pathlib raises, as for a folder that we may not enter yet.
    if not create and not os.path.exists(path):  # noqa: PTH110
        raise IncompatibleLedgerError(f"There is no ledger at {str(path)!r}. Check the path.")
    if os.path.exists(path) and not path.is_file():  # noqa: PTH110
        raise IncompatibleLedgerError(
            f"The ledger path {str(path)!r} is a {'folder' if path.is_dir() else 'device or pipe'}. "
            "Name a file, such as ledger.db."
        )
    return SQLiteDatabase(path, fsync=fsync)


def file_path(location: str | os.PathLike[str]) -> Path:
    given = _text(location)
    if given == ":memory:":
        raise InvalidInputError(
            "A ledger cannot be ':memory:', because outcomes must outlive the process. "
            "For a throwaway one, give a path in a temporary folder."
        )
    if url := _OTHER_URL.match(given):
        raise InvalidInputError(
            f"Cannot use this {(url[1] or url[2]).partition(':')[0]}: URL here. {_ADVICE}"
        )
    if _KEYWORDS.search(given):
        raise InvalidInputError(f"The ledger location looks like a list of connection keywords. {_ADVICE}")
    # Links are followed, so that every name for a file leads to the same lock.
    return Path(os.path.realpath(os.path.expanduser(given)))  # noqa: PTH111


def _text(location: object) -> str:
    if not isinstance(location, str | os.PathLike):
        raise InvalidInputError(f"The ledger location is of type {quote(type(location).__name__)}. {_ADVICE}")
    text = os.fsdecode(location)
    if not text.strip():
        raise InvalidInputError(f"The ledger location is empty. {_ADVICE}")
    if "\x00" in text:
        raise InvalidInputError(f"The ledger location holds a NUL character. {_ADVICE}")
    return text
