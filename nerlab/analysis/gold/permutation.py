"""Many permutation tests of whether labels depend on groups, where whole units change group."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from nerlab.corpus.coded import Coded, Floats, Ints, offsets_of

_ENOUGH = 10  # draws as extreme as the data, after which more would only confirm a large p (Besag and Clifford 1991)
_FIRST_DRAWS, _BATCH_CELLS = 30, 200_000


class Gap(NamedTuple):
    group: str
    label: str
    share: float
    elsewhere: float


@dataclass(eq=False)
class Test:
    """Unit `units[i]` has `counts[i]` tokens with `labels[i]`. `groups` has a row for each unit."""

    units: Ints
    labels: Coded
    counts: Ints
    groups: Coded
    draws: int = 0
    extreme: int = 0
    by_chance: float = 0.0

    @property
    def p(self) -> float:
        return _ENOUGH / self.draws if self.extreme == _ENOUGH else (self.extreme + 1) / (self.draws + 1)

    @property
    def effect(self) -> float:
        """Cramér's V, less what dealing the units at random gives."""
        smaller = min(len(self.groups.values), len(self.labels.values))
        return float(np.sqrt(max(self._observed - self.by_chance, 0) / (smaller - 1)))

    def at_most(self, units: int) -> Test:
        """With neighbouring units of one group joined until about so many are left, which bounds a draw's cost."""
        if (size := -(-len(self.groups) // units)) == 1:
            return self
        order = np.argsort(self.groups.codes, kind="stable")
        rank = np.arange(len(order)) - offsets_of(self.groups.counts())[self.groups.codes[order]]
        joined = np.empty(len(order), int)
        joined[order] = np.cumsum(rank % size == 0) - 1
        counts = np.bincount(joined[self.units] * len(self.labels.values) + self.labels.codes, self.counts)
        unit, label = np.divmod(filled := np.flatnonzero(counts), len(self.labels.values))
        groups = self.groups.take(order[rank % size == 0])
        return Test(unit, Coded(label, self.labels.values), counts[filled].astype(int), groups)

    def largest_gap(self) -> Gap:
        """The group and label that go together most, by standardised residual."""
        table = self._tables(self.groups.codes[None])[0]
        of_group, of_label, total = table.sum(axis=1, keepdims=True), table.sum(axis=0), table.sum()
        spread = np.sqrt(of_group * of_label * (total - of_group) * (total - of_label))
        group, label = np.unravel_index(((table * total - of_group * of_label) / spread).argmax(), table.shape)
        count, size = table[group, label], of_group[group, 0]
        names = self.groups.values[group], self.labels.values[label]
        return Gap(*names, count / size, (of_label[label] - count) / (total - size))

    def draw(self, random: np.random.Generator) -> None:
        """As many draws again as there have been, or fewer if that is enough."""
        cells = len(self.counts) + len(self.groups.values) * len(self.labels.values)
        number = min(max(self.draws, _FIRST_DRAWS), max(_BATCH_CELLS // cells, _FIRST_DRAWS))
        drawn = self._statistics(random.permuted(np.tile(self.groups.codes, (number, 1)), axis=1))
        if not self.draws:
            self.by_chance = float(drawn.mean())
        extreme = np.flatnonzero(drawn >= self._observed - 1e-9)[: _ENOUGH - self.extreme]
        self.extreme += len(extreme)
        self.draws += int(extreme[-1]) + 1 if self.extreme == _ENOUGH else number

    @cached_property
    def _observed(self) -> float:
        return float(self._statistics(self.groups.codes[None])[0])

    def _statistics(self, groups: Ints) -> Floats:
        """Pearson's chi-square over the number of tokens, plus 1."""
        tables = self._tables(groups)
        return (tables**2 / tables.sum(axis=2, keepdims=True) / tables[0].sum(axis=0)).sum(axis=(1, 2))

    def _tables(self, groups: Ints) -> np.ndarray:
        """`[draw, group, label]` counts, for `groups[draw, unit]`."""
        shape = len(groups), len(self.groups.values), len(self.labels.values)
        cells = (np.arange(shape[0])[:, None] * shape[1] + groups)[:, self.units] * shape[2] + self.labels.codes
        return np.bincount(cells.ravel(), np.tile(self.counts, shape[0]), np.prod(shape)).reshape(shape)


def run_tests(tests: Sequence[Test], level: float) -> Floats:
    """The p-values. Each test draws until it is plainly no discovery at `level`, or plainly one."""
    random, p, undecided = np.random.default_rng(0), np.ones(len(tests)), list(range(len(tests)))
    # Enough for a single true effect to survive the correction.
    most = max(2 * len(tests) / level, 2000)
    while undecided:
        for number in undecided:
            tests[number].draw(random)
            p[number] = tests[number].p
        q = false_discovery_rates(p)
        undecided = [n for n in undecided if tests[n].extreme < _ENOUGH and q[n] > level / 5 and tests[n].draws < most]
    return p


def false_discovery_rates(p: Floats) -> Floats:
    """Benjamini and Hochberg's."""
    order, q = np.argsort(-p), np.empty(len(p))
    q[order] = np.minimum.accumulate(p[order] * len(p) / np.arange(len(p), 0, -1))
    return q
