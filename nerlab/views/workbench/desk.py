"""The reviewer's place in the queue of suspects, and what each key does there."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from nerlab.analysis.cell import GoldSet
from nerlab.analysis.gold.suspects import Suspects
from nerlab.corpus.verdict import GOLD_WRONG, VERDICTS, Verdict
from nerlab.run import Run
from nerlab.store.verdicts import read_verdicts
from nerlab.views.workbench.scene import Scene

_MOVES = {"next": 1, "previous": -1}
_EDGES = {"start earlier": (-1, 0), "start later": (1, 0), "end earlier": (0, -1), "end later": (0, 1)}


class Draft(NamedTuple):
    """The correction that "gold is wrong" would record."""

    start: int
    end: int
    label: str


class Step(NamedTuple):
    """A verdict given on this screen, and where it was given."""

    verdict: Verdict
    test_set: str


@dataclass(frozen=True)
class Desk:
    """The queue comes from the gold as it was, so no verdict reorders it."""

    scene: Scene

    @cached_property
    def run(self) -> Run:
        return Run(self.scene.run.contents.original)

    @cached_property
    def view(self) -> Run:
        return Run(self.run.contents, self.scene.all_systems.steps)

    @cached_property
    def queue(self) -> Suspects:
        return self.view.queue()

    @property
    def gold(self) -> GoldSet:
        return self.queue.gold

    @cached_property
    def verdicts(self) -> dict[tuple[int, int, int], Verdict]:
        own = self.run.contents.checksum(self.scene.key.test_set)
        return {verdict.place[1:]: verdict for verdict in read_verdicts(self.run.path) if verdict.split == own}

    @cached_property
    def number(self) -> int:
        """Until one is chosen, the first that has no verdict."""
        chosen = self.scene.state.suspect
        return self._open_from(0) if chosen < 0 else min(chosen, len(self.queue) - 1)

    @property
    def draft(self) -> Draft:
        """As edited; or else as recorded, or as suggested."""
        (_, start, end), given = self.place(self.number), self.verdict_on(self.number)
        if given and given.label is not None:
            first = Draft(given.new_start, given.new_end, given.label)
        else:
            first = Draft(start, end, self.queue.spans.types[self.number])
        return first._replace(**self.scene.state.draft)

    def place(self, number: int) -> tuple[int, int, int]:
        start, end, text = self.queue.spans.start[number], self.queue.spans.end[number], self.gold.text
        sentence = int(text.sentence_of[start])
        return sentence, int(start - text.offsets[sentence]), int(end - text.offsets[sentence])

    def verdict_on(self, number: int) -> Verdict | None:
        return self.verdicts.get(self.place(number))

    def act(self, action: str, steps: list[Step]) -> tuple[dict[str, Any], str]:
        """Does it, and gives the patch to the state that follows and a line that says so. `steps` can be undone."""
        if action == "undo":
            return self._undo(steps)
        if not len(self.queue):
            return {}, ""
        draft, (sentence, start, end) = self.draft, self.place(self.number)
        if action in VERDICTS:
            label, bounds = (draft.label, (draft.start, draft.end)) if action == GOLD_WRONG else (None, None)
            given = self.view.review(sentence, start, end, action, label, bounds=bounds)
            steps.append(Step(given, self.scene.key.test_set))
            return {"suspect": self._open_from(self.number + 1)}, f"Saved suspect {self.number + 1:,}: {action}"
        if action in _MOVES:
            return {"suspect": max(self.number + _MOVES[action], 0)}, ""
        if action in _EDGES:
            first, last = draft.start + _EDGES[action][0], draft.end + _EDGES[action][1]
            fits = 0 <= first < last <= self.gold.text.lengths[sentence]
            return {"draft": {"start": first, "end": last} if fits else {}}, ""
        labels = self.view.labels
        following = labels.index(draft.label) + 1 if draft.label in labels else 0
        return {"draft": {"label": labels[following % len(labels)]}}, ""

    def _undo(self, steps: list[Step]) -> tuple[dict[str, Any], str]:
        """The last verdict given on this screen; with none, the one on show. Another notebook's last is not ours."""
        shown = self.verdict_on(self.number) if len(self.queue) else None
        if not (steps or shown):
            return {}, "Nothing to undo here; go to a suspect that has a verdict"
        verdict, test_set = steps[-1] if steps else (shown, self.scene.key.test_set)
        assert verdict is not None
        self.run.where(test_set=test_set).undo(verdict)
        del steps[-1:]
        text, spans = self.gold.text, self.queue.spans
        here = test_set == self.scene.key.test_set
        found = (spans.start == text.offsets[verdict.sentence] + verdict.start).nonzero()[0] if here else []
        return {"suspect": int(found[0]) if len(found) else self.number}, f"Undone: {verdict.verdict}"

    def _open_from(self, first: int) -> int:
        last = len(self.queue) - 1
        return next((n for n in range(first, last + 1) if self.verdict_on(n) is None), min(first, last))
