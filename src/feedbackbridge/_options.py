"""The options of a bridge, which `Bridge` documents."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from typing import Any, Literal, Self

from ._learning.policies import LearnedBlend, OneValence
from ._model.validation import check_count, check_share, quote
from .errors import InvalidInputError


@dataclass(kw_only=True)
class Options:
    """Checks the plain values. A model, a judge or a location is checked by the part that takes it."""

    ledger: str | os.PathLike[str] | None
    on_wrong: Literal["withhold", "demote"]
    on_outdated: Literal["mark", "withhold"]
    trust: Mapping[Any, float] | Callable[[str], float | None] | None
    policy: LearnedBlend | OneValence | None
    embedder: object
    reranker: object
    reranker_timeout: float
    record_answers: bool
    judge: object
    judge_share: float
    trim: bool
    max_fetch: int | None
    strict: bool
    shadow: bool
    holdout: float
    interleave: float
    forward: bool
    forward_reasons: bool
    store_text: bool
    retention_days: float | Literal["ledger"] | None
    fsync: bool

    @classmethod
    def among(cls, arguments: Mapping[str, Any]) -> Self:
        return cls(**{each.name: arguments[each.name] for each in fields(cls)})

    def __post_init__(self) -> None:
        if self.on_wrong not in ("withhold", "demote"):
            raise InvalidInputError(f"on_wrong must be 'withhold' or 'demote', not {quote(self.on_wrong)}.")
        if self.on_outdated not in ("mark", "withhold"):
            raise InvalidInputError(
                f"on_outdated must be 'mark' or 'withhold', not {quote(self.on_outdated)}."
            )
        if not isinstance(self.policy, LearnedBlend | OneValence | None):
            raise InvalidInputError(
                f"policy must be a LearnedBlend or a OneValence, not {quote(self.policy)}."
            )
        check_switches(**{each.name: getattr(self, each.name) for each in fields(self) if each.type is bool})
        if self.max_fetch is not None and check_count("max_fetch", self.max_fetch) == 0:
            raise InvalidInputError("max_fetch must be 1 or more. With 1, no search is widened.")
        self.judge_share = check_share("judge_share", self.judge_share)
        self.holdout = check_share("holdout", self.holdout)
        self.interleave = check_share("interleave", self.interleave)
        if self.interleave > 0 and (self.holdout == 1 or self.holdout + self.interleave > 1 + 1e-9):
            raise InvalidInputError("holdout and interleave are shares of all turns. Keep their sum to 1.")


def check_switches(**switches: object) -> None:
    # The string "false", as read from the environment, would turn a switch on.
    for name, given in switches.items():
        if given not in (True, False):
            raise InvalidInputError(f"{name} must be True or False, not {quote(given)}.")
