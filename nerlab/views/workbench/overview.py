"""The Overview tab: the grid, the breakdown, the budget and the recommendation. A click on any opens its errors."""

from typing import Any

from nerlab.analysis.breakdown import NOT_KNOWN
from nerlab.analysis.slices import KNOWN, SLICINGS, available
from nerlab.messages import NerlabError
from nerlab.run import ANNOTATOR
from nerlab.views import pages
from nerlab.views.charts import rows
from nerlab.views.figures import records
from nerlab.views.workbench.scene import Scene, Tab

_MOST_SLICES, _MOST_BARS = 50, 11


def overview(scene: Scene) -> Tab:
    slicings = {name: SLICINGS[name].title for name in available(scene.cell)}
    whole = Tab({})
    is_crowd = len(scene.options("system", test_set=scene.key.test_set, model=ANNOTATOR)) > 1
    last = _annotators if is_crowd else _recommendation
    for part in (_scores(scene), _breakdown(scene, slicings), _budget(scene, slicings), last(scene)):
        whole = Tab(whole.context | part.context, whole.charts | part.charts, whole.tables | part.tables)
    return whole


def errors_in(by: str, name: str, level: str) -> dict[str, Any]:
    """The patch that opens the errors of one slice."""
    if by == "word":
        return {"tab": "errors", "level": level, "word": name, "match": "exact", "match_case": True}
    return {"tab": "errors", "level": level, "chips": {by: KNOWN[1:] if name == NOT_KNOWN else name}}


def _scores(scene: Scene) -> Tab:
    if scene.state.scores != "type":
        means = scene.table(scene.all_systems, "means")
        return Tab({"grid": pages.score_grid(means)}, tables={"scores": lambda: means})
    table = scene.table(scene.selection, "scores", "type")
    shown = records(table.sort_values("gold_spans", ascending=False, kind="stable").head(_MOST_SLICES))
    types = [row | {"patch": errors_in("type", row["slice"], "entities")} for row in shown]
    return Tab({"types": types}, tables={"scores": lambda: table})


def _breakdown(scene: Scene, slicings: dict[str, str]) -> Tab:
    options = {"known": SLICINGS["known"].title} | slicings
    by = scene.state.breakdown if scene.state.breakdown in options else "known"
    level = "entities" if SLICINGS[by].of_entities and scene.run.task == "span" else scene.level
    can_narrow = level == "tokens" and scene.run.task == "span"
    on = "entity tokens" if can_narrow and scene.state.entity_tokens else level
    table = scene.table(scene.selection, "breakdown", by, on=on)
    shown = records(table.nlargest(_MOST_SLICES, "mistakes") if SLICINGS[by].open_ended else table)
    for row in shown:
        whole = by == "known" and row["slice"] not in (*KNOWN, NOT_KNOWN)
        row["patch"] = {"tab": "errors", "level": level, "chips": {}} if whole else errors_in(by, row["slice"], level)
        if on == "entity tokens" and "gold" not in scene.conditions:
            row["patch"]["chips"] = row["patch"].get("chips", {}) | {"gold": list(scene.colours)}
    context = {"rows": shown, "by": by, "options": options, "on": on, "can_narrow": can_narrow, "slices": len(table)}
    return Tab({"breakdown": context}, tables={"breakdown": lambda: table})


def _budget(scene: Scene, slicings: dict[str, str]) -> Tab:
    by = scene.state.budget if scene.state.budget in slicings else "outcome" if scene.run.task == "span" else "pair"
    table = scene.table(scene.selection, "budget", by)
    bars = rows.budget(table, _MOST_BARS)
    for bar, name in zip(bars, table["slice"], strict=False):
        bar["patch"] = errors_in(by, name, "entities")
    context = {"by": by, "options": slicings, "slices": len(table), "shown": len(bars)}
    return Tab({"budget": context}, {"budget": bars} if bars else {}, {"budget": lambda: table})


def _annotators(scene: Scene) -> Tab:
    table, overall = (scene.table(scene.all_systems, name) for name in ("annotators", "agreement"))
    linked = [row | {"patch": {"system": row["system"], "tab": "errors"}} for row in records(table)]
    return Tab({"annotators": {"rows": linked, **records(overall)[0]}}, tables={"annotators": lambda: table})


def _recommendation(scene: Scene) -> Tab:
    view = scene.all_systems
    shares = {
        variant: scene.state.mix.get(variant, 0) for variant in view.values_of("variant") if variant != "original"
    }
    mix = {"original": 100 - sum(shares.values()), **shares}
    try:
        table, curve = view.recommendation(mix), view.recommendation(mix, curve=True)
    except NerlabError:
        return Tab({"recommendation": None})
    ranked = sorted(records(table), key=lambda row: -row["expected"])
    ranked = [row | {"patch": {"system": row["system"], "tab": "errors"}} for row in ranked]
    marker = {"chosen": True, "recased": sum(shares.values())}
    charts, tables = (
        {"curves": [*rows.curves(curve), marker]},
        {"recommendation": lambda: table, "curves": lambda: curve},
    )
    return Tab({"recommendation": {"rows": ranked, "mix": mix}}, charts, tables)
