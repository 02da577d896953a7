"""The JSON routes."""

from collections.abc import Callable, Coroutine
from datetime import datetime
from typing import Annotated, Any

from fastapi import APIRouter, Path, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.routing import APIRoute

from feedbackbridge import Correction, Explanation, Receipt, insights

from . import _schemas as schemas
from ._caller import Caller, Service
from ._errors import RefusalError, refusal_for
from ._http import MAX_BODY, bearer_token, check_values, json_refusal, json_reply, with_bounded_body
from ._reader import Filters

RANK, OUTCOMES = "/v1/rank", "/v1/outcomes"
# Any page may send a thumb: the token is the whole proof, and no cookie counts on these routes.
_ANY_ORIGIN = {"access-control-allow-origin": "*"}
_OK = schemas.Status("ok")

Filter = Annotated[schemas.Id | None, Query()]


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


def _caller(request: Request) -> Caller:
    caller: Caller = request.state.caller
    return caller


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


@routes.post(RANK, response_model=schemas.Ranked)
async def rank(request: Request, body: schemas.RankRequest) -> Response:
    """Re-ranks your retriever's results, leaves out what is withheld, and records what is shown."""
    return json_reply(await _caller(request).rank(body))


@routes.post(OUTCOMES, response_model=Receipt)
def outcome(request: Request, body: schemas.OutcomeRequest) -> Response:
    """Stores how a turn went, under the token's rater and trust. A retry counts once."""
    return json_reply(_caller(request).outcome(body))


@routes.post("/v1/answers", response_model=schemas.AnswerReply)
def answer(request: Request, body: schemas.AnswerRequest) -> Response:
    """Finds which shown memories an answer drew on, and learns from that."""
    return json_reply(_caller(request).record_answer(body))


@routes.post("/v1/followups", response_model=schemas.FollowupReply)
def followup(request: Request, body: schemas.FollowupRequest) -> Response:
    """Reads the user's next message for an objection, a correction or thanks."""
    return json_reply(_caller(request).record_followup(body))


@routes.post("/v1/corrections", response_model=Correction)
def correct(request: Request, body: schemas.CorrectionRequest) -> Response:
    """Withholds what a true fact replaces, and writes that fact to the vendor if the service has a client."""
    return json_reply(_caller(request).correct(body))


@routes.post("/v1/retractions", response_model=Receipt)
def retract(request: Request, body: schemas.RetractionRequest) -> Response:
    """Undoes an outcome or a correction."""
    return json_reply(_caller(request).retract(body.id))


@routes.post("/v1/releases", response_model=schemas.Status)
def release(request: Request, body: schemas.ReleaseRequest) -> Response:
    """Lets a withheld memory come back, whoever reported it."""
    _caller(request).release(body)
    return json_reply(_OK)


@routes.post("/v1/dismissals", response_model=schemas.Status)
def dismiss(request: Request, body: schemas.DismissalRequest) -> Response:
    """Takes an item off the review queue until someone complains again, or puts it back."""
    _caller(request).dismiss(body)
    return json_reply(_OK)


@routes.post("/v1/erasures", response_model=schemas.ErasureReply)
def erase(request: Request, body: schemas.ErasureRequest) -> Response:
    """Removes all that the ledger holds about a user or other scope. The vendor's memories stay."""
    erased = _caller(request).erase(body)
    return json_reply(schemas.ErasureReply(bool(erased), erased.recalls, erased.memories, erased.outcomes))


@routes.get("/v1/user-data", response_model=dict[str, Any])
def export_user(request: Request, scope: Annotated[schemas.Id, Query()], staff: bool = False) -> Response:
    """Gives all that an erasure of this user would remove, with nobody else's text."""
    return json_reply(_caller(request).export_user(scope, staff=staff))


@routes.post("/v1/tokens", response_model=schemas.TokenReply)
def token(request: Request, body: schemas.TokenRequest) -> Response:
    """Signs a token that allows no more than the caller's own."""
    return json_reply(_caller(request).make_token(body))


@routes.get("/v1/tokens", response_model=schemas.TokenList)
def tokens(
    request: Request, after: Filter = None, limit: Annotated[int, Query(ge=1, le=1000)] = 100
) -> Response:
    """Lists the tokens in force, but for those with `turn`. A limited token sees those made from it."""
    return json_reply(_caller(request).tokens(after=after, limit=limit))


@routes.delete("/v1/tokens/{id}", response_model=schemas.Status)
def end_token(request: Request, id: Annotated[schemas.Id, Path()]) -> Response:
    """Ends a token at once on every worker, with its sessions and the tokens made from it."""
    _caller(request).end_token(id)
    return json_reply(_OK)


@routes.get("/v1/explanation", response_model=Explanation)
def explain(request: Request, target: Annotated[schemas.Target, Query()], user: Filter = None) -> Response:
    """Says why each candidate of a turn or a recall stood where it did."""
    return json_reply(_caller(request).explain(target, user))


@routes.get("/v1/stats", response_model=insights.Stats)
def stats(
    request: Request,
    scope: Filter = None,
    source: Filter = None,
    since: datetime | None = None,
    until: datetime | None = None,
) -> Response:
    """Says whether it is learning and whether it helps, from at most the period's newest 10,000 recalls."""
    return json_reply(_caller(request).stats(Filters(scope, source, since, until)))


@routes.get("/v1/review", response_model=schemas.ReviewPage)
def review(
    request: Request,
    kind: schemas.ReviewKind = "correction",
    scope: Filter = None,
    source: Filter = None,
    after: str | None = None,
    limit: Annotated[int, Query(ge=1, le=100)] = 20,
) -> Response:
    """Gives a page of the review queue. For the next page, pass its `next` as `after`."""
    return json_reply(_caller(request).review(kind, Filters(scope, source), after=after, limit=limit))
