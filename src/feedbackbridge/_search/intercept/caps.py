"""Keeps our wider searches within what a vendor will give, once it has refused one."""

import time
from dataclasses import dataclass

REST_SECONDS = 60.0
"""How long after a refusal to ask only for what is known to work. The cause may have been a passing one."""


@dataclass
class Cap:
    """What is known of one method's limit. After each rest it tries halfway to the refused count."""

    works: int = 0
    refused: int | None = None
    rests_until: float = 0.0

    def limit(self, k: int, depth: int) -> int:
        """Gives the count to ask for in place of `depth`. It is never below the caller's `k`."""
        refused, safe = self.refused, max(k, self.works)
        if refused is None:
            return depth
        if time.monotonic() < self.rests_until:
            return min(safe, depth)
        return min(max(safe, (safe + refused + 1) // 2), depth)

    def note_success(self, count: int) -> None:
        self.works = max(self.works, count)
        if self.refused is not None and count >= self.refused:
            self.refused = None

    def note_refusal(self, depth: int) -> None:
        self.refused, self.rests_until = depth, time.monotonic() + REST_SECONDS
        if self.works >= depth:
            self.works = 0


@dataclass
class Widening:
    """What one call has asked of the vendor beyond the caller's own count."""

    cap: Cap
    _depth: int = 0
    _given_up: bool = False
    _has_ranked: bool = False
    _goes_deeper: bool = False

    @property
    def may_be_the_cause(self) -> bool:
        """Whether a vendor's error now may be our doing, with nothing recorded that a repeat would double."""
        return self._depth > 0 and not self._has_ranked

    def allow(self, k: int, wanted: int) -> int:
        """Gives the number of results to ask for."""
        depth = k if self._given_up else self.cap.limit(k, wanted)
        if depth > k:
            self._depth = depth
        return depth

    def give_up(self) -> int:
        """Stops widening this call, and gives the count that was refused."""
        self._given_up = True
        return self._depth

    def note_ranked(self, count: int, *, goes_deeper: bool) -> None:
        self.cap.note_success(count)
        self._goes_deeper, self._has_ranked = goes_deeper, self._has_ranked or not goes_deeper

    def note_failure(self) -> None:
        # A smaller search has just worked, so the count is the likely cause.
        if self._goes_deeper:
            self.cap.note_refusal(self._depth)
