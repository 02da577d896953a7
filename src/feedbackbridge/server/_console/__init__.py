"""The console: pages rendered on the server, with plain forms and no script."""

from . import access, actions, auditing, correcting, details, pages, personal_data, session
from .rendering import refusal_page

routers = (
    session.open_routes,
    *(
        each.routes
        for each in (session, pages, details, correcting, auditing, personal_data, access, actions)
    ),
)

__all__ = ["refusal_page", "routers"]
