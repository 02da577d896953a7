"""A reader that always takes the first memory, whose answers are sometimes put down to a look-alike."""

import numpy as np
import pytest

from feedbackbridge._learning.reader import Reader
from feedbackbridge._learning.reliability import Guard


@pytest.mark.parametrize(("later", "opens"), [(0.13, False), (0.3, True)])
def test_a_long_page_needs_more_uses_of_later_places_than_misreading_gives(later, opens):
    chance = np.array([0.3, *(0.3 * 0.5 ** np.arange(1, 20))])
    reader, guard, most = Reader(), Guard(), 0.0
    uses = [0.5 - later, *(later * chance[1:] / chance[1:].sum()), 0.5]
    for number in range(1000):
        used = np.searchsorted(np.cumsum(uses), number * 0.618034 % 1)  # evenly spread, with no runs of luck
        reader = reader.after(chance, np.eye(21)[used], 1.0)
        guard = guard.after(reader.answers, reader.proof(guard.confidence))
        most = max(most, guard.confidence)
    assert (most > 0) == opens
