"""One HTML page about a ledger. It runs no script and fetches nothing."""

import time
from datetime import UTC, datetime
from typing import Any

from ..._ledger.views.paging import Progress, no_progress
from ...bridge import Bridge
from .._access import moment
from .._files import Output, writing
from .._text import counted, percent, printable, shorten
from .._views.gaps import gaps
from .._views.interleaving import MEASURES
from .._views.outbox import STATUSES, outbox
from .._views.review import HEADINGS, review, subject, telling_notes
from .._views.stats import ARMS, CAVEAT, ENOUGH_TURNS, measure, select
from .plots import timeline

_ROWS = 10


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
        since: Narrows the success rates, and nothing else, to the recalls from this moment on.
        until: Likewise, to the recalls before this moment.
        scope: Only this scope. The outbox is then left out, since it is not kept by scope.
        source: Only this source.
        title: The page's heading.
        progress: Called with the number of rows read since its last call.
    """
    selection = select(since, until, scope, source)
    with writing(file) as stream:
        found, cells = measure(bridge, selection)
        page = _render(
            title=title,
            now=moment(time.time()),
            since=since and since.astimezone(UTC),
            until=until and until.astimezone(UTC),
            scope=selection.scope,
            source=source,
            stats=found,
            timeline=timeline(cells),
            queue=review(bridge, scope=scope, source=source, limit=_ROWS, progress=progress),
            gaps=gaps(bridge, scope=scope, source=source, limit=_ROWS),
            outbox=outbox(bridge, source=source, statuses=("failed", "unknown"), limit=_ROWS),
        )
        # The page says that it is UTF-8, and ASCII is that in a stream of any other encoding too.
        utf8 = (getattr(stream, "encoding", None) or "utf-8").lower() in ("utf-8", "utf8")
        stream.write(page if utf8 else page.encode("ascii", "xmlcharrefreplace").decode())


def _render(**values: Any) -> str:
    import jinja2  # here, so that the other commands start without it

    pages = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_as_text,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters.update(
        counted=counted, percent=percent, shorten=shorten, subject=subject, telling_notes=telling_notes
    )
    pages.globals.update(
        ARMS=ARMS, CAVEAT=CAVEAT, ENOUGH_TURNS=ENOUGH_TURNS, HEADINGS=HEADINGS, STATUSES=STATUSES
    )
    pages.globals.update(MEASURES=MEASURES)
    columns = [f">{status.capitalize()}" for status in STATUSES]
    return pages.get_template("report.html").render(values, STATUS_COLUMNS=columns) + "\n"


def _as_text(value: object) -> object:
    """How the template prints a value, before it is escaped. Floats are coordinates."""
    if isinstance(value, str):
        return value if hasattr(value, "__html__") else printable(value.replace("\n", " "))
    if isinstance(value, float):
        return f"{value:.1f}"
    return f"{value:,}" if isinstance(value, int) else "" if value is None else value
