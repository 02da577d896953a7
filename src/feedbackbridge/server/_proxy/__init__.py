"""A proxy for a vendor's HTTP API, which gives any client what `Bridge.wrap` gives."""

from ...integrations._failures import needing

with needing("server"):
    from .app import Proxy
    from .upstream import Upstream

__all__ = ["Proxy", "Upstream"]
