"""Ratios and their uncertainty. Neighbouring tokens are not independent, so the unit is a document or a block."""

from functools import lru_cache

import numpy as np

from nerlab.analysis.cell import GoldSet
from nerlab.corpus.coded import Floats, Ints

TEST_DRAWS, INTERVAL_DRAWS = 10_000, 2_000
FEWEST_UNITS = 10
_MOST_UNITS = 1_000
_Z = 1.959964


def ratio(part: object, whole: object) -> Floats:
    """NaN where there is nothing to divide by."""
    top, bottom = np.broadcast_arrays(np.asarray(part, dtype=float), np.asarray(whole, dtype=float))
    return np.divide(top, bottom, out=np.full(top.shape, np.nan), where=bottom != 0)


def units_of(gold: GoldSet) -> Ints:
    """Each token's resampling unit. Past a thousand, neighbouring units are joined, which bounds the cost."""

    def compute() -> Ints:
        blocks = gold.text.blocks.astype(np.int64)
        count = int(blocks[-1]) + 1
        return np.repeat((blocks * min(count, _MOST_UNITS) // count).astype(np.int32), gold.text.lengths)

    return gold.remember("units", compute)


def describe_units(gold: GoldSet) -> str:
    count, text = int(units_of(gold)[-1]) + 1, gold.text
    if not text.has_enough_documents:
        return f"{count:,} {'sentences' if count == text.sentence_count else 'blocks of sentences'}"
    return f"{count:,} {'documents' if count > text.documents[-1] else 'groups of documents'}"


def by_unit(gold: GoldSet, tokens: Ints, groups: Ints | int, group_count: int) -> Floats:
    """`[unit, group]` counts of things that stand at `tokens`."""
    units = units_of(gold)
    size = (int(units[-1]) + 1) * group_count
    return np.bincount(units[tokens] * np.int64(group_count) + groups, minlength=size).reshape(-1, group_count) * 1.0


def resampled(counts: Floats, draws: int) -> Floats:
    """`[draw, group]` sums of `[unit, group]` counts. Every call uses the same draws, so that results are paired."""
    return _draws(len(counts), draws) @ counts.astype(np.float32)


def interval(draws: Floats, counts: Floats) -> tuple[Floats, Floats]:
    """The middle 95% of each column of `draws`; NaN where `counts` shows too few units to resample."""
    ordered, valid = np.sort(draws.T, axis=1), (~np.isnan(draws)).sum(axis=0)
    enough = (counts > 0).sum(axis=0) >= FEWEST_UNITS
    low, high = (ordered[np.arange(len(valid)), np.rint(share * (valid - 1)).astype(int)] for share in (0.025, 0.975))
    return np.where(enough, low, np.nan), np.where(enough, high, np.nan)


def p_values(differences: Floats, observed: Floats, counts: Floats) -> Floats:
    """Two-sided: how often a draw strays from the observed difference as far as that is from 0."""
    as_far = ~(np.abs(differences - observed) < np.abs(observed) - 1e-9)
    testable = ((counts > 0).sum(axis=0) >= FEWEST_UNITS) | (observed == 0)
    return np.where(testable & ~np.isnan(observed), (as_far.sum(axis=0) + 1) / (len(differences) + 1), np.nan)


def holm(p: Floats) -> Floats:
    order = np.argsort(p)[: (~np.isnan(p)).sum()]
    corrected = np.full(len(p), np.nan)
    corrected[order] = np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return corrected


def fraction_interval(
    gold: GoldSet, tokens: Ints, groups: Ints, right: np.ndarray, count: int
) -> tuple[Floats, Floats]:
    """A 95% Wilson interval for each group's share of `right`, widened by how much errors cluster in units.

    Unlike a bootstrap, it has a width for a group with no errors or with one document.
    """
    units = units_of(gold)
    pairs = groups * np.int64(units[-1] + 1) + units[tokens]
    if count * (units[-1] + 1) <= 4 * len(pairs) + 100_000:
        present = np.arange(count * (units[-1] + 1))
    else:
        present, pairs = np.unique(pairs, return_inverse=True)
    group = present // (units[-1] + 1)
    size, hits = np.bincount(pairs, minlength=len(present)), np.bincount(pairs[right], minlength=len(present))
    total, clusters = np.bincount(group, size, count), np.bincount(group, size > 0, count)
    share = ratio(np.bincount(group, hits, count), total)
    spread = np.bincount(group, (hits - size * share[group]) ** 2, count) * ratio(clusters, clusters - 1)
    effective = ratio(total, np.fmax(ratio(spread, total * share * (1 - share)), 1))
    pull = ratio(_Z**2, effective)
    half = np.sqrt(pull * share * (1 - share) + pull**2 / 4)
    return np.minimum((share + pull / 2 - half) / (1 + pull), share).clip(0), np.maximum(
        (share + pull / 2 + half) / (1 + pull), share
    ).clip(max=1)


@lru_cache(maxsize=4)
def _draws(units: int, draws: int) -> Floats:
    picks = np.random.default_rng(0).integers(units, size=(draws, units), dtype=np.int16)
    return np.array([np.bincount(draw, minlength=units) for draw in picks], dtype=np.float32)
