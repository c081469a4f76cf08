"""Linear-chain CRF inference on batches of equally long sentences.

Emissions are `[position, sentence, tag]`. NumPy serves on every device: the arrays are small and the steps many,
so the cost is in calls, and NumPy's are the cheapest.
"""

from dataclasses import dataclass

import numpy as np

from nerlab.corpus.coded import Floats, Ints

# Keeps one allowed path above zero when a confident emission is forbidden by its neighbours.
_LOWEST_EMISSION = -200.0


@dataclass(frozen=True)
class Transitions:
    """Scores, or counts, of opening with a tag, of `between[previous, next]`, and of closing with a tag."""

    start: Floats
    between: Floats
    stop: Floats


@dataclass(frozen=True)
class Posterior:
    marginals: Floats
    log_partition: float
    pair_counts: Floats


def forward_backward(emissions: Floats, transitions: Transitions) -> Posterior:
    """Each tag's marginal probability; and, summed over the batch, log Z and the expected count of each tag pair."""
    highest = emissions.max(axis=2, keepdims=True)
    weights = np.exp(np.maximum(emissions - highest, _LOWEST_EMISSION), dtype=np.float64)
    weights[0] *= np.exp(transitions.start, dtype=np.float64)
    weights[-1] *= np.exp(transitions.stop, dtype=np.float64)
    between = np.exp(transitions.between, dtype=np.float64)
    length, sentences, tags = weights.shape

    forward, scales = weights.copy(), np.empty((length, sentences, 1))
    for position in range(length):
        step = forward[position]
        if position:
            step *= forward[position - 1] @ between
        step /= np.add.reduce(step, axis=1, keepdims=True, out=scales[position])

    backward, ahead = np.ones_like(weights), weights / scales
    for position in range(length - 1, 0, -1):
        ahead[position] *= backward[position]
        np.matmul(ahead[position], between.T, out=backward[position - 1])

    pair_counts = between * np.einsum("ni,nj->ij", forward[:-1].reshape(-1, tags), ahead[1:].reshape(-1, tags))
    return Posterior(forward * backward, float(np.log(scales).sum() + highest.sum(dtype=np.float64)), pair_counts)


def loss_and_gradients(emissions: Floats, transitions: Transitions, tags: Ints) -> tuple[float, Floats, Transitions]:
    """The negative log likelihood of `tags[position, sentence]`, and its gradients: expected less observed counts."""
    posterior = forward_backward(emissions, transitions)
    size = emissions.shape[2]
    observed = np.eye(size)[tags]
    observed_pairs = np.bincount((tags[:-1] * size + tags[1:]).ravel(), minlength=size * size).reshape(size, size)
    score = (
        (observed * emissions).sum()
        + (observed_pairs * transitions.between).sum()
        + transitions.start[tags[0]].sum()
        + transitions.stop[tags[-1]].sum()
    )
    gradient = posterior.marginals - observed
    transition_gradient = Transitions(gradient[0].sum(0), posterior.pair_counts - observed_pairs, gradient[-1].sum(0))
    return posterior.log_partition - float(score), gradient, transition_gradient


def viterbi(emissions: Floats, transitions: Transitions) -> Ints:
    """The best path, as `[position, sentence]`."""
    # Tags first, so that each maximum runs along whole rows of sentences.
    best = emissions.transpose(0, 2, 1).copy()
    best[0] += transitions.start[:, None]
    between = transitions.between[:, :, None]
    for position in range(1, len(best)):
        best[position] += (best[position - 1][:, None, :] + between).max(axis=0)
    path = np.empty(emissions.shape[:2], dtype=np.int64)
    path[-1] = (best[-1] + transitions.stop[:, None]).argmax(axis=0)
    for position in range(len(best) - 2, -1, -1):
        path[position] = (best[position] + transitions.between[:, path[position + 1]]).argmax(axis=0)
    return path
