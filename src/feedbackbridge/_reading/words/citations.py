"""Finds the memories that an answer cites by id or by number."""

import re
from collections.abc import Sequence

from ..._model.text import ONE_WORD, overlap

_NUMBERS = r"\d{1,3}(?:\s*[,;、，–-]\s*\d{1,3}){0,20}"
_LABEL = r"(?:memory|memories|source|sources|doc|document|note|fact|passage|ref)s?[ :#]{0,3}"
_BY_NUMBER = re.compile(
    rf"[\[【［]\^?(?:{_LABEL})?({_NUMBERS})[\]】］†]|\({_LABEL}({_NUMBERS})\)"
    r"|\bmemory #?(\d{1,3})\b(?! ?[gmk]i?b)",
    re.IGNORECASE,
)
_MAY_CITE = re.compile(r"[\[(【［]|[Mm]emory")  # a quick test that spares most answers the others
_CODE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*`", re.DOTALL)
# What stands before a list or an interval, and on both sides of an index.
_BEFORE_VALUE = re.compile(
    r"(?:=[^.\n]*|\b(?:is|be|returns?|prints?|interval|range|list|array|vector):? )\Z", re.IGNORECASE
)
_INDEX = re.compile(r"(?<=[a-z_])\[\d+\] ?[a-z=+*/]")
_BRACKETED = re.compile(
    r"[\[【]([^\[\]【】\n]{1,300})[\]】]"
    r"|\((?:id|memory|source)s?[ :=]+([^()\n]{1,300})\)",
    re.IGNORECASE,
)
_SHORTEST_BARE_ID = 6


def cited(query: str, answer: str, texts: Sequence[str], ids: Sequence[str]) -> list[int]:
    """Return the positions that the answer cites. Numbers count from 1, unless they are the ids."""
    prose = _CODE.sub(" ", answer) if _MAY_CITE.search(answer) else ""
    bracketed = {
        word.strip("^#\"'`")
        for match in _BRACKETED.finditer(prose)
        if not _is_quoted(match[0], query, texts)
        for word in [match[1] or match[2], *re.split(r"[\s,;]+|(?<=id)[:=]", match[1] or match[2])]
    }
    by_id = [
        position
        for position, id_ in enumerate(ids)
        if id_ in bracketed or (_is_named(id_, answer) and not _is_quoted(id_, query, texts))
    ]
    return by_id or _by_number(query, prose, texts)


def _by_number(query: str, prose: str, texts: Sequence[str]) -> list[int]:
    found: set[int] = set()
    doubtful: set[int] = set()
    for match in _BY_NUMBER.finditer(prose):
        numbers = _numbers(match[1] or match[2] or match[3])
        # One number out of range shows that the brackets hold something else.
        in_range = all(1 <= number <= len(texts) for number in numbers)
        if in_range and not _is_quoted(match[0], query, texts):
            (doubtful if _may_be_value(match) else found).update(number - 1 for number in numbers)
    return sorted(found | {at for at in doubtful - found if overlap(texts[at], prose) > ONE_WORD})


def _may_be_value(mark: re.Match[str]) -> bool:
    """Whether it reads like "the list is [1, 2]" or "items[1] gives", so that the words must bear it out."""
    text, start = mark.string, mark.start()
    return bool(re.match(r"\[\d", mark[0])) and bool(
        _BEFORE_VALUE.search(text, max(start - 40, 0), start) or _INDEX.match(text, start)
    )


def _is_quoted(mark: str, query: str, texts: Sequence[str]) -> bool:
    """Whether the answer may have copied the mark, like a footnote in a memory, and not meant it."""
    return any(mark in text for text in texts) or (mark in query and not mark.strip("[]【】").isdigit())


def _is_named(id_: str, answer: str) -> bool:
    """Whether the answer holds an id that could not be there as a word or a number."""
    if len(id_) < _SHORTEST_BARE_ID or id_ not in answer or id_.isdigit() or not any(map(str.isdigit, id_)):
        return False
    return bool(re.search(rf"(?<![\w/-]){re.escape(id_)}(?![\w/-])", answer, re.ASCII))


def _numbers(text: str) -> list[int]:
    numbers: list[int] = []
    for first, last in re.findall(r"(\d+)(?:\s*[–-]\s*(\d+))?", text):
        numbers += range(int(first), int(last or first) + 1)
    return numbers
