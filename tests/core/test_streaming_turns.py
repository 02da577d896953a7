"""A turn holds in generators, however they are resumed."""

import asyncio
import contextvars
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress

import pytest

from feedbackbridge import InvalidInputError, UnknownTargetError
from tests.support.toy import QUERY, Toy, ToyAdapter, ask, pool


@pytest.fixture
def wrapped(bridge):
    return bridge.wrap(Toy(), adapter=ToyAdapter())


def recalls_of(bridge, turn_id):
    return list(bridge.outcome(turn_id, "helpful").recall_ids)


def step(generator):
    """As Starlette reads a sync generator: each chunk in a new copy of the context."""
    return contextvars.copy_context().run(next, generator, None)


@contextmanager
def helper(bridge, turn_id):
    with bridge.turn(turn_id):
        yield


def stacked(bridge, turn_id):
    with ExitStack() as stack:
        stack.enter_context(bridge.turn(turn_id))
        yield
        yield ask(bridge).id


@pytest.mark.parametrize("opener", [lambda bridge, turn_id: bridge.turn(turn_id), helper])
def test_sync_generators_that_change_context_keep_their_own_turns(bridge, wrapped, opener):
    def answer(turn_id):
        with opener(bridge, turn_id):
            yield "thinking"
            yield bridge.recall_id(wrapped.search(QUERY))
            yield ask(bridge).id

    streams, said = {name: answer(name) for name in "ab"}, {"a": [], "b": []}
    for _ in range(4):
        for name, stream in streams.items():
            said[name].append(step(stream))
            ask(bridge)  # the server's other work
    assert {name: recalls_of(bridge, name) for name in "ab"} == {name: said[name][1:3] for name in "ab"}


def test_a_turn_on_an_exit_stack_holds_too(bridge):
    stream = stacked(bridge, "t")
    _, recall_id, _ = step(stream), step(stream), step(stream)
    assert recalls_of(bridge, "t") == [recall_id]


def test_a_thread_that_read_a_chunk_does_not_stay_in_the_turn(bridge):
    stream = stacked(bridge, "t")
    step(stream)
    with ThreadPoolExecutor(1) as thread:
        recall_id = thread.submit(next, stream).result()
        thread.submit(ask, bridge).result()
    step(stream)
    assert recalls_of(bridge, "t") == [recall_id]


async def test_an_async_generator_that_changes_task_keeps_its_turn(bridge, wrapped):
    async def answer():
        async with bridge.turn("t"):
            yield "thinking"
            yield bridge.recall_id(await wrapped.asearch(QUERY))
            yield (await bridge.arank(QUERY, pool())).id

    stream, said = answer(), []
    with suppress(StopAsyncIteration):
        while True:
            said.append(await asyncio.ensure_future(anext(stream)))
    assert recalls_of(bridge, "t") == said[1:]


async def test_stream_carries_a_turn_past_its_block(bridge, wrapped, caplog):
    async def answer():
        yield "thinking"
        yield bridge.recall_id(await wrapped.asearch(QUERY))

    with bridge.turn("t") as turn:
        stream = turn.stream(answer())
    said = []
    async for chunk in stream:
        said.append(chunk)
        await wrapped.asearch(QUERY)  # the reader's own
    assert recalls_of(bridge, "t") == said[1:]
    assert not caplog.records


def test_stream_takes_a_sync_generator_and_closes_it(bridge):
    closed = []

    def answer():
        try:
            while True:
                yield ask(bridge).id
        finally:
            closed.append(True)

    inner = answer()
    stream = bridge.turn("t").stream(inner)
    said = [step(stream), step(stream)]
    stream.close()
    assert (recalls_of(bridge, "t"), closed) == (said, [True])


def test_stream_refuses_what_it_cannot_read(bridge):
    with pytest.raises(InvalidInputError, match="not function"):
        bridge.turn().stream(stacked)


async def test_a_lost_turn_is_warned_of_at_its_first_search(bridge, wrapped, caplog):
    async def answer():
        yield await wrapped.asearch(QUERY)

    with bridge.turn("t"):
        stream = answer()
    await wrapped.asearch(QUERY)
    assert not caplog.records
    assert [chunk async for chunk in stream]
    assert "turn.stream(generator)" in caplog.text


async def test_a_stream_that_searched_nothing_can_record_its_answer(bridge):
    def small_talk():
        with bridge.turn("sync"):
            yield "Hello."
            yield bridge.record_answer("sync", "Hello.").used

    async def async_small_talk():
        yield "Hello."
        yield (await bridge.arecord_answer("async", "Hello.")).used

    stream = small_talk()
    assert [step(stream), step(stream), *stream] == ["Hello.", ()]
    assert [each async for each in bridge.turn("async").stream(async_small_talk())] == ["Hello.", ()]
    with bridge.turn("open"), pytest.raises(UnknownTargetError):
        bridge.record_answer("mistyped", "Hello.")
