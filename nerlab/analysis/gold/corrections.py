"""A reviewer's verdicts, and the gold that they make."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from nerlab.corpus import spans
from nerlab.corpus.coded import Coded
from nerlab.corpus.model import Split
from nerlab.corpus.verdict import Verdict


def corrected(split: Split, verdicts: Iterable[Verdict]) -> Split:
    """A correction takes away the spans that touch its old or its new place. Of two that overlap, the later holds."""
    codes, numbers = split.tags.codes.astype(np.int32), {tag: code for code, tag in enumerate(split.tags.values)}

    def code_of(tag: str) -> int:
        return numbers.setdefault(tag, len(numbers))

    for verdict in verdicts:
        if verdict.label is None:
            continue
        own = codes[split.text.offsets[verdict.sentence] : split.text.offsets[verdict.sentence + 1]]
        if split.task == "token":
            own[verdict.new_start : verdict.new_end] = code_of(verdict.label)
            continue
        present = spans.decode(Coded(own, list(numbers)), np.array([0, len(own)]))
        for start, end in ((verdict.start, verdict.end), (verdict.new_start, verdict.new_end)):
            own[present.take((present.start < end) & (present.end > start)).tokens()] = code_of(spans.OUTSIDE)
        if verdict.label != spans.OUTSIDE:
            own[verdict.new_start : verdict.new_end] = code_of(spans.spell("I", verdict.label))
            own[verdict.new_start] = code_of(spans.spell("B", verdict.label))
    return replace(split, tags=Coded(codes, list(numbers)))
