"""Puts the routes and the console together."""

from functools import cache
from importlib import metadata
from typing import Any

from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException

from feedbackbridge import Bridge

from . import _api, _console
from ._caller import Service
from ._errors import refusal_for
from ._http import json_refusal


def create_app(bridge: Bridge, *, token: str, client: object = None, banner: str | None = None) -> FastAPI:
    """Builds the service, to run by itself or to mount in any ASGI application.

    Args:
        bridge: The bridge to serve. It stays yours to close.
        token: The operator's token, which allows everything and signs every other token.
        client: A vendor's client, wrapped or not, through which corrections are written to the vendor.
        banner: A line to show at the top of every console page, such as "Staging".
    """
    app = FastAPI(
        title="feedbackbridge",
        summary="Outcome feedback for agent memory.",
        version=metadata.version("feedbackbridge"),
        # FastAPI's own pages load their scripts from another site.
        docs_url=None,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        exception_handlers={HTTPException: _no_such_route},
    )
    app.state.service = Service(bridge, token, client, banner)
    for routes in (_api.routes, _api.open_routes, _console.routes):
        app.include_router(routes)
    describe = app.openapi

    @cache
    def described() -> dict[str, Any]:
        description = describe()
        for schema in description["components"]["schemas"].values():
            # Replies leave out the private fields of the library's records.
            for name in [name for name in schema.get("required", ()) if name.startswith("_")]:
                schema["required"].remove(name)
                del schema["properties"][name]
        description["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        return {**description, "security": [{"token": []}]}

    app.openapi = described  # type: ignore[method-assign]
    return app


async def _no_such_route(request: Request, error: Exception) -> Response:
    refusal = refusal_for(error)
    wants_page = "text/html" in request.headers.get("accept", "")
    return _console.Visit(request.scope).refuse(refusal) if wants_page else json_refusal(refusal)
