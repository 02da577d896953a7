"""Basic Memory's `search_notes`, in Markdown (its default) and in JSON."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import PurePosixPath
from typing import Any

from mcp.types import CallToolResult

from feedbackbridge import Candidate

from .._candidates import first_date, text_id
from ._json import JsonLayout, score_of
from ._results import Arguments, Listing, Page, SecondLook, UnreadableError, fact, only_text, replacing

_JSON = JsonLayout(items=["results"])
# A compact hit has only a title.
_COMPACT = JsonLayout(items=["results"], text=["title"])
_NOTE = re.compile(r"---\n(.*?\n)---\n(.*)", re.S)
_FOOTER = re.compile(r"^---\n\*(\d+) results? \| page \d+, page_size (\d+)( \| more available)?\*\Z", re.M)
# "- [category] text #tag (context)", but not a task's "- [x] text"; and "- relation [[Note]]".
_OBSERVATION = re.compile(r"\s*[-*+] \[(?![ xX-]\])[^\[\]()]+\] +(\S.*)")
_RELATION = re.compile(r"\s*[-*+] (\w[\w ]*) \[\[([^\[\]]+)\]\]")
_TAG = re.compile(r" #\S+")
_EXCERPT = "- match: "

_Facts = Mapping[str, Candidate]
"""A hit's facts, by the line that states each."""


def read(result: CallToolResult) -> Listing | SecondLook:
    """Markdown and compact JSON lack the notes' text, without which a corrected note would stay withheld."""
    with suppress(UnreadableError):
        if (hits := _JSON.items_of(result)) and not any(hit.get("content") for hit in hits):
            return SecondLook(_in_full, partial(_listing, result, None))
        return _listing(result, None, result)
    if only_text(result).startswith("No results found"):
        return Listing([], lambda _: result, "permalink")
    if not (footer := _FOOTER.search(only_text(result))):
        raise UnreadableError("it is no list of notes")
    return SecondLook(_in_full, partial(_listing, result, footer))


def _in_full(arguments: Arguments) -> Arguments:
    return {key: value for key, value in arguments.items() if key != "compact"} | {"output_format": "json"}


def _listing(result: CallToolResult, footer: re.Match[str] | None, detailed: CallToolResult) -> Listing:
    hits = _JSON.items_of(detailed)
    facts = [_facts(hit) for hit in hits]
    if footer:
        rebuild = partial(_markdown, result, footer, _starts(footer, hits), facts)
    elif list(map(_id, _JSON.items_of(result))) == list(map(_id, hits)):
        rebuild = partial(_json, result, facts)
    else:
        raise UnreadableError("the notes changed during the search")
    bare = [n for n, hit in enumerate(hits) if hit.get("type") == "observation" and facts[n]]
    return Listing(
        list(map(_candidate, hits)), rebuild, "permalink", [[*each.values()] for each in facts], bare
    )


def read_note(result: CallToolResult) -> Listing:
    """Takes a note as its file has it."""
    text = only_text(result)
    note = _NOTE.match(text)
    about = dict(re.findall(r"^(title|permalink): ['\"]?(.*?)['\"]?$", note[1], re.M)) if note else {}
    if not note or len(about) < 2:
        raise UnreadableError("it is no note")
    hit = {**about, "content": note[2].strip(), "file_path": f"{about['title']}.md"}
    facts = _facts(hit)

    def rebuild(page: Page) -> CallToolResult:
        body = page.marks.get(0, "") + _as_shown(note[2], facts, page) if page.shown else ""
        return replacing(result, (text, text[: note.start(2)] + body))

    return Listing([_candidate(hit)], rebuild, "permalink", [list(facts.values())])


def _facts(hit: Mapping[str, Any]) -> _Facts:
    """An observation is the same fact in its note and as a hit of its own."""
    path = PurePosixPath(hit.get("file_path") or hit["title"])
    lines = (hit.get("content") or "").splitlines()
    if hit.get("type") == "observation":
        stated = {line: line for line in lines[:1]}
    else:
        whole = lines[:-1] if hit.get("content_truncated") else lines
        stated = {line: text for line in whole if (text := _stated(line))}
    # Notes of one name in two folders are about two things, so their facts must not pass for copies.
    owner, folder = hit.get("project_external_id"), text_id(str(path.parent))
    # A note's date is that of its last edit, which says nothing of when each of several facts was written.
    stored = (
        first_date(hit.get("updated_at")) if len(stated) == 1 and hit.get("type") != "observation" else None
    )
    return {
        line.strip(): replace(fact(_id(hit), path.stem, _TAG.sub("", text), owner, folder), created_at=stored)
        for line, text in stated.items()
    }


def _stated(line: str) -> str | None:
    if found := _OBSERVATION.match(line):
        text = found[1].rstrip()
        # The server keeps a closing parenthesis apart, as context.
        return text.rpartition(" (")[0] or text if text.endswith(")") else text
    found = _RELATION.match(line)
    return found and f"{found[1].replace('_', ' ')} {found[2]}"


def _as_shown(text: str, facts: _Facts, page: Page) -> str:
    """A note's text or an excerpt, whose last line may be cut short, without the hidden facts.

    A mark goes before the whole line, where it cannot pass for an observation's category.
    """
    marks = {line: page.fact_marks[each.id] for line, each in facts.items() if each.id in page.fact_marks}
    hidden = [line for line, each in facts.items() if each.id in page.hidden]
    kept = []
    for line in text.split("\n") if hidden or marks else [text]:
        said = line.removeprefix(_EXCERPT).strip()
        cut_short = (
            "] " in said and said not in facts and any(each.startswith(said.rstrip(".")) for each in hidden)
        )
        if said not in hidden and not cut_short:
            kept.append(line.replace(said, marks[said] + said, 1) if said in marks else line)
        elif line.startswith(_EXCERPT):
            kept.append(_EXCERPT.rstrip())
    return "\n".join(kept)


def _json(result: CallToolResult, facts: Sequence[_Facts], page: Page) -> CallToolResult:
    def edited(hit: Mapping[str, Any], inside: _Facts) -> dict[str, Any]:
        texts = [key for key in ("content", "matched_chunk") if hit.get(key)]
        return {**hit, **{key: _as_shown(hit[key], inside, page) for key in texts}}

    hits = _JSON.items_of(result)
    layout = _JSON if all("content" in hit for hit in hits) else _COMPACT
    return layout.rebuild(result, list(map(edited, hits, facts)), page)


def _id(hit: Mapping[str, Any]) -> str:
    # A note's observations and relations share its external_id.
    return str(hit.get("permalink") or hit.get("external_id") or hit["file_path"])


def _candidate(hit: Mapping[str, Any]) -> Candidate:
    text = f"{hit['title']}\n{hit.get('content') or ''}"
    if hit.get("content_truncated"):
        text += f" ({hit.get('content_length')} characters)"  # so that an edit past the cut shows
    owner, stored = hit.get("project_external_id"), first_date(hit.get("updated_at"))
    return Candidate(_id(hit), text, score_of(hit), owner=owner, created_at=stored)


def _starts(footer: re.Match[str], hits: Sequence[Mapping[str, Any]]) -> list[int]:
    """Where each hit begins. Excerpts can hold headings of their own, so the known ones are looked for."""
    starts, at = [], 0
    for hit in hits:
        at = footer.string.find(f"\n### {hit['title']}\n- permalink: {hit.get('permalink')}\n", at) + 1
        starts.append(at)
    if not all(starts) or len(hits) != int(footer[1]):
        raise UnreadableError("its Markdown and its JSON list different notes")
    return starts


def _markdown(
    result: CallToolResult, footer: re.Match[str], starts: list[int], facts: Sequence[_Facts], page: Page
) -> CallToolResult:
    text, bounds = footer.string, [*starts, footer.start()]
    sections = [_as_shown(text[start:end], facts[n], page) for n, (start, end) in enumerate(pairwise(bounds))]
    for n, prefix in page.marks.items():
        sections[n] = sections[n].replace("### ", f"### {prefix}", 1)
    count = f"{len(page.shown)} result{'' if len(page.shown) == 1 else 's'}"
    more = " | more available" if page.more or footer[3] else ""
    ending = f"---\n*{count} | page {page.number}, page_size {page.size or footer[2]}{more}*"
    return replacing(result, (text, text[: bounds[0]] + "".join(sections[n] for n in page.shown) + ending))
