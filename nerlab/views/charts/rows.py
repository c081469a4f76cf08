"""From a table to the rows that its chart draws, in percent and with their labels."""

import math
from collections.abc import Sequence
from itertools import product
from typing import Any

import pandas as pd

from nerlab.analysis.confusions import MISSED, SPURIOUS
from nerlab.corpus.spans import OUTSIDE
from nerlab.messages import NerlabError, counted
from nerlab.views.figures import count, p_value, percent, records

Row = dict[str, Any]
MOST_LABELS = 12
_MOST_BARS, _MOST_DOTS, _MOST_SERIES, _PLACES = 15, 200, 7, 200
_VALUES = ("f1", "fraction", "score", "expected", "accuracy")


def heat(table: pd.DataFrame, axes: tuple[list[str], list[str]] | None = None) -> list[Row]:
    """Errors alone: right answers would drown them. `axes` holds the labels still while the table changes."""
    golds, predictions = axes or heat_axes(table)
    errors = dict(
        zip(zip(table.gold.tolist(), table.predicted.tolist(), strict=True), table.errors.tolist(), strict=True)
    )
    most, rows = max(errors.values(), default=0), []
    for (order, gold), (column, predicted) in product(enumerate(golds), enumerate(predictions)):
        number = errors.get((gold, predicted), 0)
        rows.append(
            {"gold": gold, "predicted": predicted, "order": order, "column": column, "errors": number}
            | {"place": order * MOST_LABELS + column}
            | {"shade": 0.12 + 0.58 * math.sqrt(number / most) if number else 0.04, "cells": len(predictions) ** 2}
            | {"note": _short(number), "tip": f"gold {gold}, predicted {predicted}: {counted(number, 'error')}"}
        )
    return rows


def heat_axes(table: pd.DataFrame) -> tuple[list[str], list[str]]:
    """The labels of the pairs with most errors: by type, with O and the margins last."""
    most: set[str] = set()
    for pair in table.sort_values("errors", ascending=False, kind="stable")[["gold", "predicted"]].to_numpy().tolist():
        if len(most.union(pair)) <= MOST_LABELS:
            most.update(pair)
    labels = sorted(most, key=lambda label: (label in (OUTSIDE, MISSED, SPURIOUS), label.split("-", 1)[::-1]))
    return [label for label in labels if label != MISSED], [label for label in labels if label != SPURIOUS]


def intervals(table: pd.DataFrame) -> list[Row]:
    column = next(name for name in _VALUES if name in table)
    down = ["slice"] if "slice" in table else ["system", *varying(table, ["seed"])]
    across = (varying(table, ["system", "seed", "variant"]) or ["system"]) if "slice" in table else ["variant"]
    names, series = labels(table, down), labels(table, across)
    return [
        {"label": name, "order": names.index(name), "series": kind}
        | _points(value=row[column], low=row.get("low", math.nan), high=row.get("high", math.nan))
        | {"note": percent(row[column], 1), "tip": f"{name}, {kind}: {percent(row[column])}"}
        for name, kind, row in zip(names, series, records(_within_limit(table)), strict=True)
    ]


def forest(table: pd.DataFrame) -> list[Row]:
    rows, several = [], table.by.nunique() > 2
    for order, row in enumerate(records(_within_limit(table))):
        name = f"{row['by'].replace('_', ' ')}: {row['slice']}" if several and order else row["slice"]
        note = f"{percent(row['difference'], signed=True)}, p {p_value(row['p_holm'])}"
        bounds = f"interval {percent(row['low'])} to {percent(row['high'])}"
        tip = f"{name}: {note}; {bounds}; {count(row['fixed'])} fixed, {count(row['broken'])} broken"
        rows.append(
            {"label": f"{name} ({count(row['total'])})", "order": order, "note": note, "tip": tip}
            | {"significant": row["p_holm"] < 0.05}
            | _points(value=row["difference"], low=row["low"], high=row["high"])
        )
    return rows


def budget(table: pd.DataFrame, most: int = _MOST_BARS) -> list[Row]:
    rows = []
    for order, row in enumerate(records(table.head(most))):
        now, note = row["score_if_fixed"] - row["gain"], percent(row["gain"], signed=True)
        tip = f"{row['slice']}: {note}; {percent(row['cumulative'])} with those above fixed too"
        rows.append(
            {"label": f"{row['slice']} ({count(row['errors'])})", "order": order, "note": note, "tip": tip}
            | _points(value=row["gain"], cumulative=row["cumulative"] - now)
        )
    return rows


def bars(table: pd.DataFrame) -> list[Row]:
    table = table.head(_MOST_BARS)
    pairs = table.gold + " → " + table.predicted if "predicted" in table else table.gold
    subject = table.columns[table.columns.get_loc("gold") - 1]
    names = pairs if subject == "variant" else table[subject] + ": " + pairs
    return [
        {"label": name, "order": order, "value": number, "note": count(number), "tip": f"{name}: {count(number)}"}
        for order, (name, number) in enumerate(zip(names, table["count"].tolist(), strict=True))
    ]


def curves(table: pd.DataFrame) -> list[Row]:
    systems = table.system.tolist()
    order = {system: number for number, system in enumerate(dict.fromkeys(systems))}
    return [
        {"label": system, "order": order[system]} | _points(recased=share, value=score)
        for system, share, score in zip(systems, table.recased.tolist(), table.expected.tolist(), strict=True)
    ]


def beside(table: pd.DataFrame) -> list[Row]:
    """Scores with the published ones. A dagger marks the systems that read document context."""
    plain, in_context = labels(table, ["model", "strategy"]), table.get("document_context", [False] * len(table))
    names = [name + " †" * (mark is True) for name, mark in zip(plain, in_context, strict=True)]
    return [
        {"label": name, "order": names.index(name), "series": row["variant"], "note": percent(row["f1"], 1)}
        | {"tip": f"{name}, {row['variant']}: {percent(row['f1'])}; published {percent(row['published'], 1)}"}
        | _points(value=row["f1"], low=row["low"], high=row["high"], published=row["published"])
        for name, row in zip(names, records(_within_limit(table)), strict=True)
    ]


def along(table: pd.DataFrame) -> list[Row]:
    """Occurrences that would be drawn on top of each other are one row."""
    series = table.annotator.replace("", "(none)") if "annotator" in table else table.split
    most = series.value_counts().index
    series = series.where(series.isin(most[:_MOST_SERIES]), "(others)") if len(most) > _MOST_SERIES + 1 else series
    steps = (table.place * _PLACES).round() / _PLACES
    counts = table.groupby([table.gold, series.rename("series"), steps]).size()
    order, names = table.gold.value_counts().index.tolist(), series.unique().tolist()
    return [
        {"label": gold, "order": order.index(gold), "series": name, "rank": names.index(name), "count": number}
        | {"tip": f"{gold}, {name}: {count(number)}", **_points(value=place)}
        for (gold, name, place), number in zip(counts.index, counts.tolist(), strict=True)
    ]


def metric_of(table: pd.DataFrame) -> str:
    return table.attrs.get("metric", "Score") if "fraction" not in table else "Correct"


def size(kind: str, rows: list[Row]) -> dict[str, int]:
    if kind == "heat":
        side = max(int(math.sqrt(rows[0]["cells"]) * 27), 170) if rows else 170
        return {"width": side, "height": side}
    if kind == "beside":
        return {}
    if kind == "along":
        lanes = len({row["label"] for row in rows}) * (len({row["series"] for row in rows}) * 6 + 22)
        return {"width": 620, "height": lanes}
    return {"width": 340, "height": 220 if kind == "curves" else len(rows) * (16 if kind == "intervals" else 21)}


def varying(table: pd.DataFrame, names: Sequence[str]) -> list[str]:
    """Of `names`, the columns that have several values; but not model and strategy, which a system's name says."""
    present = (name for name in names if name in table and name not in ("model", "strategy"))
    return [name for name in present if table[name].nunique(dropna=False) > 1]


def labels(table: pd.DataFrame, columns: Sequence[str]) -> list[str]:
    before = {"seed": "seed ", "against": "against ", "against_variant": "against "}
    parts = [[f"{before.get(name, '')}{value}" for value in table[name]] for name in columns]
    return [", ".join(row) for row in zip(*parts, strict=True)]


def _within_limit(table: pd.DataFrame) -> pd.DataFrame:
    if len(table) > _MOST_DOTS:
        raise NerlabError(f"{len(table):,} rows, past a chart's limit of {_MOST_DOTS}; choose some with run.where(...)")
    return table


def _points(**ratios: float) -> Row:
    return {name: None if math.isnan(ratio) else round(100 * ratio, 4) for name, ratio in ratios.items()}


def _short(number: int) -> str:
    return "" if not number else str(number) if number < 1000 else f"{number / 1000:.{int(number < 9950)}f}k"
