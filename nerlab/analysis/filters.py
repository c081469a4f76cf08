"""The conditions of `Run.where` on tokens. All of them come down to one mask."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial, reduce
from typing import Any

import numpy as np

from nerlab.analysis.cell import Cell, GoldSet
from nerlab.analysis.outcomes import entities_of
from nerlab.analysis.slices import COMPARABLE, SLICINGS, slices_of
from nerlab.corpus.case import compose
from nerlab.corpus.coded import Coded, Mask, offsets_of, ranges
from nerlab.corpus.spans import OUTSIDE, type_of
from nerlab.messages import NerlabError, check_choice, quoted

MATCHES = ("exact", "contains", "regex")
Conditions = Mapping[str, Any]


def select(cell: Cell, steps: Iterable[Conditions]) -> Mask | None:
    """The labelled tokens that meet every condition of every step; None for all of them."""
    selected = cell.labelled
    for step in steps:
        for name, wanted in step.items():
            if name not in _MODIFIERS:
                owner = cell.gold if name in _OF_GOLD_ALONE else cell
                key = (name, repr(wanted), *map(step.get, _MODIFIERS))
                tokens = owner.recall(key, partial(_FILTERS.get(name, _in_slice), cell, name, wanted, step))
                selected = tokens if selected is None else selected & tokens
    return selected


def select_texts(texts: Coded, steps: Iterable[Conditions], fold: Callable[[str], str]) -> Mask:
    """For tables of words and mentions, which no other condition can filter."""
    selected = np.ones(len(texts), bool)
    for step in steps:
        for name in step.keys() - _MODIFIERS:
            if name not in ("word", "mention"):
                raise NerlabError(f"this table is of the whole corpus, so {name} cannot filter it; use word or mention")
            found = _matching(texts, texts.map(fold), step[name], step, fold)
            if name == "word":
                parts = [text.split() or [text] for text in texts.values]
                words, owner = Coded.of([word for each in parts for word in each]), offsets_of(list(map(len, parts)))
                of_words = _matching(words, words.map(fold), step[name], step, fold)
                found |= np.logical_or.reduceat(of_words, owner[:-1])[texts.codes]
            selected &= found
    return selected


def judges_alike(name: str) -> bool:
    """Whether a condition leaves the same gold spans whatever the system, as comparing systems needs."""
    return name in (*_OF_GOLD_ALONE, *_MODIFIERS, *COMPARABLE)


def check_conditions(step: Conditions, other_names: Iterable[str]) -> None:
    for name in step:
        check_choice("filter", name, dict.fromkeys([*other_names, *_FILTERS, *_MODIFIERS, *SLICINGS]))
    check_choice("match", step.get("match", "exact"), MATCHES)
    if step.get("match") == "regex":
        for pattern in (pattern for name in ("word", "mention") for pattern in listed(step.get(name, []))):
            try:
                re.compile(pattern)
            except re.error as error:
                raise NerlabError(f"{quoted(pattern)} is not a regular expression: {error.msg}") from None


def check_labels(step: Conditions, cells: Callable[[], Iterable[Cell]]) -> None:
    """A label that no cell has, in gold or predictions, is a typing slip; no rows would read as no errors."""
    for name in (name for name in step if name in _OF_LABELS):
        wanted, labels = listed(step[name]), set()
        for cell in cells():
            labels |= _labels(cell, with_tags=not name.endswith("_entity"))
            if labels.issuperset(wanted):
                break
        else:
            for label in wanted:
                check_choice("label", label, sorted(labels, key=lambda label: (label[1:2] == "-", label)))


def listed(wanted: Any) -> list[Any]:
    return list(wanted) if isinstance(wanted, Iterable) and not isinstance(wanted, str) else [wanted]


def _labels(cell: Cell, with_tags: bool) -> set[str]:
    tags = [*cell.gold.tags.values, *cell.predicted.values]
    if cell.gold.task == "token":
        return set(tags)
    return {OUTSIDE, *map(type_of, tags), *(tags if with_tags else ())}


def _matching(texts: Coded, folded: Coded, wanted: Any, step: Conditions, fold: Callable[[str], str]) -> Mask:
    queries, match = [compose(str(query)) for query in listed(wanted)], step.get("match", "exact")
    if match == "regex":
        flags = 0 if step.get("match_case") else re.IGNORECASE
        found = [texts.test(re.compile(query, flags).search) for query in queries]
        return np.logical_or.reduce([np.zeros(len(texts), bool), *found])
    if not step.get("match_case"):
        texts, queries = folded, [fold(query) for query in queries]
    if match == "exact" or not queries:
        return texts.isin(queries)
    return reduce(np.logical_or, map(texts.contains, queries))


def _word(cell: Cell, name: str, wanted: Any, step: Conditions) -> Mask:
    """Several words find the places where they stand in a row, too."""
    tokens = _matching(cell.text.words, cell.gold.folded, wanted, step, cell.gold.fold)
    for words in (str(query).split() for query in listed(wanted) if step.get("match") != "regex"):
        if len(words) > 1:
            tokens |= _phrase(cell.gold, words, step)
    return tokens


def _phrase(gold: GoldSet, words: list[str], step: Conditions) -> Mask:
    texts, prepare = (gold.text.words, compose) if step.get("match_case") else (gold.folded, gold.fold)
    start = gold.text.places_of(texts, [prepare(word) for word in words], loose_ends=step.get("match") == "contains")
    tokens = np.zeros(len(texts), dtype=bool)
    tokens[ranges(start, np.full(len(start), len(words)))] = True
    return tokens


def _mention(cell: Cell, name: str, wanted: Any, step: Conditions) -> Mask:
    found = entities_of(cell)
    texts = cell.remember("mentions", lambda: cell.gold.phrases(found.start, found.end))
    folded = cell.remember("folded mentions", lambda: texts.map(cell.gold.fold))
    return _of_entities(cell, _matching(texts, folded, wanted, step, cell.gold.fold))


def _tag(cell: Cell, name: str, wanted: Any, step: Conditions) -> Mask:
    """A type stands for all its tags."""
    tags = cell.gold.tags if name == "gold" else cell.predicted
    distinct = Coded(np.arange(len(tags.values)), tags.values)
    return (distinct.isin(listed(wanted)) | cell.gold.types_of(distinct).isin(listed(wanted)))[tags.codes]


def _entity_type(cell: Cell, name: str, wanted: Any, step: Conditions) -> Mask:
    return _of_entities(cell, getattr(entities_of(cell), name.removesuffix("_entity")).isin(listed(wanted)))


def _errors(cell: Cell, name: str, wanted: Any, step: Conditions) -> Mask:
    check_choice("value of errors", wanted, (True, False, "tokens", "types", "entities"))
    if wanted == "entities":
        return _of_entities(cell, entities_of(cell).wrong)
    if wanted == "types":
        return ~cell.gold.types_of(cell.predicted).equals(cell.gold.types_of(cell.gold.tags))
    return cell.wrong if wanted else ~cell.wrong


def _sentence(cell: Cell, name: str, wanted: Any, step: Conditions) -> Mask:
    numbers = listed(wanted)
    if not all(str(number).isdecimal() for number in numbers):
        raise NerlabError(f"sentence is {wanted!r}; give its number, from 0")
    return np.isin(np.arange(cell.text.sentence_count), list(map(int, numbers)))[cell.text.sentence_of]


def _in_slice(cell: Cell, name: str, wanted: Any, step: Conditions) -> Mask:
    slices, names = slices_of(cell, name), [str(value) for value in listed(wanted)]
    if not SLICINGS[name].open_ended:
        # The names have an en dash, which few keyboards do.
        names = [re.sub(r"(?<=\d)-(?=\d)", "–", value) for value in names]
        for value in names:
            check_choice(name, value, filter(None, slices.values))
    return slices.isin(names)


def _of_entities(cell: Cell, chosen: Mask) -> Mask:
    found, tokens = entities_of(cell), np.zeros(len(cell.predicted), dtype=bool)
    tokens[ranges(found.start[chosen], found.end[chosen] - found.start[chosen])] = True
    return tokens


_MODIFIERS = ("match", "match_case")
_OF_LABELS = ("gold", "predicted", "gold_entity", "predicted_entity")
_OF_GOLD_ALONE = ("word", "gold", "sentence", *(n for n, s in SLICINGS.items() if s.same_for_all_systems))
_FILTERS = {
    "word": _word,
    "mention": _mention,
    "gold": _tag,
    "predicted": _tag,
    "gold_entity": _entity_type,
    "predicted_entity": _entity_type,
    "errors": _errors,
    "sentence": _sentence,
}
