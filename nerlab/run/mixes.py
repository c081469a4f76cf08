"""The recommendation's rows: for each test set, the systems that were tested on every variant of a mix."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from nerlab.analysis import recommendation
from nerlab.analysis.cell import Columns, Key
from nerlab.analysis.frames import stack
from nerlab.messages import NerlabError, listing
from nerlab.run.view import View

USUAL_MIX = {"original": 80, "lower": 15, "upper": 5}
_CURVE_STEPS = 20


def recommend(view: View, given: Mapping[str, float] | None, curve: bool) -> pd.DataFrame:
    mix = {"original": 0.0, **(usual_mix(view) if given is None else given)}
    if len(mix) < 2 or min(mix.values()) < 0 or not 0 < sum(mix.values()) < np.inf:
        raise NerlabError("a mix needs a variant besides original, no negative share, and some share above 0")
    keys: list[Key] = []
    parts: list[Columns] = []
    for test_set in view.values_of("test_set"):
        if not (systems := _counts(view.where(test_set=test_set), set(mix))):
            continue
        keys += systems
        if curve:
            scores = recommendation.curves(list(systems.values()), mix, _CURVE_STEPS)
            parts += [{"recased": np.linspace(0, 1, _CURVE_STEPS + 1), "expected": row} for row in scores]
        else:
            table = recommendation.recommendation(list(systems.values()), mix)
            parts += [{name: column[[row]] for name, column in table.items()} for row in range(len(systems))]
    if not keys:
        raise NerlabError(f"no system here was tested on all of {listing(mix)}; collect or evaluate those first")
    return stack(keys, parts)


def usual_mix(view: View) -> Mapping[str, float]:
    """Without the variants that the view lacks."""
    usual = {variant: share for variant, share in USUAL_MIX.items() if variant in view.values_of("variant")}
    return usual if usual.keys() - {"original"} else USUAL_MIX


def _counts(view: View, variants: set[str]) -> dict[Key, list[recommendation.Counts]]:
    found: dict[Key, dict[int | None, dict[str, tuple[float, float]]]] = {}
    for cell in view.cells():
        seeds = found.setdefault(cell.key._replace(seed=None, variant="mix"), {})
        seeds.setdefault(cell.key.seed, {})[cell.key.variant] = view.f1_counts(cell)
    whole = {key: [counts for counts in seeds.values() if counts.keys() >= variants] for key, seeds in found.items()}
    return {key: list(seeds) for key, seeds in whole.items() if seeds}
