"""What the judge has cost."""

from dataclasses import dataclass

from ..._ledger.database import Session
from ..._ledger.recalls import DAY
from .._text import counted


@dataclass(frozen=True, kw_only=True)
class JudgeUsage:
    """What the judge was asked by every process on the ledger, over whole days in UTC."""

    calls: int = 0
    """Each retry is one. A stored reading is none."""
    characters: int = 0
    """Of the prompts or, for a `Judge` of your own, of the texts that it was given."""
    failures: int = 0
    """Calls that raised, took too long, or gave a reply of no use."""
    skipped: int = 0
    """Questions that were not asked, because the judge was down or too far behind."""
    seconds: float = 0.0

    def __str__(self) -> str:
        skipped = f", {self.skipped:,} not asked" if self.skipped else ""
        sent = f"{counted(self.calls, 'call')} with {counted(self.characters, 'character')}"
        return f"{sent}, {self.failures:,} failed{skipped}"


def usage(session: Session, since: float, until: float) -> JudgeUsage:
    sql = "SELECT day, calls, characters, failures, skipped, seconds FROM fb_judge_calls WHERE day >= ?"
    days = [row[1:] for row in session.all(sql, [int(since // DAY)]) if row[0] * DAY < until]
    calls, characters, failures, skipped, seconds = (sum(day[n] for day in days) for n in range(5))
    return JudgeUsage(calls=calls, characters=characters, failures=failures, skipped=skipped, seconds=seconds)
