"""What every tagger takes and gives."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from nerlab.casing.strategies import Treated
from nerlab.corpus import spans
from nerlab.corpus.coded import Coded, Floats, Ints, offsets_of
from nerlab.corpus.model import Split, Task, Text, labels_of
from nerlab.taggers.lattice import Transitions

FORBIDDEN = -10_000.0


@dataclass(frozen=True, eq=False)
class Tagging:
    """Tags, and where the tagger has them, `probabilities[token, label]`. A tagger gives span tags in IOB2."""

    tags: Coded
    labels: list[str] | None = None
    probabilities: Floats | None = None
    repaired: int = 0

    @classmethod
    def concat(cls, parts: Sequence[Tagging]) -> Tagging:
        """Of models that all give probabilities, though perhaps not for the same tags."""
        tags = Coded.concat([part.tags for part in parts])
        labels = list(dict.fromkeys(label for part in parts for label in part.labels or ()))
        shares = np.zeros((len(tags), len(labels)), np.float32)
        for part, start in zip(parts, offsets_of([len(part.tags) for part in parts]), strict=False):
            shares[start : start + len(part.tags), list(map(labels.index, part.labels or ()))] = part.probabilities
        return cls(tags, labels, shares, sum(part.repaired for part in parts))

    def take(self, rows: Ints) -> Tagging:
        shares = None if self.probabilities is None else self.probabilities[rows]
        return replace(self, tags=self.tags.take(rows), probabilities=shares)

    def in_iob2(self, text: Text, task: Task) -> Tagging:
        """From tags of any scheme. The probabilities of B and S, and of I and E, are added up."""
        if task == "token":
            return self
        repaired = spans.count_ill_formed(self.tags, text.offsets)
        return replace(self.renamed(spans.iob2_of), tags=spans.to_iob2(self.tags, text.offsets), repaired=repaired)

    def renamed(self, rename: Callable[[str], str]) -> Tagging:
        """With other names for the tags; the probabilities of tags that get the same name are added up."""
        if self.labels is None or self.probabilities is None:
            return replace(self, tags=self.tags.map(rename))
        labels = Coded.of([rename(label) for label in self.labels])
        summed = self.probabilities @ np.eye(len(labels.values), dtype=np.float32)[labels.codes]
        return replace(self, tags=self.tags.map(rename), labels=labels.values, probabilities=summed)

    @property
    def confidence(self) -> Floats | None:
        if self.labels is None or self.probabilities is None:
            return None
        chosen = self.tags.codes_in(self.labels)
        return np.where(chosen >= 0, self.probabilities[np.arange(len(chosen)), chosen], np.nan).clip(0, 1)


class Tagger(Protocol):
    def tag(self, text: Text) -> Tagging: ...


@dataclass(frozen=True)
class Job:
    """One model to train and save in `folder`. `case_blind` says that its training text is folded."""

    title: str
    train: Treated
    dev: Treated
    settings: Mapping[str, Any]
    seed: int
    language: str
    case_blind: bool
    folder: Path = Path()


def training_tags(split: Split) -> tuple[Coded, list[str]]:
    """The tags that a model learns, and all that it may give: IOBES in a span task."""
    labels = sorted(labels_of(split.tags, split.task))
    if split.task == "token":
        return split.tags, labels
    # Spelt out even for untyped spans, as Flair needs.
    tags = spans.encode(spans.decode(split.tags, split.text.offsets), len(split.tags), "IOBES")
    tags = tags.map(lambda tag: tag if tag == spans.OUTSIDE else f"{tag[0]}-{spans.type_of(tag)}")
    return tags, [spans.OUTSIDE, *(f"{prefix}-{kind}" for kind in labels for prefix in "BIES")]


def allowed_transitions(labels: list[str], task: Task) -> Transitions:
    """0 where one tag may follow another, and `FORBIDDEN` where that would break an IOBES span."""
    edged = [spans.OUTSIDE, *labels]
    scores = np.zeros((len(edged), len(edged)), dtype=np.float32)
    if task == "span":
        scores[~np.array([[spans.may_follow(previous, tag) for tag in edged] for previous in edged])] = FORBIDDEN
    return Transitions(scores[0, 1:], scores[1:, 1:], scores[1:, 0])
