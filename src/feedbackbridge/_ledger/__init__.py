"""The append-only log of recalls and outcomes, and the state derived from it. Private."""

from .store import Ledger

__all__ = ["Ledger"]
