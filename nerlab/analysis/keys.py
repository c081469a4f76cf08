"""Grouping and matching millions of integer keys: by a table where their range is small, and else by hashing."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nerlab.corpus.coded import Ints


def numbered(keys: Ints) -> Ints:
    """Equal keys get the same number, from 0 and with no gaps."""
    if _is_small(keys):
        return (np.cumsum(np.bincount(keys) > 0) - 1)[keys]
    return pa.array(keys).dictionary_encode().indices.to_numpy().astype(np.int64)


def sharers(keys: Ints) -> Ints:
    """How many rows have each row's key."""
    numbers = keys if _is_small(keys) else numbered(keys)
    return np.bincount(numbers)[numbers]


def rows_in(keys: Ints, wanted: Ints) -> Ints:
    """The first row of `keys` that has each of `wanted`, or -1."""
    return pc.index_in(pa.array(wanted, pa.int64()), pa.array(keys, pa.int64())).fill_null(-1).to_numpy()


def counts_in(keys: Ints, wanted: Ints) -> Ints:
    """How many of `keys` equal each of `wanted`."""
    if _is_small(keys):
        return np.append(counts := np.bincount(keys), 0)[np.where(wanted < len(counts), wanted.clip(min=-1), -1)]
    first = rows_in(wanted, np.concatenate([wanted, keys]))
    return np.bincount(first[len(wanted) :] + 1, minlength=len(wanted) + 1)[first[: len(wanted)] + 1]


def _is_small(keys: Ints) -> bool:
    return bool(len(keys) and keys.min() >= 0 and keys.max() < 2 * len(keys) + 1000)
