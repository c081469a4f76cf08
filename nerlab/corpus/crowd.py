"""Files with a column for each annotator."""

from collections import Counter
from dataclasses import replace

import numpy as np

from nerlab.corpus import spans
from nerlab.corpus.case import compose
from nerlab.corpus.coded import Coded, Mask
from nerlab.corpus.formats.sheet import ReadOptions, Sheet
from nerlab.corpus.model import Split
from nerlab.corpus.read import Predictions, normalise, split_of
from nerlab.corpus.roles import Roles
from nerlab.messages import counted, listing, notify

_UNLABELLED = ("?", "", "_")


def is_crowd(sheet: Sheet, options: ReadOptions) -> bool:
    """Whether several columns have ? for a word: as a tag, that is only ever a question mark's."""
    marked = [column for column in sheet.columns[1:] if "?" in column.values]
    if len(marked) < 2 or options.predicted_column is not None or "deprel" in sheet.names:
        return False
    is_word = sheet.columns[Roles(sheet, options).word or 0].test(str.isalpha)
    return sum(bool((column.is_value("?") & is_word).any()) for column in marked) > 1


def read_crowd(sheet: Sheet, options: ReadOptions, gold: Split | None) -> dict[str, Predictions]:
    """Each annotator's tags. With no `gold`, they come with the file's gold column, or else with their majority."""
    found = Roles(sheet, options)
    expert = found.gold() if options.tag_column is not None or sheet.named("gold") else None
    apart = {found.word, expert, *sheet.named("sentence", "position", "id", "document", "pos", "confidence")}
    numbers = [n for n in range(0 if sheet.names else found.word or 0, len(sheet.columns)) if n not in apart]
    labelled = _labelled(sheet, numbers)
    if found.word is None or len(labelled) < 2:
        raise sheet.refusal(0, "fewer than two annotators' tags; give the words, then a column for each annotator")

    # Where a tag is missing, the column's first stands in, so that the usual checks see only real tags.
    columns = list(sheet.columns)
    for number, mask in labelled.items():
        columns[number] = columns[number].where(mask, columns[number][mask.argmax()])
    roles = Roles(replace(sheet, columns=columns), replace(options, task=gold.task if gold else options.task))
    task, digits = roles.task(*labelled), len(str(len(numbers)))
    tags = {n: normalise(roles.tags(n, task).where(mask, spans.OUTSIDE), sheet, task) for n, mask in labelled.items()}

    size = f"{counted(len(sheet.offsets) - 1, 'sentence')}, {counted(len(labelled), 'annotator')}"
    against = "" if gold or expert is not None else "; there is no gold, so their majority stands in for it"
    notify(f"{sheet.source}: {size}; {task} task{against}")
    own_gold = None
    if gold is None:
        if expert is None:
            roles.columns.append(_majority(sheet, [(tags[n][0], mask) for n, mask in labelled.items()]))
        own_gold = split_of(roles, len(roles.columns) - 1 if expert is None else expert, task)

    names = {n: sheet.names[n] if sheet.names else f"annotator-{numbers.index(n) + 1:0{digits}}" for n in labelled}
    if len(set(names.values())) < len(names):
        raise sheet.refusal(0, "two annotators' columns have the same name; give each its own")
    words = sheet.columns[found.word].map(compose)
    return {
        names[n]: Predictions(sheet, words, tags[n][0], None, tags[n][1], own_gold, None if mask.all() else mask)
        for n, mask in labelled.items()
    }


def _labelled(sheet: Sheet, numbers: list[int]) -> dict[int, Mask]:
    """Where each annotator gave a tag. A column that has no tag in common with another, such as remarks, is none."""
    columns = {number: sheet.columns[number].map(str.strip) for number in numbers}
    users = Counter(tag for column in columns.values() for tag in column.values if tag not in _UNLABELLED)
    kept = {n: column for n, column in columns.items() if any(users[tag] > 1 for tag in column.values)}
    if others := [sheet.title(number) for number in columns if number not in kept]:
        notify(f"{sheet.source}: {listing(others)} left out, for having no tag that another annotator uses")
    return {number: ~column.isin(_UNLABELLED) for number, column in kept.items()}


def _majority(sheet: Sheet, annotators: list[tuple[Coded, Mask]]) -> Coded:
    """Each token's commonest tag; of equally common ones, the first in the alphabet."""
    labels = sorted({tag for tags, _ in annotators for tag in tags.values})
    votes = np.zeros((len(sheet.lines), len(labels)), np.int16)
    for tags, labelled in annotators:
        votes[labelled, tags.codes_in(labels)[labelled]] += 1
    if (nobody := votes.sum(axis=1) == 0).any():
        raise sheet.refusal(nobody, "nobody tagged this token, so it has no majority; remove it, or give --gold")
    return Coded(votes.argmax(axis=1), labels).compact()
