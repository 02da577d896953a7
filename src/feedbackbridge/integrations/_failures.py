"""Names a missing extra, and logs the failures that must not end a run."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from feedbackbridge import FeedbackBridgeError, UnknownTargetError

log = logging.getLogger("feedbackbridge")


class MissingExtraError(FeedbackBridgeError, ImportError):
    pass


@contextmanager
def needing(extra: str, framework: str | None = None) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        message = f"This integration needs {framework or error.name}. Install 'feedbackbridge[{extra}]'."
        raise MissingExtraError(message) from error


@contextmanager
def logged(what: str, level: int = logging.WARNING, *, only: type[Exception] = Exception) -> Iterator[None]:
    try:
        yield
    except only as error:
        # Another library's message may quote a user's text or a key.
        cause = error if isinstance(error, FeedbackBridgeError) else type(error).__name__
        log.log(level, "%s: %s", what, cause)


@contextmanager
def recording() -> Iterator[None]:
    # An unknown target: no search lies behind that answer, or it has expired.
    with logged("An answer or a follow-up was not recorded"), suppress(UnknownTargetError):
        yield


def warn_not_widened(error: Exception) -> None:
    log.warning("A search for more results failed with %s, so it is sent as given.", type(error).__name__)
