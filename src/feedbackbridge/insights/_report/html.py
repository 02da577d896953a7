"""Builds HTML in which everything is escaped, unless it was built here."""

import html
from collections.abc import Iterable, Sequence

from .._text import printable


class Markup(str):
    __slots__ = ()


def join(*parts: object) -> Markup:
    """Lists and generators are flattened, and None is left out."""
    return Markup("".join(map(_render, parts)))


def tag(name: str, /, *children: object, **attributes: object) -> Markup:
    """An attribute's underscores become hyphens, and a trailing one is dropped: `class_`, `stroke_width`."""
    written = ""
    for key, value in attributes.items():
        text = f"{value:.1f}" if isinstance(value, float) else str(value)
        written += f' {key.rstrip("_").replace("_", "-")}="{_render(text)}"'
    return Markup(f"<{name}{written}>{join(*children)}</{name}>")


def table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> Markup:
    """A column whose heading starts with ">" holds numbers."""
    kinds = [{"class_": "number"} if column.startswith(">") else {} for column in columns]
    head = tag(
        "tr", (tag("th", name.removeprefix(">"), **kind) for name, kind in zip(columns, kinds, strict=True))
    )
    body = (
        tag("tr", (tag("td", cell, **kind) for cell, kind in zip(row, kinds, strict=True))) for row in rows
    )
    return tag("div", tag("table", tag("thead", head), tag("tbody", body)), class_="scroll")


def _render(part: object) -> str:
    if isinstance(part, Markup):
        return part
    if isinstance(part, str):
        return html.escape(printable(" ".join(part.split("\n"))))
    if isinstance(part, Iterable):
        return join(*part)
    return "" if part is None else f"{part:,}" if isinstance(part, int) else _render(str(part))
