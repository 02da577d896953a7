"""Reads and writes `fb_meta`: what a ledger remembers of itself, so that every process goes by the same."""

from .database import Database, Session, first


def read(session: Session, name: str) -> str | None:
    value: str | None = first(session, "SELECT value FROM fb_meta WHERE name = ?", [name])
    return value


def key(session: Session) -> bytes:
    """Gives the secret under which this ledger hashes texts and names."""
    return bytes.fromhex(read(session, "key") or "")


def write(session: Session, name: str, value: str) -> None:
    session.run(
        """INSERT INTO fb_meta (name, value) VALUES (?, ?)
           ON CONFLICT (name) DO UPDATE SET value = excluded.value""",
        [name, value],
    )


def remove(session: Session, name: str) -> None:
    session.run("DELETE FROM fb_meta WHERE name = ?", [name])


def settle(database: Database, name: str, value: str, *, overwrite: bool) -> str:
    """Stores a setting that is absent, or any under `overwrite`, and gives the one in force.

    It takes the write lock only for a change, so that an ordinary start waits for no writer.
    """
    with database.read() as session:
        stored = read(session, name)
    if stored is None or (overwrite and stored != value):
        with database.write() as session:
            if overwrite or (stored := read(session, name)) is None:
                write(session, name, stored := value)
    return stored
