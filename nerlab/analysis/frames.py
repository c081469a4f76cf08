"""Results of several cells as one DataFrame."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from nerlab.analysis.cell import Columns, Key
from nerlab.corpus.coded import Coded, Ints, all_values

_TEXT = pd.StringDtype("pyarrow", np.nan)
# Categoricals can be compared only if they have the same categories.
_COMPARABLE = (("gold", "predicted"), ("word", "shown", "given"))


def stack(keys: Sequence[Key] | None, parts: Sequence[Columns], categorical: bool = False) -> pd.DataFrame:
    """The rows of each part after its key. Text is categorical on request, which a table of every token needs."""
    columns: Columns = {}
    if keys is not None:
        sizes = [len(next(iter(part.values()))) for part in parts]
        for name, values in zip(Key._fields, zip(*keys, strict=True), strict=True):
            if name != "seed":
                of_keys = Coded.of(values)
                # The type that pandas would convert them to.
                codes = of_keys.codes.astype(np.min_scalar_type(-len(keys) - 2))
                columns[name] = Coded(np.repeat(codes, sizes), of_keys.values)
            else:
                columns[name] = (pd.array(values, "Int64") if None in values else np.array(values)).repeat(sizes)
    columns |= concat(parts)
    for names in _COMPARABLE if categorical else ():
        shared = all_values([columns[name] for name in names if name in columns])
        columns |= {name: Coded(columns[name].codes_in(shared), shared) for name in names if name in columns}
    types: dict[int, pd.CategoricalDtype] | None = {} if categorical else None
    # A single part may hold the run's own arrays, which a user's edit must not reach.
    return pd.DataFrame({name: _series(column, types) for name, column in columns.items()}, copy=len(parts) == 1)


def concat(parts: Sequence[Columns]) -> Columns:
    """The rows of each part in turn."""
    return parts[0] if len(parts) == 1 else {name: _joined([part[name] for part in parts]) for name in parts[0]}


def take_rows(columns: Columns, rows: Ints) -> Columns:
    return {name: column.take(rows) for name, column in columns.items()}


def _joined(columns: list[Any]) -> Any:
    if isinstance(columns[0], Coded):
        return Coded.concat(columns)
    return pa.concat_arrays(columns) if isinstance(columns[0], pa.Array) else np.concatenate(columns)


def _series(column: object, types: dict[int, pd.CategoricalDtype] | None) -> object:
    """`types` has the categories made so far, since columns share them; None for plain text."""
    if isinstance(column, pa.Array):
        return pd.arrays.ArrowStringArray(column, dtype=_TEXT)
    if not isinstance(column, Coded):
        return column
    if types is not None:
        if id(column.values) not in types:
            types[id(column.values)] = pd.CategoricalDtype(pd.Index(column.values, dtype="str"))
        return pd.Categorical.from_codes(column.codes, dtype=types[id(column.values)], validate=False)
    if len(column) < max(len(column.values), 1000):
        strings = pa.array(column.tolist(), pa.large_string())
    else:
        strings = column.strings()
    return pd.arrays.ArrowStringArray(strings, dtype=_TEXT)
