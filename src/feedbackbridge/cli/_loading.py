"""Loads the user's own code, which options name as `module:name`: a client, a judge, a hook or a bridge."""

import inspect
import os
import pkgutil
import sys
from collections.abc import Callable
from typing import Any

from .._reading.judge.asking import TIMEOUT
from ..errors import InvalidInputError


def load_object(option: str, name: str, *, call: bool = False) -> Any:
    """Imports `module:name`, also from the current folder. `call` runs it if it is a function or a class."""
    if "" not in sys.path:
        sys.path.insert(0, "")
    try:
        found = pkgutil.resolve_name(name)
        return found() if call and (inspect.isroutine(found) or inspect.isclass(found)) else found
    except Exception as error:
        raise InvalidInputError(
            f"Cannot load {option} {name!r} ({type(error).__name__}: {error}). Spell it module:name."
        ) from error


async def load_client(name: str) -> object:
    """In an event loop, the function that makes the client may be async."""
    made = load_object("--client", name, call=True)
    return await made if inspect.iscoroutine(made) else made


def load_judge(reference: str | None) -> object:
    """Gives what `Bridge(judge=)` takes. A class, or a function that needs no argument, is called for it."""
    if reference is None:
        return None
    if reference.startswith("openai:"):
        return _openai_model(reference.removeprefix("openai:").strip())
    if ":" not in reference:
        raise InvalidInputError(f"--judge takes MODULE:NAME or openai:MODEL, not {reference!r}.")
    found = load_object("--judge", reference)
    if inspect.isclass(found) or (inspect.isfunction(found) and not _needs_argument(found)):
        found = load_object("--judge", reference, call=True)
    if found is None:
        raise InvalidInputError(f"--judge {reference!r} gives None. Have it give your model or your Judge.")
    return found


def _needs_argument(function: Callable[..., object]) -> bool:
    parameters = inspect.signature(function).parameters.values()
    return any(each.default is each.empty and each.kind != each.VAR_KEYWORD for each in parameters)


def _openai_model(model: str) -> Callable[[str], str | None]:
    url, key = (os.environ.get(name, "").strip() for name in ("OPENAI_BASE_URL", "OPENAI_API_KEY"))
    if not model:
        raise InvalidInputError("--judge openai: names no model. Add one, as in openai:gpt-4.1-mini.")
    if not (url or key):
        raise InvalidInputError(
            "--judge openai:MODEL needs $OPENAI_API_KEY, or $OPENAI_BASE_URL for a server of your own."
        )
    if url and not url.lower().startswith(("http://", "https://")):
        raise InvalidInputError(
            "$OPENAI_BASE_URL must start with http:// or https://, as in http://localhost:11434/v1."
        )
    try:
        from openai import OpenAI
    except ImportError:
        raise InvalidInputError(
            "--judge openai:MODEL needs the openai package. Install 'feedbackbridge[openai]'."
        ) from None
    # The bridge does the retrying, which it counts, and gives up before the client does.
    # The client insists on a key, which a local server may not.
    client = OpenAI(
        base_url=url or "https://api.openai.com/v1", api_key=key or "none", max_retries=0, timeout=2 * TIMEOUT
    )

    def complete(prompt: str) -> str | None:
        # No temperature and no limit on tokens: some models refuse the one, and some servers the other.
        reply = client.chat.completions.create(model=model, messages=[{"role": "user", "content": prompt}])
        choices = getattr(reply, "choices", None)
        return choices[0].message.content if choices else None

    return complete
