"""Finds out whose memories a run may use."""

from collections.abc import Callable
from typing import TypeAlias
from uuid import UUID

from .._users import scope_text

# LlamaIndex passes no per-run settings down, so a function, such as a ContextVar's `get`, stands in.
Scope: TypeAlias = str | Callable[[], str | int | UUID | None]


def find_scope(scope: Scope | None) -> str | None:
    return scope_text(scope() if callable(scope) else scope)
