"""What training, collecting and evaluating share."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from nerlab.corpus.coded import Coded
from nerlab.corpus.model import Split, labels_of, relabel
from nerlab.messages import NerlabError, check_choice, listing, notify
from nerlab.store.folder import CellId
from nerlab.store.tables import Output
from nerlab.store.writer import Writer
from nerlab.taggers.base import Tagging


def save_cell(writer: Writer, cell: CellId, output: Output, tagging: Tagging) -> None:
    """Tags are stored as predicted, and confidences for the tags that are scored: those under the label map."""
    if tagging.probabilities is not None:
        label_map = writer.manifest["splits"][cell.test_set]["label_map"]
        scored = tagging.renamed(lambda tag: relabel(tag, label_map, writer.task)) if label_map else tagging
        output = replace(output, confidence=scored.confidence)
    writer.add_cell(cell, output, tagging.labels, tagging.probabilities, tagging.repaired)


def point_out_types(name: str, gold: Split, other: str, tags: Coded) -> None:
    if gold.task != "span":
        return
    ours, theirs = (labels_of(column.map(gold.relabel), "span") for column in (gold.tags, tags))
    for side, only, lacking in ((name, ours - theirs, other), (other, theirs - ours, name)):
        if only:
            notify(f"{listing(sorted(only))}: in {side} but not in {lacking}; see --map-label and --ignore-label")


def choices(what: str, given: str | Sequence[str], known: Iterable[str]) -> list[str]:
    names = [given] if isinstance(given, str) else list(dict.fromkeys(given))
    for name in names or [None]:  # type: ignore[list-item]
        check_choice(what, name, known)
    return names


def language_code(language: str | None) -> str | None:
    """`tr` for `tr`, `TR` and `tr-TR`."""
    if language is None:
        return None
    if not (match := re.fullmatch(r"([a-z]{2,3})([-_].*)?", language.lower())):
        raise NerlabError(f"{language!r} is no language code; give one such as en, es or tr")
    return match[1]
