"""The concordance panel: one page of lines, of which one may be opened."""

from collections.abc import Callable, Sequence
from typing import Any

from nerlab.analysis.cell import Cell, GoldSet
from nerlab.corpus.coded import Coded, Ints
from nerlab.views.concordance import Lanes
from nerlab.views.workbench.scene import Scene, paged
from nerlab.views.workbench.state import matching

_PAGE = 8


def lanes_of(cells: Sequence[Cell], names: Sequence[str]) -> Lanes:
    """Gold and each cell's predictions, under the words that the first was shown."""
    first = cells[0]
    tags = [("gold", first.gold.tags), *zip(names, map(own_tags, cells), strict=True)]
    read_as = first.given if first.key.strategy.startswith("truecase") else None
    return Lanes(first.text, first.gold.task, first.shown, tags, read_as)


def own_tags(cell: Cell) -> Coded:
    """With ? where it gave none."""
    if (labelled := cell.labelled) is None:
        return cell.predicted
    return cell.remember("own tags", lambda: cell.predicted.where(labelled, "I-?" if cell.gold.task == "span" else "?"))


def concordance(
    scene: Scene, gold: GoldSet, lanes: Lanes, start: Ints, end: Ints, note: Callable[[int], str]
) -> dict[str, Any]:
    """`note` describes the hit of that number."""
    page, lines = paged(len(start), scene.state.lines_page, _PAGE), []
    key, contents = scene.key, scene.run.contents
    variants = matching(contents.keys, system=key.system, seed=key.seed, test_set=key.test_set)
    for number in range(page["start"], page["stop"]):
        hit = int(start[number]), int(end[number])
        opened = scene.state.opened[1] if scene.state.opened and scene.state.opened[0] == hit[0] else None
        passages = [("", lanes)] if opened == "context" else []
        if opened == "casings":
            passages = [(other.variant, lanes_of([contents.cell(other)], ["predicted"])) for other in variants]
        sentence = int(gold.text.sentence_of[hit[0]])
        lines.append(
            {"token": hit[0], "sentence": sentence, "document": gold.documents[sentence], "note": note(number)}
            | {"parts": lanes.line(*hit), "opened": opened}
            | {"passages": [(name, of.names, of.passage(*hit, opened == "context")) for name, of in passages]}
        )
    has_casings = len(variants) > 1 and gold is scene.cell.gold
    return {"lines": lines, "page": page, "lanes": lanes.names, "has_casings": has_casings}
