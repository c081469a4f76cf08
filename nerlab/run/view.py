"""A choice of cells and tokens in a run."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import pandas as pd

from nerlab.analysis import filters, scores
from nerlab.analysis.cell import Cell, Key
from nerlab.corpus.coded import Mask
from nerlab.corpus.model import Task
from nerlab.messages import NerlabError, counted, listing
from nerlab.run.contents import Contents


class View:
    """`keys` are the cells in view. `reachable` has those of the other test sets too, until one is named."""

    def __init__(self, contents: Contents, steps: Sequence[filters.Conditions] = ()) -> None:
        self.contents, self.steps = contents, tuple(steps)
        self.reachable = self._keys(self.steps)
        named = any("test_set" in step for step in steps)
        self.keys = [key for key in self.reachable if named or key.test_set == self.reachable[0].test_set]

    @property
    def path(self) -> Path:
        return self.contents.store.path

    @property
    def task(self) -> Task:
        return self.contents.store.task

    @property
    def metric(self) -> str:
        """The name of the main score."""
        return "F1" if self.task == "span" else "Accuracy"

    @property
    def systems(self) -> list[str]:
        return self.values_of("system")

    @property
    def systems_with_context(self) -> list[str]:
        """Those that read a sentence's neighbours in its document, which most published taggers do not."""
        reading = [name for name in self.systems if self.contents.store.systems[name]["settings"].get("context")]
        marked = reading and any(self.contents.gold(name).text.documents.any() for name in self.values_of("test_set"))
        return reading if marked else []

    @property
    def test_sets(self) -> list[str]:
        """Those that `where` can choose from."""
        return list(dict.fromkeys(key.test_set for key in self.reachable))

    def where(self, **conditions: Any) -> Self:
        """The same run with fewer rows. Each condition is a value or a list of values; None sets none.

        Cells: `system`, `model`, `strategy`, `seed`, `variant`, and `test_set` (the first, unless given).
        Tokens: `word` or `mention`, with `match` ("exact", "contains", "regex") and `match_case`; `gold` and
        `predicted`, a tag or a type; `gold_entity` and `predicted_entity`; `errors`; `sentence`; and any slice that
        `breakdown` knows, such as `known="unknown"` or `outcome="missed"`. Tokens select whole spans, by overlap.
        """
        step = {name: wanted for name, wanted in conditions.items() if wanted is not None}
        filters.check_conditions(step, Key._fields)
        step = {
            name: wanted if isinstance(wanted, str | int) else filters.listed(wanted) for name, wanted in step.items()
        }
        view = type(self)(self.contents, (*self.steps, step) if step else self.steps)
        # The cells in view come first, as they are loaded anyway and nearly always settle it.
        filters.check_labels(step, lambda: map(self.contents.cell, (*view.keys, *self.contents.keys)))
        return view

    def values_of(self, field: str) -> list[Any]:
        return list(dict.fromkeys(getattr(key, field) for key in self.keys))

    def cells(self) -> list[Cell]:
        return [self.contents.cell(key) for key in self.keys]

    def selected(self, cell: Cell) -> Mask | None:
        """The tokens of `cell` that this view's conditions leave; None for all."""
        return filters.select(cell, self.token_steps)

    def f1_counts(self, cell: Cell) -> tuple[float, float]:
        """Kept, since a moving slider or a run of verdicts asks for the same ones again and again."""
        return cell.recall(repr(self.token_steps), lambda: scores.f1_counts(cell, self.selected(cell)))

    @property
    def token_steps(self) -> list[filters.Conditions]:
        steps = ({name: wanted for name, wanted in step.items() if name not in Key._fields} for step in self.steps)
        return [step for step in steps if step]

    @property
    def depends_on_predictions(self) -> list[str]:
        """The conditions that leave different gold for different systems, and so would bias a comparison."""
        return [name for step in self.token_steps for name in step if not filters.judges_alike(name)]

    def as_code(self, name: str = "run") -> str:
        calls = (", ".join(f"{key}={wanted!r}" for key, wanted in step.items()) for step in self.steps)
        name += "" if self.contents.original is self.contents else ".corrected()"
        return name + "".join(f".where({arguments})" for arguments in calls)

    def __repr__(self) -> str:
        systems, variants = counted(len(self.systems), "system"), listing(self.values_of("variant"))
        return f"<{self.as_code(f'Run {self.path.name!r}')}: {systems}; {variants}>"

    def _scored(self, table: pd.DataFrame) -> pd.DataFrame:
        """Says what the table's scores are, for a chart's axis."""
        table.attrs["metric"] = self.metric
        return table

    def _keys(self, steps: Sequence[Mapping[str, Any]]) -> list[Key]:
        keys = self.contents.keys
        for name, wanted in ((name, wanted) for step in steps for name, wanted in step.items() if name in Key._fields):
            have = dict.fromkeys(str(getattr(key, name)) for key in keys)
            names = [str(value) for value in filters.listed(wanted)]
            if missing := [value for value in names or [""] if value not in have]:
                hint = "; or train with --cross-validate" * ((name, missing[0]) == ("test_set", "train"))
                raise NerlabError(f"no {name} {missing[0]!r} here; choose from {listing(have, 30)}{hint}")
            keys = [key for key in keys if str(getattr(key, name)) in names]
        return keys
