"""The service's stable error codes, and which failure gets which."""

import logging
import re

from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from feedbackbridge import (
    ErasureDueError,
    FeedbackBridgeError,
    InvalidInputError,
    InvalidVerdictError,
    LedgerError,
    LimitExceededError,
    MemoryNotShownError,
    UnknownTargetError,
    UnsupportedClientError,
)

log = logging.getLogger("feedbackbridge.server")

STATUS = {
    "missing_token": 401,
    "invalid_token": 401,
    "expired_token": 401,
    "ended_token": 401,
    "forbidden": 403,
    "unknown_target": 404,
    "unknown_route": 404,
    "wrong_method": 405,
    "limit_exceeded": 413,
    "invalid_input": 422,
    "invalid_verdict": 422,
    "memory_not_shown": 422,
    "internal_error": 500,
    "ledger_unavailable": 503,
    "erasure_due": 503,
}
# The most specific first.
_LIBRARY_CODES: dict[type[FeedbackBridgeError], str] = {
    InvalidVerdictError: "invalid_verdict",
    MemoryNotShownError: "memory_not_shown",
    LimitExceededError: "limit_exceeded",
    InvalidInputError: "invalid_input",
    UnknownTargetError: "unknown_target",
    UnsupportedClientError: "invalid_input",
}
_PROBLEMS_LISTED = 3
_PYTHON_ADVICE = re.compile(r"Say whose is meant: .*bridge\.turn.*")
_WAITS_FOR_READER = (
    "Erased, but a long read such as an export keeps old copies of the text on disk. "
    "They are cleared when it ends."
)
_STILL_DUE = "The ledger cannot be written. The erasure stays due, and is carried out when it can be."


class RefusalError(FeedbackBridgeError):
    """A request that the service does not carry out, with the code and message that the caller gets."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code, self.message, self.status = code, message, STATUS[code]


def refusal_for(error: Exception) -> RefusalError:
    """Turns any failure into what the caller may know of it. The rest goes to the log."""
    if isinstance(error, RefusalError):
        return error
    if isinstance(error, RequestValidationError):
        return _invalid_request(error)
    if isinstance(error, HTTPException):
        return _unroutable(error)
    for kind, code in _LIBRARY_CODES.items():
        if isinstance(error, kind):
            return RefusalError(code, _PYTHON_ADVICE.sub("Send user too.", str(error)))
    if isinstance(error, LedgerError):
        # Its message names the ledger's path or host.
        log.warning("A request failed: %s", error)
        if isinstance(error, ErasureDueError):
            return RefusalError("erasure_due", _WAITS_FOR_READER if error.waits_for_reader else _STILL_DUE)
        return RefusalError("ledger_unavailable", "The ledger cannot be reached. Try again shortly.")
    log.error("A request failed.", exc_info=error)
    return RefusalError("internal_error", "The service failed. Its log has the cause.")


def _unroutable(error: HTTPException) -> RefusalError:
    if error.status_code == 404:
        return RefusalError(
            "unknown_route", "There is nothing at this address. openapi.json lists the routes."
        )
    if error.status_code == 405:
        return RefusalError("wrong_method", "This address does not take that method. See openapi.json.")
    if isinstance(error.__cause__, RecursionError):
        return RefusalError("invalid_input", "The body is nested too deeply. See openapi.json for its shape.")
    return RefusalError("invalid_input", "The body cannot be read. Send it well formed, in UTF-8.")


def _invalid_request(error: RequestValidationError) -> RefusalError:
    problems = error.errors()[:_PROBLEMS_LISTED]
    too_long = any(problem["type"] in ("too_long", "string_too_long") for problem in problems)
    sentences = dict.fromkeys(_sentence(each["type"], each["loc"][1:], each["msg"]) for each in problems)
    return RefusalError("limit_exceeded" if too_long else "invalid_input", " ".join(sentences))


def _sentence(kind: str, path: tuple[str | int, ...], message: str) -> str:
    field = ".".join(str(part)[:60] for part in path)
    if kind == "json_invalid" or not field:
        return "The body must be a JSON object, sent with the header Content-Type: application/json."
    if kind == "extra_forbidden" and field in ("rater", "trust"):
        return f"{field}: The token decides this. Leave it out, or get a token for it from POST /v1/tokens."
    if kind == "extra_forbidden":
        return f"{field}: There is no such field."
    return f"{field}: {message}."
