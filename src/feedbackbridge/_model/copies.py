"""The forms that copies of a text share. Hashes of both are stored, so a change to either needs a migration.

An exact copy of a withheld text is withheld unseen, so its form levels only what cannot change a fact. A
near copy is marked.
"""

import re
import unicodedata
from functools import lru_cache

from .normal_forms import normalised

# A shorter text that ends in "Revision 3" may well be about that revision.
_SHORTEST_PAGE = 200

_LOOK_ALIKES = {
    **dict.fromkeys("‘’‚‛ʼ´", "'"),
    **dict.fromkeys("“”„‟«»「」『』", '"'),
    **dict.fromkeys("。｡।۔։።", "."),
    **dict.fromkeys("、､،", ","),
    "−": "-",
    "…": "...",
}
_DENSE = "\u2e80-\u9fff\uf900-\ufaff"
_NEEDLESS_SPACE = re.compile(
    rf"""(?<=[{_DENSE}])[ ](?![-+.]\d) | [ ](?=[{_DENSE}])
       | (?<=[,;:.!?])[ ](?=[^\W\d]) | [ ](?=[,;:!?](?:[ ]|$))""",
    re.VERBOSE,
)
# Not the sign of a number or of a command's option, which has a space on one side only.
_DASH = re.compile(r" --? |(?<=[^\W\d])--(?=[^\W\d])")
_BOLD = re.compile(r"(?<![\w*])\*\*(\w[^*]*)\*\*(?![\w*])")
_BULLET = re.compile(r"^[-*•] (?=[^\W\d])")
# After a word with a digit or symbol in it, "!" may be part of a password.
_FINAL_STOP = re.compile(r"(?<=[^\s./])[.,;]+$|(?<=\w\w) \.$")
_EXCLAIMED = re.compile(rf"(?:(?:^| )[^\W\d_]+|[{_DENSE}])!+$")

_STAMP_LABEL = r"""(?:(?:page|document|doc)[ ])?(?:last[ -])?
    (?:rev(?:ision|ised)?|version|updated?|modified|edited|generated|retrieved|reviewed|synced|saved
    |stand|révision|mis[ ]à[ ]jour|revisión|actualizado|revisão|atualizado
    |обновлено|版本|修订|最?[后終]?更新[日于时间]*)"""
_STAMP_PART = r"""(?:[rv]?\d[\da-ftz]*+|[a-f]+\d[\da-f]*+|on|at|of|id|no|utc|gmt|[ap]m|[年月日]
    |(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*+)"""
_STAMP = rf"""{_STAMP_LABEL}(?=[^\n]{{0,20}}\d)
    (?:[ :\#.,/+=-]{{0,3}}(?:{_STAMP_PART}|{_STAMP_LABEL})){{1,16}}+(?:[ ]by[ ]\w+(?:[ ]\w+)?)?"""
_OPENING_STAMP = re.compile(rf"\A[\W_]{{0,8}}{_STAMP}[ ]?(?:[-.:|)\]*_>\n][ ]?)+", re.VERBOSE)
_CLOSING_STAMP = re.compile(rf"(?:[-.!|(\[\n])[-\s(\[*_<!]{{0,8}}{_STAMP}[\W_]{{0,8}}\Z", re.VERBOSE)
# In a page's heading or front matter. A "version" there is more often that of what the page describes.
_STAMP_LINE = re.compile(rf"(?:^[ *_>]*|[ ]?[(\[])(?!version){_STAMP}[ .*_)\]]*$", re.VERBOSE | re.MULTILINE)
_MARGIN = 160
# A whole word of letters. In a path, a unit or a password, the first letter's case may matter.
_CAPITALISED = re.compile(
    r"""[^\W\d_a-z](?<![^\s"'(\[,;¿¡].)[^\W\d_]*+(?:['-][^\W\d_]++)*+(?=[.,;:!?"')\]]*+(?:\s|$))"""
)
_LEVELLED = str.maketrans("", "", '".,;!-')


def near_form(text: str) -> str:
    """The text without letter case, spacing, typography, final full stop or a page's revision stamp."""
    text = plain_characters(text).casefold()
    if len(text) > _SHORTEST_PAGE and len(body := _without_stamps(text.strip())) >= _SHORTEST_PAGE:
        text = body
    text = _BULLET.sub("", " ".join(text.split()))
    if "**" in text:
        text = _BOLD.sub(r"\1", text)
    if len(text) > 2 and text[0] == text[-1] == '"' and text.count('"') == 2:
        text = text[1:-1].strip()
    head, tail = text[:-_MARGIN], text[-_MARGIN:]
    tail = tail.rstrip("!") if _EXCLAIMED.search(tail) else _FINAL_STOP.sub("", tail)
    return _NEEDLESS_SPACE.sub("", _DASH.sub("-", head + tail))


def exact_form(text: str) -> str:
    """What exact copies share beside their near form: stamps, emphasis, and capitals that start no word."""
    return "".join(_CAPITALISED.sub(_without_capital, plain_characters(text)).split()).translate(_LEVELLED)


def _without_capital(word: re.Match[str]) -> str:
    """A word with other capitals keeps its first: MW is not mW."""
    rest = word[0][1:]
    return word[0].casefold()[:1] + rest if rest == rest.lower() else word[0]


def plain_characters(text: str) -> str:
    """The text with one form of each letter, digit, quote and dash, and no invisible characters."""
    if text.isascii():
        return text
    return normalised("NFC", "".join(map(_plain, text)))


@lru_cache(maxsize=8192)
def _plain(character: str) -> str:
    if character in _LOOK_ALIKES:
        return _LOOK_ALIKES[character]
    category = unicodedata.category(character)
    if category == "Cf" or "\ufe00" <= character <= "\ufe0f":
        return ""
    if category == "Pd":
        return "-"
    if category == "Nd":
        return str(unicodedata.decimal(character))
    # Not NFKC throughout, which would turn 10² into 102.
    ligature = "\ufb00" <= character <= "\ufb06"
    if ligature or unicodedata.decomposition(character).startswith(("<wide>", "<narrow>")):
        return unicodedata.normalize("NFKC", character)
    return character


def _without_stamps(page: str) -> str:
    page = _STAMP_LINE.sub("", _OPENING_STAMP.sub("", page))
    return page[:-_MARGIN] + _CLOSING_STAMP.sub("", page[-_MARGIN:])
