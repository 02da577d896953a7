"""What was once public stays, and can still be called as before. Additions are free.

`python -m tests.test_public_surface` adds the new names to public_surface.txt. It changes a line only
where the new signature takes every old call, so a break has to be made by hand.
"""

import ast
import inspect
from importlib import import_module
from pathlib import Path

import pytest

PINNED = Path(__file__).with_name("public_surface.txt")
MODULES = [
    "feedbackbridge",
    *(f"feedbackbridge.{name}" for name in ("adapter", "insights", "local", "server", "testing")),
    *(f"feedbackbridge.integrations.{name}" for name in ("langchain", "llamaindex")),
    # Not Cognee's: importing that SDK reconfigures the process. Its page's examples pin CogneeAdapter.
    *(f"feedbackbridge_adapters.{name}" for name in ("mem0", "supermemory", "zep_cloud")),
]
# Users read these and never build them, so they may gain required fields.
RESULTS = {
    "Call",
    "Delivery",
    "ExplainedCandidate",
    "ExplainedRecall",
    "Explanation",
    "PastOutcome",
    "Receipt",
    "Turn",
}


class _Shown(str):
    __repr__ = str.__str__


def signature(function):
    """As source, without annotations. A default that is not a plain value is `...`."""

    def plain(parameter):
        default = parameter.default
        if not (default is parameter.empty or isinstance(default, str | int | float | tuple | None)):
            default = _Shown("...")
        return parameter.replace(annotation=parameter.empty, default=default)

    parameters = inspect.signature(function).parameters.values()
    spelled = str(inspect.Signature([plain(each) for each in parameters]))
    return spelled + " async" * inspect.iscoroutinefunction(function)


def members(kind, *, built_by_users):
    """Those that we define. What a framework's base class brings is the framework's to keep."""
    for base in reversed(kind.__mro__):
        if not base.__module__.startswith("feedbackbridge"):
            continue
        for name in [*inspect.get_annotations(base), *vars(base)]:
            value = vars(base).get(name)
            value = getattr(value, "__func__", value)
            special = name in ("__enter__", "__aenter__", "__iter__", "__len__", "__getitem__")
            if (
                special
                or (name == "__init__" and built_by_users)
                or not name.startswith(("_", "model_", "test_"))
            ):
                yield name, signature(value) if inspect.isfunction(value) else ""


def surface(module_name):
    module, found = import_module(module_name), {}
    for name in module.__all__:
        value, path = getattr(module, name), f"{module_name}.{name}"
        found[path] = signature(value) if inspect.isfunction(value) else ""
        if inspect.isclass(value):
            built = name not in RESULTS and not module_name.endswith("insights")
            found |= {f"{path}.{member}": each for member, each in members(value, built_by_users=built)}
    return found


def parameters(spelled):
    """Each name's (position or None, default or None). `*args` and `**kwargs` go by their stars."""
    given = ast.parse(f"def _{spelled.removesuffix(' async')}: ...").body[0].args
    positional = [*given.posonlyargs, *given.args]
    defaults = [None] * (len(positional) - len(given.defaults)) + given.defaults + given.kw_defaults
    return {
        each.arg: (place if place < len(positional) else None, default and ast.unparse(default))
        for place, (each, default) in enumerate(zip([*positional, *given.kwonlyargs], defaults, strict=True))
    } | {stars: (None, "...") for stars, each in [("*", given.vararg), ("**", given.kwarg)] if each}


def keeps(old, new):
    if new is None or not old or not new:
        return new == old
    before, after = parameters(old), parameters(new)
    return (
        old.endswith("async") == new.endswith("async")
        and before.keys() <= after.keys()
        and all(default is not None for name, (_, default) in after.items() if name not in before)
        and all(
            then in (None, now)
            for name in before
            for then, now in zip(before[name], after[name], strict=True)
        )
    )


def pinned():
    lines = (line.partition("(") for line in PINNED.read_text().splitlines())
    return {name: bracket + rest for name, bracket, rest in lines}


def present():
    return {name: spelled for module in MODULES for name, spelled in surface(module).items()}


def test_nothing_public_was_removed_or_changed():
    promised, now = pinned(), present()
    assert "feedbackbridge.Bridge.outcome" in promised
    assert not [
        f"{name}{old} is now {now.get(name, 'gone')}"
        for name, old in promised.items()
        if not keeps(old, now.get(name))
    ]


@pytest.mark.parametrize(
    ("new", "kept"),
    [
        ("(query, k=5, *, scope)", True),
        ("(query, k=5, more=1, *, scope=None, other=2)", True),
        ("(query, k=5, *, scope, required)", False),
        ("(query, k=6, *, scope)", False),
        ("(query, *, k=5, scope)", False),
        ("(text, k=5, *, scope)", False),
        ("(query, k=5, *, scope) async", False),
        (None, False),
    ],
)
def test_a_break_is_told_from_an_addition(new, kept):
    assert keeps("(query, k=5, *, scope)", new) == kept


if __name__ == "__main__":
    before = pinned()
    merged = before | {name: new for name, new in present().items() if keeps(before.get(name, new), new)}
    PINNED.write_text("".join(f"{name}{spelled}\n" for name, spelled in sorted(merged.items())))
