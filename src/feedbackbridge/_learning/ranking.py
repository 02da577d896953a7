"""Ranking: pure functions and values, with no I/O, clock or vendor. docs/ranking.md has the formula.

A search is scored in `ranker`. `fingerprint`, `focus` and `similarity` say how alike two queries are, and
`history` sums the `evidence` of like ones. `model` names each feature with its starting weight, which
`training` moves on outcomes and answers. `reliability` guards the weights and
finds junk, and `voices` bounds one person's word.
"""

from .._model.text import rater_tag
from .evidence import Evidence, evidence_from
from .history import History, Listener, shared_window
from .meaning import PROBES, Array, Meaning, Space
from .policies import LearnedBlend, OneValence, Policy
from .queries import ALIKE, fingerprint_of, focus, strict_similarity, topics_near, topics_of
from .ranker import Outlook, Ranked, influences, rank, read_trace
from .signals import (
    signal_entries,
    signal_members,
    with_signal,
    without_asker,
)
from .state import with_choices_of, without_choices, without_outcomes
from .status import Status, status
from .trace import Move
from .windows import (
    BUCKET_SIZES,
    RATER_AT,
    ROOM_FOR_ONE,
    current_window,
    fitting,
    last_objection,
    weight_as_proof,
    window_of,
    window_with,
)

__all__ = [
    "ALIKE",
    "BUCKET_SIZES",
    "PROBES",
    "RATER_AT",
    "ROOM_FOR_ONE",
    "Array",
    "Evidence",
    "History",
    "LearnedBlend",
    "Listener",
    "Meaning",
    "Move",
    "OneValence",
    "Outlook",
    "Policy",
    "Ranked",
    "Space",
    "Status",
    "current_window",
    "evidence_from",
    "fingerprint_of",
    "fitting",
    "focus",
    "influences",
    "last_objection",
    "rank",
    "rater_tag",
    "read_trace",
    "shared_window",
    "signal_entries",
    "signal_members",
    "status",
    "strict_similarity",
    "topics_near",
    "topics_of",
    "weight_as_proof",
    "window_of",
    "window_with",
    "with_choices_of",
    "with_signal",
    "without_asker",
    "without_choices",
    "without_outcomes",
]
