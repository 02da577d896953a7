"""A scripted judge, for tests of what carries its marks."""

from feedbackbridge import Reading


class MovesJudge:
    """Takes a later "moved" to end an earlier "lives", in memories of one line."""

    def outdated(self, memories):
        texts = [each.text.lower() if "\n" not in each.text else "" for each in memories]
        return {
            old: new
            for new, text in enumerate(texts)
            for old in range(new)
            if "moved" in text and "lives" in texts[old]
        }

    def read(self, question, shown, unshown, answer, followup):
        return Reading()
