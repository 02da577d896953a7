"""Lets `benchmarks/ablation.py` switch parts of learning off, to measure what each one earns."""

from enum import StrEnum

OFF: set[str] = set()
"""The names of the features and mechanisms that are off. The product leaves it empty."""


class Mechanism(StrEnum):
    """The guards and mechanisms of the order. The features are declared in `features.FEATURES`."""

    # How much feedback counts
    RELIABILITY = "reliability of raters and scopes"
    RELIABLE_ANSWERS = "reliability of a scope's answers"
    CORRECTORS = "believing someone who only corrects"
    WARINESS = "acting on the first sign of swapped thumbs"
    BOTH_KINDS = "needing thumbs of both kinds"
    VAGUE_THUMBS = "half weight for a bare thumb"
    REPEATS = "counting a repeated verdict once"
    ONE_TEACHER = "keeping one person's lessons to them"

    # When the weights are used
    GUARD = "the guards"
    STAYING_OPEN = "an open guard's slack"
    NEW_RATERS = "more proof from a new rater"
    THUMBS_ON_CREDIT = "fading unproven thumbs"
    PASSED_OVER = "proof from passing the first over"
    MISREADING = "allowing for misread answers"

    # How the weights learn
    CHOICE = "learning which shown memory helped"
    HABITS = "learning the reader's habits"
    FALLBACK = "falling back on the vendor's order"
    IN_VAIN = "non-uses in the fallback"
    HEDGE = "hedging bare thumbs"
    FADING = "forgetting old lessons"
    MAKING_UP = "making up for a bounded weight"
    TETHER = "tethering length and form"

    # What evidence counts for a search
    FOCUS = "finding the question in a prompt"
    FRAMES = "leaving out a frame that queries share"
    SUPERSEDING = "old evidence giving way to new"
    CLOSEST = "scaling up the closest queries"
    BESIDE_ANSWERS = "less weight for a thumb beside answers"
    RATINGS_WIN = "signals yielding to outcomes"
    SEVERAL = "hearing others only if several agree"
    KEEPING = "keeping a page from one person's reach"
