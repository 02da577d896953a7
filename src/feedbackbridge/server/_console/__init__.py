"""The console: pages rendered on the server, with plain forms and no script."""

from . import access, actions, auditing, details, pages  # noqa: F401  (each adds its routes)
from .visit import Visit, routes

__all__ = ["Visit", "routes"]
