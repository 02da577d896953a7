"""The append-only log of recalls and outcomes, and the state derived from it. Private.

`store.py` has the `Ledger` that the rest of the package uses. Each job has its SQL in one place:

    recalls.py     the record of a search; owners.py says whose each scope is
    searching/     what a search reads (snapshots.py), and when its record is written (pending.py)
    feedback/      outcomes, answers and follow-ups, and the evidence and weights that they give
    correcting/    corrections, and the facts that searches read
    judging/       the judge's replies and marks
    erasing/       erasure and retention; whose_rows.py lists every table
    outbox.py      native feedback that is due to a vendor
    log.py         export, import and copying
    migrations.py  the tables
    backends/      SQLite and PostgreSQL, behind the protocol in database.py
"""

from .store import Ledger

__all__ = ["Ledger"]
