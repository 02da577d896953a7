"""Finds the vendor client that a command's --client names."""

import inspect
import pkgutil
import sys
from pathlib import Path

from ..errors import InvalidInputError


async def load_client(reference: str) -> object:
    sys.path.insert(0, str(Path.cwd()))
    try:
        found = pkgutil.resolve_name(reference)
    except (ImportError, AttributeError, ValueError) as error:
        raise InvalidInputError(f"Cannot load {reference}: {error}. Is its folder on $PYTHONPATH?") from None
    made = found() if inspect.isroutine(found) or inspect.isclass(found) else found
    return await made if inspect.iscoroutine(made) else made
