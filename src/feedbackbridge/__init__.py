"""Outcome feedback for agent memory: bad memories stop coming back, and good ones rise."""

from ._model.values import Candidate, Recall, Receipt
from ._ranking import LearnedBlend, OneValence
from ._search.explanation import ExplainedCandidate, ExplainedRecall, Explanation, PastOutcome
from ._search.turns import Turn
from .bridge import Bridge
from .errors import (
    FeedbackBridgeError,
    IncompatibleLedgerError,
    InvalidInputError,
    InvalidVerdictError,
    LedgerError,
    LimitExceededError,
    MemoryNotShownError,
    UnknownTargetError,
    UnsupportedClientError,
)

__all__ = [
    "Bridge",
    "Candidate",
    "ExplainedCandidate",
    "ExplainedRecall",
    "Explanation",
    "FeedbackBridgeError",
    "IncompatibleLedgerError",
    "InvalidInputError",
    "InvalidVerdictError",
    "LearnedBlend",
    "LedgerError",
    "LimitExceededError",
    "MemoryNotShownError",
    "OneValence",
    "PastOutcome",
    "Recall",
    "Receipt",
    "Turn",
    "UnknownTargetError",
    "UnsupportedClientError",
]
