"""A state laid over a run: the views that the panels draw from, and what they give back."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd

from nerlab.analysis import filters
from nerlab.analysis.cell import Cell, Key
from nerlab.analysis.levels import errors_of
from nerlab.corpus.model import labels_of
from nerlab.run import Run
from nerlab.views import pages
from nerlab.views.charts.rows import Row
from nerlab.views.workbench.state import State, matching


@dataclass(frozen=True)
class Tab:
    """`context` fills the tab's template. `charts` has each chart's rows, and `tables` what its panels can save."""

    context: dict[str, Any]
    charts: dict[str, list[Row]] = field(default_factory=dict)
    tables: dict[str, Callable[[], pd.DataFrame]] = field(default_factory=dict)


@dataclass(frozen=True)
class Scene:
    run: Run
    state: State

    @cached_property
    def key(self) -> Key:
        place = {name: getattr(self.state, name) for name in ("test_set", "system", "variant", "seed")}
        return matching(self.run.reachable, **place)[0]

    @property
    def cell(self) -> Cell:
        return self.run.contents.cell(self.key)

    @property
    def level(self) -> str:
        return self.state.level if self.run.task == "span" else "tokens"

    @cached_property
    def selection(self) -> Run:
        return self.filtered()

    def filtered(self, without: Collection[str] = ()) -> Run:
        """The chosen cell under the filter, less the conditions named."""
        conditions = {name: wanted for name, wanted in self.conditions.items() if name not in without}
        return self.run.where(**self._place("test_set", "system", "variant", "seed"), **conditions)

    @cached_property
    def all_systems(self) -> Run:
        """The whole test set, under those conditions that treat every system alike."""
        fair = {name: wanted for name, wanted in self.conditions.items() if filters.judges_alike(name)}
        steps = [
            {name: wanted for name, wanted in step.items() if name in Key._fields or filters.judges_alike(name)}
            for step in self.run.steps
        ]
        return Run(self.run.contents, steps).where(**self._place("test_set"), **fair)

    @cached_property
    def conditions(self) -> dict[str, Any]:
        state, chips = self.state, dict(self.state.chips)
        if not (word := state.word.strip()):
            return chips
        box = {"word": word, "match": state.match != "exact" and state.match, "match_case": state.match_case}
        return {name: wanted for name, wanted in box.items() if wanted} | chips

    def table(self, view: Run, name: str, *arguments: Any, **options: Any) -> pd.DataFrame:
        """A table of `view`, not to be changed. Most clicks leave the filter as it is, and many clear it."""
        keep = self.cell.gold.recall if view.token_steps else self.cell.gold.remember
        return keep(repr((view, name, arguments, options)), lambda: getattr(view, name)(*arguments, **options))

    def error_counts(self) -> tuple[int, int]:
        errors = errors_of(self.cell, self.level)
        return len(self.cell.touching(errors, self.selection.selected(self.cell))), len(errors.start)

    @property
    def colours(self) -> Mapping[str, int]:
        gold = self.cell.gold
        return gold.remember("colours", lambda: pages.colours(labels_of(gold.tags, gold.task)))

    def options(self, name: str, **place: Any) -> list[Any]:
        return list(dict.fromkeys(getattr(key, name) for key in matching(self.run.reachable, **place)))

    def _place(self, *names: str) -> dict[str, Any]:
        """Only what there is a choice of, which keeps the copied code short."""
        place = {name: getattr(self.key, name) for name in names if len(self.options(name)) > 1}
        if self.run.values_of("test_set") == [self.key.test_set]:
            place.pop("test_set", None)
        return place


def paged(total: int, page: int, size: int) -> dict[str, int]:
    last = max(total - 1, 0) // size
    page = min(max(page, 0), last)
    return {"page": page, "last": last, "start": page * size, "stop": min((page + 1) * size, total), "total": total}
