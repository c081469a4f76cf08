"""Ratnaparkhi's feature templates. A predicate, such as "the next word is `of`", is one integer; -1 is none."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from nerlab.corpus import limits
from nerlab.corpus.coded import Ints, Mask
from nerlab.corpus.model import Text

# From the lowest bits up, a predicate holds its value, its template, and the difficult word that it is tied to.
_TEMPLATE, _DIFFICULT = 32, 40
_WORD, _SPELLING, _LAST_TAG, _LAST_TWO_TAGS, _NEIGHBOUR = (number << _TEMPLATE for number in range(5))
_STEPS = (-2, -1, 1, 2)
_AFFIX_SIZES = (1, 2, 3, 4)
_MARKS = {"digit": str.isdigit, "capital": str.isupper, "hyphen": "-".__eq__}


@dataclass(frozen=True, eq=False)
class Templates:
    """`words` says whether each training word is common, and `difficult` has each difficult word's errors."""

    words: dict[str, bool]
    spellings: list[str]
    difficult: dict[str, int]

    @classmethod
    def fit(cls, words: list[str], common: Mask, difficult: dict[str, int]) -> Templates:
        known = dict(zip(words, common.tolist(), strict=True))
        spellings = {each for word in words if not known[word] for each in _spelling(word) if each}
        return cls(known, sorted(spellings), difficult)

    def of_words(self, text: Text) -> Ints:
        """`[token, template]`: a common word itself, or a rare one's spelling; and two words on each side."""
        number = {spelling: _SPELLING + code for code, spelling in enumerate(self.spellings)}
        own = np.full((len(text.words.values), len(_spelling(""))), -1)
        for row, word in enumerate(text.words.values):
            if not self.words.get(word):
                own[row] = [number.get(each, -1) for each in _spelling(word)]
        own, known = own[text.words.codes], text.words.codes_in(list(self.words)).astype(np.int64)
        common = text.words.test(self.words.get)
        own[common, 0] = _WORD + known[common]

        position, length = text.positions, text.lengths[text.sentence_of]
        around = []
        for template, step in enumerate(_STEPS):
            code = np.where((position + step >= 0) & (position + step < length), np.roll(known, -step), len(self.words))
            around.append(np.where(code < 0, -1, _NEIGHBOUR + (template << _TEMPLATE) + code))
        return np.hstack([own, self._in_context(around, text.words.codes_in(list(self.difficult)))])

    def of_tags(self, last: Ints, earlier: Ints, difficult: Ints) -> Ints:
        """The last tag and the last two, along a new axis. Before a sentence, the tag is -1."""
        last, earlier = last + np.int64(1), earlier + np.int64(1)
        return self._in_context([_LAST_TAG + last, _LAST_TWO_TAGS + earlier * (limits.TAGS + 1) + last], difficult)

    def is_current_word(self, predicates: Ints) -> Mask:
        """The word itself, or its spelling."""
        return predicates < _LAST_TAG

    def _in_context(self, predicates: list[Ints], difficult: Ints) -> Ints:
        """With the specialised ones, which hold only for one difficult word."""
        tie = (difficult + np.int64(1)) << _DIFFICULT
        tied = [np.where((difficult >= 0) & (each >= 0), each + tie, -1) for each in predicates if self.difficult]
        return np.stack(predicates + tied, axis=-1)


def rows_of(found: Ints, predicates: Ints) -> Ints:
    """The place of each of `found` among the sorted `predicates`; one past the end for those that are not there."""
    rows = np.searchsorted(predicates, found).astype(np.int32)
    return np.where(np.append(predicates, -1)[rows] == found, rows, len(predicates))


def _spelling(word: str) -> list[str]:
    """As many entries for every word; those that do not hold are empty."""
    prefixes = [f"prefix {word[:size]}" * (len(word) >= size) for size in _AFFIX_SIZES]
    suffixes = [f"suffix {word[-size:]}" * (len(word) >= size) for size in _AFFIX_SIZES]
    return [*prefixes, *suffixes, *(name * any(map(holds, word)) for name, holds in _MARKS.items())]
