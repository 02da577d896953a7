from functools import reduce

import pytest

from feedbackbridge import InvalidInputError


def nested(depth):
    return reduce(lambda inner, level: {"a": inner} if level % 2 else [inner], range(depth), 1)


@pytest.mark.parametrize("depth", [33, 900, 5_000])
def test_a_deeply_nested_context_is_refused(bridge, depth):
    with pytest.raises(InvalidInputError, match="context"):
        bridge.turn("m1", context={"a": nested(depth)})
    with pytest.raises(InvalidInputError, match="context"):
        bridge.turn("m1", context={"a": nested(31)}).annotate({"a": nested(depth)})
