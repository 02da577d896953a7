"""Who may read the files of a ledger."""

import os
from pathlib import Path

PRIVATE = 0o600


def create_private(path: Path) -> None:
    """Raises FileExistsError if something is there."""
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, PRIVATE))
