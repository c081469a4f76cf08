"""Which column of a sheet holds words, which gold tags and which predictions; and whether the tags mark spans."""

import re
from collections.abc import Callable
from functools import cached_property

import numpy as np

from nerlab.corpus import limits, spans
from nerlab.corpus.case import compose
from nerlab.corpus.coded import Coded, Floats, changes
from nerlab.corpus.formats.sheet import PLACEHOLDERS, ReadOptions, Sheet, plain
from nerlab.corpus.model import Task
from nerlab.messages import NerlabError, listing, quoted

_TYPED = re.compile(r"[BIESLUM][-_]\w.*", re.IGNORECASE)
_INTEGER = re.compile(r"-?[0-9]+")
_DECIMAL = re.compile(r"[0-9]+([.,][0-9]+)?(e-[0-9]+)?")
_NOT_TAGS = ("word", "text", "sentence", "position", "id", "document", "annotator", "confidence")


class Roles:
    """Answers from the whole sheet. The user's options come first, then the header, then the content."""

    def __init__(self, sheet: Sheet, options: ReadOptions) -> None:
        self.sheet, self.options, self.columns = sheet, options, list(sheet.columns)
        self._misc: dict[int, str] = {}

    @cached_property
    def word(self) -> int | None:
        """None where the sheet holds only tags."""
        if self.options.word_column is not None:
            return self.find(self.options.word_column, "--word-column")
        if named := self.sheet.named("word") or self.sheet.named("text"):
            return named[0]
        if len(self.columns) == 1:
            return None
        if self.sheet.names:
            raise self.ambiguity("no column is named word or token", "--word-column")
        wordlike = (n for n in range(len(self.columns)) if not self._numbers_tokens(n) and not self.marks_spans(n))
        first = next(wordlike, 0)
        # Words come last only after span tags, as in the MIT corpora.
        return first if first < len(self.columns) - 1 or self.marks_spans(0) else 0

    @property
    def indexed(self) -> bool:
        return bool(self.word) and self._all(0, _INTEGER)

    @cached_property
    def candidates(self) -> list[int]:
        """The columns that could hold tags of the task."""
        unfit = {self.word, self.confidence, *self.sheet.named(*_NOT_TAGS)}
        others = [
            number
            for number, column in enumerate(self.sheet.columns)
            if number not in unfit
            and not PLACEHOLDERS.issuperset(column.values)
            and (self.sheet.names or number > (self.word or -1) or self.marks_spans(number))
        ]
        worded = [n for n in others if not self._all(n, _INTEGER) or n in self.sheet.named("gold", "predicted", "tag")]
        found = worded if worded and not self.options.labels else others
        if self.options.task == "token":
            return [number for number in found if not self.marks_spans(number)] or found
        return found

    @cached_property
    def confidence(self) -> int | None:
        for number in self.sheet.named("confidence") if self.sheet.names else [len(self.columns) - 1]:
            if self._all(number, _DECIMAL) and not self._all(number, _INTEGER) and self.numbers(number).max() <= 1:
                return number
        return None

    def gold(self, besides: int | None = None) -> int:
        """The column of a file's own tags."""
        if self.options.tag_column is not None:
            return self.find(self.options.tag_column, "--tag-column")
        found = [number for number in self.candidates if number != besides]
        if "upos" in self.sheet.names and "form" in self.sheet.names and not self.sheet.named("tag"):
            found = [number for number in found if self.sheet.names[number] == "upos"]
        for role in ("gold", "tag"):
            found = [number for number in found if number in self.sheet.named(role)] or found
        found = [number for number in found if number not in self.sheet.named("predicted")] or found
        if not found:
            raise self.sheet.refusal(0, "no column of tags; put each token's tag beside it, or give --tag-column")
        if of_spans := [number for number in found if self.marks_spans(number) or self.only_outside(number)]:
            chosen = of_spans[0 if self.indexed and not self.sheet.names else -1]
            if not any(number > chosen and self.has_bare_labels(number) for number in found):
                return chosen
        if len(found) > 1:
            raise self.ambiguity(f"the tags could be in {listing(map(self.title, found))}", "--tag-column")
        return found[0]

    def predicted(self) -> int | None:
        """The column that the options or the header call the predictions."""
        if self.options.predicted_column is not None:
            return self.find(self.options.predicted_column, "--predicted-column")
        named = [number for number in self.sheet.named("predicted") if number in self.candidates]
        if len(named) > 1:
            raise self.ambiguity(f"predictions are in {listing(map(self.title, named))}", "--predicted-column")
        return named[0] if named else None

    def find(self, wanted: int | str, option: str) -> int:
        names, wanted = [plain(name) for name in self.sheet.names], str(wanted)
        if wanted.isdecimal() and 1 <= int(wanted) <= len(self.sheet.columns):
            return int(wanted) - 1
        if plain(wanted) in names:
            return names.index(plain(wanted))
        if wanted.lower().startswith("misc:") and "misc" in names:
            return self._from_misc(names.index("misc"), wanted[len("misc:") :])
        has = listing(self.sheet.names) or f"1 to {len(self.sheet.columns)}"
        raise NerlabError(f"{self.sheet.source}: no column {quoted(wanted)} for {option}; its columns are {has}")

    def task(self, *numbers: int) -> Task:
        columns = [self._labelled(number) for number in numbers]
        by_content = any(map(_marks_spans, columns)) or all(column.values == [spans.OUTSIDE] for column in columns)
        return self.options.task or ("span" if by_content else "token")

    def tags(self, number: int, task: Task) -> Coded:
        """A column's tags as written, checked."""
        tags = self._labelled(number)
        if len(tags.values) > limits.TAGS:
            raise self.sheet.refusal(
                0,
                f"{self.title(number)} has {len(tags.values):,} different tags, past the limit of {limits.TAGS:,}; "
                "if it holds words, give --word-column and --tag-column",
            )
        self._check(tags, lambda tag: not tag, "{} is no tag; give the token one")
        self._check(tags, re.compile(r"\[.*,|.*[\t\n]").match, "{} is not one tag; write one token a row")
        if task == "span" and _marks_spans(tags):
            self._check(
                tags,
                lambda tag: spans.parse(tag) is None,
                "tag {} is not O or a span tag such as B-PER; mend it, or give --task token",
            )
        elif task == "span" and spans.OUTSIDE not in tags.values and not all(map(spans.parse, tags.values)):
            raise self.sheet.refusal(0, f"{self.title(number)} has no O and no span tags; check --task and the column")
        return tags

    def annotators(self, tag_column: int) -> Coded | None:
        """An id that stands on only some tokens holds for its whole sentence."""
        ids, last = self.sheet.annotators, len(self.sheet.columns) - 1
        unnamed = ids is None and self.indexed and not self.sheet.names and last > tag_column
        if unnamed and last in self.candidates and not self.marks_spans(last) and not self.only_outside(last):
            ids = self.columns[last]
        if ids is None:
            return None
        given = ~ids.isin(PLACEHOLDERS)
        latest = np.maximum.reduceat(np.where(given, np.arange(len(ids)), -1), self.sheet.offsets[:-1])
        spread = Coded.concat([ids, Coded.of([""])]).take(np.repeat(latest, np.diff(self.sheet.offsets)))
        if (spread.codes == ids.codes)[given].all():
            return spread.compact()
        return None if unnamed else ids

    def marks_spans(self, number: int) -> bool:
        return _marks_spans(self.columns[number])

    def only_outside(self, number: int) -> bool:
        return self.columns[number].values == [spans.OUTSIDE]

    def has_bare_labels(self, number: int) -> bool:
        """Mostly O, and otherwise labels with no B- or I-."""
        return not self.marks_spans(number) and 0.5 < self.columns[number].isin([spans.OUTSIDE]).mean() < 1

    def numbers(self, number: int) -> Floats:
        column = self.columns[number]
        return np.array([float(value.replace(",", ".")) for value in column.values], np.float32)[column.codes]

    def title(self, number: int) -> str:
        return self._misc.get(number) or self.sheet.title(number)

    def ambiguity(self, cause: str, option: str) -> NerlabError:
        return self.sheet.refusal(0, f"{cause}; choose with {option}")

    def _labelled(self, number: int) -> Coded:
        column = self.columns[number].map(lambda tag: compose(tag.strip()))
        if not self._all(number, _INTEGER):
            return column
        if not self.options.labels:
            raise self.sheet.refusal(0, "the tags are integers; name them in order with --labels O,B-PER,I-PER,...")
        names = {str(code): label for code, label in enumerate(self.options.labels)}
        self._check(column, lambda tag: tag not in names, f"tag {{}} is not from 0 to {len(names) - 1}; check --labels")
        return column.map(names.__getitem__)

    def _check(self, tags: Coded, is_bad: Callable[[str], object], cause: str) -> None:
        if any(map(is_bad, tags.values)):
            bad = tags.test(is_bad)
            raise self.sheet.refusal(bad, cause.format(quoted(tags[bad.argmax()])))

    def _all(self, number: int, pattern: re.Pattern[str]) -> bool:
        return all(map(pattern.fullmatch, self.columns[number].values))

    def _numbers_tokens(self, number: int) -> bool:
        """Whether a column is an index, or an id that changes only between sentences."""
        changed = changes(self.columns[number].codes)
        changed[self.sheet.offsets[:-1]] = False
        return self._all(number, _INTEGER) or (not changed.any() and np.diff(self.sheet.offsets).max() > 3)

    def _from_misc(self, misc: int, key: str) -> int:
        def value_of(attributes: str) -> str:
            return dict(pair.partition("=")[::2] for pair in attributes.split("|")).get(key, "")

        column = self.columns[misc].map(value_of)
        if column.values == [""]:
            raise self.sheet.refusal(0, f"no token has {quoted(key)} in its MISC column; check --tag-column")
        self.columns.append(column.map(lambda value: value or spans.OUTSIDE))
        self._misc[len(self.columns) - 1] = f"misc:{key}"
        return len(self.columns) - 1


def _marks_spans(column: Coded) -> bool:
    """Lenient, so that a span column with a few bad tags is still one, and its bad tags get reported."""
    values = column.values
    if len(values) > limits.TAGS:
        return False
    if typed := sum(1 for value in values if _TYPED.fullmatch(value)):
        return 2 * (typed + sum(value in ("O", "o", "0") for value in values)) > len(values)
    return all(map(spans.parse, values)) and ("B" in values or "I" in values)
