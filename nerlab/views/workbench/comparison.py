"""The Compare tab: what one system fixed and broke against another, and whether the difference is real."""

from typing import Any

from nerlab.analysis.cell import Key
from nerlab.analysis.compare import CHANGES, changed_spans
from nerlab.analysis.slices import COMPARABLE, SLICINGS, available
from nerlab.run.sides import paired_seeds
from nerlab.views.charts import rows
from nerlab.views.figures import records
from nerlab.views.workbench.lines import concordance, lanes_of
from nerlab.views.workbench.overview import errors_in
from nerlab.views.workbench.scene import Scene, Tab

_MOST_SLICES = 11


def comparison(scene: Scene) -> Tab:
    state, view = scene.state, scene.all_systems
    if not state.against:
        return Tab({"overall": None})
    ours = {"system": state.system, "variant": state.variant}
    theirs = {"system": state.against, "variant": state.against_variant or state.variant}
    a, b = view.where(**ours), view.where(**theirs)
    names = [state.system, state.against] if not state.against_variant else [_name(ours, theirs), _name(theirs, ours)]

    usable = (name for name in COMPARABLE if name in available(scene.cell) and name not in ("word", "document"))
    slicings = {name: SLICINGS[name].title for name in usable}
    by = state.forest if state.forest in slicings else "type"
    table = scene.table(view, "compare", ours, theirs, by)
    largest = table.loc[[0, *sorted(table.total[1:].nlargest(_MOST_SLICES).index)]]
    forest = rows.forest(largest)
    for row, name in zip(forest[1:], largest["slice"][1:], strict=True):
        row["patch"] = {"chips": {by: name}}

    other = view.contents.cell(dict(paired_seeds(a.keys, b.keys))[scene.key])
    spans, change = changed_spans(scene.cell, other, view.selected)
    counts = dict(zip(CHANGES, change.counts().tolist(), strict=True))
    listed, lanes = spans.take(change.is_value(state.change)), lanes_of([scene.cell, other], names)
    context = {
        "overall": records(table.head(1))[0],
        "names": names,
        "seeds": [scene.key.seed, other.key.seed],
        "counts": counts if view.task == "span" else {name: counts[name] for name in CHANGES[:3]},
        "forest": {"by": by, "options": slicings, "slices": len(table) - 1, "shown": len(forest) - 1},
        "truecaser": [_truecaser(scene, cell.key) for cell in (scene.cell, other) if "truecaser" in available(cell)][
            :1
        ],
        "concordance": concordance(scene, other.gold, lanes, listed.start, listed.end, lambda number: ""),
    }
    tables = {"changes": lambda: view.changes(a, b), "comparison": lambda: table}
    return Tab(context, {"forest": forest}, tables)


def _name(side: dict[str, str], other: dict[str, str]) -> str:
    return ", ".join(value for name, value in side.items() if value != other[name])


def _truecaser(scene: Scene, key: Key) -> dict[str, Any]:
    """The system's token errors, split by whether its truecaser had the word right."""
    place = {"system": key.system, "variant": key.variant, "seed": key.seed}
    split = records(scene.table(scene.all_systems.where(**place), "breakdown", "truecaser"))
    linked = [row | {"patch": errors_in("truecaser", row["slice"], "tokens") | place} for row in split]
    return {"system": key.system, "rows": linked}
