"""What a search knows about the code that made it."""

import time
from dataclasses import dataclass, field
from typing import Self

from .._learning.ranking import Meaning
from .._model.facts import Wanted
from .._model.say import turn_key
from .._runtime.deadlines import Budget
from . import blocks
from .recorder import Recorder
from .turns import Turn

_LOST_WITHIN_SECONDS = 10
_LOST_TURN = (
    "A generator searched outside any turn, just after a turn had ended. If the generator "
    "was made inside that turn, its recalls cannot be rated by the turn's id. Return turn.stream(generator), "
    "or open the turn inside the generator."
)


@dataclass(slots=True)
class Caller:
    """One call into the bridge. It is made in the caller's own thread, where the open turns can be seen."""

    turns: list[Turn]
    """Outermost first."""
    may_defer: bool
    """Whether its recalls may be written after it has returned."""
    budget: Budget = field(default_factory=Budget)
    at: float = field(default_factory=lambda: time.time())
    """When the call began, which is before the vendor was asked."""
    rated_is_fresh: bool = False
    """This call has just asked the ledger whether its source has outcomes."""
    wanted: Wanted | None = None
    """What this call is asking the vendor for once more."""
    has_reached: bool = False
    meanings: dict[str, Meaning | None] = field(default_factory=dict)
    """The embeddings of its queries."""

    @classmethod
    def here(cls, recorder: Recorder, *, may_defer: bool = False) -> Self:
        ours = [each for each in blocks.open_blocks() if each.turn._recorder.ledger is recorder.ledger]
        may_defer = (may_defer and all(each.may_wait for each in ours)) or recorder.ledger.pending.is_held
        return cls([each.turn for each in ours], may_defer)

    @property
    def turn_ids(self) -> list[str]:
        return [each for turn in self.turns for each in turn._ids]

    @property
    def turn_key(self) -> str | None:
        """Names the outermost turn, which is the unit that a comparison assigns."""
        return turn_key(self.turns[0].id, self.turns[0].user) if self.turns else None

    @property
    def user(self) -> str | None:
        """The user of the innermost turn that has one."""
        return next((turn.user for turn in reversed(self.turns) if turn.user), None)

    @property
    def since(self) -> float:
        """When the call or its oldest turn began."""
        return min([self.at, *(turn._began_at for turn in self.turns)])

    def note_search(self, scopes: set[str]) -> set[str]:
        """Tells the turns of a search. Gives all their scopes, in a set that later searches add to."""
        for turn in self.turns:
            turn._is_known = True
            turn._searched_by.add(self.user or "")
            self.turns[0]._scopes |= turn._scopes | scopes
        return self.turns[0]._scopes if self.turns else scopes

    def warn_if_turn_lost(self, recorder: Recorder) -> None:
        """Warns of a search that seems to have lost its turn, since a thumb would silently pass it by.

        That is one made by a generator soon after a turn ended empty, or ended in a function that names
        the generator.
        """
        if self.turns:
            return
        since = time.monotonic() - _LOST_WITHIN_SECONDS
        ended_empty = recorder.empty_turn_ended_at > since
        openers = [code for code, at in recorder.block_ended_at.copy().items() if at > since]
        generators = blocks.running_generators() if ended_empty or openers else set()
        if generators and (ended_empty or any(generators & blocks.names_in(code) for code in openers)):
            recorder.warnings.warn(_LOST_TURN)
