"""The Errors tab: the heat map, the confusion table, the training evidence and the concordance."""

from typing import Any

import numpy as np
import pandas as pd

from nerlab.analysis import evidence, hits
from nerlab.analysis.cell import GoldSet
from nerlab.analysis.confusions import MISSED, SPURIOUS
from nerlab.analysis.levels import Items
from nerlab.analysis.slices import slices_of
from nerlab.corpus.spans import OUTSIDE
from nerlab.run import Run
from nerlab.views.charts import rows
from nerlab.views.concordance import Lanes
from nerlab.views.figures import records, subject_of
from nerlab.views.workbench.lines import concordance, lanes_of
from nerlab.views.workbench.scene import Scene, Tab, paged

_PAGE, _MOST_EVIDENCE = 10, 30


def errors(scene: Scene) -> Tab:
    state, cell, level = scene.state, scene.cell, scene.level
    table = confusions(scene)
    page = paged(len(table), state.page, _PAGE)
    shown = records(table.iloc[page["start"] : page["stop"]])
    subject = subject_of(table)
    for row in shown:
        row["key"] = [row[subject], row["gold"], row["predicted"]]

    def behind(row: Any) -> Items:
        return hits.error_hits(cell, scene.selection.selected(cell), level, state.group, row and hits.Confusion(*row))

    found = behind(state.row or None)
    leading = found if state.row or not shown else behind(shown[0]["key"])
    query = cell.gold.phrases(leading.start[:1], leading.end[:1])[0] if len(leading.start) else state.word.strip()
    heat, axes = _heat(scene)
    tables = {"matrix": lambda: scene.filtered(_pair_names(scene)).matrix(on=level)}
    context: dict[str, Any] = {
        "table": {"rows": shown, "page": page, "subject": subject},
        "heat": axes,
        "query": query,
        "evidence": None,
    }
    if (train := cell.gold.train) is not None:
        counts = scene.selection.evidence(query) if query else pd.DataFrame()
        context["evidence"], tables["evidence"] = records(counts.head(_MOST_EVIDENCE)), lambda: counts
    context["concordance"] = _training_lines(scene, train, query) if train and state.evidence else _lines(scene, found)
    errors_only = scene.selection.where(errors=level)
    tables["errors"] = errors_only.entities if level == "entities" else errors_only.tokens
    return Tab(context, {"heat": heat} if heat else {}, tables)


def confusions(scene: Scene) -> pd.DataFrame:
    """In the order of the screen."""
    table = scene.table(scene.selection, "confusions", scene.state.group, on=scene.level)
    column, descending = scene.state.sort, scene.state.descending
    if (column, descending) == ("count", True):
        return table
    column = column if column in table else subject_of(table)
    caseless = (lambda values: values.str.lower()) if table[column].dtype == "str" else None
    return table.sort_values(column, ascending=not descending, kind="stable", key=caseless)


def _pair_names(scene: Scene) -> tuple[str, str]:
    return ("gold_entity", "predicted_entity") if scene.level == "entities" else ("gold", "predicted")


def _heat(scene: Scene) -> tuple[list[rows.Row], dict[str, Any]]:
    """The map ignores its own choice, so that another cell stays one click away."""
    names = _pair_names(scene)

    def pairs(view: Run) -> pd.DataFrame:
        table = scene.table(view, "confusions", "pair", on=scene.level).rename(columns={"count": "errors"})
        margins = {"gold": {OUTSIDE: SPURIOUS}, "predicted": {OUTSIDE: MISSED}}
        return table.replace(margins) if scene.level == "entities" else table

    def label(shown: str) -> str:
        return OUTSIDE if shown in (MISSED, SPURIOUS) else shown

    def whole() -> tuple[tuple[list[str], list[str]], list[str]]:
        table = pairs(Run(scene.run.contents).where(**scene.key._asdict()))
        return rows.heat_axes(table), sorted({*map(label, table.gold), *map(label, table.predicted)})

    axes, labels = scene.cell.remember(("heat axes", scene.level), whole)
    table = pairs(scene.filtered(without=names))
    if is_cut := len(labels) > len({*map(label, axes[0] + axes[1])}):
        axes = rows.heat_axes(table)
    chosen, cells = [scene.conditions.get(name) for name in names], rows.heat(table, axes)
    for row in cells:
        pair = [label(row["gold"]), label(row["predicted"])]
        row["chosen"] = pair == chosen
        if row["chosen"] or row["errors"]:
            row["patch"] = {"chips": dict(zip(names, [None, None] if row["chosen"] else pair, strict=True))}
    options = {"": "any"} | dict(zip(labels, labels, strict=True))
    return cells, {"names": names, "options": options, "is_cut": is_cut, "has_cells": bool(cells)}


def _lines(scene: Scene, found: Items) -> dict[str, Any]:
    cell, state = scene.cell, scene.state
    if state.correct:
        typed = scene.filtered(without=state.chips).selected(cell) if "word" in scene.conditions else None
        found = hits.with_correct_uses(cell, found, scene.level, None if state.row else typed)

    def note(number: int) -> str:
        if not found.wrong[number]:
            return "✓ correct"
        token = found.start[number]
        what = slices_of(cell, "outcome")[token] if cell.gold.task == "span" else ""
        sure = (
            "" if cell.confidence is None or np.isnan(cell.confidence[token]) else f"{cell.confidence[token]:.0%} sure"
        )
        return ", ".join(filter(None, (what, sure)))

    return concordance(scene, cell.gold, lanes_of([cell], ["predicted"]), found.start, found.end, note)


def _training_lines(scene: Scene, train: GoldSet, query: str) -> dict[str, Any]:
    form, label = scene.state.evidence
    places = evidence.occurrences(train, query)
    places = places.take(train.phrases(places.start, places.end).is_value(form) & places.types.is_value(label))
    lanes = Lanes(train.text, train.task, train.text.words, [("gold", train.tags)])
    return concordance(scene, train, lanes, places.start, places.end, lambda number: "training")
