"""Finds out whose memories a run may use. The model has no say in it."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TypeAlias
from uuid import UUID

from langchain_core.runnables import RunnableConfig, ensure_config
from langgraph.runtime import get_runtime

from feedbackbridge import InvalidInputError

from .._users import scope_text

Scope: TypeAlias = str | Callable[[RunnableConfig], str | int | UUID | None] | None


def find_scope(scope: Scope, config: RunnableConfig | None = None) -> str | None:
    """A fixed scope, else what the function gives, else the run's `user_id` if it has one."""
    config = ensure_config(config)
    if scope is not None:
        return scope_text(scope(config) if callable(scope) else scope)
    return scope_text(run_user_id(config))


def run_user_id(config: RunnableConfig | None = None) -> object:
    """The `user_id` of the run's context, or else of its `configurable`, as it was given."""
    context = None
    with suppress(RuntimeError, KeyError):  # outside a graph
        context = getattr(get_runtime(), "context", None)
    given = context.get("user_id") if isinstance(context, Mapping) else getattr(context, "user_id", None)
    return ensure_config(config).get("configurable", {}).get("user_id") if given is None else given


def require_scope(scope: Scope, config: RunnableConfig | None = None) -> str | None:
    """None only where the scope function says that this run has no memory."""
    found = find_scope(scope, config)
    if found is None and scope is None:
        raise InvalidInputError(
            "This run does not say whose memories to use. Pass config={'configurable': {'user_id': ...}}, "
            "give the run a context with a user_id, or set scope=..."
        )
    return found
