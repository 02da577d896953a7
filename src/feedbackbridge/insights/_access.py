"""What insights and the commands need of a bridge and a client, and the arguments that they share."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from .._ledger import Ledger, owners
from .._ledger.database import first
from .._model.validation import check_count, check_name, check_scope
from .._search.intercept.discovery import find_adapter
from .._search.intercept.proxy import interceptor_of
from .._search.intercept.wrapping import Wrapping
from ..adapter import Adapter
from ..bridge import Bridge, parts_of

_TRAINING_SECONDS = 1.0


class Owner(NamedTuple):
    key: str
    """The vendor's kind of owner, such as "agent_id". Empty if none is named."""
    name: str


def unwrapped(client: object) -> tuple[Any, Adapter, str]:
    """Gives the bare client, its adapter and its source, whether or not it is wrapped."""
    if isinstance(wrapping := interceptor_of(client), Wrapping):
        return wrapping.client, wrapping.adapter, wrapping.source
    adapter = find_adapter(client)
    return client, adapter, adapter.name


@contextmanager
def scratch_bridge(**options: Any) -> Iterator[Bridge]:
    """Opens a bridge on a ledger that is deleted afterwards."""
    with (
        tempfile.TemporaryDirectory(prefix="feedbackbridge-") as folder,
        Bridge(Path(folder, "scratch.db"), **options) as bridge,
    ):
        yield bridge


def names_no_user(bridge: Bridge, name: str) -> bool:
    with parts_of(bridge).ledger.read() as session:
        return bool(owners.no_users_in(session, name))


def finish_training(ledger: Ledger) -> None:
    """Lets the models catch up with the log, unless that takes long. Mostly there is nothing to do."""
    with ledger.read() as session:
        due = first(session, "SELECT 1 FROM fb_training LIMIT 1")
    if due:
        ledger.train(_TRAINING_SECONDS)


def split_owner(scope: str) -> Owner:
    """Reads a scope such as "agent_id=handbook"."""
    found = re.fullmatch(r"([a-z]+_id)=(.+)", scope, re.DOTALL)
    return Owner(found[1], found[2]) if found else Owner("", scope)


def check_limit(limit: int | None, name: str = "limit") -> int:
    return 2**62 if limit is None else min(2**62, check_count(name, limit))


def check_filters(scope: object, source: object) -> tuple[str | None, str | None]:
    return check_scope(scope), None if source is None else check_name("The source", source)


def moment(at: float) -> datetime:
    return datetime.fromtimestamp(at, UTC)
