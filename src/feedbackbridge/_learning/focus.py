"""Finds the question in a query that a host has wrapped in a system prompt, metadata or the chat so far."""

import re
from collections.abc import Sequence

from .._model import text

TOPIC_RESULTS = 5
"""The words of this many first results show what the vendor took the query to be about."""
_LONG_LINE = 160  # characters; people seldom type more, so a longer line may begin with a prompt
_SHORTEST = 8  # characters; "yes" or "and him?" needs what came before it
# Such as "User:" or "## Question:". Spaces are never given back, or many would take quadratic time.
_LABEL = re.compile(r"\s*+[\[<*#]*\s*+([^\s:：]{1,20})\s*[:：](?!//)\**\s*")
_ASKERS = frozenset(("user", "human", "customer", "question", "query", "q", "message", "input"))
_SENTENCE_END = re.compile(r"[.!?؟।]\s+|[。！？]")


def focus(query: str, texts: Sequence[str]) -> str:
    """Gives a query's last line or sentence if that is plainly its question, and else the whole query."""
    if len(query) <= _LONG_LINE and "\n" not in query:
        return query
    # A prompt may end with the bare label of the speaker who is to answer.
    lines = [line for line in query.splitlines() if line.strip() and not _LABEL.fullmatch(line)]
    if not lines:
        return query
    last, spoken = lines[-1].strip(), False
    if len(lines) > 1 and (label := _LABEL.match(last)):
        spoken = label[1].casefold() in _ASKERS or any(
            line.lstrip().startswith(label[0]) for line in lines[:-1]
        )
        last = last[label.end() :]
    if len(last) > _LONG_LINE and not spoken:
        starts = [
            each.end() for each in _SENTENCE_END.finditer(last, len(last) - _LONG_LINE, len(last) - _SHORTEST)
        ]
        last = last[starts[-1] :] if starts else last
    if text.width(last) < _SHORTEST:
        return query
    # Otherwise it may be a signature, or a "What should I do?", which would make all queries look the same.
    if spoken or _on_topic(last, texts) or (text.is_question(last) and not _on_topic(query, texts)):
        return last
    return query


def _on_topic(part: str, texts: Sequence[str]) -> bool:
    return any(topical(text.plain(part).split(), texts))


def first_results(texts: Sequence[str]) -> str:
    return "".join(map(text.memoised_plain, texts[:TOPIC_RESULTS]))


def topical(words: Sequence[str], texts: Sequence[str]) -> list[bool]:
    """Says for each word whether the vendor's first results hold it too."""
    found = first_results(texts)
    return [
        text.width(word) >= text.STEM and word not in text.FILLER and text.stem(word) in found
        for word in words
    ]
