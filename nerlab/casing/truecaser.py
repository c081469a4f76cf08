"""Restores case: a CRF over folded words picks each word's class, and the training text gives its spelling."""

from __future__ import annotations

import json
import re
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, pairwise
from pathlib import Path

import numpy as np

from nerlab.corpus import case
from nerlab.corpus.coded import Coded, Ints, changes
from nerlab.corpus.model import Text
from nerlab.crfsuite import Crf, train_crf

CLASSES = ["lower", "title", "upper", "mixed"]
_LEXICON_FOLDS = 10
_HELD_OUT_FOLDS = 3


class Truecaser:
    def __init__(self, folder: Path) -> None:
        saved = json.loads((folder / "lexicon.json").read_text(encoding="utf-8"))
        self.language: str = saved["language"]
        self._habits: dict[str, str] = saved["habits"]
        self._spellings: dict[str, dict[str, str]] = saved["spellings"]
        self._crf = Crf(folder / "classes.crfsuite")
        self._last: tuple[Text, Text] | None = None

    @classmethod
    def train(cls, text: Text, language: str, folder: Path) -> Truecaser:
        words = text.words.map(lambda word: case.fold(word, language))
        classes = text.words.map(lambda word: class_of(word, language))
        counts, part = _class_counts(text, words, classes)
        # A word's habit is read from the other parts, so the CRF learns how far to trust it and what to do without.
        whole = counts.sum(axis=0)
        habits = _habits(whole[words.codes] - counts[part, words.codes])
        sentences = zip(_features(text, words, habits), text.by_sentence(classes), strict=True)
        train_crf(sentences, folder / "classes.crfsuite", "Training the truecaser", l1=0.05, l2=1.0, steps=80)

        spellings: dict[str, dict[str, str]] = {name: {} for name in CLASSES}
        for code in np.argsort(text.words.counts(), kind="stable").tolist():
            form = text.words.values[code]
            spellings[class_of(form, language)][case.fold(form, language)] = form
        usual = dict(zip(words.values, _habits(whole).tolist(), strict=True))
        saved = {"language": language, "habits": usual, "spellings": spellings}
        (folder / "lexicon.json").write_text(json.dumps(saved), encoding="utf-8")
        return cls(folder)

    def restore(self, text: Text) -> Text:
        """`text` in its likeliest casing, whatever casing it came in."""
        text = text.map(lambda word: case.fold(word, self.language))
        if self._last is None or not self._last[0].same_as(text):
            habits = text.words.map(lambda word: self._habits.get(word, "new"))
            classes = chain.from_iterable(map(self._crf.tag, _features(text, text.words, habits)))
            self._last = text, replace(text, words=Coded.of(list(map(self._spell, text.words.tolist(), classes))))
        return self._last[1]

    def _spell(self, word: str, name: str) -> str:
        if known := self._spellings[name].get(word):
            return known
        word = self._spellings["lower"].get(word, word)
        if name == "mixed":
            return re.sub(r"[^\W\d_]+", lambda letters: case.title(letters[0], self.language), word)
        return {"lower": case.lower, "title": case.title, "upper": case.upper}[name](word, self.language)


def class_of(word: str, language: str) -> str:
    forms = (case.lower(word, language), case.title(word, language), case.upper(word, language), word)
    return CLASSES[forms.index(word)]


def truecase_held_out(text: Text, language: str) -> Text:
    """Each part of `text` as restored by a truecaser that was trained on the other parts."""
    part = text.blocks % _HELD_OUT_FOLDS
    restored = np.empty(len(text.words), dtype=object)
    for number in np.unique(part):
        own, others = np.flatnonzero(part == number), np.flatnonzero(part != number)
        with tempfile.TemporaryDirectory() as folder:
            truecaser = Truecaser.train(text.take(others if len(others) else own), language, Path(folder))
        restored[text.tokens_of(own)] = truecaser.restore(text.take(own)).words.tolist()
    return replace(text, words=Coded.of(restored.tolist()))


def _class_counts(text: Text, words: Coded, classes: Coded) -> tuple[Ints, Ints]:
    """`[part, word, class]` counts, and each token's part. Capitals that position or a headline forces say nothing."""
    part = (text.blocks % _LEXICON_FOLDS)[text.sentence_of]
    has_lower = np.logical_or.reduceat(text.words.test(lambda word: word != word.upper()), text.offsets[:-1])
    telling = has_lower[text.sentence_of]
    initial = text.offsets[:-1]
    weights = telling.astype(float)
    weights[initial] *= np.where(classes.take(initial).isin(["title"]), 0.01, 1)
    counts = np.zeros((_LEXICON_FOLDS, len(words.values), len(CLASSES)))
    np.add.at(counts, (part, words.codes, classes.codes_in(CLASSES)), weights)
    return counts, part  # type: ignore[return-value]


def _habits(counts: Ints) -> Coded:
    """For each row of class counts: the usual class, how usual, and on how much evidence."""
    total = counts.sum(axis=1)
    sureness = np.digitize(counts.max(axis=1) / total.clip(min=1e-6), [0.7, 0.9, 0.999])
    evidence = np.digitize(total, [0.9, 1.9, 5])
    names = [f"{name}{sure}{seen}" for name in CLASSES for sure in range(4) for seen in range(4)]
    return Coded(np.where(total > 1e-6, 16 * counts.argmax(axis=1) + 4 * sureness + evidence, 64), [*names, "new"])


def _features(text: Text, words: Coded, habits: Coded) -> Iterator[list[list[str]]]:
    own = [_word_features(word) for word in words.values]
    outlines = words.map(_outline).tolist()
    flat_words, flat_habits, codes = words.tolist(), habits.tolist(), words.codes.tolist()
    numbers = np.arange(text.sentence_count)
    places = numbers - np.maximum.accumulate(np.where(changes(text.documents), numbers, 0))
    places = places.clip(max=4) if text.documents.any() else np.full_like(places, 4)
    for place, (start, end) in zip(places.tolist(), pairwise(text.offsets.tolist()), strict=True):
        word, habit, outline = (["^", "^", *row[start:end], "$", "$"] for row in (flat_words, flat_habits, outlines))
        usual = [name[:1] for name in habit]
        # Headlines and table rows set the case of a whole sentence.
        whole = [f"place={place}|{outline[-3]}", f"first={word[2]}", f"length={min((end - start) // 3, 8)}|{place}"]
        if place == 0:
            whole.append(f"lead={word[2]}|{word[3] == '-'}")
        yield [
            [
                *own[codes[start + at - 2]],
                *whole,
                f"h={habit[at]}",
                f"hp={usual[at]}|{place}|{min(at, 4)}",
                f"hh={usual[at - 1]}{usual[at]}{usual[at + 1]}",
                f"h-={habit[at - 1]}",
                f"h+={habit[at + 1]}",
                f"w-={word[at - 1]}",
                f"w+={word[at + 1]}",
                f"w--={word[at - 2]}",
                f"w++={word[at + 2]}",
                f"b-={word[at - 1]}|{word[at]}",
                f"b+={word[at]}|{word[at + 1]}",
                f"wh-={word[at - 1]}|{usual[at]}",
                f"wh+={word[at + 1]}|{usual[at]}",
                f"o-={outline[at - 2]}|{outline[at - 1]}|{outline[at]}",
                f"o+={outline[at]}|{outline[at + 1]}|{outline[at + 2]}",
            ]
            for at in range(2, len(word) - 2)
        ]


def _word_features(word: str) -> list[str]:
    affixes = [f"p={word[:size]}" for size in (2, 3)] + [f"s={word[-size:]}" for size in (1, 2, 3, 4)]
    return [f"w={word}", f"o={_outline(word)}|{min(len(word), 6)}", *affixes]


def _outline(word: str) -> str:
    return re.sub(r"\d+", "0", re.sub(r"[^\W\d_]+", "a", word))[:8]
