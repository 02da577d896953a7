from feedbackbridge import Candidate

QUESTION = "Where does Ana live?"
ANSWER = "She is based in Lisbon."
CORRECTION = "No, she moved to Porto."
FACTS = {"dog": "Ana has a dog called Rex.", "home": "Ana lives in Lisbon.", "job": "Ana works as a nurse."}


def show(bridge, question=QUESTION, facts=FACTS, scope="ana", **options):
    return bridge.rank(question, [Candidate(*fact) for fact in facts.items()], scope=scope, **options)


def stored(bridge, target):
    """The texts of the memories that the ledger holds to be used, or None if it knows of no answer."""
    view = bridge._ledger.turn_view(bridge._parts.recorder.target_id(target))
    known = [each for each in view.signals.values() if each.used is not None]
    return [view.texts[each.recall_id][id_] for each in known for id_ in each.used] if known else None


def reactions(bridge, target):
    view = bridge._ledger.turn_view(bridge._parts.recorder.target_id(target))
    return {each.reaction for each in view.signals.values()} - {None}
