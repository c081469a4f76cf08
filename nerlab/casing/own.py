"""Users' own variants and strategies: functions of a sentence's words."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from nerlab.casing.strategies import STRATEGIES, Strategy, View
from nerlab.corpus.coded import Coded
from nerlab.corpus.model import Text
from nerlab.messages import NerlabError, counted

Function = Callable[[list[str]], Any]


def name_of(function: Function, taken: Collection[str]) -> str:
    name = getattr(function, "__name__", "")
    if not re.fullmatch(r"[a-z_][a-z0-9_]{0,39}", name) or name in taken:
        raise NerlabError(
            f"{name!r} cannot name a variant or strategy; define it with def, under a new lower-case name"
        )
    return name


def rewritten(text: Text, function: Function) -> Text:
    return _with_words(text, [function(words) for words in text.by_sentence()], function)


def own_strategy(function: Function, train: Text) -> Strategy:
    """One that gives words rewrites training and test text. One that gives several versions augments training."""
    first = list(function(train.words.take(slice(train.offsets[1])).tolist()) or [""])
    if isinstance(first[0], str):
        return Strategy((lambda text, _: rewritten(text, function),), lambda text, _: rewritten(text, function))

    def version(number: int) -> View:
        def view(text: Text, _: object) -> Text:
            versions = [list(function(words)) for words in text.by_sentence()]
            if any(len(each) != len(first) for each in versions):
                raise NerlabError(f"{function.__name__} must give {counted(len(first), 'version')} of every sentence")
            return _with_words(text, [each[number] for each in versions], function)

        return view

    return Strategy(tuple(map(version, range(len(first)))), STRATEGIES["baseline"].test)


def _with_words(text: Text, sentences: Sequence[Any], function: Function) -> Text:
    for number, (words, length) in enumerate(zip(sentences, text.lengths.tolist(), strict=True), 1):
        if not isinstance(words, list | tuple) or len(words) != length or not all(isinstance(w, str) for w in words):
            raise NerlabError(
                f"sentence {number}: {function.__name__} gave {str(words)[:60]} for {counted(length, 'word')}; "
                "it must give a list with one string for each word"
            )
    return replace(text, words=Coded.of(list(chain.from_iterable(sentences))))
