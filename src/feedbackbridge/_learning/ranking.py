"""Ranking: pure functions and values, with no I/O, clock or vendor. docs/ranking.md has the formula.

A search is scored in `ranker`. `fingerprint`, `focus` and `similarity` say how alike two queries are, and
`history` sums the `evidence` of like ones. `model` names each feature with its starting weight, which
`learning` trains on outcomes and `signals` on answers. `guard` and `reader` are the two guards, `standing`
finds junk, and `voices` bounds one person's word.
"""

from .codec import RATER_AT, rater_tag, window_of
from .copies import last_objection, shared_window, weight_as_proof
from .evidence import BUCKET_SIZES, ROOM_FOR_ONE, Evidence, evidence_from, fitting, window_with
from .fingerprint import fingerprint_of, topics_near, topics_of
from .focus import focus
from .history import Remarks
from .meaning import PROBES, Array, Meaning, Space
from .policies import LearnedBlend, OneValence, Policy
from .ranker import Outlook, Ranked, influences, rank, read_trace
from .signals import (
    learn_signals,
    signal_entries,
    signal_members,
    with_choices_of,
    with_signal,
    without_asker,
    without_choices,
)
from .similarity import ALIKE, strict_similarity
from .status import Status, status
from .training import learn, without_outcomes
from .voices import SEVERAL, Listener

__all__ = [
    "ALIKE",
    "BUCKET_SIZES",
    "PROBES",
    "RATER_AT",
    "ROOM_FOR_ONE",
    "SEVERAL",
    "Array",
    "Evidence",
    "LearnedBlend",
    "Listener",
    "Meaning",
    "OneValence",
    "Outlook",
    "Policy",
    "Ranked",
    "Remarks",
    "Space",
    "Status",
    "evidence_from",
    "fingerprint_of",
    "fitting",
    "focus",
    "influences",
    "last_objection",
    "learn",
    "learn_signals",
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
