"""The console: pages rendered on the server, with plain forms and no script."""

from . import actions, pages, session
from .rendering import refusal_page

routers = (session.open_routes, session.routes, pages.routes, actions.routes)

__all__ = ["refusal_page", "routers"]
