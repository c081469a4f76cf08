"""The tables that question the gold: its consistency, its annotators, and its suspect labels."""

from __future__ import annotations

import numpy as np
import pandas as pd

from nerlab.analysis import filters, scores
from nerlab.analysis.cell import Cell, Columns, Key, overlapping
from nerlab.analysis.frames import concat, stack, take_rows
from nerlab.analysis.gold import agreement, drift
from nerlab.analysis.gold.inconsistencies import inconsistencies
from nerlab.analysis.gold.pool import Pool
from nerlab.analysis.gold.suspects import Suspects
from nerlab.analysis.statistics import ratio
from nerlab.corpus.coded import Coded
from nerlab.messages import NerlabError
from nerlab.run.contents import ANNOTATOR
from nerlab.run.view import View


class GoldTables(View):
    """`inconsistencies`, `drift` and `occurrences` read train, dev and the test sets in view as one corpus."""

    def inconsistencies(self) -> pd.DataFrame:
        """Words and mentions with two gold labels between the same neighbours; those most alike first."""
        pool = self._pool()
        return self._of_words(pool.gold.remember("inconsistencies", lambda: inconsistencies(pool)), "text")

    def drift(self, by: str | None = None) -> pd.DataFrame:
        """For each ambiguous word, whether its gold label depends on the "annotator", "position" or "split"."""
        pool = self._pool()
        return self._of_words(pool.gold.remember(("drift", by), lambda: drift.drift(pool, by)), "word")

    def occurrences(self, word: str, *, match_case: bool = False) -> pd.DataFrame:
        """Each place of a word along the corpus, with its gold label and annotator. Its chart is Ratnaparkhi's plot."""
        return stack(None, [drift.along(self._pool(), word, match_case)])

    def annotators(self) -> pd.DataFrame:
        """Each annotator's score against the gold, best first, and their agreement with the other annotators."""
        tables = []
        for keys in self._panels():
            cells = [self.contents.cell(key) for key in keys]
            shares = ratio(*agreement.pairwise_counts(cells, self.selected))
            table = stack(keys, [scores.scores(cell, self.selected(cell), True) for cell in cells])
            main = "f1" if self.task == "span" else "accuracy"
            tables.append(table.assign(agreement=shares).sort_values(main, ascending=False, kind="stable"))
        return self._scored(pd.concat(tables, ignore_index=True))

    def agreement(self) -> pd.DataFrame:
        """Among the annotators in view, or else the systems: F1 over all pairs, and Krippendorff's alpha on tokens."""
        return stack(
            None,
            [
                {"test_set": Coded.of([keys[0].test_set]), "variant": Coded.of([keys[0].variant])}
                | agreement.agreement([self.contents.cell(key) for key in keys], self.selected)
                for keys in self._panels()
            ],
        )

    def suspects(self) -> pd.DataFrame:
        """Spans whose gold is probably wrong, most suspect first, each with a suggested label and the reason."""
        queues = {name: self.where(test_set=name).queue() for name in self.values_of("test_set")}
        columns = concat(
            [{"test_set": Coded.repeated(name, len(queue))} | queue.columns() for name, queue in queues.items()]
        )
        return stack(None, [take_rows(columns, np.argsort(-columns["score"], kind="stable"))])

    def queue(self) -> Suspects:
        """The suspects of the first test set in view."""
        found = self.contents.suspects(tuple(cell.key for cell in self.voters()))
        if not self.token_steps:
            return found
        masks = {id(tokens): tokens for tokens in map(self.selected, self.voters())}.values()
        chosen = np.any([overlapping(found.spans.start, found.spans.end, tokens) for tokens in masks], axis=0)
        return found.take(np.flatnonzero(chosen))

    def voters(self) -> list[Cell]:
        """The cells that `queue` listens to: those of the original text, where there are any."""
        keys = [key for key in self.keys if key.test_set == self.keys[0].test_set]
        return [self.contents.cell(key) for key in [key for key in keys if key.variant == "original"] or keys]

    def _pool(self) -> Pool:
        return self.contents.pool(tuple(self.values_of("test_set")))

    def _of_words(self, columns: Columns, name: str) -> pd.DataFrame:
        """Filtered afterwards, so that a filter changes no figure."""
        rows = filters.select_texts(columns[name], self.token_steps, self._pool().gold.fold)
        return stack(None, [take_rows(columns, np.flatnonzero(rows))])

    def _panels(self) -> list[list[Key]]:
        """The cells that tagged the same text."""
        by_text: dict[tuple[str, str], list[Key]] = {}
        for key in [key for key in self.keys if key.model == ANNOTATOR] or self.keys:
            by_text.setdefault((key.test_set, key.variant), []).append(key)
        if not (panels := [panel for panel in by_text.values() if len(panel) > 1]):
            raise NerlabError("agreement needs two annotators or systems; collect a file of annotators with --crowd")
        return panels
