"""Copies a ledger whole into an empty one, of either database."""

from collections.abc import Callable

from ..errors import InvalidInputError
from . import migrations, settings
from .database import Session, first, insert
from .paging import pages


def copy(origin: Session, target: Session, progress: Callable[[int], None]) -> dict[str, int]:
    """Gives the number of rows in each table."""
    tables = migrations.primary_keys()
    if any(target.all(f"SELECT 1 FROM {table} LIMIT 1") for table in tables if table != "fb_meta"):
        raise InvalidInputError(
            "The target ledger is not empty, and was left untouched. Copy into a new one."
        )
    migrations.version(origin)  # refuses a later format, of which a copy would lose a part
    target.run("DELETE FROM fb_meta")
    copied = dict.fromkeys(tables, 0)
    for table in tables:
        columns = ", ".join(migrations.columns(table))
        for rows in pages(origin, table, columns):
            target.many(insert(table, columns), rows)
            copied[table] += len(rows)
            progress(len(rows))
    # The sequence, which is part of the last seq, is no table.
    settings.write(target, "seq", str(first(origin, "SELECT seq FROM fb_last_seq")))
    return copied
