"""What a run's systems believe about spans: from their probabilities, else their confidences, else their tags."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nerlab.analysis.cell import Cell
from nerlab.analysis.scores import f1_counts
from nerlab.corpus import spans
from nerlab.corpus.coded import Coded, Floats, Ints, Mask, offsets_of
from nerlab.corpus.spans import OUTSIDE, Spans

_SURE = 0.999


@dataclass(frozen=True, eq=False)
class Voter:
    """One cell, of a system that has `seeds` of them. `probabilities` has a column for each tag."""

    cell: Cell
    probabilities: Mapping[str, Floats] | None
    seeds: int

    @cached_property
    def error_rate(self) -> float:
        """One less its F1, smoothed for small test sets."""
        top, bottom = f1_counts(self.cell, self.cell.labelled)
        return (bottom - top + 2) / (bottom + 20)

    @property
    def weight(self) -> float:
        """A system's seeds share one vote."""
        return self.error_rate**-4 / self.seeds

    def judges(self, places: Spans) -> Mask:
        return np.ones(len(places), bool) if self.cell.labelled is None else self.cell.labelled[places.start]

    def proposals(self) -> list[Spans]:
        """Its spans that the gold lacks; and where it wavers, the same place with its second choice."""
        cell, gold = self.cell, self.cell.gold
        own = cell.spans.take(~cell.spans.found_in(gold.spans))
        if not self.probabilities or cell.confidence is None:
            return [own]
        tokens, tags = np.flatnonzero((cell.confidence < _SURE) & ~cell.wrong), list(self.probabilities)
        shares = np.array([column[tokens] for column in self.probabilities.values()])
        shares[gold.tags.take(tokens).codes_in(tags), np.arange(len(tokens))] = -1
        second, owner = gold.types_of(Coded(shares.argmax(axis=0), tags)), gold.spans.owners(len(gold.tags))[tokens]
        start = np.where(owner < 0, tokens, np.append(gold.spans.start, 0)[owner])
        return [own, Spans(start, np.where(owner < 0, tokens + 1, np.append(gold.spans.end, 0)[owner]), second)]

    def belief(self, places: Spans, by_tags_alone: bool = False) -> Floats:
        """That each place is a span of its type; or, with the type O, that no span touches it."""
        tokens, firsts = places.tokens(), offsets_of(places.lengths)[:-1]
        if self.cell.gold.task == "token":
            return self._of_tags(tokens, places.types, by_tags_alone)
        kinds = places.types.values
        names = Coded.of([OUTSIDE if k == OUTSIDE else spans.spell(prefix, k) for prefix in "BI" for k in kinds])
        inside = places.types.codes + len(kinds)
        codes = np.repeat(inside, places.lengths)
        codes[firsts] = places.types.codes
        belief = np.minimum.reduceat(self._of_tags(tokens, names.take(codes), by_tags_alone), firsts)
        text = self.cell.text
        may_go_on = (places.end < text.offsets[text.sentence_of[places.start] + 1]) & ~places.types.is_value(OUTSIDE)
        goes_on = self._of_tags(places.end[may_go_on], names.take(inside[may_go_on]), by_tags_alone)
        belief[may_go_on] = np.minimum(belief[may_go_on], 1 - goes_on)
        return belief

    def _of_tags(self, tokens: Ints, tags: Coded, by_tags_alone: bool) -> Floats:
        if self.probabilities and not by_tags_alone:
            found = np.zeros(len(tokens), np.float32)
            for code, tag in enumerate(tags.values):
                if tag in self.probabilities:
                    found[tags.codes == code] = self.probabilities[tag][tokens[tags.codes == code]]
            return found
        chosen = self.cell.predicted.take(tokens).equals(tags).astype(np.float32)
        if self.cell.confidence is None or by_tags_alone:
            return chosen
        confidence = np.nan_to_num(self.cell.confidence[tokens], nan=1)
        # Of what it leaves for all other tags, the runner-up has most.
        return np.where(chosen, confidence, np.minimum((1 - confidence) / 2, confidence))
