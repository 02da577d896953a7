"""Outcome feedback for agent memory: bad memories stop coming back, and good ones rise."""

from ._learning.policies import LearnedBlend, OneValence
from ._model.values import (
    AnswerSignal,
    Candidate,
    Correction,
    CorrectionPlan,
    Erased,
    FollowupSignal,
    Recall,
    Receipt,
)
from ._reading.judge.protocol import Judge, Reading
from ._search.explanation import ExplainedCandidate, ExplainedRecall, Explanation, PastOutcome
from ._turns.turns import Turn
from .bridge import Bridge
from .errors import (
    ErasureDueError,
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

__version__ = "0.2.0"

__all__ = [
    "AnswerSignal",
    "Bridge",
    "Candidate",
    "Correction",
    "CorrectionPlan",
    "Erased",
    "ErasureDueError",
    "ExplainedCandidate",
    "ExplainedRecall",
    "Explanation",
    "FeedbackBridgeError",
    "FollowupSignal",
    "IncompatibleLedgerError",
    "InvalidInputError",
    "InvalidVerdictError",
    "Judge",
    "LearnedBlend",
    "LedgerError",
    "LimitExceededError",
    "MemoryNotShownError",
    "OneValence",
    "PastOutcome",
    "Reading",
    "Recall",
    "Receipt",
    "Turn",
    "UnknownTargetError",
    "UnsupportedClientError",
]
