"""A scripted judge, for which living in Porto ends living in Lisbon."""

from feedbackbridge import Reading

LISBON, PORTO, NURSE = "Ana lives in Lisbon.", "Ana lives in Porto now.", "Ana is a nurse."


class Moves:
    def outdated(self, memories):
        at = {each.text: n for n, each in enumerate(memories)}
        return {at[LISBON]: at[PORTO]} if {LISBON, PORTO} <= at.keys() else {}

    def read(self, question, shown, unshown, answer, followup):
        return Reading()
