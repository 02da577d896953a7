"""Ledgers hold these hashes. If one changes, what was learned or withheld no longer finds its text."""

import hashlib

import pytest

from feedbackbridge._learning.queries import fingerprint_of
from feedbackbridge._model.text import keys_of

PAGE = "Guests may bring a dog. " * 10 + "\nLast updated 2024-03-01"
STORED = [
    ('"Ana lives in  Lisbon."', "d3ccb8574d056f05", "72ac262a72d2a5e8:f36f0a76", "36e247ea00b5"),
    (
        "- **Refunds** take 14 days -- at most!",
        "78bbe6c67e014c58",
        "94198a940659f606:abbd3888",
        "b99a9aabe10c",
    ),
    (
        "Ｓtraße №５ costs 1,200 €; café́ “open”…",
        "d7d2486757cefb5a",
        "608ca41d43d9667a:31bcfb03",
        "8eb5c8e67fc1",
    ),
    ("安娜 住在里斯本。", "f7f727fa1bb3f69c", "08a3652b2288f3e0:08a3652b", "8ec1577967a7"),
    (
        "Где живёт Анна? أين تسكن آنا؟ आना कहाँ है",
        "88e512d858c342da",
        "20af8811b866a532:f2258041",
        "ee816c7cb4fb",
    ),
    ("The limit is 5 MW, not 5 mW.", "752da0df61454fea", "dbfc6d5800f4ad62:22621d75", "ee651cbb82ef"),
    (PAGE, "dae71e41db1e858a", "3f8f87257e60bb26:3221a1a4", "e0e0ebda15d9"),
]


@pytest.mark.parametrize(("text", "digest", "copy_key", "fingerprint"), STORED, ids=range(len(STORED)))
def test_a_text_keeps_its_hashes(text, digest, copy_key, fingerprint):
    assert keys_of(b"secret", text) == (digest, copy_key)
    assert hashlib.sha256(fingerprint_of(text, [], None)).hexdigest().startswith(fingerprint)
