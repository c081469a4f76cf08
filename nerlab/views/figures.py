"""How numbers and words are written for people: ratios in percent, counts with separators."""

import math
import re
from collections.abc import Callable
from typing import Any

import pandas as pd

from nerlab.analysis.cell import Key
from nerlab.casing.variants import VARIANTS

_RATIOS = {
    *("accuracy", "precision", "recall", "f1", "fraction", "low", "high", "share", "rate", "confidence"),
    *("gain", "score_if_fixed", "cumulative", "score", "against_score", "difference", "seed_sd", "against_seed_sd"),
    *("expected", "recased", "best_from", "best_to", *VARIANTS),
    *("agreement", "share_elsewhere", "place", "before", "after", "change", "published"),
}
_PLACES = {"seed", "against_seed", "sentence", "position", "start", "end"}
_PLACES |= {"other_sentence", "other_start", "new_start", "new_end"}
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
NOTHING = "–"


def percent(ratio: float, digits: int = 2, signed: bool = False) -> str:
    return NOTHING if math.isnan(ratio) else f"{100 * ratio:{'+' if signed else ''}z.{digits}f}"


def count(number: float) -> str:
    """A mean over seeds keeps a decimal."""
    return f"{number:,.0f}" if number == round(number) else f"{number:,.1f}"


def p_value(p: float) -> str:
    return NOTHING if math.isnan(p) else "<0.001" if p < 0.001 else f"{p:.3f}"


def printable(text: str) -> str:
    """Control characters spelt out, since they could move a terminal's cursor or break a table's row."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """As `to_dict("records")`, but quicker on small tables."""
    names = list(table.columns)
    return [dict(zip(names, row, strict=True)) for row in table.to_numpy(dtype=object).tolist()]


def subject_of(confusions: pd.DataFrame) -> str:
    """The column that a table of confusions is grouped by."""
    return confusions.columns[len(Key._fields)]


def is_numeric(table: pd.DataFrame) -> list[bool]:
    return [dtype.kind in "iuf" for dtype in table.dtypes]


def readable(table: pd.DataFrame) -> list[tuple[str, ...]]:
    """The header and the rows as text. A ratio's column has % after its name."""
    columns = []
    for label, values in table.items():
        name = str(label)
        is_ratio = name in _RATIOS and values.dtype.kind == "f" and not (values.abs() > 1).any()
        write = percent if is_ratio else _writer(name, values.dtype.kind)
        cells = zip(values.tolist(), values.isna().tolist(), strict=True)
        columns.append([printable(name) + " %" * is_ratio, *(NOTHING if no else write(value) for value, no in cells)])
    return list(zip(*columns, strict=True))


def _writer(name: str, kind: str) -> Callable[[Any], str]:
    if kind == "f":
        return p_value if name in ("p", "p_holm", "q") else lambda value: f"{value:,.4f}".rstrip("0").rstrip(".")
    return count if kind in "iu" and name not in _PLACES else lambda value: printable(str(value))
