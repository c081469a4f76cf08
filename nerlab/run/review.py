"""Recording verdicts on the gold, and what follows from them. The stored gold and the user's files never change."""

from __future__ import annotations

import operator
from datetime import UTC, datetime
from typing import Self

import numpy as np
import pandas as pd

from nerlab.analysis.cell import Columns, Key
from nerlab.analysis.frames import stack
from nerlab.analysis.listings import exact_type, located
from nerlab.analysis.statistics import ratio
from nerlab.corpus.coded import Coded
from nerlab.corpus.model import labels_of
from nerlab.corpus.spans import OUTSIDE
from nerlab.corpus.verdict import GOLD_WRONG, VERDICTS, Verdict
from nerlab.messages import NerlabError, check_choice, notify
from nerlab.run.sides import by_seed, over_seeds
from nerlab.run.view import View
from nerlab.store.verdicts import changing_verdicts, read_verdicts

FLATTERY = (
    "Reviewing only the places where systems and gold disagree flatters the systems: "
    "gold errors that they share stay unseen, and systems that did not shape the queue gain less."
)


class Review(View):
    def review(
        self,
        sentence: int,
        start: int,
        end: int,
        verdict: str,
        label: str | None = None,
        *,
        bounds: tuple[int, int] | None = None,
    ) -> Verdict:
        """Record "gold wrong", with the right `label` and perhaps other `bounds`; "model wrong"; or "unsure".

        It is on disk when this returns, and replaces any earlier verdict on that place.
        """
        check_choice("verdict", verdict, VERDICTS)
        if (label is None) == (verdict == GOLD_WRONG) or (label is None and bounds is not None):
            raise NerlabError(f"give a label, and any new bounds, with {GOLD_WRONG!r} and only with that")
        if label is not None:
            check_choice("label", label, self.labels)
        test_set = self._one_test_set()
        text = self.contents.gold(test_set).text
        try:
            sentence, start, end, first, last = map(operator.index, (sentence, start, end, *(bounds or (start, end))))
        except (TypeError, ValueError):
            raise NerlabError("a place is whole numbers: a sentence, a start and an end") from None
        length = text.lengths[sentence] if 0 <= sentence < text.sentence_count else 0
        if not (0 <= start < end <= length and 0 <= first < last <= length):
            raise NerlabError(
                f"sentence {sentence} of {test_set} has {length} tokens; count from 0, with end exclusive"
            )
        now = datetime.now(UTC).isoformat(timespec="microseconds")
        given = Verdict(self.contents.checksum(test_set), sentence, start, end, verdict, label, first, last, now)
        with changing_verdicts(self.path) as stored:
            stored.append(given)
        return given

    def undo(self, verdict: Verdict | None = None) -> Verdict | None:
        """Take back a verdict that `review` returned, or else the last one here. Any that it replaced holds again."""
        own = self.contents.checksum(self._one_test_set())
        with changing_verdicts(self.path) as stored:
            verdict = verdict or next((each for each in reversed(stored) if each.split == own), None)
            if verdict not in stored:
                return None
            stored.remove(verdict)
        return verdict

    @property
    def labels(self) -> list[str]:
        """Those that a correction can give: the gold's, the training data's and the systems'."""
        gold = self.contents.original.gold(self.keys[0].test_set)

        def find() -> list[str]:
            keys = (key for key in self.contents.keys if key.test_set == self.keys[0].test_set)
            columns = [gold.tags, *(self.contents.original.cell(key).predicted for key in keys)]
            columns += [gold.train.tags] if gold.train else []
            found = sorted(set().union(*(labels_of(tags, self.task) for tags in columns)))
            return [*found, OUTSIDE] if self.task == "span" else found

        return gold.remember("labels", find)

    def verdicts(self) -> pd.DataFrame:
        """The verdicts that hold, oldest first, with the gold as it was and any correction."""
        stored = read_verdicts(self.path)
        table = stack(None, [self._verdicts(test_set, stored) for test_set in self.values_of("test_set")])
        changes = table.verdict == GOLD_WRONG
        new = table[["new_start", "new_end"]].astype("Int64").where(changes)
        return table.assign(label=table.label.where(changes), new_text=table.new_text.where(changes), **new)

    def corrected(self) -> Self:
        """This view against the gold as the verdicts correct it, with all the same tables."""
        return type(self)(self.contents.corrected(read_verdicts(self.path)), self.steps)

    def corrected_corpus(self) -> pd.DataFrame:
        """Every token of the test set with its corrected gold, and the gold before. It exports as .conll too."""
        test_set = self._one_test_set()
        before, after = self.contents.original.gold(test_set), self.corrected().contents.gold(test_set)
        text = before.text
        place = {"document": before.documents.take(text.sentence_of), "sentence": text.sentence_of}
        tags = {"word": text.words, "gold": after.split.tags, "gold_before": before.split.tags}
        return stack(None, [place | {"position": text.positions} | tags])

    def rescored(self) -> pd.DataFrame:
        """Each system's score and rank before and after the corrections, as a mean over seeds."""
        notify(FLATTERY)
        return before_and_after(self)

    def _verdicts(self, test_set: str, stored: list[Verdict]) -> Columns:
        gold = self.contents.original.gold(test_set)
        own = [verdict for verdict in stored if verdict.split == self.contents.checksum(test_set)]
        places = np.array([(v.sentence, v.start, v.end, v.new_start, v.new_end) for v in own], int).reshape(-1, 5).T
        start, end, first, last = gold.text.offsets[places[0]] + places[1:]
        return (
            {"test_set": Coded.repeated(test_set, len(own))}
            | located(gold, start, end)
            | {"gold": exact_type(gold.spans, start, end), "verdict": Coded.of([v.verdict for v in own])}
            | {"label": Coded.of([v.label or "" for v in own]), "new_start": places[3], "new_end": places[4]}
            | {"new_text": gold.phrases(first, last), "time": Coded.of([v.time for v in own])}
        )

    def _one_test_set(self) -> str:
        if len(names := self.values_of("test_set")) > 1:
            raise NerlabError("several test sets are in view; choose one with where(test_set=...)")
        return names[0]


def before_and_after(view: Review) -> pd.DataFrame:
    if unfair := view.depends_on_predictions:
        raise NerlabError(f"the filter {unfair[0]} depends on the predictions, which would bias a ranking; drop it")
    groups, sides = by_seed(view.keys), (type(view)(view.contents.original, view.steps), view.corrected())

    def mean(side: View, keys: list[Key]) -> np.ndarray:
        return np.mean([ratio(*side.f1_counts(side.contents.cell(key))) for key in keys], keepdims=True)

    parts = [{"before": mean(sides[0], keys), "after": mean(sides[1], keys)} for keys in groups]
    table = stack([over_seeds(keys) for keys in groups], parts)
    ranks = table.groupby(["test_set", "variant"])[["before", "after"]].rank(ascending=False, method="min")
    return table.assign(change=table.after - table.before, **ranks.astype("Int64").add_prefix("rank_"))
