"""Recognises a plain objection, correction or thanks in the user's next message.

A "no" means what the answer before it makes it mean: it objects to a statement, and merely replies to a
question. In doubt there is no reaction. The rules were checked against Schema-Guided Dialogue (Rastogi et
al., 2020).
"""

import re
from functools import cache

from .._model.records import Reaction
from .reactions import LANGUAGES
from .terms import folded, terms_of

_OPENING = 400  # characters read: a reaction comes first, and what follows may be a pasted document
_QUOTED = re.compile(
    r'```.*?(```|\Z)|`[^`\n]*`|"[^"\n]*"|“[^”\n]*”|«[^»\n]*»|「[^」\n]*」|^>[^\n]*', re.S | re.M
)
_HESITATION = r"\W*(?:(?:oh|um+|uh+|hm+|ah|well|oops)\W+)?"
_ALONE = (
    r"(?:\s*(?:[.,!;:、。…—–-]|$)|(?<=no)(?= (?:i|it|its|my|we|he|she|they|that|thats|make|actually|not)\b))"
)
_SUPPOSING = re.compile(
    r"\b(if|whether|unless|when|why|si|se|wenn|ob|если)\b[^.,!?]*$|(如果|是不是|是否)[^,。]*$"
)
_QUESTION = re.compile(r"(?:^|(?<=[.!?。\n]))[^.!?。\n]*\?")
_CONTRAST = re.compile(r"(?:, ?| and )(?:not|no|pas|nicht|nao|non|а не) ([^.,!?]+)[.!]?$")
_NO_LONGER = r"^i (no longer|(don'?t|do not) (?!want|need)[^.]* any ?more)"
_ENOUGH = 0.55  # the weight of one word or number that says something


@cache
def _pattern(purpose: str, form: str = "{}") -> re.Pattern[str]:
    """One purpose's phrases in every language. Compiled on first use, to keep the import quick."""
    phrases = "|".join(re.sub(r"\n *", "", getattr(language, purpose)) for language in LANGUAGES)
    return re.compile(form.format(f"(?:{phrases})"))


def reaction_to(answer: str | None, followup: str) -> Reaction | None:
    """Return how the follow-up takes the answer, which is None if it was not recorded."""
    text = " ".join(_QUOTED.sub(" something ", folded(followup[:_OPENING])).split())
    said = folded((answer or "")[-2 * _OPENING :])
    for objection in _pattern("objects").finditer(text):
        if _is_asserted(objection):
            rest = _pattern("thanks").sub(" ", f"{text[: objection.start()]} {text[objection.end() :]}")
            return "correction" if terms_of(rest).total > 2 * _ENOUGH or _has_number(rest) else "negative"
    if _pattern("corrects").search(text) or _contrasts(said, text) or _denies(said, text, _NO_LONGER):
        return "correction"
    if no := _pattern("no", _HESITATION + "{}" + _ALONE).match(text):
        return _after_no(said, text[no.end() :])
    if _amends(said, text):
        return "correction"
    if _pattern("thanks").search(text) and not _takes_back(text):
        return "positive"
    return None


def _is_asserted(phrase: re.Match[str]) -> bool:
    """Whether the phrase is neither supposed nor asked."""
    before, after = phrase.string[: phrase.start() + 1], phrase.string[phrase.end() - 1 :]
    return not _SUPPOSING.search(before) and not re.match(r"[^.,!;:。、]*[?吗嗎]", after)


def _after_no(said: str, rest: str) -> Reaction | None:
    informs = terms_of(_pattern("declines").sub(" ", rest)).total > _ENOUGH
    declines = _pattern("declines").search(rest)
    if _asks_to_confirm(said):
        if declines and not informs:
            return None
        return "correction" if informs else "negative"
    if declines and not (informs and _pattern("changed").search(rest[: declines.start()])):
        return None
    if "?" not in said[-_OPENING // 2 :] and not _offers(said):
        return "correction" if informs else "negative" if said else None
    # After a question, "no" is its reply, unless the message goes back to what was stated before it.
    stated, asked = _QUESTION.sub(" ", said), " ".join(_QUESTION.findall(said))
    if not informs or terms_of(stated).total < 2 * _ENOUGH or _overlap(rest, asked) > _ENOUGH:
        return None
    returns = not rest.endswith("?") and _overlap(rest, stated) > _ENOUGH
    renumbers = _has_number(stated) and _has_number(rest) and not asked
    return "correction" if returns or renumbers or _pattern("changed").search(rest) else None


def _denies(said: str, text: str, negation: str) -> bool:
    """Whether the message negates something that the answer stated."""
    if "?" in text or not re.search(negation, text):
        return False
    return _overlap(text, _QUESTION.sub(" ", said)) > _ENOUGH


def _overlap(first: str, second: str) -> float:
    """The weight of the telling terms that two texts share."""
    theirs = terms_of(second).weights
    return sum(weight for term, weight in terms_of(first).weights.items() if term in theirs and weight > 0.25)


def _asks_to_confirm(said: str) -> bool:
    """A long answer that has the word somewhere is explaining, and not asking."""
    return bool(_pattern("confirm").search(said if len(said) < _OPENING else said[-80:]))


def _offers(said: str) -> bool:
    return bool(
        re.search(r"\b(let me know|anything else|would you|do you|shall i|should i|can i)\b[^.!]*\W*$", said)
    )


def _amends(said: str, text: str) -> bool:
    """Whether a message that has no "no" still changes what the answer said."""
    actually = _pattern("actually", _HESITATION + "{}").match(text)
    if _asks_to_confirm(said):
        agrees = _pattern("yes", _HESITATION + r"{}(?![a-z])").match(text) or _pattern("thanks").search(text)
        return not agrees and bool(actually or _pattern("amends").search(text))
    # An apology only ever introduces the user's own mistake or request.
    if (
        not actually
        or "sorry" in actually[0]
        or "?" in text
        or _pattern("declines").search(text)
        or said.rstrip().endswith("?")
    ):
        return False
    return bool(_pattern("changed").search(text, actually.end())) or _denies(said, text, r"\bnot\b|n't\b")


def _contrasts(said: str, text: str) -> bool:
    """Whether the message ends like "Porto, not Lisbon", on something that the answer stated."""
    contrast = _CONTRAST.search(text)
    if not contrast or said.rstrip().endswith("?") or _pattern("declines").search(contrast[0]):
        return False
    denied, stated = terms_of(contrast[1]), terms_of(said)
    return denied.total > _ENOUGH and denied.weights.keys() <= stated.weights.keys()


def _takes_back(text: str) -> bool:
    """Whether thanks only soften something else, as in "no thanks" and "thanks, but"."""
    return bool(_pattern("but").search(text) or _pattern("no", _HESITATION + r"{}(?![a-z])").match(text))


def _has_number(text: str) -> bool:
    return any(map(str.isdigit, text))
