"""One HTML file for a colleague: tables, charts and a searchable list of errors. It needs nothing outside itself."""

from base64 import b64encode
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from nerlab.analysis.cell import Cell, Key
from nerlab.analysis.hits import error_hits
from nerlab.analysis.slices import slices_of
from nerlab.messages import NerlabError, progress
from nerlab.paths import PathLike
from nerlab.run import Run, open_run
from nerlab.run.mixes import usual_mix
from nerlab.run.sides import by_seed
from nerlab.views import pages
from nerlab.views.charts import chart
from nerlab.views.export import render, save
from nerlab.views.figures import records, subject_of

_TOP_CONFUSIONS = 12


def report(run: Run | PathLike, path: PathLike) -> Path:
    """Write the report of a run, or of a view of one. It quotes the test sentences that hold an error."""
    run, file = run if isinstance(run, Run) else open_run(run), Path(path).expanduser()
    if file.suffix.lower() not in (".html", ".htm"):
        raise NerlabError(f"{path}: a report is a web page; give a name that ends in .html")
    keys, cells = [seeds[0] for seeds in by_seed(run.keys)], []
    with progress("Drawing", len(keys), "cells") as bar:
        for key in keys:
            cells.append(_cell(run, key))
            bar.update()
    sentences: dict[str, list[str]] = {}
    errors = [_errors(run, run.contents.cell(key), sentences) for key in keys]
    html = pages.render(
        "report.html",
        name=run.path.name,
        view=run.as_code() if run.steps else None,
        metric=run.metric,
        test_sets={name: _test_set(run.where(test_set=name)) for name in run.values_of("test_set")},
        cells=cells,
        data={"errors": errors, "sentences": sentences},
        style=pages.asset("page.css") + pages.asset("report.css"),
        script=pages.asset("report.js"),
    )
    return save(html.encode(), file)


def _test_set(view: Run) -> dict[str, Any]:
    first, *others = view.systems
    summary: dict[str, Any] = {
        "grid": pages.score_grid(means := view.means()),
        "first": first,
        "comparisons": [],
        "recommendation": None,
    }
    summary["chart"] = _image(means)
    if others and not view.depends_on_predictions:
        shared = view.where(variant=view.where(system=first).values_of("variant"))
        tables = (shared.compare(other, first, by=[]) for other in shared.systems if other != first)
        rows = (row for table in tables for row in records(table))
        summary["comparisons"] = [row for row in rows if row["variant"] == row["against_variant"]]
        try:
            summary["recommendation"] = records(view.recommendation().sort_values("expected", ascending=False))
            summary["curves"], summary["mix"] = _image(view.recommendation(curve=True)), usual_mix(view)
        except NerlabError:
            pass  # there is one casing only, so no mix to weigh
    return summary


def _cell(run: Run, key: Key) -> dict[str, Any]:
    view, level = run.where(**key._asdict()), "entities" if run.task == "span" else "tokens"
    confusions = view.confusions(on=level)
    named = ("system", "variant", *(name for name in ("test_set", "seed") if len(run.values_of(name)) > 1))
    return {
        "title": ", ".join(f"{'seed ' * (name == 'seed')}{getattr(key, name)}" for name in named),
        "errors": int(confusions["count"].sum()),
        "breakdown": records(view.breakdown()),
        "types": records(view.scores("type")),
        "confusions": confusions.head(_TOP_CONFUSIONS)[[subject_of(confusions), "gold", "predicted", "count"]]
        .to_numpy()
        .tolist(),
        "charts": {"Errors by label": _image(view.matrix(on=level)), "What to fix first": _image(view.budget())}
        if len(confusions)
        else {},
    }


def _errors(run: Run, cell: Cell, sentences: dict[str, list[str]]) -> dict[str, Any]:
    """A cell's errors as columns. Their sentences go into `sentences`, once for all cells."""
    found, text = error_hits(cell, run.selected(cell), "entities", "pair", None), cell.text
    numbers, start = text.sentence_of[found.start], text.position_of(found.start)
    for number in np.unique(numbers).tolist():
        if (name := f"{cell.key.test_set} {number}") not in sentences:
            sentences[name] = text.words.take(slice(*text.offsets[number : number + 2])).tolist()
    places = {"sentence": numbers, "start": start, "end": start + found.end - found.start}
    labels = {"gold": found.gold, "predicted": found.predicted, "outcome": slices_of(cell, "outcome").take(found.start)}
    columns: dict[str, Any] = places | labels
    return {"testSet": cell.key.test_set} | {name: column.tolist() for name, column in columns.items()}


def _image(table: pd.DataFrame) -> str:
    return "data:image/svg+xml;base64," + b64encode(render(chart(table), "svg")).decode()
