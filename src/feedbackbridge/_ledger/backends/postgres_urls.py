"""Reads a PostgreSQL URL. No message here repeats any part of a password."""

import hashlib
import os
import re
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import Any

import platformdirs
import psycopg
from psycopg.conninfo import conninfo_to_dict

from ...errors import InvalidInputError

# Hosts add these for other drivers. We notice a pooler by ourselves, and `public` is the default schema.
_NEEDLESS = re.compile(r"pgbouncer=(true|false)|schema=public")
_CHOOSERS = {name: f"PG{name.upper()}" for name in ("host", "hostaddr", "port", "user", "options", "service")}
_CHOOSERS["dbname"] = "PGDATABASE"


def parse(url: str) -> dict[str, Any]:
    address, _, query = url.partition("?")
    parameters = [each for each in query.split("&") if not _NEEDLESS.fullmatch(each)]
    if (given := _parsed(f"{address}?{'&'.join(parameters)}".removesuffix("?"))) is not None:
        return given
    # With an @ further on, what looks like a parameter may be the end of a password.
    if "@" not in query and _parsed(address) is not None:
        known = {option.keyword.decode() for option in psycopg.pq.Conninfo.get_defaults()} | {"ssl"}
        names = [each.partition("=")[0] for each in parameters]
        # The same goes for what follows a password that is itself a parameter.
        for name in takewhile(lambda name: "password" not in name, names):
            if name == "schema":
                raise InvalidInputError(
                    "PostgreSQL has no URL parameter 'schema'. Write options=-csearch_path%3DNAME or, "
                    "behind a pooler, set search_path with ALTER ROLE."
                )
            if name not in known and re.fullmatch(r"\w{1,64}", name):
                raise InvalidInputError(
                    f"PostgreSQL has no URL parameter {name!r}. It may be for another driver: remove it."
                )
    raise InvalidInputError(
        "The PostgreSQL URL cannot be read. Write postgresql://user:password@host:port/database, "
        "and percent-encode characters such as @, / and % in the password."
    )


def journal_prefix(given: dict[str, Any]) -> Path:
    """Takes in all that can choose a ledger, so that no erasure is ever carried out on another."""
    chosen = [given.get(name) or os.environ.get(variable) for name, variable in _CHOOSERS.items()]
    digest = hashlib.sha256(ascii(chosen).encode()).hexdigest()[:24]
    return platformdirs.user_state_path("feedbackbridge") / f"{digest}-erasures"


def _parsed(url: str) -> dict[str, Any] | None:
    with suppress(psycopg.Error, UnicodeError):
        given = conninfo_to_dict(url)
        # An unescaped password spills into these parts, and from there into error messages.
        spilled = "@" in f"{given.get('host')}{given.get('dbname')}"
        if not spilled and re.fullmatch(r"[\d,]*", str(given.get("port", ""))):
            return given
    return None
