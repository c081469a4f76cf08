"""Fitting a log-linear classifier in which only some pairs of predicate and class have a weight."""

from typing import Any

import numpy as np
from scipy.optimize import minimize
from threadpoolctl import threadpool_limits

from nerlab.corpus.coded import Floats, Ints, Mask
from nerlab.messages import progress

_BATCH_SCORES = 2_000_000


def fit(holds: Any, classes: Ints, features: Mask, l2: float, steps: int, title: str) -> Floats:
    """`[predicate, class]` weights by L-BFGS, 0 outside `features`. `holds` is a sparse `[example, predicate]`."""
    # A batch costs at least a pass over the weights, so it is never much smaller than they are.
    size = max(_BATCH_SCORES // features.shape[1], len(features))
    batches = [(holds[start : start + size], classes[start : start + size]) for start in range(0, len(classes), size)]
    # Rescaled so that common and rare predicates converge at a like pace.
    scale = (holds.sum(axis=0)[features.nonzero()[0]] + 10.0) ** -0.35
    weights = np.zeros(features.shape, np.float32)

    def loss_and_gradient(scaled: Floats) -> tuple[float, Floats]:
        weights[features] = values = scaled * scale
        loss, gradient = l2 / 2 * float(values @ values), l2 * values
        for examples, wanted in batches:
            scores, right = examples @ weights, (np.arange(len(wanted)), wanted)
            scores -= scores.max(axis=1, keepdims=True)
            loss -= scores[right].sum(dtype=np.float64)
            totals = np.exp(scores, out=scores).sum(axis=1, keepdims=True)
            loss += np.log(totals).sum(dtype=np.float64)
            scores /= totals
            scores[right] -= 1
            gradient += (examples.T @ scores)[features]
        return loss, gradient * scale

    if not features.any():
        return weights
    # More threads gain nothing here, and would make the result depend on their number.
    with progress(title, steps, "steps") as bar, threadpool_limits(1):
        options = {"method": "L-BFGS-B", "jac": True, "options": {"maxiter": steps}}
        found = minimize(loss_and_gradient, np.zeros(len(scale)), callback=lambda _: bar.update(), **options)
    weights[features] = found.x * scale
    return weights
