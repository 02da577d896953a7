"""Documents async twins, such as `aoutcome`, from the methods that they mirror."""

import inspect
from typing import TypeVar

Class = TypeVar("Class", bound=type)


def document_twins(cls: Class) -> Class:
    """Gives each async method `aname` that has no docstring the docstring of `name`."""
    for name, twin in vars(cls).items():
        if inspect.iscoroutinefunction(twin) and name[0] == "a" and (original := vars(cls).get(name[1:])):
            twin.__doc__ = twin.__doc__ or original.__doc__
    return cls
