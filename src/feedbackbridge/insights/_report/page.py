"""One HTML page about a ledger. It runs no script and fetches nothing."""

import time
from datetime import UTC, datetime

from ..._ledger.outbox import STATUSES
from ..._ledger.paging import Progress, no_progress
from ...bridge import Bridge
from .._access import moment
from .._files import Output, writing
from .._gaps import gaps
from .._narrowing import select
from .._outbox import outbox
from .._review.pages import review
from .._stats.summary import measure
from .plots import timeline
from .rendering import environment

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
            timeline=timeline(cells),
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
