"""Makes and documents async twins, such as `aoutcome`, from the methods that they mirror."""

import inspect
from collections.abc import Callable, Coroutine
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

Class = TypeVar("Class", bound=type)
Owner = TypeVar("Owner")
P = ParamSpec("P")
T = TypeVar("T")


def twin(
    method: Callable[Concatenate[Owner, P], T],
) -> Callable[Concatenate[Owner, P], Coroutine[Any, Any, T]]:
    """Gives a method with the same signature, which runs the original through its owner's `_off_the_loop`."""

    @wraps(method)
    async def awaited(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        # By name, so that a subclass's method is the one that runs.
        return await self._off_the_loop(getattr(self, method.__name__), *args, **kwargs)

    return awaited


def document_twins(cls: Class) -> Class:
    """Gives each async method `aname` its own name, and the docstring of `name`."""
    for name, method in vars(cls).items():
        if inspect.iscoroutinefunction(method) and name[0] == "a" and (original := vars(cls).get(name[1:])):
            method.__name__, method.__qualname__ = name, f"{cls.__name__}.{name}"
            method.__doc__ = original.__doc__
    return cls
