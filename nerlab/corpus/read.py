"""One file or object to a gold split, or to a system's predictions."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from nerlab.corpus import spans
from nerlab.corpus.case import compose
from nerlab.corpus.coded import Coded, Floats, Mask, changes
from nerlab.corpus.formats import read_sheet
from nerlab.corpus.formats.sheet import ReadOptions, Sheet, plain
from nerlab.corpus.model import Split, Task, Text, labels_of
from nerlab.corpus.roles import Roles
from nerlab.messages import counted, listing, notify, quoted


@dataclass(frozen=True, eq=False)
class Predictions:
    """`words` is None where only tags were given. `gold` is the file's own gold column, if that was read.

    `labelled` is None where every token has a tag.
    """

    sheet: Sheet
    words: Coded | None
    tags: Coded
    confidence: Floats | None
    repaired: int
    gold: Split | None = None
    labelled: Mask | None = None


def read_split(data: Any, options: ReadOptions, name: str = "the data") -> Split:
    """The words and gold tags of `data`. Says in a line how it was read."""
    if isinstance(data, Split):
        return data
    roles = Roles(read_sheet(data, options, name), options)
    column = roles.gold()
    split = split_of(roles, column, roles.task(column))
    _report(roles, split.task, f"tags in {roles.title(column)}", column)
    return split


def read_predictions(
    sheet: Sheet,
    options: ReadOptions,
    label_map: Mapping[str, str],
    gold: Split | None = None,
    gold_if_none: Split | None = None,
) -> Predictions:
    """The predictions in `sheet`. With no `gold`, its own gold column is read; `gold_if_none` serves if it has none."""
    roles = Roles(sheet, options)
    if gold is None and gold_if_none is not None and not _has_two_sets(roles):
        gold = gold_if_none
    if gold is None:
        gold_column, column = _pair(roles)
        own_gold: Split | None
        gold = own_gold = split_of(roles, gold_column, roles.task(gold_column, column))
        found = f"gold in {roles.title(gold_column)}, predictions in {roles.title(column)}"
    else:
        roles = Roles(roles.sheet, replace(options, task=gold.task))
        column, own_gold = _beside_gold(roles, gold), None
        found = f"predictions in {roles.title(column)}"
    tags, repaired = normalise(roles.tags(column, gold.task), roles.sheet, gold.task)
    if options.predicted_column is None:
        _check_pair(roles, column, replace(gold, label_map=label_map), tags)
    _report(roles, gold.task, found, column)
    words = None if roles.word is None else roles.columns[roles.word].map(compose)
    confidence = None if roles.confidence is None else roles.numbers(roles.confidence)
    return Predictions(roles.sheet, words, tags, confidence, repaired, own_gold)


def _has_two_sets(roles: Roles) -> bool:
    return len(roles.candidates) > 1 and "deprel" not in roles.sheet.names


def split_of(roles: Roles, column: int, task: Task) -> Split:
    sheet = roles.sheet
    if roles.word is None:
        raise sheet.refusal(0, "one column only; give each token as a word and its tag, separated by a tab or space")
    if column == roles.word:
        raise roles.ambiguity(f"{roles.title(column)} cannot be both words and tags", "--word-column")
    words = roles.columns[roles.word].map(compose)
    tags, repaired = normalise(roles.tags(column, task), sheet, task)
    if task == "token" and roles.options.task is None and len(tags.values) == 1 and len(tags) > 1:
        raise sheet.refusal(0, f"every token has the tag {quoted(tags[0])}; check --tag-column, or give --task token")
    if repaired:
        notify(f"{sheet.source}: {counted(repaired, 'ill-formed gold span')}, read by conlleval's rules")
    if (empty := words.isin([""])).any():
        notify(str(sheet.refusal(empty, f"an empty token, kept with its tag ({empty.sum():,} in all)")))
    documents = sheet.documents
    numbers = np.zeros(len(sheet.offsets) - 1, int) if documents is None else np.cumsum(changes(documents.codes)) - 1
    return Split(
        Text(words, sheet.offsets, numbers), tags, task, sheet.source, documents, roles.annotators(column), sheet.lines
    )


def normalise(tags: Coded, sheet: Sheet, task: Task) -> tuple[Coded, int]:
    if task == "token":
        return tags, 0
    return spans.to_iob2(tags, sheet.offsets), spans.count_ill_formed(tags, sheet.offsets)


def _pair(roles: Roles) -> tuple[int, int]:
    """The gold and the predicted column of a file that has both: as named, or else the last two."""
    predicted, options = roles.predicted(), roles.options
    named_gold = options.tag_column is not None or roles.sheet.named("gold")
    gold = roles.gold(besides=predicted) if named_gold or (predicted is not None and roles.sheet.names) else None
    found = [number for number in roles.candidates if number not in (gold, predicted)]
    if len(found) < (gold is None) + (predicted is None) or (predicted is None and not _has_two_sets(roles)):
        raise roles.sheet.refusal(0, "one set of tags only; give the gold file with --gold, or add a column for them")
    if predicted is None:
        predicted = found.pop()
    if gold is None:
        gold = max((number for number in found if number < predicted), default=found[-1])
    if gold == predicted:
        raise roles.ambiguity(f"{roles.title(gold)} cannot be both gold and predictions", "--predicted-column")
    if roles.marks_spans(gold) != roles.marks_spans(predicted) and options.task is None:
        plain_column = gold if roles.marks_spans(predicted) else predicted
        if spans.OUTSIDE not in roles.columns[plain_column].values:
            raise _no_pair(roles, f"{roles.title(gold)} and {roles.title(predicted)} hold different kinds of tags")
    return gold, predicted


def _beside_gold(roles: Roles, gold: Split) -> int:
    """The predicted column of a file that may repeat the gold tags or have other annotation."""
    if (named := roles.predicted()) is not None:
        return named
    wanted = roles.options.tag_column
    by_name = wanted is not None and not str(wanted).isdecimal()
    if by_name and not (plain(str(wanted)) in map(plain, roles.sheet.names) or "misc" in roles.sheet.names):
        roles.options, by_name = replace(roles.options, tag_column=None), False
    if by_name or "deprel" in roles.sheet.names:
        return roles.gold()
    if not roles.candidates:
        raise roles.sheet.refusal(0, "no column of tags; put each token's tag beside it, or give --predicted-column")
    labels = labels_of(gold.tags, gold.task)
    found = [number for number in roles.candidates if number not in roles.sheet.named("gold")] or roles.candidates
    found = [n for n in found if roles.only_outside(n) or labels & labels_of(roles.columns[n], gold.task)] or found
    found = [number for number in found if number in roles.sheet.named("tag")] or found
    like_gold = int(wanted) - 1 if str(wanted).isdecimal() else found[0] if roles.indexed else None  # type: ignore[arg-type]
    if like_gold in found and not normalise(roles.columns[like_gold], roles.sheet, gold.task)[0].same_as(gold.tags):
        return like_gold
    return found[-1]


def _check_pair(roles: Roles, column: int, gold: Split, tags: Coded) -> None:
    """Refuse to score one kind of annotation against another."""
    expected, tags = gold.tags.map(gold.relabel), tags.map(gold.relabel)
    ours, theirs = labels_of(expected, gold.task), labels_of(tags, gold.task)
    # Two part-of-speech tag sets share a few tags by chance.
    by_chance = gold.task == "token" and len(theirs) > 8 and 5 * len(ours & theirs) < len(theirs) < len(tags) / 10
    if ours and theirs and (not ours & theirs or by_chance):
        cause = f"{roles.title(column)} has {listing(sorted(theirs), 4)} and the gold has {listing(sorted(ours), 4)}"
        raise _no_pair(roles, cause)
    if gold.task == "span" and roles.indexed and len(roles.candidates) > 1 and len(tags) == len(expected):
        outer, inner = spans.decode(expected, gold.text.offsets), spans.decode(tags, gold.text.offsets)
        within = ~expected.isin([spans.OUTSIDE])[inner.start]
        if 0 < len(inner) < len(outer) / 2 and within.mean() > 0.9 and inner.found_in(outer).mean() < 0.1:
            raise _no_pair(roles, f"the spans of {roles.title(column)} are nested in the gold ones")


def _no_pair(roles: Roles, cause: str) -> Exception:
    return roles.sheet.refusal(
        0,
        f"{cause}, so they are not gold and predictions; give a gold-only file as --gold, "
        "rename types with --map-label, or insist with --predicted-column",
    )


def _report(roles: Roles, task: Task, found: str, column: int) -> None:
    sheet = roles.sheet
    size = f"{counted(len(sheet.offsets) - 1, 'sentence')}, {counted(len(sheet.lines), 'token')}"
    words = "" if roles.word is None else f"words in {roles.title(roles.word)}, "
    scheme = ""
    if task == "span":
        tags = roles.tags(column, task)
        if loose := int(tags.take(spans.decode(tags, sheet.offsets).start).test(spans.is_inside).sum()):
            scheme = f"; {counted(loose, 'span')} with no B-, as in IOB1"
    notify(f"{sheet.source}: {size}; {words}{found}; {task} task{scheme}")
    if roles.options.task is None and task == "token" and roles.has_bare_labels(column):
        bare = ~roles.columns[column].isin([spans.OUTSIDE])
        tag = quoted(roles.columns[column][bare.argmax()])
        notify(str(sheet.refusal(bare, f"{tag} has no B- or I-, so tokens are scored; for spans give --task span")))
