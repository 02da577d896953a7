"""What the judge has cost, and whether it is working."""

import time
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from ..._ledger.database import Session
from ..._ledger.searching.recalls import DAY
from ..._model.values import Candidate
from ...bridge import Bridge, parts_of
from .._access import scratch_bridge
from .._text import counted

_SLOW_SECONDS = 10.0
_MOST_FAILURES = 0.2  # as a share of the calls
_UNHARMED = "Searches and writes do not wait for it, but outdated memories may stand unmarked."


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


def health(bridge: Bridge) -> tuple[bool, str] | None:
    """Says whether the judge has worked since yesterday, and how. None if it has not been asked."""
    now = time.time()
    with parts_of(bridge).ledger.read() as session:
        used = usage(session, now - DAY, now + DAY)
        sql = "SELECT replied_at, failed_at, failure FROM fb_judge_calls WHERE day >= ?"
        days = session.all(sql, [int(now // DAY) - 1])
        sql = "SELECT min(at) FROM fb_readings WHERE at > ? AND reply IS NULL AND until > ?"
        [(oldest_call,)] = session.all(sql, [now - DAY, now])
    if not (used.calls or used.skipped):
        return None
    replied_at = max((day[0] or 0 for day in days), default=0)
    failed_at, failure = max(((day[1] or 0, day[2] or "") for day in days), default=(0, ""))
    waited, mean = now - (oldest_call or now), used.seconds / max(used.calls, 1)
    problems = {
        f"Its last call failed: {failure}.": failed_at > replied_at,
        f"A call has had no answer for {waited:.0f} s.": oldest_call
        and (waited > _SLOW_SECONDS or not replied_at),
        f"It is slow: a call takes {mean:.0f} s.": mean > _SLOW_SECONDS,
        f"It fails often, last with: {failure}.": used.failures > _MOST_FAILURES * used.calls + 1,
        "It could not keep up. Lower judge_share, or use a faster model.": used.skipped
        > _MOST_FAILURES * used.calls,
    }
    problem = next((text for text, applies in problems.items() if applies), None)
    detail = f"Since yesterday: {used}."
    return (False, f"{problem} {detail} {_UNHARMED}") if problem else (True, detail)


def trial(judge: object) -> tuple[bool, str]:
    """Has a judge read two made-up memories in a scratch ledger, which takes one call."""
    now = datetime.now(UTC)
    found = [
        Candidate("old", "Lives in Lisbon", created_at=now - timedelta(days=300)),
        Candidate("new", "Moved from Lisbon to Porto", created_at=now),
    ]
    with scratch_bridge(judge=judge, strict=True) as scratch:
        recall = scratch.rank("Where do I live?", found, scope="trial")
        scratch.flush()
        works, detail = health(scratch) or (False, "It was not asked.")
        [page] = scratch.preview(recall)
    if not works:
        return False, detail.partition(" Since yesterday")[0]
    if [item.text for item in page.items] != [found[1].text, f"[outdated] {found[0].text}"]:
        return False, "It replied, but did not see that a move ends an old address. Use a more capable model."
    return True, "It saw that a move ends an old address."
