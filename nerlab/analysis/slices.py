"""Ways to divide a cell's tokens. Each gives every token a slice's name, or "" for none."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from nerlab.analysis.cell import Cell, GoldSet
from nerlab.analysis.outcomes import entities_of
from nerlab.corpus import case
from nerlab.corpus.coded import Coded, Ints, Mask
from nerlab.corpus.model import FOLDS, Text
from nerlab.corpus.spans import Spans
from nerlab.messages import NerlabError, check_choice

KNOWN = ["known", "other casing", "unknown"]
FAMILIARITY = ["seen with this type", "seen with another type only", "seen in another casing", "unseen"]
_NO_TRAINING = "the run has no training file; add one with --train"


@dataclass(frozen=True)
class Slicing:
    """`of_entities` marks those that leave out tokens outside entities. `lacks` says why a cell cannot have it."""

    title: str
    compute: Callable[[Cell], Coded]
    lacks: Callable[[Cell], str | None] = lambda cell: None
    of_entities: bool = False
    same_for_all_systems: bool = False
    open_ended: bool = False


def slices_of(cell: Cell, by: str) -> Coded:
    check_choice("slice", by, SLICINGS)
    slicing = SLICINGS[by]
    if reason := slicing.lacks(cell):
        raise NerlabError(f"no {by!r} for {cell.key.system}: {reason}")
    return (cell.gold if slicing.same_for_all_systems else cell).remember(("slices", by), lambda: slicing.compute(cell))


def available(cell: Cell) -> list[str]:
    return [name for name, slicing in SLICINGS.items() if not slicing.lacks(cell)]


def _training(gold: GoldSet) -> GoldSet:
    assert gold.train is not None
    return gold.train


def _known(cell: Cell) -> Coded:
    train = _training(cell.gold)
    if cell.gold.in_folds:
        exact, loose = (_in_another_fold(cell.text, words) for words in (cell.text.words, cell.gold.folded))
    else:
        exact, loose = cell.text.words.isin(train.text.words.values), cell.gold.folded.isin(train.folded.values)
    return Coded(np.where(exact, 0, np.where(loose, 1, 2)).astype(np.int8), KNOWN)


def _in_another_fold(text: Text, words: Coded) -> Mask:
    present = np.zeros((len(words.values), FOLDS), bool)
    present[words.codes, text.folds[text.sentence_of]] = True
    return (present.sum(axis=1) > 1)[words.codes]


def _seen(cell: Cell) -> Coded:
    seen = cell.seen if cell.seen is not None else cell.given.isin(_training(cell.gold).text.words.values)
    return Coded((~seen).astype(np.int8), ["seen", "unseen"])


def _frequency(cell: Cell) -> Coded:
    words = _training(cell.gold).text.words
    return _binned(np.append(words.counts(), 0)[cell.text.words.codes_in(words.values)], [0, 1, 2, 5, 20, 100])


def _shape(cell: Cell) -> Coded:
    return Coded(cell.text.words.map(case.shape).codes_in(case.SHAPES), list(case.SHAPES))


def _casing(cell: Cell) -> Coded:
    def count(holds: Callable[[str], bool]) -> Ints:
        return np.add.reduceat(cell.text.words.test(holds).astype(np.int32), cell.text.offsets[:-1])

    small, capital = count(lambda word: word != word.upper()), count(lambda word: word != word.lower())
    kind = np.select(
        [(small == 0) & (capital == 0), small == 0, capital == 0, count(str.islower) == 0], [4, 3, 2, 1], 0
    )
    names = ["ordinary", "all words capitalised", "all lower-case", "all capitals", "no cased letters"]
    return Coded(kind.astype(np.int8), names).take(cell.text.sentence_of)


def _initial(cell: Cell) -> Coded:
    later = np.ones(len(cell.text.words), np.int8)
    later[cell.text.offsets[:-1]] = 0
    return Coded(later, ["first word", "later word"])


def _confidence(cell: Cell) -> Coded:
    assert cell.confidence is not None
    names = ["under 50%", "50–70%", "70–90%", "90–99%", "99% or more", ""]
    edges = np.array([0.5, 0.7, 0.9, 0.99, np.inf], cell.confidence.dtype)
    return Coded(np.digitize(cell.confidence, edges), names)


def _truecaser(cell: Cell) -> Coded:
    wrong = ~cell.given.equals(cell.text.words)
    return Coded(wrong.astype(np.int8), ["case restored", "case wrong"])


def _annotator(cell: Cell) -> Coded:
    assert cell.gold.split.annotators is not None
    return cell.gold.split.annotators


def _of_spans(describe: Callable[[GoldSet, Spans], Coded]) -> Callable[[Cell], Coded]:
    """Gold spans are described as themselves, whatever was predicted; so are predictions that touch none."""

    def compute(cell: Cell) -> Coded:
        gold, size = cell.gold.spans, len(cell.predicted)
        if cell.gold.task == "token":
            return describe(cell.gold, gold)
        spurious = entities_of(cell).spurious
        of_gold = cell.gold.remember(describe, lambda: describe(cell.gold, gold))
        row = gold.owners(size)
        row[spurious.tokens()] = len(gold) + np.repeat(np.arange(len(spurious)), spurious.lengths)
        return Coded.concat([of_gold, describe(cell.gold, spurious), Coded.of([""])]).take(row)

    return compute


def _familiarity(gold: GoldSet, spans: Spans) -> Coded:
    train = _training(gold)
    known = train.remember("mentions", lambda: train.phrases(train.spans.start, train.spans.end))
    mentions, size = gold.phrases(spans.start, spans.end), np.int64(len(train.spans.types.values) + 1)
    mention, kind = mentions.codes_in(known.values), spans.types.codes_in(train.spans.types.values)
    same_type = np.isin(mention * size + kind + 1, known.codes * size + train.spans.types.codes + 1)
    other_casing = mentions.map(gold.fold).isin(map(gold.fold, known.values))
    return Coded(np.select([same_type, mention >= 0, other_casing], [0, 1, 2], 3), FAMILIARITY)


def _pair(cell: Cell) -> Coded:
    found = entities_of(cell)
    size = len(found.predicted.values)
    pairs, codes = np.unique(found.gold.codes * np.int64(size) + found.predicted.codes, return_inverse=True)
    names = [f"{found.gold.values[pair // size]} → {found.predicted.values[pair % size]}" for pair in pairs.tolist()]
    return found.spread(Coded.of(names).take(codes), len(cell.predicted))


def _binned(values: Ints, starts: Sequence[int]) -> Coded:
    names = [str(low) if high == low + 1 else f"{low}–{high - 1}" for low, high in pairwise(starts)]
    return Coded(np.digitize(values, starts[1:]).astype(np.int8), [*names, f"{starts[-1]}+"])


def _lacks_training(cell: Cell) -> str | None:
    return _NO_TRAINING if cell.gold.train is None else None


def _lacks_other_training(cell: Cell) -> str | None:
    return "each fold has its own training text" if cell.gold.in_folds else _lacks_training(cell)


def _lacks_spans(cell: Cell) -> str | None:
    return "a token task has no entities" if cell.gold.task == "token" else None


SLICINGS = {
    "known": Slicing("Known in training", _known, _lacks_training, same_for_all_systems=True),
    "seen": Slicing("Form seen by this system", _seen, _lacks_training),
    "frequency": Slicing("Count in training", _frequency, _lacks_other_training, same_for_all_systems=True),
    "shape": Slicing("Word shape", _shape, same_for_all_systems=True),
    "casing": Slicing("Sentence casing", _casing, same_for_all_systems=True),
    "initial": Slicing("Place in sentence", _initial, same_for_all_systems=True),
    "sentence_length": Slicing(
        "Sentence length",
        lambda cell: _binned(cell.text.lengths, [1, 6, 11, 21, 41]).take(cell.text.sentence_of),
        same_for_all_systems=True,
    ),
    "mention_seen": Slicing(
        "Mention in training",
        _of_spans(_familiarity),
        lambda cell: _lacks_spans(cell) or _lacks_other_training(cell),
        True,
    ),
    "entity_length": Slicing(
        "Entity length", _of_spans(lambda gold, spans: _binned(spans.lengths, [1, 2, 3, 4])), _lacks_spans, True
    ),
    "type": Slicing("Type", _of_spans(lambda gold, spans: spans.types.sorted()), of_entities=True, open_ended=True),
    "outcome": Slicing(
        "Outcome",
        lambda cell: entities_of(cell).spread(entities_of(cell).outcome, len(cell.predicted)),
        of_entities=True,
    ),
    "pair": Slicing("Confusion pair", _pair, of_entities=True, open_ended=True),
    "confidence": Slicing(
        "Confidence", _confidence, lambda cell: "it gave no confidences" if cell.confidence is None else None
    ),
    "truecaser": Slicing(
        "Truecaser",
        _truecaser,
        lambda cell: None if cell.key.strategy.startswith("truecase") else "it has no truecaser",
    ),
    "word": Slicing("Word", lambda cell: cell.text.words, same_for_all_systems=True, open_ended=True),
    "document": Slicing(
        "Document",
        lambda cell: cell.gold.documents.take(cell.text.sentence_of),
        same_for_all_systems=True,
        open_ended=True,
    ),
    "annotator": Slicing(
        "Annotator",
        _annotator,
        lambda cell: "the gold names no annotators" if cell.gold.split.annotators is None else None,
        same_for_all_systems=True,
        open_ended=True,
    ),
}
# Those that put a gold span in the same slice for every system.
COMPARABLE = ["type", "mention_seen", "entity_length", *(n for n, s in SLICINGS.items() if s.same_for_all_systems)]
