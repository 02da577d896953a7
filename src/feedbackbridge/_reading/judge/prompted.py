"""Makes a judge of a language model, whatever its interface."""

import inspect
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from ..._model.values import Candidate
from ...errors import InvalidInputError
from . import prompts
from .protocol import Endings, Judge, NonsenseError, Reading

Wait = Callable[[Awaitable[Any]], Any]


class PromptedJudge:
    """Its methods block. `wait` gives the result of an async model's call."""

    def __init__(self, complete: Callable[[str], Any], wait: Wait) -> None:
        self._complete, self._wait = complete, wait

    def outdated(self, memories: Sequence[Candidate]) -> Endings:
        return prompts.endings_in(self._reply(prompts.outdated_prompt(memories)))

    def read(
        self, question: str, shown: Sequence[str], unshown: Sequence[str], answer: str, followup: str | None
    ) -> Reading:
        reply = self._reply(prompts.reading_prompt(question, shown, unshown, answer, followup))
        if followup is None:
            return prompts.answer_reading_in(reply, len(shown))
        return prompts.followup_reading_in(reply)

    def _reply(self, prompt: str) -> str:
        reply = self._complete(prompt)
        reply = self._wait(reply) if inspect.isawaitable(reply) else reply
        text = getattr(reply, "text", reply)
        if inspect.ismethod(text):  # as it is in langchain-core 0.3
            text = text()
        if not isinstance(text, str):
            raise NonsenseError(f"the judge must return a string, not {type(reply).__name__}")
        return str(text)


def as_judge(given: Any, wait: Wait) -> Judge:
    if not isinstance(given, type):
        if isinstance(given, Judge):
            return given
        if hasattr(given, "generate_response"):  # one of Mem0's models
            return PromptedJudge(
                lambda prompt: given.generate_response(messages=[{"role": "user", "content": prompt}]), wait
            )
        # LangChain, then LlamaIndex.
        if callable(complete := getattr(given, "invoke", None) or getattr(given, "complete", given)):
            return PromptedJudge(complete, wait)
    raise InvalidInputError(
        "judge must be a function from a prompt to a text, a LangChain, LlamaIndex or Mem0 language model, "
        f"or an object with both of Judge's methods, outdated and read; not a {type(given).__name__}."
    )
