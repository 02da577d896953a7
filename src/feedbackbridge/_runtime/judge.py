"""The team's own language model, whatever its interface, and the threads on which it is asked."""

import inspect
import os
import threading
from collections import deque
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from typing import Any

from ..errors import InvalidInputError
from .telemetry import RareWarnings, cause_of, count

_AT_ONCE = 4
_MOST_WAITING = 1000
_MOST_UNANSWERED = 16  # calls that may be under way, counting those given up on, each of which keeps a thread


class Judge:
    """Asks the model questions. Its slowness and its errors never reach the caller.

    The threads are daemons, which an executor's are not, so a model that hangs cannot keep a program alive.
    """

    def __init__(self, model: object, wait: Callable[[Awaitable[Any]], Any]) -> None:
        # LangChain, then LlamaIndex.
        function = getattr(model, "invoke", None) or getattr(model, "complete", model)
        if not callable(function) or isinstance(model, type):
            raise InvalidInputError(
                "judge must be a function from a prompt to a text, or a LangChain or LlamaIndex language "
                f"model, not a {type(model).__name__}."
            )
        self._function: Callable[[str], Any] = function
        self._wait = wait
        self._warnings = RareWarnings()
        self._reset()

    def _reset(self) -> None:
        self._pid = os.getpid()
        self._changed = threading.Condition()
        self._jobs: deque[Callable[[], object]] = deque()
        self._running = 0
        self._calls = threading.Semaphore(_MOST_UNANSWERED)

    def _after_fork(self) -> None:
        if self._pid != os.getpid():
            self._reset()

    def ask(self, prompt: str, timeout: float = 30.0) -> str | None:
        """Gives the model's reply, or None if it fails or takes more than `timeout` seconds."""
        self._after_fork()
        if not self._calls.acquire(blocking=False):
            self.note_loss("its earlier calls have not returned")
            return None
        reply: Future[str] = Future()
        threading.Thread(
            target=self._call, args=(prompt, reply), name="feedbackbridge-judge", daemon=True
        ).start()
        try:
            return reply.result(timeout)
        except Exception as error:
            self.note_loss(cause_of(error))
            return None

    def _call(self, prompt: str, reply: Future[str]) -> None:
        try:
            given = self._function(prompt)
            reply.set_result(_text_of(self._wait(given) if inspect.isawaitable(given) else given))
        except Exception as error:
            reply.set_exception(error)
        finally:
            self._calls.release()

    def later(self, job: Callable[[], object]) -> None:
        """Runs `job` off the request path, unless too many are waiting already."""
        self._after_fork()
        with self._changed:
            if len(self._jobs) >= _MOST_WAITING:
                self.note_loss("it is too far behind; lower judge_share")
                return
            self._jobs.append(job)
            if self._running < _AT_ONCE:
                threading.Thread(target=self._work, name="feedbackbridge-judge", daemon=True).start()
                self._running += 1

    def _work(self) -> None:
        while True:
            with self._changed:
                if not self._jobs:
                    self._running -= 1
                    self._changed.notify_all()
                    return
                job = self._jobs.popleft()
            try:
                job()
            except Exception as error:
                self.note_loss(cause_of(error))

    def flush(self, timeout: float) -> None:
        """Waits up to `timeout` seconds for the jobs to finish."""
        self._after_fork()
        with self._changed:
            self._changed.wait_for(lambda: not self._running, min(timeout, threading.TIMEOUT_MAX))

    def close(self, timeout: float) -> None:
        """Waits like `flush`, and drops the jobs that have not started by then."""
        self.flush(timeout)
        with self._changed:
            self._jobs.clear()

    def note_loss(self, cause: str) -> None:
        count("failures", action="ask the judge", error="NoReading")
        self._warnings.warn(f"Went on without the judge's reading: {cause}.")


def _text_of(reply: object) -> str:
    text = getattr(reply, "text", reply)
    if not isinstance(text, str):
        raise InvalidInputError(f"the judge must return a string, not {type(reply).__name__}")
    return str(text)
