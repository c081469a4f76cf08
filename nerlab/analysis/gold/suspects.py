"""Places whose gold label is probably wrong, ranked, each with a label to put there and the reason."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from nerlab.analysis.cell import Columns, GoldSet
from nerlab.analysis.gold.candidates import Evidence, candidates
from nerlab.analysis.gold.usage import scopes_of
from nerlab.analysis.gold.voters import Voter
from nerlab.analysis.keys import numbered
from nerlab.analysis.listings import OVERLAPS, exact_type, is_overlap, located
from nerlab.corpus.coded import Coded, Floats, Ints
from nerlab.corpus.spans import OUTSIDE, Spans

_LOWEST_SCORE, _USUAL_ERROR_RATE = 0.01, 0.1


@dataclass(frozen=True, eq=False)
class Suspects:
    """Each of `spans` has the suggested label as its type."""

    gold: GoldSet
    spans: Spans
    scores: Floats
    evidence: Evidence
    has_probabilities: bool

    def __len__(self) -> int:
        return len(self.spans)

    def take(self, rows: Ints | slice) -> Suspects:
        evidence = Evidence._make(column[rows] for column in self.evidence)
        return Suspects(self.gold, self.spans.take(rows), self.scores[rows], evidence, self.has_probabilities)

    def columns(self) -> Columns:
        place = located(self.gold, self.spans.start, self.spans.end)
        document, present = place.pop("document"), exact_type(self.gold.spans, self.spans.start, self.spans.end)
        judged = {"gold": present, "suggested": self.spans.types, "score": self.scores}
        return place | judged | {"reason": self._reasons(present), "document": document}

    def _reasons(self, present: Coded) -> Coded:
        def said(label: str) -> str:
            if self.gold.task == "token":
                return label
            return "no entity" if label == OUTSIDE else label.replace(OVERLAPS, "part of ", is_overlap(label))

        found, labels = self.evidence, self.spans.types.map(said)
        percent = np.rint(100 * found.belief).astype(int) if self.has_probabilities else np.zeros(len(self), int)
        moves = present.test(is_overlap)
        systems = _each_distinct(_of_systems, labels, moves, found.votes, found.voters, percent)
        uses = _each_distinct(
            partial(_of_uses, scopes_of(self.gold.text)),
            labels,
            present.map(said),
            *found.uses_for.T,
            *found.uses_against.T,
        )
        return _each_distinct(str.__add__, systems, uses)


def suspects(voters: Sequence[Voter], train: GoldSet | None) -> Suspects:
    """Most suspect first. No two overlap: of rival suggestions, the best stays."""
    gold, (spans, evidence) = voters[0].cell.gold, candidates(voters, train)
    scores = _scores(evidence, min(_USUAL_ERROR_RATE / min(voter.error_rate for voter in voters), 1))
    order = np.argsort(-scores, kind="stable")[: (scores >= _LOWEST_SCORE).sum()]
    ranked, best = spans.take(order), np.full(len(gold.tags), len(order))
    tokens, rank = ranked.tokens(), np.repeat(np.arange(len(order)), ranked.lengths)
    np.minimum.at(best, tokens, rank)
    unbeaten = np.bincount(rank[best[tokens] < rank], minlength=len(order)) == 0
    has_probabilities = any(voter.cell.confidence is not None for voter in voters)
    return Suspects(gold, spans, scores, evidence, has_probabilities).take(order[unbeaten])


def _scores(found: Evidence, trust: float) -> Floats:
    """The weights were chosen on CleanCoNLL's corrections of CoNLL-2003 dev. Weak systems get less `trust`."""

    def balance(ours: Ints, theirs: Ints) -> Floats:
        return (ours - theirs) / (ours + theirs + 1)

    odds = (
        -1.6
        + 0.45 * trust * np.log((found.belief + 0.003) / (found.gold_belief + 0.003))
        # A text keeps one sense within a document.
        + 0.7 * balance(found.uses_for[:, 0], found.uses_against[:, 0])
        - 0.7 * np.log1p(found.uses_against[:, 0].clip(max=20))
        + 0.2 * balance(found.uses_for.sum(axis=1), found.uses_against.sum(axis=1))
        # An annotator repeats a mistake; but past a few times, it is as likely to be the systems'.
        + 1.2 * trust**2 * np.log1p(found.repeats.clip(max=3))
        # Systems cut long names short far more often than annotators run on.
        - 1.1 * found.shortens
    )
    return 1 / (1 + np.exp(-odds))


def _each_distinct(write: Callable[..., str], *columns: Coded | np.ndarray) -> Coded:
    """`write` of each row, though called once for rows that are alike."""
    groups: Ints = np.zeros(len(columns[0]), np.int64)
    for codes in (column.codes if isinstance(column, Coded) else column for column in columns):
        groups = numbered(groups * (int(codes.max(initial=0)) + 1) + codes)
    examples = np.zeros(groups.max(initial=-1) + 1, int)
    examples[groups] = np.arange(len(groups))
    return Coded.of(list(map(write, *(column.take(examples).tolist() for column in columns)))).take(groups)


def _of_systems(label: str, moves: bool, votes: int, voters: int, percent: int) -> str:
    label += " with these bounds" * moves
    if not votes:
        return f"No system says {label}" + f", but it gets {percent}% probability" * bool(percent) + "."
    systems = "The system" if voters == 1 else f"{votes} of {voters} systems"
    return f"{systems} say{'s' * (votes == 1)} {label}" + f" ({percent}% sure)" * bool(percent) + "."


def _of_uses(scopes: Sequence[str], label: str, present: str, *counts: int) -> str:
    sides = []
    for name, own in ((label, counts[: len(scopes)]), (present, counts[len(scopes) :])):
        if places := [f"{count:,}× in {scope}" for scope, count in zip(scopes, own, strict=True) if count]:
            sides.append(f"as {name} {', '.join(places)}")
    return f" Elsewhere, the gold labels this text {'; '.join(sides)}." if sides else ""
