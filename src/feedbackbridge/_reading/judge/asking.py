"""Asks the judge: once for the same texts, within bounds, and so that its faults reach no caller."""

import atexit
import inspect
import json
import threading
import time
import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import Any

import tenacity

from ..._ledger import Ledger
from ..._ledger.erasing import tombstones
from ..._ledger.judging import replies
from ..._ledger.judging.replies import Subject, Usage
from ..._ledger.recalls import DAY
from ..._model.values import Candidate
from ..._runtime.telemetry import RareWarnings, cause_of, count
from ..._runtime.vendor_errors import http_failure
from ..._runtime.workers import NoAnswerError, TimedCalls, Workers
from ...errors import LedgerError
from . import prompts
from .pacing import Background, Pace
from .prompts import PromptedJudge
from .protocol import Endings, Judge, NonsenseError, Reading, checked_endings, checked_reading

MOST_MEMORIES = 50
"""In one call of `outdated`, and of each kind in one call of `read`."""
TIMEOUT = 30.0

_LONGEST_TEXT = 4000
_MEMORY_CHARACTERS = 24_000
_ATTEMPTS = 3
_MOST_OVERDUE = 12
_LONGEST_RETRY_WAIT = 10.0
_BACKOFF = tenacity.wait_exponential(multiplier=0.2) + tenacity.wait_random(0, 0.2)
_CLAIM_SECONDS = _ATTEMPTS * (TIMEOUT + _LONGEST_RETRY_WAIT)
_POLL_SECONDS = 0.1
_CLOSING_SECONDS = 2.0
_NONSENSE = "null"
"""Stored for a day in place of a reply that was of no use, since asking again at once would buy the same."""


class Asker:
    """Its questions block, and give None where there is no reading. Put them in a job for `later`."""

    def __init__(self, judge: Judge, ledger: Ledger) -> None:
        self._judge, self._ledger = judge, ledger
        self._background = Background(ledger.workers, lambda error: self._note_loss(cause_of(error)))
        self._calls = TimedCalls("judge", _MOST_OVERDUE)
        self._pace, self._closed, self._warnings = Pace(), threading.Event(), RareWarnings()
        self._skipped = 0  # since the last count in the ledger
        _open.add(self)

    def endings(self, subject: Subject, memories: Sequence[Candidate]) -> tuple[Endings | None, bool]:
        """`memories` are of one scope, oldest first. Of too many, the newest are judged.

        Also says whether the judge replied at all.
        """
        first = max(0, len(memories) - MOST_MEMORIES)
        texts = _fitted([each.text for each in memories[first:]])
        sent = [replace(each, text=text) for each, text in zip(memories[first:], texts, strict=True)]

        def ask() -> list[list[Any]]:
            endings = checked_endings(self._awaited(self._judge.outdated(sent)), len(sent))
            return [
                [old, end if isinstance(end, int) else end.astimezone(UTC).isoformat()]
                for old, end in endings.items()
            ]

        question = [(each.text, each.created_at and each.created_at.timestamp()) for each in sent]
        size = self._size(partial(prompts.outdated_prompt, sent), texts)
        reply = self._once(subject, question, size, ask)
        if reply in (None, _NONSENSE):
            return None, reply is not None
        return {
            first + old: first + end if isinstance(end, int) else datetime.fromisoformat(end)
            for old, end in json.loads(reply or "")
        }, True

    def read(
        self,
        subject: Subject,
        question: str,
        shown: Sequence[str],
        unshown: Sequence[str],
        answer: str,
        followup: str | None,
    ) -> Reading | None:
        """A stored reading has no `fact`, since that is a text."""
        texts = _fitted([*shown, *unshown])
        question, answer, followup = _clipped(question), _clipped(answer), followup and _clipped(followup)
        sent = (question, texts[: len(shown)], texts[len(shown) :], answer, followup)
        facts: list[str | None] = [None]

        def ask() -> list[Any]:
            found = checked_reading(self._awaited(self._judge.read(*sent)), len(shown), len(unshown))
            facts.append(found.fact)
            return [found.used, found.missed, found.answered, found.reaction]

        size = self._size(partial(prompts.reading_prompt, *sent), [question, *texts, answer, followup or ""])
        reply = self._once(subject, sent, size, ask)
        if reply is None or reply == _NONSENSE:
            return None
        return replace(Reading(*json.loads(reply)), fact=facts[-1])

    def later(self, job: Callable[[], object], lane: object = None) -> bool:
        """Runs `job` in the background, after the earlier ones of its `lane`. False if it was dropped."""
        if self._closed.is_set():
            return False
        if not (queued := self._background.later(job, lane)):
            self._skip("it is too far behind; lower judge_share")
        return queued

    @property
    def is_closed(self) -> bool:
        return self._closed.is_set()

    def within_time(self, call: Callable[[], Any]) -> Any:
        """For a job's call to a vendor, which may hang as a judge may."""
        return self._calls.within(TIMEOUT, call)

    def flush(self, timeout: float) -> None:
        self._background.flush(timeout)
        if self._skipped:
            with suppress(LedgerError), self._ledger.database.write(unless_down=True) as session:
                replies.count(session, Usage(skipped=self._take_skipped()))

    def close(self) -> None:
        if not self._closed.is_set():
            self.flush(_CLOSING_SECONDS)
        self._closed.set()
        self._background.drop_waiting()

    def _awaited(self, given: object) -> object:
        return self._ledger.workers.wait(given) if inspect.isawaitable(given) else given

    def _size(self, prompt: Callable[[], str], texts: Sequence[str]) -> int:
        return len(prompt()) if isinstance(self._judge, PromptedJudge) else sum(map(len, texts))

    def _once(self, subject: Subject, question: object, size: int, ask: Callable[[], object]) -> str | None:
        """Gives the reply as JSON: a stored one, another worker's, or that of a call made now."""
        give_up_at = time.monotonic() + TIMEOUT
        while not self._closed.is_set():
            with self._ledger.read() as session:
                key = replies.key_of(session, question)
                reply, taken = replies.look_up(session, key)
            if reply is not None:
                return reply
            if self._pace.is_resting:
                self._skip("it has been failing, and is left alone for a while")
                return None
            if not taken:
                if self._closed.wait(self._pace.next_call_in()):
                    return None
                with self._ledger.write() as session:
                    scopes = [subject.scope, *subject.other_scopes]
                    if tombstones.erased_since(
                        session, subject.since, subject.source, scopes, subject.memory_ids
                    ):
                        return None
                    if ours := replies.look_up(session, key) == (None, False):
                        replies.claim(session, key, subject, _CLAIM_SECONDS)
                        replies.count(session, Usage(1, size, skipped=self._take_skipped()))
                if ours:
                    return self._call(key, size, ask)
            if time.monotonic() > give_up_at:
                return None
            self._closed.wait(_POLL_SECONDS)
        return None

    def _call(self, key: str, size: int, ask: Callable[[], object]) -> str | None:
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(_is_worth_another_try),
            wait=partial(_retry_wait, self._ledger.workers),
            stop=tenacity.stop_after_attempt(_ATTEMPTS) | tenacity.stop_when_event_set(self._closed),
            reraise=True,
        )
        started, failure, until = time.monotonic(), None, None
        reply: str | None
        try:
            reply = json.dumps(retrying(self._calls.within, TIMEOUT, ask))
            self._pace.note_reply()
        except NonsenseError as error:
            reply, failure, until = _NONSENSE, str(error), time.time() + DAY
        except Exception as error:
            status, retry_after = http_failure(error)
            reply, failure = None, cause_of(error) + (f" (HTTP {status})" if status else "")
            self._pace.note_failure(retry_after)
        if self._closed.is_set():
            return None
        if failure:
            self._note_loss(failure)
        retries = retrying.statistics["attempt_number"] - 1
        usage = Usage(retries, retries * size, retries + bool(failure), seconds=time.monotonic() - started)
        with self._ledger.write() as session:
            replies.count(session, usage, replied=not failure, failure=failure)
            return replies.settle(session, key, reply, until)

    def _skip(self, cause: str) -> None:
        self._skipped += 1
        self._note_loss(cause)

    def _take_skipped(self) -> int:
        skipped, self._skipped = self._skipped, 0
        return skipped

    def _note_loss(self, cause: str) -> None:
        if not self._closed.is_set():
            count("failures", action="ask the judge", error="NoReading")
            self._warnings.warn(f"Went on without the judge's reading: {cause}.")


_open: weakref.WeakSet[Asker] = weakref.WeakSet()


@atexit.register
def _close_all() -> None:
    """A short script may end just after a write, without closing its bridge."""
    for asker in list(_open):
        asker.close()


def _is_worth_another_try(error: BaseException) -> bool:
    if not isinstance(error, Exception) or isinstance(error, NonsenseError | NoAnswerError):
        return False
    status, retry_after = http_failure(error)
    refused = status is not None and status < 500 and status not in (408, 429)
    return not refused and (retry_after or 0) <= _LONGEST_RETRY_WAIT


def _retry_wait(workers: Workers, state: tenacity.RetryCallState) -> float:
    error = state.outcome and state.outcome.exception()
    asked_for = http_failure(error).retry_after if isinstance(error, Exception) else None
    return max(asked_for or 0.0, workers.pause(_BACKOFF(state)))


def _fitted(texts: Sequence[str]) -> list[str]:
    """Shortens the longest texts until they all fit into one call."""
    most = _LONGEST_TEXT
    while sum(min(len(text), most) for text in texts) > _MEMORY_CHARACTERS:
        most = most * 3 // 4
    return [_clipped(text, most) for text in texts]


def _clipped(text: str, most: int = _LONGEST_TEXT) -> str:
    """Of a long text, gives the two ends."""
    half = (most - 3) // 2
    return text if len(text) <= most else f"{text[:half]} … {text[-half:]}"
