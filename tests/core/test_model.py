"""The model's arithmetic, each of its features, and the bytes that ranking stores."""

import numpy as np
import pytest

from feedbackbridge import Candidate
from feedbackbridge._learning import training
from feedbackbridge._learning.model import FEATURES, NOTHING, PARAMETERS, PRIOR, Estimate
from feedbackbridge._learning.prediction import Prediction, read_trace
from feedbackbridge._learning.queries import fingerprint_of
from feedbackbridge._learning.reader import Habits, Reader
from feedbackbridge._learning.reliability import Guard
from feedbackbridge._learning.state import State, Track, read_state, write_state
from feedbackbridge._model.records import Member
from feedbackbridge._model.text import stored_hash
from tests.support.toy import QUERY, UNRELATED, ask

COLUMN = {each.name: column for column, each in enumerate(FEATURES)}
ALL = np.ones(6, bool)


def numerical_gradient(function, weights):
    steps = 1e-6 * np.eye(len(weights))
    return np.array([(function(weights + step) - function(weights - step)) / 2e-6 for step in steps])


def thumb(weights, features):
    return training.thumb_chances(Prediction(weights, features, ALL), [0, 1])


def choice(weights, features):
    return training.choice_chances(Prediction(weights, features, ALL), [0, 1, 2])


def use(weights, features):
    predicted = Prediction(weights, features, ALL)
    return Habits().uses(predicted.chances[:3]), Habits().use_gradients(predicted.gradients([0, 1, 2]))


@pytest.mark.parametrize("observation", [thumb, choice, use])
def test_a_gradient_equals_its_finite_difference(observation):
    features = np.random.default_rng(0).normal(size=(6, len(FEATURES))) / 2
    expected, gradients = observation(PRIOR, features)
    assert expected.sum() == pytest.approx(1)
    numerical = numerical_gradient(lambda weights: observation(weights, features)[0], PRIOR)
    assert gradients == pytest.approx(numerical.T, abs=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize("observation", [thumb, choice, use])
def test_planted_weights_are_recovered(observation):
    draw, planted, estimate = np.random.default_rng(2), PRIOR.copy(), Estimate()
    columns = [COLUMN["shared words"], COLUMN["length"], COLUMN["is a question"]]
    planted[columns] = 1.5, 0.6, -0.8
    for _ in range(4000):
        features = np.zeros((6, len(FEATURES)))
        features[:, columns] = draw.normal(size=(6, 3))
        seen = draw.multinomial(1, observation(planted, features)[0])
        estimate = estimate.observing(*observation(estimate.weights, features), seen, 1)
    assert estimate.weights[columns] == pytest.approx(planted[columns], abs=0.25)


def test_a_few_misread_answers_do_not_pass_for_a_reader_that_chooses():
    reader, guard = Reader(), Guard()
    for n in range(300):
        misread = n % 25 == 0
        chance, seen = np.array([0.01, 0.2 if misread else 0.01]), np.array([0, misread, not misread], float)
        reader = reader.after(chance, seen, 1)
        guard = guard.after(reader.answers, reader.proof(guard.confidence))
    assert guard.confidence == 0


def test_outcomes_move_the_weights_towards_what_helped(bridge):
    found = [Candidate("a", "Is it a fact?"), Candidate("b", "It is a fact."), Candidate("c", "Is it so?")]
    for n in range(40):
        bridge.outcome(ask(bridge, "hm", found, scope=str(n)), "helpful", memory_ids=["b"])
    terms = {each.id: each.terms for each in bridge.explain(ask(bridge, "hm", found, scope="new"))}
    assert terms["b"]["is a question"] > 0.05 > -0.05 > terms["a"]["is a question"]  # its prior is 0


def features_of(bridge, recall):
    with bridge._ledger.read() as session:
        [(trace,)] = session.all("SELECT trace FROM fb_recalls WHERE id = ?", [recall.id])
    table = read_trace(trace).features
    return {name: table[:, column] for name, column in COLUMN.items()}


TEXT_CASES = {
    "shared words": ("Ben lives in Porto", "Ben works in Porto"),
    "shared letters": ("Ben wants to relive it", "Ben wants to forget it"),
    "same subject": ("Ana met Ben", "Ben met Ana"),
    "length": ("Ben has a cat, a dog and a horse", "Ben has a cat"),
    "is a question": ("Ben has a cat?", "Ben has a cat."),
}


@pytest.mark.parametrize("name", TEXT_CASES)
def test_a_text_feature_tells_two_texts_apart(bridge, name):
    more, less = TEXT_CASES[name]
    values = features_of(bridge, ask(bridge, candidates=[Candidate("a", less), Candidate("b", more)]))[name]
    assert values[1] > 0.02
    assert values[0] == pytest.approx(-values[1], abs=0.05)


def test_the_vendor_features_read_position_score_and_margin(bridge):
    found = [Candidate(str(n), score=score) for n, score in enumerate([1.0, 0.9, 0.2])]
    values = features_of(bridge, ask(bridge, candidates=found))
    assert values["vendor position"] == pytest.approx([1.32, -0.21, -1.10], abs=0.03)
    assert values["vendor score"] == pytest.approx([0.84, 0.56, -1.40], abs=0.03)
    assert values["vendor margin"] == pytest.approx([1.5, 1.0, -2.5], abs=0.03)


@pytest.mark.parametrize(
    ("name", "verdict", "for_any_query"),
    [
        ("similar successes", True, False),
        ("similar credit", True, False),
        ("closest success", True, False),
        ("similar surprise", True, False),
        ("similar failures", False, False),
        ("all successes", True, True),
        ("all credit", True, True),
        ("all failures", False, True),
    ],
)
def test_an_outcome_feature_counts_its_verdict(bridge, name, verdict, for_any_query):
    bridge.outcome(ask(bridge), verdict, memory_ids=["c"])
    same, other = (features_of(bridge, ask(bridge, query))[name] for query in (QUERY, UNRELATED))
    assert same[2] > 0.2
    assert same[5] == 0
    assert other[2] == (same[2] if for_any_query else pytest.approx(0, abs=same[2] / 3))


def test_a_fingerprint_begins_as_it_did_in_the_first_release():
    pool = [Member("m1", "", "", 0.9, False), Member("m2", "", "", 0.5, False)]
    assert fingerprint_of(QUERY, pool, None)[:154].hex() == (
        "0e0b207958e600000000300dc40c0000000000000000000000000000000001000000000000001004"
        "00400050000000000000140000000000000001000001002000000000000000000000002000018000"
        "00000000200000000000000000000100000000000000000000000050000000000000100000000000"
        "00000000000100000000000000000000000000200000000000000000200000000000"
    )


def test_stored_weights_are_matched_by_name():
    stored = Estimate(np.arange(len(PARAMETERS)) + 1.0)
    tag, unknown = ((stored_hash(name) % 2**16).to_bytes(2, "little") for name in ("length", "gone"))
    weights = read_state(write_state(State(Track(stored))).replace(tag, unknown, 1)).outcomes.estimate.weights
    assert weights[COLUMN["length"]] == PRIOR[COLUMN["length"]]
    assert weights[NOTHING] == stored.weights[NOTHING]


def test_no_two_parameters_share_a_stored_tag():
    assert len({stored_hash(each.name) % 2**16 for each in PARAMETERS}) == len(PARAMETERS)


def test_a_query_is_not_unlike_itself_when_the_vendors_results_change(bridge):
    bridge.outcome(first := ask(bridge), "helpful", memory_ids=["a"])
    found = [*(Candidate(f"new {n}") for n in range(9)), first.items[0]]
    same, other = (features_of(bridge, ask(bridge, query, found)) for query in (QUERY, UNRELATED))
    assert same["found for unlike queries"][-1] == 0 < other["found for unlike queries"][-1]


def test_a_trace_of_the_first_release_has_no_fallback():
    trace = read_trace(bytes(19 * 4 + 6 * 21 * 2))
    assert not Prediction(trace.weights, trace.features, ALL).fallback_gain().round(9).any()
