"""Turns our own failures into warnings, wherever the caller's request must go on without us."""

from collections.abc import Iterator
from contextlib import contextmanager

from .telemetry import RareWarnings, cause_of, count


class FailingOpen:
    """Logs and counts an error in `with failing_open(action):`. Under `strict` it lets the error through."""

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
