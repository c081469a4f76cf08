"""Entities and their outcomes. Gold and predicted spans that overlap form one entity, so an error counts once."""

from dataclasses import dataclass

import numpy as np

from nerlab.analysis.cell import Cell
from nerlab.corpus.coded import Coded, Ints, Mask, changes
from nerlab.corpus.spans import OUTSIDE, Spans

OUTCOMES = [
    "correct",
    "wrong type",
    "too long",
    "too long, wrong type",
    "too short",
    "too short, wrong type",
    "shifted",
    "shifted, wrong type",
    "split",
    "merged",
    "missed",
    "spurious",
]


@dataclass(frozen=True, eq=False)
class Entities:
    """`gold` and `predicted` are the type of that side's longest span, or O where it has none."""

    start: Ints
    end: Ints
    gold: Coded
    predicted: Coded
    gold_spans: Ints
    predicted_spans: Ints
    outcome: Coded

    @property
    def wrong(self) -> Mask:
        return self.outcome.codes > 0

    @property
    def spurious(self) -> Spans:
        return Spans(self.start, self.end, self.predicted).take(self.gold_spans == 0)

    def spread(self, values: Coded, tokens: int) -> Coded:
        """A value of each entity, on its tokens; the empty string on other tokens."""
        return Coded.concat([values, Coded.of([""])]).take(Spans(self.start, self.end, values).owners(tokens))


def entities_of(cell: Cell) -> Entities:
    return cell.remember("entities", lambda: _match(cell.gold.spans, cell.spans, cell.gold.task == "token"))


def _match(gold: Spans, predicted: Spans, one_to_one: bool) -> Entities:
    if one_to_one:
        ones, outcome = np.ones(len(gold), np.int8), (~gold.types.equals(predicted.types)).astype(np.int8)
        return Entities(
            gold.start, gold.end, gold.types, predicted.types, ones, ones, Coded(outcome, ["correct", "wrong tag"])
        )
    starts = np.concatenate([gold.start, predicted.start])
    order = np.argsort(starts, kind="stable")
    reach = np.maximum.accumulate(np.concatenate([gold.end, predicted.end])[order])
    opens = starts[order] >= np.concatenate([[0], reach[:-1]])[: len(order)]
    start, end = starts[order][opens], reach[np.roll(opens, -1)]

    golds, expected = _side(gold, start)
    predictions, found = _side(predicted, start)
    early, late = np.sign(expected.start - found.start), np.sign(found.end - expected.end)
    bounds = np.select(
        [(early == 0) & (late == 0), (early >= 0) & (late >= 0), (early <= 0) & (late <= 0)], [0, 2, 4], 6
    )
    bounds = np.where(golds > 1, OUTCOMES.index("shifted"), bounds)
    outcome = np.select(
        [predictions == 0, golds == 0, predictions > golds, golds > predictions],
        [OUTCOMES.index(name) for name in ("missed", "spurious", "split", "merged")],
        bounds + ~expected.types.equals(found.types),
    )
    return Entities(start, end, expected.types, found.types, golds, predictions, Coded(outcome, OUTCOMES))


def _side(spans: Spans, starts: Ints) -> tuple[Ints, Spans]:
    """How many of `spans` each entity has, and the longest of them."""
    entity = np.searchsorted(starts, spans.start, side="right") - 1
    by_length = np.lexsort((-spans.lengths, entity))
    firsts = by_length[changes(entity[by_length])]
    longest = np.full(len(starts), -1)
    longest[entity[firsts]] = firsts
    padded = Spans(np.append(spans.start, 0), np.append(spans.end, 0), Coded.concat([spans.types, Coded.of([OUTSIDE])]))
    return np.bincount(entity, minlength=len(starts)), padded.take(longest)
