"""Takes withheld memories out of a text that the vendor has assembled, and marks the doubted ones."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from feedbackbridge.adapter import Candidate, Check, Flow, Standing

_LINE = re.compile(r"^[ \t]*(?:(?:[-*•]|\d+[.)]) +)?(\S(?:.*\S)?)[^\S\n]*$\n?", re.MULTILINE)
# What a vendor puts around a memory's own text: a speaker, a field's name or a date before, and dates after.
_LEAD = re.compile(r"(?:[^:]{1,40}:|\[[^\]]{0,40}\d[^\]]{0,40}\]) +")
_DATES = re.compile(r" [(\[][^()\[\]]{0,80}(?:\d{4}-\d\d|present|unknown)[^()\[\]]{0,80}[)\]]$")
_SENTENCE_END = re.compile(r"(?<=[.!?]) +|(?<=[。！？])")


class _Span(NamedTuple):
    start: int
    end: int
    cut: tuple[int, int]
    """What goes if this text is withheld."""


def cleaned(text: str, scope: str | None, known: Sequence[Candidate] = ()) -> Flow[tuple[str, Standing]]:
    """Gives the text to show, and the standing of the `known` memories, from which it was made.

    The others are found by their wording, as a line or as a sentence. A summary in other words stays.
    """
    by_text = {each.text.strip(): n for n, each in enumerate(known)}
    lines = list(_spans(text))
    seen = {text[span.start : span.end] for spans in lines for span in spans}
    # A memory of several lines, or in a template that we cannot read.
    lines[:0] = ([span] for own in by_text.keys() - seen - {""} for span in _occurrences(own, text))
    candidates, numbered = list(known), []
    for spans in lines:
        # Its id says more of a memory than its wording does.
        whole = [span for span in spans if span.cut == spans[0].cut]
        for span in [each for each in whole if text[each.start : each.end] in by_text] or spans:
            wording = text[span.start : span.end]
            if wording not in by_text:
                by_text[wording] = len(candidates)
                candidates.append(Candidate(f"line-{len(candidates)}", wording))
            numbered.append((span, by_text[wording]))
    standing = (yield Check(candidates, scope)) if candidates else Standing((), {})
    return _edited(text, numbered, standing), standing


def _spans(text: str) -> Iterator[list[_Span]]:
    """For each line, the parts that may be one memory: the line without its trimmings, then its sentences."""
    for line in _LINE.finditer(text):
        start, end = line.span(1)
        lead, dates = _LEAD.match(text, start, end), _DATES.search(text, max(start, end - 200), end)
        ends = [dates.start(), end] if dates else [end]
        starts = [start, lead.end()] if lead and lead.end() < ends[0] else [start]
        spans = [_Span(first, last, line.span()) for last in ends for first in starts]
        first, last = starts[-1], ends[0]
        if gaps := [gap.span() for gap in _SENTENCE_END.finditer(text, first, last) if gap.end() < last]:
            for stop, following in [*gaps, (last, last)]:
                spans.append(_Span(first, stop, (first, following)))
                first = following
        yield spans


def _occurrences(wording: str, text: str) -> Iterator[_Span]:
    for found in re.finditer(rf"(?<![A-Za-z0-9]){re.escape(wording)}(?![A-Za-z0-9])", text):
        yield _Span(*found.span(), found.span())


def _edited(text: str, numbered: Sequence[tuple[_Span, int]], standing: Standing) -> str:
    cuts = [(*span.cut, "") for span, n in numbered if n in standing.withheld]
    # One mark serves a line, or a memory of several, and all that is in it.
    marks, marked_until = [], 0
    for span, n in sorted(numbered, key=lambda pair: (pair[0].cut[0], -pair[0].cut[1])):
        if n in standing.marks and n not in standing.withheld and span.start >= marked_until:
            marks.append((span.start, span.start, standing.marks[n]))
            marked_until = span.cut[1]
    pieces, done = [], 0
    for start, end, put in sorted([*cuts, *marks], key=lambda edit: (edit[0], -edit[1])):
        if start >= done:
            pieces += [text[done:start], put]
        done = max(done, end)
    return "".join([*pieces, text[done:]])
