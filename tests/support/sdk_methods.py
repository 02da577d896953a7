"""Checks that every public method of a vendor's client is intercepted or classified.

The classes are in tests/adapters/sdk_methods.toml. A read or a delete that passes by must also be named,
or matched with `*`, in the section "Passes by" of the vendor's page.
"""

import inspect
import re
import tomllib
from fnmatch import fnmatchcase
from pathlib import Path
from types import ModuleType, SimpleNamespace

from feedbackbridge._search.intercept.discovery import find_adapter

ROOT = Path(__file__).parents[2]
CLASSES = tomllib.loads((ROOT / "tests/adapters/sdk_methods.toml").read_text())


def check_classified(client, section, page):
    classes = {name: set(listed.split()) for name, listed in CLASSES[section].items()}
    adapter = find_adapter(client)
    methods = public_methods(client, classes["not_entered"])
    unknown = methods.difference(adapter.handlers(), adapter.clones, *classes.values())
    assert not unknown, (
        f"Intercept these, or add them to [{section}] in sdk_methods.toml: {' '.join(sorted(unknown))}"
    )

    text = (
        (ROOT / f"docs/vendors/{page}.md").read_text().partition("\n## Passes by\n")[2].partition("\n## ")[0]
    )
    named = re.findall(r"`([^`]+)`", text)
    passing = (classes["reads"] | classes["deletes"]) & methods
    unlisted = sorted(each for each in passing if not any(fnmatchcase(each, name) for name in named))
    assert not unlisted, f"List these under 'Passes by' in docs/vendors/{page}.md: {unlisted}"


def public_methods(part, not_entered, prefix=""):
    """Gives dotted paths. It enters the attributes that group methods, such as `client.graph`."""
    package = getattr(part, "__name__", type(part).__module__).partition(".")[0]
    found = set()
    for name in dir(part):
        if name.startswith("_") or name in not_entered:
            continue
        try:
            value = getattr(part, name)
        except AttributeError:
            continue  # a part that this engine or driver lacks
        if inspect.isroutine(value):
            found.add(prefix + name)
        elif _groups_methods(value, name, package):
            found |= public_methods(value, not_entered, f"{prefix}{name}.")
    return found


def _groups_methods(value, name, package):
    if isinstance(value, ModuleType):
        return False
    if isinstance(value, type):
        # Cognee groups functions in classes with lower-case names.
        return name.islower()
    return isinstance(value, SimpleNamespace) or type(value).__module__.startswith(package)
