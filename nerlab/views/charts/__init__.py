"""Altair charts. `drawings` has one for each kind, and `rows` turns a table into what it draws."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import altair as alt
import pandas as pd

from nerlab.analysis.cell import Key
from nerlab.messages import NerlabError
from nerlab.views.charts import rows
from nerlab.views.charts.drawings import DRAWINGS, styled
from nerlab.views.images import PNG_SCALE, image

_MOST_PANELS = 24
# A table is known by a column that those after it lack. The flag says whether each cell gets a panel of its own.
_KINDS = (
    ("published", "beside", rows.beside, False),
    ("place", "along", rows.along, False),
    ("difference", "forest", rows.forest, True),
    ("gain", "budget", rows.budget, True),
    ("recased", "curves", rows.curves, False),
    ("rate", "bars", rows.bars, True),
    ("form", "bars", rows.bars, True),
    ("errors", "heat", rows.heat, True),
    ("low", "intervals", rows.intervals, False),
    ("expected", "intervals", rows.intervals, False),
    ("accuracy", "intervals", rows.intervals, False),
    ("f1", "intervals", rows.intervals, False),
)


@dataclass(frozen=True)
class Figure:
    """Shows as an image, which needs no network. `altair` is the chart itself, to change and export."""

    altair: Any

    def to_dict(self) -> dict[str, Any]:
        return self.altair.to_dict()

    def __repr__(self) -> str:
        return "<Figure>"

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        png = image(self.to_dict(), "png")
        return png, {"width": int.from_bytes(png[16:20]) // PNG_SCALE}


def chart(table: pd.DataFrame) -> Figure:
    """The chart of scores, means, breakdown, confusions, matrix, budget, compare, evidence and the like."""
    found = [kind for kind in _KINDS if isinstance(table, pd.DataFrame) and kind[0] in table]
    if not found:
        raise NerlabError("no chart for this; give one of a run's summary tables, such as run.scores()")
    if table.empty:
        raise NerlabError("the table has no rows to draw; loosen the filter")
    _, kind, rows_of, by_cell = found[0]
    splitting = rows.varying(table, (*Key._fields, "against", "against_variant") if by_cell else ("test_set", "corpus"))
    groups = list(table.groupby(splitting, sort=False, dropna=False)) if splitting else [((), table)]
    if len(groups) > _MOST_PANELS:
        raise NerlabError(f"{len(groups)} panels, past the limit of {_MOST_PANELS}; choose some with run.where(...)")
    panels = []
    for _, part in groups:
        try:
            data = rows_of(part)
        except (KeyError, AttributeError) as error:
            raise NerlabError(f"the chart lacks a column ({error}); keep all of the table's columns") from None
        panel = DRAWINGS[kind](alt.InlineData(values=data), rows.metric_of(part))
        title = {"title": rows.labels(part.head(1), splitting)[0]} if splitting else {}
        panels.append(panel.properties(**title, **rows.size(kind, data)))
    whole = panels[0] if len(panels) == 1 else alt.concat(*panels, columns={"heat": 3, "beside": 1}.get(kind, 2))
    return Figure(styled(whole).configure_title(fontSize=12, anchor="start").properties(background="white"))
