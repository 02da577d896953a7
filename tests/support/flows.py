"""Runs an adapter's flows by hand, for what a bridge would only do in the background."""

import asyncio
import inspect

from feedbackbridge._search.intercept.discovery import find_adapter
from feedbackbridge.adapter import Call, Invoke, Stored

DATES = [f"2026-01-{day:02}T10:00:00Z" for day in range(1, 29)]
"""For a stand-in's memories, oldest first."""


def run(flow, wait=asyncio.run, steps=None):
    """Gives the flow's result. Steps other than calls to the vendor go to `steps`."""
    advance, value = flow.send, None
    while True:
        try:
            step = advance(value)
        except StopIteration as finished:
            return finished.value
        advance, value = flow.send, None
        if not isinstance(step, Invoke):
            steps.append(step)
            continue
        try:
            value = step.function(*step.args, **step.kwargs)
            value = wait(value) if inspect.isawaitable(value) else value
        except Exception as error:
            advance, value = flow.throw, error


def stored_by(client, path, *args, wait=asyncio.run, **kwargs):
    """Makes a write through its handler, and gives the `Stored` steps."""
    method, steps = client, []
    for name in path.split("."):
        method = getattr(method, name)
    call = Call(method, *args, **kwargs)
    call.client = client
    run(find_adapter(client).handlers()[path](call), wait, steps)
    return [step for step in steps if isinstance(step, Stored)]


def all_pages(client, scope, wait=asyncio.run):
    """Gives the candidates of each page of `Adapter.memories`."""
    adapter, pages, cursor = find_adapter(client), [], None
    while not pages or cursor is not None:
        candidates, cursor = run(adapter.memories(client, scope, cursor), wait)
        pages.append(list(candidates))
    return pages
