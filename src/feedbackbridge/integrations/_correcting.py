"""The correction tool for a model that was shown memories as text, with no ids."""

import re
from collections.abc import Sequence

from pydantic import Field

from feedbackbridge import Bridge, Turn
from feedbackbridge.adapter import unmarked

from ._memories import Found, Memories, Shared
from ._prompt import as_data
from ._steps import Step, Steps
from ._tools import NOT_BLANK, ToolArguments, describe_correction
from ._users import Speaker, own_trust

DESCRIPTION = (
    "Correct long-term memory when the user says that something in it is wrong or has changed. The new fact "
    "is saved, and the memory that it replaces is left out from then on. A change to shared knowledge is "
    "only proposed."
)
NO_MEMORY = "This conversation has no long-term memory."

_SEARCHED = 10


class Statement(ToolArguments):
    text: str = Field(pattern=NOT_BLANK, description="What is true, as one fact that stands alone.")
    replaces: str | None = Field(
        default=None, description="The memory that is no longer true, quoted in full, if you were shown one."
    )


class Corrector:
    """Looks the old fact up itself, so it needs no state and works turns after the fact was shown."""

    def __init__(self, bridge: Bridge, client: object, shared: Shared, rater: str) -> None:
        self._bridge, self._rater = bridge, rater
        self._memories = Memories(bridge, client, shared, _SEARCHED)

    def correct(self, speaker: Speaker, text: str, replaces: str | None) -> Steps[str]:
        """Gives what the model is told."""
        if not (speaker.scope or self._memories.shared):
            return NO_MEMORY
        quoted, turn = (replaces or "").strip(), self._bridge.turn(user=speaker.user)
        found = yield from self._memories.search(unmarked(quoted) or text, speaker.scope, turn)
        if quoted:
            home = next((each for each in found if _quoted_in(each, quoted)), None)
        else:
            home = yield from self._home_of(text, found, turn)
        # A thumb on the answer must not rate searches that the model never saw.
        for each in found:
            yield Step(turn, "drop", each.recall_id)
        if home is None:
            return _no_such_memory(found)
        is_own = speaker.owns_scope and home.shared is None
        done = yield Step(
            self._bridge,
            "correct",
            home.recall_id,
            text,
            client=self._memories.client,
            memory_ids=_quoted_in(home, quoted) if quoted else None,
            rater=self._rater,
            trust=(yield from own_trust(self._bridge, self._rater, home.recall_id, is_own)),
        )
        return describe_correction(done)

    def _home_of(self, text: str, found: Sequence[Found], turn: Turn) -> Steps[Found]:
        """Gives the scope in which the text replaces a memory, or else the person's own."""
        if len(found) == 1:
            return found[0]
        plan = yield Step(self._bridge, "plan_correction", turn, text, rater=self._rater, trust=1)
        homes = (each for each in found if any(item.id in plan.withheld for item in each.items))
        return next(homes, found[0])


def _quoted_in(found: Found, quoted: str) -> list[str]:
    return [each.id for each in found.items if _plain(each.text) == _plain(quoted)]


def _plain(text: str) -> str:
    """Leaves out what a model changes in quoting: the mark, quotation marks, spacing and a final stop."""
    bare = unmarked(text.removeprefix("- ").strip('" '))
    return re.sub(r"\s+", " ", bare).strip('" .。').casefold()


def _no_such_memory(found: Sequence[Found]) -> str:
    nearest = [item.text for each in found for item in each.items[:3]]
    return (
        "Not recorded: no memory has that text, or it is withheld already. Quote one in full, or leave out "
        f"`replaces`. The nearest are: {as_data(nearest)}"
    )
