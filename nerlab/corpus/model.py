"""Text, tagged splits and corpora, as flat arrays with sentence offsets."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, pairwise
from operator import methodcaller
from typing import Literal

import numpy as np

from nerlab.corpus import spans
from nerlab.corpus.coded import Coded, Ints, changes, offsets_of, ranges

Task = Literal["span", "token"]

FOLDS = 5
_FEWEST_DOCUMENTS = 10
_FEWEST_BLOCKS = 50
_BLOCK_SENTENCES = 20


@dataclass(frozen=True, eq=False)
class Text:
    """Sentence `i` is tokens `offsets[i]` to `offsets[i + 1]`, in document `documents[i]` (0 if none is marked)."""

    words: Coded
    offsets: Ints
    documents: Ints

    @classmethod
    def of(cls, sentences: Sequence[Sequence[str]]) -> Text:
        words = Coded.of(list(chain.from_iterable(sentences)))
        return cls(words, offsets_of([len(sentence) for sentence in sentences]), np.zeros(len(sentences), np.int32))

    @classmethod
    def concat(cls, texts: Sequence[Text]) -> Text:
        marked = any(text.documents.any() for text in texts)
        opens = np.concatenate([changes(text.documents) & marked for text in texts])
        return cls(
            Coded.concat([text.words for text in texts]),
            offsets_of(np.concatenate([text.lengths for text in texts])),
            np.cumsum(opens) - marked,
        )

    @property
    def sentence_count(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    @cached_property
    def sentence_of(self) -> Ints:
        return np.repeat(np.arange(self.sentence_count, dtype=np.int32), self.lengths)

    @cached_property
    def positions(self) -> Ints:
        starts = np.repeat(self.offsets[:-1].astype(np.int32), self.lengths)
        return np.arange(len(starts), dtype=np.int32) - starts

    @cached_property
    def blocks(self) -> Ints:
        """Each sentence's unit for splitting and resampling: its document, or else a run of neighbours."""
        if self.has_enough_documents:
            return self.documents
        return np.arange(self.sentence_count) // np.clip(self.sentence_count // _FEWEST_BLOCKS, 1, _BLOCK_SENTENCES)

    @property
    def folds(self) -> Ints:
        """Each sentence's fold in cross-validation. Stored runs rely on this staying as it is."""
        return self.blocks % FOLDS

    @property
    def has_enough_documents(self) -> bool:
        return bool(self.documents[-1] + 1 >= _FEWEST_DOCUMENTS)

    def same_as(self, other: Text) -> bool:
        bounds = np.array_equal(self.offsets, other.offsets) and np.array_equal(self.documents, other.documents)
        return bounds and self.words.same_as(other.words)

    def position_of(self, tokens: Ints) -> Ints:
        return tokens - self.offsets[self.sentence_of[tokens]]

    def tokens_of(self, sentences: Ints) -> Ints:
        return ranges(self.offsets[sentences], self.lengths[sentences])

    def places_of(self, forms: Coded, phrase: Sequence[str], loose_ends: bool = False) -> Ints:
        """Where `phrase` starts within a sentence of `forms`. With `loose_ends`, its outer words may be parts."""
        start = np.flatnonzero(
            forms.test(lambda form: form.endswith(phrase[0])) if loose_ends else forms.is_value(phrase[0])
        )
        start = start[start + len(phrase) <= self.offsets[self.sentence_of[start] + 1]]
        for step, word in enumerate(phrase[1:], 1):
            following, loose = forms.take(start + step), loose_ends and step == len(phrase) - 1
            start = start[following.test(methodcaller("startswith", word)) if loose else following.is_value(word)]
        return start

    def take(self, sentences: Ints) -> Text:
        return Text(
            self.words.take(self.tokens_of(sentences)).compact(),
            offsets_of(self.lengths[sentences]),
            np.cumsum(changes(self.documents[sentences])) - 1,
        )

    def map(self, change: Callable[[str], str]) -> Text:
        return replace(self, words=self.words.map(change))

    def by_sentence(self, column: Coded | None = None) -> list[list[str]]:
        """The words, or another column of the same tokens, as a list for each sentence."""
        flat = (self.words if column is None else column).tolist()
        return [flat[start:end] for start, end in pairwise(self.offsets.tolist())]


@dataclass(frozen=True, eq=False)
class Split:
    """Text with gold tags, which are IOB2 in a span task.

    `document_ids` has a row for each sentence and `annotators` one for each token. `lines` gives each token's
    line in `source`, for messages. `label_map` renames labels when the split is scored; O drops a span type.
    """

    text: Text
    tags: Coded
    task: Task
    source: str
    document_ids: Coded | None = None
    annotators: Coded | None = None
    lines: Ints | None = None
    label_map: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def concat(cls, splits: Sequence[Split], source: str) -> Split:
        """The words and tags of `splits`, one after another."""
        text = Text.concat([split.text for split in splits])
        return cls(text, Coded.concat([split.tags for split in splits]), splits[0].task, source)

    def __repr__(self) -> str:
        return f"<Split {self.source}: {self.text.sentence_count:,} sentences, {len(self.tags):,} tokens>"

    def sentences(self) -> list[tuple[list[str], list[str]]]:
        """Each sentence's words and tags."""
        return list(zip(self.text.by_sentence(), self.text.by_sentence(self.tags), strict=True))

    def take(self, sentences: Ints) -> Split:
        tokens = self.text.tokens_of(sentences)
        return replace(
            self,
            text=self.text.take(sentences),
            tags=self.tags.take(tokens).compact(),
            document_ids=None if self.document_ids is None else self.document_ids.take(sentences),
            annotators=None if self.annotators is None else self.annotators.take(tokens),
            lines=None if self.lines is None else self.lines[tokens],
        )

    def relabel(self, tag: str) -> str:
        """`tag` under this split's label map."""
        return relabel(tag, self.label_map, self.task)

    @cached_property
    def checksum(self) -> str:
        """Of words, tags and sentence bounds, so that the same data in another file format has the same sum."""
        digest = hashlib.sha256(self.text.offsets.astype("<i8").tobytes())
        for column in (self.text.words.compact(), self.tags.compact()):
            values = sorted(column.values)
            digest.update(json.dumps(values).encode())
            digest.update(column.codes_in(values).astype("<i4").tobytes())
        return digest.hexdigest()


@dataclass(frozen=True)
class Corpus:
    train: Split | None = None
    dev: Split | None = None
    tests: Mapping[str, Split] = field(default_factory=dict)

    @property
    def test(self) -> Split | None:
        return next(iter(self.tests.values()), None)

    @property
    def splits(self) -> dict[str, Split]:
        named = {"train": self.train, **self.tests, "dev": self.dev}
        return {name: split for name, split in named.items() if split is not None}

    @property
    def task(self) -> Task:
        return next(iter(self.splits.values())).task


def labels_of(tags: Coded, task: Task) -> set[str]:
    """The span types, or the token tags, that `tags` uses."""
    used = tags.compact().values
    return {spans.type_of(tag) for tag in used} - {spans.OUTSIDE} if task == "span" else set(used)


def relabel(tag: str, label_map: Mapping[str, str], task: Task) -> str:
    return spans.relabel(tag, label_map) if task == "span" else label_map.get(tag, tag)
