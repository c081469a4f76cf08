"""Span scores of plain lists of tags, with no run."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from nerlab.analysis.scores import from_counts
from nerlab.corpus import spans
from nerlab.corpus.coded import Coded, Ints
from nerlab.messages import NerlabError


def score(gold: Sequence[Sequence[str]], predicted: Sequence[Sequence[str]]) -> dict[str, float]:
    """Span counts, precision, recall and F1 of two lists of sentences' tags, in any tag scheme."""
    (ours, offsets), (theirs, other) = _tags(gold), _tags(predicted)
    if len(offsets) != len(other):
        raise NerlabError("gold and predicted have different numbers of sentences; give the tags of each")
    if (uneven := offsets != other).any():
        raise NerlabError(f"gold and predicted differ in length in sentence {uneven.argmax()}; give each token a tag")
    expected, found = spans.decode(ours, offsets), spans.decode(theirs, offsets)
    counts = (np.array(count) for count in (len(expected), len(found), found.found_in(expected).sum()))
    return {name: value.item() for name, value in from_counts(*counts).items()}


def _tags(sentences: Sequence[Sequence[str]]) -> tuple[Coded, Ints]:
    if str in set(map(type, sentences)):
        raise NerlabError("a flat list of tags; give one list for each sentence")
    try:
        nested = pa.array(sentences, pa.list_(pa.string()))
        tags = Coded.of(nested.flatten())
    except (TypeError, ValueError):
        raise NerlabError("tags must be strings such as B-PER; put the names in place of numbers or None") from None
    if bad := [tag for tag in tags.values if spans.parse(tag) is None]:
        raise NerlabError(f"tag {bad[0]!r} is not O or a span tag such as B-PER; for token tags use nerlab.collect")
    return tags, nested.offsets.to_numpy()
