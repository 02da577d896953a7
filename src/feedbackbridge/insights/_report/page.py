"""One HTML page about a ledger. It runs no script and fetches nothing."""

import time
from collections.abc import Iterator, Sequence
from datetime import datetime
from importlib import resources

from ...bridge import Bridge
from .._access import Progress, ledger_of, moment, no_progress
from .._files import Output, writing
from .._text import counted, percent, shorten
from .._views.gaps import Gap, gaps
from .._views.outbox import STATUSES, Outbox, outbox
from .._views.review import HEADINGS, Kind, Note, Review, ReviewItem, review, telling_notes
from .._views.stats import CAVEAT, ENOUGH_TURNS, Cell, Selection, Stats, measure
from . import plots
from .html import Markup, join, table, tag

_ROWS = 10
_EXTREMES = 5
_TEXT = 300
_QUEUE: Sequence[Kind] = ("withheld", "correction", "never_useful", "contested")
_HEAD = Markup(
    '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">"
)


def report(
    bridge: Bridge,
    file: Output,
    *,
    since: datetime | None = None,
    source: str | None = None,
    title: str = "Memory feedback report",
    progress: Progress = no_progress,
) -> None:
    """Writes the page, which holds users' text. `since` narrows the success rates, and nothing else."""
    ledger, selection = ledger_of(bridge), Selection.of(since, source)
    with writing(file) as stream:
        with ledger.read(consistent=True) as session:
            found, cells = measure(session, selection)
        queue = review(bridge, source=source, limit=_ROWS, progress=progress)
        about = [
            f"Written by feedbackbridge on {moment(time.time()):%Y-%m-%d at %H:%M} UTC",
            *([f"source {source}"] if source else []),
            *([f"rates since {moment(selection.since):%Y-%m-%d %H:%M}"] if since else []),
        ]
        main = tag(
            "main",
            (tag("p", warning, class_="warning") for warning in found.warnings),
            _tiles(found, queue),
            tag("div", _timeline(found, cells), _comparison(found), class_="row proof"),
            tag("div", _extremes(queue), class_="row halves"),
            _queue(queue),
            _gaps(gaps(bridge, source=source, limit=_ROWS)),
            _forwarding(outbox(bridge, source=source, statuses=("failed", "unknown"), limit=_ROWS)),
        )
        style = Markup(resources.files(__package__).joinpath("report.css").read_text("utf-8"))
        head = tag("head", _HEAD, tag("title", title), tag("style", style))
        body = tag("body", tag("header", tag("h1", title), _soft(" · ".join(about))), main)
        page = f"<!doctype html>\n{tag('html', head, body, lang='en')}\n"
        # The page says that it is UTF-8, and ASCII is that in a stream of any other encoding too.
        utf8 = (getattr(stream, "encoding", None) or "utf-8").lower() in ("utf-8", "utf8")
        stream.write(page if utf8 else page.encode("ascii", "xmlcharrefreplace").decode())


def _tiles(found: Stats, queue: Review) -> Markup:
    recent = found.recent
    verdicts = ", ".join(f"{number:,} {verdict}" for verdict, number in list(found.verdicts.items())[:2])
    tiles = (
        ("Recalls", found.recalls, f"in {counted(sum(arm.turns for arm in found.arms.values()), 'turn')}"),
        ("Rated", percent(found.rated_share), counted(found.rated_recalls, "recall")),
        ("Outcomes", found.outcomes, verdicts or "none yet"),
        (
            "Results changed",
            percent(recent.changed / recent.recalls if recent.recalls else None),
            f"of the newest {counted(recent.recalls, 'recall')}" if recent.recalls else "none yet",
        ),
        (
            "Withheld, to review",
            queue.totals["withheld"],
            counted(queue.totals["correction"], "proposed correction"),
        ),
    )
    return tag(
        "div",
        (
            tag("div", tag("small", name), tag("strong", value), tag("small", more), class_="tile")
            for name, value, more in tiles
        ),
        class_="row tiles",
    )


def _timeline(found: Stats, cells: Sequence[Cell]) -> Markup:
    if not any(cell.rated for cell in cells):
        return _section("Success over time", _empty("The plot starts with the first rated turn."))
    plot, period = plots.success_over_time(cells)
    return _section(
        "Success over time",
        _soft(f"The share of rated turns that went well, per {period} (UTC). Bands are 95% intervals."),
        tag("div", (_key(name) for name, arm in found.arms.items() if arm.rated), class_="legend"),
        tag("div", plot, class_="scroll"),
    )


def _comparison(found: Stats) -> Markup:
    result = found.comparison
    turns = f"{result.ranked_turns:,} re-ranked and {result.holdout_turns:,} holdout turns"
    if result.difference is None or result.low is None or result.high is None:
        answer = join(
            tag("p", "Not enough data", class_="headline"),
            _soft(f"{turns} were rated side by side. Each arm needs {ENOUGH_TURNS}."),
        )
    else:
        points = f"{result.difference * 100:+.1f} points"
        detail = f"95% interval {result.low * 100:+.1f} to {result.high * 100:+.1f}, over {turns}."
        if result.conclusion == "no clear difference":
            headline, detail = tag("p", "No clear difference", class_="headline"), f"{points}, {detail}"
        else:
            headline = tag(
                "p", f"{result.conclusion.title()}: {points}", class_=f"headline {result.conclusion}"
            )
        answer = join(
            headline,
            _soft(detail),
            tag("div", plots.interval(result.difference, result.low, result.high), class_="difference"),
        )
    rows = [
        (
            _key(name),
            arm.rated,
            percent(arm.rate),
            f"{percent(arm.low)} – {percent(arm.high)}" if arm.rated else "-",
        )
        for name, arm in found.arms.items()
    ]
    arms = table(["Arm", ">Rated", ">Success", ">95% interval"], rows) if rows else None
    return _section(
        "Re-ranking against the holdout", answer, arms, tag("small", CAVEAT) if found.rated_recalls else None
    )


def _extremes(queue: Review) -> Iterator[Markup]:
    best, worst = queue.sections["relied_upon"][:_EXTREMES], queue.sections["harmful"][:_EXTREMES]
    reach = max((max(item.benefit, item.harm) for item in (*best, *worst)), default=1.0)
    for heading, items, nothing in (
        ("Best memories", best, "No memory has been reported helpful yet."),
        ("Worst memories still in use", worst, "No memory in use has done more harm than good."),
    ):
        rows = [
            (
                _memory(item),
                item.times_shown,
                plots.balance(item.benefit, item.harm, reach),
                f"{item.benefit - item.harm:+,.1f}",
            )
            for item in items
        ]
        yield _section(
            heading,
            table(["Memory", ">Shown", ">Harm | benefit", ">Net votes"], rows) if rows else _empty(nothing),
        )


def _queue(queue: Review) -> Markup:
    parts = []
    for kind in _QUEUE:
        if items := queue.sections[kind]:
            total = queue.totals[kind]
            size = f"{len(items)} of {total:,}" if total > len(items) else total
            rows = [
                (
                    _memory(item),
                    map(_note, telling_notes(item)),
                    item.times_shown,
                    item.helpful,
                    item.unhelpful,
                )
                for item in items
            ]
            heading = tag("h3", HEADINGS[kind], tag("span", " · ", size, class_="soft"))
            parts += [heading, table(["Memory", "Who and why", ">Shown", ">For", ">Against"], rows)]
    if not parts:
        return _section("Review queue", _empty("Nothing needs a look."))
    hint = _soft("Ordered by usage and harm. 'feedbackbridge release ID' lets a withheld memory come back.")
    return _section("Review queue", hint, tag("div", parts, class_="queue"))


def _gaps(found: Sequence[Gap]) -> Markup:
    if not found:
        return _section("Gaps", _empty("Nothing has been reported missing."))
    rows = [
        (
            [
                _quoted(gap.queries[0]) if gap.queries else tag("span", "(no text stored)", class_="soft"),
                [tag("small", _quoted(query)) for query in gap.queries[1:3]],
            ],
            [
                [tag("div", _quoted(each)) for each in gap.reasons[:1]],
                [tag("ins", _quoted(each)) for each in gap.corrections[:1]],
            ],
            gap.reports,
            gap.scope_count,
            f"{gap.last_at:%Y-%m-%d}",
        )
        for gap in found
    ]
    listed = table(["Queries", "What people said", ">Reports", ">Scopes", ">Last"], rows)
    return _section(
        "Gaps",
        _soft("Similar queries for which something needed did not come back."),
        tag("div", listed, class_="queue"),
    )


def _forwarding(found: Outbox) -> Markup:
    if not found.counts:
        return _section(
            "Forwarding health", _empty("No outcome has been queued for a vendor's own feedback route.")
        )
    counts = [
        (source, *(by_status.get(each, 0) for each in STATUSES)) for source, by_status in found.counts.items()
    ]
    failures = [
        (entry.source, entry.status, entry.note, entry.attempts, f"{entry.at:%Y-%m-%d %H:%M}")
        for entry in found.entries
    ]
    oldest = found.oldest_queued_at
    return _section(
        "Forwarding health",
        _soft(
            f"The oldest queued rating dates from {oldest:%Y-%m-%d %H:%M} UTC."
            if oldest
            else "Nothing is waiting."
        ),
        table(["Source", *(f">{status.capitalize()}" for status in STATUSES)], counts),
        [tag("h3", "Newest failures"), table(["Source", "Status", "Cause", ">Attempts", ">Queued"], failures)]
        if failures
        else None,
    )


def _memory(item: ReviewItem) -> Markup:
    absent = "(no text stored)" if item.memory_id else "(no memory named)"
    where = [item.memory_id, item.scope, item.source]
    return join(
        _quoted(item.text) if item.text else tag("span", absent, class_="soft"),
        tag("small", " · ".join(filter(None, where))),
    )


def _note(note: Note) -> Markup:
    return tag(
        "div",
        tag("span", note.verdict, class_="verdict"),
        tag(
            "span", " by ", _quoted(note.rater or "the default rater"), f", {note.at:%Y-%m-%d}", class_="soft"
        ),
        tag("div", _quoted(note.reason)) if note.reason else None,
        tag("ins", "→ ", _quoted(note.correction)) if note.correction else None,
        class_="note",
    )


def _quoted(text: str) -> Markup:
    """Isolated, so that right-to-left text does not rearrange what stands beside it."""
    return tag("bdi", shorten(text, _TEXT))


def _section(heading: str, *children: object) -> Markup:
    return tag("section", tag("h2", heading), *children)


def _key(arm: str) -> Markup:
    return tag("span", arm, class_=f"key {arm}")


def _soft(text: str) -> Markup:
    return tag("p", text, class_="soft")


def _empty(text: str) -> Markup:
    return tag("p", text, class_="empty")
