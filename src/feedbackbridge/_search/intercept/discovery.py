"""Finds the bundled adapter for a client: the module that is named after the client's SDK."""

import pkgutil
from importlib import import_module
from types import ModuleType

from ...adapter import Adapter
from ...errors import UnsupportedClientError

_PACKAGE = "feedbackbridge_adapters"


def bundled() -> list[str]:
    modules = pkgutil.iter_modules(import_module(_PACKAGE).__path__)
    return [module.name for module in modules if not module.name.startswith("_")]


def find_adapter(client: object) -> Adapter:
    if isinstance(client, ModuleType):
        given, homes = f"the module {client.__name__}", [client.__name__]
    elif isinstance(client, type):
        given, homes = f"the class {client.__name__} itself (create a client first)", []
    else:
        given = f"a {type(client).__module__}.{type(client).__qualname__}"
        homes = [base.__module__ for base in type(client).__mro__]
    known = bundled()
    for sdk in (home.partition(".")[0] for home in homes):
        if sdk in known:
            try:
                adapter: Adapter = import_module(f"{_PACKAGE}.{sdk}").adapter_for(client)
            except ImportError as error:
                raise UnsupportedClientError(
                    f"The installed version of {sdk} is not supported ({error}). "
                    "Install feedbackbridge with that vendor's extra, which names the versions that are."
                ) from error
            return adapter
    raise UnsupportedClientError(
        f"Cannot wrap {given}. Supported are the clients of: {', '.join(known)}. "
        "For any other, pass adapter=... or use bridge.rank()."
    )
