"""Ranking: pure functions and values, with no I/O, clock or vendor. docs/ranking.md has the formula."""

from .codec import window_of
from .evidence import BUCKET_SIZES, Evidence, evidence_from, window_with
from .fingerprint import ALIKE, fingerprint_of, strict_similarity
from .learning import learn
from .meaning import PROBES, Meaning, Space
from .policies import LearnedBlend, OneValence, Policy
from .ranker import influences, rank, read_trace

__all__ = [
    "ALIKE",
    "BUCKET_SIZES",
    "PROBES",
    "Evidence",
    "LearnedBlend",
    "Meaning",
    "OneValence",
    "Policy",
    "Space",
    "evidence_from",
    "fingerprint_of",
    "influences",
    "learn",
    "rank",
    "read_trace",
    "strict_similarity",
    "window_of",
    "window_with",
]
