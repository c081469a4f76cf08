"""Whether a word's gold label depends on who labelled it, or on where in the corpus it stands."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from nerlab.analysis.cell import Columns
from nerlab.analysis.confusions import tally
from nerlab.analysis.evidence import occurrences
from nerlab.analysis.frames import take_rows
from nerlab.analysis.gold.permutation import Test, false_discovery_rates, run_tests
from nerlab.analysis.gold.pool import Pool
from nerlab.analysis.statistics import FEWEST_UNITS
from nerlab.corpus.coded import Coded, changes
from nerlab.messages import NerlabError, check_choice

GROUPINGS = ("annotator", "position", "split")
LEVEL = 0.05
_PARTS, _FEWEST_EXCEPTIONS, _MOST_UNITS = 5, 3, 500


def drift(pool: Pool, by: str | None) -> Columns:
    """A row for each ambiguous word and grouping, surest first. `q` is corrected over all the rows."""
    groupings: Sequence[str] = ["annotator"] if pool.has_annotators else ["position", "split"]
    if by is not None:
        check_choice("grouping", by, GROUPINGS)
        if by == "annotator" and not pool.has_annotators:
            raise NerlabError("the gold does not name two annotators; give a table of them with --annotators")
        groupings = [by]
    found = [(name, word, test) for name in groupings for word, test in _tests(pool, name)]
    tests = [test for *_, test in found]
    p = run_tests(tests, LEVEL)
    q, effect, gaps = false_discovery_rates(p), np.array([t.effect for t in tests]), [t.largest_gap() for t in tests]
    columns = {
        "word": Coded.of([word for _, word, _ in found]),
        "by": Coded.of([name for name, *_ in found]),
        "count": np.array([test.counts.sum() for test in tests], int),
        "units": np.array([len(test.groups) for test in tests], int),
        "effect": effect,
        "p": p,
        "q": q,
        "significant": q <= LEVEL,
        "group": Coded.of([gap.group for gap in gaps]),
        "gold": Coded.of([gap.label for gap in gaps]),
        "share": np.array([gap.share for gap in gaps]),
        "share_elsewhere": np.array([gap.elsewhere for gap in gaps]),
    }
    # The smallest p-values are only bounds, so discoveries go by their effect.
    return take_rows(columns, np.lexsort((-effect, np.where(q <= LEVEL, 0, p))))


def along(pool: Pool, word: str, match_case: bool) -> Columns:
    """Each place of a word or phrase. `place` runs from 0 at the corpus's start to 1 at its end."""
    found = occurrences(pool.gold, word)
    forms = pool.gold.phrases(found.start, found.end)
    columns = pool.located(found.start) | {
        "place": found.start / len(pool.gold.tags),
        "word": forms,
        "gold": found.types,
    }
    return take_rows(columns, np.flatnonzero(forms.is_value(" ".join(word.split())) | (not match_case)))


def _tests(pool: Pool, by: str) -> Iterator[tuple[str, Test]]:
    gold, groups = pool.gold, _groups(pool, by)
    if len(groups.values) < 2:
        return
    words, labels = gold.text.words, gold.types_of(gold.tags)
    (word, _), counts = tally(words, labels)
    commonest = np.zeros(len(words.values), int)
    np.maximum.at(commonest, word.codes, counts)
    totals = words.counts()
    ambiguous = (totals >= FEWEST_UNITS) & (totals - commonest >= _FEWEST_EXCEPTIONS)
    tokens = np.flatnonzero(ambiguous[words.codes] & ~groups.is_value(""))

    # A document with several annotators is a unit for each.
    blocks = Coded(pool.blocks[gold.text.sentence_of[tokens]], [""] * (int(pool.blocks[-1]) + 1))
    (word, block, group, label), counts = tally(words.take(tokens), blocks, groups.take(tokens), labels.take(tokens))
    opens = changes(word.codes) | changes(block.codes) | changes(group.codes)
    for start, end in pairwise([*np.flatnonzero(changes(word.codes)).tolist(), len(counts)]):
        if (own := opens[start:end]).sum() < FEWEST_UNITS:
            continue
        of_units, of_rows = group.take(slice(start, end)).take(own).compact(), label.take(slice(start, end)).compact()
        if len(of_units.values) > 1 and len(of_rows.values) > 1:
            yield word[start], Test(np.cumsum(own) - 1, of_rows, counts[start:end], of_units).at_most(_MOST_UNITS)


def _groups(pool: Pool, by: str) -> Coded:
    """Each token's group; "" for none."""
    text = pool.gold.text
    if by == "annotator":
        return pool.annotators
    if by == "split":
        return pool.splits.take(text.sentence_of)
    starts = text.offsets[:-1][changes(pool.blocks)]
    names = [f"{100 * part // _PARTS}–{100 * (part + 1) // _PARTS}%" for part in range(_PARTS)]
    return Coded((starts * _PARTS // len(text.words))[pool.blocks], names).take(text.sentence_of)
