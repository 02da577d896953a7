"""The benchmark that switches parts of learning off."""

import json
import random
from pathlib import Path

import feedbackbridge
from benchmarks import ablation
from feedbackbridge._learning.switches import OFF, Mechanism


def test_every_declared_mechanism_has_a_switch():
    source = "".join(each.read_text("utf-8") for each in Path(feedbackbridge.__file__).parent.rglob("*.py"))
    assert [each.name for each in Mechanism if f"Mechanism.{each.name} " not in source] == []


def test_it_finds_what_a_part_earns_and_resumes(tmp_path, capsys):
    draw = random.Random(0)
    words, queries = [draw.randbytes(3).hex() for _ in range(200)], []
    for _ in range(40):
        found = draw.sample(range(200), 4)
        scored = [(memory, 0.5 - place / 100) for place, memory in enumerate(found)]
        queries.append({"text": f"about {words[found[2]]}", "candidates": scored, "relevant": [found[2]]})
    scope = {"scope": "all", "k": 1, "memories": [f"note {each}" for each in words], "queries": queries}
    (stream := tmp_path / "toy.jsonl").write_text(json.dumps(scope))
    results = tmp_path / "results.jsonl"
    given = [str(stream), "--case", "parrot", "--off", "guard", "--results", str(results)]

    ablation.main(given)
    first, runs = capsys.readouterr().out, results.read_text()
    # Without the guard the starting weights serve at once, and here they happen to be right.
    assert "toy parrot: +0.0" in first
    assert "| guard | -100.0 | toy parrot |" in first
    ablation.main(given)
    assert (capsys.readouterr().out, results.read_text(), OFF) == (first, runs, set())
