import inspect
import re

import pytest

from feedbackbridge import Bridge, Turn

METHODS = [
    method
    for kind in (Bridge, Turn)
    for name, method in vars(kind).items()
    if inspect.isfunction(method) and not name.startswith("_")
]


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.__qualname__)
def test_a_public_method_documents_every_argument(method):
    assert method.__doc__
    arguments = list(inspect.signature(method).parameters)[1:]
    assert not [name for name in arguments if not re.search(rf"`{name}`|\b{name}:", method.__doc__)]
