"""Matching a system's output to the gold text, word by word."""

from collections.abc import Callable, Mapping

import numpy as np

from nerlab.corpus.case import fold
from nerlab.corpus.coded import Coded
from nerlab.corpus.formats.sheet import Sheet
from nerlab.corpus.model import Split
from nerlab.messages import NerlabError, counted, notify, quoted

ALIGNMENTS = ("word", "position")


def check_alignment(sheet: Sheet, words: Coded | None, gold: Split, language: str, align: str = "word") -> None:
    """Refuse unless the sentences have gold's lengths and, when aligning by word, its words but for case."""
    offsets, expected = sheet.offsets, gold.text.offsets
    shared = min(len(offsets), len(expected))
    uneven = np.flatnonzero(offsets[:shared] != expected[:shared])
    even_tokens = int(min(offsets[uneven[0]], expected[uneven[0]]) if len(uneven) else offsets[shared - 1])
    same_lengths = not len(uneven) and len(offsets) == len(expected)

    altered = np.zeros(0, dtype=int)
    if words is not None and not words.same_as(gold.text.words):
        ours, theirs = (c.map(lambda w: fold(w, language)).take(slice(even_tokens)) for c in (gold.text.words, words))
        altered = np.flatnonzero(~ours.equals(theirs))
    if words is not None and len(altered) and align == "word":
        token = int(altered[0])
        remedy = "if the system only altered words, give --align position" if same_lengths else "tag the gold's tokens"
        raise sheet.refusal(
            token,
            f"{quoted(words[token])} where {_place(gold, token)} has {quoted(gold.text.words[token])}; "
            f"keep the gold's order of sentences and words; {remedy}",
        )
    if not same_lengths:
        raise _length_refusal(sheet, gold, int(uneven[0]) - 1 if len(uneven) else shared - 1)
    if len(altered):
        notify(f"{sheet.source}: {counted(len(altered), 'word')} differ from the gold's; aligned by position")


def recognise_variant(words: Coded | None, gold: Coded, variants: Mapping[str, Callable[[str], str]]) -> str:
    """The variant of `gold` that has most of `words`; of equally good ones, the first."""
    if words is None or words.same_as(gold):
        return next(iter(variants))
    return max(variants, key=lambda name: int(gold.map(variants[name]).equals(words).sum()))


def _length_refusal(sheet: Sheet, gold: Split, sentence: int) -> NerlabError:
    remedy = "tag every token of every sentence, without truncating"
    count, wanted = len(sheet.offsets) - 1, gold.text.sentence_count
    start = int(sheet.offsets[sentence])
    if sentence == count:
        return sheet.refusal(
            start - 1, f"ends after {counted(count, 'sentence')}, but {_goes_on(gold, start)}; {remedy}"
        )
    if sentence == wanted:
        return sheet.refusal(start, f"goes on after {_place(gold, start - 1)} has ended; check that this is its gold")
    length, gold_length = int(sheet.offsets[sentence + 1]) - start, int(gold.text.lengths[sentence])
    if length > gold_length:
        ended = _place(gold, start + gold_length - 1)
        return sheet.refusal(start + gold_length, f"sentence {sentence + 1} goes on after {ended} ends it; {remedy}")
    # Where each token has a line, the fault is on the line after the last one.
    line = sheet.lines[start + length - 1] + bool(np.diff(sheet.lines).all())
    return NerlabError(
        f"{sheet.source}, {sheet.unit} {line}: sentence {sentence + 1} ends after {length} of {gold_length} tokens; "
        f"{_goes_on(gold, start + length)}; {remedy}"
    )


def _goes_on(gold: Split, token: int) -> str:
    return f"{_place(gold, token)} goes on with {quoted(gold.text.words[token])}"


def _place(gold: Split, token: int) -> str:
    if gold.lines is None:
        return f"{gold.source}, sentence {gold.text.sentence_of[token] + 1},"
    return f"{gold.source}, line {gold.lines[token]},"
