"""What a judge is, and which of its replies count."""

from collections.abc import Awaitable, Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from numbers import Integral
from typing import Literal, Protocol, TypeAlias, runtime_checkable

from ..._model.validation import is_aware
from ..._model.values import Candidate
from ...errors import FeedbackBridgeError

Endings: TypeAlias = Mapping[int, int | datetime]
"""By a memory's position: that of the later one which ends it, or the time at which it lapses."""

_LONGEST_FACT = 1000


@dataclass(frozen=True, slots=True)
class Reading:
    """What a judge makes of one answer, and of the message that followed it."""

    used: Sequence[int] = ()
    """The positions in `shown` of the memories that the answer drew on."""
    missed: Sequence[int] = ()
    """The positions in `unshown` of the memories that the answer should have had."""
    answered: bool = True
    """False if the answer says that it does not know."""
    reaction: Literal["positive", "negative", "correction"] | None = None
    """How the follow-up takes the answer."""
    fact: str | None = None
    """What a correction says is true, as one statement that stands alone."""


@runtime_checkable
class Judge(Protocol):
    """Reads meaning for a bridge. Either method may be async, and may be called from several threads."""

    def outdated(self, memories: Sequence[Candidate]) -> Endings | Awaitable[Endings]:
        """Says which of one scope's `memories`, given oldest first, are no longer true.

        Maps the position of each to that of the later one which ends it, or to the time at which it lapses.
        """

    def read(
        self, question: str, shown: Sequence[str], unshown: Sequence[str], answer: str, followup: str | None
    ) -> Reading | Awaitable[Reading]:
        """Reads the `answer` to a `question`, and the user's `followup` if there is one.

        `shown` are the memories that the answering model was given, and `unshown` the next best.

        It is called for the answer with no `followup`, and then `used`, `missed` and `answered` count. It is
        called again for a follow-up, with no `unshown`, and then `reaction` and `fact` count.
        """


class NonsenseError(FeedbackBridgeError):
    """The judge replied, but with nothing that can be used. The message quotes none of the reply."""


def checked_endings(given: object, size: int) -> dict[int, int | datetime]:
    """Leaves out any claim that an older text ends a newer one: which is newer is not the judge's to say."""
    if not isinstance(given, Mapping):
        raise NonsenseError(f"outdated() must return a mapping, not {type(given).__name__}")
    endings: dict[int, int | datetime] = {}
    for key, end in given.items():
        old = _position(key, size)
        if isinstance(end, datetime):
            if not is_aware(end):
                raise NonsenseError("outdated() gave a time without a time zone")
            endings[old] = end
        elif (new := _position(end, size)) > old:
            endings[old] = new
    return endings


def checked_reading(given: object, shown: int, unshown: int) -> Reading:
    if not isinstance(given, Reading):
        raise NonsenseError(f"read() must return a Reading, not {type(given).__name__}")
    if not (
        isinstance(given.answered, bool)
        and isinstance(given.fact, str | None)
        and given.reaction in ("positive", "negative", "correction", None)
    ):
        raise NonsenseError("its reading has a field of the wrong kind")
    fact = (given.fact or "").strip()
    return Reading(
        used=_positions(given.used, shown),
        missed=_positions(given.missed, unshown),
        answered=given.answered,
        reaction=given.reaction,
        fact=fact if given.reaction == "correction" and 0 < len(fact) <= _LONGEST_FACT else None,
    )


def _positions(given: object, size: int) -> tuple[int, ...]:
    if not isinstance(given, Collection) or isinstance(given, str | bytes | Mapping):
        raise NonsenseError("its reading has a field of the wrong kind")
    return tuple(sorted({_position(each, size) for each in given}))


def _position(given: object, size: int) -> int:
    if isinstance(given, bool) or not isinstance(given, Integral) or not 0 <= int(given) < size:
        raise NonsenseError("its reply names a memory that it was not given")
    return int(given)
