"""Unicode normalisation in linear time. Python's takes the square of a run of combining marks."""

import re
import unicodedata
from itertools import groupby
from typing import Literal

# Combining marks are not word characters, but for two that halfwidth kana use.
_LONG_RUN = re.compile(r"(?:[^\w\x00-\x7f]|[\uff9e\uff9f]){32,}+")


def normalised(form: Literal["NFC", "NFKC", "NFKD"], text: str) -> str:
    """Gives what `unicodedata.normalize` does, which is quick on marks that are already in order."""
    if text.isascii():
        return text
    decomposed: Literal["NFD", "NFKD"] = "NFD" if form == "NFC" else "NFKD"

    def in_order(run: re.Match[str]) -> str:
        characters = "".join(unicodedata.normalize(decomposed, each) for each in run[0])
        groups = groupby(characters, key=lambda each: unicodedata.combining(each) > 0)
        return "".join("".join(sorted(group, key=unicodedata.combining)) for _, group in groups)

    return unicodedata.normalize(form, _LONG_RUN.sub(in_order, text))
