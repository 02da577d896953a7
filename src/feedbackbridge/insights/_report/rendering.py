"""Sets up the templates that the report and the console share. Every value is escaped."""

import time
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from .._review.items import HEADINGS, telling_notes
from .._stats.arms import CAVEAT
from .._stats.interleaving import MEASURES
from .._stats.summary import Day
from .._text import counted, percent, printable, shorten

if TYPE_CHECKING:
    import jinja2

_UNITS = {"day": 86_400, "hour": 3_600, "minute": 60}
_DAYS_PLOTTED = 31


def environment(*packages: str) -> "jinja2.Environment":
    """Gives the shared templates, and those in the folder `templates` of each of these packages."""
    import jinja2  # here, so that the other commands start without it

    loaders = [*map(jinja2.PackageLoader, packages), jinja2.PackageLoader(__package__, "")]
    templates = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_as_text,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters.update(ago=_ago, counted=counted, percent=percent, shorten=shorten)
    templates.filters.update(telling_notes=telling_notes, every_day=_every_day, turns_a_day=_turns_a_day)
    templates.globals.update(CAVEAT=CAVEAT, HEADINGS=HEADINGS, MEASURES=MEASURES)
    return templates


def _as_text(value: object) -> object:
    """How a template prints a value, before it is escaped. Floats are coordinates."""
    if isinstance(value, str) and not hasattr(value, "__html__"):
        return "\n".join(map(printable, value.replace("\r\n", "\n").replace("\t", " ").split("\n")))
    if isinstance(value, float):
        return f"{value:.1f}"
    return f"{value:,}" if isinstance(value, int) else "" if value is None else value


def _ago(moment: datetime) -> str:
    seconds = time.time() - moment.timestamp()
    if seconds > 30 * _UNITS["day"]:
        return f"{moment.day} {moment:%b %Y}"
    unit = next((name for name, length in _UNITS.items() if seconds >= length), None)
    return f"{counted(int(seconds // _UNITS[unit]), unit)} ago" if unit else "just now"


def _every_day(days: Sequence[Day]) -> list[Day]:
    """Gives the last month up to the newest turn, with the days that had none."""
    known = {day.date: day for day in days}
    span = min(_DAYS_PLOTTED, (max(known) - min(known)).days + 1) if known else 0
    dates = (max(known) - timedelta(age) for age in reversed(range(span)))
    return [known.get(each) or Day(date=each, turns=0, rated=0, successes=0) for each in dates]


def _turns_a_day(days: Sequence[Day]) -> float | None:
    """Gives the pace of the last seven days, leaving out the first and the last, which may be partial."""
    whole = _every_day(days)[1:-1][-7:]
    return sum(day.turns for day in whole) / len(whole) if whole else None
