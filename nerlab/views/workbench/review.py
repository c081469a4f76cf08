"""The Gold review tab: one suspect with its evidence, the queue, and the scores that the verdicts make."""

from dataclasses import replace
from typing import Any

import numpy as np

from nerlab.analysis import evidence
from nerlab.analysis.cell import GoldSet
from nerlab.analysis.frames import stack
from nerlab.analysis.gold.corrections import corrected
from nerlab.analysis.listings import exact_type
from nerlab.corpus.verdict import GOLD_WRONG, Verdict
from nerlab.run.review import FLATTERY, before_and_after
from nerlab.views.concordance import Lanes
from nerlab.views.figures import records
from nerlab.views.workbench.desk import Desk, Draft
from nerlab.views.workbench.lines import concordance
from nerlab.views.workbench.scene import Scene, Tab, paged

_PAGE, _REACH, _NEIGHBOUR_WORDS = 9, 14, 30


def review(scene: Scene) -> Tab:
    desk = Desk(scene)
    whole = desk.run.where(test_set=scene.key.test_set)
    table = before_and_after(
        whole.where(system=desk.view.where(variant=scene.key.variant).systems, variant=scene.key.variant)
    )
    context: dict[str, Any] = {
        "scores": records(table.sort_values("rank_after", kind="stable")),
        "warning": FLATTERY,
        "corrections": sum(verdict.verdict == GOLD_WRONG for verdict in desk.verdicts.values()),
        "judged": len(desk.verdicts),
        "item": None,
    }
    tables = {"suspects": desk.view.suspects, "verdicts": whole.verdicts, "corrected": whole.corrected_corpus}
    if len(desk.queue):
        context |= _queue(desk) | _elsewhere(desk)
        context["item"] = context["queue"][desk.number % _PAGE] | _item(desk)
    return Tab(context, tables=tables | {"rescored": lambda: table})


def _queue(desk: Desk) -> dict[str, Any]:
    page = paged(len(desk.queue), desk.number // _PAGE, _PAGE)
    rows = records(stack(None, [desk.queue.take(slice(page["start"], page["stop"])).columns()]))
    for number, row in enumerate(rows, page["start"]):
        row |= {"number": number, "verdict": desk.verdict_on(number)}
    return {"queue": rows, "page": page}


def _item(desk: Desk) -> dict[str, Any]:
    gold, draft, (sentence, start, end) = desk.gold, desk.draft, desk.place(desk.number)
    own = replace(gold.split, tags=gold.tags).take(np.array([sentence]))
    change = Verdict("", 0, start, end, GOLD_WRONG, draft.label, draft.start, draft.end, "")
    lanes = Lanes(own.text, own.task, own.text.words, [("gold", own.tags), ("change", corrected(own, [change]).tags)])
    shown = max(min(start, draft.start) - _REACH, 0), min(max(end, draft.end) + _REACH, len(own.tags))

    place, opinions = desk.queue.spans.take(slice(desk.number, desk.number + 1)), dict[str, list[str]]()
    for cell in (cell for cell in desk.view.voters() if cell.labelled is None or cell.labelled[place.start[0]]):
        opinions.setdefault(exact_type(cell.spans, place.start, place.end)[0], []).append(cell.key.system)
    return {
        "lanes": lanes.names,
        "segments": lanes.segments(*shown, (draft.start, draft.end), wrapping=True),
        "before": _neighbour(gold, sentence, -1),
        "after": _neighbour(gold, sentence, 1),
        "opinions": {label: list(dict.fromkeys(systems)) for label, systems in opinions.items()},
        "draft": draft,
        "is_edited": draft != Draft(start, end, place.types[0]),
        "labels": desk.view.labels,
    }


def _neighbour(gold: GoldSet, sentence: int, step: int) -> str:
    text, other = gold.text, sentence + step
    if not 0 <= other < text.sentence_count or text.documents[other] != text.documents[sentence]:
        return ""
    words = text.words.take(slice(text.offsets[other], text.offsets[other + 1]))
    return " ".join(words.take(slice(_NEIGHBOUR_WORDS) if step > 0 else slice(-_NEIGHBOUR_WORDS, None)).tolist())


def _elsewhere(desk: Desk) -> dict[str, Any]:
    """The same text in training, or in its own split with the nearest first."""
    own, place = desk.gold, desk.queue.spans.take(slice(desk.number, desk.number + 1))
    train = None if own.in_folds else own.train
    gold = train if train and desk.scene.state.in_training else own
    found = evidence.occurrences(gold, own.phrases(place.start, place.end)[0])
    if gold is own:
        found = found.take(found.start != place.start[0])
        found = found.take(np.argsort(np.abs(found.start - place.start[0]), kind="stable"))
    documents = own.text.documents

    def note(number: int) -> str:
        if gold is not own:
            return "training"
        here, there = documents[own.text.sentence_of[[place.start[0], found.start[number]]]]
        return "this document" if here == there and documents.any() else ""

    lanes = Lanes(gold.text, gold.task, gold.text.words, [("gold", gold.tags)])
    lines = concordance(desk.scene, gold, lanes, found.start, found.end, note)
    return {"concordance": lines | {"has_casings": False}, "has_training": train is not None}
