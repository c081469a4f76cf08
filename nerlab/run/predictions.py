"""The tables of a run's predictions."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from nerlab.analysis import breakdown, budget, compare, confusions, evidence, filters, listings, means, scores
from nerlab.analysis.cell import Cell, Columns
from nerlab.analysis.frames import stack
from nerlab.analysis.slices import SLICINGS, slices_of
from nerlab.corpus.coded import Coded, Mask
from nerlab.messages import NerlabError
from nerlab.run.contents import cell_id
from nerlab.run.mixes import recommend
from nerlab.run.sides import Side, by_seed, over_seeds, paired_seeds, paired_sides
from nerlab.run.view import View

By = str | Callable[[pd.DataFrame], Any]


class PredictionTables(View):
    """Every table has rows for each cell in view, and starts with system, model, strategy, seed, test_set, variant.

    `on` says what is counted: "tokens", "types" (tokens without B- and I-), "entity tokens" or "entities".
    """

    def scores(self, by: str | None = None, *, intervals: bool = True) -> pd.DataFrame:
        """Counts, accuracy and for spans precision, recall and F1; for each slice with `by`, as in by="type"."""
        if by is None:
            table = self._table(lambda cell, tokens: scores.scores(cell, tokens, intervals))
        else:
            table = self._table(lambda cell, tokens: scores.scores_by(cell, tokens, by, intervals))
        return self._with_context_marked(table)

    def means(self) -> pd.DataFrame:
        """F1, or accuracy, as a mean over seeds: with its interval, and its standard deviation between seeds."""
        groups = by_seed(self.keys)
        parts: list[Columns] = []
        for _, alike in groupby(groups, lambda keys: keys[0].test_set):
            parts += means.mean_scores([[self.contents.cell(key) for key in keys] for keys in alike], self.selected)
        return self._with_context_marked(self._scored(stack([over_seeds(keys) for keys in groups], parts)))

    def tokens(self) -> pd.DataFrame:
        """Every token, right or wrong, in corpus order."""
        return self._table(listings.tokens, categorical=True)

    def entities(self) -> pd.DataFrame:
        """Every gold and predicted span; those that overlap share a row, which has one outcome."""
        return self._table(listings.entities)

    def confusions(self, by: str = "word", *, on: str | None = None) -> pd.DataFrame:
        """Errors by word, mention, shape, document or pair alone, with their gold and predicted label."""
        level = on or ("entities" if by == "mention" else "tokens")
        return self._table(lambda cell, tokens: confusions.confusions(cell, tokens, by, level))

    def matrix(self, *, on: str = "tokens") -> pd.DataFrame:
        """The confusion matrix, a row for each pair. On entities it has the margins (missed) and (spurious)."""
        return self._table(lambda cell, tokens: confusions.matrix(cell, tokens, on))

    def breakdown(self, by: By = "known", *, on: str | None = None) -> pd.DataFrame:
        """How much of each slice is right. `by` is a name, or a function from `tokens()` to each row's slice."""
        level = on or ("entities" if isinstance(by, str) and by in SLICINGS and SLICINGS[by].of_entities else "tokens")
        return self._table(
            lambda cell, tokens: breakdown.breakdown(
                cell, tokens, by if isinstance(by, str) else _slices(cell, by), level
            )
        )

    def budget(self, by: By | None = None) -> pd.DataFrame:
        """The F1, or accuracy, that fixing each outcome, word, pair or other slice would recover; most first."""
        slicing = by or ("outcome" if self.task == "span" else "pair")
        return self._table(lambda cell, tokens: budget.budget(cell, tokens, _slices(cell, slicing)))

    def compare(self, a: Side, b: Side, by: str | Sequence[str] | None = None) -> pd.DataFrame:
        """The score of `a` less that of `b`, overall and by slice, with a paired bootstrap interval and p-value.

        A side is the name of a system, strategy or variant, or a dict as for `where`. Seeds are averaged.
        """
        if unfair := self.depends_on_predictions:
            raise NerlabError(f"the filter {unfair[0]} depends on the predictions, which would bias a test; drop it")
        keys, parts = [], []
        for ours, theirs in paired_sides(self, a, b):
            sides = [[self.contents.cell(key) for key in side] for side in (ours, theirs)]
            slicings = None if by is None else filters.listed(by)
            parts.append(compare.compare(sides[0], sides[1], self.selected, slicings))
            keys.append(over_seeds(ours))
        return self._scored(stack(keys, parts))

    def changes(self, a: Side, b: Side) -> pd.DataFrame:
        """The spans that `a` fixed, broke, or has wrong just as `b` has. Seeds are paired in order."""
        keys, parts = [], []
        for ours, theirs in paired_sides(self, a, b):
            for key, other in paired_seeds(ours, theirs):
                parts.append(compare.changes(self.contents.cell(key), self.contents.cell(other), self.selected))
                keys.append(key)
        return stack(keys, parts)

    def evidence(self, word: str, *, sentences: bool = False) -> pd.DataFrame:
        """How training labels a word or mention, by casing; or with `sentences`, each place where it stands."""
        if (train := self.contents.gold(self.keys[0].test_set).train) is None:
            raise NerlabError("no evidence, as the run has no training file; add one with --train")
        table = evidence.evidence_sentences if sentences else evidence.evidence
        return stack(None, [table(train, evidence.occurrences(train, word))])

    def recommendation(self, mix: Mapping[str, float] | None = None, *, curve: bool = False) -> pd.DataFrame:
        """Each system's expected score on a mix of variants, such as {"original": 80, "lower": 15, "upper": 5}.

        With `curve`, its score as the share of recased text goes from none to all.
        """
        return self._scored(recommend(self, mix, curve))

    def truecaser(self) -> pd.DataFrame:
        """The truecaser's word F1: over words that are not all lower-case, and right only on the exact form."""
        strategies = [name for name in self.values_of("strategy") if name.startswith("truecase")]
        return self.where(strategy=strategies or "truecase")._table(scores.truecaser_scores)

    def probabilities(self) -> pd.DataFrame:
        """A row for each token and a column for each tag that the system can give."""
        stored = {key: self.contents.store.probabilities(cell_id(key)) for key in self.keys}
        if lacking := [key.system for key, columns in stored.items() if columns is None]:
            raise NerlabError(f"{lacking[0]} gave no probabilities; choose other systems")
        tags = dict.fromkeys(tag for columns in stored.values() for tag in columns or ())

        def rows(cell: Cell, tokens: Mask | None) -> Columns:
            place, columns = listings.tokens(cell, tokens), stored[cell.key] or {}
            never = np.zeros(len(cell.wrong), np.float16)
            chosen = slice(None) if tokens is None else tokens
            shares = {f"p({tag})": columns.get(tag, never)[chosen].astype(np.float32) for tag in tags}
            return {name: place[name] for name in ("sentence", "position", "word")} | shares

        return self._table(rows, categorical=True)

    def difficult_words(self) -> pd.DataFrame:
        """The words that a `maxent` model has special features for, and how often its first training mistagged each."""
        settings = {name: self.contents.store.systems[name]["settings"] for name in self.systems}
        keys = {key._replace(test_set="train", variant="original"): None for key in self.keys}
        if not (chosen := [key for key in keys if settings[key.system].get("difficult_words")]):
            raise NerlabError("no system here has difficult words; train maxent with --difficult-words 50")
        found = [self.contents.difficult_words(key) for key in chosen]
        return stack(chosen, [{"word": Coded.of(list(w)), "mistakes": np.array([*w.values()], int)} for w in found])

    def _repr_html_(self) -> str:
        grid = self.grid().mul(100).rename_axis(columns=self.metric)
        return grid.to_html(float_format="{:.2f}".format, na_rep="", classes="tex2jax_ignore mathjax_ignore", border=0)

    def grid(self) -> pd.DataFrame:
        """F1, or accuracy, with systems down and variants across; the mean where there are several seeds."""
        table = self.scores(intervals=False)
        rows = ["test_set", "system"] if len(self.values_of("test_set")) > 1 else ["system"]
        means = table.groupby([*rows, "variant"], sort=False)["f1" if self.task == "span" else "accuracy"].mean()
        return means.unstack("variant", sort=False)

    def _table(self, rows: Callable[[Cell, Mask | None], Columns], categorical: bool = False) -> pd.DataFrame:
        return self._scored(stack(self.keys, [rows(cell, self.selected(cell)) for cell in self.cells()], categorical))

    def _with_context_marked(self, table: pd.DataFrame) -> pd.DataFrame:
        reading = self.systems_with_context
        return table.assign(document_context=table.system.isin(reading)) if reading else table


def _slices(cell: Cell, by: By) -> Coded:
    if isinstance(by, str):
        return slices_of(cell, by)
    if not callable(by):
        raise NerlabError(f"by is {by!r}; give one slice's name, or a function of the table of tokens")
    tokens = stack([cell.key], [listings.tokens(cell, None)], categorical=True)
    given = by(tokens)
    if np.ndim(given) != 1 or len(given) != len(tokens):
        raise NerlabError("the function must take the table of tokens and give one value for each row")
    values = given.reindex(tokens.index) if isinstance(given, pd.Series) else pd.Series(given)
    codes, names = pd.factorize(values, sort=True)
    return Coded.of([*map(str, names), ""]).take(codes)
