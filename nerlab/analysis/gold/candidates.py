"""What any system, or any other use of the same text, would put in the gold's place; and the evidence for it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nerlab.analysis.cell import GoldSet
from nerlab.analysis.gold.usage import Usage
from nerlab.analysis.gold.voters import Voter
from nerlab.analysis.keys import numbered
from nerlab.analysis.listings import exact_type
from nerlab.corpus.coded import Coded, Floats, Ints, Mask, offsets_of
from nerlab.corpus.spans import OUTSIDE, Spans


class Evidence(NamedTuple):
    """The systems' `belief` in each suggestion and in the gold there; `votes` of `voters` predicted it.

    `uses_for` and `uses_against` are as `Usage.counts` gives them. `repeats` adds up the belief in the same change at
    other places. `shortens` marks a part of a gold span.
    """

    belief: Floats
    gold_belief: Floats
    votes: Ints
    voters: Ints
    uses_for: Ints
    uses_against: Ints
    repeats: Floats
    shortens: Mask


def candidates(voters: Sequence[Voter], train: GoldSet | None) -> tuple[Spans, Evidence]:
    """The spans have the suggested label as their type, and may overlap."""
    gold = voters[0].cell.gold
    proposed = [spans for voter in voters for spans in voter.proposals()]
    usage = Usage(gold, train, _distinct([*proposed, gold.spans]))
    # No span where a system sees none.
    if gold.task == "span":
        missed = gold.spans.take(~np.all([voter.cell.found for voter in voters], axis=0))
        proposed.append(Spans(missed.start, missed.end, Coded.repeated(OUTSIDE, len(missed))))
    spans = _distinct([*proposed, usage.outvoted()])
    present = exact_type(gold.spans, spans.start, spans.end)
    spans, present = spans.take(differs := ~spans.types.equals(present)), present.take(differs)

    phrase, belief = usage.phrases_of(spans), _pooled(voters, spans)
    change = numbered((phrase * len(spans.types.values) + spans.types.codes) * len(present.values) + present.codes)
    owners, lengths = gold.spans.owners(len(gold.tags)), np.append(gold.spans.lengths, 0)
    first, last = owners[spans.start], owners[spans.end - 1]
    return spans, Evidence(
        belief,
        _gold_belief(voters, spans, owners),
        np.sum([(voter.belief(spans, by_tags_alone=True) > 0) & voter.judges(spans) for voter in voters], axis=0),
        np.sum([voter.judges(spans) for voter in voters], axis=0),
        *usage.counts(spans.start, phrase, spans.types, present),
        (np.bincount(change, belief)[change] - belief) * (phrase >= 0),
        (first == last) & (spans.lengths < lengths[first]),
    )


def _pooled(voters: Sequence[Voter], places: Spans) -> Floats:
    total, weights = np.zeros(len(places)), np.zeros(len(places))
    for voter in voters:
        weight = voter.weight * voter.judges(places)
        total, weights = total + weight * voter.belief(places), weights + weight
    return (total / weights.clip(min=1e-12)).clip(0, 1)


def _gold_belief(voters: Sequence[Voter], places: Spans, owners: Ints) -> Floats:
    """The gold is as weak as its weakest span, or O, in each place."""
    gold, tokens = voters[0].cell.gold, places.tokens()
    by_token = np.zeros(len(owners), np.float32)
    by_token[gold.spans.tokens()] = np.repeat(_pooled(voters, gold.spans), gold.spans.lengths)
    outside = np.flatnonzero((np.bincount(tokens, minlength=len(owners)) > 0) & (owners < 0))
    by_token[outside] = _pooled(voters, Spans(outside, outside + 1, Coded.repeated(OUTSIDE, len(outside))))
    return np.minimum.reduceat(by_token[tokens], offsets_of(places.lengths)[:-1])


def _distinct(parts: Sequence[Spans]) -> Spans:
    start, end = np.concatenate([part.start for part in parts]), np.concatenate([part.end for part in parts])
    spans = Spans(start.astype(np.int64), end.astype(np.int64), Coded.concat([part.types for part in parts]).sorted())
    keys = (spans.start * (spans.lengths.max(initial=0) + 1) + spans.lengths) * len(spans.types.values)
    return spans.take(np.unique(keys + spans.types.codes, return_index=True)[1])
