"""For tests: a switch that stops work in the background, and the contract that every adapter must keep."""

import asyncio
import copy
import inspect
import uuid
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import reduce
from pathlib import Path
from typing import Any

import pytest

from ._reading.judge.protocol import Reading
from ._runtime.workers import is_async
from ._search.intercept.discovery import find_adapter
from .adapter import Adapter, Candidate, unmarked
from .bridge import Bridge

__all__ = ["AdapterContract", "Vendor", "run_inline"]

QUERY = "Where does Ana live?"
MEMORIES = (
    "Ana lives in Lisbon.",
    "Ana lives near the river with her sister.",
    "Ana used to live in Madrid.",
    "Ana would like to live by the sea.",
    "Ana lives on the third floor.",
    "Ana works where her brother lives.",
)


@contextmanager
def run_inline(bridge: Bridge) -> Iterator[Bridge]:
    """Within the block, a call on this bridge does its background work itself, before it returns.

    That is recording, judging, delivering native feedback and erasing. Upkeep is done at every search. The
    pauses between retries are skipped, except those that a vendor or a judge asks for, and what still fails
    waits for the next `flush`. Other bridges are not affected.

    Work that begins on an event loop still goes to a thread, since it may need the loop: await `aflush`.
    """
    with bridge._ledger.workers.inline():
        yield bridge


class Vendor(ABC):
    """How the suite drives one search call of one vendor. Any method may return an awaitable."""

    client: Any
    """The bare client."""
    adapter: Adapter | None = None
    """Needed unless the adapter is a bundled one."""
    dated: bool = False
    """The adapter passes on `created_at`, and `seed` gives each text a different one."""
    corrects: bool = False
    """A fact that `correct` writes is found at once, word for word, by `search`."""

    @abstractmethod
    def seed(self, name: str, texts: tuple[str, ...]) -> Any:
        """Stores the texts for a new owner, and returns whatever `search` needs to name that owner."""

    @abstractmethod
    def search(self, client: Any, query: str, owner: Any, k: int | None) -> Any:
        """Calls `client` and returns its result as it is. A `k` of None leaves the count out."""

    @abstractmethod
    def ids(self, result: Any) -> list[str]:
        """The memory ids in a result, in order."""

    @abstractmethod
    def fail(self, client: Any) -> Any:
        """Makes a search that the vendor or its SDK refuses."""

    def texts(self, result: Any) -> list[str] | None:
        """The texts in a result, in order. Override it if the adapter marks them."""
        return None

    def comparable(self, result: Any) -> Any:
        """What two runs of the same search must agree on. Override it to include more than the ids."""
        return self.ids(result)

    def wait(self, awaitable: Awaitable[Any]) -> Any:
        """Override it if the client is tied to an event loop of yours."""
        if not hasattr(self, "_loop"):
            self._loop = asyncio.new_event_loop()
        return self._loop.run_until_complete(awaitable)


class _EndsTheOldest:
    """A judge for which the newest memory replaces the oldest."""

    def __init__(self) -> None:
        self.pair: tuple[str, str] | None = None

    def outdated(self, memories: Sequence[Candidate]) -> Mapping[int, int]:
        self.pair = memories[0].id, memories[-1].id
        return {0: len(memories) - 1}

    def read(self, *texts: Any) -> Reading:
        return Reading()


class _Trial:
    def __init__(self, vendor: Vendor, bridge: Bridge) -> None:
        self.vendor, self.bridge = vendor, bridge
        self.wrapped = bridge.wrap(vendor.client, adapter=vendor.adapter)
        self.owner = self.new_owner()

    def settle(self, value: Any) -> Any:
        return self.vendor.wait(value) if inspect.isawaitable(value) else value

    def new_owner(self) -> Any:
        return self.settle(self.vendor.seed(f"owner{uuid.uuid4().hex[:12]}", MEMORIES))

    def search(self, k: int | None = 3, *, client: Any = None, owner: Any = None) -> Any:
        client = self.wrapped if client is None else client
        return self.settle(self.vendor.search(client, QUERY, self.owner if owner is None else owner, k))

    def ids(self, k: int | None = 3, **where: Any) -> list[str]:
        return self.vendor.ids(self.search(k, **where))

    def check_marked_last(self, memory_id: str, prefix: str, k: int) -> list[str]:
        """Only that memory is marked, on a copy in the vendor's own type. Gives the ids on the page."""
        ours, theirs = self.search(k), self.search(len(MEMORIES), client=self.vendor.client)
        ids = self.vendor.ids(ours)
        assert type(ours) is type(theirs)
        assert (len(ids), ids[-1]) == (k, memory_id)
        if (texts := self.vendor.texts(ours)) is not None:
            stored = dict(zip(self.vendor.ids(theirs), self.vendor.texts(theirs) or (), strict=True))
            assert texts == [*(stored[each] for each in ids[:-1]), prefix + stored[memory_id]]
            assert stored[memory_id] == unmarked(stored[memory_id])
        return ids


class AdapterContract:
    """Subclass it and give it a `vendor` fixture.

    It checks that types, signatures, errors and unrated results stay the vendor's, that outcomes move and
    withhold memories before the cut, that marks and corrections reach the page, and that owners stay apart.
    It does not cover deletes, paging or forwarding.
    Each test leaves six memories behind under a random owner, so use a scratch account.
    """

    @pytest.fixture
    def trial(self, vendor: Vendor, tmp_path: Path) -> Iterator[_Trial]:
        with Bridge(tmp_path / "contract.db", strict=True, forward=False) as bridge:
            yield _Trial(vendor, bridge)

    def test_the_wrapped_client_keeps_its_type_and_signatures(self, trial: _Trial) -> None:
        bare = trial.vendor.client
        assert isinstance(trial.wrapped, type(bare))
        for path in (trial.vendor.adapter or find_adapter(bare)).handlers():
            ours, theirs = (reduce(getattr, path.split("."), each) for each in (trial.wrapped, bare))
            assert inspect.signature(ours) == inspect.signature(theirs), path
            assert inspect.iscoroutinefunction(ours) == is_async(theirs), path

    @pytest.mark.parametrize("k", [3, None])
    def test_without_outcomes_results_are_the_vendors(self, trial: _Trial, k: int | None) -> None:
        trial.search(k)
        ours, theirs = trial.search(k), trial.search(k, client=trial.vendor.client)
        assert type(ours) is type(theirs)
        assert trial.vendor.comparable(ours) == trial.vendor.comparable(theirs)

    def test_stale_withholds_and_refills_until_retracted(self, trial: _Trial) -> None:
        before = trial.search()
        ids = trial.vendor.ids(before)
        receipt = trial.bridge.outcome(before, "stale", memory_ids=ids[:1])
        after = trial.search()
        assert type(after) is type(before)
        assert len(trial.vendor.ids(after)) == 3
        assert ids[0] not in trial.vendor.ids(after)
        trial.bridge.retract(receipt.id)
        assert trial.ids() == ids

    def test_a_marked_memory_goes_last(self, vendor: Vendor, tmp_path: Path) -> None:
        with Bridge(tmp_path / "marks.db", strict=True, forward=False, on_wrong="demote") as bridge:
            trial = _Trial(vendor, bridge)
            result = trial.search()
            first = vendor.ids(result)[0]
            bridge.outcome(result, "stale", memory_ids=[first])
            trial.check_marked_last(first, "[disputed] ", len(MEMORIES))

    def test_an_outdated_memory_is_marked_after_its_replacement(self, vendor: Vendor, tmp_path: Path) -> None:
        if not vendor.dated:
            pytest.skip("Without dates, no memory is known to be the newer.")
        judge = _EndsTheOldest()
        with Bridge(tmp_path / "marks.db", strict=True, forward=False, judge=judge) as bridge:
            trial = _Trial(vendor, bridge)
            before = trial.ids(len(MEMORIES))
            bridge.flush()
            assert judge.pair
            old, new = judge.pair
            # Room for the old memory and one more, so the replacement may have to come from below the cut.
            count = min(before.index(old) + 2, len(MEMORIES))
            assert new in trial.check_marked_last(old, "[outdated] ", count)

    def test_a_correction_takes_the_old_memorys_place_until_retracted(self, trial: _Trial) -> None:
        if not trial.vendor.corrects:
            pytest.skip("This search does not find a corrected fact as it was written.")
        bridge, result, fact = trial.bridge, trial.search(), "Ana lives in Porto."
        before = trial.vendor.ids(result)
        fix = trial.settle(bridge.acorrect(result, fact, memory_ids=before[:1], client=trial.wrapped))
        assert (fix.write, fix.error) == ("written", None)
        after = trial.search()
        assert before[0] not in trial.vendor.ids(after)
        assert (trial.vendor.texts(after) or [fact])[0] == fact
        bridge.retract(fix.id)
        assert sorted(trial.ids(len(MEMORIES) + 1)) == sorted(
            set(trial.ids(len(MEMORIES) + 1, client=trial.vendor.client)) - {trial.vendor.ids(after)[0]}
        )

    def test_helpful_lifts_and_unhelpful_lowers(self, trial: _Trial) -> None:
        result = trial.search()
        third = trial.vendor.ids(result)[2]
        trial.bridge.outcome(result, "helpful", memory_ids=[third])
        result = trial.search()
        assert trial.vendor.ids(result).index(third) < 2
        first = trial.vendor.ids(result)[0]
        trial.bridge.outcome(result, "unhelpful", memory_ids=[first])
        assert trial.ids()[0] != first

    def test_a_memory_rises_from_below_the_cut(self, trial: _Trial) -> None:
        result, fourth = trial.search(), trial.ids(4)[3]
        trial.bridge.outcome(result, "missing", memory_ids=[fourth])
        assert fourth in trial.ids()

    def test_only_what_the_caller_received_counts_as_shown(self, trial: _Trial) -> None:
        trial.bridge.outcome(trial.search(), "missing")
        result = trial.search(2)
        explained = list(trial.bridge.explain(result))
        assert len(explained) > 2
        assert [each.id for each in explained if each.shown] == trial.vendor.ids(result)

    def test_the_vendors_default_count_is_kept(self, trial: _Trial) -> None:
        trial.bridge.outcome(trial.search(), "missing")
        assert trial.ids(None) == trial.ids(None, client=trial.vendor.client)

    def test_another_owner_with_the_same_texts_is_untouched(self, trial: _Trial) -> None:
        other = trial.new_owner()
        before, result = trial.ids(owner=other), trial.search()
        trial.bridge.outcome(result, "wrong", memory_ids=trial.vendor.ids(result))
        assert trial.ids(owner=other) == before

    def test_a_turn_id_reaches_the_recall(self, trial: _Trial) -> None:
        with trial.bridge.turn("message-1"):
            first = trial.ids()[0]
        trial.bridge.outcome("message-1", "wrong", memory_ids=[first])
        assert first not in trial.ids()

    def test_copies_go_on_learning(self, trial: _Trial) -> None:
        result = trial.search()
        first = trial.vendor.ids(result)[0]
        trial.bridge.outcome(result, "stale", memory_ids=[first])
        for clone in (copy.copy(trial.wrapped), copy.deepcopy(trial.wrapped)):
            assert first not in trial.ids(client=clone)

    def test_the_vendors_errors_pass_through(self, trial: _Trial) -> None:
        trial.bridge.outcome(trial.search(), "missing")
        with pytest.raises(Exception) as theirs:
            trial.settle(trial.vendor.fail(trial.vendor.client))
        with pytest.raises(Exception) as ours:
            trial.settle(trial.vendor.fail(trial.wrapped))
        assert ours.type is theirs.type
