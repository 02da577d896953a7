"""The ranking rules that a user can choose between."""

import math
from dataclasses import dataclass, fields
from typing import TypeAlias

from ..errors import InvalidInputError


@dataclass(frozen=True, kw_only=True)
class _Settings:
    popularity: float = 0.0
    """The weight of how often a memory has been shown, rated or not. Off by default."""

    def __post_init__(self) -> None:
        for each in fields(self):
            value = getattr(self, each.name)
            if not isinstance(value, int | float) or not 0 <= value < math.inf:
                raise InvalidInputError(f"{each.name} must be a finite number, 0 or more, not {value!r}.")


@dataclass(frozen=True, kw_only=True)
class LearnedBlend(_Settings):
    """The default: outcomes count by how alike their queries are, under weights learned from outcomes."""

    text_features: bool = False
    """Rank by the words that a memory shares with the query from the first search on, before any feedback."""


@dataclass(frozen=True, kw_only=True)
class OneValence(_Settings):
    """The plain rule `score * (1 + alpha * v)`, where each outcome moves `v` a `step` of the way to it."""

    alpha: float = 0.3
    step: float = 0.3

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.step > 1:
            raise InvalidInputError(f"step must be from 0 to 1, not {self.step!r}.")


Policy: TypeAlias = LearnedBlend | OneValence
