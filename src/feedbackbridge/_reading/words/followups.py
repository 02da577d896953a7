"""Recognises a plain objection, correction or thanks in the user's next message.

A "no" means what the answer before it makes it mean: it objects to a statement, and merely replies to a
question. In doubt there is no reaction. The rules were checked against Schema-Guided Dialogue (Rastogi et
al., 2020).
"""

import re
from functools import cache

from ..._model.records import Reaction
from ..._model.text import ONE_WORD, folded, overlap, terms_of
from .phrases import LANGUAGES

_OPENING = 400  # characters read: a reaction comes first, and what follows may be a pasted document
_QUOTED = re.compile(
    r'```.*?(```|\Z)|`[^`\n]*`|"[^"\n]*"|“[^”\n]*”|«[^»\n]*»|「[^」\n]*」|^>[^\n]*', re.S | re.M
)
_HESITATION = r"\W*(?:(?:oh|um+|uh+|hm+|ah|well|oops)\W+)?"
# What may follow a "no" that stands alone, unlike that of "no-code" or "No. 5".
_ALONE = (
    r"(?:\s*(?:[,!;:،、。…—–]|\.(?! ?\d)|-(?!\w)|$)"
    r"|(?<=no)(?= (?:i|it|its|my|we|he|she|they|that|thats|make|actually|not)\b))"
)
_NOT_THE_USERS_VIEW = re.compile(
    r"\b(if|whether|unless|when|why|si|se|wenn|ob|если|(?<!\bi )(said|says|thinks)|dice|dit|sagt)\b[^.,!?]*$"
    r"|(如果|是不是|是否|[他她][说說])[^,。]*$"
)
_ADDRESSES_US = re.compile(r"\byour?\b|answer|reply|response")
_QUESTION = re.compile(r"(?:^|(?<=[.!?。\n]))[^.!?。\n]*\?")
# A last sentence that only its grammar shows to be a question.
_UNMARKED_QUESTION = re.compile(
    r"((?:[吗嗎呢]|[すた]か|까|나요)"
    r"|(?:^|[.,!] )(?:(?:what|where|how|who|which)(?: \w+){0,3} )?"
    r"(?:do|did|are|have|can|about) you\b[^.!?\n]*)"
    r"[ .。]*\Z"
)
_OFFER = re.compile(
    r"\b(let me know|tell me|anything else|would you|do you|shall i|should i|can i|i can|if you|i hope"
    r"|sorry for)\b[^.!]*\W*$"
)
_CONTRAST = re.compile(r"(?:, ?| and )(?:not|no|pas|nicht|nao|non|а не) ([^.,!?]+)[.!]?$|^not ([^.,!?]+),")
_NEGATION = r"\b(not|never)\b|n't\b"
_LEAD_IN = 2.05  # the weight of the words that may come before a reaction, as in "I checked the docs and"


@cache
def _pattern(purpose: str, form: str = "{}") -> re.Pattern[str]:
    """One purpose's phrases in every language. Compiled on first use, to keep the import quick."""
    phrases = filter(None, (re.sub(r"\n *", "", getattr(language, purpose)) for language in LANGUAGES))
    return re.compile(form.format(f"(?:{'|'.join(phrases)})"))


def reaction_to(answer: str | None, followup: str) -> Reaction | None:
    """Return how the follow-up takes the answer, which is None if it was not recorded."""
    text = " ".join(_QUOTED.sub(" something ", folded(followup[:_OPENING])).split())
    said = _UNMARKED_QUESTION.sub(r"\1?", folded((answer or "")[-2 * _OPENING :]))
    for objection in _pattern("objects").finditer(text):
        if _is_asserted(objection) and _is_about(said, objection):
            rest = _pattern("thanks").sub(" ", f"{text[: objection.start()]} {text[objection.end() :]}")
            return "correction" if terms_of(rest).total > 2 * ONE_WORD or _has_number(rest) else "negative"
    if _pattern("corrects").search(text) or _contrasts(said, text) or _contradicts(said, text):
        return "correction"
    if no := _pattern("no", _HESITATION + "{}" + _ALONE).match(text):
        return _after_no(said, text[no.end() :])
    if _amends(said, text):
        return "correction"
    return "positive" if _thanks(text) else None


def _is_asserted(phrase: re.Match[str]) -> bool:
    """Whether the phrase is neither supposed, reported nor asked."""
    before, after = phrase.string[: phrase.start() + 1], phrase.string[phrase.end() - 1 :]
    return not _NOT_THE_USERS_VIEW.search(before) and not re.match(r"[^.,!;:。、]*([?؟吗嗎]|的[话話])", after)


def _is_about(said: str, objection: re.Match[str]) -> bool:
    """Whether it means the answer. After a story of the user's own, "it" or "that" means something there."""
    before = _pattern("thanks").sub(" ", objection.string[: objection.start()])
    if _ADDRESSES_US.search(objection[0]):
        return not before.rstrip().endswith(":")
    room = _LEAD_IN if re.search(r"\b(that|this)", objection[0]) else _LEAD_IN / 2
    telling = sum(weight for weight in terms_of(before).weights.values() if weight > 0.25)
    return telling < room or overlap(before, said) > ONE_WORD


def _after_no(said: str, rest: str) -> Reaction | None:
    informs = terms_of(_pattern("declines").sub(" ", rest)).total > ONE_WORD
    declines, changed = _pattern("declines").search(rest), _pattern("changed").search(rest)
    if _asks_to_confirm(said):
        if declines and not informs:
            return None
        return "correction" if informs else "negative"
    if declines and not (informs and changed and changed.end() <= declines.start()):
        return None
    if "?" not in said[-_OPENING // 2 :] and not _OFFER.search(said):
        if not changed and _pattern("exclaims").search(rest):
            return None
        if not informs and re.search(_NEGATION, said) and re.search(_NEGATION, rest):
            return None  # "No, I don't" agrees with a denial
        return "correction" if informs else "negative" if said else None
    # After a question, "no" is its reply, unless the message goes back to what was stated before it.
    stated, asked = _QUESTION.sub(" ", _OFFER.sub("", said)), " ".join(_QUESTION.findall(said))
    if not informs or terms_of(stated).total < 2 * ONE_WORD or overlap(rest, asked) > ONE_WORD:
        return None
    returns = not rest.endswith("?") and overlap(rest, stated) > ONE_WORD
    renumbers = _has_number(stated) and _has_number(rest) and not asked
    return "correction" if returns or renumbers or (changed and not _is_about_itself(stated)) else None


def _is_about_itself(stated: str) -> bool:
    """Whether the assistant spoke of itself and not of the user, whose own facts then correct nothing."""
    return bool(re.match(r"\W*(i|my)\b", stated)) and not re.search(r"\byour?\b", stated)


def _contradicts(said: str, text: str) -> bool:
    """Whether the message says that what the answer stated no longer holds, or denies it word for word."""
    if _denies(said, text, _pattern("no_longer")):
        return True
    denial = re.match(
        r"i('m| am| do| have)?( not|n'?t| never) (?!know|want|need|think|see|understand)(.*)", text
    )
    return bool(denial and re.search(r"\byour?\b", said) and _repeats(denial[3].split(",")[0], said))


def _repeats(part: str, said: str) -> bool:
    """Whether one affirmative statement of the answer has all that the part says."""
    telling = {term for term, weight in terms_of(part).weights.items() if weight > 0.4}
    return bool(telling) and any(
        telling <= terms_of(sentence).weights.keys() and not re.search(rf"{_NEGATION}|\bif\b", sentence)
        for sentence in re.split(r"[.!\n]", _QUESTION.sub(" ", said))
    )


def _denies(said: str, text: str, negation: str | re.Pattern[str]) -> bool:
    """Whether the message negates something that the answer stated."""
    if "?" in text or not re.search(negation, text):
        return False
    return overlap(text, _QUESTION.sub(" ", said)) > ONE_WORD


def _asks_to_confirm(said: str) -> bool:
    """A long answer that has the word somewhere is explaining, and not asking."""
    return bool(_pattern("confirm").search(said if len(said) < _OPENING else said[-80:]))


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
        or re.search(r"\?|\b(also|too)\b", text)
        or _pattern("declines").search(text)
        or said.rstrip().endswith("?")
    ):
        return False
    return bool(_pattern("changed").search(text, actually.end())) or _denies(said, text, _NEGATION)


def _contrasts(said: str, text: str) -> bool:
    """Whether the message is like "Porto, not Lisbon", of something that the answer stated."""
    contrast = _CONTRAST.search(text)
    if not contrast or said.rstrip().endswith("?") or _pattern("declines").search(contrast[0]):
        return False
    denied, stated = terms_of(contrast[1] or contrast[2]), terms_of(said)
    is_stated = denied.total > ONE_WORD and denied.weights.keys() <= stated.weights.keys()
    return is_stated and not _pattern("requests").search(text)


def _thanks(text: str) -> bool:
    """Whether it thanks for the answer, unlike "no thanks", "thanks, but" and a polite request."""
    thanks = _pattern("thanks").search(text)
    if not thanks or _pattern("but").search(text) or _pattern("no", _HESITATION + r"{}(?![a-z])").match(text):
        return False
    before = text[: thanks.start()]
    return "?" not in before and not _pattern("requests").search(before)


def _has_number(text: str) -> bool:
    return any(map(str.isdigit, text))
