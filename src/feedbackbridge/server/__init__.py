"""The HTTP service and its console, as an ASGI application. Needs the `server` extra."""

try:
    from ._app import create_app
    from ._tokens import make_token
except ModuleNotFoundError as error:
    from ..integrations._extras import MissingExtraError

    raise MissingExtraError(str(error.name), "server") from error

__all__ = ["create_app", "make_token"]
