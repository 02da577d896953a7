"""A cached property holds no lock that a fork could inherit."""

import threading

from feedbackbridge._model.caching import cached_property


class Slow:
    def __init__(self, meeting):
        self.meeting = meeting

    @cached_property
    def value(self):
        return self.meeting.wait(timeout=10)


def test_two_objects_compute_theirs_at_the_same_time_and_only_once():
    meeting = threading.Barrier(2)
    one, other = Slow(meeting), Slow(meeting)
    thread = threading.Thread(target=lambda: other.value)
    thread.start()
    first = one.value
    thread.join()
    assert {first, other.value} == {0, 1}
    assert one.value == first
