"""See, prove and act on what a ledger learned. Each call takes a `Bridge`, and blocks while it reads.

In async code, run them with `asyncio.to_thread`.
"""

from .._ledger.views.narrowing import Scopes
from ._audit.auditing import Audit, Finding, apply_audit, audit
from ._replay.replaying import ReplayPlan, replay
from ._replay.report import Replay, Served
from ._report.page import report
from ._transfer.exporting import export
from ._transfer.importing import Imported, import_file
from ._transfer.training import export_training
from ._views.changes import Changes
from ._views.decisions import dismiss, resolve
from ._views.doctor import Check, Checkup, doctor
from ._views.gaps import Gap, close_gap, gaps
from ._views.interleaving import Interleaving
from ._views.judge import JudgeUsage
from ._views.learning import Learning, Suspect
from ._views.lookups import (
    FoundMemory,
    FoundOutcome,
    FoundRecall,
    FoundTurn,
    find_memories,
    find_scopes,
    find_turn,
    find_turns,
)
from ._views.marks import FoundMark
from ._views.outbox import Outbox, OutboxEntry, outbox, retry_outbox
from ._views.review import Note, Review, ReviewItem, ShownMemory, review
from ._views.stats import Activity, ArmStats, Comparison, Day, Stats, stats

__all__ = [
    "Activity",
    "ArmStats",
    "Audit",
    "Changes",
    "Check",
    "Checkup",
    "Comparison",
    "Day",
    "Finding",
    "FoundMark",
    "FoundMemory",
    "FoundOutcome",
    "FoundRecall",
    "FoundTurn",
    "Gap",
    "Imported",
    "Interleaving",
    "JudgeUsage",
    "Learning",
    "Note",
    "Outbox",
    "OutboxEntry",
    "Replay",
    "ReplayPlan",
    "Review",
    "ReviewItem",
    "Scopes",
    "Served",
    "ShownMemory",
    "Stats",
    "Suspect",
    "apply_audit",
    "audit",
    "close_gap",
    "dismiss",
    "doctor",
    "export",
    "export_training",
    "find_memories",
    "find_scopes",
    "find_turn",
    "find_turns",
    "gaps",
    "import_file",
    "outbox",
    "replay",
    "report",
    "resolve",
    "retry_outbox",
    "review",
    "stats",
]
