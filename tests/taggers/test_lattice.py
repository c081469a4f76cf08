from itertools import product

import numpy as np
import pytest

from nerlab.taggers import lattice

TAGS = 3


@pytest.fixture(params=[1, 2, 5])
def problem(request):
    random = np.random.default_rng(request.param)
    transitions = lattice.Transitions(*(random.normal(size=shape) * 2 for shape in (TAGS, (TAGS, TAGS), TAGS)))
    return random.normal(size=(request.param, 1, TAGS)) * 3, transitions


def enumerate_paths(emissions, transitions):
    paths = np.array(list(product(range(TAGS), repeat=len(emissions))))
    scores = emissions[np.arange(len(emissions)), 0, paths].sum(1) + transitions.between[
        paths[:, :-1], paths[:, 1:]
    ].sum(1)
    weights = np.exp(scores + transitions.start[paths[:, 0]] + transitions.stop[paths[:, -1]])
    return paths, weights / weights.sum()


def test_marginals_and_best_path_equal_brute_force(problem):
    paths, probabilities = enumerate_paths(*problem)
    expected = np.tensordot(probabilities, np.eye(TAGS)[paths], 1)
    assert lattice.forward_backward(*problem).marginals[:, 0] == pytest.approx(expected)
    assert lattice.viterbi(*problem)[:, 0].tolist() == paths[probabilities.argmax()].tolist()


def test_loss_and_gradients_equal_finite_differences(problem):
    emissions, transitions = problem
    tags = enumerate_paths(*problem)[0][2][:, None]
    loss, of_emissions, of_transitions = lattice.loss_and_gradients(emissions, transitions, tags)
    assert loss == pytest.approx(-np.log(enumerate_paths(*problem)[1][2]))
    for values, gradient in zip(
        (emissions, *vars(transitions).values()), (of_emissions, *vars(of_transitions).values()), strict=True
    ):
        for place in np.ndindex(values.shape):
            values[place] += 1e-6
            slope = (lattice.loss_and_gradients(emissions, transitions, tags)[0] - loss) / 1e-6
            values[place] -= 1e-6
            assert gradient[place] == pytest.approx(slope, abs=1e-4)
