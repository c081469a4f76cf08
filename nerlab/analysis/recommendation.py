"""Which system to use on text that is a mix of casings."""

from collections.abc import Mapping, Sequence

import numpy as np

from nerlab.analysis.cell import Columns
from nerlab.analysis.statistics import ratio
from nerlab.corpus.coded import Floats

_STEPS = 1000
Counts = Mapping[str, tuple[float, float]]


def expected(seeds: Sequence[Counts], mix: Mapping[str, float | Floats]) -> Floats:
    """A system's F1 on the mix, as a mean over seeds. It is made from counts, since F1 does not average."""
    scores = [
        ratio(*(sum(share * counts[variant][side] for variant, share in mix.items()) for side in (0, 1)))
        for counts in seeds
    ]
    return np.mean(scores, axis=0)


def curves(systems: Sequence[Sequence[Counts]], mix: Mapping[str, float], steps: int = _STEPS) -> Floats:
    """`[system, step]` scores as the share of recased text goes from 0 to 1, in the mix's own proportions."""
    recased = {variant: share for variant, share in mix.items() if variant != "original"}
    if not sum(recased.values()):
        recased = dict.fromkeys(recased, 1.0)
    shares = np.linspace(0, 1, steps + 1)
    path = {variant: shares * share / sum(recased.values()) for variant, share in recased.items()}
    return np.array([expected(seeds, {"original": 1 - shares, **path}) for seeds in systems])


def recommendation(systems: Sequence[Sequence[Counts]], mix: Mapping[str, float]) -> Columns:
    """A row for each system. `best_from` and `best_to` bound the shares of recased text at which it is the best."""
    scores, along = np.array([expected(seeds, mix) for seeds in systems]), curves(systems, mix)
    wins = along == np.fmax.reduce(along)
    ever = np.where(wins.any(axis=1), 1, np.nan)
    return {
        "expected": scores,
        "best": scores == np.fmax.reduce(scores),
        "best_from": ever * wins.argmax(axis=1) / _STEPS,
        "best_to": ever * (_STEPS - wins[:, ::-1].argmax(axis=1)) / _STEPS,
    }
