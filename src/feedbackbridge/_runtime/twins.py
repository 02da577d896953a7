"""Makes and documents async twins, such as `aoutcome`, from the methods that they mirror."""

import inspect
from collections.abc import Awaitable, Callable, Coroutine
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

Class = TypeVar("Class", bound=type)
Owner = TypeVar("Owner")
P = ParamSpec("P")
T = TypeVar("T")


def twin(
    method: Callable[Concatenate[Owner, P], T], run: Callable[..., Awaitable[Any]] | None = None
) -> Callable[Concatenate[Owner, P], Coroutine[Any, Any, T]]:
    """Gives a method with the same signature, which gives the original to `run` or to `_off_the_loop`."""

    @wraps(method)
    async def awaited(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        # By name, so that a subclass's method is the one that runs.
        return await (run or self._off_the_loop)(getattr(self, method.__name__), *args, **kwargs)

    # A framework that looked through the wrapper would take the twin for a sync method.
    vars(awaited)["__signature__"] = inspect.signature(vars(awaited).pop("__wrapped__"))
    return awaited


def document_twins(cls: Class) -> Class:
    """Gives each async method `aname` its own name, and the docstring of `name`."""
    for name, method in vars(cls).items():
        if inspect.iscoroutinefunction(method) and name[0] == "a" and (original := vars(cls).get(name[1:])):
            method.__name__, method.__qualname__ = name, f"{cls.__name__}.{name}"
            method.__doc__ = original.__doc__
    return cls
