"""Made-up corpora of any size, whose vocabulary grows with them as real text's does."""

import numpy as np

from nerlab.corpus import spans
from nerlab.corpus.coded import Coded, offsets_of
from nerlab.corpus.model import Split, Text

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


def split(tokens: int, seed: int = 0, types: int = 4, sentence_length: int = 15) -> Split:
    """Zipfian words, in documents of 15 sentences. About a sixth of the tokens are in entities."""
    random = np.random.default_rng(seed)
    lengths = 1 + random.poisson(sentence_length - 1, max(tokens // sentence_length, 1))
    offsets = offsets_of(lengths)
    ranks, codes = np.unique(random.zipf(1.28, offsets[-1]), return_inverse=True)
    words = Coded(codes.astype(np.int32), [_spell(rank) for rank in ranks.tolist()])
    kinds = np.where(random.random(len(words)) < 0.11, 1 + codes % types, 0)
    kinds[1:] = np.where((kinds[1:] == 0) & (random.random(len(words) - 1) < 0.5), kinds[:-1], kinds[1:])
    tags = spans.to_iob2(Coded(kinds, ["O", *(f"I-T{kind}" for kind in range(types))]), offsets)
    return Split(Text(words, offsets, np.arange(len(lengths)) // 15), tags, "span", "synthetic")


def predictions(gold: Split, error_rate: float, seed: int) -> Coded:
    random, size = np.random.default_rng(seed), len(gold.tags)
    other = (gold.tags.codes + random.integers(1, len(gold.tags.values), size)) % len(gold.tags.values)
    noisy = Coded(np.where(random.random(size) < error_rate, other, gold.tags.codes), gold.tags.values)
    return spans.to_iob2(noisy, gold.text.offsets)


def _spell(rank: int) -> str:
    word, rest = "", rank
    while rest:
        rest, syllable = divmod(rest, len(SYLLABLES))
        word += SYLLABLES[syllable]
    return word.title() if rank % 5 == 0 else word
