"""The report's plots, as inline SVG. Their colours come from the page's style sheet."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .._access import moment
from .._views.stats import ARMS, Cell, sum_up
from .html import Markup, tag

_WIDTH, _HEIGHT = 720, 290
_LEFT, _RIGHT, _TOP, _BOTTOM = 44, 700, 10, 262
_MOST_POINTS = 32
_LABELS = 7


class _Point(NamedTuple):
    x: float
    rate: float
    low: float
    high: float
    label: str


def success_over_time(cells: Sequence[Cell]) -> tuple[Markup, str]:
    """The plot, and the period that one point covers. `cells` must hold a rated turn."""
    rated = [cell for cell in cells if cell.rated]
    first, last = min(cell.hour for cell in rated), max(cell.hour for cell in rated)
    hours, period = _period(last - first + 1)
    first, last = first // hours, last // hours

    def x(step: int) -> float:
        return _LEFT + (step - first + 0.5) / (last - first + 1) * (_RIGHT - _LEFT)

    def when(step: int) -> str:
        spelling = "%d %b %H:%M" if hours < 24 else "%d %b" if hours < 24 * 14 else "%d %b %Y"
        return moment(step * hours * 3600).strftime(spelling).lstrip("0")

    steps: dict[tuple[str, int], list[Cell]] = defaultdict(list)
    for cell in rated:
        steps[cell.arm, cell.hour // hours].append(cell)
    series: dict[str, list[_Point]] = defaultdict(list)
    for (arm, step), own in sorted(steps.items()):
        total = sum_up(own)
        label = f"{arm}, {when(step)}: {total.successes:,} of {total.rated:,} rated turns"
        series[arm].append(_Point(x(step), total.rate or 0.0, total.low or 0.0, total.high or 0.0, label))

    axes = [
        [
            tag("line", x1=_LEFT, x2=_RIGHT, y1=_y(rate), y2=_y(rate), class_="grid"),
            tag("text", f"{rate:.0%}", x=_LEFT - 8, y=_y(rate) + 4, text_anchor="end"),
        ]
        for rate in (0, 0.25, 0.5, 0.75, 1)
    ]
    dates = [
        tag("text", when(step), x=x(step), y=_BOTTOM + 20, text_anchor="middle")
        for step in range(first, last + 1, math.ceil((last - first + 1) / _LABELS))
    ]
    lines = [tag("g", _line(series[arm]), class_=f"arm {arm}") for arm in reversed(ARMS) if arm in series]
    return _svg("Success rate over time, by arm", _WIDTH, _HEIGHT, axes, dates, lines), period


def interval(value: float, low: float, high: float) -> Markup:
    """A difference and its interval, against zero."""
    reach = math.ceil(max(abs(low), abs(high), 0.01) * 20) / 20

    def x(at: float) -> float:
        return 150 + at / reach * 130

    return _svg(
        "The difference between the arms, with its 95% interval",
        300,
        62,
        tag("line", x1=x(-reach), x2=x(reach), y1=40, y2=40, class_="grid"),
        tag("line", x1=x(0), x2=x(0), y1=4, y2=44, class_="zero"),
        (
            tag("text", f"{at * 100:+.0f}" if at else "0", x=x(at), y=57, text_anchor="middle")
            for at in (-reach, 0, reach)
        ),
        tag("line", x1=x(low), x2=x(high), y1=22, y2=22, class_="range"),
        tag("circle", cx=x(value), cy=22, r=6, class_="estimate"),
    )


def balance(benefit: float, harm: float, reach: float) -> Markup:
    """Harm to the left and benefit to the right."""
    left, right = 50 * harm / reach, 50 * benefit / reach
    return _svg(
        f"Harm {harm:g}, benefit {benefit:g}",
        100,
        14,
        tag("rect", x=50 - left, y=2, width=left, height=10, class_="harm"),
        tag("rect", x=50, y=2, width=right, height=10, class_="benefit"),
        tag("line", x1=50, x2=50, y1=0, y2=14, class_="grid"),
    )


def _period(span: int) -> tuple[int, str]:
    for hours, name in ((1, "hour"), (6, "six hours"), (24, "day"), (72, "three days"), (168, "seven days")):
        if span <= hours * _MOST_POINTS:
            return hours, name
    days = math.ceil(span / 24 / _MOST_POINTS)
    return days * 24, f"{days} days"


def _line(points: Sequence[_Point]) -> Iterator[Markup]:
    if len(points) == 1:
        [only] = points
        yield tag(
            "rect",
            x=only.x - 14,
            width=28,
            y=_y(only.high),
            height=_y(only.low) - _y(only.high),
            class_="band",
        )
    else:
        outline = [*((p.x, p.high) for p in points), *((p.x, p.low) for p in reversed(points))]
        yield tag("polygon", points=" ".join(f"{x:.1f},{_y(y):.1f}" for x, y in outline), class_="band")
        yield tag("polyline", points=" ".join(f"{p.x:.1f},{_y(p.rate):.1f}" for p in points))
    for point in points:
        yield tag("circle", tag("title", point.label), cx=point.x, cy=_y(point.rate), r=3)


def _y(rate: float) -> float:
    return float(_BOTTOM - rate * (_BOTTOM - _TOP))


def _svg(label: str, width: int, height: int, *children: object) -> Markup:
    return tag("svg", *children, viewBox=f"0 0 {width} {height}", role="img", aria_label=label)
