"""Ranking: pure functions and values, with no I/O, clock or vendor. docs/ranking.md has the formula."""

from .learning import learn
from .marks import LANE_SIZES, Mark, marks, window_of, window_with
from .meaning import PROBES, Meaning, Space
from .policies import LearnedBlend, OneValence, Policy
from .ranker import influences, rank
from .sketch import ALIKE, likeness, sketch_of
from .trace import read_trace

__all__ = [
    "ALIKE",
    "LANE_SIZES",
    "PROBES",
    "LearnedBlend",
    "Mark",
    "Meaning",
    "OneValence",
    "Policy",
    "Space",
    "influences",
    "learn",
    "likeness",
    "marks",
    "rank",
    "read_trace",
    "sketch_of",
    "window_of",
    "window_with",
]
