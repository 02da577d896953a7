"""Users' text, made safe to show."""

import dataclasses
import json
import re
from collections.abc import Mapping
from datetime import date

# Control characters, the marks that reverse the direction of text, line separators and lone surrogates.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Spells out, as Python would, each character that could move a cursor or rearrange a line."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def shorten(text: str | None, limit: int) -> str:
    return text[: limit - 1] + "…" if text and len(text) > limit else text or ""


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def to_json(value: object, indent: int | None = None) -> str:
    """ASCII only: half of a surrogate pair survives, which UTF-8 cannot carry, and a terminal is safe."""
    return json.dumps(value, default=_plain, indent=indent, separators=(",", ": " if indent else ":"))


def _plain(value: object) -> object:
    if dataclasses.is_dataclass(value):
        names = [field.name for field in dataclasses.fields(value) if not field.name.startswith("_")]
        return {name: getattr(value, name) for name in names}
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"A {type(value).__name__} has no JSON form.")
