"""How the gold labels the same text in other places: in the document, the rest of the split, and training."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from nerlab.analysis.cell import GoldSet
from nerlab.analysis.gold.mentions import Phrases, Places
from nerlab.analysis.keys import counts_in
from nerlab.analysis.listings import exact_type, is_overlap
from nerlab.corpus.coded import Coded, Ints, changes
from nerlab.corpus.model import Text
from nerlab.corpus.spans import Spans


def scopes_of(text: Text) -> tuple[str, ...]:
    """The names of the scopes that `Usage.counts` counts in."""
    near = (
        ("this document", "other documents") if text.has_enough_documents else ("nearby sentences", "distant sentences")
    )
    return (*near, "training")


@dataclass(frozen=True, eq=False)
class _Uses:
    places: Places
    labels: Coded


class Usage:
    """Of the texts of `spans`, which stand in `gold`. A capitalised word is not the same as a lower-case one."""

    def __init__(self, gold: GoldSet, train: GoldSet | None, spans: Spans) -> None:
        def form(word: str) -> str:
            return gold.fold(word) + "\n" * word.islower()

        self._gold, forms = gold, gold.text.words.map(form)
        self._phrases = Phrases.of(forms.codes, spans.start, spans.end)
        self._own = self._find(gold, forms.codes)
        self._training = self._find(train, train.text.words.map(form).codes_in(forms.values)) if train else None

    def outvoted(self) -> Spans:
        """The places whose text has another label more often, each with that label."""
        places, labels = self._own.places, self._own.labels
        both = [self._own, *([self._training] if self._training else [])]
        every, phrase = Coded.concat([uses.labels for uses in both]), np.concatenate([u.places.phrase for u in both])
        whole = ~every.test(is_overlap)
        pairs, counts = np.unique(phrase[whole] * len(every.values) + every.codes[whole], return_counts=True)
        of_pair, label = np.divmod(pairs, len(every.values))
        order = np.lexsort((-counts, of_pair))
        best, usual = order[changes(of_pair[order])], np.full(phrase.max(initial=0) + 1, -1)
        usual[of_pair[best]] = label[best]
        odd = (usual[places.phrase] != every.codes[: len(labels)]) & whole[: len(labels)]
        return Spans(places.start[odd], places.end[odd], Coded(usual[places.phrase[odd]], every.values))

    def phrases_of(self, asked: Spans) -> Ints:
        """A number for each span's text, or -1 where it is too long to have been searched."""
        own, size = self._own.places, np.int64(len(self._gold.tags) + 1)
        order = np.argsort(keys := own.start * size + own.end, kind="stable")
        keys, wanted = keys[order], asked.start * size + asked.end
        rows = np.searchsorted(keys, wanted)
        return np.where(np.append(keys, -1)[rows] == wanted, np.append(own.phrase[order], -1)[rows], -1)

    def counts(self, start: Ints, phrase: Ints, suggested: Coded, present: Coded) -> tuple[Ints, Ints]:
        """`[place, scope]`: how often each phrase has the `suggested` label elsewhere, and its `present` one."""
        own, text = self._own, self._gold.text

        def both(uses: _Uses, theirs: Ints, ours: Ints) -> Ints:
            kinds = np.int64(len(uses.labels.values) + 1)
            wanted = [ours * kinds + labels.codes_in(uses.labels.values) + 1 for labels in (suggested, present)]
            counts = counts_in(theirs * kinds + uses.labels.codes + 1, np.concatenate(wanted))
            return (counts.reshape(2, -1) * (phrase >= 0)).astype(np.int32)

        def in_document(phrases: Ints, tokens: Ints) -> Ints:
            return text.blocks[text.sentence_of[tokens]] * np.int64(own.places.phrase.max(initial=0) + 1) + phrases

        near = both(own, in_document(own.places.phrase, own.places.start), in_document(phrase, start))
        further = both(own, own.places.phrase, phrase) - near
        trained = both(self._training, self._training.places.phrase, phrase) if self._training else 0 * near
        near[1] -= phrase >= 0  # the place itself
        uses_for, uses_against = np.stack([near, further, trained], axis=2)
        return uses_for, uses_against

    def _find(self, gold: GoldSet, words: Ints) -> _Uses:
        places = self._phrases.find(words, gold.text)
        if gold.task == "token":
            return _Uses(places, gold.tags.take(places.start))
        return _Uses(places, exact_type(gold.spans, places.start, places.end))
