"""Checks on what callers hand us, made before anything is written."""

import math
import numbers
import reprlib
from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from uuid import UUID

import numpy as np

from ..errors import InvalidInputError, InvalidVerdictError, LimitExceededError
from .values import Candidate, Verdict

MAX_QUERY = 100_000
MAX_NOTE = 20_000
MAX_CANDIDATES = 5_000
MAX_ID = 512

_WORDS: dict[str, Verdict] = {
    **dict.fromkeys(("helpful", "positive", "useful", "success", "correct"), "helpful"),
    **dict.fromkeys(("like", "thumbsup", "thumbs_up", "👍"), "helpful"),
    **dict.fromkeys(("unhelpful", "negative", "not_useful", "failure"), "unhelpful"),
    **dict.fromkeys(("dislike", "thumbsdown", "thumbs_down", "👎"), "unhelpful"),
    **dict.fromkeys(("wrong", "very_negative", "incorrect"), "wrong"),
    **dict.fromkeys(("stale", "outdated"), "stale"),
    "missing": "missing",
}

# An emoji may come with a skin tone, or a request to draw it in colour.
_PLAIN = str.maketrans(" -", "__", "\ufe0f\U0001f3fb\U0001f3fc\U0001f3fd\U0001f3fe\U0001f3ff")

_quoter = reprlib.Repr()
_quoter.maxstring = _quoter.maxother = 120
quote = _quoter.repr


def parse_verdict(given: object) -> tuple[Verdict, float]:
    if isinstance(given, bool | np.bool_):
        return ("helpful", 1.0) if given else ("unhelpful", -1.0)
    if isinstance(given, numbers.Real):
        if given != given:
            raise InvalidVerdictError("The verdict is NaN. Give a number from -1 to 1, or a word.")
        if given < -1 or not given <= 1:
            raise InvalidVerdictError(f"The verdict {quote(given)} is outside -1..1. Scale it to that range.")
        value = float(given)
        return "helpful" if value > 0 else "unhelpful" if value < 0 else "neutral", value
    if isinstance(given, str) and (verdict := _WORDS.get(given.strip().lower().translate(_PLAIN))):
        return verdict, {"helpful": 1.0, "missing": 0.0}.get(verdict, -1.0)
    raise InvalidVerdictError(
        f"Unknown verdict {quote(given)}. "
        "Use helpful, unhelpful, wrong, stale, missing, a bool, or a number from -1 to 1."
    )


def check_text(name: str, given: object, limit: int) -> str:
    if not isinstance(given, str):
        raise InvalidInputError(f"{name} must be a string, not {type(given).__name__}.")
    if len(given) > limit:
        raise LimitExceededError(f"{name} has {len(given):,} characters. Shorten it to {limit:,} or fewer.")
    return given


def check_name(name: str, given: object) -> str:
    """Checks a scope or a rater, which may be empty. An integer or a UUID stands for its usual spelling."""
    if isinstance(given, str):
        return check_text(name, given, MAX_ID)
    if isinstance(given, bool) or not isinstance(given, numbers.Integral | UUID):
        raise InvalidInputError(f"{name} must be a string, an integer or a UUID, not {type(given).__name__}.")
    if isinstance(given, int) and given.bit_length() > MAX_ID:
        raise LimitExceededError(f"{name} is a number of over {MAX_ID} bits. Use a shorter one.")
    return str(given)


def check_scope(given: object) -> str | None:
    return None if given is None else check_name("The scope", given)


def check_rater(given: object) -> str:
    return "" if given is None else check_name("The rater", given)


def check_id(name: str, given: object) -> str:
    text = check_name(name, given)
    if not text:
        raise InvalidInputError(f"{name} is empty. Give at least one character.")
    return text


def check_count(name: str, given: object) -> int:
    if isinstance(given, bool) or not isinstance(given, numbers.Integral) or given < 0:
        raise InvalidInputError(f"{name} must be a whole number, 0 or more, not {quote(given)}.")
    return int(given)


def check_share(name: str, given: object) -> float:
    if not isinstance(given, numbers.Real) or not 0 <= float(given) <= 1:
        raise InvalidInputError(f"{name} must be a number from 0 to 1, not {quote(given)}.")
    return float(given)


def check_memory_ids(given: Iterable[object] | None) -> tuple[str, ...]:
    if given is None:
        return ()
    listed = [given] if isinstance(given, str) or not isinstance(given, Iterable) else list(given)
    if not listed:
        raise InvalidInputError("memory_ids is empty. Name a memory, or pass None to rate the whole recall.")
    _check_length("memory_ids", len(listed))
    return tuple(dict.fromkeys(check_id("A memory id", each) for each in listed))


def check_candidates(given: Iterable[Candidate]) -> list[Candidate]:
    if not isinstance(given, Iterable):
        raise InvalidInputError(
            f"candidates must be a list of Candidate objects, not {type(given).__name__}."
        )
    candidates = list(given)
    _check_length("candidates", len(candidates))
    for candidate in candidates:
        if not isinstance(candidate, Candidate):
            raise InvalidInputError(f"Got a {type(candidate).__name__}. Use Candidate(id=..., text=...).")
        if not (isinstance(candidate.id, str) and 0 < len(candidate.id) <= MAX_ID):
            check_id("A candidate's id", check_text("A candidate's id", candidate.id, MAX_ID))
        if not isinstance(candidate.text, str):
            raise InvalidInputError(f"The text of candidate {quote(candidate.id)} must be a string.")
        if candidate.owner is not None:
            check_text("A candidate's owner", candidate.owner, MAX_ID)
        if candidate.agent is not None:
            check_text("A candidate's agent", candidate.agent, MAX_ID)
        if not (candidate.created_at is None or is_aware(candidate.created_at)):
            raise InvalidInputError(
                f"created_at of candidate {quote(candidate.id)} must be a datetime with a time zone, "
                f"not {quote(candidate.created_at)}."
            )
    if len({candidate.id for candidate in candidates}) < len(candidates):
        [(repeated, _)] = Counter(candidate.id for candidate in candidates).most_common(1)
        raise InvalidInputError(f"Duplicate candidate id {quote(repeated)}. Give each candidate its own id.")
    return candidates


def is_aware(given: object) -> bool:
    return isinstance(given, datetime) and given.utcoffset() is not None


def usable_score(candidate: Candidate) -> float | None:
    """Scores are not trusted, so NaN and infinity count as no score."""
    if candidate.score is None:
        return None
    try:
        score = float(candidate.score)
    except (TypeError, ValueError, OverflowError):
        raise InvalidInputError(
            f"The score of candidate {quote(candidate.id)} must be a number or None, "
            f"not {quote(candidate.score)}."
        ) from None
    return score if math.isfinite(score) else None


def _check_length(name: str, length: int) -> None:
    if length > MAX_CANDIDATES:
        raise LimitExceededError(f"{name} has {length:,} entries. Pass at most {MAX_CANDIDATES:,} in a call.")
