"""Renders the report, which runs no script and fetches nothing. The console shares its templates."""

import math
import time
from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, NamedTuple

from ..._ledger.outbox import STATUSES
from ..._ledger.paging import Progress, no_progress
from ...bridge import Bridge
from .._access import moment
from .._files import Output, writing
from .._gaps import gaps
from .._narrowing import select
from .._outbox import outbox
from .._review.items import HEADINGS, telling_notes
from .._review.pages import review
from .._stats.arms import CAVEAT, ArmStats, Cell, sum_up
from .._stats.interleaving import MEASURES
from .._stats.summary import Day, measure
from .._text import counted, percent, printable, shorten

if TYPE_CHECKING:
    import jinja2

_ROWS = 10
_MOST_POINTS = 32
_LABELS = 7
_UNITS = {"day": 86_400, "hour": 3_600, "minute": 60}
_DAYS_PLOTTED = 31


class Step(NamedTuple):
    across: float
    """From 0 at the left edge to 1 at the right."""
    when: str


class Timeline(NamedTuple):
    period: str
    """What one point covers."""
    labels: list[Step]
    series: dict[str, list[tuple[Step, ArmStats]]]


def report(
    bridge: Bridge,
    file: Output,
    *,
    since: datetime | None = None,
    until: datetime | None = None,
    scope: str | None = None,
    source: str | None = None,
    title: str = "Memory feedback report",
    progress: Progress = no_progress,
) -> None:
    """Writes the report as one HTML page.

    Args:
        bridge: The bridge whose ledger is read.
        file: A path, or a file opened for text. It will hold users' text.
        since: Narrows the figures and the gaps, but not the review queue, to the recalls from this moment on.
        until: Likewise, to the recalls before this moment.
        scope: Only this scope. The outbox is then left out, since it is not kept by scope.
        source: Only this source.
        title: The page's heading.
        progress: Called with the number of rows read since its last call.
    """
    selection = select(since, until, scope, source)
    with writing(file) as stream:
        found, cells = measure(bridge, selection)
        sent = outbox(bridge, source=source, statuses=("failed", "unknown"), limit=_ROWS)
        template = environment().get_template("report.html")
        page = template.render(
            url=None,
            title=title,
            now=moment(time.time()),
            since=since and since.astimezone(UTC),
            until=until and until.astimezone(UTC),
            scope=selection.scope,
            source=source,
            stats=found,
            timeline=_timeline(cells),
            queue=review(bridge, scope=scope, source=source, limit=_ROWS, progress=progress),
            gaps=gaps(bridge, since=since, until=until, scope=scope, source=source, limit=_ROWS),
            outbox=sent,
            STATUSES=STATUSES,
            forwarded=[[name, *(by.get(each, 0) for each in STATUSES)] for name, by in sent.counts.items()],
            failures=[
                [e.source, e.status, e.note, e.attempts, f"{e.at:%Y-%m-%d %H:%M}"] for e in sent.entries
            ],
        )
        page += "\n"
        # The page says that it is UTF-8, and ASCII is that in a stream of any other encoding too.
        utf8 = (getattr(stream, "encoding", None) or "utf-8").lower() in ("utf-8", "utf8")
        stream.write(page if utf8 else page.encode("ascii", "xmlcharrefreplace").decode())


def _timeline(cells: Sequence[Cell]) -> Timeline | None:
    """Lays out the plot of success over time. The template draws it."""
    if not (rated := [cell for cell in cells if cell.rated]):
        return None
    first, last = min(cell.hour for cell in rated), max(cell.hour for cell in rated)
    hours, period = _period(last - first + 1)
    first, last = first // hours, last // hours
    spelling = "%d %b %H:%M" if hours < 24 else "%d %b" if hours < 24 * 14 else "%d %b %Y"

    def step(number: int) -> Step:
        when = moment(number * hours * 3600).strftime(spelling).lstrip("0")
        return Step((number - first + 0.5) / (last - first + 1), when)

    grouped = defaultdict(list)
    for cell in rated:
        grouped[cell.arm, cell.hour // hours].append(cell)
    series = defaultdict(list)
    for (arm, number), own in sorted(grouped.items()):
        series[arm].append((step(number), sum_up(own)))
    labelled = range(first, last + 1, math.ceil((last - first + 1) / _LABELS))
    return Timeline(period, [step(number) for number in labelled], dict(series))


def _period(span: int) -> tuple[int, str]:
    for hours, name in ((1, "hour"), (6, "six hours"), (24, "day"), (72, "three days"), (168, "seven days")):
        if span <= hours * _MOST_POINTS:
            return hours, name
    days = math.ceil(span / 24 / _MOST_POINTS)
    return days * 24, f"{days} days"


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
    """How a template prints a value, before it is escaped as every one is. Floats are coordinates."""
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
