"""What training, collecting and evaluating share."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from nerlab.casing.own import Function, name_of, rewritten
from nerlab.casing.variants import recaser
from nerlab.corpus.coded import Coded
from nerlab.corpus.model import Split, Text, labels_of, relabel
from nerlab.messages import NerlabError, check_choice, listing, notify
from nerlab.store.folder import CellId, Store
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


def choices(what: str, given: Any, known: Collection[str]) -> dict[str, Function | None]:
    """Names, each with the user's own function or, for one of `known`, None."""
    chosen: dict[str, Function | None] = {}
    for item in [given] if isinstance(given, str) or callable(given) else list(given) or [None]:
        if callable(item):
            chosen[name_of(item, [*known, *chosen])] = item
        else:
            check_choice(what, item, known)
            chosen[item] = None
    return chosen


def in_variants(
    text: Text, variants: Mapping[str, Function | None], language: str, run: Store | None, test_set: str
) -> dict[str, Text]:
    """`text` in each variant. A user's own must be what `run` already has under its name."""
    texts = {name: rewritten(text, own) if own else text.map(recaser(name, language)) for name, own in variants.items()}
    earlier = {cell.variant: cell for cell in (run.cells if run else ()) if cell.test_set == test_set}
    for name in (name for name in earlier if variants.get(name)):
        if run and (shown := run.output(earlier[name]).shown) and not shown.same_as(texts[name].words):
            raise NerlabError(f"{run.path}: the variant {name!r} has other words in this run; rename the function")
    return texts


def language_code(language: str | None) -> str | None:
    """`tr` for `tr`, `TR` and `tr-TR`."""
    if language is None:
        return None
    if not (match := re.fullmatch(r"([a-z]{2,3})([-_].*)?", language.lower())):
        raise NerlabError(f"{language!r} is no language code; give one such as en, es or tr")
    return match[1]
