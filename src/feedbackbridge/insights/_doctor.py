"""Checks a setup, from the ledger to a rating that really changes the next recall."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from importlib import metadata
from typing import Any, Literal

from packaging.requirements import Requirement

from .._ledger import log
from .._ledger.recalls import DAY
from .._model.validation import quote
from .._model.values import Candidate, Recall
from .._runtime import flows
from ..adapter import Adapter
from ..bridge import Bridge, parts_of
from ..errors import FeedbackBridgeError, InvalidInputError, LedgerError
from ._access import scratch_bridge, unwrapped
from ._outbox import outbox
from ._stats.learning import suspects_warning, thumb_warnings
from ._stats.summary import Stats, stats, usage
from ._text import counted

_OVERDUE_SECONDS = 3600
_TRIAL_K = 5
_RECENT_RECALLS = 100_000
_SLOW_SECONDS = 10.0
_MOST_FAILURES = 0.2  # as a share of the calls
_UNHARMED = "Searches and writes do not wait for it, but outdated memories may stand unmarked."


@dataclass(frozen=True)
class Check:
    name: str
    status: Literal["ok", "warning", "failed", "skipped"]
    detail: str


@dataclass(frozen=True)
class Checkup:
    ok: bool
    """Nothing failed. There may be warnings."""
    checks: tuple[Check, ...]

    def __iter__(self) -> Iterator[Check]:
        return iter(self.checks)


def doctor(
    bridge: Bridge, client: object = None, *, query: str | None = None, scope: str | None = None
) -> Checkup:
    """Checks the ledger, whether each source is learning, the outbox, the installed SDKs, and a client.

    These are its checks, by name:

    - `ledger` warns if the file does not exist. It fails if the ledger cannot be read or written, or a
      restore is unfinished.
    - `ratings` warns if no recall is recorded, or none is rated or answered.
    - `learning` warns if a source is not learning, and says what it lacks.
    - `thumbs` warns if nearly all thumbs are down, or 0 seems to stand for a thumb down.
    - `suspects` warns if the reports of a rater or scope disagree with the rest.
    - `judge` warns if the judge is down, slow or too far behind, or gives replies of no use.
    - `mode` warns if the bridge is in shadow mode.
    - `erasures` warns if an erasure is still due.
    - `outbox` warns if native feedback has failed, may not have arrived, or has waited over an hour.
    - `sdks` warns if an installed SDK is outside the supported range.
    - `client` fails if no adapter handles the client.
    - `settings` warns if a vendor's setting interferes, such as Mem0's Memory Decay.
    - `trial` fails if the rated memory stays first, or the search raises. It warns if the query finds
      nothing, or the control moves too.

    The trial searches, reports the first result `unhelpful` (`wrong`, if it is the only one) and searches
    again. A third search, which has no rating behind it, is the control.

    Args:
        bridge: The bridge to check.
        client: A memory client, wrapped or not.
        query: With `scope`, tries whether a rating changes this query's next recall. The trial makes a few
            searches, keeps its ratings in a scratch ledger, and writes nothing to the vendor.
        scope: The scope that the trial searches.
    """
    return checkup([*ledger_checks(bridge)], client, query, scope, like=bridge)


def checkup(
    earlier: list[Check], client: object, query: str | None, scope: str | None, like: Bridge | None = None
) -> Checkup:
    if client is None and (query is not None or scope is not None):
        raise InvalidInputError(f"The trial with {quote(query or scope)} needs a client to search.")
    if (query is None) != (scope is None):
        raise InvalidInputError(
            f"The trial needs both a query and a scope, and got only {quote(query or scope)}."
        )
    checks = [*earlier, *_sdk_checks(), *_client_checks(client, query, scope, like)]
    return Checkup(all(check.status != "failed" for check in checks), tuple(checks))


def ledger_checks(bridge: Bridge) -> Iterator[Check]:
    ledger = parts_of(bridge).ledger
    if due := ledger.erasures.due():
        waited = time.time() - min(each.at for each in due)
        yield Check(
            "erasures",
            "warning",
            f"{counted(len(due), 'erasure')} still due, the oldest for {waited:,.0f} s. A running "
            "application keeps trying, and bridge.flush() tries now.",
        )
    try:
        facts = ledger.describe()
        with ledger.write() as session:
            session.run("UPDATE fb_meta SET value = value WHERE name = 'version'")
            restoring = log.unfinished_restore(session) is not None
        found = stats(bridge, newest=_RECENT_RECALLS)
        waiting, judge_health = outbox(bridge, limit=0), _judge_check(bridge)
    except LedgerError as error:
        yield Check("ledger", "failed", str(error))
        return
    database = f"{facts['database']} {facts['database_version']}, format {facts['format_version']}"
    yield Check("ledger", "ok", f"{facts['location']} can be read and written ({database}).")
    if restoring:
        yield Check(
            "ledger", "failed", "A restore is unfinished. If it has stopped, import the same log again."
        )
    yield from _learning_checks(found)
    if judge_health:
        yield judge_health
    if parts_of(bridge).options.shadow:
        yield Check("mode", "warning", "Shadow mode is on, so callers get the vendor's results untouched.")

    queued, troubled = waiting.total("queued"), waiting.total("failed") + waiting.total("unknown")
    waited = time.time() - waiting.oldest_queued_at.timestamp() if waiting.oldest_queued_at else 0
    detail = f"{queued:,} queued, {troubled:,} failed or in doubt."
    if waited > _OVERDUE_SECONDS:
        detail += (
            f" The oldest has waited {waited / 3600:.0f} h; only a process that wraps its client can send it."
        )
    if troubled or waited > _OVERDUE_SECONDS:
        yield Check("outbox", "warning", f"{detail} See 'feedbackbridge outbox'.")
    else:
        yield Check("outbox", "ok", detail)


def _judge_check(bridge: Bridge) -> Check | None:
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
    if problem:
        return Check("judge", "warning", f"{problem} {detail} {_UNHARMED}")
    return Check("judge", "ok", detail)


def judge_trial(judge: object) -> Check:
    """Has a judge read two made-up memories in a scratch ledger, which takes one call."""
    now = datetime.now(UTC)
    found = [
        Candidate("old", "Lives in Lisbon", created_at=now - timedelta(days=300)),
        Candidate("new", "Moved from Lisbon to Porto", created_at=now),
    ]
    with scratch_bridge(judge=judge, strict=True) as scratch:
        recall = scratch.rank("Where do I live?", found, scope="trial")
        scratch.flush()
        health = _judge_check(scratch) or Check("judge", "failed", "It was not asked.")
        [page] = scratch.preview(recall)
    if health.status != "ok":
        return Check("judge trial", "failed", health.detail.partition(" Since yesterday")[0])
    if [item.text for item in page.items] != [found[1].text, f"[outdated] {found[0].text}"]:
        problem = "It replied, but did not see that a move ends an old address. Use a more capable model."
        return Check("judge trial", "failed", problem)
    return Check("judge trial", "ok", "It saw that a move ends an old address.")


def _learning_checks(found: Stats) -> Iterator[Check]:
    recalls = ("the newest " if found.window_start else "") + counted(found.recalls, "recall")
    if found.rated_recalls or found.answered_recalls:
        answered = f" {found.answered_recalls:,} answered." if found.answered_recalls else ""
        yield Check("ratings", "ok", f"{found.rated_recalls:,} of {recalls} rated.{answered}")
    elif found.recalls:
        advice = "Call bridge.record_answer() or bridge.outcome()."
        yield Check("ratings", "warning", f"None of {recalls} is rated or answered. {advice}")
    else:
        yield Check("ratings", "warning", "No recall is recorded. Does your application use this ledger?")
    for source, state in found.learning.items():
        yield Check("learning", "ok" if state.on else "warning", f"{source}: {state.summary}")
    yield from (Check("thumbs", "warning", warning) for warning in thumb_warnings(found.verdicts))
    yield from (Check("suspects", "warning", warning) for warning in suspects_warning(found.suspects))


def _sdk_checks() -> Iterator[Check]:
    """Holds each installed SDK against the range of the extra that would install it."""
    supported, unsupported = [], []
    listed = map(Requirement, metadata.requires("feedbackbridge") or ())
    ranges = {each.name: each.specifier for each in listed if each.marker and each.specifier}
    for name, bounds in sorted(ranges.items()):
        try:
            version = metadata.version(name)
        except metadata.PackageNotFoundError:
            continue
        if bounds.contains(version, prereleases=True):
            supported.append(f"{name} {version}")
        else:
            unsupported.append(f"{name} {version} is not supported. Install '{name}{bounds}'.")
    if supported or not unsupported:
        yield Check("sdks", "ok", ", ".join(supported) or "None is installed; bridge.rank() needs none.")
    yield from (Check("sdks", "warning", problem) for problem in unsupported)


def _client_checks(client: Any, query: str | None, scope: str | None, like: Bridge | None) -> Iterator[Check]:
    if client is None:
        yield Check(
            "client", "skipped", "Give a client to check its settings, and a query and scope for a trial."
        )
        return
    try:
        client, adapter, _ = unwrapped(client)
    except FeedbackBridgeError as error:
        yield Check("client", "failed", str(error))
        return
    policy = parts_of(like).options.policy if like else None
    with scratch_bridge(policy=policy, strict=True, forward=False) as scratch:
        # An async client's connections belong to the loop that the application's bridge ran it on.
        parts, lent = parts_of(scratch), parts_of(like or scratch).workers
        try:
            warnings = flows.run(adapter.diagnose(client), lent)
        except Exception as error:
            warnings = [f"The {adapter.name} settings could not be read: {_cause(error)}"]
        yield from (Check("settings", "warning", warning) for warning in warnings)
        if not warnings:
            yield Check("settings", "ok", f"No {adapter.name} setting is known to interfere.")
        if query is None or scope is None:
            yield Check("trial", "skipped", "Give a query and a scope to try a rating.")
            return
        own, parts.workers = parts.workers, lent
        try:
            yield from _trial(scratch, adapter, client, query, scope)
        except Exception as error:
            yield Check("trial", "failed", f"The search for {quote(query)} raised {_cause(error)}")
        finally:
            parts.workers = own


def _trial(scratch: Bridge, adapter: Adapter, client: Any, query: str, scope: str) -> Iterator[Check]:
    # Evidence never crosses sources, so the control is the same client under a name that gets no rating.
    rated, control = (scratch.wrap(client, adapter=adapter, name=name) for name in ("rated", "control"))

    def search(wrapped: object) -> tuple[Recall, list[str]]:
        recall = scratch.search(wrapped, query, scope=scope, k=_TRIAL_K)
        return recall, [item.id for item in recall.items]

    recall, before = search(rated)
    if not before:
        yield Check("trial", "warning", f"{quote(query)} finds nothing to rate in the scope {quote(scope)}.")
        return
    top, verdict = before[0], "unhelpful" if len(before) > 1 else "wrong"
    scratch.outcome(recall, verdict, memory_ids=[top])
    after, unrated = search(rated)[1], search(control)[1]
    said = f"After '{verdict}', the first result ({quote(top)})"
    if after[:1] == [top]:
        yield Check("trial", "failed", f"{said} still came first.")
    elif unrated[:1] != [top]:
        yield Check(
            "trial", "warning", f"{said} moved, but so it did in the unrated control. Try another query."
        )
    else:
        moved = f"fell to place {after.index(top) + 1}" if top in after else "was no longer shown"
        yield Check("trial", "ok", f"{said} {moved}. In the unrated control it stayed first.")


def _cause(error: Exception) -> str:
    return f"{type(error).__name__}: {str(error)[:300]}"
