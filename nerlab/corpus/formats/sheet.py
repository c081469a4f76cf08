"""What every format is read into: columns of tokens, before any column has a role."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from nerlab.corpus.coded import Coded, Ints, Mask
from nerlab.corpus.model import Task
from nerlab.messages import NerlabError, check_choice

PLACEHOLDERS = frozenset({"", "-", "_", "-X-"})

_ROLES = {
    "word": r"(word|token|form|wordform|surface)s?(text)?",
    "text": r"text",
    "gold": r"y?(gold|true|truth|groundtruth|reference|ref|actual|expected|target)(ner)?(tags?|labels?|pos)?"
    r"|(tag|label|ner|pos)s?(gold|true)",
    "predicted": r"y?(pred|system|hyp|guess|output).*|.*(pred|predicted|predictions?)|yhat",
    "tag": r"(ner?|bio|iob2?|entity)?(tag|label)s?|ner?|bio|iob2?|entity|namedentity",
    "pos": r"[ux]?pos(tags?)?",
    "sentence": r"(sentence|sent|s)(id|idx|index|no|nr|num|number)?",
    "position": r"(word|token)(id|idx|index|no|nr|num|number)|position",
    "id": r"id|idx|index|",
    "document": r"(document|doc)(id|idx|index|no|nr|num|number|name)?",
    "annotator": r"(annotator|worker)(id|name)?",
    "confidence": r"(pred(icted)?)?(confidence|conf|score|probability|prob)s?",
}


@dataclass(frozen=True)
class ReadOptions:
    """A user's overrides. A column is a number from 1, a name, or `misc:KEY` in CoNLL-U."""

    encoding: str = "utf-8"
    task: Task | None = None
    word_column: int | str | None = None
    tag_column: int | str | None = None
    predicted_column: int | str | None = None
    labels: Sequence[str] | None = None
    crowd: bool = False

    def __post_init__(self) -> None:
        if self.task is not None:
            check_choice("task", self.task, ("span", "token"))

    @property
    def column_names(self) -> set[str]:
        given = (self.word_column, self.tag_column, self.predicted_column)
        return {plain(column) for column in given if isinstance(column, str) and not column.isdigit()}


@dataclass(frozen=True, eq=False)
class Sheet:
    """`lines` says where each token stands in `source`, counted in `unit`. `documents` has a row a sentence."""

    source: str
    columns: list[Coded]
    offsets: Ints
    lines: Ints
    names: list[str] = field(default_factory=list)
    documents: Coded | None = None
    annotators: Coded | None = None
    unit: str = "line"

    def named(self, *roles: str) -> list[int]:
        """The columns whose header suggests one of `roles`."""
        return [column for column, name in enumerate(self.names) if role_of(name) in roles]

    def title(self, column: int) -> str:
        return f"column {self.names[column]!r}" if self.names else f"column {column + 1}"

    def refusal(self, tokens: Mask | int, cause: str) -> NerlabError:
        """A refusal that points at a token, or at the first of several."""
        token = int(np.argmax(tokens)) if isinstance(tokens, np.ndarray) else tokens
        return NerlabError(f"{self.source}, {self.unit} {self.lines[token]}: {cause}")


def plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def role_of(name: str) -> str | None:
    """What a column of this name usually holds."""
    # From the end, so that `pred_score` is a confidence and not a prediction.
    return next((role for role in reversed(_ROLES) if re.fullmatch(_ROLES[role], plain(name))), None)


def no_sentences(source: str) -> NerlabError:
    return NerlabError(f"{source}: no sentences found; it should hold tokens with their tags")
