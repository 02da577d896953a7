"""Traffic whose queries never repeat, and whose feedback puts the model in use and lets `trim` cut."""

import random
from itertools import product

from feedbackbridge import Bridge

from .workload import PEOPLE, POOL, SHOWN, THINGS

TOPICS = list(zip(PEOPLE, THINGS, strict=True))[:8]
_NEEDED = ("is saving for", "recommended")  # of the ten facts on a topic
_OPENINGS = """What do we know about, Tell me about, Remind me about, Is there anything on,
    What is on file about, Can you look up, What came up about, Have we any notes on, Fill me in on,
    What was said about, Do you recall anything about, What is the latest on"""
_TIMES = """today, this morning, tonight, this week, right now, once more, briefly, quickly, in short, again,
    if you can, please"""
_ENDS = """for the call, before lunch, for my notes, for the summary, ahead of the visit, while I wait,
    for the report, so I can plan, as a refresher, for the handover, to be sure, before I reply"""


class FreshQueries:
    """Each topic has 1,728 wordings. Asking for more raises an error."""

    def __init__(self):
        parts = ([part.strip() for part in each.split(",")] for each in (_OPENINGS, _TIMES, _ENDS))
        wordings, draw = list(product(*parts)), random.Random(0)
        self._left = {topic: draw.sample(wordings, len(wordings)) for topic in TOPICS}

    def about(self, topic):
        opening, time, end = self._left[topic].pop()
        return f"{opening} {topic[0]} and {topic[1]} {time}, {end}?"


def needed_in(topic, texts):
    person, thing = topic
    return [text for text in texts if any(text.startswith(f"{person} {each} {thing}") for each in _NEEDED)]


def reply(needed, draw):
    """An answer that always took the first would show no choice, and earn no cut."""
    return f"From what I remember: {draw.choice(needed)}" if needed else "Sorry, I have nothing on that."


def give_history(location, pools, queries, turns, raters):
    """Each turn has an answer, and an outcome from each rater. `pools` has some results for each topic.

    Half the turns show the whole pool, so that every candidate gets a history.
    """
    draw = random.Random(turns * raters)
    with Bridge(location, trim=True) as short, Bridge(location) as whole:
        for n in range(turns):
            topic, (bridge, k) = TOPICS[n % len(TOPICS)], draw.choice([(short, SHOWN), (whole, POOL)])
            pool = draw.choice(pools[topic])
            with bridge.turn(user="ana") as turn:
                page = bridge.rank(queries.about(topic), pool, scope="ana", k=k, source="mem0").items
            used = needed_in(topic, [each.text for each in page])
            bridge.record_answer(turn, reply(used, draw))
            helped, rest = ([each.id for each in page if (each.text in used) == it] for it in (True, False))
            for rater in range(raters):
                good, named = draw.choice([(bool(used), []), (bool(used), helped), (False, rest)])
                bridge.outcome(turn, good, memory_ids=named or None, rater=f"rater {rater}", trust=1)
