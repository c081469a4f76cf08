"""From a model's scores to tags and marginals, on batches of equally long sentences."""

from collections.abc import Callable

import numpy as np

from nerlab.corpus.coded import Coded, Floats, Ints, changes
from nerlab.corpus.model import Text
from nerlab.messages import progress
from nerlab.taggers import lattice
from nerlab.taggers.base import Tagging


def decode(
    text: Text,
    emissions_of: Callable[[Ints], Floats],
    transitions: lattice.Transitions,
    labels: list[str],
    with_probabilities: bool = True,
    batch_tokens: int = 4096,
) -> Tagging:
    """In the model's own tag scheme. `emissions_of(tokens[sentence, position])` is `[position, sentence, tag]`."""
    best = np.empty(len(text.words), np.int32)
    marginals = np.empty((len(best), len(labels)), np.float32) if with_probabilities else None
    with progress("Tagging", len(best), "tokens") as bar:
        for tokens in equal_batches(text, np.arange(text.sentence_count), batch_tokens):
            emissions = emissions_of(tokens)
            best[tokens.T] = lattice.viterbi(emissions, transitions)
            if marginals is not None:
                marginals[tokens.T] = lattice.forward_backward(emissions, transitions).marginals
            bar.update(tokens.size)
    return Tagging(Coded(best, labels), labels, marginals)


def equal_batches(text: Text, sentences: Ints, tokens: int) -> list[Ints]:
    """`[sentence, position]` token numbers, about `tokens` to a batch. Equal lengths need no padding or masks."""
    ordered = sentences[np.argsort(text.lengths[sentences], kind="stable")]
    batches = []
    for alike in np.split(ordered, np.flatnonzero(changes(text.lengths[ordered]))[1:]):
        rows = text.offsets[alike][:, None] + np.arange(text.lengths[alike[0]])
        batches += np.array_split(rows, np.clip(round(rows.size / tokens), 1, len(rows)))
    return batches
