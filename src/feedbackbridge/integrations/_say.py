"""Decides how far a model's tool call is trusted: as far as the person for whom it acts, and no further."""

from collections.abc import Callable

from feedbackbridge import Bridge, ExplainedRecall

from ._steps import Step, Steps


def tool_trust(
    bridge: Bridge, rater: str, target: str, is_own: Callable[[ExplainedRecall, str], bool]
) -> Steps[float | None]:
    """Gives full trust where all that `target` found is the person's own, and else the rater's usual trust.

    `is_own` is asked of a recall and each of its scopes. A trust that the program gave the rater wins.
    """
    if bridge.granted_trust(rater) is not None:
        return None
    recalls = (yield Step(bridge, "explain", target)).recalls
    scopes = [
        (each, scope) for each in recalls for scope in {c.scope for c in each.candidates} or {each.scope}
    ]
    return 1.0 if all(is_own(*each) for each in scopes) else None


def own_trust(bridge: Bridge, rater: str, target: str, is_own: bool) -> Steps[float | None]:
    """As `tool_trust`, for a search of one scope. `is_own` says whether that is the person's."""
    return tool_trust(bridge, rater, target, lambda recall, found_in: is_own and found_in == recall.scope)
