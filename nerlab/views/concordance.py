"""Text with lanes of labels under it, cut into the segments that a page draws."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from nerlab.corpus import spans
from nerlab.corpus.coded import Coded
from nerlab.corpus.model import Task, Text

_LINE_REACH, _PASSAGE_REACH, _NEIGHBOURS, _LONGEST_HIT = 11, 90, 2, 40


class Bar(NamedTuple):
    """A lane's part of a segment. `opens` and `closes` say whether its span starts and ends there."""

    label: str
    opens: bool
    closes: bool


class Segment(NamedTuple):
    words: str
    read_as: str | None
    bars: list[Bar | None]
    is_hit: bool
    ends_sentence: bool


@dataclass(frozen=True)
class Lanes:
    """`tags` has each lane's name and tags. `read_as` is what a model got in place of `words`."""

    text: Text
    task: Task
    words: Coded
    tags: Sequence[tuple[str, Coded]]
    read_as: Coded | None = None

    @property
    def names(self) -> list[str]:
        return ["read as"] * (self.read_as is not None) + [name for name, _ in self.tags]

    def line(self, start: int, end: int) -> Mapping[str, list[Segment]]:
        """The hit's sentence in three parts, to centre on the middle one."""
        first, last = self._sentences(start, 0)
        end = min(end, start + _LONGEST_HIT)
        left, right = max(first, start - _LINE_REACH), min(last, end + _LINE_REACH)
        parts = {"left": (left, start), "hit": (start, end), "right": (end, right)}
        return {name: self.segments(*bounds, (start, end)) for name, bounds in parts.items()}

    def passage(self, start: int, end: int, neighbours: bool) -> list[Segment]:
        """The hit's sentence, or those round it in its document too, in pieces that can wrap."""
        first, last = self._sentences(start, _NEIGHBOURS * neighbours)
        first, last = max(first, start - _PASSAGE_REACH), min(last, start + _PASSAGE_REACH)
        return self.segments(first, last, (start, end), wrapping=True)

    def segments(self, first: int, last: int, hit: tuple[int, int], wrapping: bool = False) -> list[Segment]:
        if first >= last:
            return []
        # One token more, to tell whether the last span closes.
        lanes = [[*map(self._parse, tags.take(slice(first, last + 1)).tolist()), None] for _, tags in self.tags]
        words = self.words.take(slice(first, last)).tolist()
        read_as = None if self.read_as is None else self.read_as.take(slice(first, last)).tolist()
        sentence = [*self.text.sentence_of[first : last + 1].tolist(), None]

        def continues(at: int) -> bool:
            inside = all(_goes_on(lane[at]) or not (lane[at] or lane[at - 1]) for lane in lanes)
            alone = wrapping and not any(lane[at] for lane in lanes)
            return inside and not alone and first + at not in hit

        def bar(lane: list[tuple[str, str] | None], begin: int, stop: int) -> Bar | None:
            tag = lane[begin]
            return tag and Bar(tag[1], not _goes_on(tag), not _goes_on(lane[stop]))

        cuts = [0, *(at for at in range(1, len(words)) if not continues(at)), len(words)]
        return [
            Segment(
                " ".join(words[begin:stop]),
                " ".join(read_as[begin:stop]) if read_as else None,
                [bar(lane, begin, stop) for lane in lanes],
                hit[0] <= first + begin < hit[1],
                sentence[stop] != sentence[begin],
            )
            for begin, stop in pairwise(cuts)
        ]

    def _parse(self, tag: str) -> tuple[str, str] | None:
        return ("B", tag) if self.task == "token" else None if tag == spans.OUTSIDE else spans.parse(tag)

    def _sentences(self, token: int, neighbours: int) -> tuple[int, int]:
        own, documents = int(self.text.sentence_of[token]), self.text.documents
        near = range(max(own - neighbours, 0), min(own + neighbours + 1, len(documents)))
        inside = [number for number in near if documents[number] == documents[own]]
        return int(self.text.offsets[inside[0]]), int(self.text.offsets[inside[-1] + 1])


def _goes_on(tag: tuple[str, str] | None) -> bool:
    return tag is not None and tag[0] == "I"
