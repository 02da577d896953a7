"""A proxy for a vendor's HTTP API, which gives any client what `Bridge.wrap` gives."""

try:
    from .app import Proxy
    from .upstream import Upstream
except ModuleNotFoundError as error:
    from ...integrations._extras import MissingExtraError

    raise MissingExtraError(str(error.name), "server") from error

__all__ = ["Proxy", "Upstream"]
