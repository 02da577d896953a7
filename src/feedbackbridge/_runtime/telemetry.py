"""Logging, and OpenTelemetry where it is installed. Neither is ever given a user's text.

No span or count holds a scope or a rater either. These are their names, each after `feedbackbridge.`, and
their attributes. A span that fails also has `error.type`.

    rank        span   source, arm, candidates, shown
    outcome     span   verdict, named
    answer      span   shown, used
    followup    span
    failures    count  action, error    failures that were logged instead of raised
    recalls     count  source, arm
    withheld    count  source
    outcomes    count  verdict
    signals     count  kind
    forwards    count  source, status   native feedback
    narrowed    count  source           wider searches that were refused
    lost        count                   records that were given up
    pruned      count                   expired recalls
"""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from ..errors import FeedbackBridgeError
from .workers import importing

log = logging.getLogger("feedbackbridge")

Attributes = dict[str, str | int | bool]


class RareWarnings:
    """Logs each warning, or each with the same `key`, at most once a minute."""

    def __init__(self) -> None:
        self._quiet_until: dict[object, float] = {}

    def warn(self, message: str, key: object = None) -> None:
        if (now := time.monotonic()) >= self._quiet_until.get(key or message, now):
            self._quiet_until[key or message] = now + 60
            log.warning("%s", message)


class FailingOpen:
    """Turns our own failure in `with failing_open(action):` into a warning, so that the request goes on.

    Under `strict` it lets the error through.
    """

    def __init__(self, *, strict: bool) -> None:
        self.strict, self.warnings = strict, RareWarnings()

    @contextmanager
    def __call__(self, action: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.handle(action, error)

    def handle(self, action: str, error: Exception) -> None:
        if self.strict:
            raise error
        count("failures", action=action, error=type(error).__name__)
        message = f"Could not {action}, and went on without it (strict=True raises): {cause_of(error)}"
        self.warnings.warn(message, key=(action, type(error)))


def cause_of(error: Exception) -> str:
    """Gives what may be logged of an error. Other libraries' messages may quote a user's text."""
    return str(error) if isinstance(error, FeedbackBridgeError) else type(error).__name__


@cache
def _api() -> tuple[Any, Any] | None:
    try:
        with importing:
            from opentelemetry import metrics, trace
    except ImportError:
        return None
    return trace, metrics


@cache
def _counter(name: str) -> Any:
    api = _api()
    return api and api[1].get_meter("feedbackbridge").create_counter(f"feedbackbridge.{name}")


def _tracer() -> Any:
    """Gives None until the application sets a provider, since even a span that goes nowhere takes time."""
    api = _api()
    if api is None or isinstance(provider := api[0].get_tracer_provider(), api[0].ProxyTracerProvider):
        return None
    return _tracer_of(provider)


@cache
def _tracer_of(provider: Any) -> Any:
    return provider.get_tracer("feedbackbridge")


def count(name: str, amount: int = 1, **attributes: str) -> None:
    if amount and (counter := _counter(name)):
        counter.add(amount, attributes)


@contextmanager
def span(name: str) -> Iterator[Attributes]:
    """Yields a dict whose entries become the span's attributes."""
    attributes: Attributes = {}
    if (tracer := _tracer()) is None:
        yield attributes
        return
    # An error's message may quote its input, so only its type is recorded.
    with tracer.start_as_current_span(
        f"feedbackbridge.{name}", record_exception=False, set_status_on_exception=False
    ) as current:
        try:
            yield attributes
        except Exception as error:
            current.set_attribute("error.type", type(error).__name__)
            raise
        finally:
            if current.is_recording():
                current.set_attributes({f"feedbackbridge.{key}": value for key, value in attributes.items()})
