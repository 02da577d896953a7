"""The HTTP service and its console, as an ASGI application. Needs the `server` extra."""

from ..integrations._failures import needing

with needing("server"):
    from ._app import create_app
    from ._tokens import make_token

__all__ = ["create_app", "make_token"]
