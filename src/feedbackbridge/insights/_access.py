"""The one place where insights and the commands reach inside a bridge, and the arguments that they share."""

from datetime import UTC, datetime

from .._model.validation import check_count, quote
from ..bridge import Bridge
from ..errors import InvalidInputError


class Internals:
    def __init__(self, bridge: Bridge) -> None:
        if not isinstance(bridge, Bridge):
            raise InvalidInputError(f"The first argument must be a Bridge, not {quote(bridge)}.")
        self._bridge = bridge
        self.ledger, self.forwarder, self.workers = bridge._ledger, bridge._forwarder, bridge._workers
        self.policy, self.shadow = bridge._service.policy, bridge._service.shadow
        self.store_text = bridge._ledger._store_text
        self.check_outcome = bridge._report

    def use_workers_of(self, other: "Internals") -> None:
        self._bridge._workers = other.workers


def check_limit(limit: int | None) -> int:
    return 2**62 if limit is None else min(2**62, check_count("limit", limit))


def moment(at: float) -> datetime:
    return datetime.fromtimestamp(at, UTC)
