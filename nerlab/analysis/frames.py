"""Results of several cells as one DataFrame."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from nerlab.analysis.cell import Columns, Key
from nerlab.corpus.coded import Coded, Ints

_TEXT = pd.StringDtype("pyarrow", np.nan)
# Categoricals can be compared only if they have the same categories.
_COMPARABLE = (("gold", "predicted"), ("word", "shown", "given"))


def stack(keys: Sequence[Key] | None, parts: Sequence[Columns], categorical: bool = False) -> pd.DataFrame:
    """The rows of each part after its key. Text is categorical on request, which a table of every token needs."""
    columns: Columns = {}
    if keys is not None:
        owner = np.repeat(np.arange(len(keys), dtype=np.int32), [len(next(iter(part.values()))) for part in parts])
        for name, values in zip(Key._fields, zip(*keys, strict=True), strict=True):
            if name != "seed":
                columns[name] = Coded.of(values).take(owner)
            else:
                columns[name] = pd.array(values, "Int64")[owner] if None in values else np.array(values)[owner]
    columns |= concat(parts)
    for names in _COMPARABLE if categorical else ():
        shared = list(dict.fromkeys(value for name in names if name in columns for value in columns[name].values))
        columns |= {name: Coded(columns[name].codes_in(shared), shared) for name in names if name in columns}
    return pd.DataFrame({name: _series(column, categorical) for name, column in columns.items()}, copy=False)


def concat(parts: Sequence[Columns]) -> Columns:
    """The rows of each part in turn."""
    join: Columns = {name: Coded.concat if isinstance(c, Coded) else np.concatenate for name, c in parts[0].items()}
    return parts[0] if len(parts) == 1 else {name: join[name]([part[name] for part in parts]) for name in join}


def take_rows(columns: Columns, rows: Ints) -> Columns:
    return {name: column.take(rows) for name, column in columns.items()}


def _series(column: object, categorical: bool) -> object:
    if not isinstance(column, Coded):
        return column
    if categorical:
        return pd.Categorical.from_codes(column.codes, pd.Index(column.values, dtype="str"), validate=False)
    if len(column) < max(len(column.values), 1000):
        strings = pa.array(column.tolist(), pa.large_string())
    else:
        strings = pa.array(column.values, pa.large_string()).take(column.codes)
    return pd.arrays.ArrowStringArray(strings, dtype=_TEXT)
