"""The counts behind F1 and accuracy, for whoever needs one figure from two columns of tags."""

from nerlab.corpus import spans
from nerlab.corpus.coded import Coded
from nerlab.corpus.model import Split


def main_score(gold: Split, tags: Coded) -> float:
    """F1 in a span task, accuracy in a token task."""
    if gold.task == "token":
        return float(tags.equals(gold.tags).mean())
    expected, found = (spans.decode(column, gold.text.offsets) for column in (gold.tags, tags))
    return 2 * int(found.found_in(expected).sum()) / max(len(expected) + len(found), 1)
