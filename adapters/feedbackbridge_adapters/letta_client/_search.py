"""The two searches that the caller makes, and that can therefore be re-ranked."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from letta_client import NotGiven, Omit

from feedbackbridge.adapter import Call, Candidate, Check, Flow, Rank, is_count, rerank

from .. import _marks
from .._filing import moment
from ._archives import Archives
from ._messages import ANSWER_STEP
from ._passages import CAP, candidate, filing, listing, mark

AGENT_COUNT, ARCHIVE_COUNT = 5, 50
"""How many passages Letta's two searches give by default."""


def search_agent(archives: Archives, call: Call) -> Flow[Any]:
    agent_id = call.get("agent_id")

    def read(result: Any) -> Flow[Sequence[Candidate]]:
        owner = yield from archives.holding(call.client, agent_id, [hit.id for hit in result.results])
        if owner is None and result.results:
            # The ledger may know the archive by its passages, and so what is withheld in it.
            standing = yield Check([Candidate(hit.id, hit.content) for hit in result.results])
            rebuild(result, [n for n in range(len(result.results)) if n not in standing.withheld])
        return [
            Candidate(hit.id, hit.content, owner=owner, created_at=moment(hit.timestamp))
            for hit in result.results
        ]

    def rebuild(result: Any, shown: Sequence[int]) -> Any:
        result.results, result.count = [result.results[n] for n in shown], len(shown)
        return result

    with_marks = _marks.in_list("results", mark)
    return _rerank(call, "top_k", AGENT_COUNT, agent_id, read, with_marks, rebuild)


def search_passages(archives: Archives, call: Call) -> Flow[Any]:
    if not call.get("query"):
        # Without a query this lists passages by date.
        return listing(call)

    def read(result: Any) -> Flow[Sequence[Candidate]]:
        yield from ()
        for hit in result:
            if hit.passage.archive_id:
                archives.note(hit.passage.archive_id, [hit.passage.id])
        return [candidate(hit.passage, hit.score) for hit in result]

    def with_marks(result: Any, marks: Mapping[int, str]) -> Any:
        return _marks.marked(
            result, marks, lambda hit, prefix: hit.model_copy(update={"passage": mark(hit.passage, prefix)})
        )

    def rebuild(result: Any, shown: Sequence[int]) -> Any:
        return [result[n] for n in shown]

    scope = call.get("agent_id") or call.get("archive_id") or None
    return _rerank(call, "limit", ARCHIVE_COUNT, scope, read, with_marks, rebuild, cap=CAP)


def _rerank(
    call: Call,
    count_name: str,
    default: int,
    scope: str | None,
    read: Callable[[Any], Flow[Sequence[Candidate]]],
    with_marks: Callable[[Any, Mapping[int, str]], Any],
    rebuild: Callable[[Any, Sequence[int]], Any],
    cap: int | None = None,
) -> Flow[Any]:
    query, k = call.get("query"), call.get(count_name)
    if k is None or isinstance(k, Omit | NotGiven):
        k = default
    # A `top_k` of 0 means every passage, and a count among the extras wins over any that we would set.
    if not is_count(k) or any(count_name in (call.get(name) or ()) for name in ("extra_query", "extra_body")):
        result = yield call
        found = yield from read(result)
        shown = yield Rank(query, found, scope=scope, route=ANSWER_STEP, context=filing(call))
        return rebuild(with_marks(result, shown.marks), shown)
    return (
        yield from rerank(
            call,
            query=query,
            k=k,
            cap=cap,
            scope=scope,
            route=ANSWER_STEP,
            widen=lambda depth: call.replace(**{count_name: depth}),
            context=lambda _: filing(call),
            read=read,
            mark=with_marks,
            rebuild=rebuild,
        )
    )
