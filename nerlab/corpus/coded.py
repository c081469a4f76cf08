"""A column of strings held as integer codes, so that work on strings is done once for each distinct value."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Coded:
    """Row `i` is `values[codes[i]]`. Values are distinct; after `take`, some may be unused."""

    codes: Ints
    values: list[str]

    @classmethod
    def of(cls, strings: Sequence[str] | pa.Array | pa.ChunkedArray) -> Coded:
        """Values come in order of first appearance, so equal columns get equal codes."""
        array = strings if isinstance(strings, pa.Array | pa.ChunkedArray) else pa.array(strings, pa.large_string())
        if isinstance(array, pa.ChunkedArray):
            array = array.combine_chunks()
        encoded = array.dictionary_encode()
        return cls(encoded.indices.to_numpy(), encoded.dictionary.to_pylist())

    @classmethod
    def concat(cls, columns: Sequence[Coded]) -> Coded:
        values = all_values(columns)
        return cls(np.concatenate([column.codes_in(values) for column in columns]), values)

    @classmethod
    def repeated(cls, value: str, rows: int) -> Coded:
        return cls(np.zeros(rows, np.int8), [value])

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int | np.integer[Any]) -> str:
        return self.values[self.codes[row]]

    def take(self, rows: Ints | Mask | slice) -> Coded:
        return Coded(self.codes[rows], self.values)

    def where(self, kept: Mask, other: Coded | str) -> Coded:
        """The rows that are not `kept` come from `other`."""
        other = Coded.repeated(other, 1) if isinstance(other, str) else other
        values = all_values([self, other])
        return Coded(np.where(kept, self.codes, other.codes_in(values)), values).compact()

    def compact(self) -> Coded:
        """The same rows, without unused values."""
        used = self.counts() > 0
        renumbered = (np.cumsum(used) - 1).astype(np.int32)
        return Coded(renumbered[self.codes], [self.values[code] for code in np.flatnonzero(used).tolist()])

    def sorted(self) -> Coded:
        """The same rows, with the values in alphabetical order."""
        values = sorted(self.values)
        return Coded(self.codes_in(values), values)

    def map(self, change: Callable[[str], str]) -> Coded:
        changed = [change(value) for value in self.values]
        return self if changed == self.values else Coded.of(changed).take(self.codes)

    def test(self, holds: Callable[[str], object]) -> Mask:
        return np.fromiter(map(holds, self.values), bool, len(self.values)).take(self.codes)

    def contains(self, part: str) -> Mask:
        return pc.match_substring(self._strings, part).to_numpy(zero_copy_only=False).take(self.codes)

    @cached_property
    def _strings(self) -> pa.Array:
        return pa.array(self.values, pa.large_string())

    def isin(self, values: Iterable[str]) -> Mask:
        return self.test(set(values).__contains__)

    def is_value(self, value: str) -> Mask:
        return self.codes == (self.values.index(value) if value in self.values else -1)

    def codes_in(self, values: Sequence[str]) -> Ints:
        """Each row's index in `values`, or -1."""
        if values is self.values or values[: len(self.values)] == self.values:
            return self.codes.astype(np.int32, copy=False)
        index = {value: code for code, value in enumerate(values)}
        return np.array([index.get(value, -1) for value in self.values], dtype=np.int32)[self.codes]

    def equals(self, other: Coded) -> Mask:
        return self.codes == other.codes_in(self.values)

    def same_as(self, other: Coded) -> bool:
        return len(self) == len(other) and bool(self.equals(other).all())

    def strings(self, rows: Ints | slice = slice(None)) -> pa.Array:
        """For text that seldom repeats, which would cost more to code than to keep."""
        return self._strings.take(self.codes[rows])

    def counts(self) -> Ints:
        return np.bincount(self.codes, minlength=len(self.values))

    def tolist(self) -> list[str]:
        return [self.values[code] for code in self.codes.tolist()]

    def to_arrow(self, present: Mask | None = None) -> pa.DictionaryArray:
        """Null where `present` is false."""
        used = self.compact()
        codes = pa.array(used.codes, mask=None if present is None else ~present)
        return pa.DictionaryArray.from_arrays(codes, pa.array(used.values, pa.string()))


def all_values(columns: Sequence[Coded]) -> list[str]:
    """In order of first appearance. Columns often share one long list, which is then read once."""
    lists = list({id(column.values): column.values for column in columns}.values())
    return lists[0] if len(lists) == 1 else list(dict.fromkeys(chain.from_iterable(lists)))


def joined(strings: pa.Array, lengths: Ints, separator: str) -> pa.Array:
    """Each run of `strings` as one."""
    runs = pa.LargeListArray.from_arrays(offsets_of(lengths), strings)
    return pc.binary_join(runs, pa.scalar(separator, pa.large_string()))


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """`arange(start, start + length)` for each pair, joined."""
    ends = np.cumsum(lengths)
    return np.repeat(starts - (ends - lengths), lengths) + np.arange(ends[-1] if len(ends) else 0)


def offsets_of(lengths: Ints | Sequence[int]) -> Ints:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def changes(values: Ints) -> Mask:
    """Where a value differs from the one before it; the first always does."""
    return np.concatenate([np.ones(min(len(values), 1), dtype=bool), values[1:] != values[:-1]])
