"""Keeps the recording of an answer or a follow-up from failing the run that it belongs to."""

from collections.abc import Iterator
from contextlib import contextmanager

from feedbackbridge import FeedbackBridgeError, UnknownTargetError

from ._reranker import log


@contextmanager
def recording() -> Iterator[None]:
    try:
        yield
    except UnknownTargetError:
        pass  # no search lies behind that answer, or it has expired
    except Exception as error:
        cause = str(error) if isinstance(error, FeedbackBridgeError) else type(error).__name__
        log.warning("An answer or a follow-up was not recorded: %s", cause)
