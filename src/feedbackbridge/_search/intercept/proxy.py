"""Interception by attribute path. Knows nothing of vendors, ranking or the ledger."""

import copy
from collections.abc import Callable
from functools import wraps
from types import ModuleType
from typing import Any, NoReturn, Protocol

import wrapt

from ...errors import UnsupportedClientError


class Interceptor(Protocol):
    paths: dict[str, Any]
    clones: tuple[str, ...]

    def intercept(self, path: str, method: Callable[..., Any]) -> Callable[..., Any]: ...
    def wrap_another(self, client: Any) -> Any: ...


class Proxy(wrapt.BaseObjectProxy):  # type: ignore[type-arg]
    """Stands for a client, or for a part of one that leads to an intercepted method."""

    def __init__(self, wrapped: Any, interceptor: Interceptor, prefix: str = "") -> None:
        super().__init__(wrapped)
        self._self_interceptor = interceptor
        self._self_prefix = prefix

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_self_") or name == "__wrapped__":
            raise AttributeError(name)
        value = getattr(self.__wrapped__, name)
        interceptor, path = self._self_interceptor, self._self_prefix + name
        if path in interceptor.paths:
            return interceptor.intercept(path, value)
        if path in interceptor.clones:
            return wraps(value)(lambda *args, **kwargs: interceptor.wrap_another(value(*args, **kwargs)))
        if any(each.startswith(f"{path}.") for each in interceptor.paths):
            return Proxy(value, interceptor, f"{path}.")
        return value

    def __enter__(self) -> Any:
        return self._self_keep_wrapped(self._self_special("__enter__")())

    def __exit__(self, *details: Any) -> Any:
        return self.__wrapped__.__exit__(*details)

    async def __aenter__(self) -> Any:
        return self._self_keep_wrapped(await self._self_special("__aenter__")())

    async def __aexit__(self, *details: Any) -> Any:
        return await self.__wrapped__.__aexit__(*details)

    def __copy__(self) -> Any:
        if self._self_prefix or isinstance(self.__wrapped__, ModuleType):
            return self
        return self._self_interceptor.wrap_another(copy.copy(self.__wrapped__))

    def __deepcopy__(self, memo: dict[int, Any]) -> Any:
        # Clients hold sockets and locks, so frameworks that deep-copy their state must share this one.
        return self

    def __reduce_ex__(self, protocol: Any) -> NoReturn:
        raise UnsupportedClientError(
            "A wrapped client cannot be pickled. Create and wrap the client in the process that uses it."
        )

    def __repr__(self) -> str:
        return repr(self.__wrapped__)

    def _self_special(self, name: str) -> Any:
        if not hasattr(type(self.__wrapped__), name):
            raise TypeError(f"{type(self.__wrapped__).__name__!r} object has no {name} method")
        return getattr(self.__wrapped__, name)

    def _self_keep_wrapped(self, entered: Any) -> Any:
        if entered is self.__wrapped__:
            return self
        same_kind = isinstance(entered, type(self.__wrapped__)) and not self._self_prefix
        return self._self_interceptor.wrap_another(entered) if same_kind else entered


def interceptor_of(client: object) -> Interceptor | None:
    """Gives the interceptor behind a wrapped client, and None for anything else."""
    return client._self_interceptor if isinstance(client, Proxy) and not client._self_prefix else None
