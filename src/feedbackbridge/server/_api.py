"""The JSON routes. Most of them are methods of `Caller`."""

import inspect
from collections.abc import Callable, Coroutine
from datetime import datetime
from functools import wraps
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.routing import APIRoute

from feedbackbridge import insights

from . import _schemas as schemas
from ._caller import Caller, Service
from ._errors import RefusalError, refusal_for
from ._http import MAX_BODY, bearer_token, check_values, json_refusal, json_reply, with_bounded_body
from ._reader import Filters

RANK, OUTCOMES = "/v1/rank", "/v1/outcomes"
# Any page may send a thumb: the token is the whole proof, and no cookie counts on these routes.
_ANY_ORIGIN = {"access-control-allow-origin": "*"}
_OK = schemas.Status("ok")


class _TokenRoute(APIRoute):
    """Checks the token before reading the body, and answers every failure with an error code."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle, takes_thumbs = super().get_route_handler(), self.path == OUTCOMES

        async def guarded(request: Request) -> Response:
            service: Service = request.app.state.service
            try:
                grant = service.signer.grant_of(bearer_token(request))
                if grant.turn is not None and not takes_thumbs:
                    raise RefusalError("forbidden", f"This token can only send a thumb, to POST {OUTCOMES}.")
                if grant.id:
                    await run_in_threadpool(service.registry.check, grant, for_search=self.path == RANK)
                request.state.caller = Caller(service, grant)
                request = await with_bounded_body(request, MAX_BODY)
                check_values(await request.body())
                reply = await handle(request)
            except Exception as error:
                reply = json_refusal(refusal_for(error))
            if takes_thumbs:
                reply.headers.update(_ANY_ORIGIN)
            return reply

        return guarded


open_routes = APIRouter()
routes = APIRouter(
    route_class=_TokenRoute,
    responses={"4XX": {"model": schemas.ErrorReply}, "5XX": {"model": schemas.ErrorReply}},
)


@open_routes.get("/healthz", response_model=schemas.Status, openapi_extra={"security": []})
async def health() -> Response:
    """Says that the service is up. It needs no token, and ranking goes on even while the ledger is down."""
    return json_reply(_OK)


@open_routes.options(OUTCOMES, include_in_schema=False)
async def allow_thumbs() -> Response:
    allowed = {
        "access-control-allow-headers": "authorization, content-type",
        "access-control-max-age": "7200",
    }
    return Response(status_code=204, headers=_ANY_ORIGIN | allowed)


def erase(caller: Caller, body: schemas.ErasureRequest) -> schemas.ErasureReply:
    """Removes all that the ledger holds about a user or other scope. The vendor's memories stay."""
    erased = caller.erase(body)
    return schemas.ErasureReply(bool(erased), erased.recalls, erased.memories, erased.outcomes)


def stats(
    caller: Caller,
    scope: schemas.Id | None = None,
    source: schemas.Id | None = None,
    since: datetime | None = None,
    until: datetime | None = None,
) -> insights.Stats:
    """Says whether it is learning and whether it helps, from at most the period's newest 10,000 recalls."""
    return caller.stats(Filters(scope, source, since, until))


def review(
    caller: Caller,
    kind: schemas.ReviewKind = "correction",
    scope: schemas.Id | None = None,
    source: schemas.Id | None = None,
    after: str | None = None,
    limit: Annotated[int, Query(ge=1, le=100)] = 20,
) -> schemas.ReviewPage:
    """Gives a page of the review queue. For the next page, pass its `next` as `after`."""
    return caller.review(kind, Filters(scope, source), after=after, limit=limit)


def _add(method: str, path: str, serve: Callable[..., Any]) -> None:
    """Makes a route of a function whose first argument is the caller."""

    def blocking(http: Request, **given: Any) -> Response:
        result = serve(http.state.caller, **given)
        return json_reply(_OK if result is None else result)

    async def awaiting(http: Request, **given: Any) -> Response:
        return json_reply(await serve(http.state.caller, **given))

    endpoint: Any = wraps(serve)(awaiting if inspect.iscoroutinefunction(serve) else blocking)
    signature = inspect.signature(serve)
    first, *others = signature.parameters.values()
    endpoint.__signature__ = inspect.Signature([first.replace(name="http", annotation=Request), *others])
    reply = signature.return_annotation or schemas.Status
    routes.add_api_route(path, endpoint, methods=[method], response_model=reply)


_add("POST", RANK, Caller.rank)
_add("POST", OUTCOMES, Caller.outcome)
_add("POST", "/v1/answers", Caller.answer)
_add("POST", "/v1/followups", Caller.followup)
_add("POST", "/v1/corrections", Caller.correct)
_add("POST", "/v1/retractions", Caller.retract)
_add("POST", "/v1/releases", Caller.release)
_add("POST", "/v1/dismissals", Caller.dismiss)
_add("POST", "/v1/erasures", erase)
_add("GET", "/v1/user-data", Caller.export_user)
_add("POST", "/v1/tokens", Caller.token)
_add("GET", "/v1/tokens", Caller.tokens)
_add("DELETE", "/v1/tokens/{id}", Caller.end_token)
_add("GET", "/v1/explanation", Caller.explain)
_add("GET", "/v1/stats", stats)
_add("GET", "/v1/review", review)
