"""Tag schemes and spans. Any of IO, IOB1, IOB2, IOBES, BILOU and BMES is decoded by conlleval's rules."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from nerlab.corpus.coded import Coded, Ints, Mask, ranges

OUTSIDE = "O"
UNTYPED = "span"  # the type of the bare tags B and I

_TAG = re.compile(r"([BIESLUM])(?:[-_](.+))?", re.DOTALL)
_SYNONYMS = {"L": "E", "U": "S", "M": "I"}
_PREFIXES = "OBIES"
_O, _B, _I, _E, _S = range(5)


@dataclass(frozen=True, eq=False)
class Spans:
    """Spans that do not overlap, in order. `start` and the exclusive `end` count tokens through the whole text."""

    start: Ints
    end: Ints
    types: Coded

    def __len__(self) -> int:
        return len(self.start)

    @property
    def lengths(self) -> Ints:
        return self.end - self.start

    def take(self, rows: Ints | Mask | slice) -> Spans:
        return Spans(self.start[rows], self.end[rows], self.types.take(rows))

    def tokens(self) -> Ints:
        return ranges(self.start, self.lengths)

    def owners(self, tokens: int) -> Ints:
        """For each token, the number of the span that holds it, or -1."""
        owner = np.full(tokens, -1, dtype=np.int32)
        owner[self.tokens()] = np.repeat(np.arange(len(self)), self.lengths)
        return owner

    def found_in(self, other: Spans) -> Mask:
        """Which spans `other` has too, with the same bounds and type."""
        if not len(other):
            return np.zeros(len(self), dtype=bool)
        nearest = other.take(np.searchsorted(other.start, self.start).clip(max=len(other) - 1))
        return (nearest.start == self.start) & (nearest.end == self.end) & self.types.equals(nearest.types)


def parse(tag: str) -> tuple[str, str] | None:
    """A span tag's prefix (O, B, I, E or S) and type; None for any other tag."""
    if tag == OUTSIDE:
        return OUTSIDE, OUTSIDE
    match = _TAG.fullmatch(tag)
    return (_SYNONYMS.get(match[1], match[1]), match[2] or UNTYPED) if match else None


def spell(prefix: str, kind: str) -> str:
    return prefix if prefix == OUTSIDE or kind == UNTYPED else f"{prefix}-{kind}"


def type_of(tag: str) -> str:
    return _parts(tag)[1]


def is_inside(tag: str) -> bool:
    return _parts(tag)[0] == "I"


def iob2_of(tag: str) -> str:
    """The IOB2 tag that a well-formed IOBES tag stands for."""
    prefix, kind = _parts(tag)
    return spell({"S": "B", "E": "I"}.get(prefix, prefix), kind)


def relabel(tag: str, label_map: Mapping[str, str]) -> str:
    """`tag` with its type renamed; a type that maps to O is dropped."""
    prefix, kind = _parts(tag)
    kind = label_map.get(kind, kind)
    return OUTSIDE if OUTSIDE in (prefix, kind) else spell(prefix, kind)


def may_follow(previous: str, tag: str) -> bool:
    """Whether two IOBES tags can be neighbours. The ends of a sentence behave as O."""
    (previous_prefix, previous_type), (prefix, kind) = _parts(previous), _parts(tag)
    if previous_prefix in "BI":
        return prefix in "IE" and kind == previous_type
    return prefix in "OBS"


def decode(tags: Coded, offsets: Ints) -> Spans:
    """A span opens at B or S, after O, E or S, at a change of type and at the start of a sentence."""
    inside = np.flatnonzero(tags.test(lambda tag: tag != OUTSIDE))
    tagged = tags.take(inside)
    prefixes, types = _prefixes(tagged), tagged.map(type_of)
    starts_sentence = np.zeros(len(tags) + 1, dtype=bool)
    starts_sentence[offsets] = True
    opens = (prefixes == _B) | (prefixes == _S) | starts_sentence[inside]
    opens[1:] |= (np.diff(inside) > 1) | (prefixes[:-1] >= _E) | (types.codes[1:] != types.codes[:-1])
    opens[:1] = True
    return Spans(inside[opens], inside[np.roll(opens, -1)] + 1, types.take(opens).compact())


def encode(spans: Spans, tokens: int, scheme: str = "IOB2") -> Coded:
    """The tags of `spans` in IOB1, IOB2 or IOBES."""
    prefixes = np.zeros(tokens, dtype=np.int32)
    inside = spans.tokens()
    prefixes[inside] = _I
    if scheme == "IOB1":
        touches_its_like = (spans.start[1:] == spans.end[:-1]) & (np.diff(spans.types.codes) == 0)
        prefixes[spans.start[1:][touches_its_like]] = _B
    else:
        prefixes[spans.start] = _B
    if scheme == "IOBES":
        prefixes[spans.end - 1] = np.where(spans.lengths == 1, _S, _E)
    prefixes[inside] += 4 * np.repeat(spans.types.codes, spans.lengths)
    names = [OUTSIDE, *(spell(prefix, kind) for kind in spans.types.values for prefix in _PREFIXES[1:])]
    return Coded(prefixes, names).compact()


def to_iob2(tags: Coded, offsets: Ints) -> Coded:
    return encode(decode(tags, offsets), len(tags))


def count_ill_formed(tags: Coded, offsets: Ints) -> int:
    """How many spans break the rules of the scheme that fits the tags best."""
    spans = decode(tags, offsets)
    owners, written = spans.owners(len(tags)), _prefixes(tags)

    def broken(scheme: str) -> int:
        return len(np.unique(owners[_prefixes(encode(spans, len(tags), scheme)) != written]))

    if (written >= _E).any():
        return broken("IOBES")
    # In IOB1 and IO every sequence has a reading; a needless B is no fault.
    return broken("IOB2") if broken("IOB2") <= broken("IOB1") else 0


def _parts(tag: str) -> tuple[str, str]:
    # A label with no prefix is read as IO.
    return parse(tag) or ("I", tag)


def _prefixes(tags: Coded) -> Ints:
    return np.array([_PREFIXES.index(_parts(tag)[0]) for tag in tags.values], dtype=np.int8)[tags.codes]
