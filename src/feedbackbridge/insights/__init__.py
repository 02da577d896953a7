"""See, prove and act on what a ledger learned. Each call takes a `Bridge`, and blocks while it reads.

In async code, run them with `asyncio.to_thread`.
"""

from ._audit import Audit, Finding, apply_audit, audit
from ._doctor import Check, Checkup, doctor
from ._gaps import Gap, close_gap, gaps
from ._lookups.memories import FoundMark, FoundMemory, find_memories, find_scopes
from ._lookups.turns import FoundOutcome, FoundRecall, FoundTurn, find_turn, find_turns
from ._narrowing import Scopes
from ._outbox import Outbox, OutboxEntry, outbox, retry_outbox
from ._replay import Replay, ReplayPlan, Served, replay
from ._report.rendering import report
from ._review.decisions import dismiss, resolve
from ._review.items import Note, ReviewItem, ShownMemory
from ._review.pages import Review, review
from ._stats.arms import ArmStats, Comparison
from ._stats.changes import Activity, Changes
from ._stats.interleaving import Interleaving
from ._stats.learning import Learning, Suspect
from ._stats.summary import Day, JudgeUsage, Stats, stats
from ._transfer.exporting import export
from ._transfer.importing import Imported, import_file
from ._transfer.training import export_training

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
