"""The templates, and what they need to write addresses, anchors and reasons."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, partial
from typing import Any
from urllib.parse import quote, urlencode

from ...insights._report.rendering import environment
from ...insights._text import shorten
from .._tokens import without_suffix

_OUR_PAGE = re.compile(r"/[a-z]*(\?[!-~]*)?")


@dataclass
class Spot:
    """Where a page puts its notice and the focus, so that an action does not lose the reader's place."""

    anchor: str | None
    found: bool = False

    def is_at(self, *anchors: str) -> bool:
        """True once, for the first element that has the anchor."""
        here = not self.found and self.anchor in anchors
        self.found |= here
        return here


def address(path: str, **query: object) -> str:
    """Builds a path within the service, leaving out what is None or empty."""
    given = urlencode(
        {name: value for name, value in query.items() if value not in (None, "")}, errors="replace"
    )
    return f"{path}?{given}" if given else path


def our_page(given: str) -> str:
    """Lets a form or a link lead back only to one of the console's pages."""
    return given if _OUR_PAGE.fullmatch(given) else "/"


@cache
def style_sheet() -> str:
    return "\n".join(templates.get_template(name).render() for name in ("report.css", "console.css"))


def _replace_ids(why: str, texts: Mapping[str, str | None]) -> str:
    """An explanation names a replacement by its id, which says nothing to a reader."""

    def quoted(found: re.Match[str]) -> str:
        return f"“{shorten(text, 80)}”" if (text := texts.get(found[0])) else found[0]

    return re.sub(r"(?<=; )[^;]+(?= takes its place)", quoted, why)


def _anchor(*parts: Any) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


templates = environment(__package__)
templates.filters.update(
    anchor=_anchor,
    # A browser changes line breaks in a field, and an id may hold anything, so hidden fields are encoded.
    packed=partial(quote, errors="surrogatepass"),
    replace_ids=_replace_ids,
    without_suffix=without_suffix,
)
