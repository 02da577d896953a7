"""Erasure accounts for every table."""

import pytest

from feedbackbridge._ledger import migrations
from feedbackbridge._ledger.erasing.whose_rows import TABLES, Rows

NEEDS = {
    Rows.OF_MEMORY: {"source", "scope", "memory_id"},
    Rows.OF_SCOPE: {"source", "scope"},
    Rows.OF_SOURCE: {"source"},
    Rows.OF_USER: {"user_id"},
    Rows.OF_ASKER: {"recall_id"},
    Rows.OF_OUTCOME: {"seq"},
}
PERSONAL = {"scope", "user_id", "rater", "turn_id", "recall_id", "memory_id", "text", "query"}


def test_every_table_says_whose_its_rows_are():
    assert set(TABLES) == set(migrations.primary_keys()), "List the table in _ledger/erasing/whose_rows.py."


@pytest.mark.parametrize("table", TABLES)
def test_a_tables_columns_fit_what_is_said_of_it(table):
    rows, columns = TABLES[table], set(migrations.columns(table))
    assert rows & ~Rows.EXPORTED
    assert all(columns >= needed for kind, needed in NEEDS.items() if kind in rows)
    if Rows.BY_HAND not in rows:
        assert "scope" not in columns or Rows.OF_SCOPE in rows
        assert "user_id" not in columns or Rows.OF_USER in rows
    if Rows.NOBODYS in rows:
        assert not columns & PERSONAL
