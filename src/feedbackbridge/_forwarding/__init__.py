"""Delivers outcomes to the vendors' own feedback routes. Private.

The ratings of one item go out in order. A vendor that keeps one rating for an item gets the newest that
stands, and one that adds them up gets each rater's. Only an error's type and HTTP status are kept, because a
vendor's message can quote a key or a user's text.

The newest client of each recent account is kept alive, so a client made for one request can still deliver. An
async client is called on the loop where it was last used. If that has stopped, `flush` and `close` run it
when they are called from its thread.
"""

from .forwarder import Forwarder

__all__ = ["Forwarder"]
