"""Agent Skills: the only part of Zep that takes feedback."""

from collections.abc import Mapping, Sequence
from typing import Any

from feedbackbridge.adapter import Call, Candidate, Check, Delivery, Flow, Invoke, Rank, Route, Warn, is_count

from .. import _marks, _shared
from ._common import id_of
from ._paging import PagedSearch

# A Skill is used once in a trace, and each later vote is a further outcome of that use.
_ROUTE = Route(
    name="skill_use",
    rates="memory",
    slot="trace_uuid",
    needs=("trace_uuid", "search_id"),
    retractable=False,
    moves_ranking=True,
)
_NOT_FETCHED = Warn("Could not fetch a Skill from Zep, so agent.get_context may hold fewer than it should.")


def _candidate(skill_uuid: str, version: int | None) -> Candidate:
    # Of a Skill, agent.get_context gives only these two. With any more in the text, a verdict on it there
    # would not reach the search.
    return Candidate(id=skill_uuid, text=f"Skill {skill_uuid}, version {version}")


def _mark(hit: Any, prefix: str) -> Any:
    """A prompt is filled from either text."""
    return _marks.on_field("markdown")(_marks.on_field("description", "name")(hit, prefix), prefix)


def _facts(call: Call, response: Any) -> Mapping[str, Any]:
    token = {"search_id": response.search_id} if response.search_id else {}
    return {"agent_uuid": str(call.get("agent_uuid")), **token}


search = PagedSearch(
    owner="agent_uuid",
    default_count=5,
    cap=20,
    candidate=lambda hit: _candidate(id_of(hit), hit.version),
    mark=_mark,
    route=_ROUTE,
    context=_facts,
)


def get_context(call: Call) -> Flow[Any]:
    """The reply does not say which of its lines are which Skill's, so a change means assembling it anew."""
    result, objective, agent = (yield call), call.get("objective"), str(call.get("agent_uuid"))
    offered = list({each.skill_uuid: each for each in result.snapshot or () if each.skill_uuid}.values())
    standing = yield Check([_candidate(each.skill_uuid, each.version) for each in offered], agent)
    if standing.marks or standing.withheld:
        kept = [
            (each, standing.marks.get(n, "")) for n, each in enumerate(offered) if n not in standing.withheld
        ]
        anew = yield from _assembled(call, kept)
        if standing.withheld or len(anew["snapshot"]) == len(kept):
            offered = anew["snapshot"]
            truncated = result.truncated or len(offered) < len(kept)
            result = result.model_copy(update={**anew, "truncated": truncated})
    yield Rank(
        objective if isinstance(objective, str) else "",
        [_candidate(each.skill_uuid, each.version) for each in offered],
        scope=agent,
        observe=True,
    )
    return result


def _assembled(call: Call, skills: Sequence[tuple[Any, str]]) -> Flow[dict[str, Any]]:
    """Joins the Markdown of Skills, each after its mark, as far as it can be fetched and fits."""
    get, room = call.client.agent.skill.version.get, call.get("max_characters")
    texts: list[str] = []
    snapshot = []
    for skill, prefix in skills:
        keys = call.get("agent_uuid"), skill.skill_uuid, skill.version
        if (found := (yield from _shared.attempt(_shared.brief(get, *keys)))) is None:
            yield _NOT_FETCHED
            break
        text = prefix + (found.markdown or "")
        if not is_count(room) or len("\n\n".join([*texts, text])) <= room:
            texts.append(text)
            snapshot.append(skill)
    return {"context": "\n\n".join(texts), "snapshot": snapshot}


def report_use(client: Any, delivery: Delivery) -> Flow[Mapping[str, Any]]:
    uses, facts, outcome = client.agent.skill.use, delivery.context, _outcome(delivery.value)
    skill = (facts["agent_uuid"], delivery.memory_id)
    once = {"idempotency_key": delivery.key, "request_options": {"max_retries": 0}}
    if use_uuid := delivery.earlier.get("use_uuid"):
        yield Invoke(uses.add_outcome, *skill, use_uuid, outcome=outcome, **once)
        return delivery.earlier
    use = yield Invoke(
        uses.create,
        *skill,
        search_id=facts["search_id"],
        trace_uuid=facts["trace_uuid"],
        usage="used",
        outcome={"outcome": outcome},
        **once,
    )
    return {"use_uuid": use.uuid_}


def _outcome(value: float) -> str:
    if value > 0:
        return "succeeded" if value > 0.5 else "partial"
    return "failed" if value < 0 else "unknown"
